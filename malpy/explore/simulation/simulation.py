"""What one set of bots made of a rule set, or of two."""

from collections.abc import Sequence
from dataclasses import dataclass

from malpy.explore.intervals import CONFIDENCE, are_apart
from malpy.explore.simulation.chart import chart
from malpy.explore.simulation.outcomes import Outcomes
from malpy.model.referee import BAN
from malpy.model.rules import Rules, rules_in_force
from malpy.model.traits import Trait
from malpy.support.arguments import as_choice
from malpy.support.messages import LANGUAGES, Language, Message, message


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
        if not self.can_differ:
            return ()
        intervals = {"length": [side.length.interval() for side in self.sides]}
        for name in self.outcomes.rates():
            intervals[name] = [side.rates()[name].interval() for side in self.sides]
        return tuple(name for name, pair in intervals.items() if are_apart(pair))

    @property
    def can_differ(self) -> bool:
        """Whether the two rule sets differ in anything that can matter to a round."""
        return len({_all_that_matters(side.rules, len(self.bots)) for side in self.sides}) > 1

    def heading(self) -> Message:
        bots = self.bots if len(set(self.bots)) > 1 else self.bots[:1]
        facts = {"rounds": self.rounds, "players": len(self.bots), "bots": bots, "seed": self.seed}
        return message("simulate.setting_partial" if self.partial else "simulate.setting", **facts)

    def labels(self, *, with_bots: bool = True) -> dict[str, Message]:
        """For each of the rates. That of repetition is left out where the rules have no such ending."""
        key = "simulate.seat_wins" if with_bots else "simulate.seat"
        seats = {f"seat-{seat}": message(key, seat=seat, bot=bot) for seat, bot in enumerate(self.bots, 1)}
        repeats = any(side.rules.repetition for side in self.sides)
        others = ["stuck", *["repeated"] * repeats, "capped", "dead"]
        return seats | {name: message(f"simulate.{name}", cap=self.max_moves) for name in others}

    def chart(self, lang: Language = "en") -> str:
        """SVG."""
        series = [(rules_in_force(side.rules), side) for side in self.sides]
        return chart([self.heading()], series, self.labels(), as_choice("lang", lang, LANGUAGES))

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
            "can_differ": self.can_differ if self.against else None,
        }


def heading_of_counts(results: Sequence[Simulation]) -> Message:
    """For simulations that differ only in their number of players."""
    first = results[0]
    key = "simulate.counts_partial" if first.partial else "simulate.counts"
    return message(key, rounds=first.rounds, bot=first.bots[0], seed=first.seed)


def chart_of_counts(results: Sequence[Simulation], lang: Language) -> str:
    series = [(message("simulate.players", players=len(each.bots)), each.outcomes) for each in results]
    headings = [heading_of_counts(results), rules_in_force(results[0].rules)]
    return chart(headings, series, results[-1].labels(with_bots=False), lang)


def _all_that_matters(rules: Rules, players: int) -> object:
    """To how a round ends, and when. The grey that a winning escape may bring comes too late for that."""
    ends_by_escaping = rules.has(Trait.PRINTED_WIN | Trait.GREYS_STAY)
    most_greys = rules.monkeys_placed(players) - players if ends_by_escaping else len(rules.layout.fields)
    greys = min(rules.greys, most_greys)
    return (
        (rules.layout, rules.troop(players), rules.has_ownerless(players), rules.crazy),
        (rules.steps, rules.chain, rules.repetition, greys, rules.grey_after_win and not ends_by_escaping),
        frozenset((each.term, each.rule == BAN) for each in rules.forbid),
        frozenset(each.term for each in rules.grey_on) if greys else None,
        frozenset(each.term for each in rules.wins),
        rules.has_passing and any(each.rule == BAN for each in rules.forbid),
    )
