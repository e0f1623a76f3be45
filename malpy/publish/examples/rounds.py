"""Placements, rounds and matches that players might try, be they legal or not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import chain, islice

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.model.match import Match
from malpy.model.move import Escape, Jump, Move, Place
from malpy.model.moving import after, is_stuck
from malpy.model.position import Position, Seats, usual_seats
from malpy.model.record import RecordedRound
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.publish.examples.attempts import Attempt, legal, replies
from malpy.publish.examples.positions import placement, scattered, stock
from malpy.publish.examples.scenes import Scene, round_from, scene

Scenes = Iterator[Scene]

TWO = usual_seats(2)
_MOST_ROUNDS = 10
_MOST_REPEATS = 6
_FEW_WINS = 20


def whole_placement(rules: Rules, players: int = 2) -> Scenes:
    yield scene(rules, round_from(usual_seats(players), placement(rules, usual_seats(players))))


def opening(rules: Rules, colours: str, seats: Seats = TWO, fields: Sequence[Field] = ()) -> Scenes:
    """A placement that begins with these colours, on the first start fields unless others are given."""
    steps = map(Place, map(Token, colours), fields or rules.start_fields)
    yield scene(rules, round_from(seats, steps))


def off_start(rules: Rules) -> Scenes:
    for field in rules.layout.monkey_fields:
        if field not in rules.start_fields:
            yield from first_monkey_on(rules, field)


def first_monkey_on(rules: Rules, field: Field) -> Scenes:
    return opening(rules, placement(rules, TWO)[0].colour, fields=[field])


def twice_on_one_field(rules: Rules) -> Scenes:
    colours = "".join(step.colour for step in placement(rules, TWO)[:2])
    return opening(rules, colours, fields=rules.start_fields[:1] * 2)


def last_escapes(rules: Rules, players: int = 2) -> Iterator[Attempt]:
    """A player's last monkey escapes, and that player wins."""
    for attempt in legal(rules, players):
        is_the_last = attempt.token and attempt.position.board.count(attempt.token) == 1
        if is_the_last and isinstance(attempt.move, Escape) and _ending(attempt).winner is attempt.token:
            yield attempt


def last_escapes_without_a_grey(rules: Rules) -> Iterator[Attempt]:
    """More players have smaller troops, and so win while the box still has a grey."""
    for players in sorted({2, max(rules.player_counts)}):
        for attempt in last_escapes(rules, players):
            yield from [attempt.instead(Escape(attempt.origin))] if attempt.origin else []


@lru_cache(maxsize=16)
def wins(rules: Rules, players: int = 2) -> list[Attempt]:
    """A few, by a last monkey's escape if there is one, or else by any other rule that wins."""
    others = (attempt for attempt in legal(rules, players) if _ending(attempt).winner)
    return list(islice(last_escapes(rules, players), _FEW_WINS)) or list(islice(others, _FEW_WINS))


def _ending(attempt: Attempt) -> Match:
    return Match(attempt.rules, Round(attempt.rules, after(attempt.position, attempt.move)))


def moves_after_a_win(rules: Rules) -> Iterator[Attempt]:
    for win in wins(rules):
        yield from (win.then(Escape(field)) for field in _ending(win).position.board.monkeys()[:1])


def won_rounds(rules: Rules, count: int, *following: RecordedRound, players: int = 2) -> Scenes:
    """The same ending so many times over, each with the seats that are then due."""
    for win in wins(rules, players) if count <= _MOST_ROUNDS else ():
        rounds = []
        for _ in range(count):
            rounds.append(round_from(win.start, win.moves))
            win = replace(win, start=replace(win.start, seats=_ending(win).next_seats()))
        yield scene(rules, *rounds, *following)


def round_after_the_match(rules: Rules) -> Scenes:
    """A match too long to show is played for one banana."""
    short = rules if rules.bananas <= _MOST_ROUNDS else rules.changed(bananas=1)
    return won_rounds(short, short.bananas, round_from(None))


def second_round(rules: Rules) -> Scenes:
    for win in wins(rules):
        for seats in (TWO, TWO[::-1]):
            yield scene(rules, round_from(replace(win.start, seats=seats), win.moves), round_from(None))


def crazy_second_round(rules: Rules) -> Scenes:
    variant = rules.changed(crazy=True, bananas=max(2, rules.bananas))
    return (_then_crazy(variant, win.start, win.moves) for win in wins(variant, 3))


def crazy_after_a_stuck_round(rules: Rules) -> Scenes:
    variant, seats = rules.changed(crazy=True), usual_seats(3)
    positions = chain((position for position, _ in stock(variant, 3)), scattered(variant, seats))
    return (_then_crazy(variant, position, ()) for position in positions if is_stuck(position, variant))


def _then_crazy(rules: Rules, start: Position, moves: Sequence[Move]) -> Scene:
    """With three players, so that left and right differ: the starter's new monkey comes from the left."""
    ended = Match(rules, Round(rules, reduce(after, moves, start)))
    received = Place(ended.next_seats()[1], rules.start_fields[0])
    return scene(rules, round_from(start, moves), round_from(None, [received]))


def round_in_circles(rules: Rules) -> Scenes:
    """Two monkeys go to and fro until the limit on repetition is reached, or else the lowest limit."""
    limited = rules.changed(repetition=rules.repetition or 2)
    for attempt in replies(rules) if limited.repetition <= _MOST_REPEATS else ():
        jump, reply = attempt.moves
        if isinstance(jump, Jump) and isinstance(reply, Jump) and reply.origin != jump.landing:
            moves: list[Move] = [jump, reply, jump.reversed(), reply.reversed()]
            moves *= limited.repetition
            *before, last = scene(limited, round_from(attempt.start, moves)).frames()
            is_repeated = last.match.state is State.REPEATED
            yield scene(rules, round_from(attempt.start, moves[: len(before)] if is_repeated else ()))
