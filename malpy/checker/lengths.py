"""Confirms that no short game answers a question, by solving the bounded formula afresh."""

from collections.abc import Iterator

from malpy.checker.question import Case, Question
from malpy.deduction.counting import allowed_totals, faults, first_totals
from malpy.model.game import Game
from malpy.support.budget import Budget

_SHARE_FOR_ANY_LENGTH = 1 / 50


def fewest_by_counting(case: Case) -> int | None:
    """A game has a move for each monkey that has left. None if counting allows no game at all."""
    asked = case.pattern, case.seats, case.rules, case.start
    first = first_totals(case.players, case.rules, case.start).monkeys
    return None if faults(*asked) else min(first - totals.monkeys for totals in allowed_totals(*asked))


def games_by_length(question: Question, most: int, budget: Budget) -> Iterator[Game | None]:
    """For each length from 0 to `most`, a game that answers the question, or None if there is none.

    Raises `OutOfBudgetError` when the time is up, or when it is plain that it will not be enough.
    """
    from malpy.smt.unrolling import Unrolling  # only now, since most answers need no formula

    fewest = {
        case: n for case in question.cases() if (n := fewest_by_counting(case)) is not None and n <= most
    }
    plays = {case: Unrolling(case.rules, case.seats, case.start) for case in fewest}
    for length in range(most + 1):
        # Each length takes at least twice as long as the one before, so a slow one shows that the last is
        # out of reach. Short games are still looked for.
        found, allowed = None, budget.share(max(_SHARE_FOR_ANY_LENGTH, 0.5 ** (most - length)))
        for case, play in list(plays.items()):
            if length >= fewest[case] and (
                found := play.game_to(case.pattern, case.condition, length, allowed)
            ):
                break
            if length > fewest[case] and length.bit_count() == 1 and not play.game_with([], length, allowed):
                del plays[case]  # every round is over by now
        yield found and Game(question.rules, *found, resumed=question.start is not None)
