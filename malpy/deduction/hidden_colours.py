"""Play with face-down monkeys. Colours matter only to whether somebody has won, or wins by an escape."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from malpy.deduction.counting import faults, grey_counts
from malpy.model import moving
from malpy.model.board import Token
from malpy.model.field import Field
from malpy.model.history import History
from malpy.model.move import Escape, Jump, Move
from malpy.model.position import Pattern, Position
from malpy.model.round import Round, State, occurrence
from malpy.model.rules import Rules
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import message

Bounds = Mapping[Token, tuple[int, int]]


def share_out(total: int, bounds: Bounds) -> list[Token] | None:
    """`total` colours, each between its fewest and its most; None if that cannot be done."""
    if any(fewest > most for fewest, most in bounds.values()):
        return None
    needed = [colour for colour, (fewest, _) in bounds.items() for _ in range(fewest)]
    spare = [colour for colour, (fewest, most) in bounds.items() for _ in range(most - fewest)]
    return (needed + spare)[:total] if len(needed) <= total <= len(needed) + len(spare) else None


def colourings(
    position: Position, rules: Rules, *, origin: Field | None = None, escaped: tuple[Token, ...] = ()
) -> list[Position]:
    """A colouring of the face-down monkeys for each way in which colours could matter.

    That is who has won, and whether the monkey on `origin` is its owner's last. Where the greys show
    whether the round is won, that is heeded; on a board that fits no count the round is taken to go on.
    """
    if not position.board.count(Token.FACE_DOWN):
        return [position]
    escapes = rules.monkeys_placed(position.players) - len(position.board.monkeys())
    fitting, going_on = [], []
    for coloured in _representatives(position, rules, origin, escaped):
        won = moving.winner(coloured.board, coloured.seats) is not None
        if position.board.count(Token.GREY) in grey_counts(escapes, won, position.players, rules):
            fitting.append(coloured)
        if not won:
            going_on.append(coloured)
    return fitting or going_on or [position]


def _representatives(
    position: Position, rules: Rules, origin: Field | None, escaped: tuple[Token, ...]
) -> Iterator[Position]:
    board, troop = position.board, rules.troop(position.players)
    hidden = sorted(board.fields_of(Token.FACE_DOWN), key=lambda field: field != origin)
    bounds = {
        colour: (
            int(colour in position.seats and not board.count(colour)),
            max(0, troop - board.count(colour) - escaped.count(colour)),
        )
        for colour in rules.colours(position.seats)
    }
    for focus, (_, room) in bounds.items():
        for share in ((0, 0), (1, min(1, room)), (2, room)):
            if colours := share_out(len(hidden), {**bounds, focus: share}):
                colours.sort(key=lambda colour: colour is not focus)
                yield replace(position, board=board.put_all(dict(zip(hidden, colours, strict=True))))


@dataclass(frozen=True)
class FaceDownRound(Round):
    """A round with unknown colours. A move is legal if some colouring makes it so.

    A position has surely recurred only if each face-down monkey is back on its own field. So `hidden` has
    their fields in a fixed order, and `surely_earlier` is the history with that order in it.
    """

    possible_winners: frozenset[Token | None] = frozenset({None})
    hidden: tuple[Field, ...] = ()
    is_no_ending: bool = False
    surely_earlier: History = field(default_factory=History, repr=False)

    @staticmethod
    def resume(rules: Rules, position: Position) -> "FaceDownRound":
        winners, hidden = _winners(colourings(position, rules)), position.board.fields_of(Token.FACE_DOWN)
        if None not in winners and faults(Pattern(position.board), position.seats, rules):
            return FaceDownRound(rules, position, hidden=tuple(hidden), is_no_ending=True)
        return FaceDownRound(rules, position, possible_winners=winners, hidden=tuple(hidden))

    @property
    def winner(self) -> Token | None:
        return next(iter(self.possible_winners)) if len(self.possible_winners) == 1 else None

    @property
    def state(self) -> State:
        if self.is_no_ending:
            return State.STUCK
        return super().state if None in self.possible_winners else State.WON

    @property
    def may_be_won(self) -> bool:
        """Under some colourings, though `state` does not say so."""
        return None in self.possible_winners and len(self.possible_winners) > 1

    @property
    def may_be_repeated(self) -> bool:
        """It looks so from above, though `state` does not say so."""
        return super().is_repeated() and not self.is_repeated()

    def is_repeated(self) -> bool:
        limit = self.rules.repetition
        return limit > 0 and self.surely_earlier.count(self._sure_occurrence()) + 1 >= limit

    def _sure_occurrence(self) -> str:
        return " ".join([occurrence(self.position, self.rules), *map(str, self.hidden)])

    def _followed_by(self, move: Move, position: Position) -> Self:
        hidden, earlier = self.hidden, self.surely_earlier
        if isinstance(move, Jump):
            hidden = tuple(move.landing if each == move.origin else each for each in hidden)
        elif isinstance(move, Escape):
            hidden = tuple(each for each in hidden if each != move.origin)
        if self.rules.repetition:
            earlier = earlier.add(self._sure_occurrence())
        return replace(super()._followed_by(move, position), hidden=hidden, surely_earlier=earlier)

    def legal_moves(self) -> list[Move]:
        if self.state is not State.PLAYING:
            return []
        origins = {move.origin for move in super().legal_moves() if isinstance(move, Escape)}
        cases = [case for origin in (None, *sorted(origins)) for case in self._cases(origin)]
        return list(dict.fromkeys(move for case in cases for move in moving.legal_moves(case, self.rules)))

    def play(self, move: Move) -> Self:
        if self.is_no_ending:
            raise IllegalMoveError("round-win", message("moves.no_game"))
        if self.state is State.WON:
            raise IllegalMoveError("round-win", message("illegal.after_hidden_win"))
        if not isinstance(move, Escape) or self.is_repeated():
            return replace(super().play(move), possible_winners=frozenset({None}))
        outcomes, refusals = [], []
        for coloured in self._cases(move.origin):
            try:
                outcomes.append(moving.play(coloured, move, self.rules))
            except IllegalMoveError as refusal:
                refusals.append(refusal)
        if not outcomes:
            raise refusals[0]
        following = self._followed_by(move, moving.after(self.position, move))
        return replace(following, possible_winners=_winners(outcomes))

    def _cases(self, origin: Field | None) -> list[Position]:
        """The colourings in which the round goes on, as it must if a move is made."""
        coloured = _representatives(self.position, self.rules, origin, self.escaped)
        return [case for case in coloured if not moving.winner(case.board, case.seats)] or [self.position]


def _winners(positions: list[Position]) -> frozenset[Token | None]:
    return frozenset(moving.winner(position.board, position.seats) for position in positions)
