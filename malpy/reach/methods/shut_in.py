"""Shows that a colour cannot win because its monkeys never get a row to the forest.

Only those monkeys are followed. Where the others and the greys stand makes no difference to the jumps, and
telling them apart would make the boards hundreds of times as many.
"""

from collections.abc import Iterator, Sequence

from malpy.board.tokens import Token
from malpy.checker.certificate import BOARDS_LIMIT, Closure
from malpy.model.position import Position
from malpy.model.traits import Trait
from malpy.reach.inquiry import Inquiry, Proof, Work, needs
from malpy.search.states import Packed
from malpy.search.tree import Tree, breadth_first
from malpy.support.errors import Reason
from malpy.support.messages import message

_COST = 2


@needs(Trait.PRINTED_WIN | Trait.NO_STEPS | Trait.GREYS_STAY)
def shut_in(inquiry: Inquiry) -> Work:
    """For a question that needs a win, from a start that goes on. Every row counts, barred or not."""
    target, space, board = inquiry.target, inquiry.target.space, inquiry.target.space.origin.board
    if not target.needs_win or True in space.endings(space.pack(space.origin)):
        return
    yield from _never_out(inquiry, [])
    if target.winner in space.seats and not (board.count(Token.FACE_DOWN) or inquiry.none_exists):
        # Any other monkey must be its owner's last: its escape then ends the round, with the wrong winner.
        last = [colour for colour in space.seats if board.count(colour) == 1 and colour is not target.winner]
        yield from _never_out(inquiry, [c for c in space.colours if board.count(c) and c not in last])


def _never_out(inquiry: Inquiry, colours: Sequence[Token]) -> Work:
    """With no colours, no token at all may have a way out."""
    space, winner, board = inquiry.target.space, inquiry.target.winner, inquiry.target.space.origin.board
    others = [field for field, token in board.items() if token is not Token.STONE and token not in colours]
    root = space.pack(Position(board.put_all(dict.fromkeys(others, Token.FACE_DOWN)), space.seats))

    def following(state: Packed) -> Iterator[Packed]:
        jumps = space.offers.ahead(state & space.everything).jumps
        return (space.only_board(space.jumped(state, *jump)) for jump in jumps)

    tree = Tree[Packed]()
    for _, state in breadth_first([space.only_board(root)], following, tree):
        hidden = space.of(Token.FACE_DOWN, state) if colours else 0
        if space.offers.ways_out(state & space.everything) & ~hidden or len(tree) > BOARDS_LIMIT:
            return
        yield _COST
    boards = tuple(map(space.text, tree.states()))
    closure = Closure((len(space.seats),), (), boards, colours="".join(colours), direction="jumps")
    proof = Proof(closure, (Reason("escape", message("reasons.nobody_out")),))
    if colours and winner:
        never_out = Reason("escape", message("reasons.never_out", colour=winner.label))
        reasons = (never_out, Reason("round-win", message("reasons.other_escapes")))
        proof = Proof(closure, reasons, tuple(board.fields_of(winner)))
    inquiry.rule_out(lambda: proof)
