"""How far a count from random trials can be trusted."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from statistics import NormalDist

CONFIDENCE = 0.95
_MEAN_NEEDS = 30  # with fewer values the normal approximation would promise too much


@dataclass(frozen=True)
class Rate:
    """`count` of `trials`. Those `unknown` might each have gone either way, and widen the interval."""

    count: int
    trials: int
    unknown: int = 0

    @property
    def share(self) -> float | None:
        """Among the trials that were decided."""
        return self.count / (self.trials - self.unknown) if self.trials > self.unknown else None

    def interval(self, confidence: float = CONFIDENCE) -> tuple[float, float]:
        """Clopper and Pearson's exact interval, which stays honest at counts of 0 and of all."""
        tail = (1 - confidence) / 2
        against = self.trials - self.count - self.unknown
        return _lowest_share(self.count, self.trials, tail), 1 - _lowest_share(against, self.trials, tail)

    def in_per_cent(self, digits: int = 3) -> tuple[float, ...]:
        """The low end, the share and the high end, `rounded`."""
        low, high = self.interval()
        return rounded(100 * low, 100 * (self.share or 0), 100 * high, digits)

    def to_json(self) -> dict[str, object]:
        low, high = self.interval()
        return {"count": self.count, "unknown": self.unknown, "share": self.share, "low": low, "high": high}


def _lowest_share(count: int, trials: int, tail: float) -> float:
    """The share under which `count` or more would come up with probability `tail`."""
    if count == 0:
        return 0.0
    low, high = 0.0, count / trials
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if _at_least(count, trials, middle) < tail else (low, middle)
    return low


def _at_least(count: int, trials: int, share: float) -> float:
    """The binomial tail. `count` lies above the mean, so its terms only fall."""
    ways = math.lgamma(trials + 1) - math.lgamma(count + 1) - math.lgamma(trials - count + 1)
    total = term = math.exp(ways + count * math.log(share) + (trials - count) * math.log1p(-share))
    for more in range(count, trials):
        term *= (trials - more) / (more + 1) * share / (1 - share)
        total += term
        if term <= total * 1e-15:
            break
    return total


@dataclass(frozen=True)
class Spread:
    """Whole numbers, as each value and how often it came up, smallest first."""

    counts: tuple[tuple[int, int], ...]

    @property
    def size(self) -> int:
        return sum(times for _, times in self.counts)

    @property
    def mean(self) -> float | None:
        return sum(value * times for value, times in self.counts) / self.size if self.counts else None

    def interval(self) -> tuple[float, float] | None:
        """For the mean, by the normal approximation."""
        if (mean := self.mean) is None or self.size < _MEAN_NEEDS:
            return None
        variance = sum(times * (value - mean) ** 2 for value, times in self.counts) / (self.size - 1)
        margin = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * math.sqrt(variance / self.size)
        return mean - margin, mean + margin

    def quantile(self, share: float) -> int | None:
        wanted, seen = share * self.size, 0
        for value, times in self.counts:
            if (seen := seen + times) >= wanted:
                return value
        return None

    def to_json(self) -> dict[str, object]:
        low, high = self.interval() or (None, None)
        marks = {name: self.quantile(at) for name, at in (("shortest", 0), ("median", 0.5), ("longest", 1))}
        return {"mean": self.mean, "low": low, "high": high, **marks, "counts": list(map(list, self.counts))}


def are_apart(intervals: Iterable[tuple[float, float] | None]) -> bool:
    known = [interval for interval in intervals if interval]
    return bool(known) and min(high for _, high in known) < max(low for low, _ in known)


def rounded(low: float, middle: float, high: float, digits: int = 3) -> tuple[float, ...]:
    """To a few digits; the ends go outwards, so that the printed interval holds the true one."""
    ways = ((low, ROUND_FLOOR), (middle, ROUND_HALF_EVEN), (high, ROUND_CEILING))
    return tuple(float(Context(digits, way).plus(Decimal(value))) for value, way in ways)
