"""The lister for searches in plain Python: the moves from a state. `arrivals` has the moves to one.

It knows no clause. It reads the model's table, and asks the skeleton what that leaves open. With face-down
monkeys a move is there if some colouring allows it. A state has no history, so `repetition` is not heeded.
"""

import random
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any

from malpy.board.field import Field, bits_of
from malpy.board.tokens import Token
from malpy.conditions.logic import Truth, truth
from malpy.deduction.hidden_colours import colourings, lacks_a_troop
from malpy.model.moment import Moment, Row
from malpy.model.move import Move
from malpy.model.position import Last, Position, Seats, usual_seats
from malpy.model.referee import Referee
from malpy.model.rows import open_rows
from malpy.model.rules import Rules
from malpy.model.tables import Entry
from malpy.model.traits import Trait
from malpy.search.bitboard import PASS, BitMove, bits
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
        self.offers = offers_of(rules, self.seats, self.shape)
        self._wins = PrintedWin(self) if rules.has(Trait.PRINTED_WIN) else AnyWin(self, self.referee)
        self._is_simple = rules.has(Trait.PRINTED_WIN | Trait.NO_CHAINS)
        self.boards_tell_the_move = rules.has(Trait.NO_CHAINS | Trait.GREYS_STAY)
        self._last_referee: tuple[Packed, Referee] | None = None
        words = {part.operator for clause in rules.grey_on for part in clause.term.parts()}
        self._fields_for_grey: dict[int, int] | None = {} if words <= _WORDS_OF_ONE_FIELD else None
        endings = self.endings(packed := self.pack(origin))
        if len(endings) > 1 and rules.has(Trait.FACE_DOWN):  # the number of greys may tell which it is
            endings = set(map(lacks_a_troop, colourings(origin, rules)))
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
        self.offers = offers_of(self.rules, self.seats, self.shape)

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

    def set_up(self, chosen: Iterable[Field]) -> Packed:
        """Face down."""
        return self.judged(self.face_down(bits_of(chosen)))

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
        entry = self.offers.entries[row, is_grey, row.origin == landed, 0 != row.landing == came_from]
        if entry is Entry.ASK:
            return bool(self.referee(state).bars(row, self.rules.forbid))
        return entry is Entry.BARRED

    def rows_from(self, state: Packed, origin: int, *, with_steps: bool) -> list[Row]:
        return open_rows(self.shape.layout.outline, origin, state & self.everything, with_steps=with_steps)

    def first_jumps(self, state: Packed) -> tuple[list[tuple[int, int]], int]:
        """The legal jumps and steps on the board, as (origin, landing), and the tokens that may escape."""
        tokens = state & self.everything
        jumps, exits, grey_exits, doubtful = self.offers.ahead(tokens)
        greys = state >> self.grey_shift & tokens
        leavers = exits & ~greys | grey_exits & greys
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

    def leavers(self, state: Packed) -> int:
        return self.first_jumps(state)[1]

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

    def kind_on(self, state: Packed, field: int) -> Token:
        return next(kind for kind, shift in self.shifts.items() if state >> shift & field)

    def fields_for_grey(self, state: Packed, origin: int) -> int:
        """Where a grey may go, if the escape from `origin` calls for one."""
        if (state >> self.grey_shift & self.everything & ~origin).bit_count() >= self.rules.greys:
            return 0
        known, clauses = self._fields_for_grey, self.rules.grey_on
        if known is None:
            return int(self.referee(state).fields_for_grey(origin, clauses))
        if origin not in known:
            alone = Moment(self.shape.layout.outline, self.seats, {}, ())
            known[origin] = Referee(self.rules, alone).fields_for_grey(origin, clauses)
        return known[origin] & (~state | origin)

    # Whole moves.

    def successors(self, state: Packed) -> list[Packed]:
        """The states after the legal moves, each once."""
        if state >= self.won:
            return []
        if not self._is_simple:
            return list(dict.fromkeys(after for _, after in self.links(state, every_chain=False)))
        jumps, leavers = self.first_jumps(state)
        found = self._after_jumps(state, jumps)
        for origin in bits(leavers):
            found += self.escapes(state, origin)
        return found or ([self._after_a_pass(state)] if self._may_pass(state) else [])

    def links(self, state: Packed, *, every_chain: bool = True) -> list[Link]:
        """Each legal move, with the state after it: twice, if hidden colours decide whether it wins.

        Without `every_chain`, chains that meet on the way are followed as one from there.
        """
        if state >= self.won:
            return []
        jumps, leavers = self.first_jumps(state)
        found = self._links_from(state, state, (), jumps, leavers)
        if not found and self._may_pass(state):
            return [(PASS, after) for after in self._ended(state, self._after_a_pass(state))]
        ways: list[tuple[tuple[int, ...], Packed]] = [
            ((origin, landing), self.jumped(state, origin, landing))
            for origin, landing in (jumps if self.rules.chain > 1 else ())
            if not self.shape.neighbours[origin] & landing  # a step is never part of a chain
        ]
        for more in reversed(range(self.rules.chain - 1)):
            if not every_chain:
                ways = list({(now, way[-1]): (way, now) for way, now in ways}.values())
            longer = []
            for way, now in ways:
                rows = [
                    r for r in self.rows_from(now, way[-1], with_steps=False) if not self.is_barred(now, r)
                ]
                jumps = [(row.origin, row.landing) for row in rows if row.landing]
                found += self._links_from(state, now, way[:-1], jumps, way[-1] * (len(jumps) < len(rows)))
                longer += [((*way, jump[1]), self.jumped(now, *jump)) for jump in jumps if more]
            ways = longer
        return found

    def _links_from(
        self, state: Packed, now: Packed, left: tuple[int, ...], jumps: list[tuple[int, int]], leavers: int
    ) -> list[Link]:
        """The moves from `state` that have jumped from the fields `left`, and end with a jump `now`."""
        found = []
        for (origin, landing), after in zip(jumps, self._after_jumps(now, jumps), strict=True):
            first, *via = *left, origin
            found += [((first, landing, 0, *via), each) for each in self._ended(state, after)]
        for origin in bits(leavers):
            first, *via = *left, origin
            others = self.of(Token.GREY, now) & ~origin
            for after in self.escapes(now, origin, state):
                found.append(((first, 0, self.of(Token.GREY, after) & ~others, *via), after))
        return found

    def jumps(self, state: Packed) -> list[Packed]:
        """The states after each legal move that is one jump or step on the board, if the round goes on."""
        found = self._after_jumps(state, self.first_jumps(state)[0])
        return found if self._is_simple else [each for after in found for each in self._ended(state, after)]

    def _next_turn(self, state: Packed) -> Packed:
        return self.as_turn(self.turn(state) % len(self.seats) + 1) if self.keeps_turn else 0

    def _after_jumps(self, state: Packed, jumps: list[tuple[int, int]]) -> list[Packed]:
        board, column, as_origin, as_landing = (
            state & self._board,
            self.column,
            self._as_origin,
            self._as_landing,
        )
        turned = board | self._next_turn(state)
        # `board // origin & column` has a bit in each layer that holds the jumper. Times the two fields, it
        # is all the bits that the jump flips.
        return [
            turned ^ (board // origin & column) * (origin | landing)
            | origin * as_origin
            | landing * as_landing
            for origin, landing in jumps
        ]

    def _after_a_pass(self, state: Packed) -> Packed:
        return state & self._board | self._next_turn(state) | self.as_last(Last.PASS)

    def _ended(self, before: Packed, after: Packed) -> list[Packed]:
        """After a move that is no escape: the state, won or not, or both."""
        if isinstance(self._wins, PrintedWin):
            return [after]
        return [after | self.won * each.wins for each in sorted(self._wins.of_move(before, after, None))]

    def escapes(self, state: Packed, origin: int, before: Packed | None = None) -> list[Packed]:
        """The states after a legal escape from `origin`: one for each field that the grey may take.

        At the end of a chain, `before` is the state in which the move began.
        """
        kind, grey = self.kind_on(state, origin), 1 | 1 << self.grey_shift
        lifted = state & self._board & ~(origin * self.column) | self._next_turn(state) | self._as_kind
        with_grey = [lifted | field * grey for field in bits(self.fields_for_grey(state, origin))] or [lifted]
        after_the_last = with_grey if self.rules.grey_after_win else [lifted]
        found: list[Packed] = []
        if isinstance(self._wins, PrintedWin):
            for outcome in self._wins.of_escape(lifted, kind):
                found += [after | self.won for after in after_the_last] if outcome.wins else with_grey
            return found
        for after in dict.fromkeys([*after_the_last, *with_grey]):
            for was_last, wins in sorted(self._wins.of_move(before or state, after, kind)):
                if after in (after_the_last if was_last else with_grey):
                    found.append(after | self.won * wins)
        return list(dict.fromkeys(found))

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
