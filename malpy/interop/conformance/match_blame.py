"""Finds the step of a match at which an engine goes wrong, and names the rule behind it."""

from collections.abc import Iterable
from dataclasses import replace

from malpy.interop.conformance.blame import named_winner
from malpy.interop.conformance.interview import Interview, MatchExchange
from malpy.interop.vectors.match_questions import MatchQuestion, MatchResult
from malpy.model.match import Match
from malpy.model.move import Place
from malpy.model.placement import Placement
from malpy.model.round import State
from malpy.support.errors import Reason
from malpy.support.messages import Message, excerpt, message


def at_the_wrong_step(wrong: MatchExchange, interview: Interview) -> MatchExchange:
    """The same match, cut by halving to where the engine is right before the last step and wrong after."""
    right_length = 0
    while len(wrong.question) - right_length > 1:
        middle = (right_length + len(wrong.question)) // 2
        if (exchange := interview.ask(wrong.question.up_to(middle))) is None:
            break
        if exchange.agrees:
            right_length = middle
        else:
            wrong = exchange
    return wrong


def reason_for(wrong: MatchExchange, interview: Interview) -> Reason:
    question, rules = wrong.question, interview.rules
    ruling = question.ruling(rules)
    step = question.last_step or message("conform.new_round", seats="".join(question.rounds[-1].seats))
    if ruling.refusal:
        why = ruling.refusal.reasons[0]
        rule, said = why.rule, message("conform.allowed", move=step, why=why.message)
    elif wrong.expected and wrong.got:
        rule, said = _for_result(wrong.expected, wrong.got)
    else:
        rule, said = _rule_that_refuses(question, interview), message("conform.refused", move=step)
    return Reason(rule, message("conform.in_round", number=len(question.rounds), said=said))


def _for_result(expected: MatchResult, got: MatchResult) -> tuple[str, Message]:
    if (got.state, got.winner) != (expected.state, expected.winner):
        facts = {"expected": _ending(expected), "got": _ending(got)}
        is_about_no_move = State.STUCK in (expected.state, got.state)
        return "turn" if is_about_no_move else "round-win", message("conform.wrong_ending", **facts)
    if got.bananas != expected.bananas:
        scores = {"expected": _score(expected), "got": _score(got)}
        is_first_banana = sum(expected.bananas.values()) <= 1 and expected.state != State.PLAYING
        return "round-win" if is_first_banana else "match-win", message("conform.wrong_bananas", **scores)
    facts = {"expected": named_winner(expected.champion), "got": named_winner(got.champion)}
    return "match-win", message("conform.wrong_champion", **facts, score=_score(expected))


def _ending(result: MatchResult) -> Message:
    return message("conform.ending", state=result.state, winner=named_winner(result.winner))


def _score(result: MatchResult) -> str:
    return excerpt(" ".join(f"{colour}={count}" for colour, count in result.bananas.items()))


def _rule_that_refuses(question: MatchQuestion, interview: Interview) -> str:
    """The engine refuses a legal step. What it would accept instead shows what it has misread."""
    before, step = question.up_to(len(question) - 1), question.last_step

    def accepts(others: Iterable[MatchQuestion]) -> bool:
        return any(exchange.got for exchange in interview.answers(others))

    match = before.ruling(interview.rules).match if before.rounds else None
    if match is None:
        return "ownerless" if interview.rules.has_ownerless(len(question.rounds[0].seats)) else "leaders"
    if step is None:
        rotations = (match.seats[n:] + match.seats[:n] for n in range(len(match.seats)))
        return "turn" if accepts(map(before.then_a_round, rotations)) or not match.winner else "match-win"
    if not isinstance(step, Place):
        # Single moves were all answered rightly, so it is the set-up or the round's history that differs.
        return _rule_of_the_troops(match) if isinstance(before.last_step, Place) else "round-win"
    if accepts(before.then(replace(step, field=field)) for field in interview.rules.start_fields):
        return "placement"
    if isinstance(match.stage, Placement) and match.stage.seat is None:
        return "ownerless"
    takes_another_colour = accepts(before.then(replace(step, colour=colour)) for colour in match.seats)
    if interview.rules.crazy and (takes_another_colour or match.round_number > 1):
        return "crazy"
    return "placement" if takes_another_colour else "troops"


def _rule_of_the_troops(match: Match) -> str:
    return "ownerless" if match.rules.has_ownerless(len(match.seats)) else "troops"
