"""Writes each claim's obligations to a folder, one SMT-LIB file each."""

import re
from collections.abc import Mapping, Sequence

from malpy.smt.obligations import Obligation
from malpy.support.folders import OutputFolder


def names(claim_id: str, obligations: Sequence[Obligation]) -> list[str]:
    """What each obligation is called, in a file's name and in the cross-check."""
    return [
        f"{_slug(claim_id)}.{number:03}.{_slug(obligation.name)[:80]}"
        for number, obligation in enumerate(obligations, 1)
    ]


def export(folder: OutputFolder, obligations: Mapping[str, Sequence[Obligation]]) -> None:
    """Files that an earlier run wrote for these claims go, lest they pass for part of these proofs."""
    scripts = {
        f"{name}.smt2": obligation.script
        for claim_id, of_claim in obligations.items()
        for name, obligation in zip(names(claim_id, of_claim), of_claim, strict=True)
    }
    slugs = set(map(_slug, obligations))
    folder.replace(scripts, outdated=lambda name: name.partition(".")[0] in slugs)


def _slug(text: str) -> str:
    return re.sub(r"\W+", "-", text).strip("-")
