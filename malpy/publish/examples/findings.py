"""The searches behind a page. Their work is counted in steps, so that every machine builds the same page."""

import math
import random
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import cycle
from typing import NamedTuple

from malpy import specification
from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.checker.question import Question
from malpy.model.game import Game
from malpy.model.move import Move
from malpy.model.position import Pattern, usual_seats
from malpy.model.round import State
from malpy.model.rules import Rules, named_rules
from malpy.model.traits import Trait
from malpy.publish.examples.scenes import Scene, specified
from malpy.reach.answer import Answer, Verdict
from malpy.reach.asking import answer
from malpy.reach.find import Found, Goal, find
from malpy.support.budget import Budget
from malpy.support.errors import IllegalMoveError

SEARCH_SECONDS = 2.0
# What an author's `timeout` is worth: about as many steps as an ordinary computer takes in that time.
_STEPS_A_SECOND = 100_000
_DEARER = 4
_FEW_FIELDS = 30
# In seconds. On a large board a proof that a position is impossible is quick, if there is one at all.
_A_GLANCE, _A_LOOK = 0.005, 0.1


def steps_in(seconds: float, rules: Rules) -> int:
    """A step is dearer where clauses must be asked, and again where a position has many more moves."""
    cost = (1 if rules.has(Trait.PRINTED) else _DEARER) * (_DEARER if rules.steps or rules.chain > 1 else 1)
    return max(1, round(seconds * _STEPS_A_SECOND / cost))


@lru_cache(maxsize=1024)
def asked(pattern: Pattern, rules: Rules, seconds: float) -> Answer:
    """Whether a game reaches the pattern."""
    return answer(Question(rules, pattern), Budget(steps=steps_in(seconds, rules)))


def can_arise(scene: Scene) -> bool:
    """False if it begins at a position that no game reaches, as one that was put together may."""
    starts, seconds = scene.starts(), _A_LOOK
    if len(scene.rules.layout.fields) > _FEW_FIELDS:  # there a detour fixes the turn, but is dear to find
        starts, seconds = [replace(start, turn=None) for start in starts], _A_GLANCE
    return all(asked(start, scene.rules, seconds).verdict is not Verdict.IMPOSSIBLE for start in starts)


@lru_cache(maxsize=32)
def witness(goal: Goal, rules: Rules, seconds: float) -> Found:
    """A two-player game that gets there. The short stalemate in `spec/` serves wherever it still is one."""
    if goal is Goal.STALEMATE and rules.layout.bare_board() == named_rules().layout.bare_board():
        stuck = specified(next(e for e in specification.rule("turn").examples if e.state == State.STUCK))
        moves = tuple(frame.step for frame in stuck.frames if isinstance(frame.step, Move))
        with suppress(IllegalMoveError):
            if (game := Game(rules, stuck.frames[0].match.position, moves)).match.state is State.STUCK:
                return Found(goal, rules, 2, Verdict.POSSIBLE, game, lower_bound=0)
    return find(goal, rules, budget=Budget(steps=steps_in(seconds, rules)))


def arrangements(rules: Rules) -> int:
    """In how many ways two players' monkeys can stand on the board."""
    return math.comb(len(rules.layout.monkey_fields), rules.monkeys_placed(2))


class Parity(NamedTuple):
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
