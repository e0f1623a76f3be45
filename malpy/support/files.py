"""Reading files however they were saved, and writing them so that nothing is lost."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from malpy.support.decoding import decode, decode_stream, refuse_pictures
from malpy.support.errors import InputError
from malpy.support.inputs_guard import note_input, require_not_input
from malpy.support.messages import Message, message

KIB = 1024
MIB = 1024 * KIB

_CHUNK = 128 * KIB
_WRITE_PERMISSIONS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_NOT_LINES_OF_TEXT = frozenset(
    {".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".pdf", ".eps", ".tex"}
    | {".json", ".jsonl", ".ndjson", ".toml", ".yaml", ".yml", ".xml", ".graphml", ".html", ".htm", ".smt2"}
    | {".csv", ".tsv", ".xls", ".xlsx", ".ods", ".doc", ".docx", ".odt", ".rtf", ".parquet", ".pgn", ".sgf"}
    | {".zip", ".gz", ".bz2", ".xz", ".zst", ".tar", ".py", ".js"}
)
_CAUSES = {
    errno.ENOENT: "input.missing",
    errno.ENOTDIR: "input.missing",
    errno.EISDIR: "input.folder",
    errno.EACCES: "input.no_permission",
    errno.EROFS: "input.no_permission",
    errno.ENOSPC: "input.disk_full",
}


def is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a pipe that nobody reads as an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)


def tell(text: str) -> None:
    """Print on standard error. If that is closed or full, the results and the exit code still stand."""
    if sys.stderr:  # or else `print` would write among the results
        with suppress(OSError):
            print(text, file=sys.stderr, flush=True)


def describe(error: OSError) -> Message:
    if error.errno in _CAUSES:
        return message(_CAUSES[error.errno])
    return message("input.system", cause=error.strerror or error)


def too_large(limit: int) -> InputError:
    size = f"{limit // MIB} MiB" if limit >= MIB else f"{limit // KIB} KiB"
    return InputError(message("input.too_large", limit=size))


def name_of(source: str | Path) -> Message | str:
    return message("input.standard_input") if source == "-" else str(source)


@contextmanager
def located(place: Message | str | int) -> Iterator[None]:
    """Add the place to any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise error.at(place) from None


@contextmanager
def opened(source: str | Path) -> Iterator[BinaryIO]:
    """A file, or standard input for `-`."""
    if source == "-":
        if sys.stdin is None:
            raise InputError(message("input.empty")).at(name_of(source))
        note_input(sys.stdin.buffer, name_of(source))
        yield sys.stdin.buffer
        return
    try:
        stream = Path(source).open("rb")  # noqa: SIM115 - only the opening is to be blamed on the file
    except OSError as error:
        raise InputError(describe(error)).at(name_of(source)) from None
    except ValueError:
        raise InputError(message("input.missing")).at(name_of(source)) from None
    with stream:
        note_input(stream, name_of(source))
        yield stream


def read_text(source: str | Path, limit: int) -> str:
    """The text of a file, or of standard input for `-`, of at most `limit` bytes."""
    with opened(source) as stream, located(name_of(source)):
        try:
            data = stream.read(limit + 1)
        except OSError as error:
            raise InputError(describe(error)) from None
        if len(data) > limit:
            refuse_pictures(data)  # "a picture" tells more than "too large"
            raise too_large(limit)
        text = decode(data)
        if not text.strip():
            raise InputError(message("input.empty"))
        return text


def streamed_text(stream: BinaryIO) -> Iterator[str]:
    """The text of a stream of any length, a piece at a time."""
    read = getattr(stream, "read1", stream.read)  # what is there, without waiting for more
    try:
        yield from decode_stream(iter(lambda: read(_CHUNK), b""))
    except OSError as error:
        raise InputError(describe(error)) from None


@contextmanager
def writing(path: str | Path) -> Iterator[BinaryIO]:
    """A stream that replaces the file only once all of it is written."""
    require_writable(path)
    target = Path(os.path.realpath(path))
    draft = target.parent / f".malpy-{os.urandom(6).hex()}.tmp"
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with Path(path).open("wb") as device:  # a pipe or a device cannot be replaced
                yield device
            return
        try:
            with draft.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise cannot_write(path, describe(error)) from None


def write_text(path: str | Path, text: str) -> None:
    with writing(path) as stream:
        stream.write(text.encode("utf-8", errors="backslashreplace"))


def require_writable(path: str | Path, *, suffix: str | None = None) -> None:
    """A long job asks first, so that a slip in the name shows before the work and not after it.

    `suffix` is that of the format to be written. The name may not promise another.
    """
    require_a_name(path)
    require_not_input(path)
    target = Path(os.path.realpath(path))
    if os.path.isdir(target) or str(path).endswith(("/", os.sep)):
        cause = message("input.folder")
    elif os.path.exists(path) and not os.path.isfile(path):
        return  # a pipe or a device, where nothing can be lost
    elif os.path.isfile(target.parent):
        cause = message("output.not_a_folder", path=str(Path(path).parent))
    elif not os.path.isdir(target.parent):
        cause = message("input.missing")
    elif os.path.exists(target) and is_read_only(target):
        cause = message("output.read_only")
    elif not os.access(target.parent, os.W_OK):
        cause = message("input.no_permission")
    elif suffix is not None and _promises_another_format(Path(path).suffix.lower(), suffix):
        cause = message("output.other_suffix", suffix=suffix)
    else:
        return
    raise cannot_write(path, cause)


def require_a_name(path: str | Path) -> None:
    if str(path) in ("", "-") or "\0" in str(path):
        raise cannot_write(path, message("output.needs_a_name"))


def is_read_only(path: Path) -> bool:
    """An administrator may write any file, but one that is marked read-only is still meant to stay."""
    return not os.access(path, os.W_OK) or not path.stat().st_mode & _WRITE_PERMISSIONS


def cannot_write(path: str | Path, cause: Message) -> InputError:
    return InputError(message("input.cannot_write", path=str(path), cause=cause))


def _promises_another_format(given: str, written: str) -> bool:
    """Lines of text go by many names, such as `game.rec`. A picture or XML is opened by its name alone."""
    if given in ("", written) or (given, written) in ((".xml", ".graphml"), (".ndjson", ".jsonl")):
        return False
    return written not in (".txt", ".jsonl") or given in _NOT_LINES_OF_TEXT
