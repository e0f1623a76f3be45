"""How a directive or a role is declared. They share the choice of rules, and that a fault fails the build."""

from collections.abc import Callable, Iterable
from pathlib import Path

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.addnodes import pending_xref
from sphinx.util.docutils import ReferenceRole, SphinxDirective
from sphinx.util.nodes import make_id

from malpy.notation.rule_files import read_settings
from malpy.publish.sphinx.domain import MalpyDomain, domain_of
from malpy.publish.sphinx.edition import Edition, rules_from
from malpy.publish.sphinx.markup import paragraph, span, verbatim
from malpy.support.errors import InputError, MalpyError
from malpy.support.messages import message

Nodes = Iterable[nodes.Node]
Build = Callable[["Invocation", Edition], Nodes]
Make = Callable[[str, Edition], nodes.Element]


def directive(name: str, *, flags: str = "", texts: str = "", **shape: int) -> Callable[[Build], Build]:
    """Declares `malpy:NAME`. `flags` and `texts` name its options; `shape` is as for a docutils directive."""
    options = dict.fromkeys(["rules", "set", *texts.split()], directives.unchanged_required)

    def declare(build: Build) -> Build:
        spec = options | dict.fromkeys(flags.split(), _flag)
        members = {"option_spec": spec, "build": staticmethod(build), **shape}
        MalpyDomain.directives[name] = type(name, (Invocation,), members)
        return build

    return declare


def _flag(given: str | None) -> bool:
    """MyST writes a flag as `:jumps:`, or as `:jumps: true`."""
    return directives.choice((given or "true").strip().lower(), ("true", "false")) == "true"


class Invocation(SphinxDirective):
    """One use of a directive in a page."""

    build: Build

    def run(self) -> list[nodes.Node]:
        domain = domain_of(self.env)
        domain.note_page()
        try:
            source = self.options.get("rules", domain.edition.rules)
            source = self.file(source) if isinstance(source, str) and Path(source).suffix else source
            rules = rules_from(source, self.env.srcdir, read_settings(self.options.get("set", "").split()))
            made = list(self.build(self, domain.edition.under(rules)))
        except MalpyError as error:
            domain.note_fault(error, self.get_location())
            made = [nodes.error("", paragraph(error.text(domain.edition.lang)))]
        for node in made:
            self.set_source_info(node)
        return made

    @property
    def has_other_rules(self) -> bool:
        return "rules" in self.options or "set" in self.options

    def flag(self, name: str) -> bool:
        return bool(self.options.get(name))

    def file(self, name: str) -> Path:
        """A file named as for `literalinclude`. The page is rebuilt when it changes."""
        relative, absolute = self.env.relfn2path(name)
        self.env.note_dependency(relative)
        return Path(absolute)

    def described(self, node: nodes.Element, kind: str, name: str) -> nodes.Element:
        """Make `node` the place that links to this rule, setting, reading or claim lead to."""
        anchor = make_id(self.env, self.state.document, term=nodes.make_id(f"{kind}-{name}"))
        node["ids"], self.state.document.ids[anchor] = [anchor], node
        if not self.has_other_rules:  # a link means what is shown under the project's rules
            domain_of(self.env).note_page().targets.setdefault((kind, name), anchor)
        return node

    def section(self, kind: str, name: str, title: str, body: Nodes) -> nodes.Element:
        section = nodes.section("", nodes.title(title, "", verbatim(title)), *body, classes=[f"malpy-{kind}"])
        return self.described(section, kind, name)


def role(name: str) -> Callable[[Make], Make]:
    """Declares `malpy:NAME`. If it makes a link, the author may give the link's words."""

    def declare(make: Make) -> Make:
        MalpyDomain.roles[name] = _Role(make)
        return make

    return declare


class _Role(ReferenceRole):
    def __init__(self, make: Make) -> None:
        super().__init__()
        self.make = make

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        domain = domain_of(self.env)
        domain.note_page()
        try:
            node = self.make(self.target.removeprefix("!"), domain.edition)
            if self.has_explicit_title and not isinstance(node, pending_xref):
                raise InputError(message("extension.no_own_words", role=self.name))
        except MalpyError as error:
            domain.note_fault(error, self.get_location())
            return [nodes.problematic(self.rawtext, self.rawtext)], []
        self.set_source_info(node)
        if self.has_explicit_title:
            node[:] = [span(self.title)]
        return node.children if self.disabled and isinstance(node, pending_xref) else [node], []
