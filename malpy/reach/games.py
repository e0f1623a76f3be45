"""Makes a `Game` of the moves that a search has found.

Under the trait `FACE_DOWN`, colours matter to the moves only through the win, and any colouring of a set-up
can be placed. So a search may ignore them, and leave it to this file to choose them afterwards.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from malpy.board.field import Field
from malpy.board.tokens import COLOURS, Board, Token
from malpy.checker.question import Case
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.move import Escape, Jump, Move
from malpy.model.position import Position, Seats
from malpy.model.round import occurrence
from malpy.model.rules import Rules

Colours = Mapping[Field, Token]


def game_of(case: Case, first: Board, moves: Sequence[Move], at_the_end: Colours) -> Game:
    """If the first board has face-down monkeys, `at_the_end` has the colours of all that are left."""
    given, rules = case.start, case.rules
    if first.count(Token.FACE_DOWN):
        troops = Counter(rules.colours(case.seats) * rules.troop(case.players))
        first = first.put_all(colours_at_first(case.seats, troops, first, moves, at_the_end))
    start = Position(first, case.seats, given.turn, given.last) if given else Position(first, case.seats)
    if rules.repetition and case.goal is None:
        moves = _without_repeats(start, moves, rules)
    return Game(rules, start, tuple(moves), resumed=given is not None)


def colours_at_first(
    seats: Seats, troops: Counter[Token], first: Board, moves: Sequence[Move], at_the_end: Colours
) -> dict[Field, Token]:
    """Out of these troops, and such that no move makes a winner unless it is the last."""
    standing, escaped = followed(first.monkeys(), moves)
    colours = {field: token for field, token in first.items() if token in COLOURS}
    colours |= {began: at_the_end[field] for field, began in standing.items()}
    winner = next((colour for colour in seats if colour not in at_the_end.values()), None)
    if winner and escaped:
        colours.setdefault(escaped[-1], winner)
    # Every other seat keeps a monkey to the end, so the other escapes may have any colours that are left.
    spare = troops - Counter(colours.values())
    return colours | dict(zip([f for f in escaped if f not in colours], spare.elements(), strict=False))


def followed(monkeys: Sequence[Field], moves: Sequence[Move]) -> tuple[dict[Field, Field], list[Field]]:
    """Where each monkey still standing began, and where each that escaped did, in order."""
    standing, escaped = {field: field for field in monkeys}, []
    for move in moves:
        if isinstance(move, Escape) and move.origin in standing:
            escaped.append(standing.pop(move.origin))
        elif isinstance(move, Jump) and move.origin in standing:
            standing[move.landing] = standing.pop(move.origin)
    return standing, escaped


def up_to_a_repeat(rules: Rules, start: Position, moves: Iterable[Move]) -> Game:
    """As many of the moves as it takes for a position to come back."""
    position, played = start, dict[str, Move]()
    for move in moves:
        if (here := occurrence(position, rules)) in played:
            break
        position, played[here] = moving.after(position, move), move
    return Game(rules, start, tuple(played.values()))


def _without_repeats(start: Position, moves: Sequence[Move], rules: Rules) -> list[Move]:
    """Cut out every loop before the last move, so that a repetition limit cannot end the round early."""
    kept: dict[str, Move] = {}
    position = start
    for move in moves:
        here = occurrence(position, rules)
        while here in kept:
            kept.popitem()
        kept[here] = move
        position = moving.after(position, move)
    return list(kept.values())
