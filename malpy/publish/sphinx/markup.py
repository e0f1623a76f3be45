"""Document nodes. Text only ever enters a page as a text node, so it can never be taken for markup."""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

Content = str | nodes.Node

# Polish groups digits with spaces, and a line must not break at one.
_WITHIN_A_NUMBER = re.compile(r"(?<=\d) (?=\d{3}\b)")


class HtmlElement(nodes.General, nodes.Element):
    """An element that docutils has no node for. Other formats get a plain container."""


class Drawing(nodes.General, nodes.Element):
    """Inline SVG. An EPUB gets it as an image, and other formats get `text`, the same board in letters."""


def add_nodes(app: Sphinx) -> None:
    app.add_node(HtmlElement, html=(_open_element, _close_element))
    app.add_node(Drawing, html=(_write_drawing, None))
    app.connect("doctree-resolved", _replace_html)


def _open_element(writer: HTML5Translator, node: HtmlElement) -> None:
    attributes = {"class": " ".join(node["classes"]), **node["html"]}
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    writer.body += [f'<span id="{escape(anchor)}"></span>' for anchor in node["ids"]]
    writer.body.append(f"<{node['tag']}{written}>")
    if "summary" in node:
        writer.body.append(f"<summary>{escape(node['summary'])}</summary>")


def _close_element(writer: HTML5Translator, node: HtmlElement) -> None:
    writer.body.append(f"</{node['tag']}>\n")


def _write_drawing(writer: HTML5Translator, node: Drawing) -> None:
    writer.body.append(node["svg"])
    raise nodes.SkipNode


def _replace_html(app: Sphinx, document: nodes.document, _name: str) -> None:
    """For readers who have no browser."""
    is_epub = app.builder.name == "epub"
    if app.builder.format == "html" and not is_epub:
        return
    for each in reversed(list(document.findall(HtmlElement))):
        if "data-off-paper" in each["html"]:
            each.parent.remove(each)
        else:
            heading = [paragraph(strong(each["summary"]))] if "summary" in each else []
            each.replace_self(nodes.container("", *heading, *each.children))
    for drawing in list(document.findall(Drawing)):
        drawing.replace_self(_image(drawing) if is_epub else listing(drawing["text"]))


def _image(drawing: Drawing) -> nodes.image:
    """An EPUB must declare each page that has inline SVG, and Sphinx has no way to do that."""
    uri = f"data:image/svg+xml;base64,{b64encode(drawing['svg'].encode()).decode()}"
    return nodes.image(uri=uri, candidates={"?": uri}, alt=drawing["text"])


def _inline(parts: Iterable[Content]) -> list[nodes.Node]:
    return [nodes.Text(_WITHIN_A_NUMBER.sub("\xa0", p)) if isinstance(p, str) else p for p in parts]


def _classes(style: str) -> list[str]:
    return [f"malpy-{name}" for name in style.split()]


def paragraph(*parts: Content, style: str = "") -> nodes.paragraph:
    return nodes.paragraph("", "", *_inline(parts), classes=_classes(style))


def aside(*parts: Content) -> nodes.paragraph:
    return paragraph(*parts, style="aside")


def joined(parts: Iterable[Content], between: str = ", ") -> list[Content]:
    return [each for part in parts for each in (between, part)][1:]


def span(*parts: Content, style: str = "") -> nodes.inline:
    return nodes.inline("", "", *_inline(parts), classes=_classes(style))


def strong(*parts: Content) -> nodes.strong:
    return nodes.strong("", "", *_inline(parts))


def code(text: str) -> nodes.literal:
    return nodes.literal(text, text)


def verbatim(text: str) -> nodes.inline:
    """Somebody else's words, with their quotes and dashes left alone."""
    return nodes.inline("", text, support_smartquotes=False)


def listing(text: str, language: str = "text") -> nodes.literal_block:
    return nodes.literal_block(text, text, language=language)


def element(*children: nodes.Node, style: str, tag: str = "div", **attributes: str) -> HtmlElement:
    html = {name.replace("_", "-"): value for name, value in attributes.items()}
    return HtmlElement("", *children, classes=_classes(style), tag=tag, html=html)


def folded(summary: str, *children: nodes.Node) -> HtmlElement:
    details = element(*children, style="folded", tag="details")
    details["summary"] = summary
    return details


def bullets(items: Iterable[nodes.paragraph | list[nodes.paragraph]], style: str = "") -> nodes.bullet_list:
    listed = (nodes.list_item("", *item if isinstance(item, list) else [item]) for item in items)
    return nodes.bullet_list("", *listed, classes=_classes(style))


def lines(items: Iterable[Content]) -> nodes.line_block:
    """For a cell of a table: each item on a line of its own, or a dash if there is none."""
    return nodes.line_block("", *(nodes.line("", "", *_inline([item])) for item in [*items] or ["—"]))


def link(kind: str, name: str, *shown: Content) -> pending_xref:
    """To where a rule, setting, reading or claim is described; plain text if it is described nowhere."""
    return pending_xref("", span(*shown), refdomain="malpy", reftype=kind, reftarget=name, refexplicit=True)


def table(head: Sequence[str], rows: Iterable[Sequence[Content]], style: str = "") -> nodes.table:
    def row(cells: Sequence[Content]) -> nodes.row:
        blocks = (cell if isinstance(cell, nodes.line_block) else paragraph(cell) for cell in cells)
        return nodes.row("", *(nodes.entry("", block) for block in blocks))

    columns = [nodes.colspec(colwidth=1) for _ in head]
    body = (nodes.thead("", row(head)), nodes.tbody("", *map(row, rows)))
    group = nodes.tgroup("", *columns, *body, cols=len(head))
    return nodes.table("", group, classes=["colwidths-auto", *_classes(f"table {style}")])
