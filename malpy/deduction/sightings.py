"""Which monkey stood where, each time that a board was seen from above. For the rule of repetition."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from zlib import crc32

from malpy.model.board import Token

_BUCKETS = 512

# The monkeys in reading order: a face-down one by its number, any other by its colour.
Monkeys = tuple[int | Token, ...]


@dataclass(frozen=True)
class Sightings:
    # Adding copies one bucket, and not everything seen so far.
    _buckets: tuple[Mapping[tuple[str, Monkeys], int], ...] = field(default=({},) * _BUCKETS, hash=False)

    def add(self, look: str, monkeys: Monkeys) -> "Sightings":
        buckets, at = list(self._buckets), _bucket(look)
        buckets[at] = {**buckets[at], (look, monkeys): buckets[at].get((look, monkeys), 0) + 1}
        return Sightings(tuple(buckets))

    def of(self, look: str) -> Counter[Monkeys]:
        """How often the monkeys stood in each way that looks like this."""
        bucket = self._buckets[_bucket(look)]
        return Counter({monkeys: times for (seen, monkeys), times in bucket.items() if seen == look})


def _bucket(look: str) -> int:
    return crc32(look.encode()) % _BUCKETS
