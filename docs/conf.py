project = "malpy"
extensions = ["myst_parser", "malpy.publish.sphinx"]
html_theme = "furo"
html_title = "malpy"
html_show_copyright = False
myst_heading_anchors = 3
