import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_ext"))

project = "malpy"
extensions = ["myst_parser", "sphinx.ext.autodoc", "malpy.publish.sphinx", "command_help", "public_names"]
html_theme = "furo"
html_title = "malpy"
html_show_copyright = False
default_role = "literal"
myst_heading_anchors = 3
autodoc_typehints = "none"
