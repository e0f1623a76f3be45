"""Directives for the rules: their text, examples, code and claims."""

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

from malpy import model, specification
from malpy.model.enforcement import ENFORCERS
from malpy.notation.wording import colours_in_words, rule_text, why_idle
from malpy.publish.examples.chosen import cannot_be_broken, has_nothing_to_show, rule_examples
from malpy.publish.sphinx import figures
from malpy.publish.sphinx.claims import claims_about
from malpy.publish.sphinx.directive import MalpyDirective, flag
from malpy.publish.sphinx.edition import Edition
from malpy.publish.sphinx.markup import Content, code, folded, link, listing, paragraph, table
from malpy.publish.sphinx.settings import settings_in_play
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
        arising = [name for name in specification.rules() if not why_idle(name, edition.rules)]
        for rule in map(specification.rule, self.arguments or arising):
            text = rule_text(rule.id, edition.rules, edition.lang)
            body: list[nodes.Node] = [paragraph(text, style="text")]
            if not self.options.get("brief"):
                body += [_cross_references(rule.id, edition), *_examples(rule.id, edition)]
                body.append(_code(rule.id, edition))
                body += claims_about(rule.id, edition, statuses=not self.options.get("no-status"))
            yield self.section("rule", rule.id, rule.title[edition.lang], body)


class RuleDirective(RulesDirective):
    required_arguments = 1


def _cross_references(rule_id: str, edition: Edition) -> nodes.paragraph:
    parts: list[Content] = [f"{edition.say('extension.id')} ", code(rule_id)]
    own = [name for name in settings_in_play(edition) if specification.settings()[name].rule == rule_id]
    if own:
        parts.append(f" · {edition.say('extension.settings')}")
    for name in own:
        parts += [" ", link("setting", name, figures.setting_value(name, edition.rules))]
    return paragraph(*parts, style="aside")


def _examples(rule_id: str, edition: Edition) -> Iterator[nodes.Node]:
    scenes = rule_examples(rule_id, edition.rules)
    if scenes:
        yield figures.cards(figures.card(scene, edition) for scene in scenes)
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
