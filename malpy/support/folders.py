"""Writes into a user's folder, replacing or removing only files that we put there, as they still stand.

A hidden ledger in the folder lists those files with their checksums. A file that was edited since, or made
read-only, counts as the user's.
"""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path, PurePosixPath

from malpy.support import formats
from malpy.support.errors import InputError
from malpy.support.files import cannot_write, describe, is_read_only, require_a_name, write_text
from malpy.support.inputs_guard import require_not_input
from malpy.support.messages import message

# For each file, the digests of the contents that we may have left in it.
_Ledger = dict[str, list[str]]


class OutputFolder:
    """Making one changes nothing, so make it before the work: it refuses a place that will not do.

    Each `kind` of output, such as "rulebook", has its own ledger, so one folder can hold several kinds.
    """

    def __init__(self, path: str | Path, kind: str) -> None:
        require_a_name(path)
        self.path = Path(path)
        nearest = next(filter(os.path.lexists, (self.path, *self.path.absolute().parents)))
        if not nearest.is_dir():
            raise cannot_write(path, message("output.not_a_folder", path=str(nearest)))
        if not os.access(nearest, os.W_OK | os.X_OK):
            raise cannot_write(path, message("input.no_permission"))
        self._format = formats.Format(kind, formats.LEDGER_VERSION)
        self._ledger_path = self.path / f".malpy-{kind}.json"
        self._ledger: _Ledger = {}
        if os.path.lexists(self._ledger_path):
            self._read_ledger()

    def replace(
        self, files: Mapping[str, str | bytes], outdated: Callable[[str], bool] = lambda name: True
    ) -> None:
        """Write the files, and remove the `outdated` ones of earlier runs, which would pass for new."""
        stale = {name for name in self._ledger if name not in files and outdated(name)}
        written = self._write(files, removed=list(filter(self._is_free, stale)))
        self._ledger = {name: each for name, each in self._ledger.items() if name not in stale} | written
        write_text(self._ledger_path, self._entry(self._ledger))

    def add(self, files: Mapping[str, str | bytes]) -> None:
        """More files, for a job that saves as it goes. It begins with `replace`."""
        if files:
            self._write(files, removed=[])

    def _write(self, files: Mapping[str, str | bytes], removed: Sequence[str]) -> _Ledger:
        """All or nothing: no file is touched if one is in the way, or if the disk is full."""
        contents = {name: _as_bytes(content) for name, content in files.items()}
        fresh = {name: [hashlib.sha256(content).hexdigest()] for name, content in contents.items()}
        try:
            changed = [name for name in fresh if self._digest(name) not in fresh[name]]
            for name in (*removed, *changed):
                require_not_input(self.path / name)
            if foreign := [str(self.path / name) for name in changed if not self._is_free(name)]:
                raise InputError(message("output.foreign", path=foreign[0], count=len(foreign)))
            self.path.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".malpy-", dir=self.path) as waiting:
                drafts = {name: Path(waiting, str(number)) for number, name in enumerate(changed)}
                for name, draft in drafts.items():
                    draft.write_bytes(contents[name])
                # The ledger grows first, so that old and new are both ours if we are stopped halfway.
                with self._ledger_path.open("a", encoding="utf-8") as ledger:
                    ledger.write(self._entry(fresh))
                self._remember(fresh)
                for name, draft in drafts.items():
                    (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                    draft.replace(self.path / name)
            for name in removed:
                (self.path / name).unlink(missing_ok=True)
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

    def _remember(self, files: _Ledger) -> None:
        for name, digests in files.items():
            self._ledger.setdefault(name, []).extend(digests)

    def _entry(self, files: _Ledger) -> str:
        return json.dumps({"format": self._format.stamp, "files": files}) + "\n"

    def _read_ledger(self) -> None:
        """It is one JSON object or several, each beginning a line."""
        path = self._ledger_path
        unreadable = InputError(message("output.bad_ledger", path=str(path)))
        if path.is_symlink() or not path.is_file():
            raise unreadable
        if is_read_only(path):
            raise cannot_write(path, message("output.read_only"))
        try:
            entries = path.read_text(encoding="utf-8-sig").replace("\n{", ",{").strip().removeprefix(",")
            for entry in json.loads(f"[{entries}]"):
                self._format.read(entry["format"])
                self._remember(entry["files"])
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise unreadable from None
        if any(Path(name).anchor or ".." in Path(name).parts or "\0" in name for name in self._ledger):
            raise unreadable


def _as_bytes(content: str | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.encode("utf-8", errors="backslashreplace")
