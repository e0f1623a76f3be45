"""Colours a way back, which makes it a game."""

from collections import Counter

from malpy.deduction.counting import colour_bounds
from malpy.deduction.hidden_colours import share_out
from malpy.model.board import COLOURS, Board, Token, bare_board
from malpy.model.move import Escape, Jump, Move
from malpy.model.moving import after
from malpy.model.position import Position
from malpy.model.round import occurrence
from malpy.model.rules import Rules
from malpy.reach.backwards import Node
from malpy.reach.question import Question
from malpy.records.game import Game


def game_from(set_up: Node, question: Question) -> Game:
    back, rules = question.backwards, question.rules
    nodes = list(set_up.onwards())
    moves = [back.move(node.move) for node in nodes if node.move]
    board, escaped = _final_colours(nodes[-1], question)
    for move in reversed(moves):
        if isinstance(move, Jump):
            board = board.lift(move.landing).put(move.origin, board[move.landing])
        elif isinstance(move, Escape):
            board = (board.lift(move.grey) if move.grey else board).put(move.origin, escaped.pop())
    start = Position(board, question.seats)
    game = Game(rules, start, tuple(_without_repeats(start, moves, rules) if rules.repetition else moves))
    if not question.pattern.matches(game.end):
        raise AssertionError(f"the game found for {question.pattern} ends in {game.end}")
    return game


def _final_colours(end: Node, question: Question) -> tuple[Board, list[Token]]:
    """The last board, and the colours in their order of escape. Only the last escape can empty a troop."""
    pattern, seats, rules = question.pattern, question.seats, question.rules
    geometry = question.backwards.geometry
    monkeys = geometry.unpack(end.tokens & ~end.greys & ~geometry.stone)
    shown = {field: token for field, token in pattern.board.items() if token in COLOURS}
    for winner in seats if end.won else (None,):
        standing = share_out(len(monkeys), colour_bounds(pattern, seats, winner, rules))
        if standing is None:
            continue
        hidden = (Counter(standing) - Counter(shown.values())).elements()
        tokens = {field: shown.get(field) or next(hidden) for field in monkeys}
        tokens |= dict.fromkeys(geometry.unpack(end.greys), Token.GREY)
        escaped = Counter(rules.colours(seats) * rules.troop(len(seats))) - Counter(standing)
        order = sorted(escaped.elements(), key=lambda colour: colour is winner)
        return Board(rules.radius, {**bare_board(rules.radius), **tokens}), order
    raise AssertionError(f"counting allowed a total that no colouring of {pattern} has")


def _without_repeats(start: Position, moves: list[Move], rules: Rules) -> list[Move]:
    """Cut out every loop before the last move, so that a repetition limit cannot end the round early."""
    kept: dict[str, Move] = {}
    position = start
    for move in moves:
        here = occurrence(position, rules)
        while here in kept:
            kept.popitem()
        kept[here] = move
        position = after(position, move)
    return list(kept.values())
