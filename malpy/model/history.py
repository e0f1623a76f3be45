"""An immutable count of things seen, which stays cheap to extend through a very long round."""

from collections.abc import Hashable
from dataclasses import dataclass

_BUCKETS = 512


@dataclass(frozen=True)
class History:
    # Adding copies one bucket, not everything seen so far.
    _buckets: tuple[tuple[Hashable, ...], ...] = ((),) * _BUCKETS

    def add(self, seen: Hashable) -> "History":
        buckets = list(self._buckets)
        buckets[hash(seen) % _BUCKETS] += (seen,)
        return History(tuple(buckets))

    def count(self, seen: Hashable) -> int:
        return self._buckets[hash(seen) % _BUCKETS].count(seen)
