"""Copies a finished site into the user's folder, touching only files that an earlier copy put there."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from malpy.support import formats
from malpy.support.errors import InputError
from malpy.support.files import MIB, decode, describe, write_text
from malpy.support.inputs_guard import require_not_input
from malpy.support.messages import message

LEDGER = ".malpy-rulebook.json"

# For each file, the digests of the contents that we may have left in it.
Ledger = Mapping[str, list[str]]


def require_usable(out: Path) -> None:
    """Refuse before a build what would be refused after it."""
    nearest = next(folder for folder in (out, *out.absolute().parents) if os.path.lexists(folder))
    if not nearest.is_dir():
        raise InputError(message("docs.not_a_folder", path=str(nearest)))
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(message("input.cannot_write", path=str(out), cause=message("input.no_permission")))
    _read_ledger(out)


def install(site: Path, out: Path) -> tuple[Path, ...]:
    """Returns the files written. A file of ours that has since been edited counts as the user's."""
    fresh = {p.relative_to(site).as_posix(): [_digest(p)] for p in sorted(site.rglob("*")) if p.is_file()}
    earlier = _read_ledger(out)
    either = {name: earlier.get(name, []) + fresh.get(name, []) for name in (*earlier, *fresh)}
    try:
        if foreign := [name for name in fresh if not _is_free(out, name, either[name])]:
            raise InputError(message("docs.foreign", path=str(out / foreign[0]), count=len(foreign)))
        for name in either:
            if earlier.get(name) != fresh.get(name):  # such as the rules.toml that an earlier book offered
                require_not_input(out / name)
        out.mkdir(parents=True, exist_ok=True)
        # All is copied before anything is replaced, so that a full disk leaves the old site whole.
        with tempfile.TemporaryDirectory(prefix=".malpy-", dir=out) as waiting:
            shutil.copytree(site, waiting, dirs_exist_ok=True, copy_function=shutil.copyfile)
            _write_ledger(out, either)  # if we are stopped halfway, old and new are both known as ours
            for name in fresh:
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                Path(waiting, name).replace(out / name)
        _remove_stale(out, {name: digests for name, digests in earlier.items() if name not in fresh})
        _write_ledger(out, fresh)
    except OSError as error:
        raise InputError(message("input.cannot_write", path=str(out), cause=describe(error))) from None
    return tuple(out / name for name in fresh)


def _remove_stale(out: Path, stale: Ledger) -> None:
    for name, digests in stale.items():
        if _is_free(out, name, digests):
            (out / name).unlink(missing_ok=True)


def _is_free(out: Path, name: str, ours: list[str]) -> bool:
    """Whether nothing is there, or only what we wrote. A link may lead anywhere, so it is never followed."""
    for folder in (out / parent for parent in PurePosixPath(name).parents[:-1]):
        if folder.is_symlink() or (folder.exists() and not folder.is_dir()):
            return False
    path = out / name
    return not path.is_symlink() and (not path.exists() or (path.is_file() and _digest(path) in ours))


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _read_ledger(out: Path) -> Ledger:
    path = out / LEDGER
    if not os.path.lexists(path):
        return {}
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        data = json.loads(_ledger_text(path))
        files: Ledger = {name: list(digests) for name, digests in data["files"].items()}
        inside = not any(Path(name).anchor or ".." in Path(name).parts for name in files)
        if data["format"] == formats.RULEBOOK.stamp and inside and not path.is_symlink():
            return files
    raise InputError(message("docs.bad_ledger", path=str(path)))


def _ledger_text(path: Path) -> str:
    """Not through `read_text`, which would count the ledger among the inputs that may not be replaced."""
    if not path.is_file():
        raise ValueError
    with path.open("rb") as stream:
        return decode(stream.read(MIB))


def _write_ledger(out: Path, files: Ledger) -> None:
    write_text(out / LEDGER, json.dumps({"format": formats.RULEBOOK.stamp, "files": files}, indent=1) + "\n")
