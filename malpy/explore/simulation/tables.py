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


@dataclass(frozen=True)
class _Share:
    """A table plays one in `of` the run's rounds. With a `name`, its records are saved."""

    table: BotTable
    name: str | None
    of: int = 1


@dataclass
class BotTables:
    """All tables play side by side, so that a run that is stopped has as many rounds of each.

    Adding tables gives a function that reads their result so far.
    """

    rounds: int
    seed: int
    max_moves: int
    shares: list[_Share] = field(default_factory=list)
    tallies: list[RoundTally] = field(default_factory=list)
    done: int = 0

    def simulation(
        self, rule_sets: Sequence[Rules], bots: tuple[Bot, ...], name: str
    ) -> Callable[[], Simulation]:
        letters = ["a-", "b-"] if len(rule_sets) > 1 else [""]
        sides = [
            self._add(rules, bots, name + letter) for rules, letter in zip(rule_sets, letters, strict=True)
        ]

        def result() -> Simulation:
            first, *second = (outcomes_of(self.shares[side].table, self.tallies[side]) for side in sides)
            whole = Simulation(
                self.done, tuple(bot.name for bot in bots), self.seed, self.max_moves, first, None
            )
            return replace(whole, against=second[0] if second else None, partial=self.done < self.rounds)

        return result

    def ladder(self, rules: Rules, players: int | None, name: str) -> Callable[[], Ladder]:
        seatings = [seated(bot, players) for bot in RUNGS]
        alone = [
            self.simulation([rules], bots, f"{name}{bots[0].name.replace(':', '-')}-") for bots in seatings
        ]
        duels = [
            [self._add(rules, (*low[:n], high[n], *low[n + 1 :]), None, len(low)) for n in range(len(low))]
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

    def _add(self, rules: Rules, bots: tuple[Bot, ...], name: str | None, of: int = 1) -> int:
        rules.require_players(len(bots))
        self.shares.append(_Share(BotTable(rules, bots, self.seed, self.max_moves), name, of))
        self.tallies.append(RoundTally())
        return len(self.shares) - 1

    def play(self, jobs: int | None, scheduler: str | None, progress: Progress | None) -> None:
        own = [bot.own for share in self.shares for bot in share.table.bots if bot.own]
        # A function may not survive being sent to another process, nor being called from two threads.
        stays_here = not all(isinstance(each, BotInFile) for each in own)
        if stays_here and scheduler is None and jobs is None:
            jobs = 1
        stop = bytearray(1)
        if not own and scheduler is None:
            for share in self.shares:  # compile here, where Ctrl-C is heard
                share.table.tally(range(0), stop)
        in_threads = (stays_here and jobs != 1) or not own
        work = partial(_tallies, self.shares, stop)
        each = round(sum(1 / share.of for share in self.shares))  # played for each round of the run
        with results_of(work, self._pieces(), jobs=jobs, scheduler=scheduler, threads=in_threads) as found:
            try:
                for played, later in found:
                    tallies = list(map(RoundTally.plus, self.tallies, later))
                    # One assignment, so that Ctrl-C cannot leave a piece half counted.
                    self.tallies, self.done = tallies, self.done + played
                    if progress:
                        progress(self.done * each, self.rounds * each)
            finally:
                stop[0] = 1

    def _pieces(self) -> Iterator[range]:
        """They grow as the run goes on, so that Ctrl-C loses little even where rounds prove slow."""
        cost = sum(fmean(bot.cost for bot in share.table.bots) / share.of for share in self.shares)
        largest, first = math.ceil(_COST_OF_A_PIECE / cost), 0
        while first < self.rounds:
            piece = range(first, min(self.rounds, first + min(largest, 1 + first // 4)))
            yield piece
            first = piece.stop

    def records(self) -> dict[str, str]:
        return {
            f"{share.name}{kind}.txt": share.table.game(which).record
            for share, tally in zip(self.shares, self.tallies, strict=True)
            for kind, which in sorted(tally.first.items() if share.name is not None else ())
        }


def _tallies(shares: Sequence[_Share], stop: bytearray, numbers: range) -> tuple[int, list[RoundTally]]:
    spans_of = (range(numbers.start // share.of, numbers.stop // share.of) for share in shares)
    return len(numbers), [share.table.tally(span, stop) for share, span in zip(shares, spans_of, strict=True)]
