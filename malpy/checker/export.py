"""Writes the evidence for each no to a folder, as SMT-LIB files."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from malpy.checker.verdicts import CheckedAnswer
from malpy.support.budget import Budget
from malpy.support.errors import MalpyError
from malpy.support.folders import OutputFolder
from malpy.support.messages import Message, message


def exported(
    found: Iterator[CheckedAnswer | Message], path: str | Path, timeout: float
) -> Iterator[CheckedAnswer | Message]:
    """The same findings, each no with the names of its files. Those of an earlier export are removed."""
    from malpy.checker.obligations import obligations  # slow to import, and few checks need it

    folder, is_cleared = OutputFolder(path, "evidence"), False
    for number, each in enumerate(found, 1):
        if not is_cleared:  # only now, so that input that is refused leaves the folder as it was
            folder.replace({})
            is_cleared = True
        if isinstance(each, Message) or each.evidence is None:
            yield each
            continue
        stem = re.sub(r"\W+", "-", f"answer{number}-{each.claim or ''}", flags=re.ASCII).strip("-")[:80]
        try:
            files = {
                f"{stem}.{o.name}.smt2": o.script
                for o in obligations(
                    replace(each.evidence[0], within=each.evidence[2]), each.evidence[1], Budget(timeout)
                )
            }
        except MalpyError as error:
            why = message("check.not_exported", why=each.why, cause=error.message)
            yield replace(each, evidence=None, why=why)
        else:
            folder.add(files)
            why = message("check.exported", why=each.why, n=len(files), folder=str(path))
            yield replace(each, evidence=None, why=why, files=tuple(files))
