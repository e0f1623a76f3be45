"""On random small boards, every kind of question must get the answer that plain enumeration gives."""

import random
from dataclasses import replace
from itertools import permutations

import pytest
from drawn_boards import drawn
from plain_search import depths, random_small_rules, set_ups

from malpy.checker.answers import check
from malpy.checker.question import Question
from malpy.conditions.evaluation import holds
from malpy.conditions.random_conditions import random_condition
from malpy.conditions.reading import read_condition
from malpy.deduction.counting import start_endings
from malpy.deduction.regions import regions
from malpy.model.board import Token
from malpy.model.move import Jump
from malpy.model.moving import after, legal_jumps
from malpy.model.position import Last, Pattern, Position, usual_seats
from malpy.reach.asking import answer
from malpy.support.budget import Budget

SEATS = usual_seats(2)


def seeds(quick, slow):
    return [*range(quick), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, slow))]


def random_position(rules, chance):
    """With a monkey of each player, and about the right number of greys."""
    room, troop = rules.layout.monkey_fields, rules.troop(2)
    monkeys = [colour for colour in SEATS for _ in range(chance.randint(1, troop))]
    greys = min(rules.greys, 2 * troop - len(monkeys)) if chance.random() < 0.8 else chance.randint(0, 1)
    tokens = dict(zip(chance.sample(room, len(room)), monkeys + [Token.GREY] * greys, strict=False))
    position = Position(rules.layout.bare_board().put_all(tokens), SEATS, chance.randint(1, 2))
    jumps = [jump for jump in legal_jumps(position, rules) if isinstance(jump, Jump)]
    return after(position, chance.choice(jumps)) if jumps and chance.random() < 0.5 else position


def partly_hidden(board, chance):
    share = chance.choice([0, 0, 0.5, 1])
    return board.put_all({field: Token.FACE_DOWN for field in board.monkeys() if chance.random() < share})


def random_pattern(rules, reached, chance):
    position = chance.choice(reached) if chance.random() < 0.4 else random_position(rules, chance)
    board = partly_hidden(position.board, chance)
    unseen = frozenset(chance.sample(rules.layout.monkey_fields, chance.choice([0, 0, 0, 2, 4])))
    for field in unseen & board.keys():
        board = board.lift(field)
    last = chance.choice([None, None, None, position.last, position.last, *Last])
    return Pattern(board, SEATS, chance.choice([None, None, 1, 2]), last, unseen)


def colourings_that_go_on(start, rules):
    hidden, troop = start.board.fields_of(Token.FACE_DOWN), rules.troop(2)
    spare = [colour for colour in SEATS for _ in range(troop - start.board.count(colour))]
    boards = {
        start.board.put_all(dict(zip(hidden, each, strict=True))) for each in permutations(spare, len(hidden))
    }
    return [replace(start, board=board) for board in boards if set(SEATS) <= set(board.values())]


def assert_agrees(question, reached, chance):
    rules, condition, pattern = question.rules, question.condition, question.sought
    fitting = (
        depth
        for position, depth in reached.items()
        if pattern.matches(position) and (not condition or holds(condition, position, rules))
    )
    fewest, shortest = next(fitting, None), chance.random() < 0.3
    within = chance.choice([None, None, max(0, (fewest or 0) - chance.randint(0, 1))])
    found = answer(replace(question, within=within), Budget(20), shortest=shortest)
    asked = (str(rules), str(pattern), question.where, str(question.start), within, shortest)
    is_possible = fewest is not None and (within is None or fewest <= within)
    assert found.verdict == ("possible" if is_possible else "impossible"), asked
    if is_possible and shortest:
        assert (len(found.game.moves), found.shortest) == (fewest, True), asked
    checked = check(found.to_json())
    assert checked.valid is (True if is_possible or fewest is None else None), (
        asked,
        checked.answers[0].why.text(),
    )
    assert all(reason.text("pl") for reason in found.reasons)
    assert bool(found.reasons) != is_possible, asked


@pytest.mark.parametrize("seed", seeds(12, 300))
def test_patterns(seed):
    rules, chance = random_small_rules(seed), random.Random(seed)
    reached = depths(set_ups(rules, 2), rules)
    for _ in range(15):
        assert_agrees(Question(rules, random_pattern(rules, list(reached), chance)), reached, chance)


@pytest.mark.parametrize("seed", seeds(6, 200))
def test_conditions(seed):
    rules, chance = random_small_rules(1000 + seed), random.Random(seed)
    reached = depths(set_ups(rules, 2), rules)
    for number in range(8):
        text = " and ".join(random_condition(chance, rules, with_next=number == 7) for _ in range(2))
        pattern = random_pattern(rules, list(reached), chance) if number == 0 else None
        condition = read_condition(text, rules, allow_next=True)
        assert_agrees(Question(rules, pattern, condition, players=2), reached, chance)


@pytest.mark.parametrize("seed", seeds(8, 300))
def test_from_a_start(seed):
    rules, chance = random_small_rules(2000 + seed), random.Random(seed)
    start = random_position(rules, chance)
    hidden = replace(start, board=partly_hidden(start.board, chance))
    if start_endings(hidden, rules) != {False}:  # the greys say that it may be won already
        hidden = start
    reached = depths(colourings_that_go_on(hidden, rules), rules)
    for text in ["won(red)", "won", "stuck", *(random_condition(chance, rules) for _ in range(3))]:
        assert_agrees(Question(rules, None, read_condition(text, rules), hidden), reached, chance)
    for _ in range(8):
        assert_agrees(
            Question(rules, random_pattern(rules, list(reached), chance), None, hidden), reached, chance
        )


@pytest.mark.parametrize("grey_fields", ["start", "a5", "a5,a1", "b2", "not-vacated"])
def test_a_board_with_a_field_that_no_jump_reaches(grey_fields):
    rules = drawn(". s s .     .", " s s . .", "  . .", monkeys=2, grey_fields=grey_fields)
    chance = random.Random(grey_fields)
    assert len(regions(rules)) > 1
    for start in (None, random_position(rules, chance), random_position(rules, chance)):
        reached = depths(colourings_that_go_on(start, rules) if start else set_ups(rules, 2), rules)
        for _ in range(20):
            pattern = random_pattern(rules, list(reached), chance)
            assert_agrees(Question(rules, pattern, None, start), reached, chance)
