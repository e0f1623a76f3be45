"""A path of the graph as a game."""

from dataclasses import replace
from itertools import pairwise

from malpy.board.tokens import Token
from malpy.deduction.face_down_round import FaceDownRound
from malpy.explore.graphs.nodes import Nodes
from malpy.model.game import Game
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.support.errors import InputError
from malpy.support.messages import message


def game_along(nodes: Nodes, path: list[int], given: Position | None) -> Game:
    """`given` is the position that the graph was made for, or None if it begins at the set-ups."""
    unfolding, space = nodes.unfolding, nodes.space
    for source, target in pairwise(path):
        if not unfolding.graph.has_edge(source, target):
            raise InputError(
                message("graph.no_such_edge", source=nodes.names[source], target=nodes.names[target])
            )
    is_root, states = path[0] < unfolding.roots, unfolding.played(path)
    start, moves = given if given and is_root else nodes.position(path[0]), space.moves(states)
    if start.board.count(Token.FACE_DOWN):
        start = _coloured(FaceDownRound.resume(space.rules, start), moves, is_won=states[-1] >= space.won)
    return Game(space.rules, start, moves, resumed=given is not None or not is_root)


def _coloured(begun: FaceDownRound, moves: tuple[Move, ...], *, is_won: bool) -> Position:
    """The start, in colours under which the moves are legal and end as the path does."""
    now = begun
    for move in moves:
        now = now.play(move)
    for case in now.clues.cases:
        if bool(case.ending.winner) == is_won and (colours := now.clues.colouring(case)):
            tokens = {field: colour for field, colour in zip(begun.hidden, colours, strict=True) if field}
            return replace(begun.position, board=begun.position.board.put_all(tokens))
    raise InputError(message("graph.no_colouring"))
