"""Files in the cache, each sealed with a checksum. One that is damaged or missing reads as nothing."""

import mmap
import os
import zlib
from contextlib import suppress
from pathlib import Path

from malpy.support.cache import cache_folder
from malpy.support.errors import InputError
from malpy.support.files import writing

_SEAL_BYTES = 4


class SealedFiles:
    """One folder of the cache. Past `most_bytes`, the files that were used longest ago are deleted."""

    def __init__(self, kind: str, most_bytes: int) -> None:
        self._kind, self._most_bytes = kind, most_bytes

    def load(self, name: str) -> memoryview | None:
        """The content, mapped into memory."""
        if (folder := cache_folder(self._kind)) is None:
            return None
        try:
            with (folder / name).open("rb") as stream:
                mapped = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
        except (OSError, ValueError):  # the second for an empty file
            return None
        content, seal = mapped[:-_SEAL_BYTES], mapped[-_SEAL_BYTES:]
        if seal != _seal(name, content):
            return None
        with suppress(OSError):
            os.utime(folder / name)
        return content

    def save(self, name: str, content: bytes | memoryview) -> None:
        """A folder that is full or somebody else's is no error."""
        if (folder := cache_folder(self._kind)) is None:
            return
        with suppress(InputError, OSError):
            self._make_room(folder)
            with writing(folder / name) as stream:
                stream.write(content)
                stream.write(_seal(name, content))

    def remove(self, name: str) -> None:
        if folder := cache_folder(self._kind):
            with suppress(OSError):
                (folder / name).unlink()

    def _make_room(self, folder: Path) -> None:
        with suppress(OSError):  # another process may be doing the same
            found = [(path.stat(), path) for path in folder.iterdir()]
            held = 0
            for facts, path in sorted(found, key=lambda each: -each[0].st_mtime):
                held += facts.st_size
                if held > self._most_bytes:
                    path.unlink()


def _seal(name: str, content: bytes | memoryview) -> bytes:
    """The name counts too, so that one file cannot pass for another."""
    return zlib.crc32(content, zlib.crc32(name.encode())).to_bytes(_SEAL_BYTES, "big")
