"""An immutable count of things seen, which stays cheap to extend through a very long round."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from zlib import crc32

_BUCKETS = 512


@dataclass(frozen=True)
class History:
    # Adding copies one bucket, not everything seen so far.
    _buckets: tuple[Mapping[str, int], ...] = field(default=({},) * _BUCKETS, hash=False)

    def add(self, seen: str) -> "History":
        buckets, at = list(self._buckets), _bucket(seen)
        buckets[at] = {**buckets[at], seen: self.count(seen) + 1}
        return History(tuple(buckets))

    def count(self, seen: str) -> int:
        return self._buckets[_bucket(seen)].get(seen, 0)


def _bucket(seen: str) -> int:
    # Not `hash`: it differs between processes, and a round may be sent to another one.
    return crc32(seen.encode()) % _BUCKETS
