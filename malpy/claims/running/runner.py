"""Runs each claim in a worker, so that one that hangs or dies costs only itself.

A user's code gets a worker of its own. The other claims share workers, and so load their code only once.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from malpy.claims import Context, unknown
from malpy.claims.catalogue import CatalogueEntry
from malpy.claims.reporting.report import Result
from malpy.claims.running import second_opinion
from malpy.claims.running.attempt import ClaimAttempt, attempt
from malpy.claims.running.kept import KeptChecks, loaded_files
from malpy.claims.running.needs import doubted
from malpy.model.rules import Rules
from malpy.smt.obligations import Obligation
from malpy.support.budget import Budget
from malpy.support.messages import message
from malpy.support.workers import Worker

# A claim's worker also has to start, and to hand over what it found as its time ran out.
_GRACE_SECONDS = 5.0
_POLL_SECONDS = 0.01


@dataclass(frozen=True)
class RunProgress:
    """`done` has the results so far, before their needs are counted. cvc5 is at work if `cross_checking`."""

    total: int
    running: tuple[str, ...]
    done: tuple[Result, ...]
    cross_checking: bool = False


class _Errand:
    """Work for one claim. What it yields is kept even if it then dies, or is stopped."""

    def __init__(
        self, claim_id: str, work: Callable[[], Iterator[object]], worker: Worker, seconds: float
    ) -> None:
        self.id, self.budget, self.worker = claim_id, Budget(seconds), worker
        self.job = self.worker.submit(work)
        self.values: list[Any] = []
        self.has_died, self.is_worker_kept, self.output = False, False, ""

    def has_ended(self, *, keep_worker: bool) -> bool:
        """A worker is kept only if all went well, and in silence."""
        is_done = self.job.wait(0)
        if not (is_done or self.budget.is_over):
            return False
        self.is_worker_kept = keep_worker and is_done and not (self.job.is_lost or self.worker.output)
        if not self.is_worker_kept:
            self.worker.stop()
        self.has_died, self.output = is_done, self.worker.output
        if is_done and not self.job.is_lost:
            try:
                self.job.result()
            except Exception as error:
                self.output += "".join(getattr(error, "__notes__", [str(error)]))
        with suppress(Exception):  # a value may hold a class that only its own process knew
            self.values.extend(self.job.yielded())
        return True


def _with_its_files(work: Callable[[], Iterator[object]]) -> Iterator[object]:
    yield from work()
    yield loaded_files()


@dataclass
class ClaimRunner:
    rules: Rules
    entries: Mapping[str, CatalogueEntry]
    timeout: float
    jobs: int
    keep_scripts: bool
    progress: Callable[[RunProgress], None] | None
    fresh: bool
    results: dict[str, Result] = field(default_factory=dict)
    obligations: dict[str, tuple[Obligation, ...]] = field(default_factory=dict)
    _waiting: deque[tuple[str, Callable[[], Iterator[object]]]] = field(default_factory=deque)
    _running: list[_Errand] = field(default_factory=list)
    _planned: set[str] = field(default_factory=set)
    _done: list[Result] = field(default_factory=list)
    _cross_checking: bool = False

    def __post_init__(self) -> None:
        self._kept = KeptChecks(self.rules, self.timeout)

    def run(self, asked: list[str], *, cross_check: bool) -> None:
        self._plan(asked)
        self._work(self._take_result)
        if cross_check:
            self._cross_check()

    def _cross_check(self) -> None:
        self._planned = {claim_id for claim_id, obligations in self.obligations.items() if obligations}
        self._done, self._cross_checking = [], True
        for claim_id in self._dearest_first(self._planned):
            scripts = [obligation.script for obligation in self.obligations[claim_id]]
            self._waiting.append((claim_id, partial(second_opinion.answers, scripts, self.timeout)))
        self._work(self._take_opinion)

    def _work(self, take: Callable[[_Errand], None]) -> None:
        """`take` may add more work. However this ends, no worker is left."""
        idle: list[Worker] = []
        try:
            while self._waiting or self._running:
                while self._waiting and len(self._running) < self.jobs:
                    claim_id, work = self._waiting.popleft()
                    worker = idle.pop() if idle and self._may_share(claim_id) else Worker(capture=True)
                    self._running.append(_Errand(claim_id, work, worker, self.timeout + _GRACE_SECONDS))
                    self._tell()
                self._running[0].job.wait(_POLL_SECONDS)
                for errand in [
                    each for each in self._running if each.has_ended(keep_worker=self._may_share(each.id))
                ]:
                    self._running.remove(errand)
                    idle += [errand.worker] * errand.is_worker_kept
                    take(errand)
        finally:
            for worker in (*idle, *(errand.worker for errand in self._running)):
                worker.stop()

    def _may_share(self, claim_id: str) -> bool:
        return not self.entries[claim_id].source.is_users_code

    def _dearest_first(self, claim_ids: Iterable[str]) -> list[str]:
        return sorted(claim_ids, key=lambda claim_id: (-self.entries[claim_id].claim.cost, claim_id))

    def _plan(self, claim_ids: Iterable[str]) -> None:
        pending, added = list(claim_ids), set()
        while pending:
            claim_id = pending.pop()
            if claim_id in self.entries and claim_id not in self._planned:
                self._planned.add(claim_id)
                added.add(claim_id)
                pending += self.entries[claim_id].claim.needs
        for claim_id in self._dearest_first(added):
            if self._is_kept(claim_id) and not self.fresh and (made := self._kept.load(claim_id)):
                self._finish(replace(self._result(claim_id, made), seconds=0.0, cached=True))
                continue
            source = self.entries[claim_id].source
            work = partial(attempt, source, claim_id, self.rules, self.timeout, self.keep_scripts)
            self._waiting.append(
                (claim_id, partial(_with_its_files, work) if self._is_kept(claim_id) else work)
            )

    def _is_kept(self, claim_id: str) -> bool:
        entry = self.entries[claim_id]
        return entry.built_in and not entry.is_about_the_game and not self.keep_scripts

    def _take_result(self, errand: _Errand) -> None:
        entry, seconds = self.entries[errand.id], errand.budget.spent
        if errand.values:
            made = errand.values[0].held_against(entry.claim)
        elif errand.has_died:
            code = errand.worker.exit_code if errand.job.is_lost else 1
            made = ClaimAttempt(unknown(message("verify.died", code=code)), seconds)
        else:
            made = ClaimAttempt(unknown(message("budget.out_of_time")), seconds)
        if len(errand.values) > 1 and not errand.output:
            self._kept.save(errand.id, made, errand.values[1])
        self._finish(replace(self._result(errand.id, made), output=errand.output))

    def _result(self, claim_id: str, made: ClaimAttempt) -> Result:
        claim = self.entries[claim_id].claim
        self.obligations[claim_id] = made.obligations
        scope = made.outcome.scope or Context(self.rules).scope()
        needs = tuple(dict.fromkeys((*claim.needs, *made.needs)))
        return Result(claim, made.outcome, scope, made.seconds, needs, len(made.obligations))

    def _take_opinion(self, errand: _Errand) -> None:
        check = second_opinion.compared(
            errand.id,
            self.obligations[errand.id],
            dict(errand.values),
            has_crashed=errand.has_died and errand.job.is_lost,
        )
        result = replace(self.results[errand.id], cross_check=check)
        self._finish(
            doubted(result, message("verify.solvers_differ", names=check.disagreed))
            if check.disagreed
            else result
        )

    def _finish(self, result: Result) -> None:
        self.results[result.id] = result
        self._done.append(result)
        self._tell()
        if not self._cross_checking:
            self._plan(result.needs)

    def _tell(self) -> None:
        running = tuple(errand.id for errand in self._running)
        if self.progress:
            self.progress(RunProgress(len(self._planned), running, (*self._done,), self._cross_checking))
