"""What a rule set does to play, measured on rounds between bots."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack, overload

from malpy.explore.simulation.bots import BotsLike, seated
from malpy.explore.simulation.ladder import Ladder
from malpy.explore.simulation.simulation import Simulation
from malpy.explore.simulation.tables import BotTables
from malpy.model.rules import PLAYER_COUNTS
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.support.arguments import as_count, as_truth, refuse_with
from malpy.support.budget import Progress
from malpy.support.errors import InputError
from malpy.support.folders import OutputFolder
from malpy.support.interrupts import keeping
from malpy.support.messages import excerpt, message
from malpy.support.work_units import SEED_LIMIT

DEFAULT_ROUNDS = 1000
DEFAULT_LADDER_ROUNDS = 300
DEFAULT_MAX_MOVES = 500
DEFAULT_BOT = "greedy"
ROUNDS_LIMIT = 10**9
MAX_MOVES_LIMIT = 10**6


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
    run = BotTables(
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
            seating = seated(DEFAULT_BOT if bots is None else bots, count)
            results.append(run.simulation(rule_sets, seating, name))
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
