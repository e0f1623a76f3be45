"""A report for a person. It leads with what is true of the game, and gives detail for what failed."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from malpy.claims.claim import Kind, Method
from malpy.claims.outcome import Status
from malpy.claims.reporting.report import Report, Result, tally
from malpy.claims.reporting.wording import changed, evidence, games, least_moves, told
from malpy.model.rules import rules_in_force
from malpy.notation.rows import drawn
from malpy.support.messages import Language, Message, message, printable


@dataclass(frozen=True)
class ReportText:
    """`verbose` adds each claim's method, scope and supports. With `by_name`, the reader chose the claims,
    so each has its id. `records` prints every game. Prose is wrapped to `columns`, if that is given.
    """

    report: Report
    lang: Language = "en"
    verbose: bool = False
    by_name: bool = False
    records: bool = False
    columns: int | None = None

    def lines(self) -> Iterator[str]:
        report = self.report
        if report.compared_with is None or self.verbose or self.records:
            yield from (line for before, line in pairwise(["", *self._claims()]) if before or line)
        if report.against:
            yield from self._side_by_side(report.against)
        elif report.compared_with:
            yield from self._differences()
        yield from (said.text(self.lang) for said in self._summary())

    def _say(self, key: str, **facts: object) -> str:
        return message(f"verify.{key}", **facts).text(self.lang)

    def _claims(self) -> Iterator[str]:
        report = self.report
        shown = [r for r in report.results if r.claim.is_about_the_game or self.by_name or self.verbose]
        others = [r for r in report.everything if r not in shown]
        groups = {
            "guarantees": [result for result in shown if result.claim.kind is Kind.GUARANTEE],
            "findings": [result for result in shown if result.claim.kind is Kind.FINDING],
            "supporting": [r for r in others if self.verbose or r.is_amiss or r.claim.is_about_the_game],
        }
        for title, results in groups.items():
            if results:
                yield self._say(title)
                for result in results:
                    yield from self._result(result)
        if quiet := [result for result in others if result not in groups["supporting"]]:
            yield self._say("engines", counts=tally(quiet))
        yield ""

    @property
    def _margin(self) -> int:
        return max(len(self._say(status)) for status in Status) + 4

    def _result(self, result: Result) -> Iterator[str]:
        is_in_full = self.verbose or result.is_amiss or result.status is Status.REFUTED
        if not (is_in_full or self.by_name):
            yield from self._one_line(result)
            yield from self._indented(games(result, self.lang) if self.records else ())
            return
        yield self._headline(result)
        yield from self._indented(self._account(result, is_in_full))
        if is_in_full:
            yield ""

    def _one_line(self, result: Result) -> Iterator[str]:
        """A finding has its answer for a label, since "proved" before a question would read as a yes."""
        answer = result.answer()
        label = answer.text(self.lang).rstrip(".").lower() if answer else self._say(result.status)
        words = [result.claim.sentence(self.lang)]
        if result.status is Status.SKIPPED:
            words += evidence(result, self.lang)
        elif (moves := least_moves(result)) is not None:
            words.append(self._say("at_best", moves=moves))
        first, *rest = self._indented([" ".join([*words, *self._remarks(result)])])
        yield f"  {label}".ljust(self._margin) + first.lstrip()
        yield from rest

    def _remarks(self, result: Result) -> Iterator[str]:
        remarks = (
            result.is_unexpected and message("verify.unexpected"),
            result.is_known_failure and message("verify.known_to_fail"),
            result.outcome.is_vacuous and message("verify.is_vacuous"),
            result.caveat(),
        )
        return (said.text(self.lang) for said in remarks if said)

    def _headline(self, result: Result) -> str:
        answer, moves = result.answer(), least_moves(result)
        answer = message("verify.yes_at_best", moves=moves) if answer and moves is not None else answer
        words = [printable(result.id), *([answer.text(self.lang)] if answer else []), *self._remarks(result)]
        words.append(self._say("seconds", n=result.seconds))
        return f"  {self._say(result.status)}".ljust(self._margin) + "  ".join(words)

    def _account(self, result: Result, is_in_full: bool) -> Iterator[str]:
        claim, lang, answer = result.claim, self.lang, result.answer()
        yield claim.sentence(lang) + (f" {answer.text(lang)}" if answer else "")
        if not is_in_full and result.status is not Status.SKIPPED:
            yield from games(result, lang)
            return
        if claim.statement and " ".join(claim.statement.text.split()) not in claim.sentence(lang):
            yield printable(str(claim.statement))
        if self.verbose and result.status is not Status.SKIPPED:
            facts = {"method": _method(result), "scope": result.scope.text(lang), "rules": claim.rules}
            yield self._say("basis" if claim.rules else "basis_no_rules", **facts)
        records = self.records or self.by_name or result.is_amiss or result.status is Status.REFUTED
        yield from evidence(result, lang, records=records, in_full=self.verbose)
        if result.game and result.status is Status.REFUTED and not self.verbose:
            yield from ("", *textwrap.indent(drawn(result.game.end), "  ").splitlines())

    def _indented(self, lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            parts = [line]
            if self.columns and line and not line.startswith(" "):
                room = max(40, self.columns - self._margin)
                parts = textwrap.wrap(line, room, break_on_hyphens=False, break_long_words=False)
            yield from ((" " * self._margin + part).rstrip() for part in parts)

    def _differences(self) -> Iterator[str]:
        """What differs from the baseline; and, in full, whatever fails the run."""
        report = self.report
        differences = [each for each in report.contrasts if each.differs]
        if report.compared_with != report.rules:
            yield self._say("baseline_rules", rules=report.compared_with)
        yield self._say("differences" if differences else "no_differences")
        for each in differences:
            if each.here:
                restated = f" {self._say('restated')}" if each.is_restated else ""
                yield f"  {printable(each.id)}: {changed(each.there, each.here, self.lang)}{restated}"
        if gone := tuple(each.id for each in differences if not each.here):
            yield "  " + self._say("gone", ids=gone)
        yield ""
        differing = {each.id for each in differences}
        for result in () if self.verbose else report.everything:
            if result.id in report.surprises or (result.id in differing and result.is_amiss):
                yield self._headline(result)
                yield from (*self._indented(self._account(result, True)), "")

    def _side_by_side(self, other: Report) -> Iterator[str]:
        sides = {"A": self.report, "B": other}
        results = [(letter, result) for letter, each in sides.items() for result in each.everything]
        of_interest = {r.id for _, r in results if r.claim.is_about_the_game or r.is_amiss or self.by_name}
        rows = [("", "", "A", "B")]
        for each in self.report.contrasts:
            if each.id in of_interest or self.verbose:
                here, there = told(each.here, self.lang), told(each.there, self.lang)
                rows.append(("*" * each.answer_changed, printable(each.id), here, there))
        widths = [max(len(row[column]) for row in rows) for column in range(4)]
        for letter, side in sides.items():
            yield f"{letter}: {rules_in_force(side.rules).text(self.lang)}"
        yield ""
        yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        starred = [each.id for each in self.report.contrasts if each.answer_changed]
        yield from ("", self._say("differing", n=len(starred)), "")
        for claim_id in dict.fromkeys([*starred, *(r.id for r in self.report.everything if r.is_amiss)]):
            for letter, result in results:
                if result.id == claim_id and (result.game or result.is_amiss):
                    yield from (self._say("under", letter=letter), self._headline(result))
                    yield from self._indented(
                        [result.claim.sentence(self.lang), *evidence(result, self.lang), ""]
                    )
        yield self._say("under_b", summary=other.summary())

    def _summary(self) -> Iterator[Message]:
        report = self.report
        if check := report.cross_check:
            counts = {"agreed": check.agreed, "differs": len(check.disagreed), "open": len(check.unfinished)}
            yield message("verify.cross_check", **counts)
            named = {"differs": check.disagreed, "unfinished": check.unfinished, "unread": check.unread}
            yield from (message(f"verify.{key}", name=name) for key, names in named.items() for name in names)
        for status in (Status.REFUTED, Status.UNKNOWN):
            if ids := tuple(r.id for r in report.everything if r.status is status and r.is_amiss):
                yield message("verify.which", status=message(f"verify.{status}"), ids=ids)
        if report.surprises:
            yield message("verify.which_unexpected", ids=report.surprises)
        if ids := tuple(result.id for result in report.everything if result.is_skipped_though_expected):
            yield message("verify.which_skipped", ids=ids)
        yield report.summary()


def _method(result: Result) -> Message:
    outcome, method = result.outcome, result.claim.method
    if outcome.is_asserted and not outcome.games:
        return message("verify.authors_method")
    # An induction that failed has been settled by looking for a game.
    has_failed = method is Method.INDUCTION and (outcome.games or outcome.failed_step or outcome.certificate)
    return message(f"verify.{Method.SEARCH if has_failed else method}")
