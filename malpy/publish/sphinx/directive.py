"""What all our directives share: the choice of rules, and that a fault fails the build."""

from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec

from malpy.model.rules import Rules
from malpy.notation.rule_files import read_settings
from malpy.publish.sphinx.domain import domain_of
from malpy.publish.sphinx.edition import Edition, rules_from
from malpy.publish.sphinx.markup import paragraph, verbatim
from malpy.support.errors import InputError, MalpyError
from malpy.support.messages import message

TEXT = directives.unchanged_required


def flag(given: str | None) -> bool:
    """MyST writes a flag as `:jumps:`, or as `:jumps: true`."""
    word = (given or "true").strip().lower()
    return directives.choice(word, ("true", "false")) == "true"


class MalpyDirective(SphinxDirective):
    option_spec: ClassVar[OptionSpec] = {"rules": TEXT, "set": TEXT}

    def build(self, edition: Edition) -> Iterable[nodes.Node]:
        raise NotImplementedError

    def run(self) -> list[nodes.Node]:
        domain = domain_of(self.env)
        domain.note_page()
        try:
            made = list(self.build(self._edition(domain.edition)))
        except MalpyError as error:
            domain.note_fault(error, self.get_location())
            made = [nodes.error("", paragraph(error.text(domain.edition.lang)))]
        for node in made:
            self.set_source_info(node)
        return made

    def _edition(self, usual: Edition) -> Edition:
        settings = read_settings(self.options.get("set", "").split())
        source = self.options.get("rules", usual.rules)
        if isinstance(source, str) and Path(source).suffix:
            source = self.file(source)
        return usual.under(rules_from(source, Path(self.env.srcdir), settings))

    def face_down(self, rules: Rules) -> bool:
        if self.options.get("face-down") and rules.faces_up:
            raise InputError(message("extension.faces_up"))
        return bool(self.options.get("face-down"))

    def file(self, name: str) -> Path:
        """A file named as for `literalinclude`. The page is rebuilt when it changes."""
        relative, absolute = self.env.relfn2path(name)
        self.env.note_dependency(relative)
        return Path(absolute)

    def described(self, node: nodes.Element, kind: str, name: str) -> nodes.Element:
        """Make `node` the place that links to this rule, setting, reading or claim lead to."""
        anchor = nodes.make_id(f"{kind}-{name}")
        document = self.state.document
        taken = (anchor if n == 1 else f"{anchor}-{n}" for n in range(1, len(document.ids) + 2))
        node["ids"].append(next(each for each in taken if each not in document.ids))
        document.ids[node["ids"][0]] = node
        # What is shown under other rules than the project's is not what a link means.
        if not {"rules", "set"} & self.options.keys():
            domain_of(self.env).note_page()["targets"].setdefault((kind, name), node["ids"][0])
        return node

    def section(self, kind: str, name: str, title: str, body: Iterable[nodes.Node]) -> nodes.Element:
        section = nodes.section("", nodes.title(title, "", verbatim(title)), *body, classes=[f"malpy-{kind}"])
        return self.described(section, kind, name)
