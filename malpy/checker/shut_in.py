"""A set closed under jumps, on whose boards some monkeys never have a row to the forest.

Its boards write `m` for every token that is not of a colour shown, a grey too, which keeps them few.
"""

from collections.abc import Callable

from malpy.board.tokens import Token
from malpy.checker.certificate import Closure
from malpy.checker.entries import HIDDEN, BoardNumbers
from malpy.checker.objections import invalid
from malpy.checker.question import Case
from malpy.deduction.counting import start_endings
from malpy.model import moving
from malpy.model.moment import Action
from malpy.model.rows import open_rows
from malpy.model.traits import Trait

_NEEDS = Trait.GREYS_STAY | Trait.PRINTED_WIN


def check_shut_in(closure: Closure, case: Case, tick: Callable[[], None]) -> None:
    """That the win which the condition needs never comes. Every row counts, whatever may bar it."""
    start, rules, packing = case.start, case.rules, BoardNumbers(case.rules.layout)
    if start is None or not rules.has(_NEEDS) or start_endings(start, rules) != {False}:
        raise invalid("bad_part", part="direction")
    if closure.colours and start.board.count(HIDDEN):
        raise invalid("bad_part", part="colours")
    others = {f: t for f, t in start.board.items() if t is not Token.STONE and t not in closure.colours}
    first = start.board.put_all(dict.fromkeys(others, HIDDEN))
    boards = {board for board, _, _ in packing.entries(closure.boards, closure.colours, "ban")}
    if packing.pack(first.sets) not in boards:
        raise invalid("misses_start", board=first)
    needed = [term.token for term in case.conjuncts if term.operator == "won"]
    if not needed:
        raise invalid("needs_no_win")
    # The other monkeys may leave only if each ends the round by it, with a winner who is not wanted.
    may_leave = any(colour and colour in closure.colours for colour in needed) and all(
        token is Token.GREY or (token in start.seats and start.board.count(token) == 1)
        for token in others.values()
    )
    for board in boards:
        tick()
        taken = board & packing.everywhere | packing.stones
        for token, fields in packing.sets(board).items():
            for row in open_rows(packing.outline, fields, taken, with_steps=rules.steps):
                after = board ^ (row.origin | row.landing) * packing.stamps[token]
                if not (after in boards if row.landing else may_leave and token is HIDDEN):
                    move = moving.move_of(Action((row,)), packing.outline)
                    raise invalid("way_out", board=packing.board(board), move=move)
