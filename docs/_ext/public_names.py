"""A directive that lists what `public-api.txt` promises: each name, its docstring and its members."""

import inspect
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

import malpy

PROMISED = Path(__file__).parent.parent / "public-api.txt"


class PublicNames(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_dependency(PROMISED)
        promised = PROMISED.read_text(encoding="utf-8").splitlines()
        lines = [".. py:module:: malpy", ""]
        for name in sorted(malpy.__all__, key=lambda name: (name[0].isupper(), name)):
            value = getattr(malpy, name)
            if inspect.isfunction(value):
                lines += [f".. autofunction:: {name}", ""]
                continue
            doc = (
                inspect.cleandoc(vars(value).get("__doc__") or "") if inspect.isclass(value) else f"`{value}`"
            )
            members = [f"`{line.partition('.')[2]}`" for line in promised if line.startswith(f"{name}.")]
            paragraphs = ["" if doc.startswith(f"{name}(") else doc, ", ".join(members)]
            lines += [
                f".. py:class:: {name}",
                "",
                *(f"   {line}" for line in "\n\n".join(paragraphs).splitlines()),
                "",
            ]
        return self.parse_text_to_nodes("\n".join(lines))


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("public-names", PublicNames)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
