"""Shortest games by the kernel: its table of distances, and its search backwards.

Each function takes all the open inquiries of a question, since loading the kernel is paid for once.
"""

from contextlib import suppress
from typing import TYPE_CHECKING

from malpy.board.tokens import Token
from malpy.checker.completions import completions
from malpy.kernel import needs
from malpy.model.traits import Trait
from malpy.reach.inquiry import Inquiry
from malpy.reach.methods.shortest_backwards import last_nodes, shortest_backwards, timed_way_back
from malpy.reach.shortening import Shortening
from malpy.reach.way_back.past import Node
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.cores import cores

if TYPE_CHECKING:
    from malpy.kernel.distances import DistanceTable, Numbering

# Each way gets about as long as the next would take to start.
_STEPS_WITH_THE_TABLE = 20_000
_STEPS_BEFORE_BUILDING = 200_000
_SHARE_FOR_BUILDING = 0.8  # the rest is for searching without the table, if it has not been finished


def with_saved_tables(work: Shortening, budget: Budget) -> None:
    for inquiry in work.open():
        if (numbers := _numbering(inquiry)) and (table := numbers.saved_table()):
            _look_up(work, inquiry, table, budget)


def with_the_kernel(work: Shortening, budget: Budget) -> None:
    from malpy.kernel.compiling import compiling_within
    from malpy.kernel.distance_building import built_table

    tables = {inquiry: _numbering(inquiry) for inquiry in work.open()}
    missing = {
        inquiry: numbers for inquiry, numbers in tables.items() if numbers and not numbers.saved_table()
    }
    with suppress(OutOfBudgetError), compiling_within(budget):
        if missing:
            with suppress(OutOfBudgetError):
                _deepen(work, budget.at_most(steps=_STEPS_BEFORE_BUILDING))
        for inquiry, numbers in missing.items():
            with suppress(OutOfBudgetError):
                if inquiry in work.open() and not budget.is_over:
                    table = numbers.saved_table() or built_table(numbers, budget.share(_SHARE_FOR_BUILDING))
                    _look_up(work, inquiry, table, budget)
        _deepen(work, budget)


def _numbering(inquiry: Inquiry) -> "Numbering | None":
    """Of the table that would settle the inquiry, if there can be one. It has only boards with no escape.

    Under any jump but the printed one it would only give a bound, which is not worth building it for.
    """
    rules, placed = inquiry.case.rules, inquiry.case.rules.monkeys_placed(inquiry.case.players)
    if not rules.has(needs.DISTANCES | Trait.PRINTED_JUMP) or any(
        totals.monkeys < placed for totals, _ in completions(inquiry.case)
    ):
        return None

    from malpy.kernel.distances import numbering

    return numbering(rules.layout, placed)


def _look_up(work: Shortening, inquiry: Inquiry, table: "DistanceTable", budget: Budget) -> None:
    """The table leads A* straight to a game, unless the ban or the turn forces a detour."""
    if inquiry in work.open():
        everything = inquiry.case.rules.layout.outline.everywhere
        search = shortest_backwards(inquiry, bound=lambda state: table.distance(state & everything))
        inquiry.run(search, budget.at_most(steps=_STEPS_WITH_THE_TABLE))


def _deepen(work: Shortening, budget: Budget) -> None:
    """Rule out one length after another, for all the inquiries in step, until a game has that length."""
    from malpy.kernel.ways_back import LONGEST, LastBoard, WaysBack

    ends: dict[Inquiry, list[Node]] = {}
    searches: dict[Inquiry, WaysBack] = {}
    for inquiry in work.open():
        case, space = inquiry.case, timed_way_back(inquiry.case).space
        shape, ends[inquiry], boards = space.shape, last_nodes(case), []
        for node in ends[inquiry]:
            budget.check(0)
            monkeys, greys = map(
                shape.outline.fields_in, (space.monkeys(node.state), space.of(Token.GREY, node.state))
            )
            boards.append(LastBoard(monkeys, greys, shape.move(node.move) if node.move else None))
        searches[inquiry] = WaysBack(
            case.rules, case.players, boards, case.players if case.pattern.turn else 1
        )
    for inquiry in work.in_step():
        if (length := inquiry.at_least) > LONGEST:
            return
        budget.check(0)
        case, back = inquiry.case, timed_way_back(inquiry.case)
        fits_the_turn = case.pattern.turn in (None, length % case.players + 1)
        if fits_the_turn and (way := searches[inquiry].within(length, cores(), budget)):
            node = ends[inquiry][way.end]
            for move in map(back.shape.bit_move, reversed(way.moves)):
                node = node.before(move, dict(back.arrivals.at(node.state))[move])
            inquiry.offer(back.game(case, node))
        else:
            inquiry.raise_bound(length + 1)
