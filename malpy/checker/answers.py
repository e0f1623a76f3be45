"""Rechecks any number of saved answers, in order and on all cores."""

import io
import json
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from malpy.checker.objections import InvalidError
from malpy.checker.reading import Saved, saved_values
from malpy.checker.reports import audits_of_claims
from malpy.checker.verdicts import AnswerAudit, CheckedAnswer, as_answer
from malpy.support import formats
from malpy.support.arguments import as_jobs, as_seconds, wrong_type
from malpy.support.budget import Budget, Progress
from malpy.support.errors import InputError
from malpy.support.files import KIB, located, opened, streamed_text
from malpy.support.messages import Language, Message, excerpt, message

TIMEOUT = 300.0

_WORTH_A_WORKER = 256 * KIB  # less is checked before a worker would have started
_PIECES_AHEAD = 3  # for each worker; few, since one answer can be huge

# A checked answer, or the message for a line on which a batch wrote an error.
Finding = CheckedAnswer | Message
# An error in the input travels as a value, so that the answers before it are still checked.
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
        return overall((answer.valid for answer in self.answers), bool(self.errors))

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "valid": self.valid,
            "answers": [answer.to_json(lang) for answer in self.answers],
            "errors": [error.text(lang) for error in self.errors],
        }


def overall(results: Iterable[bool | None], has_errors: bool) -> bool | None:
    found = set(results)
    return False if False in found else None if None in found or has_errors else True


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
    options = as_seconds(timeout), as_jobs(jobs), progress, export
    if isinstance(answers, Path):
        with opened(answers) as stream, located(str(answers)):
            found = list(findings(stream, *options))
    elif isinstance(answers, str | Mapping):
        text = answers if isinstance(answers, str) else json.dumps(dict(answers), default=str, skipkeys=True)
        found = list(findings(io.BytesIO(text.encode(errors="replace")), *options))
    else:
        raise wrong_type("answers", "str, Path, dict", answers)
    checked = tuple(each for each in found if isinstance(each, CheckedAnswer))
    return Check(checked, tuple(each for each in found if isinstance(each, Message)))


def findings(
    stream: BinaryIO, timeout: float, jobs: int, progress: Progress | None, export: str | Path | None
) -> Generator[Finding, None, None]:
    """What becomes of each answer in the stream. Closing this stops the workers."""
    examine = partial(_checked, timeout=timeout, keeps_evidence=export is not None)
    with closing(_results(_pieces(stream), examine, jobs, progress or (lambda *_: None))) as results:
        if export is None:
            yield from _unless_refused(results)
        else:
            from malpy.checker.obligations import exported  # slow to import, and few checks need it

            yield from exported(_unless_refused(results), export, timeout)


def _unless_refused(results: Iterator[Finding | InputError]) -> Iterator[Finding]:
    """Input with no answer at all is refused too, by its first error if it has one."""
    first_error, has_answer = None, False
    for each in results:
        if isinstance(each, InputError):
            raise each
        if isinstance(each, Message):
            first_error = first_error or each
        else:
            has_answer = True
        yield each
    if not has_answer:
        raise InputError(first_error or message("input.empty"))


def _pieces(stream: BinaryIO) -> Iterator[_Piece]:
    try:
        yield from filter(None, saved_values(streamed_text(stream)))
    except InputError as error:
        yield error


def _size(piece: _Piece) -> int:
    return sum(len(saved.text) + 1 for saved in piece) if isinstance(piece, list) else 0


def _results(
    pieces: Iterator[_Piece], examine: Callable[..., _Checked], jobs: int, progress: Progress
) -> Generator[Finding | InputError, None, None]:
    done = 0

    def report(size: int, boards: int, of: int | None) -> None:
        progress(done + size * boards // (of or 1), None)

    for piece in pieces:
        checked: AbstractContextManager[Iterable[_Checked]]
        if jobs > 1 and done + _size(piece) > _WORTH_A_WORKER and (following := next(pieces, None)):
            from malpy.support.work_units import results_of  # slow to import

            checked = results_of(examine, chain([piece, following], pieces), jobs=jobs, ahead=_PIECES_AHEAD)
        else:
            checked = nullcontext([examine(piece, progress=partial(report, _size(piece)))])
        with checked as in_order:
            for size, results in in_order:
                yield from results
                done += size
                progress(done, None)


def _checked(
    piece: _Piece, timeout: float, keeps_evidence: bool, progress: Progress | None = None
) -> _Checked:
    if isinstance(piece, InputError):
        return 0, [piece]
    results: list[Finding | InputError] = []
    for line, text in piece:
        data = value if isinstance(value := json.loads(text), dict) else {}
        if "error" in data:
            said = message("check.error_line", error=excerpt(str(data["error"]), 200))
            results.append(InputError(said).at(line).message)
            continue
        try:
            is_report = formats.REPORT.is_kind_of(data.get("format"))
            for audit in audits_of_claims(data) if is_report else [AnswerAudit(as_answer(data))]:
                checked = audit.checked(line, Budget(timeout, progress))
                results.append(replace(checked, evidence=audit.evidence) if keeps_evidence else checked)
        except InvalidError as error:  # an audit could not even be begun
            results.append(InputError(message("check.not_an_answer", cause=error.message)).at(line))
            break
        except InputError as error:
            results.append(error.at(line))
            break
    return _size(piece), results
