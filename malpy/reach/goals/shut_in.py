"""Shows that a colour cannot win because its monkeys never get a row to the forest.

Only those monkeys are followed. Where the others and the greys stand makes no difference to the jumps, and
telling them apart would make the boards hundreds of times as many.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from malpy.checker.certificate import BOARDS_LIMIT, Closure
from malpy.model.board import Token
from malpy.model.position import Position
from malpy.reach.goals.fit import Fit
from malpy.reach.standing import Proof, Search, Standing
from malpy.search.breadth_first import breadth_first
from malpy.search.states import Packed, StateSpace
from malpy.search.tree import Tree
from malpy.support.errors import Reason
from malpy.support.messages import message

_COST = 2


def shut_in(fit: Fit, standing: Standing) -> Search:
    """For a question that needs a win, from a start that goes on."""
    space, board = fit.space, fit.space.origin.board
    if not fit.needs_win or space.may_be_won:
        return
    if fit.winner in space.seats and not board.count(Token.FACE_DOWN):
        # Any other monkey must be its owner's last: its escape then ends the round, with the wrong winner.
        is_last = {colour: colour in space.seats and board.count(colour) == 1 for colour in space.colours}
        followed = [c for c in space.colours if c is fit.winner or (board.count(c) and not is_last[c])]
        attempts = [[], followed]
    else:
        attempts = [[]]
    for colours in attempts:
        yield from _never_out(space, colours, fit.winner, standing)


def _never_out(
    space: StateSpace, colours: Sequence[Token], winner: Token | None, standing: Standing
) -> Search:
    """With no colours, no token at all may have a way out."""
    board = space.origin.board
    others = [field for field, token in board.items() if token is not Token.STONE and token not in colours]
    root = space.pack(Position(board.put_all(dict.fromkeys(others, Token.FACE_DOWN)), space.seats))

    def following(state: Packed) -> Iterator[Packed]:
        return map(space.without_ban, space.jumps(state))

    tree: Tree[Packed] = Tree()
    for _, state in breadth_first([root], following, tree):
        hidden = space.of(Token.FACE_DOWN, state) if colours else 0
        if space.leavers(state) & ~hidden or len(tree) > BOARDS_LIMIT:
            return
        yield _COST
    standing.rule_out(partial(_proof, space, colours, winner, tree))


def _proof(space: StateSpace, colours: Sequence[Token], winner: Token | None, tree: Tree[Packed]) -> Proof:
    boards = tuple(map(space.text, tree.states()))
    closure = Closure(
        (len(space.seats),), (), boards, colours="".join(colours), forwards=True, jumps_only=True
    )
    said = [message("possible.jumps_only", boards=len(boards))]
    if colours and winner:
        said += [message("possible.never_out", colour=winner.label), message("possible.other_escapes")]
    else:
        said.append(message("possible.nobody_out"))
    stuck = tuple(space.origin.board.fields_of(winner)) if colours and winner else ()
    rules = ("jump", "escape", "round-win")
    return Proof((closure,), tuple(map(Reason, rules, said)), stuck)
