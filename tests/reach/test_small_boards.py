"""On random small boards, every kind of question must get the answer that plain enumeration gives."""

import random
from dataclasses import replace
from itertools import permutations

import networkx as nx
import pytest
from drawn_boards import drawn
from plain_search import depths, random_house_rules, random_small_rules, set_ups

from malpy.board.tokens import Token
from malpy.checker.answers import check
from malpy.checker.games import require_answer
from malpy.checker.question import Question, anywhere
from malpy.conditions.random_conditions import random_condition
from malpy.conditions.reading import read_condition
from malpy.deduction.counting import faults
from malpy.deduction.regions import regions
from malpy.model.evaluation import holds
from malpy.model.move import Jump
from malpy.model.moving import after, legal_jumps, legal_moves, winner
from malpy.model.position import Last, Pattern, Position, usual_seats
from malpy.model.round import occurrence
from malpy.reach.asking import answer
from malpy.reach.dead import is_dead
from malpy.reach.find import find
from malpy.reach.inquiry import Inquiry, Planned
from malpy.reach.methods.forwards import in_beams, likeliest_first, nearest_first, with_fewer_colours
from malpy.reach.methods.taking_back import face_down, under_the_printed_rules, whole_positions
from malpy.reach.methods.through_the_middle import through_the_middle
from malpy.reach.refutation import refutation
from malpy.support.budget import Budget

SEATS = usual_seats(2)
either_rules = pytest.mark.parametrize("drawn_rules", [random_small_rules, random_house_rules])


def seeds(quick, slow, telling=()):
    return [
        pytest.param(n, marks=[pytest.mark.slow] * (n >= quick and n not in telling)) for n in range(slow)
    ]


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
    return Pattern(board, SEATS, chance.choice([None, None, 1, 2]), last, unseen, seats_given=True)


def colourings(start, rules):
    hidden, troop = start.board.fields_of(Token.FACE_DOWN), rules.troop(2)
    spare = [colour for colour in SEATS for _ in range(troop - start.board.count(colour))]
    boards = {
        start.board.put_all(dict(zip(hidden, each, strict=True))) for each in permutations(spare, len(hidden))
    }
    return [replace(start, board=board) for board in boards]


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
    asked = (rules.to_json(), str(pattern), question.where, str(question.start), within, shortest)
    is_possible = fewest is not None and (within is None or fewest <= within)
    assert found.verdict == ("possible" if is_possible else "impossible"), asked
    if is_possible and shortest:
        assert (len(found.game.moves), found.shortest) == (fewest, True), asked
    checked = check(found.to_json())
    assert checked.valid, (
        asked,
        checked.answers[0].why.text(),
    )
    assert all(reason.text("pl") for reason in found.reasons)
    assert bool(found.reasons) != is_possible, asked


@either_rules
@pytest.mark.parametrize("seed", seeds(4, 300))
def test_patterns(seed, drawn_rules):
    rules, chance = drawn_rules(seed), random.Random(seed)
    reached = depths(set_ups(rules, 2), rules)
    for _ in range(15):
        assert_agrees(Question(rules, random_pattern(rules, list(reached), chance)), reached, chance)


@either_rules
@pytest.mark.parametrize("seed", seeds(4, 200))
def test_conditions(seed, drawn_rules):
    rules, chance = drawn_rules(1000 + seed), random.Random(seed)
    reached = depths(set_ups(rules, 2), rules)
    for number in range(8):
        text = " and ".join(random_condition(chance, rules, with_next=number == 7) for _ in range(2))
        pattern = (
            random_pattern(rules, list(reached), chance) if number == 0 else anywhere(rules).seated(SEATS)
        )
        condition = read_condition(text, rules, allow_next=True)
        assert_agrees(Question(rules, pattern, condition), reached, chance)


@either_rules
@pytest.mark.parametrize("seed", seeds(3, 300))
def test_from_a_start(seed, drawn_rules):
    rules, chance = drawn_rules(2000 + seed), random.Random(seed)
    start = random_position(rules, chance)
    hidden = replace(start, board=partly_hidden(start.board, chance))
    reached = depths(colourings(hidden, rules), rules)
    for text in ["won(red)", "won", "stuck", *(random_condition(chance, rules) for _ in range(3))]:
        assert_agrees(Question(rules, None, read_condition(text, rules), hidden), reached, chance)
    for _ in range(8):
        assert_agrees(
            Question(rules, random_pattern(rules, list(reached), chance), None, hidden), reached, chance
        )


@pytest.mark.parametrize(
    "grey_fields",
    ["a5", "a5,a1", *(pytest.param(each, marks=pytest.mark.slow) for each in ("start", "b2", "not-vacated"))],
)
def test_a_board_with_a_field_that_no_jump_reaches(grey_fields):
    rules = drawn(". s s .     .", " s s . .", "  . .", monkeys=2, grey_fields=grey_fields)
    chance = random.Random(grey_fields)
    assert len(regions(rules)) > 1
    for start in (None, random_position(rules, chance), random_position(rules, chance)):
        reached = depths(colourings(start, rules) if start else set_ups(rules, 2), rules)
        for _ in range(20):
            pattern = random_pattern(rules, list(reached), chance)
            assert_agrees(Question(rules, pattern, None, start), reached, chance)


@pytest.mark.parametrize("seed", seeds(4, 200))
def test_each_ending_that_find_looks_for(seed):
    rules = random_house_rules(3000 + seed).changed(repetition=0)
    reached = depths(set_ups(rules, 2), rules)
    following = {each: [after(each, move) for move in legal_moves(each, rules)] for each in reached}
    graph, won = nx.DiGraph(following), [each for each in reached if winner(each, rules)]
    alive = {each for layer in nx.bfs_layers(graph.reverse(), won) for each in layer}
    alike = nx.relabel_nodes(graph, lambda position: occurrence(position, rules))
    endings = {
        "win": won,
        "stalemate": [each for each in reached if not following[each] and each not in alive],
        "dead": [each for each in reached if following[each] and each not in alive],
    }
    for goal, ends in endings.items():
        found = find(goal, rules, shortest=True, timeout=60)
        assert (found.lower_bound, found.shortest) == (min(map(reached.get, ends), default=None), bool(ends))
        assert check(found.to_json()).valid, goal
    found = find("loop", rules, timeout=60)
    assert found.verdict == ("impossible" if nx.is_directed_acyclic_graph(alike) else "possible")
    assert check(found.to_json()).valid
    for position in list(reached)[:: 1 + len(reached) // 40]:
        assert is_dead(position, rules) in (position in endings["dead"], None), position


METHODS = [
    *(face_down, whole_positions, under_the_printed_rules, through_the_middle),
    *(nearest_first, likeliest_first, with_fewer_colours, in_beams),
]


@pytest.mark.parametrize("seed", seeds(8, 400, telling=(60, 85)))
def test_each_method_by_itself(seed):
    """Together the first to end decides, which could hide a wrong answer of another."""
    rules, chance = random_house_rules(4000 + seed), random.Random(seed)
    start = random_position(rules, chance) if seed % 3 == 0 else None
    reached = depths([start] if start else set_ups(rules, 2), rules)
    for pattern in (random_pattern(rules, list(reached), chance) for _ in range(12)):
        question = Question(rules, pattern, start=start)
        (case,) = question.cases()
        if faults(pattern, SEATS, rules, start):
            assert not any(map(pattern.matches, reached))
            continue
        for method in METHODS:
            inquiry = Inquiry(case, [Planned(method)] * (method is not with_fewer_colours or bool(start)))
            inquiry.run(inquiry.turns(), Budget(steps=3000))
            if inquiry.game:
                require_answer(question, inquiry.game)
            elif inquiry.none_exists:
                assert not any(map(pattern.matches, reached)), (method, pattern)
                checked = check(refutation(question, [case], [inquiry]).to_json())
                assert checked.valid, (method, pattern, checked.answers[0].why.text())
