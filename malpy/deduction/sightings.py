"""Which monkey stood where, each time that a board was seen from above. For the rule of repetition."""

from dataclasses import dataclass
from zlib import crc32

from malpy.model.board import Token

_BUCKETS = 512

# The monkeys in reading order: a face-down one by its number, any other by its colour.
Monkeys = tuple[int | Token, ...]


@dataclass(frozen=True)
class Sightings:
    # As in the model's History, adding copies one bucket and not everything seen so far.
    _buckets: tuple[tuple[tuple[str, Monkeys], ...], ...] = ((),) * _BUCKETS

    def add(self, look: str, monkeys: Monkeys) -> "Sightings":
        buckets = list(self._buckets)
        buckets[_bucket(look)] += ((look, monkeys),)
        return Sightings(tuple(buckets))

    def of(self, look: str) -> list[Monkeys]:
        return [monkeys for seen, monkeys in self._buckets[_bucket(look)] if seen == look]


def _bucket(look: str) -> int:
    return crc32(look.encode()) % _BUCKETS
