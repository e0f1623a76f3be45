"""Directives for the rules: their text, clauses, examples, code and claims."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import ClassVar

from docutils import nodes
from sphinx.util.typing import OptionSpec

from malpy import model
from malpy.conditions.condition import Decision
from malpy.model.enforcement import ENFORCERS
from malpy.notation.wording import colours_in_words, rule_ids, rule_named, why_idle
from malpy.publish.examples.chosen import cannot_be_broken, has_nothing_to_show, rule_examples
from malpy.publish.examples.own_rules import changed_by
from malpy.publish.sphinx import figures
from malpy.publish.sphinx.claims import by_status, claims_about, claims_bearing_on
from malpy.publish.sphinx.directive import MalpyDirective, flag
from malpy.publish.sphinx.edition import Edition
from malpy.publish.sphinx.markup import (
    Content,
    bullets,
    code,
    folded,
    lines,
    link,
    listing,
    paragraph,
    strong,
    table,
)
from malpy.publish.trace import RuleText, traced
from malpy.support.arguments import as_choice
from malpy.support.messages import message


@cache
def _enforcers(rule_id: str) -> tuple[Callable[..., object], ...]:
    for module in iter_modules(model.__path__):
        import_module(f"{model.__name__}.{module.name}")
    return tuple(sorted(ENFORCERS[rule_id], key=lambda f: (f.__module__, inspect.getsourcelines(f)[1])))


class RulesDirective(MalpyDirective):
    """All rules leaves out those that these rules give no occasion for."""

    option_spec: ClassVar[OptionSpec] = {**MalpyDirective.option_spec, "brief": flag, "no-status": flag}

    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        for rule_id in [rule_named(name, edition.rules) for name in self.arguments] or _in_play(edition):
            rule = traced(rule_id, edition.rules, edition.lang, edition.runs)
            body: list[nodes.Node] = [paragraph(figures.rule_words(rule_id, edition), style="text")]
            if not self.options.get("brief"):
                body += [listing("\n".join(rule.clauses))] if rule.clauses else []
                body += [_cross_references(rule, edition), *_examples(rule_id, edition)]
                body += [_code(rule_id, edition)] if rule.source and not rule.clauses else []
                body += claims_about(rule_id, edition, statuses=not self.options.get("no-status"))
            yield self.section("rule", rule_id, rule.title, body)


class RuleDirective(RulesDirective):
    required_arguments = 1


class OwnRulesDirective(MalpyDirective):
    """The user's own rules as a player reads them: all, or those of one kind."""

    optional_arguments = 1
    option_spec: ClassVar[OptionSpec] = {**MalpyDirective.option_spec, "brief": flag}

    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        kinds = [as_choice("own-rules", kind, list(Decision)) for kind in self.arguments] or list(Decision)
        ids = [own.id for own in edition.rules.own_rules if own.decides in kinds]
        if self.options.get("brief"):
            yield from (
                [bullets([paragraph(figures.rule_words(each, edition))] for each in ids)] if ids else []
            )
            return
        for rule_id in ids:
            yield paragraph(strong(figures.rule_words(rule_id, edition)), style="text")
            yield from _examples(rule_id, edition, plain=True)


class TraceDirective(MalpyDirective):
    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        head = ("rule", "source", "clauses", "readings", "examples", "claims")
        rows = [_traced_row(rule_id, edition) for rule_id in _in_play(edition)]
        yield table([edition.say(f"rules.{column}") for column in head], rows, "trace")


def _in_play(edition: Edition) -> list[str]:
    return [name for name in rule_ids(edition.rules) if not why_idle(name, edition.rules)]


def _traced_row(rule_id: str, edition: Edition) -> list[Content]:
    rule = traced(rule_id, edition.rules, edition.lang, edition.runs)
    open_points = [
        *(link("setting", name, figures.setting_value(name, edition.rules)) for name in rule.settings),
        *(link("reading", name, code(name)) for name in rule.readings),
    ]
    return [
        figures.rule_link(rule_id, edition),
        rule.source or edition.say("rules.no_source"),
        lines(map(code, rule.clauses)),
        lines(open_points),
        link("rule", rule_id, edition.say(rule.tally_of_examples())),
        lines(by_status(claims_bearing_on(rule_id, edition), edition)),
    ]


def _cross_references(rule: RuleText, edition: Edition) -> nodes.paragraph:
    parts: list[Content] = [f"{edition.say('extension.id')} ", code(rule.id)]
    if rule.source:
        parts.append(f" · {edition.say('extension.source', heading=rule.source)}")
    if rule.settings:
        parts.append(f" · {edition.say('extension.settings')}")
    for name in rule.settings:
        parts += [" ", link("setting", name, figures.setting_value(name, edition.rules))]
    return paragraph(*parts, style="aside")


def _examples(rule_id: str, edition: Edition, *, plain: bool = False) -> Iterator[nodes.Node]:
    scenes = rule_examples(rule_id, edition.rules)
    if scenes:
        yield figures.cards(figures.card(scene, edition, plain=plain) for scene in scenes)
    if edition.rules.own_rule(rule_id):
        if not changed_by(rule_id, edition.rules):
            yield paragraph(edition.say("extension.no_change"), style="aside")
        return
    if has_nothing_to_show(rule_id, edition.rules):
        return
    if all(scene.broken_rule for scene in scenes):
        yield paragraph(edition.say("extension.no_accepted"), style="aside")
    if not any(scene.broken_rule for scene in scenes):
        key = "unbreakable" if cannot_be_broken(rule_id, edition.rules) else "no_refused"
        yield paragraph(edition.say(f"extension.{key}"), style="aside")


def _code(rule_id: str, edition: Edition) -> nodes.Element:
    functions = _enforcers(rule_id)
    listings = [listing(f"# {f.__module__}.{f.__qualname__}\n{_source(f)}", "python") for f in functions]
    return folded(edition.say("extension.code", names=tuple(f.__name__ for f in functions)), *listings)


def _source(function: Callable[..., object]) -> str:
    """Without the line that names all the rules that it enforces."""
    return re.sub(r"(?m)^@enforces\(.*\n", "", textwrap.dedent(inspect.getsource(function))).rstrip()


class TroopsDirective(MalpyDirective):
    """What each number of players puts on the table."""

    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        rules, rows = edition.rules, []
        for players in rules.player_counts:
            colours = colours_in_words(players)
            if rules.has_ownerless(players):
                colours = message("extension.one_ownerless", colours=colours)
            rows.append((str(players), str(rules.troop(players)), edition.say(colours)))
        yield table(
            [edition.say(f"extension.{key}") for key in ("players", "troop", "colours")], rows, "troops"
        )
