"""Where results that are slow to compute are kept, and the digests that name them.

Whatever is cached can be computed again, so a missing, damaged or unwritable cache only costs time.
"""

import hashlib
import os
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path


def cache_folder(kind: str) -> Path | None:
    """The folder for one kind of result, made if need be; None if that cannot be done."""
    from platformdirs import user_cache_path

    try:
        root = os.environ.get("MALPY_CACHE") or user_cache_path("malpy", appauthor=False)
        folder = Path(root) / kind
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):  # the second when the user has no home folder
        return None
    return folder


@cache
def source_digest(*packages: str) -> str:
    """Changes whenever any code or data of these packages or modules does, wherever they are installed."""
    digest = hashlib.sha256()
    for package in packages:
        for name, path in _files_of(package):
            digest.update(f"{package}/{name}".encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _files_of(package: str) -> Iterator[tuple[str, Path]]:
    source = Path(import_module(package).__file__ or "")
    if source.name != "__init__.py":
        yield source.name, source
        return
    for path in sorted(source.parent.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts[len(source.parent.parts) :]:
            yield path.relative_to(source.parent).as_posix(), path
