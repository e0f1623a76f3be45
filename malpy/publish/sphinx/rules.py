"""Directives for the rules: their text, examples, code and claims."""

import inspect
import textwrap
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import ClassVar

from docutils import nodes
from sphinx.util.typing import OptionSpec

from malpy import model, specification
from malpy.model.enforcement import ENFORCERS
from malpy.model.position import usual_seats
from malpy.model.rules import PLAYER_COUNTS
from malpy.publish.examples.chosen import cannot_be_broken, rule_examples, why_idle
from malpy.publish.sphinx import figures
from malpy.publish.sphinx.claims import claims_about
from malpy.publish.sphinx.directive import MalpyDirective, flag
from malpy.publish.sphinx.edition import Edition
from malpy.publish.sphinx.markup import Content, code, folded, link, listing, paragraph, table


def rule_text(rule_id: str, edition: Edition) -> str:
    """The rule as it stands, followed by whatever these rules make of it."""
    rules = edition.rules
    text = specification.rule(rule_id).text(rules.settings(), edition.lang)
    if idle := why_idle(rule_id, rules):
        # Without greys this rule's text would be untrue; the others' are only beside the point.
        return edition.say(idle) if rule_id == "grey-enters" else f"{text} {edition.say(idle)}"
    if rule_id == "troops" and rules.player_counts != PLAYER_COUNTS:
        return f"{text} {edition.say('extension.room_for', counts=rules.player_counts)}"
    return text


@cache
def _enforcers(rule_id: str) -> tuple[Callable[..., object], ...]:
    for module in iter_modules(model.__path__):
        import_module(f"{model.__name__}.{module.name}")
    return tuple(sorted(ENFORCERS[rule_id], key=lambda f: (f.__module__, inspect.getsourcelines(f)[1])))


class RulesDirective(MalpyDirective):
    option_spec: ClassVar[OptionSpec] = {**MalpyDirective.option_spec, "brief": flag}

    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        for rule in map(specification.rule, self.arguments or specification.rules()):
            body: list[nodes.Node] = [paragraph(rule_text(rule.id, edition), style="text")]
            if not self.options.get("brief"):
                body += [_cross_references(rule.id, edition), *_examples(rule.id, edition)]
                body += [_code(rule.id, edition), *claims_about(rule.id, edition)]
            yield self.section("rule", rule.id, rule.title[edition.lang], body)


class RuleDirective(RulesDirective):
    required_arguments = 1


def _cross_references(rule_id: str, edition: Edition) -> nodes.paragraph:
    parts: list[Content] = [f"{edition.say('extension.id')} ", code(rule_id)]
    own = [name for name, setting in specification.settings().items() if setting.rule == rule_id]
    if own:
        parts.append(f" · {edition.say('extension.settings')}")
    for name in own:
        parts += [" ", link("setting", name, figures.setting_value(name, edition.rules))]
    return paragraph(*parts, style="aside")


def _examples(rule_id: str, edition: Edition) -> Iterator[nodes.Node]:
    scenes = rule_examples(rule_id, edition.rules)
    if scenes:
        yield figures.cards(figures.card(scene, edition) for scene in scenes)
    if why_idle(rule_id, edition.rules):
        return
    if all(scene.broken_rule for scene in scenes):
        yield paragraph(edition.say("extension.no_accepted"), style="aside")
    if not any(scene.broken_rule for scene in scenes):
        key = "unbreakable" if cannot_be_broken(rule_id, edition.rules) else "no_refused"
        yield paragraph(edition.say(f"extension.{key}"), style="aside")


def _code(rule_id: str, edition: Edition) -> nodes.Element:
    functions = _enforcers(rule_id)
    listings = [
        listing(
            f"# {f.__module__}.{f.__qualname__}\n{textwrap.dedent(inspect.getsource(f)).rstrip()}", "python"
        )
        for f in functions
    ]
    return folded(edition.say("extension.code", names=tuple(f.__name__ for f in functions)), *listings)


class TroopsDirective(MalpyDirective):
    """What each number of players puts on the table."""

    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        rules, rows = edition.rules, []
        for players in rules.player_counts:
            colours = tuple(colour.label for colour in usual_seats(players))
            key = "any_five" if players == 5 else "all_six" if players == 6 else "these_colours"
            key = "five_and_ownerless" if rules.has_ownerless(players) else key
            rows.append(
                (str(players), str(rules.troop(players)), edition.say(f"extension.{key}", colours=colours))
            )
        yield table(
            [edition.say(f"extension.{key}") for key in ("players", "troop", "colours")], rows, "troops"
        )
