"""The tables of one run: who sits at which, how the rounds are shared out, and what they add up to."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from statistics import fmean

from malpy.explore.intervals import Rate
from malpy.explore.simulation.bots import Bot, BotInFile, seated
from malpy.explore.simulation.ladder import RUNGS, Ladder, Rung
from malpy.explore.simulation.outcomes import outcomes_of
from malpy.explore.simulation.playing import BotTable, RoundTally
from malpy.explore.simulation.simulation import Simulation
from malpy.model.rules import Rules
from malpy.support.budget import Progress
from malpy.support.work_units import results_of

# The largest piece of work takes about as long as so many random rounds.
_COST_OF_A_PIECE = 20_000


@dataclass
class BotTables:
    """All tables play side by side, so that a run that is stopped has as many rounds of each.

    Adding tables gives a function that reads their result so far.
    """

    rounds: int
    seed: int
    max_moves: int
    done: int = 0
    tallies: dict[BotTable, RoundTally] = field(default_factory=dict)
    # How the names of a table's records begin. The duels of a ladder save none.
    names: dict[BotTable, str] = field(default_factory=dict)

    def simulation(
        self, rule_sets: Sequence[Rules], bots: tuple[Bot, ...], name: str
    ) -> Callable[[], Simulation]:
        sides = [self._add(rules, bots) for rules in rule_sets]
        self.names |= zip(sides, [f"{name}a-", f"{name}b-"] if len(sides) > 1 else [name], strict=True)

        def result() -> Simulation:
            first, *second = (outcomes_of(side, self.tallies[side]) for side in sides)
            against, names = second[0] if second else None, tuple(bot.name for bot in bots)
            return Simulation(
                self.done, names, self.seed, self.max_moves, first, against, self.done < self.rounds
            )

        return result

    def ladder(self, rules: Rules, players: int | None, name: str) -> Callable[[], Ladder]:
        seatings = [seated(bot, players) for bot in RUNGS]
        alone = [
            self.simulation([rules], bots, f"{name}{bots[0].name.replace(':', '-')}-") for bots in seatings
        ]
        duels = [
            [self._add(rules, (*low[:n], high[n], *low[n + 1 :]), len(low)) for n in range(len(low))]
            for low, high in pairwise(seatings)
        ]

        def result() -> Ladder:
            rungs = [Rung(alone[0]())]
            for simulation, tables in zip(alone[1:], duels, strict=True):
                played = won = own = 0
                for seat, table in enumerate(tables, 1):
                    for ending, times in self.tallies[table].endings.items():
                        played, won = played + times, won + times * bool(ending.seat)
                        own += times * (ending.seat == seat)
                rungs.append(Rung(simulation(), rungs[-1].bot, played, Rate(own, won)))
            return Ladder(tuple(rungs))

        return result

    def _add(self, rules: Rules, bots: tuple[Bot, ...], one_in: int = 1) -> BotTable:
        rules.require_players(len(bots))
        self.tallies[table := BotTable(rules, bots, self.seed, self.max_moves, one_in)] = RoundTally()
        return table

    def play(self, jobs: int | None, scheduler: str | None, progress: Progress | None) -> None:
        tables, stop = list(self.tallies), bytearray(1)
        own = [bot.own for table in tables for bot in table.bots if bot.own]
        # A function may not survive being sent to another process, nor being called from two threads.
        stays_here = not all(isinstance(each, BotInFile) for each in own)
        if stays_here and scheduler is None and jobs is None:
            jobs = 1
        work = partial(_tallies, [replace(table, stop=stop) for table in tables])
        if not own and scheduler is None:
            work(range(0))  # compile here, where Ctrl-C is heard
        in_threads = (stays_here and jobs != 1) or not own
        each = round(sum(1 / table.one_in for table in tables))  # played for each round of the run
        with results_of(work, self._pieces(), jobs=jobs, scheduler=scheduler, threads=in_threads) as found:
            try:
                for played, later in found:
                    tallies = map(RoundTally.plus, self.tallies.values(), later)
                    # One assignment, so that Ctrl-C cannot leave a piece half counted.
                    self.tallies, self.done = dict(zip(tables, tallies, strict=True)), self.done + played
                    if progress:
                        progress(self.done * each, self.rounds * each)
            finally:
                stop[0] = 1

    def _pieces(self) -> Iterator[range]:
        """They grow as the run goes on, so that Ctrl-C loses little even where rounds prove slow."""
        cost = sum(fmean(bot.cost for bot in table.bots) / table.one_in for table in self.tallies)
        largest, first = math.ceil(_COST_OF_A_PIECE / cost), 0
        while first < self.rounds:
            piece = range(first, min(self.rounds, first + min(largest, 1 + first // 4)))
            yield piece
            first = piece.stop

    def records(self) -> dict[str, str]:
        return {
            f"{name}{kind}.txt": table.game(which).record
            for table, name in self.names.items()
            for kind, which in sorted(self.tallies[table].first.items())
        }


def _tallies(tables: Sequence[BotTable], numbers: range) -> tuple[int, list[RoundTally]]:
    return len(numbers), [
        each.tally(range(numbers.start // each.one_in, numbers.stop // each.one_in)) for each in tables
    ]
