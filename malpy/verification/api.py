"""Runs the claims."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from malpy.claims import Context, unknown
from malpy.model.rules import Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.smt.obligations import Obligation
from malpy.support.arguments import as_jobs, as_seconds, wrong_type
from malpy.support.messages import message
from malpy.verification import export as exporting
from malpy.verification import second_opinion
from malpy.verification.attempt import Attempt, attempt
from malpy.verification.catalogue import Entry, catalogue, named
from malpy.verification.processes import Finished, Pool, Task
from malpy.verification.report import Report, Result
from malpy.verification.support import doubted, weighed

DEFAULT_TIMEOUT = 120.0
# A claim's process also has to start, and to hand over what it found as its time ran out.
_GRACE_SECONDS = 5.0


@dataclass(frozen=True)
class Progress:
    """`done` has the results so far, before their needs are counted. cvc5 is at work if `cross_checking`."""

    total: int
    running: tuple[str, ...]
    done: tuple[Result, ...]
    cross_checking: bool = False


def verify(
    rules: RulesLike = "standard",
    *,
    only: str | Iterable[str] = (),
    claims: str | Path | Iterable[str | Path] = (),
    built_in: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    export: str | Path | None = None,
    cross_check: bool = False,
    progress: Callable[[Progress], None] | None = None,
) -> Report:
    """Run the built-in claims; or those in the files `claims`, and with `built_in` both; or `only` some.

    `timeout` is for each claim. `export` is a folder for the obligations as SMT-LIB, and `cross_check` has
    cvc5 solve them again.
    """
    began = time.monotonic()
    rules, timeout = load_rules(rules), as_seconds(timeout)
    jobs = as_jobs(jobs)
    entries = catalogue(_several("claims", claims))
    asked = chosen(entries, only, built_in)
    if cross_check:
        second_opinion.require_cvc5()
    folder = None if export is None else Path(export)
    if folder:
        exporting.prepare(folder)
    run = _Run(rules, entries, timeout, cross_check or folder is not None, progress or (lambda _: None))
    run.claims(asked, jobs)
    if folder:
        for claim_id, obligations in run.obligations.items():
            exporting.export(folder, claim_id, obligations)
    if cross_check:
        run.cross_check(jobs)
    results = weighed(run.results)
    supporting = tuple(results[key] for key in entries if key in results and key not in asked)
    return Report(rules, tuple(results[key] for key in asked), supporting, time.monotonic() - began)


def chosen(entries: Mapping[str, Entry], only: str | Iterable[str], built_in: bool) -> list[str]:
    if wanted := _several("only", only):
        return list(dict.fromkeys(named(claim_id, entries).claim.id for claim_id in wanted))
    own = [claim_id for claim_id, entry in entries.items() if not entry.built_in]
    return own if own and not built_in else list(entries)


def _several(name: str, given: str | Path | Iterable[str | Path]) -> list[str]:
    listed = [given] if isinstance(given, str | Path) or not isinstance(given, Iterable) else list(given)
    for each in listed:
        if not isinstance(each, str | Path):
            raise wrong_type(name, "str, Path", each)
    return [str(each) for each in listed]


@dataclass
class _Run:
    rules: Rules
    entries: Mapping[str, Entry]
    timeout: float
    keep_scripts: bool
    progress: Callable[[Progress], None]
    results: dict[str, Result] = field(default_factory=dict)
    obligations: dict[str, tuple[Obligation, ...]] = field(default_factory=dict)
    _planned: set[str] = field(default_factory=set)
    _running: list[str] = field(default_factory=list)
    _done: list[Result] = field(default_factory=list)
    _cross_checking: bool = False

    def claims(self, asked: list[str], jobs: int) -> None:
        with Pool(jobs, self._started) as pool:
            self._plan(pool, asked)
            for finished in pool:
                result = self._result(finished)
                self._plan(pool, result.needs)
                self._finished(result)

    def cross_check(self, jobs: int) -> None:
        self._planned = {claim_id for claim_id, obligations in self.obligations.items() if obligations}
        self._done, self._cross_checking = [], True
        with Pool(jobs, self._started) as pool:
            for claim_id in self._dearest_first(self._planned):
                scripts = [obligation.script for obligation in self.obligations[claim_id]]
                work = partial(second_opinion.answers, scripts, self.timeout)
                pool.add(Task(claim_id, work, self.timeout + _GRACE_SECONDS))
            for finished in pool:
                self._finished(self._cross_checked(finished))

    def _dearest_first(self, claim_ids: Iterable[str]) -> list[str]:
        return sorted(claim_ids, key=lambda claim_id: (-self.entries[claim_id].claim.cost, claim_id))

    def _plan(self, pool: Pool, claim_ids: Iterable[str]) -> None:
        pending, fresh = list(claim_ids), set()
        while pending:
            claim_id = pending.pop()
            if claim_id in self.entries and claim_id not in self._planned:
                self._planned.add(claim_id)
                fresh.add(claim_id)
                pending += self.entries[claim_id].claim.needs
        for claim_id in self._dearest_first(fresh):
            source = self.entries[claim_id].source
            work = partial(attempt, source, claim_id, self.rules, self.timeout, self.keep_scripts)
            pool.add(Task(claim_id, work, self.timeout + _GRACE_SECONDS))

    def _result(self, finished: Finished) -> Result:
        claim = self.entries[finished.key].claim
        if finished.values:
            made = finished.values[0].replayed()
        elif finished.code is None:
            made = Attempt(unknown(message("claims.out_of_time")), finished.seconds)
        else:
            made = Attempt(unknown(message("verify.died", code=finished.code)), finished.seconds)
        self.obligations[claim.id] = made.obligations
        scope = made.outcome.scope or Context(self.rules).scope()
        needs = tuple(dict.fromkeys((*claim.needs, *made.needs)))
        return Result(
            claim, made.outcome, scope, made.seconds, needs, len(made.obligations), None, finished.output
        )

    def _cross_checked(self, finished: Finished) -> Result:
        check = second_opinion.compared(finished.key, self.obligations[finished.key], dict(finished.values))
        result = replace(self.results[finished.key], cross_check=check)
        if check.disagreed:
            return doubted(result, message("verify.solvers_differ", names=check.disagreed))
        return result

    def _started(self, claim_id: str) -> None:
        self._running.append(claim_id)
        self._tell()

    def _finished(self, result: Result) -> None:
        self.results[result.id] = result
        self._running.remove(result.id)
        self._done.append(result)
        self._tell()

    def _tell(self) -> None:
        self.progress(Progress(len(self._planned), (*self._running,), (*self._done,), self._cross_checking))
