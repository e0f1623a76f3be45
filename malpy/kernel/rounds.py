"""Rounds between the built-in bots, from the empty board to the end; or just one bot's next step."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from malpy.kernel.bots import KINDS, Bots, chosen_part, follow, place, set_up
from malpy.kernel.compiling import Array, entry, helper, large_helper
from malpy.kernel.dice import seed_dice
from malpy.kernel.encoding import encoding_for
from malpy.kernel.grid import MOST_ROWS, SHORT
from malpy.kernel.lister import NOBODY, Lister, after, is_stuck, list_parts, random_part, winner
from malpy.kernel.looking_ahead import searcher
from malpy.kernel.references import by_reference
from malpy.kernel.running import meter_for, spend
from malpy.kernel.situations import (
    FACE_DOWN,
    Situation,
    SituationSet,
    at_rest,
    clear,
    get,
    number_if_in,
    number_in,
    situation_set,
)
from malpy.kernel.wide_words import scratch, wide_array, wide_zeros
from malpy.model.match import Match
from malpy.model.move import Move, Place
from malpy.model.placement import Placement
from malpy.model.position import usual_seats
from malpy.model.rules import Rules
from malpy.model.traits import Trait

# A round's ending is the winner's seat or one of these, plus MOVE for each move that was made.
STUCK, REPEATED, CUT_SHORT = range(6, 9)
# One of these may be added to the last two: nobody can ever win, or a short search cannot tell.
DEAD, MAYBE_DEAD = 16, 32
MOVE = 64

_MOVES_TO_FIND_A_WIN = 1000
_LARGEST_DEAD_REGION = 30_000
_MOST_NOTES = 1 << 18


@by_reference
class _Referee(NamedTuple):
    first_places: Array
    first_colours: Array
    most_moves: int
    repetition: int
    seen: SituationSet
    times_seen: Array
    region: SituationSet
    # Whether every win that can follow is still found if this is forgotten.
    may_forget_the_ban: bool
    may_forget_the_turn: bool
    log: Array  # if it has room: each part that is made, the last of a move negated


class BotRounds:
    """`bots` has a kind and a budget for each seat. One of these serves one thread.

    `listener` is called now and then, and may raise to stop the play.
    """

    def __init__(
        self, rules: Rules, bots: Sequence[tuple[str, int]], most_moves: int, listener: Callable[[int], None]
    ) -> None:
        self._encoding = encoding = encoding_for(rules, usual_seats(len(bots)))
        empty, width = Placement.begin(rules, encoding.seats), encoding.width
        places, colours = self._placement(empty)
        kinds = ["lookahead" if kind == "forgetful" and rules.faces_up else kind for kind, _ in bots]
        budgets = [budget for _, budget in bots]
        self._bots = Bots(
            kinds=np.array(list(map(KINDS.index, kinds))),
            budgets=np.array(budgets),
            places=places.copy(),
            colours=colours.copy(),
            owned=sum(map(len, empty.hands)),
            hands_are_mixed=rules.crazy,
            placed_by=wide_zeros(width, len(bots)),
            dice=np.zeros(16, np.uint64),  # so long that no other thread's shares its cache line
            search=searcher(encoding, min(_MOST_NOTES, 1 + max(budgets)), meter_for(listener)),
            stakes=np.zeros((FACE_DOWN + 1, 2)),
            merits=np.zeros((width, 2), np.int64),
        )
        seen = situation_set(width, most_moves + 1 if rules.repetition else 0)
        self._referee = _Referee(
            first_places=places,
            first_colours=colours,
            most_moves=most_moves,
            repetition=min(rules.repetition, most_moves + 2),
            seen=seen,
            times_seen=np.zeros(seen.room + 1, np.int64),
            region=situation_set(width, _LARGEST_DEAD_REGION + MOST_ROWS),
            may_forget_the_ban=rules.has(Trait.PRINTED_BAN)
            and not (rules.has_passing or rules.reads("stuck")),
            may_forget_the_turn=not any(clause.reads_turn for clause in rules.clauses),
            log=np.zeros(0, np.int64),
        )

    def endings(self, seed: int, numbers: range) -> Array:
        return self._play(self._referee, seed, numbers)

    def steps(self, seed: int, number: int) -> tuple[list[Place], list[Move], int]:
        """One round's placement, its moves and its ending."""
        log = np.zeros(self._referee.most_moves * (self._encoding.rules.chain + 1), np.int64)
        [ending] = self._play(self._referee._replace(log=log), seed, range(number, number + 1)).tolist()
        moves = np.split(abs(log), np.flatnonzero(log < 0) + 1)[:-1]
        placed = [self._placed(step) for step in range(len(self._bots.colours))]
        return placed, [self._encoding.move(parts.tolist()) for parts in moves], ending

    def next_step(self, match: Match, seed: int) -> Place | Move:
        """That of the seat whose turn it is, in a round that began with its placement and is going on."""
        encoding, bots, stage, step = self._encoding, self._bots, match.stage, -1
        if isinstance(stage, Placement):
            (bots.places[:], bots.colours[:]), step = self._placement(stage), len(stage.placed)
        else:
            seats = range(1, len(encoding.seats) + 1)
            hands = [encoding.places.bits(at for at, by in stage.placed_by if by == seat) for seat in seats]
            bots.placed_by[:] = wide_array(encoding.width, [hands], len(hands))
        parts = np.zeros(encoding.rules.chain + 1, np.int64)
        _choose(encoding.lister, bots, encoding.situations([match.position]), step, np.uint64(seed), parts)
        return self._placed(step) if step >= 0 else encoding.move(parts.tolist())

    def _play(self, referee: _Referee, seed: int, numbers: range) -> Array:
        endings = np.zeros(len(numbers), np.int64)
        _play(self._encoding.lister, self._bots, referee, np.uint64(seed), numbers.start, endings)
        return endings

    def _placement(self, so_far: Placement) -> tuple[Array, Array]:
        hands, made = [sorted(hand) for hand in so_far.hands], [step for _, step in so_far.placed]
        fields = dict.fromkeys([*(step.field for step in made), *so_far.rules.start_fields])
        turns = range(len(made), len(made) + sum(map(len, hands)))
        colours = [
            *(step.colour for step in made),
            *(hands[n % len(hands)].pop() for n in turns),
            *so_far.ownerless,
        ]
        places = [self._encoding.places.of[field] for field in fields]
        return np.array(places), np.array(list(map(self._encoding.colours.index, colours)))

    def _placed(self, step: int) -> Place:
        colour, place = self._bots.colours[step], self._bots.places[step]
        return Place(self._encoding.colours[colour], self._encoding.places.field[place])


@entry
def _choose(lister: Lister, bots: Bots, situation: Array, step: int, seed: np.uint64, parts: Array) -> None:
    seed_dice(bots.dice, seed, 0)
    if step >= 0:
        place(lister, bots, step)
        return
    now = get(situation, 0)
    for n in range(len(parts)):
        parts[n] = chosen_part(lister, bots, now)
        follow(lister, bots, parts[n])
        now = after(lister, now, parts[n])
        if not now.stage:
            return


@entry
def _play(lister: Lister, bots: Bots, referee: _Referee, seed: np.uint64, first: int, endings: Array) -> None:
    for index in range(len(endings)):
        seed_dice(bots.dice, seed, first + index)
        for n in range(len(bots.places)):
            bots.places[n] = referee.first_places[n]
        for n in range(len(bots.colours)):
            bots.colours[n] = referee.first_colours[n]
        for step in range(len(bots.colours)):
            place(lister, bots, step)
        ending, moves, end = _round(lister, bots, referee, set_up(lister, bots))
        if ending == REPEATED:  # only its last position is left to judge
            clear(referee.seen)
        if ending >= REPEATED and not _random_play_wins(lister, bots.dice, referee, end):
            # The rough search has far fewer situations, and can prove a round dead but not alive.
            deadness = _deadness(lister, referee, end, True)
            spend(bots.search.meter, referee.region.size[0])
            ending += deadness if deadness == DEAD else _deadness(lister, referee, end, False)
        endings[index] = ending + MOVE * moves


@helper
def _round(lister: Lister, bots: Bots, referee: _Referee, now: Situation) -> tuple[int, int, Situation]:
    clear(referee.seen)
    moves = logged = 0
    while True:
        if not now.stage:
            won = winner(lister, now)
            if won != NOBODY:
                return won, moves, now
            if referee.repetition and _count(referee, now) >= referee.repetition:
                return REPEATED, moves, now
            if moves == referee.most_moves:
                return STUCK if is_stuck(lister, now) else CUT_SHORT, moves, now
        spend(bots.search.meter, 1)
        part = chosen_part(lister, bots, now)
        if not part:
            return STUCK, moves, now
        follow(lister, bots, part)
        now = after(lister, now, part)
        moves += not now.stage
        if len(referee.log):
            referee.log[logged], logged = part if now.stage else -part, logged + 1


@helper
def _count(referee: _Referee, now: Situation) -> int:
    """One more occurrence, and give how many there have been."""
    known = referee.seen.size[0]
    number = number_in(referee.seen, now)
    times: int = 1 if number > known else referee.times_seen[number] + 1
    referee.times_seen[number] = times
    return times


@helper
def _would_repeat(referee: _Referee, now: Situation) -> bool:
    """A loop on the way to a win could be cut out, so only the round's history can void that way."""
    number = number_if_in(referee.seen, now) if referee.repetition else 0
    return bool(number and referee.times_seen[number] + 1 >= referee.repetition)


@large_helper
def _random_play_wins(lister: Lister, dice: Array, referee: _Referee, end: Situation) -> bool:
    now = end
    for _ in range(_MOVES_TO_FIND_A_WIN):
        part = random_part(lister, now, dice)
        now = after(lister, now, part) if part else end
        if not now.stage and winner(lister, now) != NOBODY:
            return True
        now = end if _would_repeat(referee, now) else now
    return False


@large_helper
def _deadness(lister: Lister, referee: _Referee, end: Situation, is_rough: bool) -> int:
    """DEAD if moves go on, but nothing that can follow is won. A rough search forgets what it may."""
    region, parts, visited = referee.region, scratch(SHORT, MOST_ROWS), 0
    clear(region)
    number_in(region, end)
    while visited < region.size[0] <= _LARGEST_DEAD_REGION:
        visited += 1
        now = get(region.members, visited)
        if not now.stage and winner(lister, now) != NOBODY:
            return 0
        is_void = visited > 1 and not is_rough and _would_repeat(referee, now)
        for n in range(0 if is_void else list_parts(lister, now, parts)):
            later = after(lister, now, parts[n])
            if is_rough and not later.stage and referee.may_forget_the_ban:
                later = at_rest(later.pieces, 0 if referee.may_forget_the_turn else later.turn)
            number_in(region, later)
    return MAYBE_DEAD if visited < region.size[0] else 0 if is_stuck(lister, end) else DEAD
