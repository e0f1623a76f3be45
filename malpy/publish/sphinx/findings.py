"""Directives for what we found. Each works from the rule set, and says so when it cannot tell."""

from itertools import zip_longest

from malpy.diagrams.board import board_svg
from malpy.model.position import Pattern
from malpy.notation.records import read_record
from malpy.notation.wording import facts, greys_come
from malpy.publish.examples import findings
from malpy.publish.examples.scenes import Scene
from malpy.publish.naming import command_options
from malpy.publish.saved import Counts, stored_census
from malpy.publish.sphinx import figures
from malpy.publish.sphinx.claims import related_claim
from malpy.publish.sphinx.directive import Invocation, Nodes, directive
from malpy.publish.sphinx.edition import Edition
from malpy.publish.sphinx.markup import aside, element, listing, paragraph, table, verbatim
from malpy.reach.answer import Verdict
from malpy.reach.find import Found, Goal
from malpy.search.playouts import count_set_ups
from malpy.support.arguments import as_choice
from malpy.support.errors import InputError
from malpy.support.messages import Message, fill, message, printable

_CLAIMS = {
    Goal.STALEMATE: "a_round_can_get_stuck",
    Goal.DEAD: "a_round_can_become_dead",
    Goal.WIN: "the_shortest_win_of_2_players",
    Goal.LOOP: "a_round_can_go_on_for_ever",
}


@directive("finding", flags="brief", required_arguments=1)
def finding(given: Invocation, edition: Edition) -> Nodes:
    goal, brief = as_choice("finding", given.arguments[0], list(Goal)), given.flag("brief")
    found = findings.witness(goal, edition.rules, edition.timeout)
    said = _sentences(found, edition, brief)
    yield paragraph(" ".join(map(edition.say, said)), style="" if brief else "text")
    if scene := found.game and Scene(read_record(found.game.record)):
        game = figures.game(scene, edition)
        yield game if brief else element(game, figures.ending(scene, edition), style="cards")
    yield from () if brief else related_claim(_CLAIMS[goal], edition)


def _sentences(found: Found, edition: Edition, brief: bool) -> list[Message]:
    """They name the number of players, since another number may give another answer."""
    if found.game is None:
        ran_out = message("extension.search_ran_out", steps=findings.steps_in(edition.timeout, edition.rules))
        return [found.summary() if found.verdict is Verdict.IMPOSSIBLE else ran_out]
    said, moves, limit = [message("extension.game_of_two")], len(found.game.moves), found.rules.repetition
    if found.goal is Goal.LOOP:  # `find` would speak of the ban, which these rules may lack
        said.append(message("extension.loop", count=moves, start=found.loop_start))
        said.append(message("extension.loop_ends" if limit else "extension.loop_for_ever", times=limit))
    else:
        said.append(found.summary())
    run = edition.runs.get(_CLAIMS[found.goal])  # which may have proved the fewest moves for two players
    proved = [g.moves for g in run.games if g.record.rounds[0].players == 2] if run and run.shortest else []
    length = "shortest" if found.shortest or moves in proved else "fewest" if proved else "maybe_shorter"
    on_its_length = message(f"extension.{length}", moves=min(proved, default=None))
    return said[:2] if brief else [message("verify.yes"), *said, on_its_length]


@directive("parity")
def parity(_: Invocation, edition: Edition) -> Nodes:
    rules, found = edition.rules, findings.parity(edition.rules)
    if found is None or rules.steps:
        yield paragraph(edition.say("extension.parity_steps" if rules.steps else "extension.parity_no_class"))
        return
    shown = found.cut_off or Pattern(rules.layout.bare_board())
    svg = board_svg(shown, rules, highlight=found.fields, lang=edition.lang)
    said = [edition.say("extension.parity_class", count=len(found.fields))]
    if found.cut_off:
        if findings.asked(found.cut_off, rules, edition.timeout).verdict is Verdict.POSSIBLE:
            raise InputError(message("extension.parity_contradicted", position=found.cut_off))
        said.append(edition.say("extension.parity_cut_off", boards=found.boards))
    yield element(figures.drawing(svg, shown), paragraph(" ".join(said)), style="figure")
    yield from related_claim("an_empty_parity_class_stays_empty", edition)


@directive("counts")
def counts(_: Invocation, edition: Edition) -> Nodes:
    rules = edition.rules
    census = edition.census or stored_census(rules)
    counted = {
        "fields": len(rules.layout.fields),
        "start_fields": len(rules.start_fields),
        "monkeys": rules.monkeys_placed(2),
        "set_ups": count_set_ups(rules),
        "arrangements": findings.arrangements(rules),
        "components": census and census.components,
        "largest": census and census.largest,
    }
    rows = [
        (edition.say(f"counts.{key}", **facts(rules)), _number(n, edition)) for key, n in counted.items() if n
    ]
    yield table([edition.say("counts.what"), edition.say("counts.number")], rows, "numbers")
    yield from _by_greys(census, edition) if census else ()
    source = "from_a_run" if edition.census else "stored" if census else "not_run"
    yield aside(edition.say(f"counts.{source}"))
    yield listing(f"malpy census {command_options(rules, edition.lang)}", "sh")


def _by_greys(census: Counts, edition: Edition) -> Nodes:
    if census.possible is None:
        yield paragraph(edition.say("counts.not_counted"), " ", verbatim(printable(census.obstacle or "")))
        return
    yield paragraph(edition.say("counts.by_greys", **facts(edition.rules)))
    first = 0 if greys_come(edition.rules) else 1
    head = [edition.say(f"counts.{key}") for key in ("greys", "possible", "stalemates")]
    rows = zip_longest(range(len(census.possible)), census.possible, census.stalemates or ())
    yield table(head[first:], [[_number(count, edition) for count in row[first:]] for row in rows], "numbers")


def _number(count: int | None, edition: Edition) -> str:
    return edition.say("counts.unknown") if count is None else fill("{n:,}", {"n": count}, edition.lang)
