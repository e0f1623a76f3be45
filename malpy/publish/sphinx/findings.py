"""Directives for what we found. Each works from the rule set, and says so when it cannot tell."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import ClassVar

from docutils import nodes
from sphinx.util.typing import OptionSpec

from malpy.diagrams.board import board_svg
from malpy.model.position import Pattern
from malpy.notation.records import read_record
from malpy.notation.wording import facts, greys_come
from malpy.publish.examples import findings
from malpy.publish.examples.scenes import Scene
from malpy.publish.examples.searching import asked, steps_in
from malpy.publish.naming import command_options
from malpy.publish.saved import Counts, stored_census
from malpy.publish.sphinx import figures
from malpy.publish.sphinx.claims import related_claim
from malpy.publish.sphinx.directive import MalpyDirective, flag
from malpy.publish.sphinx.edition import Edition
from malpy.publish.sphinx.markup import element, listing, paragraph, table, verbatim
from malpy.reach.answer import Verdict
from malpy.reach.find import Found, Goal
from malpy.support.arguments import as_choice
from malpy.support.errors import InputError
from malpy.support.messages import Message, fill, message, printable

CLAIMS = {
    Goal.STALEMATE: "a_round_can_get_stuck",
    Goal.DEAD: "a_round_can_become_dead",
    Goal.WIN: "the_shortest_win_of_2_players",
    Goal.LOOP: "a_round_can_go_on_for_ever",
}
PARITY_CLAIM = "an_empty_parity_class_stays_empty"


class FindingDirective(MalpyDirective):
    required_arguments = 1
    option_spec: ClassVar[OptionSpec] = {**MalpyDirective.option_spec, "brief": flag}

    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        goal = as_choice("finding", self.arguments[0], list(Goal))
        found = findings.witness(goal, edition.rules, edition.timeout)
        scene = found.game and Scene(read_record(found.game.record))
        if self.options.get("brief"):
            yield paragraph(" ".join(map(edition.say, _in_short(found, edition))))
            yield from [figures.game(scene, edition)] if scene else []
            return
        yield paragraph(" ".join(map(edition.say, _sentences(found, edition))), style="text")
        if scene:
            yield figures.cards([figures.game(scene, edition), figures.ending(scene, edition)])
        yield from related_claim(CLAIMS[goal], edition)


def _in_short(found: Found, edition: Edition) -> Iterator[Message]:
    """Every sentence names the number of players, since another number may give another answer."""
    if found.game is None:
        ran_out = message("extension.search_ran_out", steps=steps_in(edition.timeout, edition.rules))
        yield found.summary() if found.verdict is Verdict.IMPOSSIBLE else ran_out
        return
    yield message("extension.game_of_two")
    if found.goal is Goal.LOOP:
        yield message("extension.loop", count=len(found.game.moves), start=found.loop_start)
    else:
        yield found.summary()


def _sentences(found: Found, edition: Edition) -> Iterator[Message]:
    if found.game is None:
        yield from _in_short(found, edition)
        return
    yield from (message("verify.yes"), *_in_short(found, edition))
    if found.goal is Goal.LOOP:
        limit = found.rules.repetition
        yield message("extension.loop_ends", times=limit) if limit else message("extension.loop_for_ever")
    fewest = len(found.game.moves) if found.shortest else _proved_fewest(found.goal, edition)
    if fewest == len(found.game.moves):
        yield message("extension.shortest")
    else:
        yield message("extension.fewest", moves=fewest) if fewest else message("extension.maybe_shorter")


def _proved_fewest(goal: Goal, edition: Edition) -> int | None:
    """The fewest moves for two players, if a run of the claims proved it."""
    run = edition.runs.get(CLAIMS[goal])
    for game in run.games if run and run.shortest else ():
        if game.record.rounds[0].players == 2:
            return game.moves
    return None


class ParityDirective(MalpyDirective):
    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        rules, found = edition.rules, findings.parity(edition.rules)
        if found is None or rules.steps:
            yield paragraph(
                edition.say("extension.parity_steps" if rules.steps else "extension.parity_no_class")
            )
            return
        shown = found.cut_off or Pattern(rules.layout.bare_board())
        svg = board_svg(shown, rules, highlight=found.fields, lang=edition.lang)
        said = [edition.say("extension.parity_class", count=len(found.fields))]
        if found.cut_off:
            if asked(found.cut_off, rules, edition.timeout).verdict is Verdict.POSSIBLE:
                raise InputError(message("extension.parity_contradicted", position=found.cut_off))
            said.append(edition.say("extension.parity_cut_off", boards=found.boards))
        yield element(figures.drawing(svg, shown), paragraph(" ".join(said)), style="figure")
        yield from related_claim(PARITY_CLAIM, edition)


class CountsDirective(MalpyDirective):
    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        rules = edition.rules
        census = edition.census or stored_census(rules)
        counted = {
            "fields": len(rules.layout.fields),
            "start_fields": len(rules.start_fields),
            "monkeys": rules.monkeys_placed(2),
            "set_ups": findings.set_ups(rules),
            "arrangements": findings.arrangements(rules),
            "components": census and census.components,
            "largest": census and census.largest,
        }
        rows = [
            (edition.say(f"counts.{key}", **facts(rules)), _number(n, edition))
            for key, n in counted.items()
            if n
        ]
        yield table([edition.say("counts.what"), edition.say("counts.number")], rows, "numbers")
        if census:
            yield from _by_greys(census, edition)
        source = "from_a_run" if edition.census else "stored" if census else "not_run"
        yield paragraph(edition.say(f"counts.{source}"), style="aside")
        yield listing(f"malpy census {command_options(rules, edition.lang)}", "sh")


def _by_greys(census: Counts, edition: Edition) -> Iterator[nodes.Node]:
    if census.possible is None:
        yield paragraph(edition.say("counts.not_counted"), " ", verbatim(printable(census.obstacle or "")))
        return
    yield paragraph(edition.say("counts.by_greys", **facts(edition.rules)))
    rows = [
        [_number(count, edition) for count in (greys, *counts)]
        for greys, counts in enumerate(zip_longest(census.possible, census.stalemates or ()))
    ]
    head = [edition.say(f"counts.{key}") for key in ("greys", "possible", "stalemates")]
    first = 0 if greys_come(edition.rules) else 1
    yield table(head[first:], [row[first:] for row in rows], "numbers")


def _number(count: int | None, edition: Edition) -> str:
    return edition.say("counts.unknown") if count is None else fill("{n:,}", {"n": count}, edition.lang)
