"""The one lister in compiled code. It reads tables and programs, and knows no clause.

A move is made part by part, so that no list is ever long: a jump, a step or an escape; in a chain, the next
jump; after an escape, the grey. END closes a move that could have gone on, and by itself it is a pass.
The move is over when the situation's stage is 0 again, and only then can somebody have won.
"""

from functools import lru_cache

from malpy.board.tokens import Token
from malpy.kernel.compiling import Array, large_helper
from malpy.kernel.dice import SplitMix, nth_of
from malpy.kernel.encoding import END, ESCAPE, GREY, JUMP, KIND, STEP, Encoding
from malpy.kernel.grid import NOWHERE, WAYS, Fields, landing_of, origin_of
from malpy.kernel.situations import PLACING, Pieces, Situation
from malpy.kernel.wide_words import places_in, rotated, scratch, size
from malpy.model.position import Position, usual_seats
from malpy.model.rules import Rules
from malpy.model.tables import Entry

NOBODY = -1

_ALLOWED, _ASK = int(Entry.ALLOWED), int(Entry.ASK)
# Jumps are sorted into sets of origins: one for each direction, and last those with a way out.
_OUT, _SETS = WAYS, WAYS + 1


class Lister(Encoding):
    """Get one from `lister_for` or `lister_of`."""

    def tokens(self, now: Situation) -> Fields:
        return now.pieces.monkeys | now.pieces.greys | self.grid.stones

    @large_helper
    def list_parts(self, now: Situation, parts: Array) -> int:
        """Write what may come next into `parts`, escapes first, and count it. Nobody may have won."""
        count = 0
        if now.stage == PLACING:
            for place in places_in(self.grey_fields(now)):
                parts[count], count = GREY | place, count + 1
        else:
            origins = scratch(self.grid.nothing, _SETS)
            self._sort_legal(now, origins)
            for way in range(_OUT, -1, -1):
                for origin in places_in(origins[way]):
                    parts[count], count = self._part(now, origin, way), count + 1
        if self._may_end(now, count > 0):
            parts[count], count = END, count + 1
        return count

    def random_part(self, now: Situation, dice: SplitMix) -> int:
        """Any of `list_parts` with equal chance, or 0 if there is none. Only the one drawn is judged."""
        if now.stage == PLACING:
            fields = self.grey_fields(now)
            return GREY | dice.any_one_of(fields) if fields else END
        origins = scratch(self.grid.nothing, _SETS)
        doubtful, count = self._sort_offered(now, origins), 0
        for way in range(_SETS):
            count += size(origins[way])
        for left in range(count, 0, -1):
            nth, way = dice.below(left + (now.stage > 0)), 0
            if nth == left:
                return END
            while nth >= size(origins[way]):
                nth, way = nth - size(origins[way]), way + 1
            origin = nth_of(origins[way], nth)
            if not self.grid.single(origin) & doubtful or self._may_go(now, origin, way):
                return self._part(now, origin, way)
            origins[way] ^= self.grid.single(origin)
        return END if self._may_end(now, False) else 0

    def count_moves(self, now: Situation) -> int:
        """How many whole moves there are, without listing them. Only for rules with no chains."""
        origins, count = scratch(self.grid.nothing, _SETS), 0
        self._sort_legal(now, origins)
        for way in range(WAYS):
            count += size(origins[way])
        for leaver in places_in(origins[_OUT]):
            escaped = self._after_escape(now, leaver)
            count += max(1, size(self.grey_fields(escaped))) if escaped.stage else 1
        return count + self._may_end(now, count > 0)

    def jumpers_and_leavers(self, now: Situation) -> tuple[Fields, Fields]:
        """Those that may jump or step at all, and those of them that may escape."""
        origins, jumpers = scratch(self.grid.nothing, _SETS), self.grid.nothing
        self._sort_legal(now, origins)
        for way in range(_SETS):
            jumpers |= origins[way]
        return jumpers, origins[_OUT]

    @large_helper
    def is_stuck(self, now: Situation) -> bool:
        """No move would be legal, even if nobody had won."""
        return not self.jumpers_and_leavers(now)[0] and not self._may_end(now, False)

    def allows(self, now: Situation, part: int) -> bool:
        """Whether the clauses allow a jump or an escape that the rows offer, or a pass."""
        if part == END:
            return not self.jumpers_and_leavers(now)[0] and self._may_end(now, False)
        origin = self.grid.single(origin_of(part))
        if not origin & self._doubtful(now):
            return part & KIND != ESCAPE or bool(origin & self._may_have_exits(now))
        return self._some_row_is_allowed(now, origin_of(part), landing_of(part), 0, WAYS)

    def grey_fields(self, now: Situation) -> Fields:
        """At the stage PLACING."""
        grid = self.grid
        free, row = grid.fields & ~self.tokens(now), (grid.single(now.vacated), grid.nothing, grid.nothing)
        return free if self.grey_on.is_empty else free & self.grey_on.run(now, row, now.turn, False)

    def winner(self, now: Situation) -> int:
        """A seat, or NOBODY, if all colours are known. Seats are tried from the one that has just moved."""
        seat = now.turn - 1 if now.turn else self.players - 1
        stuck = self.wins_read_stuck and self.is_stuck(now)
        no_row = self.grid.nothing, self.grid.nothing, self.grid.nothing
        for _ in range(self.players):
            if self.escapes_to_win[size(now.pieces.troop(seat))] == 0:
                return seat
            if not self.other_wins.is_empty and self.other_wins.run(now, no_row, seat, stuck):
                return seat
            seat = self._next_seat(seat)
        return NOBODY

    def after(self, now: Situation, part: int) -> Situation:
        kind, origin, landing, pieces = part & KIND, origin_of(part), landing_of(part), now.pieces
        if kind == ESCAPE:
            return self._after_escape(now, origin)
        if kind == GREY:
            monkeys, greys, low, middle, high = pieces
            pieces = Pieces(monkeys, greys | self.grid.single(landing), low, middle, high)
            return pieces.at_rest(self._next_seat(now.turn))
        if kind <= STEP:
            pieces = pieces.after_jump(self.grid.both(part))
            if kind == JUMP and now.stage + 1 < self.chain:
                return Situation(pieces, now.turn, now.stage + 1, origin, landing, NOWHERE)
        elif 0 < now.stage < PLACING:
            origin, landing = now.last_origin, now.last_landing
        origin = origin if self.reads_last_origin else NOWHERE
        landing = landing if self.reads_last_landing else NOWHERE
        return Situation(pieces, self._next_seat(now.turn), 0, origin, landing, NOWHERE)

    @large_helper
    def has_jump_but_for_the_ban(self, now: Situation) -> bool:
        grid = self.grid
        for origin in places_in(now.pieces.monkeys | now.pieces.greys):
            for way in range(WAYS):
                over, landing = grid.row_from(self.tokens(now), origin, way)
                row = grid.single(origin), over, grid.single(landing) & grid.fields
                is_offered = bool(over) or (self.steps and landing != NOWHERE)
                if is_offered and not self.forbid_but_the_ban.run(now, row, now.turn, False):
                    return True
        return False

    def _after_escape(self, now: Situation, origin: int) -> Situation:
        field = self.grid.single(origin)
        left, colour = now.pieces.without(field), now.pieces.colour_on(field)
        was_last = colour < self.players and now.pieces.troop(colour) == field
        if size(left.greys) >= self.box or (was_last and not self.grey_after_win):
            return left.at_rest(self._next_seat(now.turn))
        if self.greys_read_the_move:
            return Situation(left, now.turn, PLACING, now.last_origin, now.last_landing, origin)
        return Situation(left, now.turn, PLACING, NOWHERE, NOWHERE, NOWHERE)

    def _next_seat(self, seat: int) -> int:
        return seat + 1 if seat + 1 < self.players else 0

    def _may_have_exits(self, now: Situation) -> Fields:
        return now.pieces.monkeys & self.monkey_exits | now.pieces.greys & self.grey_exits

    def _doubtful(self, now: Situation) -> Fields:
        always = now.pieces.monkeys & self.doubtful_monkeys | now.pieces.greys & self.doubtful_greys
        return always | self.grid.single(now.last_landing)

    def _sort_offered(self, now: Situation, origins: Array) -> Fields:
        """Fill in the origins of what the rows offer. All of it is legal, but for the origins returned."""
        grid, tokens, leavers = self.grid, self.tokens(now), self.grid.nothing
        movers = grid.single(now.last_landing) if now.stage else now.pieces.monkeys | now.pieces.greys
        ahead = grid.fields if self.steps and not now.stage else tokens
        for way in range(WAYS):
            out = grid.way_out(tokens, way)
            origins[way] = movers & rotated(ahead, -grid.steps[way]) & ~out
            leavers |= out
        origins[_OUT] = movers & leavers & self._may_have_exits(now)
        return self._doubtful(now)

    @large_helper
    def _sort_legal(self, now: Situation, origins: Array) -> None:
        doubtful = self._sort_offered(now, origins)
        for way in range(_SETS):
            for origin in places_in(origins[way] & doubtful):
                if not self._may_go(now, origin, way):
                    origins[way] ^= self.grid.single(origin)

    def _part(self, now: Situation, origin: int, way: int) -> int:
        if way == _OUT:
            return ESCAPE | origin << 8
        over, landing = self.grid.row_from(self.tokens(now), origin, way)
        return (JUMP if over else STEP) | origin << 8 | landing

    def _may_go(self, now: Situation, origin: int, way: int) -> bool:
        if way == _OUT:
            return self._some_row_is_allowed(now, origin, NOWHERE, 0, WAYS)
        return self._some_row_is_allowed(now, origin, -1, way, way + 1)

    @large_helper
    def _some_row_is_allowed(self, now: Situation, origin: int, to: int, first: int, end: int) -> bool:
        """Of those in a range of directions that end on the place `to`; or with -1, that end anywhere."""
        grid, field = self.grid, self.grid.single(origin)
        for way in range(first, end):
            over, landing = grid.row_from(self.tokens(now), origin, way)
            if to < 0 or (to == landing and (bool(over) or landing != NOWHERE)):
                recency = (origin == now.last_landing) * (1 + (landing == now.last_origin))
                entry = self.entries[int(bool(field & now.pieces.greys)), recency, origin, way, size(over)]
                row = field, over, grid.single(landing) & grid.fields
                if entry == _ALLOWED or (entry == _ASK and not self.forbid.run(now, row, now.turn, False)):
                    return True
        return False

    def _may_end(self, now: Situation, has_other_parts: bool) -> bool:
        """A chain may always stop. A grey is left out, or a turn passed, only if nothing else can be done."""
        if has_other_parts:
            return 0 < now.stage < PLACING
        return now.stage > 0 or (self.passing and self.has_jump_but_for_the_ban(now))


_kept_lister = lru_cache(maxsize=16)(Lister)


def lister_for(rules: Rules, players: int) -> Lister:
    return _kept_lister(rules, usual_seats(players), rules.layout.stones)


def lister_of(position: Position, rules: Rules) -> Lister:
    """A position that was typed may have its stones elsewhere than the rules do."""
    return _kept_lister(rules, position.seats, tuple(position.board.fields_of(Token.STONE)))
