"""Directives and roles for the rules: their text, clauses, examples, code and claims."""

import inspect
import re
import textwrap
from importlib import import_module
from pkgutil import iter_modules

from docutils import nodes

from malpy import model, specification
from malpy.conditions.condition import Decision
from malpy.model.enforcement import ENFORCERS
from malpy.notation.wording import colours_in_words, reading_text, rule_ids, rule_named, rule_text, why_idle
from malpy.publish.examples.chosen import cannot_be_broken, has_nothing_to_show, rule_examples
from malpy.publish.examples.own_rules import changed_by
from malpy.publish.sphinx import figures
from malpy.publish.sphinx.claims import claims_about, claims_by_status
from malpy.publish.sphinx.directive import Invocation, Nodes, directive, role
from malpy.publish.sphinx.edition import Edition
from malpy.publish.sphinx.markup import (
    Content,
    aside,
    bullets,
    code,
    element,
    folded,
    joined,
    lines,
    link,
    listing,
    paragraph,
    span,
    strong,
    table,
    verbatim,
)
from malpy.publish.trace import RuleText, traced
from malpy.support.arguments import as_choice


@role("text")
def _text(name: str, edition: Edition) -> nodes.Element:
    """Of a rule or a reading."""
    rules = edition.rules
    if as_choice("text", name, [*rule_ids(rules), *specification.readings()]) not in rule_ids(rules):
        return span(reading_text(name, rules, edition.lang))
    return (verbatim if rules.own_rule(name) else span)(rule_text(name, rules, edition.lang))


def _traced(ids: list[str], edition: Edition) -> list[RuleText]:
    """With no ids, all the rules but those that these rules give no occasion for."""
    rules = edition.rules
    ids = [rule_named(name, rules) for name in ids] or [r for r in rule_ids(rules) if not why_idle(r, rules)]
    return [traced(rule_id, rules, edition.lang, edition.runs) for rule_id in ids]


@directive("rules", flags="brief no-status")
@directive("rule", flags="brief no-status", required_arguments=1)
def rules(given: Invocation, edition: Edition) -> Nodes:
    for rule in _traced(given.arguments, edition):
        body: list[nodes.Node] = [paragraph(_text(rule.id, edition), style="text")]
        if not given.flag("brief"):
            body += [listing("\n".join(rule.clauses))] if rule.clauses else []
            body += [_cross_references(rule, edition), *_examples(rule.id, edition)]
            body += [_code(rule.id, edition)] if rule.source and not rule.clauses else []
            body += claims_about(rule.id, edition, statuses=not given.flag("no-status"))
        yield given.section("rule", rule.id, rule.title, body)


@directive("own-rules", flags="brief", optional_arguments=1)
def own_rules(given: Invocation, edition: Edition) -> Nodes:
    """The user's own rules as a player reads them: all, or those of one kind."""
    kinds = [as_choice("own-rules", kind, list(Decision)) for kind in given.arguments] or list(Decision)
    ids = [own.id for own in edition.rules.own_rules if own.decides in kinds]
    if ids and given.flag("brief"):
        yield bullets(paragraph(_text(rule_id, edition)) for rule_id in ids)
        return
    for rule_id in ids:
        yield paragraph(strong(_text(rule_id, edition)), style="text")
        yield from _examples(rule_id, edition, plain=True)


@directive("trace")
def trace(_: Invocation, edition: Edition) -> Nodes:
    head = ("rule", "source", "clauses", "readings", "examples", "claims")
    rows = [_row(rule, edition) for rule in _traced([], edition)]
    yield table([edition.say(f"rules.{column}") for column in head], rows, "trace")


def _row(rule: RuleText, edition: Edition) -> list[Content]:
    return [
        figures.rule_link(rule.id, edition),
        rule.source or edition.say("rules.no_source"),
        lines(map(code, rule.clauses)),
        lines([*_settings(rule, edition), *(link("reading", name, code(name)) for name in rule.readings)]),
        link("rule", rule.id, edition.say(rule.tally_of_examples())),
        lines(claims_by_status(rule.id, edition)),
    ]


def _settings(rule: RuleText, edition: Edition) -> list[Content]:
    return [link("setting", name, figures.setting_value(name, edition.rules)) for name in rule.settings]


def _cross_references(rule: RuleText, edition: Edition) -> nodes.paragraph:
    parts: list[Content] = [edition.say("extension.id"), code(rule.id)]
    parts += ["·", edition.say("extension.source", heading=rule.source)] if rule.source else []
    parts += ["·", edition.say("extension.settings"), *_settings(rule, edition)] if rule.settings else []
    return aside(*joined(parts, " "))


def _examples(rule_id: str, edition: Edition, *, plain: bool = False) -> Nodes:
    """And a word on any kind of example that is missing."""
    rules, scenes, missing = edition.rules, rule_examples(rule_id, edition.rules), []
    if scenes:
        yield element(*(figures.card(scene, edition, plain=plain) for scene in scenes), style="cards")
    if rules.own_rule(rule_id):
        missing += [] if changed_by(rule_id, rules) else ["no_change"]
    elif not has_nothing_to_show(rule_id, rules):
        if all(scene.broken_rule for scene in scenes):
            missing.append("no_accepted")
        if not any(scene.broken_rule for scene in scenes):
            missing.append("unbreakable" if cannot_be_broken(rule_id, rules) else "no_refused")
    yield from (aside(edition.say(f"extension.{key}")) for key in missing)


def _code(rule_id: str, edition: Edition) -> nodes.Element:
    """The functions of the model that enforce the rule, each without the line that says so."""
    for module in iter_modules(model.__path__):
        import_module(f"{model.__name__}.{module.name}")
    functions, listings = sorted(ENFORCERS[rule_id], key=lambda function: function.__module__), []
    for function in functions:
        source = re.sub(r"(?m)^@enforces\(.*\n", "", textwrap.dedent(inspect.getsource(function)))
        name = f"{function.__module__}.{function.__qualname__}"
        listings.append(listing(f"# {name}\n{source.rstrip()}", "python"))
    return folded(edition.say("extension.code", names=tuple(f.__name__ for f in functions)), *listings)


@directive("troops")
def troops(_: Invocation, edition: Edition) -> Nodes:
    """What each number of players puts on the table."""
    rules, rows = edition.rules, []
    for players in rules.player_counts:
        colours = edition.say(colours_in_words(players))
        if rules.has_ownerless(players):
            colours = edition.say("extension.one_ownerless", colours=colours)
        rows.append((str(players), str(rules.troop(players)), colours))
    yield table([edition.say(f"extension.{key}") for key in ("players", "troop", "colours")], rows, "troops")
