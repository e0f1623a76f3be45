"""Shortest games by the kernel: its table of distances, and its search backwards.

Each function takes all the open inquiries of a question, since loading the kernel is paid for once.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from malpy.board.tokens import Token
from malpy.checker.completions import completions
from malpy.kernel import needs
from malpy.model.traits import Trait
from malpy.reach.inquiry import Inquiry
from malpy.reach.methods.shortest_backwards import shortest_backwards
from malpy.reach.shortening import Shortening
from malpy.reach.way_back.past import way_back
from malpy.support.budget import Budget, OutOfBudgetError, cores

if TYPE_CHECKING:
    from malpy.kernel.distances import DistanceTable, Numbering

# Each way gets about as long as the next would take to start.
_STEPS_WITH_THE_TABLE = 20_000
_STEPS_BEFORE_BUILDING = 200_000
_SHARE_FOR_BUILDING = 0.8  # the rest is for searching without the table, if it has not been finished


def with_saved_tables(work: Shortening, budget: Budget) -> None:
    for inquiry in work.open():
        if (numbers := _numbering(inquiry)) and (table := numbers.saved_table()) and inquiry in work.open():
            _look_up(inquiry, table, budget)


def with_the_kernel(work: Shortening, budget: Budget) -> None:
    from malpy.kernel.compiling import compiling_within
    from malpy.kernel.distance_building import built_table

    missing = {i: numbers for i in work.open() if (numbers := _numbering(i)) and not numbers.saved_table()}
    with suppress(OutOfBudgetError), compiling_within(budget):
        if missing:
            _deepen(work, budget.at_most(steps=_STEPS_BEFORE_BUILDING))
        for inquiry, numbers in missing.items():
            with suppress(OutOfBudgetError):
                if inquiry in work.open() and not budget.is_over:
                    table = numbers.saved_table() or built_table(numbers, budget.share(_SHARE_FOR_BUILDING))
                    _look_up(inquiry, table, budget)
        _deepen(work, budget)


def _numbering(inquiry: Inquiry) -> "Numbering | None":
    """Of the table that would settle the inquiry, if there can be one. It has only boards with no escape.

    Under any jump but the printed one it would only give a bound, which is not worth building it for.
    """
    case = inquiry.case
    has_escapes = any(totals.monkeys < case.first.monkeys for totals, _ in completions(case))
    if has_escapes or not case.rules.has(needs.DISTANCES | Trait.PRINTED_JUMP):
        return None

    from malpy.kernel.distances import numbering

    return numbering(case.rules.layout, case.first.monkeys)


def _look_up(inquiry: Inquiry, table: "DistanceTable", budget: Budget) -> None:
    """The table leads A* straight to a game, unless the ban or the turn forces a detour."""
    everything = inquiry.case.rules.layout.outline.everywhere
    search = shortest_backwards(inquiry, bound=lambda state: table.distance(state & everything))
    inquiry.run(search, budget.at_most(steps=_STEPS_WITH_THE_TABLE))


def _deepen(work: Shortening, budget: Budget) -> None:
    """Rule out one length after another, always for the inquiry with the lowest bound."""
    searches = {inquiry: _by_length(inquiry) for inquiry in work.open()}
    while not budget.is_over and (inquiries := work.open()):
        inquiry = min(inquiries, key=lambda each: each.at_least)
        inquiry.budget = budget
        try:
            next(searches[inquiry])
        except (OutOfBudgetError, StopIteration):
            return


def _by_length(inquiry: Inquiry) -> Iterator[None]:
    """It hands back control after each length."""
    from malpy.kernel.ways_back import LONGEST, LastBoard, WaysBack

    case, turn, players = inquiry.case, inquiry.case.pattern.turn, inquiry.case.players
    back, boards = way_back(case, turns=bool(turn)), []
    ends, shape = list(back.all_ends(case)), back.space.shape
    for node in ends:
        inquiry.budget.check(0)
        board, last = back.space.board(node.state), shape.move(node.move) if node.move else None
        boards.append(LastBoard(board.monkeys(), board.fields_of(Token.GREY), last))
    search = WaysBack(case.rules, players, boards, players if turn else 1)
    while (length := inquiry.at_least) <= LONGEST:
        if turn in (None, length % players + 1) and (way := search.within(length, cores(), inquiry.budget)):
            node = ends[way.end]
            for move in map(shape.bit_move, reversed(way.moves)):
                node = node.before(move, dict(back.arrivals.at(node.state))[move])
            inquiry.offer(back.game(case, node))
        else:
            inquiry.raise_bound(length + 1)
        yield
