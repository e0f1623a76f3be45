"""What counting allows, against playing out every order of escapes."""

import random
from collections import Counter

import pytest
from drawn_boards import DRAWN

from malpy.board.tokens import Token
from malpy.deduction.counting import Totals, allowed_totals, faults, grey_counts, monkey_range
from malpy.deduction.draws import every_draw
from malpy.model.position import Last, Pattern, usual_seats
from malpy.model.rules import named_rules
from malpy.notation.given import as_pattern, as_position
from support import FACE_DOWN, START

STANDARD = named_rules()
GAMES = [
    *((STANDARD, players) for players in (2, 3, 4, 5, 6)),
    (STANDARD.changed(greys=3), 2),
    (STANDARD.changed(greys=0), 3),
    (STANDARD.changed(grey_after_win=True), 2),
    (STANDARD.changed(monkeys=1), 3),
    (STANDARD.changed(monkeys=2), 5),
    (STANDARD.changed(radius=2, start="inner", monkeys=6, grey_fields="not-vacated"), 3),
    (STANDARD.changed(radius=2, start="inner", monkeys=9), 2),
    (STANDARD.changed(grey_fields="not-vacated"), 2),
]


def inventories(rules, seats):
    """Each (monkeys, greys, won) that some order of escapes leaves."""
    room = len(rules.layout.bare_board().free_fields())
    found = {(tuple(sorted(rules.colours(seats) * rules.troop(len(seats)))), 0, False)}
    waiting = list(found)
    while waiting:
        monkeys, greys, _ = waiting.pop()
        for index, colour in enumerate(monkeys):
            left = monkeys[:index] + monkeys[index + 1 :]
            won = colour in seats and colour not in left
            has_room = rules.grey_fields != "not-vacated" or len(monkeys) + greys < room
            comes = has_room and greys < rules.greys and (rules.grey_after_win or not won)
            if (following := (left, greys + comes, won)) not in found:
                found.add(following)
                waiting += [] if won else [following]
    return sorted(found)


def spoilt(chance, rules, seats, inventory):
    """The inventory as a pattern, partly hidden, and often with a token too many or too few."""
    tokens = [*inventory[0], *[Token.GREY] * inventory[1]]
    chance.shuffle(tokens)
    tokens = tokens[chance.choice([0, 0, 1, 2, 3]) :]
    tokens += chance.choice([[], [], [Token.GREY], [chance.choice(seats)], [Token.WHITE], [Token.FACE_DOWN]])
    hiding = chance.choice([0, 0.3, 1])
    tokens = [Token.FACE_DOWN if token.can_escape and chance.random() < hiding else token for token in tokens]
    board = rules.layout.bare_board()
    for field, token in zip(board.free_fields(), tokens, strict=False):
        board = board.put(field, token)
    unseen = frozenset(board.free_fields()[: chance.choice([0, 0, 1, 2, 4])])
    return Pattern(board, seats, None, chance.choice([None, None, Last.OUT, Last.NONE, Last.PASS]), unseen)


def totals_that_fit(pattern, every, placed):
    shown = Counter(token for token in pattern.board.values() if token.can_escape)
    face_down, greys_shown = shown.pop(Token.FACE_DOWN, 0), pattern.board.count(Token.GREY)
    for monkeys, greys, won in every:
        unseen = len(monkeys) - shown.total() - face_down, greys - greys_shown
        lasts = {None, Last.NONE if len(monkeys) == placed else Last.OUT, *([] if won else [Last.PASS])}
        fits = min(unseen) >= 0 and sum(unseen) <= len(pattern.open_fields) and pattern.last in lasts
        if fits and shown <= Counter(monkeys):
            yield Totals(len(monkeys), greys, won)


def test_bounds_that_contradict_each_other_allow_no_total():
    assert list(monkey_range({Token.RED: (2, 1), Token.YELLOW: (0, 6)})) == []


@pytest.mark.parametrize(("rules", "players"), GAMES, ids=str)
def test_counting_allows_exactly_the_totals_that_escapes_can_leave(rules, players):
    rules, seats, chance = rules.changed(stuck="pass"), usual_seats(players), random.Random(players)
    every, placed, verdicts = inventories(rules, seats), rules.monkeys_placed(players), Counter()
    for monkeys, greys, won in every:
        assert list(grey_counts(placed - len(monkeys), won, players, rules)) == [greys]
    for _ in range(300):
        pattern = spoilt(chance, rules, seats, chance.choice(every))
        due = sorted(set(totals_that_fit(pattern, every, placed)), reverse=True)
        found = [f for f in faults(pattern, seats, rules) if f.message.key != "faults.off_start"]
        if not any(fault.message.key == "faults.colour_not_in_play" for fault in found):
            assert allowed_totals(pattern, seats, rules) == due, pattern
        if pattern.last is not Last.NONE or due:  # else the fault left out may have been the only one
            assert bool(found) != bool(due), pattern
        verdicts[bool(due)] += 1
    assert min(verdicts[True], verdicts[False]) > 30


@pytest.mark.parametrize(
    ("settings", "counts"),
    [
        ({"grey_fields": "rim"}, [3]),  # twelve tokens cannot cover eighteen fields
        ({"grey_fields": "a1,a2"}, [0, 1, 2, 3]),
        ({"grey_fields": "a1,a2", "greys": 2}, [0, 1, 2]),
        ({"grey_fields": "a1,a2,a3,a4,b1,b2,b3,b4,b5,c1"}, [1, 2, 3]),
    ],
)
def test_a_grey_can_be_turned_away_only_while_the_tokens_can_cover_its_fields(settings, counts):
    assert list(grey_counts(3, False, 2, STANDARD.changed(**settings))) == counts


@pytest.mark.parametrize(
    ("text", "named", "draws"),
    [
        (f"{FACE_DOWN} players=5", (), ["rybgp"]),
        (f"{FACE_DOWN} players=5", (Token.RED,), ["rybgp", "ybgpw"]),
        (f"{START} players=5", (), ["rybgp", "rbgpw", "ybgpw"]),
        (f"{START} players=5 seats=rybgp", (), ["rybgp"]),
        (f"{START} turn=4", (), ["rybg", "rybgp", "rbgpw", "ybgpw", "rybgpw"]),
    ],
)
def test_draws_differ_only_in_which_of_the_colours_that_matter_have_an_owner(text, named, draws):
    assert ["".join(seats) for seats in every_draw(as_pattern(text, STANDARD), STANDARD, named)] == draws


def test_no_monkey_crosses_between_islands():
    rules = DRAWN["two islands"].changed(board="s . .   s . . s", monkeys=1)
    (fault,) = faults(as_pattern("m.m.... players=2", rules), usual_seats(2), rules)
    assert fault.text().endswith("at most 1, not 2.")
    assert faults(as_pattern("..m...m players=2", rules), usual_seats(2), rules) == []


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("x.../.ry../.y..y./.r.@.r./.y..y./.ryr./....", None),
        ("xx../.ry../.y..y./.r.@.r./.y..y./.ry../....", None),
        (START, "monkeys_return"),
        ("x.../.rr../.y..y./.r.@.r./.y..y./.ryr./....", "colour_returns"),
        ("..../.ry../.y..y./.r.@.r./.y..y./.ry../....", "greys_leave"),
        ("xxx./.ry../.y..y./.r.@.r./.y..y./.ry../....", "greys_since"),
        ("x.../.ry../.y..y./.r.@.r./.y..y./.ryr./.... last=none", "not_the_start"),
        ("x.../.ry../.y..y./.r.@.r./.y..y./.ryr./.... players=3", "other_seats"),
    ],
)
def test_counting_from_a_start(text, fault):
    start = as_position("x.../.ry../.y..y./.r.@.r./.y..y./.ryr./.... players=2 last=out", STANDARD)
    found = faults(as_pattern(text, STANDARD), start.seats, STANDARD, start)
    assert [reason.message.key for reason in found] == ([f"faults.{fault}"] if fault else [])
