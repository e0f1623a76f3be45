"""Roles: links to what the directives describe, and words that follow the rule set."""

from collections.abc import Callable

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.util.docutils import ReferenceRole

from malpy import specification
from malpy.model.settings import setting_named
from malpy.notation.wording import rule_ids, rule_named
from malpy.publish.naming import own_name
from malpy.publish.sphinx.claims import caveat, claim_named, status
from malpy.publish.sphinx.domain import domain_of
from malpy.publish.sphinx.edition import Edition
from malpy.publish.sphinx.figures import rule_link, rule_words
from malpy.publish.sphinx.markup import code, link, span, verbatim
from malpy.publish.sphinx.settings import reading_named, reading_sentence, setting_sentence
from malpy.specification import spelled
from malpy.support.arguments import as_choice
from malpy.support.errors import InputError, MalpyError
from malpy.support.messages import message

Maker = Callable[[str, Edition], nodes.Element]


class _Role(ReferenceRole):
    def __init__(self, make: Maker) -> None:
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
        if not isinstance(node, pending_xref):
            return [node], []
        if self.has_explicit_title:
            node[:] = [span(self.title)]
        return node.children if self.disabled else [node], []


def _rule(name: str, edition: Edition) -> nodes.Element:
    return rule_link(rule_named(name, edition.rules), edition)


def _setting(name: str, _: Edition) -> nodes.Element:
    return link("setting", setting_named(name).name, code(setting_named(name).name))


def _reading(name: str, edition: Edition) -> nodes.Element:
    return link("reading", reading_named(name).id, reading_sentence(name, edition))


def _claim(name: str, edition: Edition) -> nodes.Element:
    claim = claim_named(name, edition)
    return link("claim", claim.id, verbatim(claim.sentence(edition.lang)))


def _status(name: str, edition: Edition) -> nodes.Element:
    claim = claim_named(name, edition)
    return span(status(claim, edition), *caveat(claim, edition))


def _text(name: str, edition: Edition) -> nodes.Element:
    as_choice("text", name, [*rule_ids(edition.rules), *specification.readings()])
    if name in rule_ids(edition.rules):
        return span(rule_words(name, edition))
    return span(reading_sentence(name, edition))


def _value(name: str, edition: Edition) -> nodes.Element:
    values = specification.in_use(edition.rules.settings())
    return code(spelled(values[key]) if (key := setting_named(name).name) in values else "—")


def _rule_set(part: str, edition: Edition) -> nodes.Element:
    if as_choice("rule-set", part, ("name", "settings")) == "name":
        return span(verbatim(own_name(edition.rules) or str(edition.rules)), style="name")
    return code(str(edition.rules))


ROLES = {
    "rule": _Role(_rule),
    "setting": _Role(_setting),
    "reading": _Role(_reading),
    "claim": _Role(_claim),
    "status": _Role(_status),
    "text": _Role(_text),
    "says": _Role(lambda name, edition: span(setting_sentence(name, edition))),
    "value": _Role(_value),
    "rule-set": _Role(_rule_set),
}
