"""On small games every position is listed in the model. True certificates pass, and no false one does."""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from itertools import combinations, permutations

import pytest
from drawn_boards import drawn
from plain_search import random_house_rules

from malpy.board.tokens import Token
from malpy.checker.answers import check
from malpy.checker.certificate import Certificate, Closure
from malpy.checker.links import Links
from malpy.checker.question import Question, anywhere
from malpy.claims import Context
from malpy.conditions.random_conditions import random_condition
from malpy.conditions.reading import read_condition
from malpy.deduction.counting import faults
from malpy.model import moving
from malpy.model.evaluation import holds
from malpy.model.position import Pattern, Position, usual_seats
from malpy.proofs.ties.checker import the_checker_misses_no_move

BENT = (" s s .", "s @ s", " . .")
APART = ("s s . .   s .", "         . s .")


def own(**clause):
    return {"house": {"en": "A house rule.", **clause}}


GAMES = [
    (drawn(*BENT, monkeys=2, greys=1, grey_fields="a1,b1"), 2),
    (drawn(*BENT, monkeys=1, stuck="pass", undo_ban="same-monkey", grey_after_win=True), 3),
    (drawn(". s s s s . @", monkeys=2, stuck="pass", grey_fields="not-vacated"), 2),
    (drawn(*APART, monkeys=2, greys=0, undo_ban="off"), 2),
    (drawn(*BENT, monkeys=2, greys=1, chain=2, rule=own(forbid="over & kin != {} and turn == 2")), 2),
    (drawn(*BENT, monkeys=1, steps=True, rule=own(wins="a3 in own or last_origin == {c2}")), 2),
    (drawn(*BENT, monkeys=2, greys=1, stuck="pass", rule=own(grey_on="near(own) - last_landing")), 2),
]
each_game = pytest.mark.parametrize(
    ("rules", "players"),
    [
        pytest.param(*game, id=str(n), marks=[pytest.mark.slow] * (n not in (1, 5)))
        for n, game in enumerate(GAMES)
    ],
)


def boards(rules, fields, tokens):
    for taken in combinations(fields, len(tokens)):
        for order in sorted(set(permutations(tokens))):
            yield rules.layout.bare_board().put_all(dict(zip(taken, order, strict=True)))


@cache
def reached(rules, players, start=None):
    seats = usual_seats(players)
    set_ups = boards(rules, rules.start_fields, seats * rules.troop(players))
    found = [start] if start else [Position(board, seats) for board in set_ups]
    known = set(found)
    for position in found:
        for move in moving.legal_moves(position, rules):
            if (following := moving.after(position, move)) not in known:
                known.add(following)
                found.append(following)
    return found


def is_won(position, rules):
    return moving.winner(position, rules) is not None


def shown(board, colours):
    return board.put_all({f: Token.FACE_DOWN for f in board.monkeys() if board[f] not in colours})


def forwards(rules, players, start):
    lasts = defaultdict(dict)
    for position in reached(rules, players, start):
        if not is_won(position, rules):
            read = moving.last_ends_read(position, rules)
            lasts[f"{position.board} turn={position.turn}"][read] = str(position.last)
    lines = tuple(f"{board} last={','.join(sorted(names.values()))}" for board, names in lasts.items())
    return Closure((players,), (), lines, colours="".join(usual_seats(players)), direction="forwards")


def backwards(rules, players, start):
    """Every board with every colour and turn, but for the last moves by which a game gets there."""
    seats, troop, lasts = usual_seats(players), rules.troop(players), defaultdict(set)
    for position in reached(rules, players, start):
        lasts[position.board, position.turn].add(str(position.last))
    troops = {each for size in range(troop * players + 1) for each in combinations(seats * troop, size)}
    lines = [
        f"{board} turn={turn}" + (f" but={','.join(sorted(but))}" if (but := lasts[board, turn]) else "")
        for monkeys in sorted({tuple(sorted(each)) for each in troops if set(each) == set(seats)})
        for greys in range(min(rules.greys, troop * players - len(monkeys)) + 1)
        for board in boards(rules, rules.layout.monkey_fields, monkeys + (Token.GREY,) * greys)
        for turn in range(1, players + 1)
    ]
    return Closure((players,), (), tuple(lines), colours="".join(seats))


def says_no(rules, pattern, closure, where=None, start=None):
    pattern = pattern.seated(pattern.seats)
    asked = Question(rules, pattern, where and read_condition(where, rules), start and start.pattern())
    certificate = Certificate.of(asked, closures=(closure,))
    question = {"position": str(pattern), "where": where, "from": start and str(start)}
    answer = {"verdict": "impossible", "rules": rules.to_json(), "certificate": certificate.to_json()}
    return check(question | answer).answers[0]


def some_pattern(chance, rules, position):
    """The position, perhaps with two fields swapped, and with parts of it hidden or left out."""
    tokens, fields = dict(position.board), rules.layout.monkey_fields
    one, other = chance.sample(fields, 2)
    tokens[one], tokens[other] = tokens.get(other), tokens.get(one)
    unseen = frozenset(chance.sample(fields, chance.choice([0, 0, 2])))
    board = rules.layout.bare_board().put_all({f: t for f, t in tokens.items() if t and f not in unseen})
    turn, last = chance.choice([None, position.turn]), chance.choice([None, position.last])
    return Pattern(shown(board, chance.choice(["", "r", "ryb"])), position.seats, turn, last, unseen)


def starts(chance, rules, players):
    playing = [position for position in reached(rules, players) if not is_won(position, rules)]
    return [None, chance.choice(playing)]


@each_game
@pytest.mark.parametrize("listed", [forwards, backwards])
def test_a_closure_proves_exactly_the_patterns_that_no_game_reaches(rules, players, listed):
    chance, verdicts = random.Random(1), Counter()
    for start in starts(chance, rules, players):
        closure = listed(rules, players, start)
        for _ in range(10):
            pattern = some_pattern(chance, rules, chance.choice(reached(rules, players)))
            is_true = not any(map(pattern.matches, reached(rules, players, start)))
            result = says_no(rules, pattern, closure, start=start)
            assert result.valid is is_true, (pattern, start, result.why.text())
            verdicts[is_true] += 1
    assert len(verdicts) == 2


@each_game
@pytest.mark.parametrize("listed", [forwards, backwards])
def test_a_closure_proves_exactly_the_conditions_that_never_hold(rules, players, listed):
    chance, verdicts = random.Random(2), Counter()
    for start in starts(chance, rules, players):
        closure = listed(rules, players, start)
        for _ in range(4):
            # A set closed backwards says nothing of won boards unless they are listed as its ends.
            where = random_condition(chance, rules, depth=2)
            where = f"({where}) and not won" if listed is backwards else where
            condition = read_condition(where, rules)
            is_true = not any(holds(condition, each, rules) for each in reached(rules, players, start))
            result = says_no(rules, anywhere(rules, players), closure, where, start)
            assert result.valid is is_true, (where, start, result.why.text())
            verdicts[is_true] += 1
    assert len(verdicts) == 2


@each_game
def test_counting_rules_out_nothing_that_play_reaches(rules, players):
    chance = random.Random(3)
    for start in starts(chance, rules, players):
        for position in reached(rules, players, start):
            hidden = replace(position.pattern(), board=shown(position.board, chance.choice(["", "y", "ryb"])))
            assert faults(hidden, position.seats, rules, start) == []


@each_game
def test_no_board_or_ban_can_be_left_out_of_a_set_closed_forwards(rules, players):
    chance, closure, pattern = random.Random(4), forwards(rules, players, None), anywhere(rules, players)
    assert says_no(rules, pattern, closure, "players == 9").valid
    for at in chance.sample(range(len(closure.boards)), 5):
        kept, comma, _ = closure.boards[at].rpartition(",")
        lines = (*closure.boards[:at], *([kept] if comma else []), *closure.boards[at + 1 :])
        result = says_no(rules, pattern, replace(closure, boards=lines), "players == 9")
        assert result.why.key in ("check.way_out", "check.misses_start")


@pytest.mark.parametrize(
    "seed", [*range(12), *(pytest.param(n, marks=pytest.mark.slow) for n in range(12, 200))]
)
def test_no_move_is_missed_under_rules_of_the_users_own(seed):
    assert the_checker_misses_no_move(Context(random_house_rules(seed))).status == "tested"


@pytest.mark.parametrize("forgotten", ["escapes_back", "jumps_back", "departures"])
def test_a_checker_that_misses_moves_is_caught(forgotten, monkeypatch):
    monkeypatch.setattr(Links, forgotten, lambda *_, **__: [])
    assert the_checker_misses_no_move(Context(GAMES[0][0])).game


def face_down(rules, players):
    """Closed forwards, with the colours, the turn and the last move left out. It need not be closed."""
    playing = (position for position in reached(rules, players) if not is_won(position, rules))
    return Closure(
        (players,), (), tuple({str(each.board.face_down()) for each in playing}), direction="forwards"
    )


def face_down_and_unreached(rules, players):
    seen = {position.board.face_down() for position in reached(rules, players)}
    placed, fields = rules.monkeys_placed(players), rules.layout.monkey_fields
    tokens = [
        (Token.FACE_DOWN,) * n + (Token.GREY,) * g
        for n in range(1, placed + 1)
        for g in range(placed - n + 1)
    ]
    every = (board for each in tokens for board in boards(rules, fields, each))
    return Closure((players,), (), tuple(str(board) for board in every if board not in seen))


@each_game
@pytest.mark.parametrize("listed", [face_down, face_down_and_unreached])
def test_hiding_things_never_proves_a_false_no(rules, players, listed):
    chance, closure = random.Random(5), listed(rules, players)
    for position in chance.sample(reached(rules, players), 4):
        hidden = replace(position.pattern(), board=shown(position.board, chance.choice(["", "y"])))
        assert says_no(rules, hidden, closure).valid is False
