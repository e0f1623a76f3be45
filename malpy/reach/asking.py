"""Answers the one question: counting first, and then an inquiry for each case that is left."""

from dataclasses import replace

from malpy.checker.certificate import Certificate
from malpy.checker.games import require_answer
from malpy.checker.question import Question, start_fault, whether_anybody_wins
from malpy.deduction.counting import faults
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.reach import plan
from malpy.reach.answer import Answer, Verdict
from malpy.reach.cases import has_the_players, is_plain
from malpy.reach.inquiry import Inquiry
from malpy.reach.refutation import refutation
from malpy.reach.shortening import Shortening, best_game
from malpy.support.budget import Budget
from malpy.support.errors import Reason
from malpy.support.messages import message

# The work on each case, before the next has a turn. The search for a pattern often settles them all.
_FIRST_ROUND, _FIRST_ROUND_FOR_A_PATTERN = 50_000, 1_000_000
_CASES_TREATED_ALIKE = 10  # where the seats matter there are hundreds, and each later one gets less
_TO_SHORTEN_A_LOOP = 150_000
_TO_PROVE_A_DEATH = 1_000_000


def answer(question: Question, budget: Budget, *, shortest: bool = False) -> Answer:
    """With `shortest`, the rest of the budget goes into shortening the game and proving it shortest."""
    if question.condition and question.condition.is_about_matches:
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
    cases = question.cases()
    miscounted = [(c, broken) for c in cases if (broken := faults(c.pattern, c.seats, c.rules, c.start))]
    left_out = {id(case) for case, _ in miscounted}
    inquiries: list[Inquiry] = []
    for case in (case for case in cases if id(case) not in left_out and has_the_players(case)):
        inquiries.append(Inquiry(case, beside=inquiries[0] if inquiries else None))
    bound = _settle(question, inquiries, budget, shortest)
    if all(inquiry.none_exists for inquiry in inquiries):
        return refutation(question, cases, miscounted, inquiries)
    game = best_game(inquiries)
    verdict = Verdict.POSSIBLE if game else Verdict.UNKNOWN
    return replace(Answer.to(question, verdict), game=game, lower_bound=bound)


def _settle(question: Question, inquiries: list[Inquiry], budget: Budget, shortest: bool) -> int:
    """Gives the length that no game beats."""
    if not shortest and question.within is None and question.goal != "loop":
        _decide(inquiries, budget)
        return min((inquiry.at_least for inquiry in inquiries if not inquiry.none_exists), default=0)
    work = Shortening(inquiries, question.within, to_the_end=shortest or question.within is None)
    if shortest:
        plan.look_up(work, budget)
    # A no that holds for any length has a certificate of its own, so that is looked for first.
    is_all_needed = question.goal or all(is_plain(inquiry.case) for inquiry in inquiries)
    _decide(inquiries, budget if is_all_needed else budget.share(1 / 4))
    if not shortest and question.within is None:
        budget = budget.at_most(steps=_TO_SHORTEN_A_LOOP)
    plan.shorten(work, budget)
    return work.lower_bound()


def _decide(inquiries: list[Inquiry], budget: Budget) -> None:
    """Until one has a game, or all have none. They take turns, so that none can starve another."""
    is_first_round = True
    allowed: float = _FIRST_ROUND_FOR_A_PATTERN if any(is_plain(i.case) for i in inquiries) else _FIRST_ROUND
    while is_first_round or any(not (i.none_exists or i.has_given_up) for i in inquiries):
        for number, inquiry in enumerate(inquiries):
            if is_first_round:
                inquiry.add(plan.to_decide(inquiry.case, is_doubtful=number > 0))
            if not (budget.is_over or best_game(inquiries)):
                until = allowed / max(1, number - _CASES_TREATED_ALIKE)
                inquiry.run(inquiry.turns(lambda: inquiry.is_decided), budget, until)  # noqa: B023
        if budget.is_over or best_game(inquiries):
            return
        is_first_round, allowed = False, allowed * 2


def proof_of_death(position: Position, rules: Rules) -> Certificate | None:
    """The certificate that nobody can win from a dead position. None if only its history makes it dead."""
    if start_fault(position.pattern(), position.seats, rules):
        return None
    return answer(whether_anybody_wins(position, rules), Budget(steps=_TO_PROVE_A_DEATH)).certificate
