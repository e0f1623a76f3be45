"""A game found face down, and the colours that make it a real one."""

from collections.abc import Mapping
from dataclasses import dataclass

from malpy.deduction.hidden_colours import share_out
from malpy.model.board import Board, Token, bare_board
from malpy.model.field import Field
from malpy.model.move import Escape, Jump, Move
from malpy.model.position import Position, usual_seats
from malpy.model.rules import Rules
from malpy.records.game import Game
from malpy.search.states import Packed, Path, StateSpace


@dataclass(frozen=True)
class FaceDownGame:
    """`colours` are those of the monkeys at the end, where they matter."""

    set_up: tuple[Field, ...]
    moves: tuple[Move, ...]
    wins: bool = False
    colours: Mapping[Field, Token] | None = None

    @staticmethod
    def along(space: StateSpace, path: Path, painted_end: Packed | None = None) -> "FaceDownGame":
        set_up = tuple(space.shape.unpack(space.monkeys(path[0])))
        colours = space.board(painted_end) if painted_end else None
        return FaceDownGame(set_up, space.moves(path), path[-1] >= space.won, colours)

    def game(self, rules: Rules, players: int, *, winning_seat: int | None = None) -> Game:
        """Unless another seat is named, a win goes to whoever made the last move."""
        seats, troop = usual_seats(players), rules.troop(players)
        standing, escaped = followed(self.set_up, self.moves)
        bounds = {colour: (int(colour in seats), troop) for colour in rules.colours(seats)}
        colours = {}
        if self.wins:
            winner = seats[((winning_seat or len(self.moves)) - 1) % players]
            colours[escaped.pop()], bounds[winner] = winner, (0, 0)
        at_end = self.colours or dict(zip(standing, share_out(len(standing), bounds) or (), strict=True))
        colours |= {began: at_end[field] for field, began in standing.items()}
        used = list(colours.values())
        spare = [colour for colour in bounds for _ in range(troop - used.count(colour))]
        colours |= zip(escaped, spare, strict=True)
        board = Board(rules.radius, {**bare_board(rules.radius), **colours})
        return Game(rules, Position(board, seats), self.moves)


def followed(monkeys: tuple[Field, ...], moves: tuple[Move, ...]) -> tuple[dict[Field, Field], list[Field]]:
    """Where each monkey still standing began, and where each that escaped did, in order."""
    standing, escaped = {field: field for field in monkeys}, []
    for move in moves:
        if isinstance(move, Escape):
            escaped.append(standing.pop(move.origin))
        elif isinstance(move, Jump) and move.origin in standing:
            standing[move.landing] = standing.pop(move.origin)
    return standing, escaped
