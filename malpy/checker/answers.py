"""Rechecks any number of saved answers, in order and on all cores."""

import json
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from malpy.checker.export import exported
from malpy.checker.reading import Saved, saved_values
from malpy.checker.reports import check_report
from malpy.checker.verdicts import CheckedAnswer, as_answer, check_answer
from malpy.support import formats
from malpy.support.arguments import as_jobs, as_seconds, wrong_type
from malpy.support.budget import Budget, Progress
from malpy.support.errors import InputError
from malpy.support.files import KIB, MIB, located, opened, streamed_text
from malpy.support.messages import Language, Message, excerpt, message
from malpy.support.work_units import results_of

TIMEOUT = 300.0

_WORTH_A_WORKER = 256 * KIB  # less is checked before a worker would have started
_ANSWERS_A_PIECE = 64
_SIZE_OF_A_PLACE = MIB
_MOST_PLACES = 8

# A checked answer, or the message for a line on which a batch wrote an error.
Finding = CheckedAnswer | Message
_Piece = list[Saved] | InputError
_Checked = tuple[int, list[Finding | InputError]]  # the size of a piece, and what became of it


@dataclass(frozen=True)
class Check:
    """`errors` has the lines for which a batch wrote an error instead of an answer."""

    answers: tuple[CheckedAnswer, ...]
    errors: tuple[Message, ...] = ()

    @property
    def valid(self) -> bool | None:
        """False if any answer is invalid, else None if any is unknown, unconfirmed or missing."""
        return overall({answer.valid for answer in self.answers}, bool(self.errors))

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "valid": self.valid,
            "answers": [answer.to_json(lang) for answer in self.answers],
            "errors": [error.text(lang) for error in self.errors],
        }


def overall(results: set[bool | None], has_errors: bool) -> bool | None:
    return False if False in results else None if None in results or has_errors else True


def check(
    answers: str | Path | Mapping[str, Any],
    *,
    timeout: float = TIMEOUT,
    jobs: int | None = None,
    progress: Progress | None = None,
    export: str | Path | None = None,
) -> Check:
    """Recheck answers of `possible` and `find`, rulings that a position is dead, and certificates.

    Give its JSON as data, text or a file, with one answer or many. `timeout` is for each answer, and
    `progress` is told how many characters have been checked. The folder `export` gets SMT-LIB files, with
    which another solver can confirm each no.
    """
    jobs, timeout = as_jobs(jobs), as_seconds(timeout)
    if isinstance(answers, Path):
        with opened(answers) as stream, located(str(answers)):
            found = list(findings(streamed_text(stream), timeout, jobs, progress, export))
    elif isinstance(answers, str):
        found = list(findings(iter([answers]), timeout, jobs, progress, export))
    elif isinstance(answers, Mapping):
        found = list(_exported(_examined(1, dict(answers), timeout, export is not None), export, timeout))
    else:
        raise wrong_type("answers", "str, Path, dict", answers)
    checked = tuple(each for each in found if isinstance(each, CheckedAnswer))
    return Check(checked, tuple(each for each in found if isinstance(each, Message)))


def findings(
    text: Iterator[str],
    timeout: float,
    jobs: int | None,
    progress: Progress | None,
    export: str | Path | None = None,
) -> Generator[Finding, None, None]:
    """What becomes of each answer in a text that arrives in chunks. Closing this stops the workers."""
    examine = partial(_checked, timeout=as_seconds(timeout), keeps_evidence=export is not None)
    with closing(_findings(_pieces(text), examine, as_jobs(jobs), progress)) as found:
        yield from _exported(found, export, timeout)


def _exported(found: Iterator[Finding], export: str | Path | None, timeout: float) -> Iterator[Finding]:
    return _with_an_answer(found) if export is None else exported(_with_an_answer(found), export, timeout)


def _with_an_answer(found: Iterator[Finding]) -> Iterator[Finding]:
    """Input with no answer at all is refused, by its first error if it has one."""
    first_error, has_answer = None, False
    for each in found:
        if isinstance(each, Message):
            first_error = first_error or each
        else:
            has_answer = True
        yield each
    if not has_answer:
        raise InputError(first_error or message("input.empty"))


def _pieces(text: Iterator[str]) -> Iterator[_Piece]:
    """An error comes as a piece, so that the answers before it are still checked."""
    try:
        for values in saved_values(text):
            piece: list[Saved] = []
            for saved in values:
                piece.append(saved)
                if saved is values[-1] or len(piece) == _ANSWERS_A_PIECE or len(saved.text) > _WORTH_A_WORKER:
                    yield piece
                    piece = []
    except InputError as error:
        yield error


def _size(piece: _Piece) -> int:
    return sum(len(saved.text) + 1 for saved in piece) if isinstance(piece, list) else 0


def _findings(
    pieces: Iterator[_Piece], examine: Callable[..., _Checked], jobs: int, progress: Progress | None
) -> Generator[Finding, None, None]:
    done = 0

    def report(size: int, boards: int, of: int | None) -> None:
        if progress:
            progress(done + size * boards // (of or 1), None)

    def unpacked(size: int, results: list[Finding | InputError]) -> Iterator[Finding]:
        nonlocal done
        for result in results:
            if isinstance(result, InputError):
                raise result
            yield result
        done += size
        report(0, 0, None)

    for piece in pieces:
        if jobs > 1 and done + _size(piece) > _WORTH_A_WORKER and (following := next(pieces, None)):
            padded = _padded(chain([piece, following], pieces))
            with results_of(examine, padded, jobs=jobs) as results:
                for result in results:
                    yield from unpacked(*result)
        else:
            yield from unpacked(*examine(piece, progress=partial(report, _size(piece))))


def _padded(pieces: Iterator[_Piece]) -> Iterator[_Piece]:
    """A large answer takes several places in the workers' queue, so that few of them wait in memory."""
    for piece in pieces:
        yield piece
        yield from ([] for _ in range(min(_size(piece) // _SIZE_OF_A_PLACE, _MOST_PLACES - 1)))


def _checked(
    piece: _Piece, timeout: float, keeps_evidence: bool, progress: Progress | None = None
) -> _Checked:
    if isinstance(piece, InputError):
        return 0, [piece]
    results: list[Finding | InputError] = []
    for line, text in piece:
        try:
            results += _examined(line, json.loads(text), timeout, keeps_evidence, progress)
        except InputError as error:
            return 0, [*results, error]
    return _size(piece), results


def _examined(
    line: int, value: object, timeout: float, keeps_evidence: bool, progress: Progress | None = None
) -> Iterator[Finding]:
    place = message("input.line", line=line)
    if isinstance(value, dict) and "error" in value:
        said = message("check.error_line", error=excerpt(str(value["error"]), 200))
        yield InputError(said).at(place).message
        return
    with located(place):
        if isinstance(value, dict) and formats.REPORT.is_kind_of(value.get("format")):
            checked = check_report(line, value, lambda: Budget(timeout, progress))
        else:
            checked = iter([check_answer(line, as_answer(value), Budget(timeout, progress))])
        yield from checked if keeps_evidence else (replace(each, evidence=None) for each in checked)
