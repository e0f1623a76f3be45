"""Runs each claim in a worker, so that one that hangs or dies costs only itself.

A user's code gets a worker of its own. The other claims share workers, and so load their code only once.
Each running claim is a generator here, which yields for as long as it waits for its worker.
"""

import time
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from malpy.claims import Claim, Context, unknown
from malpy.claims.reporting.report import Result
from malpy.claims.running.attempt import ClaimAttempt, attempt
from malpy.claims.running.kept import KeptChecks
from malpy.claims.running.needs import doubted
from malpy.claims.running.obligations import CrossCheck, by_name, cvc5_verdicts
from malpy.model.rules import Rules
from malpy.support.budget import Budget
from malpy.support.messages import message
from malpy.support.workers import Worker

# A claim's worker also has to start, and to hand over what it found as its time ran out.
_GRACE_SECONDS = 5.0
_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class RunProgress:
    """`done` has the results so far, before their needs are counted."""

    total: int
    running: tuple[str, ...]
    done: tuple[Result, ...]


class _Ending(NamedTuple):
    """What some work yielded and printed. It has an `exit_code` if it died."""

    values: list[Any]
    output: str
    seconds: float
    exit_code: int | None


@dataclass
class ClaimRunner:
    rules: Rules
    claims: Mapping[str, Claim]
    timeout: float
    jobs: int
    keep_scripts: bool
    cross_check: bool
    fresh: bool
    results: dict[str, Result] = field(default_factory=dict)
    _waiting: list[str] = field(default_factory=list)
    _planned: set[str] = field(default_factory=set)
    _idle: list[Worker] = field(default_factory=list)

    def run(self, asked: list[str], progress: Callable[[RunProgress], None] | None) -> None:
        """The claims that they need are run too. However this ends, no worker is left."""
        kept = KeptChecks(self.rules, self.timeout)
        running: dict[str, Generator[bool, None, None]] = {}
        self._plan(asked)
        try:
            while self._waiting or running:
                if self._waiting and len(running) < self.jobs:
                    claim = self.claims[self._waiting.pop(0)]
                    running[claim.id] = self._settle(claim, kept, is_asked=claim.id in asked)
                elif ended := next((key for key, task in running.items() if not next(task, False)), None):
                    del running[ended]
                else:
                    time.sleep(_POLL_SECONDS)
                    continue
                if progress:
                    progress(RunProgress(len(self._planned), tuple(running), tuple(self.results.values())))
        finally:
            for task in running.values():
                task.close()
            for worker in self._idle:
                worker.stop()

    def _plan(self, claim_ids: Iterable[str]) -> None:
        for claim_id in claim_ids:
            if claim_id in self.claims and claim_id not in self._planned:
                self._planned.add(claim_id)
                self._waiting.append(claim_id)
                self._plan(self.claims[claim_id].needs)
        self._waiting.sort(key=lambda claim_id: (-self.claims[claim_id].cost, claim_id))

    def _settle(self, claim: Claim, kept: KeptChecks, *, is_asked: bool) -> Generator[bool, None, None]:
        is_kept = claim.built_in and not (self.keep_scripts or (is_asked and claim.is_about_the_game))
        earlier = kept.load(claim.id) if is_kept and not self.fresh else None
        made, output = (earlier, "") if earlier else (yield from self._attempt(claim))
        if is_kept and not (earlier or output):
            kept.save(claim.id, made)
        outcome = replace(made.outcome, scope=made.outcome.scope or Context(self.rules).scope())
        needs = tuple(dict.fromkeys((*claim.needs, *made.needs)))
        result = Result(claim, outcome, made.seconds, needs, made.obligations, output, cached=bool(earlier))
        if self.cross_check and result.obligations:
            result = yield from self._cross_checked(result)
        self.results[claim.id] = result
        self._plan(needs)

    def _attempt(self, claim: Claim) -> Generator[bool, None, tuple[ClaimAttempt, str]]:
        work = partial(attempt, claim.source, claim.id, self.rules, self.timeout, self.keep_scripts)
        values, output, seconds, code = yield from self._in_a_worker(claim, work)
        if values:
            return values[0].held_against(claim), output
        why = message("budget.out_of_time") if code is None else message("verify.died", code=code)
        return ClaimAttempt(unknown(why), seconds), output

    def _cross_checked(self, result: Result) -> Generator[bool, None, Result]:
        obligations = by_name(result.id, result.obligations)
        ending = yield from self._in_a_worker(result.claim, partial(cvc5_verdicts, obligations, self.timeout))
        # If cvc5 has crashed, it was not for lack of time that it left some obligations open.
        verdicts = dict.fromkeys(obligations, "unfinished" if ending.exit_code is None else "unread")
        check = CrossCheck.of(verdicts | dict(ending.values))
        result = replace(result, cross_check=check)
        if check.disagreed:
            return doubted(result, message("verify.solvers_differ", names=check.disagreed))
        return result

    def _in_a_worker(self, claim: Claim, work: Callable[[], object]) -> Generator[bool, None, _Ending]:
        """A worker is used again only if all went well, and in silence."""
        may_share, budget = not claim.source.is_users_code, Budget(self.timeout + _GRACE_SECONDS)
        worker = self._idle.pop() if may_share and self._idle else Worker(capture=True)
        try:
            job = worker.submit(work)
            while not (has_ended := job.wait(0)) and not budget.is_over:
                yield True
            if may_share and has_ended and not (job.is_lost or worker.output):
                self._idle.append(worker)
        finally:
            if worker not in self._idle:
                worker.stop()
        values, output, code = list[Any](), worker.output, None
        try:
            values += job.yielded()  # a value may hold a class that only its own process knew
            if has_ended:
                job.result()
        except Exception as error:
            code = worker.exit_code if job.is_lost else 1
            output += "".join(getattr(error, "__notes__", ()))
        return _Ending(values, output, budget.spent, code)
