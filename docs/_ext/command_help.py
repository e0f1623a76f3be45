"""A directive that shows each command's own help, so that the reference cannot go stale."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from malpy.cli.dispatch import COMMANDS, parser_for
from malpy.support.messages import message


class CommandHelp(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        sections: list[nodes.Node] = []
        for command in COMMANDS:
            text = parser_for(command, "en").format_help()
            own_part = text.partition(message("cli.shared_arguments").text())[0].rstrip()
            help_text = nodes.literal_block(own_part, own_part, language="text")
            sections.append(nodes.section("", nodes.title(text=command), help_text, ids=[f"malpy-{command}"]))
        return sections


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("command-help", CommandHelp)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
