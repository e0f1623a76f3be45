"""An immutable count of things seen, which stays cheap to extend through a very long round."""

from dataclasses import dataclass
from zlib import crc32

_BUCKETS = 512


@dataclass(frozen=True)
class History:
    # Adding copies one bucket, not everything seen so far.
    _buckets: tuple[tuple[str, ...], ...] = ((),) * _BUCKETS

    def add(self, seen: str) -> "History":
        buckets = list(self._buckets)
        buckets[_bucket(seen)] += (seen,)
        return History(tuple(buckets))

    def count(self, seen: str) -> int:
        return self._buckets[_bucket(seen)].count(seen)


def _bucket(seen: str) -> int:
    # Not `hash`: it differs between processes, and a round may be sent to another one.
    return crc32(seen.encode()) % _BUCKETS
