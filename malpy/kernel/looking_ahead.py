"""The one search of bounded depth: alpha-beta for one seat, with all its rivals playing together against it.

The bot that searches asks it for a score. `solve` asks it only whether the score is WIN, and for that answer
the guesses at the horizon do not count. It keeps its own stack, so that it can be stopped and resumed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry, helper, large_helper
from malpy.kernel.encoding import Encoding
from malpy.kernel.grid import Fields, near, ways_out
from malpy.kernel.lister import NOBODY, Lister, after, list_parts, tokens_in, winner
from malpy.kernel.references import by_reference
from malpy.kernel.situations import PLACING, WORDS, Situation, get, hash_of, is_at, put, troop
from malpy.kernel.wide_words import hashed, size, wide_zeros
from malpy.model.position import Position
from malpy.support.budget import Budget

WIN = 1 << 20  # and -WIN if a rival wins; a round that is stuck or void scores 0
DEEPEST = 100

_OPEN = 2 * WIN  # no score: the parts must be tried
_AT_LEAST, _AT_MOST = 1, 2
_MOVES_WORTH_NOTING = 2
_PARTS_SORTED = 3
_KINDS_OF_PART = 1021
_MOST_NOTES = 1 << 21
_SITUATIONS_AT_A_TIME = 300_000

# What stands between a seat and its win, as the guess at the horizon counts it.
_ESCAPE, _INLAND, _ALONE = 100, 12, 12
_READY_IN_TURN, _READY, _ABOUT_TO_WIN = 45, 25, 1000
_NOISE = 8


def _record(names: str, kind: type = np.int64) -> np.dtype[np.void]:
    return np.dtype([(name, kind) for name in names.split()])


# `left` is the number of moves that may still be made. Each `score` is for the seat that searches.
_FRAME = _record("left alpha beta score part tried count slot")
_NOTE = _record("stamp left score bound part", np.int32)
# Only the notes with the present `stamp` count. `salt` varies the guesses, and `fuel` counts situations down.
_TASK = _record("seat stamp salt fuel ply")


@by_reference
class Searcher(NamedTuple):
    task: Array  # just one
    path: Array  # [ply]: a situation
    frames: Array  # [ply]
    parts: Array  # [ply, n]
    noted: Array  # [slot]: a situation
    notes: Array  # [slot]: what is known of it
    cutoffs: Array  # [is it the seat's turn, a hash of the part]: how often it has settled a situation
    void: Array  # the situations that would end the round by recurring
    inland: Fields


def searcher(encoding: Encoding, notes: int) -> Searcher:
    plies, width, layout = (DEEPEST + 1) * (encoding.rules.chain + 1), encoding.width, encoding.layout
    shore = {field for field in layout.fields for edge in layout.rim if field.steps_to(edge) <= 1}
    return Searcher(
        task=np.zeros(4, _TASK),  # so many that no other thread's shares its cache line
        path=wide_zeros(width, WORDS * plies),
        frames=np.zeros(plies, _FRAME),
        parts=np.empty((plies, encoding.most_parts), np.int64),
        noted=wide_zeros(width, WORDS << notes.bit_length() - 1),
        notes=np.zeros(1 << notes.bit_length() - 1, _NOTE),
        cutoffs=np.zeros((2, _KINDS_OF_PART), np.int64),
        void=wide_zeros(width, 0),
        inland=encoding.places.compiled(set(layout.fields) - shore),
    )


class ForcedWins:
    """Decides, for positions of one encoding, whether a seat can force a win."""

    def __init__(self, encoding: Encoding, deepest: int) -> None:
        self._encoding, self._searcher = encoding, searcher(encoding, min(_MOST_NOTES, 8**deepest))
        self._stamps: dict[tuple[int, tuple[Position, ...]], int] = {}
        _prove(encoding.lister, self._searcher, -1)  # compiles it

    def wins(
        self, position: Position, seat: int, moves: int, void: Sequence[Position], budget: Budget
    ) -> bool:
        """Within so many moves, if coming to one of `void` ends the round. Each situation is a step."""
        search, task = self._searcher._replace(void=self._encoding.situations(void)), self._searcher.task[0]
        search.path[:WORDS] = self._encoding.situations([position])
        task["seat"], task["stamp"] = (
            seat - 1,
            self._stamps.setdefault((seat, (*void,)), len(self._stamps) + 1),
        )
        is_done = False
        while not is_done:
            budget.check(0)
            task["fuel"] = _SITUATIONS_AT_A_TIME
            is_done, moves = _prove(self._encoding.lister, search, moves), -1
            budget.spend(_SITUATIONS_AT_A_TIME - int(task["fuel"]))
        return bool(search.frames[0]["score"] == WIN)


@entry
def _prove(lister: Lister, search: Searcher, moves: int) -> bool:
    """With `moves` below 0, go on where the fuel ran out."""
    if moves >= 0:
        _begin(search, moves, WIN - 1, 0)
    return _advance(lister, search)


@helper
def begin_a_move(search: Searcher, seat: int, salt: int) -> None:
    """Forget all that was found before, so that it cannot bear on this move."""
    task = search.task[0]
    task.seat, task.stamp, task.salt = seat, task.stamp + 1, salt
    for kind in range(_KINDS_OF_PART):
        search.cutoffs[0, kind] = search.cutoffs[1, kind] = 0


@large_helper
def best_part(lister: Lister, search: Searcher, now: Situation, fuel: int, deepest: int) -> tuple[int, int]:
    """And its score, looking ever deeper until the fuel is gone. If all lose, the slowest to do so."""
    put(search.path, 0, now)
    search.task[0].fuel, root, part, score = fuel, search.frames[0], 0, 0
    for moves in range(1, deepest + 1):
        _begin(search, moves, -WIN, part)
        is_done = _advance(lister, search)
        if root.score > -WIN or not part:
            part = root.part
        score = root.score if is_done else score
        if not is_done or abs(score) == WIN or root.count <= 1:
            break
    return part, score


@helper
def _begin(search: Searcher, moves: int, alpha: int, first_to_try: int) -> None:
    root = search.frames[0]
    search.task[0].ply, root.left, root.alpha, root.beta, root.part = 0, moves, alpha, WIN, first_to_try


@large_helper
def _advance(lister: Lister, search: Searcher) -> bool:
    """True once the first frame has its score, and False if the fuel runs out before."""
    task, frames = search.task[0], search.frames
    ply = task.ply
    while task.fuel > 0:
        task.fuel -= 1
        now = get(search.path, ply)
        score = _enter(lister, search, now, ply)
        while score != _OPEN:
            frames[ply].score = score
            if ply == 0:
                return True
            ply -= 1
            now = get(search.path, ply)
            score = _take_score(search, now, ply, score)
        frame, child, is_own = frames[ply], frames[ply + 1], now.turn == task.seat
        now = after(lister, now, _next_part(search, ply, is_own))
        child.left, child.part = frame.left - (now.stage == 0), 0
        child.alpha = max(frame.alpha, frame.score) if is_own else frame.alpha
        child.beta = frame.beta if is_own else min(frame.beta, frame.score)
        ply += 1
        put(search.path, ply, now)
    task.ply = ply
    return False


@helper
def _enter(lister: Lister, search: Searcher, now: Situation, ply: int) -> int:
    """The score, or a bound on it that lies outside the frame's window. Or else list the parts."""
    task, frame = search.task[0], search.frames[ply]
    if not now.stage:
        won = winner(lister, now)
        if won != NOBODY:
            return WIN if won == task.seat else -WIN
        for number in range(len(search.void) // WORDS):
            if is_at(search.void, number, now):
                return 0
    if frame.alpha >= WIN - 1 and _is_too_late_to_win(lister, now, task.seat, frame.left):
        return WIN - 1
    if frame.left == 0:
        return _guess(lister, search, now)
    if frame.left >= _MOVES_WORTH_NOTING:
        frame.slot = hash_of(now) & len(search.notes) - 1
        note = search.notes[frame.slot]
        if note.stamp == task.stamp and is_at(search.noted, frame.slot, now):
            # A win that was found with more moves may need them all.
            has_least = note.left <= frame.left if note.score == WIN else note.left >= frame.left
            is_high = note.bound & _AT_LEAST and has_least and note.score >= frame.beta
            is_low = note.bound & _AT_MOST and note.left >= frame.left and note.score <= frame.alpha
            if ply and (is_high or is_low):
                return int(np.int64(note.score))
            frame.part = frame.part or note.part
    frame.count, frame.tried = list_parts(lister, now, search.parts[ply]), 0
    frame.score = -WIN - 1 if now.turn == task.seat else WIN + 1
    return _OPEN if frame.count else 0


@helper
def _is_too_late_to_win(lister: Lister, now: Situation, seat: int, moves: int) -> bool:
    """A move has one escape at most."""
    if len(lister.other_wins.code):
        return moves == 0
    own = troop(now.pieces, seat)
    spare = moves - (now.stage == PLACING) - lister.escapes_to_win[size(own)]
    if spare == 0 and not now.stage and lister.chain == 1:
        return not own & ways_out(lister.grid, tokens_in(lister, now))
    return bool(spare < 0)


@helper
def _next_part(search: Searcher, ply: int, is_own: bool) -> int:
    """The part that was best here before, and then those that have settled most, are tried first."""
    frame, parts, cutoffs = search.frames[ply], search.parts[ply], search.cutoffs[int(is_own)]
    best, most = frame.tried, -1
    for n in range(frame.tried, frame.count if frame.tried < _PARTS_SORTED else 0):
        merit = 1 << 62 if parts[n] == frame.part else cutoffs[parts[n] % _KINDS_OF_PART]
        if merit > most:
            best, most = n, merit
    part: int = parts[best]
    parts[best], parts[frame.tried] = parts[frame.tried], part
    frame.part, frame.tried = frame.part if frame.tried else part, frame.tried + 1
    return part


@helper
def _take_score(search: Searcher, now: Situation, ply: int, score: int) -> int:
    """That of the part last tried. Gives the situation's own, if no other part need be tried."""
    task, frame = search.task[0], search.frames[ply]
    is_own = now.turn == task.seat
    if score > frame.score if is_own else score < frame.score:
        frame.score, frame.part = score, search.parts[ply, frame.tried - 1]
    if frame.score >= frame.beta if is_own else frame.score <= frame.alpha:
        search.cutoffs[int(is_own), frame.part % _KINDS_OF_PART] += frame.left * frame.left
    elif frame.tried < frame.count:
        return _OPEN
    if frame.left >= _MOVES_WORTH_NOTING:
        note = search.notes[frame.slot]
        note.stamp, note.left, note.score, note.part = task.stamp, frame.left, frame.score, frame.part
        note.bound = _AT_LEAST * (frame.score > frame.alpha) + _AT_MOST * (frame.score < frame.beta)
        put(search.noted, frame.slot, now)
    return int(frame.score)


@helper
def _guess(lister: Lister, search: Searcher, now: Situation) -> int:
    """How much nearer to a win the seat seems than its best-placed rival."""
    tokens, task, own, rival = tokens_in(lister, now), search.task[0], 0, WIN
    exits, alone = ways_out(lister.grid, tokens), ~near(lister.grid, tokens)
    for seat in range(lister.players):
        monkeys = troop(now.pieces, seat)
        needed, ready = lister.escapes_to_win[size(monkeys)], size(monkeys & exits)
        cost = _ESCAPE * needed + _INLAND * size(monkeys & search.inland) + _ALONE * size(monkeys & alone)
        cost -= _READY * min(ready, 2, needed)
        if ready and seat == now.turn:
            cost -= _ABOUT_TO_WIN if needed == 1 else _READY_IN_TURN
        own, rival = (cost, rival) if seat == task.seat else (own, min(rival, cost))
    return int(rival - own + hashed(hashed(tokens) ^ task.salt) % _NOISE)
