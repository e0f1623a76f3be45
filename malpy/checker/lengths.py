"""Confirms that no short game answers a question, by solving the bounded formula afresh."""

from malpy.checker.objections import invalid
from malpy.checker.question import Question
from malpy.support.budget import Budget, OutOfBudgetError

_MOST_HALVINGS = 6  # of the time left, for one length


def confirmed_bound(question: Question, bound: int, budget: Budget) -> int:
    """No game has fewer moves than the number returned. That is `bound`, unless the time is too short.

    Raises `InvalidError` if there is a shorter game.
    """
    # A game has a move for each monkey that has left.
    cases = (case for case in question.cases() if not case.faults)
    fewest = {case: min(case.first.monkeys - each.monkeys for each in case.totals) for case in cases}
    if min(fewest.values(), default=bound) >= bound:
        return bound
    from malpy.smt.unrolling import Unrolling  # only now, since most answers need no formula

    plays = {case: Unrolling(case.rules, case.seats, case.start) for case in fewest if fewest[case] < bound}
    for length in range(bound):
        # Each length takes at least twice as long as the one before, so a slow one shows that the last is
        # out of reach. Short games are still looked for.
        allowed = budget.share(0.5 ** min(bound - 1 - length, _MOST_HALVINGS))
        try:
            for case, play in [each for each in plays.items() if length >= fewest[each[0]]]:
                if found := play.game_to(case.pattern, case.condition, length, allowed):
                    start, moves = found
                    raise invalid(
                        "shorter_game", moves=length, start=start, game=" ".join(map(str, moves)) or "–"
                    )
                is_worth_asking = length > fewest[case] and length.bit_count() == 1  # at each power of two
                if is_worth_asking and not play.game_with([], length, allowed):
                    del plays[case]  # every round is over by now
        except OutOfBudgetError:
            return length
        if not plays:
            break
    return bound
