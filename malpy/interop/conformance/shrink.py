"""Picks a wrong answer about a position, and makes it simpler by changing the game that leads to it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from malpy.board.tokens import Token
from malpy.interop.conformance.blame import Blame
from malpy.interop.conformance.interview import Exchange, Interview
from malpy.interop.conformance.mismatch import Mismatch
from malpy.interop.conformance.wrong_outcomes import is_another_board
from malpy.interop.protocol import PositionQuestion, one_for_each_jump
from malpy.interop.vectors.games import set_up
from malpy.interop.vectors.temptations import jumpers, temptations
from malpy.model import moving
from malpy.model.move import Move
from malpy.model.position import Position, usual_seats
from malpy.model.rules import Rules
from malpy.search.playouts import Trail, shrunk
from malpy.search.tree import Tree, breadth_first

_VOTERS = 200
_NEAR_THE_SET_UP = 120  # positions
_TRIES = 400


def position_mismatch(wrong: list[Exchange[PositionQuestion]], interview: Interview) -> Mismatch:
    """The simplest wrong answer to be found under the rule that most of them are blamed on."""
    # On a board of another size, every other mistake follows from that one.
    wrong = [exchange for exchange in wrong if is_another_board(exchange.expected, exchange.got)] or wrong
    # A wrong list of moves shows a misreading whole; `play` shows only one move of it.
    wrong = [exchange for exchange in wrong if exchange.question.move is None] or wrong
    wrong = sorted(wrong, key=lambda exchange: _complexity(exchange.question.trail))[:_VOTERS]
    blame, tried = Blame(interview), set[Position]()
    blamed = [blame.reason(exchange).rule for exchange in wrong]
    [(rule, _)] = Counter(blamed).most_common(1)
    found = wrong[blamed.index(rule)]

    def fails(trail: Trail) -> bool:
        nonlocal found
        if trail.position in tried or _complexity(trail) > _complexity(found.question.trail):
            return False
        tried.add(trail.position)
        for exchange in interview.answers(_like(found.question, trail)):
            if not exchange.agrees and blame.reason(exchange).rule == rule:
                found = exchange
                return True
        return False

    trail = next(filter(fails, islice(_openings(interview.rules), _NEAR_THE_SET_UP)), found.question.trail)
    shrunk(trail, fails, go_on=lambda: len(tried) < _TRIES and not interview.failure)
    return Mismatch(interview.rules, *found, blame.reason(found))


def _complexity(trail: Trail) -> tuple[int, ...]:
    """Every position has about as many tokens, so a simple one is one that is near the set-up."""
    position = trail.position
    unusual = position.seats != usual_seats(position.players)
    return position.board.count(Token.GREY), len(trail.moves), position.players, unusual


def _like(question: PositionQuestion, trail: Trail) -> list[PositionQuestion]:
    """Questions about another position that may show the same mistake."""
    move, position, rules = question.move, trail.position, trail.rules
    others: Iterable[Move] = ()
    if move and (why := _why_illegal(question.position, move, rules)):
        tempting = temptations(position, jumpers(position), rules)
        others = (other for _, other in tempting if _why_illegal(position, other, rules) == why)
    elif move:
        others = (other for other in _one_move_a_jump(trail) if type(other) is type(move))
    return [PositionQuestion(trail, other) for other in (move, *islice(others, 3))]


def _why_illegal(position: Position, move: Move, rules: Rules) -> str | None:
    refused = moving.refusal(position, move, rules)
    return refused.message.key if refused else None


def _one_move_a_jump(trail: Trail) -> list[Move]:
    return one_for_each_jump(trail.round.legal_moves())


def _openings(rules: Rules) -> Iterator[Trail]:
    """A plain set-up and what follows it, nearest first."""
    start = set_up(rules, usual_seats(rules.player_counts[0]), rules.start_fields)
    found = breadth_first([start], lambda t: map(t.play, _one_move_a_jump(t)), Tree(lambda t: t.position))
    return (trail for _, trail in found)
