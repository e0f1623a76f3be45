"""On `tiny` with two players, `possible` must agree with playing every game forwards."""

import random
from collections import Counter
from functools import cache
from itertools import combinations, product

import pytest

from malpy.board.tokens import Board, Token
from malpy.checker.answers import check
from malpy.model import moving
from malpy.model.move import Escape, Jump
from malpy.model.moving import first_jumps
from malpy.model.position import Last, Pattern, Position, usual_seats
from malpy.notation.rule_files import load_rules
from malpy.reach.possible import possible

SEATS = usual_seats(2)
LAYOUT = load_rules("tiny").layout
FIELDS = list(LAYOUT.monkey_fields)
# One grey makes the enumeration quick enough for CI.
QUICK = [
    {"greys": 0},
    {"greys": 1, "grey_fields": "start", "stuck": "pass", "undo_ban": "same-monkey"},
]
SLOW = [
    {},
    {"greys": 1},
    {"stuck": "pass", "undo_ban": "same-monkey", "grey_fields": "start"},
    {"grey_fields": "not-vacated"},
    {"grey_fields": "start"},
    {"grey_after_win": True},
    {"undo_ban": "same-monkey"},
    {"undo_ban": "off"},
    {"stuck": "pass"},
    {"stuck": "pass", "undo_ban": "same-monkey"},
    {"greys": 1, "grey_fields": "not-vacated", "grey_after_win": True},
]
IN_THE_SLOW_SUITE = [pytest.param(settings, marks=pytest.mark.slow) for settings in SLOW]


def board_of(tokens):
    return LAYOUT.bare_board().put_all(tokens)


def depths_from(first, following):
    """Breadth first: the fewest moves to each (state, turn)."""
    depths, layer, depth = {}, set(first), 0
    while layer := {state for state in layer if (state, depth % 2 + 1) not in depths}:
        depths |= {(state, depth % 2 + 1): depth for state in layer}
        layer, depth = {later for state in layer for later in following(state)}, depth + 1
    return depths


@cache
def jumps_of(taken):
    return list(
        first_jumps(Position(board_of(dict.fromkeys(taken, Token.FACE_DOWN)), SEATS), load_rules("tiny"))
    )


def face_down_enumeration(rules):
    """For speed, only the jump is the model's. A state is (monkeys, greys, won, last)."""

    def escapes(monkeys, greys, origin):
        left = monkeys - {origin}
        free = set(rules.start_fields if rules.grey_fields == "start" else FIELDS) - left - greys
        free -= {origin} if rules.grey_fields == "not-vacated" else set()
        for won in {3: [False], 2: [False, True], 1: [True]}[len(left)]:
            comes = len(greys) < rules.greys and (rules.grey_after_win or not won)
            yield from (
                (left, greys | new, won, Last.OUT) for new in ([{f} for f in free] if comes else [set()])
            )

    @cache
    def by_jump(monkeys, greys):
        found = {}
        for jump in jumps_of(monkeys | greys):
            if isinstance(jump, Jump):
                both = {jump.origin, jump.landing}
                moved = (monkeys, greys ^ both) if jump.origin in greys else (monkeys ^ both, greys)
                found[jump] = [(*moved, False, jump)]
            elif jump.origin in monkeys:
                found[jump] = list(escapes(monkeys, greys, jump.origin))
        return found

    def following(state):
        monkeys, greys, won, last = state
        offered = {} if won else by_jump(monkeys, greys)
        allowed = list(offered)
        if isinstance(last, Jump) and rules.undo_ban != "off":
            allowed = [jump for jump in offered if jump.origin != last.landing] + [
                jump
                for jump in offered
                if rules.undo_ban == "exact" and jump.origin == last.landing and jump != last.reversed()
            ]
        if offered and not allowed and rules.stuck == "pass":
            return [(monkeys, greys, False, Last.PASS)]
        return [later for jump in allowed for later in offered[jump]]

    first = [
        (frozenset(taken), frozenset(), False, Last.NONE) for taken in combinations(rules.start_fields, 4)
    ]
    depths = {}
    for ((monkeys, greys, _, last), turn), depth in depths_from(first, following).items():
        depths.setdefault((monkeys, greys), {}).setdefault((turn, last), depth)
    return depths


def words_for(board):
    """Every turn, and every last move that the board does not plainly contradict."""
    jumps = [
        jump.reversed()
        for jump in jumps_of(frozenset(board) - set(LAYOUT.stones))
        if not isinstance(jump, Escape)
    ]
    return list(product([None, 1, 2], [None, *Last, *jumps]))


def expected_depth(arrivals, turn, last):
    return min(
        (d for (t, made), d in arrivals.items() if turn in (None, t) and last in (None, made)), default=None
    )


@pytest.mark.parametrize("settings", QUICK + IN_THE_SLOW_SUITE, ids=str)
def test_a_sample_under_each_setting(settings):
    rules, chance = load_rules("tiny", **settings), random.Random(1)
    depths = face_down_enumeration(rules)
    shapes = sorted({(len(monkeys), len(greys)) for monkeys, greys in depths})
    passed = [key for key, arrivals in depths.items() if any(last is Last.PASS for _, last in arrivals)]
    questions = [(*key, chance.choice([1, 2]), Last.PASS) for key in sorted(passed, key=str)[:10]]
    for _ in range(100):
        monkeys, greys = chance.choice(shapes)
        taken = chance.sample(FIELDS, monkeys + greys)
        words = chance.choice(words_for(board_of(dict.fromkeys(taken, Token.FACE_DOWN))))
        questions.append((frozenset(taken[:monkeys]), frozenset(taken[monkeys:]), *words))
    verdicts = set()
    for number, (monkeys, greys, turn, last) in enumerate(questions):
        board = board_of(dict.fromkeys(monkeys, Token.FACE_DOWN) | dict.fromkeys(greys, Token.GREY))
        answer = possible(Pattern(board, SEATS, turn, last), rules, timeout=300, shortest=number % 8 == 0)
        depth = expected_depth(depths.get((monkeys, greys), {}), turn, last)
        assert answer.verdict == ("impossible" if depth is None else "possible"), answer.position
        assert answer.lower_bound is None or (answer.shortest and answer.lower_bound == depth), (
            answer.position
        )
        assert check(answer.to_json()).valid, answer.position
        verdicts.add(answer.verdict)
    assert len(verdicts) == 2
    assert bool(passed) == (rules.stuck == "pass")


@pytest.mark.parametrize("settings", [QUICK[-1], *IN_THE_SLOW_SUITE[:3]], ids=str)
def test_patterns_and_their_shortest_games(settings):
    rules, chance = load_rules("tiny", **settings), random.Random(2)
    depths = face_down_enumeration(rules)
    for _ in range(25):
        shown = {
            field: chance.choice("mx....") for field in chance.sample(FIELDS, chance.choice([3, 6, 12, 15]))
        }
        empty, monkeys, greys = ({field for field in shown if shown[field] == sign} for sign in ".mx")
        turn, last = chance.choice([None, 1, 2]), chance.choice([None, None, Last.OUT])
        fitting = (
            a for (m, x), a in depths.items() if monkeys <= m and greys <= x and empty.isdisjoint(m | x)
        )
        depth = min({expected_depth(arrivals, turn, last) for arrivals in fitting} - {None}, default=None)
        board = board_of({field: Token(shown[field]) for field in monkeys | greys})
        pattern = Pattern(board, SEATS, turn, last, frozenset(FIELDS - shown.keys()))
        answer = possible(pattern, rules, timeout=300, shortest=True)
        assert (answer.verdict == "impossible", answer.lower_bound) == (depth is None, depth), pattern
        assert answer.shortest == (depth is not None)
        assert check(answer.to_json()).valid, pattern


def all_boards(signs):
    for taken in combinations(FIELDS, len(signs)):
        for order in set(product(set(signs), repeat=len(signs))):
            if sorted(order) == sorted(signs):
                yield board_of(dict(zip(taken, map(Token, order), strict=True)))


@cache
def arrivals_in_the_model(rules):
    """For each coloured board, the (turn, last) pairs with which it can arise."""

    @cache
    def following(state):
        position = Position(state[0], SEATS, 1, state[1])
        reached = (moving.after(position, move) for move in moving.legal_moves(position, rules))
        return [(boards.setdefault(each.board, each.board), each.last) for each in reached]

    boards, arrivals = {}, {}
    set_ups = [board for board in all_boards("rryy") if set(board.monkeys()) <= set(rules.start_fields)]
    for (board, last), turn in depths_from([(board, Last.NONE) for board in set_ups], following):
        arrivals.setdefault(board, set()).add((turn, last))
    return arrivals


def first_of_its_kind(board):
    images = (
        Board(LAYOUT.outline, {turned[f]: token for f, token in board.items()})
        for turned in LAYOUT.symmetries_keeping()
    )
    return str(board) == min(map(str, images))


@pytest.mark.slow
@pytest.mark.parametrize("first", [True, False], ids=["one-of-each-symmetry-class", "the-others"])
@pytest.mark.parametrize("signs", ["rryy", "rryx", "ryyx", "ryxx", "rrx", "yyx", "rxx", "yxx"])
def test_every_position_against_the_model(signs, first):
    rules = load_rules("tiny")
    arrivals, verdicts = arrivals_in_the_model(rules), Counter()
    for board in (board for board in all_boards(signs) if first_of_its_kind(board) == first):
        for turn, last in words_for(board):
            if turn and last:
                verdict = possible(Pattern(board, SEATS, turn, last), rules, timeout=600).verdict
                is_reached = (turn, last) in arrivals.get(board, ())
                assert verdict == ("possible" if is_reached else "impossible"), (board, turn, last)
                verdicts[verdict.value] += 1
    print(dict(verdicts))
    assert len(verdicts) == 2
