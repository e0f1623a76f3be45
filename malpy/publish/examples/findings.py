"""What the rules allow that nobody would expect, worked out for any rule set."""

import math
import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle

from malpy import specification
from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.model.game import Game
from malpy.model.move import Move
from malpy.model.position import Pattern, usual_seats
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.publish.examples.searching import game_ending
from malpy.publish.examples.specified import specified
from malpy.reach.answer import Verdict
from malpy.reach.find import Found, Goal
from malpy.support.errors import IllegalMoveError


def witness(goal: Goal, rules: Rules, timeout: float) -> Found:
    """A two-player game that gets there: from a short search, or from `spec/` if one there is shorter."""
    found = game_ending(goal, rules, timeout)
    for game in _specified_stalemates(rules) if goal is Goal.STALEMATE else ():
        if found.game is None or len(game.moves) < len(found.game.moves):
            found = replace(found, verdict=Verdict.POSSIBLE, game=game)
    return found


def _specified_stalemates(rules: Rules) -> Iterator[Game]:
    """Those that are still legal, and still end stuck, when played under these rules."""
    for example in specification.rule("turn").examples:
        scene = specified(example)
        if example.state != State.STUCK or scene.rules.layout.bare_board() != rules.layout.bare_board():
            continue
        frames = list(scene.frames())
        moves = tuple(frame.step for frame in frames if isinstance(frame.step, Move))
        with suppress(IllegalMoveError):
            game = Game(rules, frames[0].match.position, moves)
            if game.match.state is State.STUCK:
                yield game


def arrangements(rules: Rules) -> int:
    """In how many ways two players' monkeys can stand on the board."""
    return math.comb(len(rules.layout.monkey_fields), rules.monkeys_placed(2))


def set_ups(rules: Rules) -> int:
    """For two players, with the colours told apart."""
    placed = rules.monkeys_placed(2)
    return math.comb(len(rules.start_fields), placed) * math.comb(placed, rules.troop(2))


@dataclass(frozen=True)
class Parity:
    """A parity class without a stone. If no set-up leaves it empty, `cut_off` is a board that does."""

    fields: tuple[Field, ...]
    cut_off: Pattern | None
    boards: int


def parity(rules: Rules) -> Parity | None:
    """None if every class holds a stone, and so is never empty."""
    layout, placed = rules.layout, rules.monkeys_placed(2)
    kinds = ((0, 1), (1, 0), (1, 1), (0, 0))
    every_class = [tuple(f for f in layout.fields if (f.r % 2, f.q % 2) == kind) for kind in kinds]
    classes = [members for members in every_class if members and set(members).isdisjoint(layout.stones)]
    for members in classes:
        outside = [field for field in layout.monkey_fields if field not in members]
        if len(set(rules.start_fields) - set(members)) < placed <= len(outside):
            near = sorted(outside, key=lambda field: field.distance)[: 2 * placed]
            tokens = usual_seats(2) if rules.faces_up else [Token.FACE_DOWN]
            monkeys = dict(zip(random.Random(0).sample(near, placed), cycle(tokens)))
            board = layout.bare_board().put_all(monkeys)
            return Parity(members, Pattern(board, usual_seats(2)), math.comb(len(outside), placed))
    return Parity(classes[0], None, 0) if classes else None
