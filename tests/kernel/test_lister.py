"""The compiled lister against the skeleton."""

import random
from collections import Counter
from itertools import product

import numpy as np
import pytest
from numba.core.compiler import Compiler
from plain_search import random_house_rules

from malpy.board.tokens import COLOURS, Board, Token
from malpy.kernel import compiling
from malpy.kernel.dice import SplitMix
from malpy.kernel.lister import NOBODY, lister_of
from malpy.kernel.situations import WORDS, get
from malpy.kernel.wide_words import LONGEST_LIST, wide_zeros
from malpy.model import moving
from malpy.model.move import Jump
from malpy.model.position import Last, Position
from malpy.notation.rule_files import load_rules
from support import position, slow_beyond


def _look(lister, situation, parts, afters, stages, drawn, dice):
    now = get(situation, 0)
    count = lister.list_parts(now, parts)
    for n in range(count):
        later = lister.after(now, parts[n])
        later.put(afters, n)
        stages[n] = later.stage
    for n in range(len(drawn)):
        drawn[n] = lister.random_part(now, dice)
    return count, lister.winner(now), lister.count_moves(now)


look = compiling._compiled(_look, Compiler)  # not an `entry`, whose cache does not watch this file


def parts_from(lister, situation, draws=0):
    parts, stages = np.zeros((2, LONGEST_LIST), int)
    afters, drawn = wide_zeros(lister.grid.width, (len(parts), WORDS)), np.zeros(draws, int)
    count, won, counted = look(lister, situation, parts, afters, stages, drawn, SplitMix())
    found = [(int(parts[n]), stages[n], afters[n : n + 1]) for n in range(count)]
    return found, won, counted, drawn.tolist()


def whole_moves(lister, situation, made=()):
    found, _, _, drawn = parts_from(lister, situation, draws=3)
    assert set(drawn) <= ({part for part, _, _ in found} or {0})
    for part, stage, later in found:
        if stage:
            yield from whole_moves(lister, later, (*made, part))
        else:
            yield lister.move((*made, part)), later.tobytes()


def assert_as_the_model(now, rules):
    lister = lister_of(now, rules)
    situation = lister.situations([now])
    _, won, counted, _ = parts_from(lister, situation)
    assert (None if won == NOBODY else now.seats[won]) is moving.winner(now, rules), (now, rules.to_json())
    if won == NOBODY:
        moves = moving.legal_moves(now, rules)
        due = Counter((move, lister.situations([moving.after(now, move)]).tobytes()) for move in moves)
        assert Counter(whole_moves(lister, situation)) == due, (now, rules.to_json())
        assert rules.chain > 1 or counted == len(moves)


def any_position(chance, rules, most=7):
    """It need not be one that play can reach."""
    seats = tuple(chance.sample(COLOURS[:3], chance.choice([2, 2, 3])))
    tokens = [
        *seats,
        *chance.choices([*seats, Token.GREY, Token.GREY, Token.WHITE], k=chance.randint(0, most)),
    ]
    middle = chance.choice(rules.layout.monkey_fields)
    fields = sorted(rules.layout.monkey_fields, key=middle.steps_to)[: 2 * most]
    board = rules.layout.bare_board().put_all(
        dict(zip(chance.sample(fields, len(fields)), tokens[1:], strict=False))
    )
    if chance.random() < 0.9 and board.free_fields():
        board = board.put(chance.choice(board.free_fields()), tokens[0])
    now = Position(board, seats, chance.randint(1, len(seats)))
    jumps = [jump for jump in moving.first_jumps(now, rules) if isinstance(jump, Jump)]
    return moving.after(now, chance.choice(jumps)) if jumps and chance.random() < 0.7 else now


@pytest.mark.parametrize("seed", slow_beyond(25, 60))
def test_under_random_rules(seed):
    rules, chance = random_house_rules(seed), random.Random(seed)
    for _ in range(25):
        assert_as_the_model(any_position(chance, rules, most=4), rules)


@pytest.mark.parametrize(("ban", "steps"), [("exact", False), ("same-monkey", True)])
def test_every_filling_of_a_small_board(ban, steps):
    rules = load_rules(
        board="s s .\n . @ .", monkeys=1, undo_ban=ban, stuck="pass", steps=steps, chain=2, greys=2
    )
    fields, seats = rules.layout.monkey_fields, COLOURS[:2]
    for tokens in product([None, *seats, Token.GREY], repeat=len(fields)):
        board = rules.layout.bare_board().put_all({f: t for f, t in zip(fields, tokens, strict=True) if t})
        offered = moving.first_jumps(Position(board, seats), rules) if all(map(board.count, seats)) else ()
        for last in (Last.NONE, *(jump.reversed() for jump in offered if isinstance(jump, Jump))):
            assert_as_the_model(Position(board, seats, 1, last), rules)


# Between them they have every word and sign, and no table can settle them.
CLAUSES = [
    ("forbid", "over & kin != {} and not origin in grey"),
    ("forbid", "count(near(landing) & taken) > 2 or count(near(origin) - free) <= 1"),
    ("forbid", "origin in own implies count(over | near(red) & stone) == turn"),
    ("forbid", "count(over & monkeys) - count(near(origin) & rim & taken) + escapes < players - 2"),
    (
        "forbid",
        "escaped(own) + escaped(yellow) - escaped(green) >= count(board & start & near(origin) & free)",
    ),
    ("forbid", "landing in near(last_origin) | {a1, c2} and last_landing & near(over) == {}"),
    ("grey_on", "near(origin) | near(own) - near(last_landing) | last_origin"),
    ("wins", "stuck and seat != turn or count(own & rim) - count(white) == 2"),
    ("wins", "escaped(own) == players - 1"),
]


@pytest.mark.parametrize(("kind", "clause"), CLAUSES)
@pytest.mark.parametrize(
    "radius", [2, pytest.param(4, marks=pytest.mark.slow), pytest.param(6, marks=pytest.mark.slow)]
)
def test_each_operator(kind, clause, radius):
    plain = load_rules(radius=radius, monkeys=2)
    rules, chance, mattered = (
        plain.changed(rule={"mine": {"en": "A rule.", kind: clause}}),
        random.Random(0),
        0,
    )
    for _ in range(60):
        assert_as_the_model(now := any_position(chance, rules), rules)
        mattered += moving.legal_moves(now, rules) != moving.legal_moves(now, plain)
    assert mattered


def test_stones_may_lie_elsewhere_than_the_rules_have_them():
    rules = load_rules("tiny", rule={"mine": {"en": "A rule.", "forbid": "count(over & stone) == 1"}})
    tokens = dict(zip(rules.layout.fields, map(Token, "r@@yxr@"), strict=False))
    assert_as_the_model(Position(Board(rules.layout.outline, tokens), COLOURS[:2]), rules)


def test_every_legal_jump_is_drawn_equally_often():
    rules = load_rules(rule={"mine": {"en": "A rule.", "forbid": "over & kin != {}"}})
    now = position("x..x/xx.../.y..xx/..x@r.x/..x.../....x/.... players=2 turn=1 last=f3-c2", rules)
    lister = lister_of(now, rules)
    found, _, _, drawn = parts_from(lister, lister.situations([now]), draws=80_000)
    assert Counter(drawn) == pytest.approx({part: len(drawn) / len(found) for part, _, _ in found}, rel=0.05)
