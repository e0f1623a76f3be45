"""States a no as questions for any SMT solver, so that it can be confirmed without our checker.

A certificate is an invariant: it holds at the start, every legal move keeps it, and it leaves no way to the
position that is asked for. A no within some moves is one question for each length.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from malpy.board.tokens import Token
from malpy.checker.certificate import Certificate
from malpy.checker.closure import Examination, Way
from malpy.checker.entries import BoardNumbers
from malpy.checker.formula import first_step_to, has_a_real_last, is_asked_for
from malpy.checker.forwards import ClosedForwards
from malpy.checker.invariants import EntryTests, Excluded, counted, is_enclosed
from malpy.checker.matches.proofs import check_rounds
from malpy.checker.objections import InvalidError
from malpy.checker.question import Case, Question, anywhere
from malpy.checker.verdicts import CheckedAnswer
from malpy.model.traits import Trait
from malpy.smt import hints
from malpy.smt.circuits import Fact, denial, some
from malpy.smt.obligations import Ledger, Obligation
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.smt.smtlib import script
from malpy.smt.solving import Solver
from malpy.smt.unrolling import Unrolling
from malpy.support.budget import Budget
from malpy.support.errors import MalpyError, UndecidedError
from malpy.support.folders import OutputFolder
from malpy.support.messages import Message, message

MOST_BOARDS, MOST_MOVES = 20_000, 40


def exported(
    found: Iterator[CheckedAnswer | Message], path: str | Path, timeout: float
) -> Iterator[CheckedAnswer | Message]:
    """The same findings, each no with the names of its files. Those of an earlier export are removed."""
    folder = OutputFolder(path, "evidence")
    for number, each in enumerate(found, 1):
        if number == 1:  # only now, so that input that is refused leaves the folder as it was
            folder.replace({})
        if isinstance(each, Message) or each.evidence is None:
            yield each
            continue
        stem = re.sub(r"\W+", "-", f"answer{number}-{each.claim or ''}", flags=re.ASCII).strip("-")[:80]
        try:
            files = {f"{stem}.{o.name}.smt2": o.script for o in obligations(*each.evidence, Budget(timeout))}
            why = message("check.exported", why=each.why, n=len(files), folder=str(path))
        except MalpyError as error:
            files, why = {}, message("check.not_exported", why=each.why, cause=error.message)
        folder.add(files)
        yield replace(each, evidence=None, why=why, files=tuple(files))


def obligations(question: Question, certificate: Certificate | None, budget: Budget) -> list[Obligation]:
    """With no certificate, that no game has as few moves as the question's `within`.

    Those whose answer is `sat` show that the premises of the others can hold. Raises `UndecidedError`, with
    the cause, for a no that cannot be stated so.
    """
    moves = question.within or 0
    if certificate is None and moves > MOST_MOVES:
        raise UndecidedError(message("check.too_long_to_export", limit=MOST_MOVES))
    if question.goal:
        raise UndecidedError(message("check.goal_not_exported"))
    if certificate and certificate.boards > MOST_BOARDS:
        raise UndecidedError(message("check.too_large_to_export", limit=MOST_BOARDS))
    if certificate and question.is_about_matches:
        return _of_a_match(question, certificate, budget)
    found: list[Obligation] = []
    for case in question.cases():
        statement = _Statement(case, budget)
        found += statement.by_invariant(certificate) if certificate else statement.by_length(moves)
        found += statement.of_the_hints()
    return found


def _of_a_match(question: Question, certificate: Certificate, budget: Budget) -> list[Obligation]:
    ledger, found = Ledger(budget, keep_scripts=True), list[Obligation]()

    def add_round(asked: Question, its_own: Certificate) -> None:
        number = certificate.rounds.index(its_own) + 1
        found.extend(
            replace(o, name=f"question{number}.{o.name}") for o in obligations(asked, its_own, budget)
        )

    check_rounds(question, certificate, ledger, add_round)
    placements = (each for each in ledger.obligations if each.answer == "unsat")
    return found + [replace(each, name=f"placement{n}") for n, each in enumerate(placements, 1)]


class _Statement:
    """Of one case: one draw of the leaders, and one start."""

    def __init__(self, case: Case, budget: Budget) -> None:
        self.case, self.budget, rules, start = case, budget, case.rules, case.start
        self._label = "".join(case.seats) + (f"-turn{start.turn}" if start else "")
        where = f", where {case.condition.text}" if case.condition else ""
        self._about = [
            f"The question: can play lead from {start or 'a set-up'} to {case.pattern}{where}?",
            f"The seats, in order: {', '.join(colour.name.lower() for colour in case.seats)}.",
            f"The rules: {rules}. Its clauses:",
            *(f"- {clause.rule}: {clause.decides} = {clause.text}" for clause in rules.clauses),
        ]

    def _part(self, name: str, title: str, premises: Sequence[Fact], *goal: Fact) -> Iterator[Obligation]:
        """Play may have no legal move at all, and then there are no premises to show."""
        name = f"{self._label}.{name}"
        yield Obligation(name, "unsat", script(title, [*premises, *goal], "unsat", self._about))
        if Solver(premises).example(self.budget):
            title = f"The premises of {name} can hold, so its answer is not empty."
            yield Obligation(f"{name}.premises", "sat", script(title, premises, "sat", self._about))

    def by_length(self, moves: int) -> Iterator[Obligation]:
        case = self.case
        play = Unrolling(case.rules, case.seats, case.start)
        for length in range(moves + 1):
            title = f"No game of exactly {length} moves answers the question."
            ending = play.ending(case.pattern, case.condition, length)
            yield from self._part(f"length{length}", title, play.games(length), *ending)

    def of_the_hints(self) -> Iterator[Obligation]:
        move = SymbolicMove(SymbolicPosition.unknown(self.case.rules, self.case.seats))
        title = "A move does what the hints say, so that their numbers follow by arithmetic."
        premises = [move.before.is_well_formed, move.is_legal]
        yield from self._part(
            "hints", title, premises, denial(*hints.grounds(move.before.referee, move.action))
        )

    def by_invariant(self, certificate: Certificate) -> Iterator[Obligation]:
        case, most, examination = self.case, self.case.first.tokens, Examination(certificate, self.budget)
        way = _way_that_works(examination, case)

        def invariant(position: SymbolicPosition) -> list[Fact]:
            return [*self._always(position), *self._certified(position, examination, way)]

        play, title = Unrolling(case.rules, case.seats, case.start), "The invariant holds at the start."
        first, premises = play.after(0), play.games(0)
        yield from self._part("start", title, premises, denial(*invariant(first)))
        title = "No start answers the question."
        yield from self._part("question-at-start", title, premises, *is_asked_for(first, case))

        before = SymbolicPosition.unknown(case.rules, case.seats, "before")
        move, assumed = SymbolicMove(before, leads_to="after"), invariant(before)
        premises = [before.is_well_formed, *assumed, move.is_legal, *hints.changes(move, most)]
        premises += hints.sums(move.after, most)
        title = "A legal move keeps the invariant."
        yield from self._part("step", title, premises, denial(*invariant(move.after)))

        now = SymbolicPosition.unknown(case.rules, case.seats)
        *step, it_is_the_first = first_step_to(now, before, case)
        premises = [*assumed, *step, now.is_well_formed, *invariant(now), *hints.sums(now, most)]
        title = "No move within the invariant is the first to answer the question."
        yield from self._part("question", title, premises, *is_asked_for(now, case), it_is_the_first)

    def _always(self, position: SymbolicPosition) -> Iterator[Fact]:
        name, start = position.name, self.case.start
        says = f"Counting: `{name}` has numbers of monkeys and greys that escapes can leave."
        yield Fact(f"{name}_counts_fit", says, counted(position, anywhere(position.rules), start))
        # The printed ban only takes a jump away, so without passes an unreal last jump does no harm.
        if position.rules.has_passing or not position.rules.has(Trait.PRINTED_BAN):
            says = f"If a jump led to `{name}`, its row is still there."
            yield Fact(f"{name}_shows_its_last_jump", says, has_a_real_last(position, start))

    def _certified(self, position: SymbolicPosition, examination: Examination, way: Way) -> Iterator[Fact]:
        name, case = position.name, self.case
        if way and way.direction == "jumps":
            entries = BoardNumbers(case.rules.layout).entries(way.boards, way.colours, "ban")
            tests = EntryTests(position, [*map(Token, way.colours)], hides_greys=True)
            says = f"The certificate's `boards`: `{name}` is won, or is one of them, with `m` for a grey too."
            listed = some(tests.is_board(board) for board, _, _ in entries)
            yield Fact(f"{name}_is_listed", says, position.referee.is_won | listed)
        elif way:
            says = f"The certificate's `boards`: `{name}` is won, is one of them, or is below `least`."
            yield Fact(f"{name}_is_listed", says, is_enclosed(position, ClosedForwards(way, case)))
        for closed in () if way else examination.closed_backwards(case):
            excluded, listing = Excluded(position, closed), closed.listing
            if listing.closed_fields:
                says = f"The certificate's `closed_fields`: `{name}` is on the side where play begins."
                yield Fact(f"{name}_keeps_its_side", says, ~excluded.by_closed_fields())
            if listing.ends:
                says = f"The certificate's `ends`: `{name}` is none of them."
                yield Fact(f"{name}_is_no_end", says, ~excluded.as_any_end())
            if any(listing.boards.values()):
                says = f"The certificate's `boards`: `{name}` is won, or is none of them."
                yield Fact(f"{name}_is_not_listed", says, ~excluded.as_any_board())


def _way_that_works(examination: Examination, case: Case) -> Way:
    """If none does, the first: its questions then show what is wrong with it."""
    ways = examination.ways(case)
    for way in ways if len(ways) > 1 else ():
        with suppress(InvalidError):
            examination.follow(way, case)
            return way
    return ways[0]
