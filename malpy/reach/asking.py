"""Answers the one question: counting first, and then an inquiry for each case that is left."""

from dataclasses import replace
from math import inf

from malpy.checker.certificate import Certificate
from malpy.checker.games import require_answer
from malpy.checker.question import Question, start_fault, whether_anybody_wins
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.reach import plan
from malpy.reach.answer import Answer, Verdict
from malpy.reach.cases import has_the_players, is_plain
from malpy.reach.inquiry import Inquiry, take_turns
from malpy.reach.refutation import refutation
from malpy.reach.shortening import Shortening, best_game
from malpy.support.budget import Budget
from malpy.support.errors import Reason
from malpy.support.messages import message

# The work on each case, before the next has a turn. The search for a pattern often settles them all.
_A_TURN, _A_TURN_FOR_A_PATTERN = 50_000, 1_000_000
_TO_SHORTEN_A_LOOP = 150_000
_TO_PROVE_A_DEATH = 1_000_000


def answer(question: Question, budget: Budget, *, shortest: bool = False) -> Answer:
    """With `shortest`, the rest of the budget goes into shortening the game and proving it shortest."""
    if question.is_about_matches:
        from malpy.reach.matches import answer_about_matches  # few questions need it

        found = answer_about_matches(question, budget, answer)
    else:
        found = _held_to_the_limit(question, decided(question, budget, shortest=shortest), shortest)
    if found.game:
        require_answer(question, found.game)
    return found


def _held_to_the_limit(question: Question, found: Answer, shortest: bool) -> Answer:
    within, game, bound = found.within, found.game, found.lower_bound
    if found.verdict is Verdict.IMPOSSIBLE:
        return found if found.certificate else Answer.to(question, Verdict.UNKNOWN)
    if within is None or (game and len(game.moves) <= within):
        return found if shortest and game else replace(found, lower_bound=None)
    if bound is None or bound <= within:
        return replace(found, verdict=Verdict.UNKNOWN, game=None)
    said = [message("reasons.too_far", bound=bound)]
    said += [message("reasons.longer_game", moves=len(game.moves))] if game else []
    reasons = tuple(Reason("turn", each) for each in said)
    return replace(found, verdict=Verdict.IMPOSSIBLE, game=None, reasons=reasons)


def decided(question: Question, budget: Budget, *, shortest: bool) -> Answer:
    """The best game, however long, and a length that no game beats; or a no, even with no certificate."""
    cases, inquiries = question.cases(), list[Inquiry]()
    for case in cases:
        if not case.faults and has_the_players(case):
            first = inquiries[0] if inquiries else None
            inquiries.append(Inquiry(case, plan.to_decide(case, is_doubtful=bool(first)), first))
    if shortest or question.within is not None or question.goal == "loop":
        bound = _shorten(question, inquiries, budget, shortest)
    else:
        _decide(inquiries, budget)
        bound = min((each.at_least for each in inquiries if not each.none_exists), default=0)
    for inquiry in inquiries:
        inquiry.running.clear()  # each method refers back to its inquiry, which would keep its memory taken
    if all(inquiry.none_exists for inquiry in inquiries):
        return refutation(question, cases, inquiries)
    game = best_game(inquiries)
    return Answer.to(question, Verdict.POSSIBLE if game else Verdict.UNKNOWN, game=game, lower_bound=bound)


def _decide(inquiries: list[Inquiry], budget: Budget) -> None:
    """Until one has a game, of any length, or all have none."""
    for inquiry in inquiries:
        inquiry.longest = inf

    def undecided() -> list[Inquiry]:
        return [] if best_game(inquiries) else [each for each in inquiries if not each.is_finished]

    take_turns(undecided, budget, _A_TURN_FOR_A_PATTERN if _are_plain(inquiries) else _A_TURN)


def _are_plain(inquiries: list[Inquiry]) -> bool:
    return all(is_plain(inquiry.case) for inquiry in inquiries)


def _shorten(question: Question, inquiries: list[Inquiry], budget: Budget, shortest: bool) -> int:
    """Gives the length that no game beats."""
    work = Shortening(inquiries, question.within, to_the_end=shortest or question.within is None)
    if shortest:
        plan.look_up(work, budget)
    # A no that holds for any length has a certificate of its own, so that is looked for first.
    _decide(inquiries, budget if question.goal or _are_plain(inquiries) else budget.share(1 / 4))
    is_unasked = not shortest and question.within is None
    plan.shorten(work, budget.at_most(steps=_TO_SHORTEN_A_LOOP) if is_unasked else budget)
    return work.lower_bound()


def proof_of_death(position: Position, rules: Rules) -> Certificate | None:
    """The certificate that nobody can win from a dead position. None if only its history makes it dead."""
    if start_fault(position.pattern(), position.seats, rules):
        return None
    return answer(whether_anybody_wins(position, rules), Budget(steps=_TO_PROVE_A_DEATH)).certificate
