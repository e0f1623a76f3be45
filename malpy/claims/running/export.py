"""Writes each claim's obligations to a folder, one SMT-LIB file each."""

import re
from collections.abc import Sequence
from pathlib import Path

from malpy.smt.obligations import Obligation
from malpy.support import formats
from malpy.support.errors import InputError
from malpy.support.files import describe, remove, write_text
from malpy.support.messages import message


def names(claim_id: str, obligations: Sequence[Obligation]) -> list[str]:
    """What each obligation is called, in a file's name and in the cross-check."""
    return [
        f"{_slug(claim_id)}.{number:03}.{_slug(obligation.name)[:80]}"
        for number, obligation in enumerate(obligations, 1)
    ]


def prepare(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(message("input.cannot_write", path=str(folder), cause=describe(error))) from None


def export(folder: Path, claim_id: str, obligations: Sequence[Obligation]) -> None:
    """Files that an earlier run wrote for this claim go, lest they pass for part of this proof."""
    stamp = f"; {formats.OBLIGATION.stamp}".encode()
    named = zip(names(claim_id, obligations), obligations, strict=True)
    scripts = {folder / f"{name}.smt2": obligation.script for name, obligation in named}
    for path, script in scripts.items():
        write_text(path, script)
    for path in folder.glob(f"{_slug(claim_id)}.[0-9]*.smt2"):
        if path not in scripts and path.is_file() and path.read_bytes().startswith(stamp):
            remove(path)


def _slug(text: str) -> str:
    return re.sub(r"\W+", "-", text).strip("-")
