"""The one search of bounded depth: alpha-beta for one seat, with all its rivals playing together against it.

The bot that searches asks it for a score. `solve` asks it only whether the score is WIN, and for that answer
the guesses at the horizon do not count.
"""

from collections.abc import Sequence

import numpy as np

from malpy.kernel.compiling import Array, entry, helper, large_helper
from malpy.kernel.lister import NOBODY, Lister, lister_of
from malpy.kernel.objects import Compiled
from malpy.kernel.running import Meter
from malpy.kernel.situations import PLACING, WORDS, Situation, get
from malpy.kernel.wide_words import hashed, room_for_a_list, size, wide_zeros
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.budget import Budget

WIN = 1 << 20  # and -WIN if a rival wins; a round that is stuck or void scores 0

_OPEN = 2 * WIN  # no score: the parts must be tried
_NOT_THE_ROOT = np.int64(-1)  # for a plain constant, Numba would try to compile `_search` anew
_MOVES_WORTH_NOTING = 2
_PARTS_SORTED = 3
_KINDS_OF_PART = 1021
_MOST_NOTES = 1 << 21
_ENDLESS = 1 << 62  # more fuel, or merit, than can ever be counted

# What stands between a seat and its win, as the guess at the horizon counts it.
_ESCAPE, _INLAND, _ALONE = 100, 12, 12
_READY_IN_TURN, _READY, _ABOUT_TO_WIN = 45, 25, 1000
_NOISE = 8

# With so many moves `left`, the score was found to be at least `least` and at most `most`.
_NOTE = np.dtype([(name, np.int32) for name in ("stamp", "left", "least", "most", "part")])
# Only the notes with the present `stamp` count. `salt` varies the guesses, and `fuel` counts situations down.
_TASK = np.dtype([(name, np.int64) for name in ("seat", "stamp", "salt", "fuel")])


class Searcher(Compiled):
    def __init__(self, lister: Lister, notes: int, meter: Meter) -> None:
        self.lister, self.meter = lister, meter
        self.task = np.zeros(4, _TASK)  # just one, in a cache line that no other thread shares
        slots, layout = 1 << notes.bit_length() - 1, lister.grid.layout
        self.noted, self.notes = wide_zeros(lister.grid.width, (slots, WORDS)), np.zeros(slots, _NOTE)
        # [is it the seat's turn, a hash of the part]: how often it has settled a situation.
        self.cutoffs = np.zeros((2, _KINDS_OF_PART), np.int64)
        self.void = lister.situations([])  # those that would end the round by recurring
        self.inland = lister.grid.word(f for f in layout.fields if min(map(f.steps_to, layout.rim)) > 1)

    def begin_a_move(self, seat: int, salt: int) -> None:
        """Forget all that was found before, so that it cannot bear on this move."""
        task = self.task[0]
        task.seat, task.stamp, task.salt = seat, task.stamp + 1, salt
        self.cutoffs[:] = 0

    @large_helper
    def best_part(self, now: Situation, fuel: int, deepest: int) -> tuple[int, int]:
        """And its score, looking ever deeper until the fuel is gone. If all lose, the slowest to do so."""
        task, best, score = self.task[0], 0, 0
        task.fuel = fuel
        for moves in range(1, deepest + 1):
            found, part = _search(self, now, moves, -WIN, WIN, best)
            best = part if found > -WIN or not best else best
            if task.fuel < 0:
                break
            score = found
            if abs(score) == WIN or (moves < deepest and self.lister.list_parts(now, room_for_a_list()) <= 1):
                break
        return best, score

    def score_at_a_glance(self, now: Situation, left: int, alpha: int) -> int:
        seat = self.task[0].seat
        if not now.stage:
            won = self.lister.winner(now)
            if won != NOBODY:
                return WIN if won == seat else -WIN
            for number in range(len(self.void)):
                if get(self.void, number) == now:
                    return 0
        if alpha >= WIN - 1 and self._is_too_late_to_win(now, seat, left):
            return WIN - 1
        return _OPEN if left else self._guess(now)

    def _is_too_late_to_win(self, now: Situation, seat: int, moves: int) -> bool:
        """A move has one escape at most."""
        lister, own = self.lister, now.pieces.troop(seat)
        if not lister.other_wins.is_empty:
            return moves == 0
        spare = moves - (now.stage == PLACING) - lister.escapes_to_win[size(own)]
        if spare == 0 and not now.stage and lister.chain == 1:
            return not own & lister.grid.ways_out(lister.tokens(now))
        return bool(spare < 0)

    def _guess(self, now: Situation) -> int:
        """How much nearer to a win the seat seems than its best-placed rival."""
        lister, task, tokens, own, rival = self.lister, self.task[0], self.lister.tokens(now), 0, WIN
        exits, alone = lister.grid.ways_out(tokens), ~lister.grid.near(tokens)
        for seat in range(lister.players):
            monkeys = now.pieces.troop(seat)
            needed, ready = lister.escapes_to_win[size(monkeys)], size(monkeys & exits)
            cost = _ESCAPE * needed + _INLAND * size(monkeys & self.inland) + _ALONE * size(monkeys & alone)
            cost -= _READY * min(ready, 2, needed)
            if ready and seat == now.turn:
                cost -= _ABOUT_TO_WIN if needed == 1 else _READY_IN_TURN
            own, rival = (cost, rival) if seat == task.seat else (own, min(rival, cost))
        return int(rival - own + hashed(hashed(tokens) ^ task.salt) % _NOISE)


class ForcedWins(Searcher):
    """Decides, for positions with the seats and the stones of `like`, whether a seat can force a win."""

    def __init__(self, like: Position, rules: Rules, deepest: int) -> None:
        super().__init__(lister_of(like, rules), min(_MOST_NOTES, 8**deepest), Meter(lambda _: None))
        self._stamps: dict[tuple[int, tuple[Position, ...]], int] = {}
        self.wins(like, 1, 0, (), Budget())  # compiles it

    def wins(
        self, position: Position, seat: int, moves: int, void: Sequence[Position], budget: Budget
    ) -> bool:
        """Within so many moves, if coming to one of `void` ends the round. Each situation is a step."""
        budget.check(0)
        self.void, self.meter = self.lister.situations(void), Meter(budget.check)
        self.task[0] = seat - 1, self._stamps.setdefault((seat, (*void,)), len(self._stamps) + 1), 0, _ENDLESS
        is_won = self._is_won(self.lister.situations([position]), moves)
        budget.spend(int(self.meter.untold[0]))
        return is_won

    @entry
    def _is_won(self, situation: Array, moves: int) -> bool:
        return _search(self, get(situation, 0), moves, WIN - 1, WIN, 0)[0] == WIN


@large_helper
def _search(
    search: Searcher, now: Situation, left: int, alpha: int, beta: int, favourite: int
) -> tuple[int, int]:
    """The seat's score with so many moves left, or a bound on it beyond `alpha` or `beta`; and the best part.

    At the root, `favourite` is a part to try first, or 0. If the fuel runs out, it gives the best so far.
    """
    lister, task = search.lister, search.task[0]
    task.fuel -= 1
    search.meter.spend(1)
    score = search.score_at_a_glance(now, left, alpha) if task.fuel >= 0 else -WIN
    if score != _OPEN:
        return score, 0
    best, slot = max(0, favourite), now.hash() & len(search.notes) - 1
    note = search.notes[slot]
    if left >= _MOVES_WORTH_NOTING and note.stamp == task.stamp and get(search.noted, slot) == now:
        # A win that was found with more moves may need them all.
        has_least = note.left <= left if note.least == WIN else note.left >= left
        if favourite == _NOT_THE_ROOT and has_least and note.least >= beta:
            return int(np.int64(note.least)), 0
        if favourite == _NOT_THE_ROOT and note.left >= left and note.most <= alpha:
            return int(np.int64(note.most)), 0
        best = best or note.part
    parts, is_own = room_for_a_list(), now.turn == task.seat
    count, cutoffs = lister.list_parts(now, parts), search.cutoffs[int(is_own)]
    if not count:
        return 0, 0
    score = -WIN - 1 if is_own else WIN + 1
    for n in range(count):
        part = _next_part(parts, n, count, best, cutoffs)
        later, best = lister.after(now, part), best if n else part
        low, high = (max(alpha, score), beta) if is_own else (alpha, min(beta, score))
        found = _search(search, later, left - (later.stage == 0), low, high, int(_NOT_THE_ROOT))[0]
        if task.fuel < 0:
            return score, best
        if found > score if is_own else found < score:
            score, best = found, part
        if score >= beta if is_own else score <= alpha:
            cutoffs[best % _KINDS_OF_PART] += left * left
            break
    if left >= _MOVES_WORTH_NOTING:
        note.stamp, note.left, note.part = task.stamp, left, best
        note.least, note.most = score if score > alpha else -_OPEN, score if score < beta else _OPEN
        now.put(search.noted, slot)
    return score, best


@helper
def _next_part(parts: Array, tried: int, count: int, favourite: int, cutoffs: Array) -> int:
    """The favourite is tried first, and then those that have settled most."""
    best, most = tried, -1
    for n in range(tried, count if tried < _PARTS_SORTED else 0):
        merit = _ENDLESS if parts[n] == favourite else cutoffs[parts[n] % _KINDS_OF_PART]
        if merit > most:
            best, most = n, merit
    part: int = parts[best]
    parts[best] = parts[tried]
    return part
