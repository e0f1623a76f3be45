"""Finds the step of a match at which an engine goes wrong, and names the rule behind it."""

from collections.abc import Iterable
from dataclasses import replace

from malpy.interop.conformance.interview import Exchange, Interview
from malpy.interop.conformance.mismatch import Mismatch
from malpy.interop.conformance.wrong_outcomes import named_winner
from malpy.interop.protocol import ILLEGAL, Json, MatchQuestion, NewRound, Step, played
from malpy.model.move import Place
from malpy.model.placement import Placement
from malpy.model.round import State
from malpy.support.errors import Reason
from malpy.support.messages import Message, excerpt, message


def match_mismatch(wrong: list[Exchange[MatchQuestion]], interview: Interview) -> Mismatch:
    """The shortest wrong match, cut to where the engine is right before the last step and wrong after it."""
    found, right_length = min(wrong, key=lambda exchange: len(exchange.question.steps)), 0
    while len(found.question.steps) - right_length > 1 and not interview.failure:
        middle = (right_length + len(found.question.steps)) // 2
        for exchange in interview.answers([found.question.up_to(middle)]):
            found, right_length = (found, middle) if exchange.agrees else (exchange, right_length)
    question, expected, got = found
    last = question.steps[-1]
    step = message("conform.new_round", seats="".join(last.seats)) if isinstance(last, NewRound) else last
    if why := question.refusal(interview.rules):
        rule, said = why.rule, message("conform.allowed", move=step, why=why.message)
    elif got == ILLEGAL:
        rule, said = _rule_that_refuses(question, interview), message("conform.refused", move=step)
    else:
        rule, said = _for_result(expected, got)
    reason = Reason(rule, message("conform.in_round", number=len(question.rounds()), said=said))
    return Mismatch(interview.rules, *found, reason)


def _for_result(expected: Json, got: Json) -> tuple[str, Message]:
    if (got["state"], got["winner"]) != (expected["state"], expected["winner"]):
        rule = "turn" if State.STUCK in (expected["state"], got["state"]) else "round-win"
        return rule, message("conform.wrong_ending", expected=_ending(expected), got=_ending(got))
    if got["bananas"] != expected["bananas"]:
        is_first_banana = sum(expected["bananas"].values()) <= 1 and expected["state"] != State.PLAYING
        said = message("conform.wrong_bananas", expected=_score(expected), got=_score(got))
        return "round-win" if is_first_banana else "match-win", said
    champions = {"expected": named_winner(expected["champion"]), "got": named_winner(got["champion"])}
    return "match-win", message("conform.wrong_champion", **champions, score=_score(expected))


def _ending(result: Json) -> Message:
    return message("conform.ending", state=result["state"], winner=named_winner(result["winner"]))


def _score(result: Json) -> str:
    return excerpt(" ".join(f"{colour}={count}" for colour, count in result["bananas"].items()))


def _rule_that_refuses(question: MatchQuestion, interview: Interview) -> str:
    """The engine refuses a legal step. What it would accept instead shows what it has misread."""
    rules, before, step = interview.rules, question.up_to(-1), question.steps[-1]
    has_ownerless = rules.has_ownerless(len(question.rounds()[0][0]))
    if not before.steps:
        return "ownerless" if has_ownerless else "leaders"
    match = played(before, rules)

    def accepts(others: Iterable[Step]) -> bool:
        return any(exchange.got != ILLEGAL for exchange in interview.answers(map(before.then, others)))

    if isinstance(step, NewRound):
        rotations = (NewRound(match.seats[n:] + match.seats[:n]) for n in range(len(match.seats)))
        return "turn" if accepts(rotations) or not match.winner else "match-win"
    if not isinstance(step, Place):
        # Single moves were all answered rightly, so it is the set-up or the round's history that differs.
        if isinstance(before.steps[-1], Place):
            return "ownerless" if has_ownerless else "troops"
        return "round-win"
    if accepts(replace(step, field=field) for field in rules.start_fields):
        return "placement"
    if isinstance(match.stage, Placement) and match.stage.seat is None:
        return "ownerless"
    takes_another_colour = accepts(replace(step, colour=colour) for colour in match.seats)
    if rules.crazy and (takes_another_colour or match.round_number > 1):
        return "crazy"
    return "placement" if takes_another_colour else "troops"
