"""What a rule set does to play, measured on rounds between bots."""

import math
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack, overload

from malpy.explore.intervals import Rate
from malpy.explore.simulation.bots import Bot, BotInFile, BotsLike, seated
from malpy.explore.simulation.ladder import RUNGS, Ladder, Rung
from malpy.explore.simulation.outcomes import outcomes_of
from malpy.explore.simulation.playing import BotTable, RoundTally
from malpy.explore.simulation.simulation import Simulation
from malpy.model.rules import PLAYER_COUNTS, Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.support.arguments import as_count, as_truth, refuse_with
from malpy.support.budget import Progress
from malpy.support.errors import InputError
from malpy.support.folders import OutputFolder
from malpy.support.interrupts import keeping
from malpy.support.messages import excerpt, message
from malpy.support.work_units import SEED_LIMIT, results_of, spans

DEFAULT_ROUNDS = 1000
DEFAULT_LADDER_ROUNDS = 300
DEFAULT_MAX_MOVES = 500
DEFAULT_BOT = "greedy"
ROUNDS_LIMIT = 10**9
MAX_MOVES_LIMIT = 10**6

# A piece of work takes about as long as so many random rounds, and a short run still has so many pieces.
_COST_OF_A_PIECE = 20_000
_FEWEST_PIECES = 16


class _Options(TypedDict, total=False):
    against: RulesLike | None
    rounds: int | None
    bots: BotsLike | None
    seed: int
    max_moves: int
    save: str | os.PathLike[str] | None
    jobs: int | None
    scheduler: str | None
    progress: Progress | None


@overload
def simulate(
    rules: RulesLike = ...,
    *,
    players: int | None = ...,
    ladder: Literal[False] = ...,
    **options: Unpack[_Options],
) -> Simulation: ...


@overload
def simulate(
    rules: RulesLike = ..., *, players: int | None = ..., ladder: Literal[True], **options: Unpack[_Options]
) -> Ladder: ...


@overload
def simulate(
    rules: RulesLike = ..., *, players: str | Iterable[int], ladder: bool = ..., **options: Unpack[_Options]
) -> Any: ...


def simulate(
    rules: RulesLike = "standard",
    *,
    against: RulesLike | None = None,
    rounds: int | None = None,
    players: int | str | Iterable[int] | None = None,
    bots: BotsLike | None = None,
    ladder: bool = False,
    seed: int = 0,
    max_moves: int = DEFAULT_MAX_MOVES,
    save: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Simulation | Ladder | tuple[Simulation | Ladder, ...]:
    """Let bots play single rounds: 1,000 between greedy bots, unless told otherwise.

    `bots` is one for all seats, or one for each: a name, or a function of a `View`, the legal steps and a
    `random.Random` that returns a step. With `ladder` the result is a `Ladder`. If `players` is several
    counts, such as "2-6", there is a tuple with a result for each. `save` is a folder for a record of each
    way of ending.

    After Ctrl-C, any finished rounds are in the attribute `partial` of the `KeyboardInterrupt`.
    """
    if ladder := as_truth("ladder", ladder):
        refuse_with("ladder", bots=bots, against=against)
    rule_sets = [load_rules(rules)] if against is None else [load_rules(rules), load_rules(against)]
    rounds = (DEFAULT_LADDER_ROUNDS if ladder else DEFAULT_ROUNDS) if rounds is None else rounds
    run = _Tables(
        rounds=as_count("rounds", rounds, 1, ROUNDS_LIMIT),
        seed=as_count("seed", seed, 0, SEED_LIMIT),
        max_moves=as_count("max-moves", max_moves, 1, MAX_MOVES_LIMIT),
    )
    counts, is_several = player_counts(players)
    results: list[Callable[[], Simulation | Ladder]] = []
    for count in counts:
        name = f"{count}-players-" * is_several
        if ladder:
            results.append(run.ladder(rule_sets[0], count, name))
        else:
            results.append(
                run.simulation(rule_sets, seated(DEFAULT_BOT if bots is None else bots, count), name)
            )
    folder = None if save is None else OutputFolder(Path(save), "rounds")

    def finished() -> Simulation | Ladder | tuple[Simulation | Ladder, ...]:
        if folder:
            folder.replace(run.records())
        return tuple(result() for result in results) if is_several else results[0]()

    with keeping(lambda: finished() if run.done else None):
        run.play(jobs, scheduler, progress)
    return finished()


def player_counts(given: Any) -> tuple[Sequence[int | None], bool]:
    """And whether they were given as several."""
    if not isinstance(given, Iterable):
        return [given], False
    if isinstance(given, str):
        found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[-–]\s*([0-9]{1,9})\s*)?", given)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise InputError(message("simulate.bad_players", given=excerpt(given)))
        if not found[2]:
            return [int(found[1])], False
        given = range(int(found[1]), int(found[2]) + 1)
    counts = [as_count("players", count, PLAYER_COUNTS[0], PLAYER_COUNTS[-1]) for count in given]
    if not counts:
        raise InputError(message("simulate.bad_players", given=excerpt(str(given))))
    return sorted(set(counts)), True


@dataclass(frozen=True)
class _Share:
    """A table plays one in `of` the run's rounds. With a `name`, its records are saved."""

    table: BotTable
    name: str | None
    of: int = 1


@dataclass
class _Tables:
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
        bots = [bot for share in self.shares for bot in share.table.bots]
        cost = sum(
            bot.cost / len(share.table.bots) / share.of for share in self.shares for bot in share.table.bots
        )
        size = max(1, min(int(_COST_OF_A_PIECE / cost), math.ceil(self.rounds / _FEWEST_PIECES)))
        own = [bot.own for bot in bots if bot.own]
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
        with results_of(
            work, spans(self.rounds, size), jobs=jobs, scheduler=scheduler, threads=in_threads
        ) as found:
            try:
                for played, tallies in found:
                    # One assignment, so that Ctrl-C cannot leave a piece half counted.
                    self.tallies, self.done = (
                        list(map(RoundTally.plus, self.tallies, tallies)),
                        self.done + played,
                    )
                    if progress:
                        each = round(sum(1 / share.of for share in self.shares))
                        progress(self.done * each, self.rounds * each)
            finally:
                stop[0] = 1

    def records(self) -> dict[str, str]:
        return {
            f"{share.name}{kind}.txt": share.table.game(which).record
            for share, tally in zip(self.shares, self.tallies, strict=True)
            for kind, which in sorted(tally.first.items() if share.name is not None else ())
        }


def _tallies(shares: Sequence[_Share], stop: bytearray, numbers: range) -> tuple[int, list[RoundTally]]:
    spans_of = (range(numbers.start // share.of, numbers.stop // share.of) for share in shares)
    return len(numbers), [share.table.tally(span, stop) for share, span in zip(shares, spans_of, strict=True)]
