"""Placements, rounds and matches that players might try, be they legal or not."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.model.move import Escape, Place
from malpy.model.moving import is_stuck
from malpy.model.position import Seats, usual_seats
from malpy.model.record import RecordedRound
from malpy.model.rules import Rules
from malpy.publish.examples.attempts import Attempt, legal
from malpy.publish.examples.scenes import Scene, round_from, scene_of
from malpy.publish.examples.stock import colours_placed, cramped

_MOST_ROUNDS = 10
_FEW_WINS = 20


def placing(
    rules: Rules, seats: int | str = 2, colours: str | None = None, fields: Sequence[Field] | None = None
) -> Iterator[Scene]:
    """By so many players, or by these seats. It is a legal one but for the `colours` or `fields` given."""
    seated: Seats = usual_seats(seats) if isinstance(seats, int) else tuple(map(Token, seats))
    tokens = colours_placed(rules, seated) if colours is None else map(Token, colours)
    yield scene_of(rules, round_from(seated, map(Place, tokens, fields or rules.start_fields)))


def off_start(rules: Rules) -> Iterator[Scene]:
    for field in rules.layout.monkey_fields:
        yield from placing(rules, fields=[field]) if field not in rules.start_fields else ()


@lru_cache(maxsize=16)
def _wins(rules: Rules, players: int = 2) -> list[Attempt]:
    """A few, by a last monkey's escape if there is one, or else by any other rule that wins."""
    usual = (attempt for attempt in legal(rules, players) if attempt.is_last_escape)
    others = (attempt for attempt in legal(rules, players) if attempt.ending().winner)
    return list(islice(usual, _FEW_WINS)) or list(islice(others, _FEW_WINS))


def moves_after_a_win(rules: Rules) -> Iterator[Attempt]:
    for win in _wins(rules):
        yield from (win.then(Escape(field)) for field in win.ending().position.board.monkeys()[:1])


def won_rounds(rules: Rules, count: int, *following: RecordedRound) -> Iterator[Scene]:
    """The same ending so many times over, each with the seats that are then due."""
    for win in _wins(rules) if count <= _MOST_ROUNDS else ():
        rounds = []
        for _ in range(count):
            rounds.append(round_from(win.start, win.moves))
            win = replace(win, start=replace(win.start, seats=win.ending().next_seats()))
        yield scene_of(rules, *rounds, *following)


def round_after_the_match(rules: Rules) -> Iterator[Scene]:
    """A match too long to show is played for one banana."""
    short = rules if rules.bananas <= _MOST_ROUNDS else rules.changed(bananas=1)
    return won_rounds(short, short.bananas, round_from(None))


def crazy_second_round(rules: Rules) -> Iterator[Scene]:
    return _then_crazy(_wins(rules.changed(crazy=True, bananas=max(2, rules.bananas)), 3))


def crazy_after_a_stuck_round(rules: Rules) -> Iterator[Scene]:
    variant = rules.changed(crazy=True)
    return _then_crazy(Attempt(variant, each, ()) for each in cramped(variant, 3) if is_stuck(each, variant))


def _then_crazy(first_rounds: Iterable[Attempt]) -> Iterator[Scene]:
    """With three players, so that left and right differ: the starter's new monkey comes from the left."""
    for first in first_rounds:
        received = Place(first.ending().next_seats()[1], first.rules.start_fields[0])
        yield scene_of(first.rules, round_from(first.start, first.moves), round_from(None, [received]))
