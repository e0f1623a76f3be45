"""An immutable count of things seen, which stays cheap to extend through a very long round."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

_BUCKETS = 512


@dataclass(frozen=True)
class History:
    # Adding copies one bucket, not everything seen so far.
    _buckets: tuple[Mapping[tuple[str, Hashable], int], ...] = field(default=({},) * _BUCKETS, hash=False)

    def add(self, seen: str, way: Hashable = None) -> "History":
        """`way` tells apart things that look the same."""
        buckets, at = list(self._buckets), _bucket(seen)
        buckets[at] = {**buckets[at], (seen, way): buckets[at].get((seen, way), 0) + 1}
        return History(tuple(buckets))

    def count(self, seen: str) -> int:
        return self._buckets[_bucket(seen)].get((seen, None), 0)

    def ways(self, seen: str) -> Counter[Any]:
        bucket = self._buckets[_bucket(seen)]
        return Counter({way: times for (each, way), times in bucket.items() if each == seen})


def _bucket(seen: str) -> int:
    # Not `hash`: it differs between processes, and a round may be sent to another one.
    return crc32(seen.encode()) % _BUCKETS
