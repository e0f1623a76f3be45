"""Tells the searches that play forwards which states answer a seating's question, and how far off one is."""

import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import islice

from malpy.conditions.condition import Condition
from malpy.conditions.evaluation import holds
from malpy.deduction.counting import allowed_totals, start_endings
from malpy.model.board import COLOURS, Board, Token
from malpy.model.move import Escape, Jump
from malpy.model.position import Last, Position
from malpy.reach.seating import Seating
from malpy.search.colouring import FaceDownGame
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.winning import HOPELESS, Effort, effort_to_win

# What a state's note holds: the seat to move, whether the last move is the one asked for, and the winner.
_TURN, _LAST_FITS, _WINNER = 0b111, 0b1000, 0b1_0000

_COLOURINGS_AT_A_GLANCE, _MOST_COLOURINGS = 2, 5_000
_COST_OF_EVALUATING = 15


class Ending(Enum):
    WON = "won"
    STUCK = "stuck"
    STUCK_BY_BAN = "stuck-by-ban"


@dataclass(frozen=True)
class Tested:
    """What a test says of one state: `reached` is None if it cannot tell. `painted` has the colours."""

    reached: bool | None
    painted: Packed | None = None
    cost: int = 1


_NO = Tested(False)


class Fit:
    """The model's evaluator judges the condition. The rest only spares it the states that plainly fail.

    With `told_apart`, the start is one that goes on, with all other colours turned face down.
    """

    heeds_history = False

    def __init__(self, seating: Seating, told_apart: Collection[Token] | None = None) -> None:
        self.seating = seating
        pattern, condition, start, rules = seating.pattern, seating.condition, seating.start, seating.rules
        self.space = space = (
            StateSpace(start, rules, told_apart=told_apart or ())
            if start
            else StateSpace.of_set_ups(rules, seating.players, seating.seats)
        )
        self.shown = tuple(c for c in space.colours if c in (told_apart or ()) or space.origin.board.count(c))
        self.listed_colours = self.shown  # those that a certificate tells apart
        self._is_blurred = told_apart is not None
        self.reads_turn = bool(pattern.turn or (condition and condition.reads_turn))
        self.reads_ban = bool(pattern.last or (condition and condition.reads_ban))
        # With some colours hidden, a won board does not show whose monkey was the last to escape.
        self._notes_winner = bool(self.shown and space.of(Token.FACE_DOWN, space.root))
        self.has_notes = bool(self.reads_turn or pattern.last or self._notes_winner)
        needs = {term.operator: term for term in seating.needs}
        self._needs_stuck, self.needs_win = "stuck" in needs, "won" in needs
        self.winner = needs["won"].token if self.needs_win else None
        self.totals = {
            (totals.monkeys, totals.greys, totals.won)
            for totals in allowed_totals(pattern, seating.seats, rules, seating.start)
            if totals.won or not self.needs_win
        }
        self._most_monkeys = max((monkeys for monkeys, _, _ in self.totals), default=0)
        pack = space.shape.pack
        self._fixed = space.everything & ~pack(pattern.open_fields)
        self._taken, self._greys = pack(pattern.board), pack(pattern.board.fields_of(Token.GREY))
        self._colours = {c: pack(pattern.board.fields_of(c)) for c in COLOURS if pattern.board.count(c)}
        # No position that is sought has fewer monkeys of a kind than this. FACE_DOWN counts them all.
        self.least: dict[Token, int] = {}
        self.need_at_least(Token.FACE_DOWN, min((monkeys for monkeys, _, _ in self.totals), default=0))
        for colour in self.shown:
            self.need_at_least(colour, pattern.board.count(colour))

    def need_at_least(self, kind: Token, monkeys: int) -> None:
        # A round goes on only while each seat has a monkey, so a lower floor would cut nothing off.
        if monkeys > (self.seating.players if kind is Token.FACE_DOWN else kind in self.seating.seats):
            self.least[kind] = monkeys

    @property
    def candidates(self) -> Condition | None:
        """What a solver is to propose, if it can help. Proposals are exact if this is the seating's own."""
        return self.seating.condition

    @property
    def ending(self) -> Ending | None:
        """The question as the quick bounded formula knows it, if it does."""
        needs = self.seating.needs
        if self.seating.start or not self.seating.is_anywhere or len(needs) != 1 or needs[0].token:
            return None
        return {"won": Ending.WON, "stuck": Ending.STUCK}.get(needs[0].operator)

    @property
    def is_symmetric(self) -> bool:
        """Whether a mirror image of a state that fits, fits too."""
        condition = self.seating.condition
        names_fields = condition is not None and condition.uses("fields", "start")
        return self.seating.is_anywhere and not (self.has_notes or names_fields)

    def roots(self) -> Iterator[Packed]:
        space, start = self.space, self.seating.start
        note = self._note(space.origin.turn, space.origin.last)
        if start is None:
            return (set_up | note for set_up in space.set_ups())
        endings = [False] if self._is_blurred else sorted(start_endings(start, space.rules))
        return (space.pack(start) | note | won * space.won for won in endings)

    def some_roots(self, number: int, chance: random.Random) -> Iterator[Packed]:
        """Where there are many set-ups, that many at random."""
        space, placed = self.space, len(self.space.origin.board.monkeys())
        if self.seating.start:
            return self.roots()
        chosen = (chance.sample(space.rules.start_fields, placed) for _ in range(number))
        return (space.set_up(fields) | self._note(1, Last.NONE) for fields in chosen)

    def _note(self, turn: int, last: Jump | Last | None) -> Packed:
        fits = last is not None and last == self.seating.pattern.last
        return self.space.as_note(turn * self.reads_turn | fits * _LAST_FITS)

    def turn(self, state: Packed) -> int:
        """0 where the question does not read it."""
        return self.space.note(state) & _TURN

    def following(self, state: Packed) -> list[Packed]:
        space = self.space
        if self.least and self.is_below_least(state):
            return []
        found = space.successors(state)
        if not self.has_notes:
            return found
        turn = self.turn(state) % len(space.seats) + 1
        plain, asks_last = self._note(turn, None), self.seating.pattern.last is not None
        return [
            each | self._full_note(state, each, turn) if asks_last or each >= space.won else each | plain
            for each in found
        ]

    def _full_note(self, before: Packed, after: Packed, turn: int) -> Packed:
        space, move = self.space, self.space.move(before, after)
        last = move if isinstance(move, Jump) else Last.OUT if isinstance(move, Escape) else Last.PASS
        note = self._note(turn, last)
        for seat, colour in enumerate(space.seats, 1) if self._notes_winner and after >= space.won else ():
            if space.of(colour, before & ~after):
                note |= space.as_note(seat * _WINNER)
        return note

    def is_below_least(self, state: Packed) -> bool:
        space = self.space
        for kind, fewest in self.least.items():
            fields = space.monkeys(state) if kind is Token.FACE_DOWN else self._may_be(kind, state)
            if fields.bit_count() < fewest:
                return True
        return False

    def _may_be(self, colour: Token, state: Packed) -> int:
        """The monkeys that have this colour, or may have it."""
        space = self.space
        return space.of(colour, state) | (space.of(Token.FACE_DOWN, state) if space.room[colour] else 0)

    def test(self, state: Packed, thorough: bool) -> Tested:
        """Unless told to be thorough, it may give up after a few colourings."""
        if not self._looks_right(state):
            return _NO
        space, condition, cost = self.space, self.seating.condition, 1
        most = _MOST_COLOURINGS if thorough else _COLOURINGS_AT_A_GLANCE
        colourings = self._colourings(state)
        for painted in islice(colourings, most):
            cost += _COST_OF_EVALUATING * (10 if self.reads_ban else 1)
            position = space.position(painted, self.turn(state) or 1)
            if condition is None or holds(condition, position, space.rules):
                return Tested(True, painted, cost)
        return Tested(None if next(colourings, None) else False, None, cost)

    def may_fit(self, board: Board) -> bool:
        """Whether the board fits on some turn, won or not. For a question that does not read the ban."""
        space = self.space
        packed = space.pack(Position(board, space.seats))
        notes = {self._note(turn, None) for turn in range(1, len(space.seats) + 1)}
        return any(
            self.test(packed | note | won, True).reached is not False
            for note in notes
            for won in (0, space.won)
        )

    def _looks_right(self, state: Packed) -> bool:
        space, pattern, won = self.space, self.seating.pattern, state >= self.space.won
        if state & self._fixed != self._taken or (self.needs_win and not won):
            return False
        greys = space.of(Token.GREY, state)
        return (
            greys & self._fixed == self._greys
            and (space.monkeys(state).bit_count(), greys.bit_count(), won) in self.totals
            and pattern.turn in (None, self.turn(state))
            and (pattern.last is None or bool(space.note(state) & _LAST_FITS))
            and not any(fields & ~self._may_be(colour, state) for colour, fields in self._colours.items())
            and not (self._needs_stuck and (won or space.jumps(state) or space.successors(state)))
        )

    def _colourings(self, state: Packed) -> Iterator[Packed]:
        """One for each winner, and for each way to place the colours that the condition can tell apart."""
        space, condition = self.space, self.seating.condition
        hidden = space.of(Token.FACE_DOWN, state)
        if not hidden:
            yield state
            return
        named = (
            space.colours if condition and condition.reads_next else condition.colours if condition else ()
        )
        for winner in self._winners(state):
            bounds, partly = space.hidden_bounds(state) | ({winner: (0, 0)} if winner else {}), state
            for colour, fields in self._colours.items():
                turned, (fewest, most) = (fields & hidden).bit_count(), bounds[colour]
                bounds[colour] = (max(0, fewest - turned), most - turned)
                partly = space.paint(partly, fields & hidden, colour)
            others = {colour: bound for colour, bound in bounds.items() if colour not in named}
            for painted in space.painted(partly, bounds, named):
                yield next(space.painted(painted, others))

    def _winners(self, state: Packed) -> list[Token | None]:
        space = self.space
        if state < space.won:
            return [None]
        seat = space.note(state) // _WINNER
        hidden = [colour for colour in space.seats if space.room[colour] and not space.of(colour, state)]
        return [each for each in ([space.seats[seat - 1]] if seat else hidden) if self.winner in (None, each)]

    def moves_needed(self, state: Packed) -> int:
        """No way from here is shorter: a move lifts one token, and puts down at most one."""
        space = self.space
        escapes = space.monkeys(state).bit_count() - self._most_monkeys
        if self.winner in space.seats and self.winner:
            escapes = max(escapes, space.of(self.winner, state).bit_count())
        wrong = self._wrong(state)
        return max(escapes, (wrong & self._taken).bit_count(), (wrong & state).bit_count())

    def _wrong(self, state: Packed) -> int:
        """The fields that do not hold what the pattern shows."""
        wrong = (state ^ self._taken | self.space.of(Token.GREY, state) ^ self._greys) & self._fixed
        for colour, fields in self._colours.items():
            wrong |= fields & ~self._may_be(colour, state)
        return wrong

    @cached_property
    def effort(self) -> Effort:
        """A guess at how far off a state is. It steers the searches, and never affects a verdict."""
        space = self.space
        if not self.seating.is_anywhere:
            return lambda state: self._wrong(state).bit_count() + 2 * self.moves_needed(state)
        if self._needs_stuck:
            return lambda state: mobility(space, state, 0)
        if not self.needs_win:
            return lambda _: 0
        to_win = effort_to_win(space, space.root, [c for c in space.seats if self.winner in (None, c)])
        return lambda state: 0 if state >= space.won else to_win(state)

    @property
    def is_guided(self) -> bool:
        """Whether `effort` knows anything."""
        return self._needs_stuck or self.needs_win or not self.seating.is_anywhere

    def game(self, path: Path, tested: Tested) -> FaceDownGame:
        is_free = self.ending is Ending.WON  # any seat may then be given the win
        return FaceDownGame.along(self.space, path, None if is_free else tested.painted)


def mobility(space: StateSpace, state: Packed, fewest: int) -> int:
    """How many jumps there are, the ban aside; with fewer than `fewest` the state is of no use."""
    tokens = state & space.everything
    jumps = len(space.shape.jumps(tokens)) + (space.shape.exits(tokens) & space.monkeys(state)).bit_count()
    return jumps if jumps >= fewest and state < space.won else HOPELESS
