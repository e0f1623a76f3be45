"""Shows that a colour cannot win because its monkeys never get a row to the forest.

Only those monkeys are followed. Where the others and the greys stand makes no difference to the jumps, and
telling them apart would make the boards hundreds of times as many.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from malpy.board.tokens import Token
from malpy.checker.certificate import BOARDS_LIMIT, Closure
from malpy.model.position import Position
from malpy.model.traits import Trait
from malpy.reach.inquiry import Inquiry, Proof, Work, method
from malpy.search.breadth_first import breadth_first
from malpy.search.states import Packed, StateSpace
from malpy.search.tree import Tree
from malpy.support.errors import Reason
from malpy.support.messages import message

_COST = 2


@method(Trait.PRINTED_WIN | Trait.NO_STEPS | Trait.GREYS_STAY)
def shut_in(inquiry: Inquiry) -> Work:
    """For a question that needs a win, from a start that goes on. Every row counts, barred or not."""
    target, space, board = inquiry.target, inquiry.target.space, inquiry.target.space.origin.board
    if not target.needs_win or True in space.endings(space.pack(space.origin)):
        return
    if target.winner in space.seats and not board.count(Token.FACE_DOWN):
        # Any other monkey must be its owner's last: its escape then ends the round, with the wrong winner.
        is_last = {colour: colour in space.seats and board.count(colour) == 1 for colour in space.colours}
        followed = [c for c in space.colours if c is target.winner or (board.count(c) and not is_last[c])]
        attempts = [[], followed]
    else:
        attempts = [[]]
    for colours in attempts:
        yield from _never_out(space, colours, target.winner, inquiry)


def _never_out(space: StateSpace, colours: Sequence[Token], winner: Token | None, inquiry: Inquiry) -> Work:
    """With no colours, no token at all may have a way out."""
    board = space.origin.board
    others = [field for field, token in board.items() if token is not Token.STONE and token not in colours]
    root = space.pack(Position(board.put_all(dict.fromkeys(others, Token.FACE_DOWN)), space.seats))

    def following(state: Packed) -> Iterator[Packed]:
        return (
            space.only_board(space.jumped(state, *jump))
            for jump in space.offers.ahead(state & space.everything).jumps
        )

    tree: Tree[Packed] = Tree()
    for _, state in breadth_first([space.only_board(root)], following, tree):
        hidden = space.of(Token.FACE_DOWN, state) if colours else 0
        if space.offers.ways_out(state & space.everything) & ~hidden or len(tree) > BOARDS_LIMIT:
            return
        yield _COST
    inquiry.rule_out(partial(_proof, space, colours, winner, tree))


def _proof(space: StateSpace, colours: Sequence[Token], winner: Token | None, tree: Tree[Packed]) -> Proof:
    boards = tuple(map(space.text, tree.states()))
    closure = Closure((len(space.seats),), (), boards, colours="".join(colours), direction="jumps")
    if not (colours and winner):
        return Proof(closure, (Reason("escape", message("reasons.nobody_out")),))
    reasons = (
        Reason("escape", message("reasons.never_out", colour=winner.label)),
        Reason("round-win", message("reasons.other_escapes")),
    )
    return Proof(closure, reasons, tuple(space.origin.board.fields_of(winner)))
