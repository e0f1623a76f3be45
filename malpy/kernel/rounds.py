"""Rounds between the built-in bots, from the empty board to the end; or just one bot's next step."""

from collections.abc import Callable, Sequence

import numpy as np

from malpy.kernel.bots import Bots
from malpy.kernel.compiling import Array, entry, large_helper
from malpy.kernel.lister import NOBODY
from malpy.kernel.objects import Compiled
from malpy.kernel.running import Meter
from malpy.kernel.situations import Situation, SituationSet, get
from malpy.kernel.wide_words import LONGEST_LIST, room_for_a_list, wide_array
from malpy.model.match import Match
from malpy.model.move import Move, Place
from malpy.model.placement import Placement
from malpy.model.rules import Rules
from malpy.model.traits import Trait

# A round's ending is the winner's seat or one of these, plus MOVE for each move that was made.
STUCK, REPEATED, CUT_SHORT = range(6, 9)
# One of these may be added to the last two: nobody can ever win, or a short search cannot tell.
DEAD, MAYBE_DEAD = 16, 32
MOVE = 64

_MOVES_TO_FIND_A_WIN = 1000
_LARGEST_DEAD_REGION = 30_000


class BotRounds(Compiled):
    """`bots` has a kind and a budget for each seat. `listener` is called now and then, and may raise."""

    def __init__(
        self, rules: Rules, bots: Sequence[tuple[str, int]], most_moves: int, listener: Callable[[int], None]
    ) -> None:
        self.bots = Bots(rules, bots, Meter(listener))
        self.lister, self.most_moves = self.bots.lister, most_moves
        self.first_places, self.first_colours = self.bots.places.copy(), self.bots.colours.copy()
        self.repetition = min(rules.repetition, most_moves + 2)
        self.seen = SituationSet(self.lister.grid.width, most_moves + 1 if rules.repetition else 0)
        self.times_seen = np.zeros(len(self.seen.members), np.int64)
        self.region = SituationSet(self.lister.grid.width, _LARGEST_DEAD_REGION + LONGEST_LIST)
        # Whether every win that can follow is still found if this is forgotten.
        self.may_forget_the_ban = rules.has(Trait.PRINTED_BAN) and not (
            rules.has_passing or rules.reads("stuck")
        )
        self.may_forget_the_turn = not any(clause.reads_turn for clause in rules.clauses)

    def endings(self, seed: int, numbers: range) -> list[int]:
        endings = np.zeros(len(numbers), np.int64)
        self._play(np.uint64(seed), numbers.start, endings, np.zeros(0, np.int64))
        return endings.tolist()

    def steps(self, seed: int, number: int) -> tuple[list[Place | Move], int]:
        """One round's placement and moves, and its ending."""
        ending, log = np.zeros(1, np.int64), np.zeros(self.most_moves * (self.lister.chain + 1), np.int64)
        self._play(np.uint64(seed), number, ending, log)
        placed, moves = range(len(self.first_colours)), np.split(abs(log), np.flatnonzero(log < 0) + 1)[:-1]
        return [*map(self._placed, placed), *map(self.lister.move, moves)], int(ending[0])

    def next_step(self, match: Match, seed: int) -> Place | Move:
        """That of the seat whose turn it is, in a round that began with its placement and is going on."""
        lister, stage, step = self.lister, match.stage, -1
        if isinstance(stage, Placement):
            self.bots.take_over(stage)
            step = len(stage.placed)
        else:
            seats = range(1, lister.players + 1)
            hands = [lister.grid.bits(at for at, by in stage.placed_by if by == seat) for seat in seats]
            [self.bots.placed_by] = wide_array(lister.grid.width, [hands], len(hands))
        parts = np.zeros(lister.chain + 1, np.int64)
        self._choose(lister.situations([match.position]), step, np.uint64(seed), parts)
        return self._placed(step) if step >= 0 else lister.move(parts.tolist())

    def _placed(self, step: int) -> Place:
        colour, place = self.bots.colours[step], self.bots.places[step]
        return Place(self.lister.colours[colour], self.lister.grid.field_at[place])

    @entry
    def _choose(self, situation: Array, step: int, seed: np.uint64, parts: Array) -> None:
        self.bots.dice.seed(seed, 0)
        if step >= 0:
            self.bots.place(step)
            return
        now = get(situation, 0)
        for n in range(len(parts)):
            parts[n] = self.bots.chosen_part(now)
            now = self.lister.after(now, parts[n])
            if not now.stage:
                return

    @entry
    def _play(self, seed: np.uint64, first: int, endings: Array, log: Array) -> None:
        """If `log` has room, it gets each part that is made, the last of a move negated."""
        bots = self.bots
        for index in range(len(endings)):
            bots.dice.seed(seed, first + index)
            for n, place in enumerate(self.first_places):
                bots.places[n] = place
            for n, colour in enumerate(self.first_colours):
                bots.colours[n] = colour
            for step in range(len(bots.colours)):
                bots.place(step)
            ending, moves, end = self._round(bots.set_up().at_rest(0), log)
            bots.meter.spend(moves + len(bots.colours))
            if ending == REPEATED:  # only its last position is left to judge
                self.seen.clear()
            if ending >= REPEATED and not self._random_play_wins(end):
                # The rough search has far fewer situations, and can prove a round dead but not alive.
                ending += DEAD if self._deadness(end, True) == DEAD else self._deadness(end, False)
            endings[index] = ending + MOVE * moves

    def _round(self, now: Situation, log: Array) -> tuple[int, int, Situation]:
        self.seen.clear()
        moves = logged = 0
        while True:
            if not now.stage:
                won = self.lister.winner(now)
                if won != NOBODY:
                    return won, moves, now
                if self.repetition and self._count(now) >= self.repetition:
                    return REPEATED, moves, now
                if moves == self.most_moves:
                    return STUCK if self.lister.is_stuck(now) else CUT_SHORT, moves, now
            part = self.bots.chosen_part(now)
            if not part:
                return STUCK, moves, now
            now = self.lister.after(now, part)
            moves += not now.stage
            if len(log):
                log[logged], logged = part if now.stage else -part, logged + 1

    def _count(self, now: Situation) -> int:
        """One more occurrence, and give how many there have been."""
        known, number = self.seen.size[0], self.seen.add(now)
        self.times_seen[number] = 1 if number > known else self.times_seen[number] + 1
        return int(self.times_seen[number])

    def _would_repeat(self, now: Situation) -> bool:
        """A loop on the way to a win could be cut out, so only the round's history can void that way."""
        number = self.seen.number_of(now) if self.repetition else 0
        return bool(number and self.times_seen[number] + 1 >= self.repetition)

    @large_helper
    def _random_play_wins(self, end: Situation) -> bool:
        now = end
        for _ in range(_MOVES_TO_FIND_A_WIN):
            part = self.lister.random_part(now, self.bots.dice)
            now = self.lister.after(now, part) if part else end
            if not now.stage and self.lister.winner(now) != NOBODY:
                return True
            now = end if self._would_repeat(now) else now
        return False

    @large_helper
    def _deadness(self, end: Situation, is_rough: bool) -> int:
        """DEAD if moves go on, but nothing that can follow is won. A rough search forgets what it may."""
        lister, region, parts, visited = self.lister, self.region, room_for_a_list(), 0
        region.clear()
        region.add(end)
        while visited < region.size[0] <= _LARGEST_DEAD_REGION:
            self.bots.meter.spend(1)
            visited += 1
            now = get(region.members, visited)
            if not now.stage and lister.winner(now) != NOBODY:
                return 0
            is_void = visited > 1 and not is_rough and self._would_repeat(now)
            for n in range(0 if is_void else lister.list_parts(now, parts)):
                later = lister.after(now, parts[n])
                if is_rough and not later.stage and self.may_forget_the_ban:
                    later = later.pieces.at_rest(0 if self.may_forget_the_turn else later.turn)
                region.add(later)
        return MAYBE_DEAD if visited < region.size[0] else 0 if lister.is_stuck(end) else DEAD
