"""Colours a way back, which makes it a game."""

from collections import Counter

from malpy.conditions.evaluation import holds
from malpy.deduction.counting import colour_bounds
from malpy.deduction.hidden_colours import share_out
from malpy.model.board import COLOURS, Token
from malpy.model.field import Field
from malpy.model.position import Position
from malpy.reach.backwards import Node
from malpy.reach.seating import Seating
from malpy.records.game import Game
from malpy.search.colouring import FaceDownGame, without_repeats


def game_from(set_up: Node, seating: Seating) -> Game:
    return witness(line_from(set_up, seating), seating)


def line_from(first: Node, seating: Seating) -> FaceDownGame:
    """With colours for its last board that agree with the pattern."""
    shape = seating.backwards.geometry
    *_, end = first.onwards()
    colours = _final_colours(shape.unpack(end.tokens & ~end.greys & ~shape.stones), end.won, seating)
    monkeys = tuple(shape.unpack(first.tokens & ~first.greys & ~shape.stones))
    return FaceDownGame(monkeys, tuple(map(shape.move, first.moves())), end.won, colours)


def _final_colours(monkeys: list[Field], won: bool, seating: Seating) -> dict[Field, Token]:
    pattern, seats = seating.pattern, seating.seats
    shown = {field: token for field, token in pattern.board.items() if token in COLOURS}
    for winner in seats if won else (None,):
        bounds = colour_bounds(pattern, seats, winner, seating.rules, seating.start)
        if (standing := share_out(len(monkeys), bounds)) is not None:
            hidden = (Counter(standing) - Counter(shown.values())).elements()
            return {field: shown.get(field) or next(hidden) for field in monkeys}
    raise AssertionError(f"counting allowed a total that no colouring of {pattern} has")


def witness(line: FaceDownGame, seating: Seating) -> Game:
    """The game in the model, which must end where the pattern and the evaluator agree."""
    rules, seats, given = seating.rules, seating.seats, seating.start
    first = given or Position(rules.layout.bare_board(), seats)
    known = {field: token for field, token in first.board.items() if token in COLOURS}
    colours = line.first_colours(rules, seats, line.winner(seats), known)
    start = Position(first.board.put_all(colours), seats, first.turn, first.last)
    moves = without_repeats(start, line.moves, rules) if rules.repetition else line.moves
    game = Game(rules, start, moves, resumed=given is not None)
    meets = seating.condition is None or holds(seating.condition, game.end, rules)
    if not (meets and seating.pattern.matches(game.end)):
        raise AssertionError(f"the game found for {seating} ends in {game.end}")
    return game
