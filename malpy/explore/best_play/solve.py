"""Who wins a position with every colour known: within some moves, or with best play to the end."""

import math
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING, overload

from malpy.board.tokens import Token
from malpy.deduction.counting import grey_counts
from malpy.explore.best_play.solution import SetUpValue, SetUpValues, Solution, Value
from malpy.explore.census.exact import MOST_SET_UPS, PLAYERS
from malpy.kernel.needs import DEEPEST
from malpy.model.position import Position
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.notation.given import PositionLike, RulesLike, as_position
from malpy.notation.rule_files import load_rules
from malpy.search.playouts import count_set_ups, set_ups
from malpy.support.arguments import as_count, as_seconds
from malpy.support.budget import Budget, OutOfBudgetError, Progress, free_memory
from malpy.support.errors import InputError
from malpy.support.messages import message

if TYPE_CHECKING:
    from malpy.explore.best_play.bounded import Prover

TIMEOUT = 60.0

# A board with its edges, and its share of the nodes on which a grey is placed.
_BYTES_A_BOARD = 300
# The kernel solves this many boards in a second or two.
_FEW_BOARDS = 1_000_000
_STEPS_OF_A_QUICK_LOOK = 5_000_000


@overload
def solve(
    position: PositionLike,
    rules: RulesLike = ...,
    *,
    depth: int | None = ...,
    timeout: float = ...,
    progress: Progress | None = ...,
) -> Solution: ...


@overload
def solve(
    position: None = ..., rules: RulesLike = ..., *, timeout: float = ..., progress: Progress | None = ...
) -> SetUpValues: ...


def solve(
    position: PositionLike | None = None,
    rules: RulesLike = "standard",
    *,
    depth: int | None = None,
    timeout: float = TIMEOUT,
    progress: Progress | None = None,
) -> Solution | SetUpValues:
    """With `depth`, every first move that forces a win for the seat to move within that many moves in all.

    Without it, the value with best play, for two players; with no position, that of every set-up.
    """
    budget, rules = Budget(as_seconds(timeout), progress), load_rules(rules)
    depth = None if depth is None else as_count("depth", depth, 1, DEEPEST)
    if position is None:
        if depth:
            raise InputError(message("solve.depth_needs_position"))
        return _of_every_set_up(rules, budget)
    position = as_position(position, rules)
    if hidden := position.board.fields_of(Token.FACE_DOWN):
        raise InputError(message("solve.needs_colours", field=hidden[0]))
    if depth is None and position.players != PLAYERS:
        raise InputError(message("solve.needs_two", players=position.players))
    if depth:
        prover = _prover(position, rules, depth)
        # The clock starts once the search is compiled, since nothing else could give an answer meanwhile.
        solution = prover.forced_wins(position, depth, Budget(as_seconds(timeout), progress))
    else:
        solution = _best_play(position, rules, budget)
    _replay(solution)
    return solution


def _prover(position: Position, rules: Rules, deepest: int = DEEPEST) -> "Prover":
    from malpy.explore.best_play.bounded import Prover

    return Prover(position, rules, deepest)


def _best_play(position: Position, rules: Rules, budget: Budget) -> Solution:
    if ended := _if_ended(position, rules):
        return ended

    from malpy.explore.best_play.whole_future import solved

    boards, known = _boards_at_most(position, rules), None
    if boards > _FEW_BOARDS:
        known = _prover(position, rules).deepened(position, budget.at_most(steps=_STEPS_OF_A_QUICK_LOOK))
        if known.value:
            return known
    with suppress(OutOfBudgetError):
        return solved(position, rules, budget.share(0.9), _nodes_worth_trying(boards))
    return _prover(position, rules).deepened(position, budget, known)


def _if_ended(position: Position, rules: Rules) -> Solution | None:
    now, ended = Round(rules, position), Solution(position, rules, None, (), (), (), None, Value.DRAW)
    if now.winner:
        value = Value.WIN if now.winner is position.seats[position.turn - 1] else Value.LOSS
        return replace(ended, value=value, in_moves=0)
    return None if now.state is State.PLAYING else ended


def _of_every_set_up(rules: Rules, budget: Budget) -> SetUpValues:
    if (count := count_set_ups(rules)) > MOST_SET_UPS:
        return SetUpValues(rules, count, ())

    from malpy.explore.best_play.whole_future import values_of

    positions = [trail.position for trail in set_ups(rules, PLAYERS)]
    with suppress(OutOfBudgetError):
        most_nodes = _nodes_worth_trying(_boards_at_most(positions[0], rules))
        return SetUpValues(rules, count, tuple(values_of(positions, rules, budget.share(0.9), most_nodes)))
    prover, known = _prover(positions[0], rules), {each: _if_ended(each, rules) for each in positions}
    # One depth at a time for all, so that no set-up uses up the time of the others.
    for depth in range(1, DEEPEST + 1):
        for position in takewhile(lambda _: not budget.is_over, positions):
            known[position] = prover.deepened(position, budget, known[position], depth)
    values = (
        SetUpValue(at, each.value, each.in_moves) if each else SetUpValue(at) for at, each in known.items()
    )
    return SetUpValues(rules, count, tuple(values))


def _boards_at_most(position: Position, rules: Rules) -> float:
    """About how many boards the kernel would hold, if every one that counting allows could follow."""
    board = position.board
    layout = replace(rules.layout, stones=tuple(board.fields_of(Token.STONE)))
    room, (first, second) = len(layout.monkey_fields), (board.count(colour) for colour in position.seats)
    boards = sum(
        math.comb(room, own) * math.comb(room - own, rival) * math.comb(room - own - rival, greys)
        for own in range(1, first + 1)
        for rival in range(1, second + 1)
        for greys in grey_counts(first + second - own - rival, False, PLAYERS, rules, position)
    )
    symmetries = layout.symmetries_keeping(rules.grey_targets, *rules.named_fields)
    # With equal troops, the boards with the other seat to move are among these already.
    return boards * (1 if first == second else 2) / len(symmetries)


def _nodes_worth_trying(boards: float) -> float:
    """Most positions lead to nearly every board. If those cannot fit, only a small corner of the game may."""
    return math.inf if boards * _BYTES_A_BOARD < free_memory() else 2 * _FEW_BOARDS


def _replay(solution: Solution) -> None:
    """The model must accept the main line, and end it with the winner that was found."""
    position, now = solution.position, Round(solution.rules, solution.position)
    for move in solution.main_line:
        now = now.play(move)
    winner = position.seats[(position.turn - 1 + (solution.value is Value.LOSS)) % position.players]
    if solution.main_line and now.winner is not winner:
        raise AssertionError(f"the main line found for {position} ends in {now.position}")
