"""Colours a way back, which makes it a game."""

from collections import Counter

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
    shape, rules, seats = seating.backwards.geometry, seating.rules, seating.seats
    *_, end = set_up.onwards()
    colours, winner = _final_colours(shape.unpack(end.tokens & ~end.greys & ~shape.stones), end.won, seating)
    moves = tuple(map(shape.move, set_up.moves()))
    hidden = FaceDownGame(tuple(shape.unpack(set_up.tokens & ~shape.stones)), moves, end.won, colours)
    start = Position(rules.layout.bare_board().put_all(hidden.first_colours(rules, seats, winner)), seats)
    game = Game(rules, start, without_repeats(start, moves, rules) if rules.repetition else moves)
    if not seating.pattern.matches(game.end):
        raise AssertionError(f"the game found for {seating.pattern} ends in {game.end}")
    return game


def _final_colours(
    monkeys: list[Field], won: bool, seating: Seating
) -> tuple[dict[Field, Token], Token | None]:
    """Colours for the monkeys on the last board that agree with the pattern, and the winner."""
    pattern, seats = seating.pattern, seating.seats
    shown = {field: token for field, token in pattern.board.items() if token in COLOURS}
    for winner in seats if won else (None,):
        standing = share_out(len(monkeys), colour_bounds(pattern, seats, winner, seating.rules))
        if standing is not None:
            hidden = (Counter(standing) - Counter(shown.values())).elements()
            return {field: shown.get(field) or next(hidden) for field in monkeys}, winner
    raise AssertionError(f"counting allowed a total that no colouring of {pattern} has")
