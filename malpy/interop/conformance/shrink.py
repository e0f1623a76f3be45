"""Makes a wrong answer simpler, by changing the game that leads to it. So it stays one that can arise."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from malpy.board.tokens import Token
from malpy.interop.conformance.blame import Blame
from malpy.interop.conformance.interview import Interview, RoundExchange
from malpy.interop.vectors.games import GameMoment, reseated, set_up
from malpy.interop.vectors.protocol import EngineQuestion, one_for_each_jump
from malpy.interop.vectors.temptations import jumpers, temptations
from malpy.model import moving
from malpy.model.move import Move
from malpy.model.position import Position, usual_seats
from malpy.model.rules import Rules
from malpy.search.breadth_first import breadth_first
from malpy.search.playouts import Trail
from malpy.search.shrinking import shrunk
from malpy.search.tree import Tree
from malpy.support.errors import IllegalMoveError

_NEAR_THE_SET_UP = 120  # positions
_TRIES = 400


def complexity(question: EngineQuestion) -> tuple[int, ...]:
    """Every position has about as many tokens, so a simple one is one that is near the set-up."""
    position = question.position
    unusual = position.seats != usual_seats(position.players)
    return (position.board.count(Token.GREY), len(question.moment.moves), position.players, unusual)


def simplest(found: RoundExchange, interview: Interview, blame: Blame) -> RoundExchange:
    """The simplest wrong answer to be found that is blamed on the same rule."""
    rules, rule = interview.rules, blame.reason(found).rule
    tried: set[Position] = set()

    def go_on() -> bool:
        return len(tried) < _TRIES and not interview.failure

    def fails(trail: Trail) -> bool:
        nonlocal found
        moment = GameMoment(trail.history()[0].position, trail.moves, trail.position)
        if moment.position in tried or complexity(EngineQuestion(moment)) >= complexity(found.question):
            return False
        tried.add(moment.position)
        for exchange in interview.answers(_like(found.question, moment, rules)):
            if not exchange.agrees and blame.reason(exchange).rule == rule:
                found = exchange
                return True
        return False

    moment = found.question.moment
    near_the_set_up = filter(fails, islice(_openings(rules), _NEAR_THE_SET_UP))
    trail = next(near_the_set_up, None) or Trail.of(rules, moment.start, moment.moves)
    shrunk(trail, fails, variations=_recolourings, go_on=go_on)
    return found


def _like(question: EngineQuestion, moment: GameMoment, rules: Rules) -> Iterator[EngineQuestion]:
    """Questions about another position that may show the same mistake."""
    move, position = question.move, moment.position
    if move is None:
        yield EngineQuestion(moment)
        return
    refused = moving.refusal(question.position, move, rules)
    others: Iterable[Move]
    if refused:
        tempting = (
            other for origin in jumpers(position) for _, other in temptations(position, origin, rules)
        )
        others = (other for other in tempting if _refused_as(position, other, rules, refused.message.key))
    else:
        others = (other for other in _one_move_a_jump(position, rules) if type(other) is type(move))
    yield from (EngineQuestion(moment, other) for other in (move, *islice(others, 3)))


def _refused_as(position: Position, move: Move, rules: Rules, key: str) -> bool:
    refused = moving.refusal(position, move, rules)
    return refused is not None and refused.message.key == key


def _one_move_a_jump(position: Position, rules: Rules) -> list[Move]:
    return one_for_each_jump(moving.legal_moves(position, rules))


def _openings(rules: Rules) -> Iterator[Trail]:
    """A plain set-up and what follows it, nearest first."""

    def following(trail: Trail) -> Iterator[Trail]:
        return map(trail.play, one_for_each_jump(trail.round.legal_moves()))

    start = Trail.of(rules, set_up(rules, usual_seats(rules.player_counts[0]), rules.start_fields))
    return (trail for _, trail in breadth_first([start], following, Tree(lambda each: each.position)))


def _recolourings(trail: Trail) -> Iterator[Trail]:
    """The same moves with fewer players, or with the usual draw, where they stay legal."""
    rules, start = trail.rules, trail.history()[0].position
    taken, seats = start.board.monkeys(), usual_seats(start.players)
    fewer = [n for n in rules.player_counts if n < start.players and rules.monkeys_placed(n) == len(taken)]
    with_fewer = (set_up(rules, usual_seats(players), taken) for players in fewer)
    for other in (*with_fewer, reseated(start, seats, rules)):
        with suppress(IllegalMoveError):
            yield Trail.of(rules, other, trail.moves)
