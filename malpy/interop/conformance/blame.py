"""Names the rule behind a wrong answer about a position.

For a move that the engine allows and we do not, the model says which rule forbids it. A move that the engine
leaves out breaks no rule by itself, so we look for what sets such moves apart from those that it found.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Literal

from malpy.interop.conformance.interview import Exchange, Interview
from malpy.interop.conformance.tally import MistakeTally, SharedFeatures
from malpy.interop.conformance.wrong_outcomes import for_outcome, for_winner
from malpy.interop.protocol import ILLEGAL, PositionQuestion, exact_move
from malpy.interop.vectors.features import Survey
from malpy.model import moving
from malpy.model.move import Escape, Jump, Pass
from malpy.support.errors import Reason
from malpy.support.messages import excerpt, message

# A legal jump is not listed; an escape is listed with the wrong greys; a legal move is called illegal.
_Fault = Literal["omitted", "greys", "refused"]
_Exchange = Exchange[PositionQuestion]

# A refusal under one of these is often only the shadow of a move that is missing.
_VAGUE = ("jump", "escape", "grey-enters", "turn")
_TEXTS_JUDGED = 200  # of one answer, however many it lists


class Blame:
    """Judges by all that the engine had said when this was made."""

    def __init__(self, interview: Interview) -> None:
        self._interview, self._rules, self._evidence = interview, interview.rules, interview.exchanges
        self._without = {own.id: self._rules.without(own.id) for own in self._rules.own_rules}
        self._tally, self._explained_without = cache(self._tallied), cache(self._count_explained_without)

    def reason(self, exchange: _Exchange) -> Reason:
        question, expected, got = exchange
        if ignored := [rule for rule, without in self._without.items() if question.answer(without) == got]:
            return Reason(max(ignored, key=self._explained_without), message("conform.without_the_rule"))
        if question.move is None:
            return self._for_listing(exchange)
        if expected == ILLEGAL:
            return self._why_not(question, str(question.move))
        if got != ILLEGAL:
            return for_outcome(question.trail, question.move, expected, got)
        if isinstance(question.move, Pass):
            return Reason("turn", message("conform.must_pass"))
        return self._by_feature("refused", question, question.move)

    def _count_explained_without(self, own_rule: str) -> int:
        wrong = (exchange for exchange in self._evidence if not exchange.agrees)
        return sum(question.answer(self._without[own_rule]) == got for question, _, got in wrong)

    def _for_listing(self, exchange: _Exchange) -> Reason:
        question, ours, theirs = exchange.question, exchange.expected["moves"], exchange.got["moves"]
        refusals = [self._why_not(question, text) for text in sorted({*theirs} - {*ours})[:_TEXTS_JUDGED]]
        wrong = [(fault, jump) for fault, jump, is_mistake in _chances(exchange) if is_mistake]
        for fault, jump in wrong:
            if fault == "greys" and (reason := self._other_winner(question, jump, theirs)):
                return reason
        for reason in refusals:
            if reason.rule not in _VAGUE or reason.message.key == "conform.notation":
                return reason
        if wrong:
            fault, jump = min(wrong, key=_plainest_first)
            if fault == "omitted" or not refusals or self._pattern(fault, question, jump):
                return self._by_feature(fault, question, jump)
        if refusals:
            return min(refusals, key=lambda reason: _VAGUE.index(reason.rule))
        if str(Pass()) in {*ours} - {*theirs}:
            return Reason("turn", message("conform.must_pass"))
        twice = next(one for one, other in pairwise(theirs) if one == other)
        return Reason("escape" if "out" in twice else "jump", message("conform.twice", move=twice))

    def _why_not(self, question: PositionQuestion, text: str) -> Reason:
        move = exact_move(text, self._rules)
        if move and (refused := moving.refusal(question.position, move, self._rules)):
            return Reason(refused.rule, message("conform.allowed", move=move, why=refused.message))
        return Reason("escape" if "out" in text else "jump", message("conform.notation", move=excerpt(text)))

    def _other_winner(
        self, question: PositionQuestion, jump: Jump | Escape, listed: list[str]
    ) -> Reason | None:
        """The greys depend on whether the escape wins, so ask the engine who it thinks has won."""
        move = exact_move(min(_by_jump(listed)[str(jump)]), self._rules)
        winner = moving.winner(moving.after(question.position, jump), self._rules)
        for _, _, got in self._interview.answers([question._replace(move=move)] if move else []):
            if got != ILLEGAL and (got["winner"] is None) != (winner is None):
                return for_winner(question.trail, jump, winner, got["winner"])
        return None

    def _tallied(self, fault: _Fault) -> MistakeTally:
        chances = []
        for exchange in self._evidence:
            if found := [
                (jump, is_mistake) for kind, jump, is_mistake in _chances(exchange) if kind == fault
            ]:
                survey = Survey(exchange.question.trail)
                chances += [(survey.features(jump), is_mistake) for jump, is_mistake in found]
        return MistakeTally(chances)

    def _pattern(
        self, fault: _Fault, question: PositionQuestion, jump: Jump | Escape
    ) -> SharedFeatures | None:
        return self._tally(fault).pattern(Survey(question.trail).features(jump))

    def _by_feature(self, fault: _Fault, question: PositionQuestion, move: Jump | Escape) -> Reason:
        said, pattern = message(f"conform.{fault}", move=move), self._pattern(fault, question, move)
        if not pattern:
            if fault == "greys" or (isinstance(move, Escape) and move.grey):
                return Reason("grey-enters", said)
            return Reason("turn" if move.via else "escape" if isinstance(move, Escape) else "jump", said)
        features, mistakes, chances = pattern
        rule, labels = features[0].rule, tuple(feature.label for feature in features)
        if fault == "greys":  # where a grey goes is one rule's business, whichever escapes go wrong
            rule = rule if rule in ("box", "ownerless") else "grey-enters"
        elif rule in ("jump", "stone"):  # the row is misread: on the board, or only at the edge
            rule = "jump" if self._tally(fault).errs_short_of_the_forest(features[0]) else "escape"
        counts = {"mistakes": mistakes, "chances": chances}
        return Reason(rule, message("conform.pattern", said=said, features=labels, **counts))


def _plainest_first(mistake: tuple[_Fault, Jump | Escape]) -> tuple[bool, int, bool, str]:
    fault, jump = mistake
    return fault == "greys", len(jump.via), isinstance(jump, Escape), str(jump)


def _chances(exchange: _Exchange) -> Iterator[tuple[_Fault, Jump | Escape, bool]]:
    """Each mistake that the question left room for, its jump, and whether the engine made it."""
    (trail, move), expected, got = exchange
    if isinstance(move, Jump | Escape) and expected != ILLEGAL:
        yield "refused", move, got == ILLEGAL
    if move is None:
        ours, theirs = _by_jump(expected["moves"]), _by_jump(got["moves"])
        for text, moves in ours.items():
            if isinstance(jump := exact_move(text, trail.rules), Jump | Escape):
                yield "omitted", jump, text not in theirs
                if isinstance(jump, Escape) and text in theirs:
                    yield "greys", jump, theirs[text] != moves


def _by_jump(listed: list[str]) -> dict[str, set[str]]:
    """The moves, by what they are without their greys."""
    grouped = defaultdict(set)
    for text in listed:
        grouped[text.partition("+")[0]].add(text)
    return grouped
