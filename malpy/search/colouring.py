"""A game found face down, and the colours that make it a real one.

Colours matter to the moves only through the win, and any colouring of a set-up can be placed. So a search
may ignore them, and leave it to this file to choose them afterwards.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from malpy.deduction.hidden_colours import share_out
from malpy.model import moving
from malpy.model.board import Token
from malpy.model.field import Field
from malpy.model.move import Escape, Jump, Move
from malpy.model.position import Position, Seats, usual_seats
from malpy.model.round import Round, State, occurrence
from malpy.model.rules import Rules
from malpy.records.game import Game
from malpy.search.states import Packed, Path, StateSpace


@dataclass(frozen=True)
class FaceDownGame:
    """`set_up` is where the monkeys stand at first. `colours` are theirs at the end, where those matter."""

    set_up: tuple[Field, ...]
    moves: tuple[Move, ...]
    wins: bool = False
    colours: Mapping[Field, Token] | None = None

    @staticmethod
    def along(space: StateSpace, path: Path, painted_end: Packed | None = None) -> "FaceDownGame":
        set_up = tuple(space.shape.unpack(space.monkeys(path[0])))
        colours = space.board(painted_end) if painted_end else None
        return FaceDownGame(set_up, space.moves(path), path[-1] >= space.won, colours)

    @property
    def order(self) -> list[Field]:
        """The monkeys, by their first fields: those that escape, in that order, and then the rest."""
        standing, escaped = followed(self.set_up, self.moves)
        return [*escaped, *standing.values()]

    def coloured(
        self, rules: Rules, seats: Seats, colours: Sequence[Token], earlier: tuple[Game, ...] = ()
    ) -> Game:
        """The game in which the monkeys of `order` have these colours. It stops where the round ends."""
        board = rules.layout.bare_board().put_all(dict(zip(self.order, colours, strict=True)))
        now, moves = Round(rules, Position(board, seats)), []
        for move in self.moves:
            if now.state is not State.PLAYING:
                break
            if isinstance(move, Escape):  # only the colours tell whether it wins, and so whether a grey comes
                greys = moving.grey_fields(now.position, move.origin, rules)
                move = Escape(move.origin, move.grey if move.grey in greys else next(iter(greys), None))
            moves.append(move)
            now = now.play(move)
        return Game(rules, Position(board, seats), tuple(moves), earlier)

    def game(self, rules: Rules, players: int, *, winning_seat: int | None = None) -> Game:
        """With the usual draw. Unless another seat is named, a win goes to whoever made the last move."""
        seats = usual_seats(players)
        winner = seats[winning_seat - 1] if self.wins and winning_seat else self.winner(seats)
        board = rules.layout.bare_board().put_all(self.first_colours(rules, seats, winner))
        return Game(rules, Position(board, seats), self.moves)

    def winner(self, seats: Seats) -> Token | None:
        """The seat that `colours` leave no monkey, or with no colours whoever made the last move."""
        if not self.wins:
            return None
        if self.colours is None:
            return seats[(len(self.moves) - 1) % len(seats)]
        return next(colour for colour in seats if colour not in self.colours.values())

    def first_colours(
        self, rules: Rules, seats: Seats, winner: Token | None, known: Mapping[Field, Token] | None = None
    ) -> dict[Field, Token]:
        """A colour for each field of `set_up`, such that the last move and no earlier one makes the winner.

        `known` has the colours that some of those fields are known to have.
        """
        troop, first = rules.troop(len(seats)), dict(known or {})
        standing, escaped = followed(self.set_up, self.moves)
        bounds = {c: (0, 0) if c is winner else (int(c in seats), troop) for c in rules.colours(seats)}
        at_end = self.colours or dict(zip(standing, share_out(len(standing), bounds) or (), strict=True))
        first |= {began: at_end[field] for field, began in standing.items()}
        if winner and escaped:
            first.setdefault(escaped[-1], winner)
        # Every other seat keeps a monkey to the end, so the other escapes may have any colours that are left.
        spare = Counter(dict.fromkeys(bounds, troop)) - Counter(first.values())
        return first | dict(zip([f for f in escaped if f not in first], spare.elements(), strict=False))


def followed(monkeys: Sequence[Field], moves: Sequence[Move]) -> tuple[dict[Field, Field], list[Field]]:
    """Where each monkey still standing began, and where each that escaped did, in order."""
    standing, escaped = {field: field for field in monkeys}, []
    for move in moves:
        if isinstance(move, Escape):
            escaped.append(standing.pop(move.origin))
        elif isinstance(move, Jump) and move.origin in standing:
            standing[move.landing] = standing.pop(move.origin)
    return standing, escaped


def without_repeats(start: Position, moves: Sequence[Move], rules: Rules) -> tuple[Move, ...]:
    """Cut out every loop before the last move, so that a repetition limit cannot end the round early."""
    kept: dict[str, Move] = {}
    position = start
    for move in moves:
        here = occurrence(position, rules)
        while here in kept:
            kept.popitem()
        kept[here] = move
        position = moving.after(position, move)
    return tuple(kept.values())
