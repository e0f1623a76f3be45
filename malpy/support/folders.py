"""Writes into a user's folder, replacing or removing only files that we put there, as they still stand.

A hidden ledger in the folder lists those files with their checksums. A file that was edited since, or made
read-only, counts as the user's.
"""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from malpy.support import formats
from malpy.support.errors import InputError
from malpy.support.files import cannot_write, describe, is_read_only, write_text
from malpy.support.inputs_guard import require_not_input
from malpy.support.messages import message

# For each file, the digests of the contents that we may have left in it.
_Ledger = dict[str, list[str]]
_NOT_SPACE = re.compile(r"\S")


class OutputFolder:
    """Making one changes nothing, so make it before the work: it refuses a place that will not do.

    Each `kind` of output, such as "rulebook", has its own ledger, so one folder can hold several kinds.
    """

    def __init__(self, path: str | Path, kind: str) -> None:
        self.path = Path(path)
        _require_folder(path)
        self._format = formats.Format(kind, formats.LEDGER_VERSION)
        self._ledger_path = self.path / f".malpy-{kind}.json"
        self._ledger = self._read_ledger()

    def replace(
        self, files: Mapping[str, str | bytes], outdated: Callable[[str], bool] = lambda name: True
    ) -> None:
        """Write the files, and remove the `outdated` ones of earlier runs, which would pass for new."""
        stale = [name for name in self._ledger if name not in files and outdated(name)]
        removable = [name for name in stale if self._is_free(name)]
        for name in removable:
            require_not_input(self.path / name)
        written = self._write(files)
        try:
            for name in removable:
                (self.path / name).unlink(missing_ok=True)
        except OSError as error:
            raise cannot_write(self.path, describe(error)) from None
        for name in stale:
            del self._ledger[name]
        self._ledger |= written
        write_text(self._ledger_path, self._entry(self._ledger))

    def add(self, files: Mapping[str, str | bytes]) -> None:
        """More files, for a job that saves as it goes. It begins with `replace`."""
        if files:
            self._write(files)

    def _write(self, files: Mapping[str, str | bytes]) -> _Ledger:
        """All or nothing: no file is touched if one is in the way, or if the disk is full."""
        contents = {name: _as_bytes(content) for name, content in files.items()}
        fresh = {name: [hashlib.sha256(content).hexdigest()] for name, content in contents.items()}
        try:
            changed = [name for name in fresh if self._digest(name) not in fresh[name]]
            for name in changed:
                require_not_input(self.path / name)
            if foreign := [name for name in changed if not self._is_free(name)]:
                raise InputError(
                    message("output.foreign", path=str(self.path / foreign[0]), count=len(foreign))
                )
            self.path.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".malpy-", dir=self.path) as waiting:
                drafts = {name: Path(waiting, str(number)) for number, name in enumerate(changed)}
                for name, draft in drafts.items():
                    draft.write_bytes(contents[name])
                self._note(fresh)  # if we are stopped halfway, old and new are both known as ours
                for name, draft in drafts.items():
                    (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                    draft.replace(self.path / name)
        except OSError as error:
            raise cannot_write(self.path, describe(error)) from None
        return fresh

    def _is_free(self, name: str) -> bool:
        """Whether nothing is there, or only what we wrote. A link may lead anywhere, so none is followed."""
        for folder in (self.path / parent for parent in PurePosixPath(name).parents[:-1]):
            if folder.is_symlink() or (folder.exists() and not folder.is_dir()):
                return False
        path = self.path / name
        if not os.path.lexists(path):
            return True
        return self._digest(name) in self._ledger.get(name, ()) and not is_read_only(path)

    def _digest(self, name: str) -> str | None:
        path = self.path / name
        if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
            return None
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    def _note(self, files: _Ledger) -> None:
        """The ledger grows by an entry. Writing it anew for each file of a long batch would be slow."""
        with self._ledger_path.open("a", encoding="utf-8") as ledger:
            ledger.write(self._entry(files))
        _merge(self._ledger, files)

    def _entry(self, files: _Ledger) -> str:
        return json.dumps({"format": self._format.stamp, "files": files}) + "\n"

    def _read_ledger(self) -> _Ledger:
        path = self._ledger_path
        ledger: _Ledger = {}
        if not os.path.lexists(path):
            return ledger
        unreadable = InputError(message("output.bad_ledger", path=str(path)))
        if path.is_symlink() or not path.is_file():
            raise unreadable
        if is_read_only(path):
            raise cannot_write(path, message("output.read_only"))
        try:
            for entry in _json_values(path.read_text(encoding="utf-8-sig")):
                self._format.read(entry["format"])
                _merge(ledger, entry["files"])
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise unreadable from None
        if any(Path(name).anchor or ".." in Path(name).parts or "\0" in name for name in ledger):
            raise unreadable
        return ledger


def _require_folder(path: str | Path) -> None:
    if str(path) in ("", "-") or "\0" in str(path):
        raise cannot_write(path, message("output.needs_a_name"))
    nearest = next(
        folder for folder in (Path(path), *Path(path).absolute().parents) if os.path.lexists(folder)
    )
    if not nearest.is_dir():
        raise cannot_write(path, message("output.not_a_folder", path=str(nearest)))
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise cannot_write(path, message("input.no_permission"))


def _as_bytes(content: str | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.encode("utf-8", errors="backslashreplace")


def _merge(ledger: _Ledger, files: _Ledger) -> None:
    for name, digests in files.items():
        ledger.setdefault(name, []).extend(digests)


def _json_values(text: str) -> Iterator[Any]:
    decoder, end = json.JSONDecoder(), 0
    while following := _NOT_SPACE.search(text, end):
        value, end = decoder.raw_decode(text, following.start())
        yield value
