"""Puts a claim's questions to the one question of `possible`, and has every no checked."""

from contextlib import suppress
from dataclasses import replace

from malpy.checker.closure import check_certificate
from malpy.checker.obligations import obligations
from malpy.checker.question import Question, anywhere
from malpy.claims.context import Context
from malpy.claims.outcome import Outcome, proved, unknown
from malpy.claims.reaching import CHECKED
from malpy.conditions.reading import read_condition
from malpy.model.position import Position
from malpy.reach.answer import Answer, Verdict
from malpy.reach.asking import answer
from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError
from malpy.support.messages import message


def ask(
    context: Context,
    where: str,
    *,
    start: Position | None = None,
    players: int | None = None,
    share: float = 0.8,
    shortest: bool = False,
) -> Answer:
    """`share` is of the time left. A no that is given back has passed the checker."""
    if players is None and context.players != context.rules.player_counts:
        (players,) = context.players
    condition = read_condition(where, context.rules, allow_next=True, allow_match=True)
    pattern = anywhere(context.rules).seated(context.seats) if context.seats and not start else None
    question = Question(context.rules, pattern, condition, start, players=players)
    return checked_answer(context, question, context.budget.share(share), shortest=shortest)


def checked_answer(context: Context, question: Question, budget: Budget, *, shortest: bool = False) -> Answer:
    found = answer(question, budget, shortest=shortest)
    if found.verdict is not Verdict.IMPOSSIBLE:
        return found
    if found.certificate is None:
        return replace(found, verdict=Verdict.UNKNOWN)
    check_certificate(question, found.certificate, context.budget)
    if context.solver.keep_scripts:
        with suppress(UndecidedError):  # the report has the certificate, if it is too large for this
            context.solver.obligations += obligations(question, found.certificate, context.budget)
    if found.certificate.rounds or not (question.condition and question.condition.is_about_matches):
        context.rely_on(*CHECKED)
    return found


def without_a_game(context: Context, found: Answer) -> Outcome:
    """Proved if the answer is no, and else unknown."""
    if found.verdict is not Verdict.IMPOSSIBLE:
        return unknown(found.cause or message("stated.undecided"))
    return replace(
        proved(context.scope(), detail=message("stated.by_certificate")), certificate=found.certificate
    )
