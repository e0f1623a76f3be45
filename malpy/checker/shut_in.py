"""A set closed under jumps, on whose boards some monkeys never have a row to the forest.

Its boards write `m` for every token that is not of a colour shown, a grey too, which keeps them few.
"""

from collections.abc import Callable

from malpy.checker.certificate import Closure, invalid
from malpy.checker.entries import read_entries
from malpy.checker.grid import HIDDEN
from malpy.checker.mover import GridMover
from malpy.checker.wanted import conjuncts
from malpy.conditions.condition import Condition
from malpy.deduction.counting import start_endings
from malpy.model.board import Token
from malpy.model.position import Position
from malpy.model.rules import Rules


def check_shut_in(
    closure: Closure,
    condition: Condition | None,
    rules: Rules,
    start: Position | None,
    tick: Callable[[], None],
) -> None:
    """That the win which the condition needs never comes."""
    if start is None or start_endings(start, rules) != {False}:
        raise invalid("bad_part", part="direction")
    if closure.colours and start.board.count(Token.FACE_DOWN):
        raise invalid("bad_part", part="colours")
    mover = GridMover(rules, start.seats)
    grid = mover.grid
    others = {f: t for f, t in start.board.items() if t is not Token.STONE and t not in closure.colours}
    first = grid.number(start.board.put_all(dict.fromkeys(others, Token.FACE_DOWN)))
    boards = {board for board, *_ in read_entries(closure.boards, grid, closure.colours, "ban")}
    if first not in boards:
        raise invalid("misses_start", board=grid.board(first))
    needed = [term.token for term in conjuncts(condition) if term.operator == "won"]
    if not needed:
        raise invalid("needs_no_win")
    # The other monkeys may leave only if each ends the round by it, with a winner who is not wanted.
    may_leave = any(colour and colour in closure.colours for colour in needed) and all(
        token is Token.GREY or (token in start.seats and start.board.count(token) == 1)
        for token in others.values()
    )
    for board in boards:
        tick()
        for after, origin, landing, _ in mover.jumps(board):
            if after not in boards:
                raise invalid("way_out", board=grid.board(board), move=mover.move(origin, landing, 0))
        if leavers := mover.exits(board) & board & ~(grid.holding(board, HIDDEN) if may_leave else 0):
            raise invalid("way_out", board=grid.board(board), move=mover.move(leavers & -leavers, 0, 0))
