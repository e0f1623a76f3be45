"""Checks the certificate of a no about matches: it has one for each round that the walk asks about."""

from collections.abc import Callable
from functools import cache

from malpy.checker.certificate import Certificate, wording
from malpy.checker.matches.walk import MatchWalk
from malpy.checker.objections import invalid, unconfirmed
from malpy.checker.question import Question
from malpy.smt.obligations import Ledger
from malpy.support.budget import OutOfBudgetError
from malpy.support.errors import UndecidedError
from malpy.support.messages import excerpt


def check_rounds(
    question: Question,
    certificate: Certificate,
    ledger: Ledger,
    check_round: Callable[[Question, Certificate], None],
) -> None:
    if certificate.closures or certificate.counting or question.start or question.goal:
        raise invalid("bad_part", part="rounds")
    offered = {each.asked: each for each in certificate.rounds}

    @cache
    def is_ruled_out(asked: Question) -> bool:
        if found := offered.get(wording(asked)):
            check_round(asked, found)
        return found is not None

    walk = MatchWalk(question, ledger, is_ruled_out)
    try:
        for chance in (chance for players in walk.player_counts for chance in walk.chances(players)):
            if chance.asked is None:
                raise invalid("placement_left", round=chance.standing.number)
            if not is_ruled_out(asked := chance.asked.question):
                facts = {"position": asked.sought, "where": excerpt(asked.where or "", 200)}
                raise invalid("round_left", round=chance.standing.number, **facts)
    except OutOfBudgetError:
        raise
    except UndecidedError as error:
        raise unconfirmed("not_walked", cause=error.message) from None
