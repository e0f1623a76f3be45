"""The same figures for ever stronger bots. What holds on every rung is likely the game's own doing."""

from collections.abc import Iterator
from dataclasses import dataclass

from malpy.explore.intervals import CONFIDENCE, Rate
from malpy.explore.simulation.bots import DEFAULT_BUDGET
from malpy.explore.simulation.chart import chart
from malpy.explore.simulation.simulation import Simulation
from malpy.model.rules import rules_in_force
from malpy.support.arguments import as_choice
from malpy.support.messages import LANGUAGES, Language, Message, message

RUNGS = ("random", "greedy", "search:100", "search:1000", f"search:{DEFAULT_BUDGET}")
# The game is said to stall if more than this share of the rounds has no winner.
STALLING = 0.05


@dataclass(frozen=True)
class Rung:
    """`simulation` has this bot in every seat.

    In `duels` rounds it took each seat in turn, with the bot `below` in all the others. `wins` has its
    share of those that somebody won.
    """

    simulation: Simulation
    below: str | None = None
    duels: int = 0
    wins: Rate | None = None

    @property
    def bot(self) -> str:
        return self.simulation.bots[0]

    @property
    def even_share(self) -> float:
        return 1 / len(self.simulation.bots)

    @property
    def is_ahead(self) -> bool | None:
        """Of the bot below. None if the interval holds the even share, or if there is no bot below."""
        return _is_above(self.wins, self.even_share) if self.wins else None

    @property
    def seats_ahead(self) -> dict[int, bool | None]:
        """Whether each seat has more than its share of the won rounds. The seats share the risk of error."""
        wins = [rate.count for rate in self.simulation.outcomes.wins]
        confidence = 1 - (1 - CONFIDENCE) / (len(wins) if len(wins) > 2 else 1)
        shares = (Rate(count, sum(wins)) for count in wins)
        return {seat: _is_above(rate, self.even_share, confidence) for seat, rate in enumerate(shares, 1)}

    @property
    def unwon(self) -> Rate:
        rounds = self.simulation.rounds
        return Rate(rounds - sum(rate.count for rate in self.simulation.outcomes.wins), rounds)

    def duel(self) -> Message | None:
        if not self.wins:
            return None
        low, share, high = self.wins.in_per_cent()
        verdict = message(
            {True: "simulate.ahead", False: "simulate.behind", None: "simulate.level"}[self.is_ahead]
        )
        counts = {"count": self.wins.count, "won": self.wins.trials, "duels": self.duels}
        shares = {"low": low, "share": share, "high": high, "even": self.even_share}
        return message("simulate.duel", bot=self.bot, below=self.below, verdict=verdict, **counts, **shares)

    def to_json(self) -> dict[str, object]:
        duel = self.wins and {
            "bot": self.below,
            "rounds": self.duels,
            "decided": self.wins.trials,
            "wins": self.wins.to_json(),
            "ahead": self.is_ahead,
        }
        return {"bot": self.bot, **self.simulation.to_json(), "against_below": duel}


@dataclass(frozen=True)
class Ladder:
    """The weakest bot comes first."""

    rungs: tuple[Rung, ...]

    @property
    def partial(self) -> bool:
        return self.rungs[0].simulation.partial

    def seats(self, *, ahead: bool) -> tuple[int, ...]:
        """Those that win more than their share on every rung, or less."""
        verdicts = [rung.seats_ahead for rung in self.rungs]
        return tuple(seat for seat in verdicts[0] if all(each[seat] is ahead for each in verdicts))

    @property
    def stalls(self) -> bool | None:
        """None unless every rung says the same, beyond its interval."""
        verdicts = {_is_above(rung.unwon, STALLING) for rung in self.rungs}
        return verdicts.pop() if len(verdicts) == 1 else None

    def findings(self) -> Iterator[Message]:
        for ahead, key in ((True, "simulate.always_ahead"), (False, "simulate.always_behind")):
            for seat in self.seats(ahead=ahead):
                yield message(key, seat=seat)
        if all(set(rung.seats_ahead.values()) == {None} for rung in self.rungs):
            yield message("simulate.never_uneven")
        elif not (self.seats(ahead=True) or self.seats(ahead=False)):
            yield message("simulate.sometimes_uneven")
            for seat in self.rungs[0].seats_ahead:
                if bots := tuple(rung.bot for rung in self.rungs if rung.seats_ahead[seat]):
                    yield message("simulate.sometimes_ahead", seat=seat, bots=bots)
        by_share = sorted(self.rungs, key=lambda rung: rung.unwon.count)
        ends = {"least": by_share[0].unwon.share, "most": by_share[-1].unwon.share}
        keys = {True: "simulate.always_stalls", False: "simulate.never_stalls", None: "simulate.may_stall"}
        yield message(keys[self.stalls], limit=STALLING, first=by_share[0].bot, last=by_share[-1].bot, **ends)

    def chart(self, lang: Language = "en") -> str:
        """SVG."""
        first = self.rungs[0].simulation
        heading = message("simulate.ladder", rounds=first.rounds, players=len(first.bots), seed=first.seed)
        duels = [(rung.bot, rung.wins) for rung in self.rungs if rung.wins]
        return chart(
            [heading, rules_in_force(first.rules)],
            [(rung.bot, rung.simulation.outcomes) for rung in self.rungs],
            first.labels(with_bots=False),
            as_choice("lang", lang, LANGUAGES),
            duels,
        )

    def _repr_svg_(self) -> str:
        return self.chart()

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "players": len(self.rungs[0].simulation.bots),
            "partial": self.partial,
            "rungs": [rung.to_json() for rung in self.rungs],
            "seats_ahead": list(self.seats(ahead=True)),
            "seats_behind": list(self.seats(ahead=False)),
            "stalls": self.stalls,
            "findings": [finding.text(lang) for finding in self.findings()],
        }


def _is_above(rate: Rate, share: float, confidence: float = CONFIDENCE) -> bool | None:
    low, high = rate.interval(confidence)
    return None if low <= share <= high else low > share
