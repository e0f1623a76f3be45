"""Names the rule behind a wrong answer.

For a move that the engine allows and we do not, the model says which rule forbids it. A move that the engine
leaves out breaks no rule by itself, so we look for what sets such moves apart from those that it found.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, partial

from malpy.board.tokens import COLOURS, Token
from malpy.interop.conformance.interview import Interview, RoundExchange
from malpy.interop.conformance.tally import JumpTally, SharedFeatures
from malpy.interop.vectors.jump_features import Feature, clues
from malpy.interop.vectors.protocol import (
    EngineQuestion,
    MoveEffect,
    MoveListing,
    exact_move,
    without_its_grey,
)
from malpy.model import moving
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.errors import Reason
from malpy.support.messages import Message, excerpt, message

# A refusal under one of these is often only the shadow of a move that is missing.
_VAGUE = ("jump", "escape", "grey-enters", "turn")
_FIELDS_NAMED = 4
_TEXTS_JUDGED = 200  # of one answer, however many it lists


class Fault(Enum):
    OMITTED = auto()  # a legal jump is not listed
    GREYS = auto()  # an escape is listed, but with the wrong greys
    REFUSED = auto()  # a legal move is called illegal


class Blame:
    """Judges by all that the engine had said when this was made."""

    def __init__(self, interview: Interview) -> None:
        self._interview = interview
        self._rules = interview.rules
        self._without = {own.id: self._rules.without(own.id) for own in self._rules.own_rules}
        self._explained_without = cache(partial(_explained, interview.exchanges, self._without))
        # Jumps and escapes are also counted apart, for a mistake that needs an escape and one thing more.
        self._tallies = defaultdict[tuple[Fault, type | None], JumpTally](JumpTally)
        for exchange in interview.exchanges:
            for fault, jump, mistake in _chances(exchange, self._rules):
                found = clues(exchange.question.position, jump, self._rules)
                for kind in (None, type(jump)):
                    self._tallies[fault, kind].add(found, mistake=mistake)

    def reason(self, exchange: RoundExchange) -> Reason:
        question, expected, got = exchange.question, exchange.expected, exchange.got
        ignored = [rule for rule, without in self._without.items() if question.answer(without) == got]
        if ignored:
            rule = max(ignored, key=self._explained_without) if ignored[1:] else ignored[0]
            return Reason(rule, message("conform.without_the_rule"))
        if isinstance(expected, MoveListing) and isinstance(got, MoveListing):
            return self._for_listing(exchange, expected, got)
        assert question.move is not None
        if isinstance(expected, MoveEffect) and isinstance(got, MoveEffect):
            return _for_outcome(question.position, question.move, expected, got, self._rules)
        if refused := moving.refusal(question.position, question.move, self._rules):
            return _allowed(question.move, refused)
        if isinstance(question.move, Pass):
            return Reason("turn", message("conform.must_pass"))
        return self._by_feature(Fault.REFUSED, question.position, question.move)

    def _for_listing(self, exchange: RoundExchange, expected: MoveListing, got: MoveListing) -> Reason:
        question = exchange.question
        extra = sorted(set(got.moves) - set(expected.moves))[:_TEXTS_JUDGED]
        refusals = [_why_not(question.position, text, self._rules) for text in extra]
        wrong = [(fault, jump) for fault, jump, mistake in _chances(exchange, self._rules) if mistake]
        for fault, jump in wrong:
            if fault is Fault.GREYS and (reason := self._other_winner(question, jump, got)):
                return reason
        for reason in refusals:
            if reason.rule not in _VAGUE or reason.message.key == "conform.notation":
                return reason
        if wrong:
            fault, jump = min(wrong, key=_plainest_first)
            if fault is Fault.OMITTED or not refusals or self._pattern(fault, question.position, jump):
                return self._by_feature(fault, question.position, jump)
        if refusals:
            return min(refusals, key=lambda reason: _VAGUE.index(reason.rule))
        if str(Pass()) in set(expected.moves) - set(got.moves):
            return Reason("turn", message("conform.must_pass"))
        twice = next(text for text, times in Counter(got.moves).items() if times > 1)
        return Reason("escape" if "out" in twice else "jump", message("conform.twice", move=twice))

    def _other_winner(self, question: EngineQuestion, jump: Jump | Escape, got: MoveListing) -> Reason | None:
        """The greys depend on whether the escape wins, so ask the engine who it thinks has won."""
        position = question.position
        move = exact_move(next(text for text in got.moves if _jump_of(text) == str(jump)), self._rules)
        exchange = move and self._interview.ask(EngineQuestion(question.moment, move))
        outcome = exchange and exchange.got
        winner = moving.winner(moving.after(position, jump), self._rules)
        if move and isinstance(outcome, MoveEffect) and (outcome.winner is None) != (winner is None):
            return _for_winner(position, jump, winner, outcome.winner, self._rules)
        return None

    def _pattern(self, fault: Fault, position: Position, jump: Jump | Escape) -> SharedFeatures | None:
        found = clues(position, jump, self._rules)
        return self._tallies[fault, None].pattern(found) or self._tallies[fault, type(jump)].pattern(found)

    def _by_feature(self, fault: Fault, position: Position, move: Jump | Escape) -> Reason:
        jump = without_its_grey(move)
        said = message(f"conform.{fault.name.lower()}", move=move)
        if pattern := self._pattern(fault, position, jump):
            labels = tuple(feature.label for feature in pattern.features)
            counts = {"mistakes": pattern.mistakes, "chances": pattern.chances}
            said = message("conform.pattern", said=said, features=labels, **counts)
            return Reason(self._rule_behind(fault, pattern.features[0]), said)
        if fault is Fault.GREYS or move != jump:
            return Reason("grey-enters", said)
        if jump.via:
            return Reason(Feature("chain").rule, said)
        return Reason("escape" if isinstance(jump, Escape) else "jump", said)

    def _rule_behind(self, fault: Fault, feature: Feature) -> str:
        if fault is Fault.GREYS:  # where a grey goes is one rule's business, whichever escapes go wrong
            return feature.rule if feature.rule in ("box", "ownerless") else "grey-enters"
        if feature.rule in ("jump", "stone"):  # the row is misread: on the board, or only at the edge
            return "jump" if self._tallies[fault, Jump].mistakes[feature] else "escape"
        return feature.rule


def _explained(exchanges: list[RoundExchange], without: dict[str, Rules], rule: str) -> int:
    """How many of the engine's answers are right if one of the user's own rules is left out."""
    return sum(exchange.question.answer(without[rule]) == exchange.got for exchange in exchanges)


def _plainest_first(mistake: tuple[Fault, Jump | Escape]) -> tuple[bool, int, bool, str]:
    fault, jump = mistake
    return fault is Fault.GREYS, len(jump.via), isinstance(jump, Escape), str(jump)


def _jump_of(text: str) -> str:
    return text.partition("+")[0]


def _chances(exchange: RoundExchange, rules: Rules) -> Iterator[tuple[Fault, Jump | Escape, bool]]:
    """Each mistake that the question left room for, its jump, and whether the engine made it."""
    move, expected, got = exchange.question.move, exchange.expected, exchange.got
    if isinstance(expected, MoveEffect) and isinstance(move, Jump | Escape):
        yield Fault.REFUSED, without_its_grey(move), got is None
    if isinstance(expected, MoveListing) and isinstance(got, MoveListing):
        ours, theirs = _by_jump(expected), _by_jump(got)
        legal = dict.fromkeys(map(without_its_grey, moving.legal_moves(exchange.question.position, rules)))
        for jump in (each for each in legal if not isinstance(each, Pass)):
            yield Fault.OMITTED, jump, str(jump) not in theirs
            if isinstance(jump, Escape) and str(jump) in theirs:
                yield Fault.GREYS, jump, theirs[str(jump)] != ours[str(jump)]


def _by_jump(listing: MoveListing) -> dict[str, set[str]]:
    grouped: dict[str, set[str]] = {}
    for text in listing.moves:
        grouped.setdefault(_jump_of(text), set()).add(text)
    return grouped


def _allowed(move: Move, refused: Reason) -> Reason:
    return Reason(refused.rule, message("conform.allowed", move=move, why=refused.message))


def _why_not(position: Position, text: str, rules: Rules) -> Reason:
    move = exact_move(text, rules)
    if move and (reason := moving.refusal(position, move, rules)):
        return _allowed(move, reason)
    return Reason("escape" if "out" in text else "jump", message("conform.notation", move=excerpt(text)))


def _for_outcome(
    position: Position, move: Move, expected: MoveEffect, got: MoveEffect, rules: Rules
) -> Reason:
    if got.board != expected.board:
        return _for_board(position, move, expected.board, got.board, rules)
    if got.winner != expected.winner:
        return _for_winner(position, move, expected.winner, got.winner, rules)
    if got.turn != expected.turn:
        facts = {"move": move, "expected": expected.turn, "got": excerpt(str(got.turn))}
        return Reason("turn", message("conform.wrong_turn", **facts))
    facts = {"move": move, "expected": expected.last, "got": excerpt(got.last)}
    return Reason("no-undo", message("conform.wrong_last", **facts))


def is_on_another_board(exchange: RoundExchange) -> bool:
    expected, got = exchange.expected, exchange.got
    if isinstance(expected, MoveEffect) and isinstance(got, MoveEffect):
        return _shape(got.board) != _shape(expected.board)
    return False


def _shape(board: str) -> str:
    return "-".join(str(len(row)) for row in board.split("/"))


def _for_board(position: Position, move: Move, expected: str, got: str, rules: Rules) -> Reason:
    if _shape(got) != _shape(expected):
        shapes = {"got": excerpt(_shape(got)), "expected": _shape(expected)}
        hint = message("conform.size_is_assumed" if rules.is_assumed else "conform.board_is_drawn")
        return Reason("stone", message("conform.wrong_shape", move=move, hint=hint, **shapes))
    signs = zip(position.board.outline.fields, expected.replace("/", ""), got.replace("/", ""), strict=True)
    wrong = [(field, ours, theirs) for field, ours, theirs in signs if ours != theirs]
    named = [
        message("conform.wrong_field", field=field, expected=ours, got=theirs)
        for field, ours, theirs in wrong[:_FIELDS_NAMED]
    ]
    more = ["…"] if len(wrong) > _FIELDS_NAMED else []
    said = message("conform.wrong_board", move=move, fields=(*named, *more))
    differing = {sign for _, *pair in wrong for sign in pair}
    if isinstance(move, Escape):
        only_greys = differing <= {"x", "."} or got.count("x") != expected.count("x")
        gone = got.count(position.board[move.origin]) == expected.count(position.board[move.origin])
        return Reason("grey-enters" if only_greys and gone else "escape", said)
    return Reason("turn" if isinstance(move, Pass) else "stone" if "@" in differing else "jump", said)


def _for_winner(
    position: Position, move: Move, expected: str | None, got: str | None, rules: Rules
) -> Reason:
    after = moving.after(position, move)
    ownerless = rules.colours(position.seats)[position.players :]
    rule = "round-win"
    if expected is None and moving.is_stuck(after, rules) and got not in ownerless:
        rule = "turn"
    elif expected is None and any(after.board.count(colour) == 0 for colour in ownerless):
        rule = "ownerless"
    return Reason(
        rule,
        message("conform.wrong_winner", move=move, expected=named_winner(expected), got=named_winner(got)),
    )


def named_winner(winner: str | None) -> Message:
    if winner is None:
        return message("conform.nobody")
    if winner in COLOURS:
        return message("conform.colour", colour=Token(winner).label, sign=winner)
    return message("conform.no_colour", text=excerpt(winner))
