"""The colours of a diagram.

The light ones are attributes, which every SVG program reads. A style sheet darkens them on a dark screen,
unless the page around says otherwise with `data-theme`, as Furo does. Paper always gets the light ones.
"""

# part: {property: (light, dark)}
COLOURS = {
    "forest": {"fill": ("#dcebd2", "#1f3326"), "stroke": ("#dcebd2", "#1f3326")},
    "caption": {"fill": ("#3c5a36", "#b5d0b0")},
    "fields": {"fill": ("#fffaf0", "#3a3833"), "stroke": ("#a39877", "#857e6b")},
    "start": {"fill": ("#efe2bd", "#524b39"), "stroke": ("#7d7150", "#b0a685")},
    "marked": {"fill": ("#ffe8a3", "#5e4c1a"), "stroke": ("#a85d00", "#ffc247")},
    "names": {"fill": ("#5c5340", "#e0dac8"), "stroke": ("#fffaf0", "#3a3833")},
    "arrows": {"fill": ("#14509e", "#8cc4ff"), "stroke": ("#14509e", "#8cc4ff")},
    "barred": {"fill": ("#fffaf0", "#3a3833"), "stroke": ("#b3261e", "#ff9c94")},
    "ban": {"fill": ("#fffaf0", "#3a3833"), "stroke": ("#b3261e", "#ff9c94")},
    "tokens": {"stroke": ("#2b2118", "#efe9dc")},
    "open": {"fill": ("#5c5340", "#e0dac8"), "stroke": ("#5c5340", "#e0dac8")},
}

SVG_ATTRIBUTES = (
    'xmlns="http://www.w3.org/2000/svg" class="malpy-board" font-family="system-ui,sans-serif" '
    'text-anchor="middle" stroke-linecap="round" stroke-linejoin="round"'
)


def paint(part: str) -> str:
    """The attributes that colour this part."""
    light = "".join(f' {name}="{light}"' for name, (light, _) in COLOURS[part].items())
    return f'class="mb-{part}"{light}'


def _rule(part: str) -> str:
    both = ";".join(f"{name}:light-dark({light},{dark})" for name, (light, dark) in COLOURS[part].items())
    return f".mb-{part}{{{both}}}"


# The same in every diagram, since a style sheet inside an inlined SVG applies to the whole page.
STYLE = (
    "@media screen{.malpy-board{color-scheme:light dark}"
    "[data-theme=light] .malpy-board{color-scheme:light}"
    "[data-theme=dark] .malpy-board{color-scheme:dark}"
    f"{''.join(map(_rule, COLOURS))}}}"
    # A program that knows no paint order would paint the names' halo over them.
    "@supports(paint-order:stroke){.mb-names{paint-order:stroke;stroke-width:3px}}"
    ":where(.malpy-board:not(:root)){max-width:100%;height:auto}"
)
