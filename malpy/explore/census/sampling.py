"""A census by sampling, for boards too large to count: how many random boards does `possible` accept?"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from malpy.board.layout import Layout
from malpy.board.tokens import Board, Token
from malpy.explore.census.exact import PLAYERS, stages
from malpy.explore.intervals import CONFIDENCE, Rate, rounded
from malpy.model.moving import is_stuck
from malpy.model.position import Pattern, Position, usual_seats
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.reach.answer import Verdict
from malpy.reach.possible import possible
from malpy.support.arguments import as_count, as_seconds
from malpy.support.budget import Progress
from malpy.support.interrupts import keeping
from malpy.support.messages import Message, message
from malpy.support.work_units import SEED_LIMIT, results_of, seeded

SAMPLES_LIMIT = 10**8
_SEATS = usual_seats(PLAYERS)


@dataclass(frozen=True)
class Estimate:
    """How many of `boards` have some property, going by a uniform sample of them."""

    boards: int
    rate: Rate

    @property
    def estimate(self) -> int | None:
        """From the decided boards alone; None if there were none."""
        decided = self.rate.trials - self.rate.unknown
        return self.boards * self.rate.count // decided if decided else None

    def interval(self, confidence: float = CONFIDENCE) -> tuple[int, int]:
        low, high = (share.as_integer_ratio() for share in self.rate.interval(confidence))
        return self.boards * low[0] // low[1], -(-self.boards * high[0] // high[1])

    def to_json(self) -> dict[str, object]:
        low, high = self.interval()
        seen = {"sampled": self.rate.trials, "found": self.rate.count, "unknown": self.rate.unknown}
        return {"estimate": self.estimate, "low": low, "high": high, "boards": self.boards, **seen}


@dataclass(frozen=True)
class SampledCensus:
    """`possible` and `stalemates` are indexed by the number of greys, and mean what they do in a census.

    A `partial` one was stopped early, and `samples` counts those that were finished.
    """

    rules: Rules
    samples: int
    seed: int
    possible: tuple[Estimate, ...]
    stalemates: tuple[Estimate, ...]
    partial: bool = False
    against: "SampledCensus | None" = None

    @property
    def arrangements(self) -> int:
        """Exact."""
        return math.comb(len(self.rules.layout.monkey_fields), self.rules.monkeys_placed(PLAYERS))

    @property
    def unknown(self) -> int:
        return sum(each.rate.unknown for each in self.possible)

    @property
    def decided(self) -> int:
        return self.samples * len(self.possible) - self.unknown

    def total(self) -> tuple[int, int | None, int]:
        """All possible boards: low, estimate, high. The parts share the risk of error between them."""
        lows, highs = zip(
            *(each.interval(1 - (1 - CONFIDENCE) / len(self.possible)) for each in self.possible), strict=True
        )
        estimates = [each.estimate for each in self.possible if each.estimate is not None]
        return sum(lows), sum(estimates) if len(estimates) == len(self.possible) else None, sum(highs)

    def sentences(self) -> Iterator[Message]:
        if self.partial:
            yield message("sampling.partial", samples=self.samples)
        yield message("sampling.arrangements", count=self.arrangements)
        yield message("sampling.heading", samples=self.samples, seed=self.seed, confidence=CONFIDENCE)
        for greys, (reached, stuck) in enumerate(zip(self.possible, self.stalemates, strict=True)):
            rate = reached.rate
            low, _, high = rate.in_per_cent(digits=4)
            amount = _amount(reached.estimate)
            yield message(
                "sampling.row", greys=greys, amount=amount, low=low, high=high, boards=reached.boards
            )
            counts = {"found": rate.count, "stuck": stuck.rate.count, "unknown": rate.unknown}
            yield message("sampling.seen", impossible=rate.trials - rate.count - rate.unknown, **counts)
        least, estimate, most = self.total()
        low, _, high = rounded(least, 0, most)
        yield message("sampling.total", amount=_amount(estimate), low=_number(low), high=_number(high))
        if self.unknown:
            yield message("sampling.unknown", count=self.unknown)

    def to_json(self) -> dict[str, object]:
        return {
            "rules": self.rules.to_json(),
            "exact": False,
            "samples": self.samples,
            "partial": self.partial,
            "seed": self.seed,
            "confidence": CONFIDENCE,
            "arrangements": self.arrangements,
            "components": None,
            "largest": None,
            "possible": [each.to_json() for each in self.possible],
            "stalemates": [each.to_json() for each in self.stalemates],
            "total": dict(zip(("low", "estimate", "high"), self.total(), strict=True)),
            "unknown": self.unknown,
            **({"against": self.against.to_json()} if self.against else {}),
        }


def _amount(estimate: int | None) -> Message:
    if estimate is None:
        return message("sampling.no_estimate")
    return message("sampling.about", number=_number(estimate))


def _number(value: float) -> Message:
    """To three digits."""
    mantissa, power = f"{value:.2e}".split("e")
    if int(power) < 6:
        return message("sampling.small", value=round(float(f"{mantissa}e{power}")))
    return message("sampling.large", mantissa=float(mantissa), power=int(power))


def boards_by_greys(rules: Rules) -> list[dict[int, int]]:
    """For each number of greys, how many face-down boards there are with each number of monkeys.

    Only totals that two players can have with nobody having won. There are several where an escape may
    bring no grey.
    """
    found: list[dict[int, int]] = [{} for _ in range(1 + max(stage.greys for stage in stages(rules)))]
    for stage, boards in stages(rules).items():
        found[stage.greys][stage.monkeys] = boards
    return found


def random_board(layout: Layout, greys: int, boards: dict[int, int], chance: Random) -> Board:
    """Each of the `boards`, which are counted by their number of monkeys, is equally likely."""
    [monkeys] = chance.choices(list(boards), list(boards.values()))
    tokens = [Token.GREY] * greys + [Token.FACE_DOWN] * monkeys
    taken = chance.sample(layout.monkey_fields, len(tokens))
    return layout.bare_board().put_all(dict(zip(taken, tokens, strict=True)))


def _findings(
    rule_sets: Sequence[Rules], seed: int, timeout: float, number: int
) -> Counter[tuple[object, ...]]:
    """One sample: a board for each rule set and each number of greys, with the answers to both questions."""
    found: Counter[tuple[object, ...]] = Counter()
    for which, rules in enumerate(rule_sets):
        for greys, boards in enumerate(boards_by_greys(rules)):
            board = Pattern(random_board(rules.layout, greys, boards, seeded(seed, greys, number)), _SEATS)
            reached, stuck = _verdicts(board, rules, timeout)
            found.update([(which, greys, "possible", reached), (which, greys, "stalemates", stuck)])
    return found


def _verdicts(board: Pattern, rules: Rules, timeout: float) -> tuple[Verdict, Verdict]:
    unbanned = rules.changed(undo_ban="off")
    if rules.has(Trait.FACE_DOWN | Trait.PRINTED_BAN):
        # A game that wins with these totals can be recoloured so that it does not, so any game will do.
        reached = possible(board, rules, timeout=timeout).verdict
        return reached, reached if is_stuck(Position(board.board, _SEATS), unbanned) else Verdict.IMPOSSIBLE
    reached = possible(board, rules, where="not won", timeout=timeout).verdict
    if reached is Verdict.IMPOSSIBLE:
        return reached, reached
    stuck = possible(board, rules, where="stuck", timeout=timeout)
    is_only_banned = stuck.game and not is_stuck(stuck.game.end, unbanned)
    return reached, Verdict.UNKNOWN if is_only_banned else stuck.verdict


def sample_census(
    rules: RulesLike = "standard",
    samples: int = 100,
    *,
    against: RulesLike | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float = 10.0,
    progress: Progress | None = None,
) -> SampledCensus:
    """Estimate the census from `samples` boards for each number of greys, with `timeout` for each board.

    After Ctrl-C, any finished samples are in the attribute `partial` of the `KeyboardInterrupt`.
    """
    rule_sets = [load_rules(rules)] if against is None else [load_rules(rules), load_rules(against)]
    samples, seed = as_count("sample", samples, 1, SAMPLES_LIMIT), as_count("seed", seed, 0, SEED_LIMIT)
    counts = [[sum(boards.values()) for boards in boards_by_greys(each)] for each in rule_sets]
    done, found, boards_a_sample = 0, Counter[tuple[object, ...]](), sum(map(len, counts))

    def estimates(which: int, question: str) -> Iterator[Estimate]:
        for greys, boards in enumerate(counts[which]):
            yes, unknown = (
                found[which, greys, question, each] for each in (Verdict.POSSIBLE, Verdict.UNKNOWN)
            )
            yield Estimate(boards, Rate(yes, done, unknown))

    def so_far(which: int = 0) -> SampledCensus:
        reached, stuck = tuple(estimates(which, "possible")), tuple(estimates(which, "stalemates"))
        other = so_far(1) if which + 1 < len(rule_sets) else None
        return SampledCensus(rule_sets[which], done, seed, reached, stuck, done < samples, other)

    work = partial(_findings, rule_sets, seed, as_seconds(timeout))
    with (
        keeping(lambda: so_far() if done else None),
        results_of(work, range(samples), jobs=jobs, scheduler=scheduler) as results,
    ):
        for findings in results:
            done, found = done + 1, found + findings
            if progress:
                progress(done * boards_a_sample, samples * boards_a_sample)
    return so_far()
