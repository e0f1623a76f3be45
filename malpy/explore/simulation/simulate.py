"""What a rule set does to play, measured on rounds between bots."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from malpy.explore.intervals import CONFIDENCE, Rate, Spread, are_apart
from malpy.explore.simulation.bots import BOTS
from malpy.explore.simulation.playing import BotTable, RoundEnding
from malpy.model.round import State
from malpy.model.rules import PLAYER_COUNTS, Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.records.game import Game
from malpy.support.arguments import as_choice, as_count, wrong_type
from malpy.support.budget import Progress
from malpy.support.errors import InputError
from malpy.support.interrupts import keeping
from malpy.support.messages import LANGUAGES, Language, message
from malpy.support.work_units import SEED_LIMIT, results_of, spans

DEFAULT_ROUNDS = 1000
DEFAULT_MAX_MOVES = 500
DEFAULT_BOT = "greedy"
ROUNDS_LIMIT = 10**9
MAX_MOVES_LIMIT = 10**6
_ROUNDS_A_PIECE = 20


@dataclass(frozen=True)
class Outcomes:
    """Under one rule set. Every round is won, stuck, repeated or capped; the last two may also be dead.

    `length` leaves out the capped rounds. The games are the first stuck and the first dead round.
    """

    rules: Rules
    wins: tuple[Rate, ...]
    stuck: Rate
    repeated: Rate
    capped: Rate
    dead: Rate
    length: Spread
    stuck_game: Game | None = field(repr=False)
    dead_game: Game | None = field(repr=False)

    def rates(self) -> Mapping[str, Rate]:
        wins = {f"seat-{seat}": rate for seat, rate in enumerate(self.wins, 1)}
        return wins | {
            "stuck": self.stuck,
            "repeated": self.repeated,
            "capped": self.capped,
            "dead": self.dead,
        }

    def to_json(self) -> dict[str, object]:
        return {
            "rules": self.rules.to_json(),
            "length": self.length.to_json(),
            "wins": [rate.to_json() for rate in self.wins],
            "stuck": self.stuck.to_json() | {"game": self.stuck_game and self.stuck_game.to_json()},
            "repeated": self.repeated.to_json(),
            "capped": self.capped.to_json(),
            "dead": self.dead.to_json() | {"game": self.dead_game and self.dead_game.to_json()},
        }


@dataclass(frozen=True)
class Simulation:
    """`bots` has a name for each seat; `against` has the outcomes under the second rule set, if any.

    A `partial` one was stopped early, and `rounds` counts those that were finished.
    """

    rounds: int
    bots: tuple[str, ...]
    seed: int
    max_moves: int
    outcomes: Outcomes
    against: Outcomes | None
    partial: bool = False

    @property
    def rules(self) -> Rules:
        return self.outcomes.rules

    @property
    def sides(self) -> tuple[Outcomes, ...]:
        return (self.outcomes, self.against) if self.against else (self.outcomes,)

    def differences(self) -> tuple[str, ...]:
        """The measures whose intervals under the two rule sets do not overlap."""
        intervals = {"length": [side.length.interval() for side in self.sides]}
        for name in self.outcomes.rates():
            intervals[name] = [side.rates()[name].interval() for side in self.sides]
        return tuple(name for name, pair in intervals.items() if are_apart(pair))

    def chart(self, lang: Language = "en") -> str:
        """SVG."""
        from malpy.explore.simulation.chart import chart

        return chart(self, as_choice("lang", lang, LANGUAGES))

    def _repr_svg_(self) -> str:
        return self.chart()

    def to_json(self) -> dict[str, object]:
        return {
            "rounds": self.rounds,
            "partial": self.partial,
            "players": len(self.bots),
            "bots": list(self.bots),
            "seed": self.seed,
            "max_moves": self.max_moves,
            "confidence": CONFIDENCE,
            **self.outcomes.to_json(),
            "against": self.against and self.against.to_json(),
            "differences": list(self.differences()),
        }


def simulate(
    rules: RulesLike = "standard",
    *,
    against: RulesLike | None = None,
    rounds: int = DEFAULT_ROUNDS,
    players: int | None = None,
    bots: str | Sequence[str] = DEFAULT_BOT,
    seed: int = 0,
    max_moves: int = DEFAULT_MAX_MOVES,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Let bots play single rounds. `bots` is one name for all seats, or one for each.

    After Ctrl-C, any finished rounds are in the attribute `partial` of the `KeyboardInterrupt`.
    """
    rule_sets = [load_rules(rules)] if against is None else [load_rules(rules), load_rules(against)]
    rounds, seed = as_count("rounds", rounds, 1, ROUNDS_LIMIT), as_count("seed", seed, 0, SEED_LIMIT)
    max_moves = as_count("max-moves", max_moves, 1, MAX_MOVES_LIMIT)
    names = _seated(bots, players)
    for each in rule_sets:
        each.require_players(len(names))
    tables = [BotTable(each, names, seed, max_moves) for each in rule_sets]
    tallies = [_Tally(table) for table in tables]
    done = 0  # rounds that were played under every rule set

    def so_far() -> Simulation:
        first, *second = (tally.outcomes() for tally in tallies)
        return Simulation(done, names, seed, max_moves, first, second[0] if second else None, done < rounds)

    work, pieces = partial(_endings, tables), spans(rounds, _ROUNDS_A_PIECE)
    with (
        keeping(lambda: so_far() if done else None),
        results_of(work, pieces, jobs=jobs, scheduler=scheduler) as results,
    ):
        for piece in results:
            # One assignment, so that Ctrl-C cannot leave a piece half counted.
            tallies, done = list(map(_Tally.plus, tallies, piece)), done + len(piece[0])
            if progress:
                progress(done * len(tables), rounds * len(tables))
    return so_far()


def _endings(tables: Sequence[BotTable], numbers: range) -> list[list[RoundEnding]]:
    return [table.endings(numbers) for table in tables]


def _seated(bots: str | Sequence[str], players: int | None) -> tuple[str, ...]:
    if not isinstance(bots, Sequence):
        raise wrong_type("bots", "str, list", bots)
    given = bots.lower().replace(",", " ").split() if isinstance(bots, str) else bots
    names = tuple(as_choice("bots", name, BOTS) for name in given or [""])
    low, high = PLAYER_COUNTS[0], PLAYER_COUNTS[-1]
    players = as_count("players", max(low, len(names)) if players is None else players, low, high)
    if len(names) not in (1, players):
        raise InputError(message("simulate.bots_count", bots=len(names), players=players))
    return names * players if len(names) == 1 else names


@dataclass(frozen=True)
class _Tally:
    """`first` has the number of the first round that ended in each way."""

    table: BotTable
    endings: Counter[RoundEnding] = field(default_factory=Counter)
    first: Mapping[str, int] = field(default_factory=dict)

    def plus(self, following: Sequence[RoundEnding]) -> "_Tally":
        endings, first = self.endings.copy(), dict(self.first)
        endings.update(following)
        for number, ending in enumerate(following, self.endings.total()):
            first.setdefault("dead" if ending.dead else ending.state, number)
        return _Tally(self.table, endings, first)

    def _count(self, **wanted: object) -> int:
        return sum(n for ending, n in self.endings.items() if wanted.items() <= ending._asdict().items())

    def _game(self, kind: str) -> Game | None:
        return self.table.game(self.first[kind]) if kind in self.first else None

    def outcomes(self) -> Outcomes:
        rounds = self.endings.total()
        lengths = Counter[int]()
        for ending, times in self.endings.items():
            if ending.state is not State.PLAYING:
                lengths[ending.moves] += times
        return Outcomes(
            rules=self.table.rules,
            wins=tuple(Rate(self._count(seat=n + 1), rounds) for n in range(len(self.table.bots))),
            stuck=Rate(self._count(state=State.STUCK), rounds),
            repeated=Rate(self._count(state=State.REPEATED), rounds),
            capped=Rate(self._count(state=State.PLAYING), rounds),
            dead=Rate(self._count(dead=True), rounds, unknown=self._count(dead=None)),
            length=Spread(tuple(sorted(lengths.items()))),
            stuck_game=self._game(State.STUCK),
            dead_game=self._game("dead"),
        )
