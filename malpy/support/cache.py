"""The one cache, for results that are slow to compute, and the digest of the code that they rest on.

Whatever is cached can be computed again, so a missing, damaged or unwritable cache only costs time.
"""

import hashlib
import mmap
import os
import re
import zlib
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from malpy.support.errors import InputError
from malpy.support.files import writing

_SEAL_BYTES = 4
# The user may have pointed `MALPY_CACHE` at a folder that holds other files too.
_OUR_NAMES = re.compile(r"(\w+-)?[0-9a-f]{32}|\.malpy-[0-9a-f]+\.tmp")
# Bytecode, hidden files, and the packages that lie inside `malpy` once installed but beside it in a checkout.
_NOT_SOURCE = re.compile(r"(^|/)(__pycache__/|\.)|^(spec|proofs)/")


class Cache:
    """One kind of result. Past `most_bytes`, those that were used longest ago are deleted.

    A result is found by its key and by the source of the packages that it `rests_on`. The key must hold
    everything else that went into it. The source is read now, so make a cache as its module is imported.
    """

    def __init__(self, kind: str, *, rests_on: tuple[str, ...], most_bytes: int) -> None:
        self._kind, self._most_bytes = kind, most_bytes
        self._source = source_digest(*rests_on)

    def load(self, key: str) -> memoryview | None:
        """The content, mapped into memory."""
        if (path := self.path_of(key)) is None:
            return None
        try:
            with path.open("rb") as stream:
                mapped = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
        except (OSError, ValueError):  # the second for an empty file
            return None
        content, seal = mapped[:-_SEAL_BYTES], mapped[-_SEAL_BYTES:]
        if seal != _seal(path.name, content):
            return None
        with suppress(OSError):
            os.utime(path)
        return content

    def save(self, key: str, content: bytes | memoryview) -> None:
        if path := self.path_of(key):
            with suppress(InputError, OSError):
                self._make_room(path.parent)
                with writing(path) as stream:
                    stream.write(content)
                    stream.write(_seal(path.name, content))

    def remove(self, key: str) -> None:
        if path := self.path_of(key):
            with suppress(OSError):
                path.unlink()

    def path_of(self, key: str) -> Path | None:
        """None if there is no folder for it, and none can be made."""
        from platformdirs import user_cache_path

        try:
            root = os.environ.get("MALPY_CACHE") or user_cache_path("malpy", appauthor=False)
            folder = Path(root) / self._kind
            folder.mkdir(parents=True, exist_ok=True)
        except (OSError, RuntimeError):  # the second when the user has no home folder
            return None
        return folder / hashlib.sha256(f"{self._source} {key}".encode()).hexdigest()[:32]

    def _make_room(self, folder: Path) -> None:
        with suppress(OSError):  # another process may be doing the same
            found = [(path.stat(), path) for path in folder.iterdir() if _OUR_NAMES.fullmatch(path.name)]
            held = 0
            for facts, path in sorted(found, key=lambda each: -each[0].st_mtime):
                held += facts.st_size
                if held > self._most_bytes:
                    path.unlink()


def _seal(name: str, content: bytes | memoryview) -> bytes:
    """A checksum. The name counts too, so that one file cannot pass for another."""
    return zlib.crc32(content, zlib.crc32(name.encode())).to_bytes(_SEAL_BYTES, "big")


@cache
def source_digest(*packages: str) -> str:
    """Changes whenever any code or data of these packages or modules does, wherever they are installed."""
    digest = hashlib.sha256()
    for package in packages:
        found = find_spec(package)
        if found is None or found.origin is None:
            raise ModuleNotFoundError(package)
        source = Path(found.origin)
        paths = source.parent.rglob("*") if source.name == "__init__.py" else [source]
        for name in sorted(path.relative_to(source.parent).as_posix() for path in paths):
            if not _NOT_SOURCE.search(name) and (path := source.parent / name).is_file():
                content = path.read_bytes().replace(b"\r\n", b"\n")  # as Git may check it out on Windows
                digest.update(f"{package}/{name}".encode() + hashlib.sha256(content).digest())
    return digest.hexdigest()
