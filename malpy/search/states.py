"""The lister for searches in plain Python: the moves from a state. `arrivals` has the moves to one.

It knows no clause. It reads the model's table, and asks the skeleton what that leaves open. With face-down
monkeys a move is there if some colouring allows it. A state has no history, so `repetition` is not heeded.
"""

import random
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any

from malpy.board.field import bits, bits_of
from malpy.board.tokens import Token
from malpy.conditions.logic import Truth, truth
from malpy.deduction.counting import grey_counts
from malpy.model.moment import Moment, Row
from malpy.model.move import Move
from malpy.model.position import Last, Position, Seats, usual_seats
from malpy.model.referee import Referee
from malpy.model.rows import open_rows
from malpy.model.rules import Rules
from malpy.model.tables import Entry
from malpy.model.traits import Trait
from malpy.search.bitboard import PASS, BitMove
from malpy.search.offers import offers_of
from malpy.search.packing import Packed as Packed
from malpy.search.packing import Packing
from malpy.search.packing import Path as Path
from malpy.search.wins import AnyWin, PrintedWin

Link = tuple[BitMove, Packed]

# With only such words, whether a free field may take the grey does not depend on the other tokens.
_WORDS_OF_ONE_FIELD = {"free", "taken", "board", "rim", "start", "fields", "origin", "&", "|", "-"}


class StateSpace(Packing):
    """The states that can follow `origin`. A state is won if it is at least `won`.

    If the space is `coloured`, as it is wherever a move depends on colours, its first states show them all.
    """

    def __init__(self, origin: Position, rules: Rules, *, coloured: bool = False, **kept: Any) -> None:
        super().__init__(origin, rules, **kept)
        self.is_coloured = coloured or not rules.has(Trait.COLOUR_BLIND)
        self.offers = offers_of(rules, self.seats, self.stones)
        self._wins = PrintedWin(self) if rules.has(Trait.PRINTED_WIN) else AnyWin(self, self.referee)
        self.boards_tell_the_move = rules.has(Trait.NO_CHAINS | Trait.GREYS_STAY)
        self._last_referee: tuple[Packed, Referee] | None = None
        words = {part.operator for clause in rules.grey_on for part in clause.term.parts()}
        self._fields_for_grey: dict[int, int] | None = {} if words <= _WORDS_OF_ONE_FIELD else None
        endings = self.endings(packed := self.pack(origin))
        if len(endings) > 1 and rules.has(Trait.FACE_DOWN):  # the number of greys may tell which it is
            escapes = rules.monkeys_placed(origin.players) - self.monkeys(packed).bit_count()
            due = {won: grey_counts(escapes, won, origin.players, rules) for won in endings}
            endings = {won for won in due if origin.board.count(Token.GREY) in due[won]} or {False}
        self.may_be_won = True in endings
        self.root = packed if False in endings else packed | self.won

    @staticmethod
    def of_set_ups(rules: Rules, players: int, seats: Seats | None = None, **options: Any) -> "StateSpace":
        """Every round of that many players."""
        placed = dict.fromkeys(rules.start_fields[: rules.monkeys_placed(players)], Token.FACE_DOWN)
        board = rules.layout.bare_board().put_all(placed)
        return StateSpace(Position(board, seats or usual_seats(players)), rules, **options)

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "offers": None, "_last_referee": None}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self.offers = offers_of(self.rules, self.seats, self.stones)

    # Where play begins.

    def endings(self, state: Packed) -> set[bool]:
        """Whether the round is won on this board: both answers, if the face-down colours decide."""
        return self._wins.endings(state)

    def can_go_on(self, state: Packed) -> bool:
        return False in self.endings(state)

    def judged(self, state: Packed) -> Packed:
        """The state, marked as won unless the round can go on."""
        return state if self.can_go_on(state) else state | self.won

    def state_of(self, position: Position) -> Packed:
        return self.judged(self.pack(position))

    def set_ups(self) -> Iterator[Packed]:
        for chosen in combinations(self.rules.start_fields, len(self.origin.board.monkeys())):
            hidden = self.face_down(bits_of(chosen))
            yield from map(self.judged, self.painted(hidden) if self.is_coloured else [hidden])

    def random_set_up(self, chance: random.Random) -> Packed:
        chosen = chance.sample(self.rules.start_fields, len(self.origin.board.monkeys()))
        hidden = self.face_down(bits_of(chosen))
        return self.judged(self.painted_at_random(hidden, chance) if self.is_coloured else hidden)

    def painted_at_random(self, state: Packed, chance: random.Random) -> Packed:
        """Any colouring of the face-down monkeys that the troops allow."""
        spare = [colour for colour, room in self.room.items() for _ in range(room)]
        fields = list(bits(self.of(Token.FACE_DOWN, state)))
        for field, colour in zip(fields, chance.sample(spare, len(fields)), strict=True):
            state = self.paint(state, field, colour)
        return state

    # Single jumps. Whether the round is won is left to the whole moves.

    def referee(self, state: Packed) -> Referee:
        """The skeleton, on this state."""
        if not self._last_referee or self._last_referee[0] != state:
            self._last_referee = state, _ListedReferee(self, state)
        return self._last_referee[1]

    def is_barred(self, state: Packed, row: Row) -> bool:
        """For a row that the state offers."""
        came_from, landed = self.last_ends(state)
        is_grey = state >> self.grey_shift & row.origin != 0
        entry = self.offers.entry(row, is_grey, row.origin == landed, 0 != row.landing == came_from)
        if entry is Entry.ASK:
            return bool(self.referee(state).bars(row, self.rules.forbid))
        return entry is Entry.BARRED

    def rows_from(self, state: Packed, origin: int, *, with_steps: bool) -> list[Row]:
        return open_rows(self.outline, origin, state & self.everything, with_steps=with_steps)

    def first_jumps(self, state: Packed) -> tuple[list[tuple[int, int]], int]:
        """The legal jumps and steps on the board, as (origin, landing), and the tokens that may escape."""
        tokens = state & self.everything
        jumps, leavers, doubtful = self.offers.ahead(tokens)
        leavers &= ~(state >> self.grey_shift)
        if landed := self.last_ends(state)[1] & tokens & ~self.stones:
            leavers &= ~landed
            doubtful = [row for row in doubtful if row.origin != landed]
            doubtful += self.rows_from(state, landed, with_steps=self.rules.steps)
        for row in doubtful:
            if not self.is_barred(state, row):
                leavers |= 0 if row.landing else row.origin
            elif row.landing:
                jumps.remove((row.origin, row.landing))
        return jumps, leavers

    def has_a_move(self, state: Packed) -> bool:
        """If nobody had won."""
        return any(self.first_jumps(state)) or self._may_pass(state)

    def _may_pass(self, state: Packed) -> bool:
        return self.rules.has_passing and bool(self.referee(state).may_pass)

    def jumped(self, state: Packed, origin: int, landing: int) -> Packed:
        """The state in the middle of a chain: the jump is made, and the turn has not passed."""
        board = state & self._board
        moved = board ^ (board // origin & self.column) * (origin | landing)
        return moved | self.last_after((origin, landing, 0)) | self.as_turn(self.turn(state))

    def fields_for_grey(self, state: Packed, origin: int) -> int:
        """Where a grey may go, if the escape from `origin` calls for one."""
        if (state >> self.grey_shift & self.everything & ~origin).bit_count() >= self.rules.greys:
            return 0
        known, clauses = self._fields_for_grey, self.rules.grey_on
        if known is None:
            return int(self.referee(state).fields_for_grey(origin, clauses))
        if origin not in known:
            alone = Moment(self.outline, self.seats, {}, ())
            known[origin] = Referee(self.rules, alone).fields_for_grey(origin, clauses)
        return known[origin] & (~state | origin)

    # Whole moves.

    def successors(self, state: Packed) -> list[Packed]:
        """The states after the legal moves, each once."""
        if state >= self.won or self.rules.chain > 1:
            return list(dict.fromkeys(after for _, after in self.links(state, every_chain=False)))
        jumps, leavers = self.first_jumps(state)
        found = self._wins.after_jumps(state, self._after_jumps(state, jumps))
        for origin in bits(leavers):
            found += self.escapes(state, origin)
        return found or self._after_a_pass(state)

    def jumps(self, state: Packed) -> list[Packed]:
        """The states after each legal move that is one jump or step on the board, if the round goes on."""
        return self._wins.after_jumps(state, self._after_jumps(state, self.first_jumps(state)[0]))

    def links(self, state: Packed, *, every_chain: bool = True) -> list[Link]:
        """Each legal move, with the state after it: twice, if hidden colours decide whether it wins.

        Without `every_chain`, chains that meet on the way are followed as one from there.
        """
        if state >= self.won:
            return []
        found: list[Link] = []
        # Each chain so far: the fields that its jumper has stood on, and the state now.
        chains: list[tuple[tuple[int, ...], Packed]] = [((), state)]
        for may_go_on in reversed(range(self.rules.chain)):
            longer = {}
            for way, now in chains:
                jumps, leavers = self._further_jumps(now, way[-1]) if way else self.first_jumps(now)
                for (origin, landing), after in zip(jumps, self._after_jumps(now, jumps), strict=True):
                    first, *via = way or (origin,)
                    found += [((first, landing, 0, *via), s) for s in self._wins.after_jumps(state, [after])]
                    if may_go_on and self.shape.rows[origin, landing].over:  # a step is no part of a chain
                        onwards, then = (first, *via, landing), self.jumped(now, origin, landing)
                        longer[onwards if every_chain else (then, landing)] = onwards, then
                for origin in bits(leavers):
                    first, *via = way or (origin,)
                    others = self.of(Token.GREY, now) & ~origin
                    for after in self.escapes(now, origin, state):
                        found.append(((first, 0, self.of(Token.GREY, after) & ~others, *via), after))
            chains = list(longer.values())
        return found or [(PASS, after) for after in self._after_a_pass(state)]

    def _further_jumps(self, now: Packed, origin: int) -> tuple[list[tuple[int, int]], int]:
        """As `first_jumps`, for the token that is in the middle of a chain."""
        rows = [row for row in self.rows_from(now, origin, with_steps=False) if not self.is_barred(now, row)]
        jumps = [(origin, row.landing) for row in rows if row.landing]
        return jumps, origin if len(jumps) < len(rows) else 0

    def _next_turn(self, state: Packed) -> Packed:
        return self.as_turn(self.turn(state) % len(self.seats) + 1) if self.keeps_turn else 0

    def _after_jumps(self, state: Packed, jumps: list[tuple[int, int]]) -> list[Packed]:
        board, column = state & self._board, self.column
        turned, as_origin, as_landing = board | self._next_turn(state), self._as_origin, self._as_landing
        # `board // origin & column` has a bit in each layer that holds the jumper. Times the two fields, it
        # is all the bits that the jump flips.
        return [
            turned ^ (board // origin & column) * (origin | landing)
            | origin * as_origin
            | landing * as_landing
            for origin, landing in jumps
        ]

    def _after_a_pass(self, state: Packed) -> list[Packed]:
        passed = state & self._board | self._next_turn(state) | self.as_last(Last.PASS)
        return self._wins.after_jumps(state, [passed]) if self._may_pass(state) else []

    def escapes(self, state: Packed, origin: int, before: Packed | None = None) -> list[Packed]:
        """The states after a legal escape from `origin`: one for each field that the grey may take.

        At the end of a chain, `before` is the state in which the move began.
        """
        kind = next(kind for kind, shift in self.shifts.items() if state >> shift & origin)
        lifted = state & self._board & ~(origin * self.column) | self._next_turn(state) | self._as_kind
        grey = 1 | 1 << self.grey_shift
        with_grey = [lifted | field * grey for field in bits(self.fields_for_grey(state, origin))] or [lifted]
        if_the_last = with_grey if self.rules.grey_after_win else [lifted]
        return self._wins.after_an_escape(before or state, kind, if_the_last, with_grey)

    # From states back to moves.

    def bit_move(self, before: Packed, after: Packed) -> BitMove:
        """A move that leads from the one to the other; of several chains, one of the shortest."""
        if not self.boards_tell_the_move:
            return next(move for move, each in self.links(before, every_chain=False) if each == after)
        monkeys, left = self.monkeys(before), self.monkeys(after)
        if left.bit_count() < monkeys.bit_count():
            return monkeys & ~left, 0, self.of(Token.GREY, after & ~before)
        return before & ~after & self.everything, after & ~before & self.everything, 0

    def move(self, before: Packed, after: Packed) -> Move:
        return self.shape.move(self.bit_move(before, after))

    def moves(self, path: Path) -> tuple[Move, ...]:
        return tuple(self.move(before, after) for before, after in pairwise(path))


class _ListedReferee(Referee):
    """The skeleton, spared the trying of every row to see whether there is a jump."""

    def __init__(self, space: StateSpace, state: Packed) -> None:
        super().__init__(space.rules, space.moment(state))
        self._space, self._state = space, state

    @cached_property
    def can_jump(self) -> Truth:
        return truth(any(self._space.first_jumps(self._state)))
