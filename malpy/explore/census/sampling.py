"""A census by sampling, for boards too large to count: how many random boards does `possible` accept?"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from random import Random

from malpy.deduction.counting import allowed_totals
from malpy.explore.intervals import CONFIDENCE, Rate, rounded
from malpy.model.board import Board, Token, bare_board
from malpy.model.moving import is_stuck
from malpy.model.position import Pattern, Position, usual_seats
from malpy.model.rules import Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.reach.answer import Verdict
from malpy.reach.possible import possible
from malpy.support.arguments import as_count, as_seconds
from malpy.support.messages import Message, message
from malpy.support.work_units import SEED_LIMIT, Progress, results_of, seeded, spans

SAMPLES_LIMIT = 10**8
_BOARDS_A_PIECE = 5
_SEATS = usual_seats(2)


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
    """`possible` and `stalemates` are indexed by the number of greys, and mean what they do in a census."""

    rules: Rules
    samples: int
    seed: int
    possible: tuple[Estimate, ...]
    stalemates: tuple[Estimate, ...]

    @property
    def arrangements(self) -> int:
        """Exact."""
        return math.comb(len(bare_board(self.rules.radius).free_fields()), self.rules.monkeys_placed(2))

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
        yield message("sampling.arrangements", count=self.arrangements)
        yield message("sampling.heading", samples=self.samples, seed=self.seed, confidence=CONFIDENCE)
        for greys, (reached, stuck) in enumerate(zip(self.possible, self.stalemates, strict=True)):
            rate = reached.rate
            low, high = (100 * end for end in rate.interval())
            low, _, high = rounded(low, 0, high, digits=4)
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
            "seed": self.seed,
            "confidence": CONFIDENCE,
            "arrangements": self.arrangements,
            "components": None,
            "largest": None,
            "possible": [each.to_json() for each in self.possible],
            "stalemates": [each.to_json() for each in self.stalemates],
            "total": dict(zip(("low", "estimate", "high"), self.total(), strict=True)),
            "unknown": self.unknown,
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

    Only totals that two players can have with nobody having won. Once the box is empty there are several.
    """
    bare = bare_board(rules.radius)
    free = bare.free_fields()
    totals = [
        t for t in allowed_totals(Pattern(bare, open_fields=frozenset(free)), _SEATS, rules) if not t.won
    ]
    found: list[dict[int, int]] = [{} for _ in range(totals[-1].greys + 1)]
    for total in totals:
        taken = total.monkeys + total.greys
        found[total.greys][total.monkeys] = math.comb(len(free), taken) * math.comb(taken, total.greys)
    return found


def random_board(radius: int, greys: int, boards: dict[int, int], chance: Random) -> Board:
    """Each of the `boards`, which are counted by their number of monkeys, is equally likely."""
    [monkeys] = chance.choices(list(boards), list(boards.values()))
    bare = bare_board(radius)
    tokens = [Token.GREY] * greys + [Token.FACE_DOWN] * monkeys
    taken = chance.sample(bare.free_fields(), len(tokens))
    return Board(radius, {**bare, **dict(zip(taken, tokens, strict=True))})


_Piece = tuple[int, dict[int, int], range]
_Finding = tuple[int, Verdict, bool]


def _decide(rules: Rules, seed: int, timeout: float, piece: _Piece) -> list[_Finding]:
    """A game that wins with these totals can be recoloured so that it does not, so any game will do."""
    greys, boards, numbers = piece
    findings = []
    for number in numbers:
        board = random_board(rules.radius, greys, boards, seeded(seed, greys, number))
        verdict = possible(Pattern(board, _SEATS), rules, timeout=timeout).verdict
        findings.append((greys, verdict, is_stuck(Position(board, _SEATS), rules)))
    return findings


def sample_census(
    rules: RulesLike = "standard",
    samples: int = 100,
    *,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float = 10.0,
    progress: Progress | None = None,
) -> SampledCensus:
    """Estimate the census from `samples` boards for each number of greys, with `timeout` for each board."""
    rules = load_rules(rules)
    samples, seed = as_count("sample", samples, 1, SAMPLES_LIMIT), as_count("seed", seed, 0, SEED_LIMIT)
    strata = boards_by_greys(rules)
    # The numbers of greys take turns, so that the time left is judged from all of them.
    pieces = (
        (g, boards, span) for span in spans(samples, _BOARDS_A_PIECE) for g, boards in enumerate(strata)
    )
    seen: Counter[_Finding] = Counter()
    work = partial(_decide, rules, seed, as_seconds(timeout))
    with results_of(work, pieces, jobs=jobs, scheduler=scheduler) as results:
        for findings in results:
            seen.update(findings)
            if progress:
                progress(seen.total(), samples * len(strata))

    def estimates(*stuck: bool) -> Iterator[Estimate]:
        for greys, boards in enumerate(strata):
            found, unknown = (
                sum(seen[greys, v, s] for s in stuck) for v in (Verdict.POSSIBLE, Verdict.UNKNOWN)
            )
            yield Estimate(sum(boards.values()), Rate(found, samples, unknown))

    return SampledCensus(rules, samples, seed, tuple(estimates(False, True)), tuple(estimates(True)))
