"""Makes a wrong answer simpler, by changing the game that leads to it. So it stays one that can arise."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from malpy.interop.conformance.blame import Blame
from malpy.interop.conformance.interview import Exchange, Interview
from malpy.interop.vectors.games import Moment, set_up
from malpy.interop.vectors.protocol import EngineQuestion, one_for_each_jump, refusal
from malpy.interop.vectors.temptations import temptations
from malpy.model import moving
from malpy.model.board import Token
from malpy.model.field import Field
from malpy.model.jumping import jumpers
from malpy.model.move import Move
from malpy.model.position import Position, usual_seats
from malpy.model.round import Round
from malpy.model.rules import Rules
from malpy.support.errors import IllegalMoveError

_NEAR_THE_SET_UP = 120  # positions
_TRIES = 400
_LONGEST_CUT = 4


def complexity(question: EngineQuestion) -> tuple[int, ...]:
    """Every position has about as many tokens, so a simple one is one that is near the set-up."""
    position = question.position
    unusual = position.seats != usual_seats(position.players)
    return (position.board.count(Token.GREY), len(question.moment.moves), position.players, unusual)


def shrunk(found: Exchange, interview: Interview, blame: Blame) -> Exchange:
    """The simplest wrong answer to be found that is blamed on the same rule."""
    rules, rule = interview.rules, blame.reason(found).rule
    tried: set[Position] = set()

    def first_failing(candidates: Iterable[Moment]) -> Exchange | None:
        for moment in candidates:
            if len(tried) == _TRIES or interview.failure:
                break
            if moment.position in tried or complexity(EngineQuestion(moment)) >= complexity(found.question):
                continue
            tried.add(moment.position)
            for exchange in interview.answers(_like(found.question, moment, rules)):
                if not exchange.agrees and blame.reason(exchange).rule == rule:
                    return exchange
        return None

    candidates: Iterable[Moment] = islice(_openings(rules), _NEAR_THE_SET_UP)
    while better := first_failing(chain(candidates, _variations(found.question.moment, rules))):
        found, candidates = better, ()
    return found


def _like(question: EngineQuestion, moment: Moment, rules: Rules) -> Iterator[EngineQuestion]:
    """Questions about another position that may show the same mistake."""
    move, position = question.move, moment.position
    if move is None:
        yield EngineQuestion(moment)
        return
    refused = refusal(question.position, move, rules)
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
    refused = refusal(position, move, rules)
    return refused is not None and refused.message.key == key


def _one_move_a_jump(position: Position, rules: Rules) -> list[Move]:
    return one_for_each_jump(moving.legal_moves(position, rules))


def _plain_set_up(taken: Iterable[Field], players: int, rules: Rules) -> Position:
    seats = usual_seats(players)
    return set_up(rules, seats, zip(taken, rules.colours(seats) * rules.troop(players), strict=False))


def _openings(rules: Rules) -> Iterator[Moment]:
    """A plain set-up and what follows it, breadth first."""
    start = _plain_set_up(rules.start_fields, rules.player_counts[0], rules)
    queue = [Moment(start, (), start)]
    for moment in queue:
        yield moment
        queue += (moment.then(move) for move in _one_move_a_jump(moment.position, rules))


def _variations(moment: Moment, rules: Rules) -> Iterator[Moment]:
    for start, moves in chain(_cuts(moment), _recolourings(moment, rules)):
        now = Round(rules, start)
        try:
            for move in moves:
                now = now.play(move)
        except IllegalMoveError:
            continue
        yield Moment(start, moves, now.position)


def _cuts(moment: Moment) -> Iterator[tuple[Position, tuple[Move, ...]]]:
    moves = moment.moves
    for length in range(len(moves)):
        yield moment.start, moves[:length]
    for size in range(_LONGEST_CUT, 0, -1):
        for at in range(len(moves) - size):
            yield moment.start, moves[:at] + moves[at + size :]


def _recolourings(moment: Moment, rules: Rules) -> Iterator[tuple[Position, tuple[Move, ...]]]:
    start = moment.start
    taken = start.board.monkeys()
    for players in rules.player_counts:
        if players < start.players and rules.monkeys_placed(players) == len(taken):
            yield _plain_set_up(taken, players, rules), moment.moves
    seats = usual_seats(start.players)
    renamed = dict(zip(rules.colours(start.seats), rules.colours(seats), strict=True))
    yield set_up(rules, seats, ((field, renamed[start.board[field]]) for field in taken)), moment.moves
