import pickle
import random

import pytest

from malpy.board.tokens import Token
from malpy.conditions.random_conditions import random_condition
from malpy.conditions.reading import read_condition
from malpy.conditions.words import LENGTH_LIMIT, ConditionError
from malpy.model.evaluation import holds, move_meeting
from malpy.notation.rule_files import load_rules
from malpy.support.errors import InputError
from support import START, STUCK_BY_BAN, position

STANDARD = load_rules()
ONE_GREY = "x.../...rr/.y..y./.r.@.r./.y..y./.ryr./.... players=2 turn=1 last=out"
AFTER_A_JUMP = "..../..yrr/.y..y./.r.@.r./.y..y./.ryr./.... players=2 turn=2 last=b2-b5"
RED_HAS_WON = "..../.wyb./.g..p./x..@.y./.b..g./w.p../.... players=6 turn=4 last=out"
RED_IS_OWNERLESS = "x.../.wyb./.g..p./x..@.y./.b..g./w.p../.... players=5 seats=ybgpw last=out"


def is_true(text, where, rules=STANDARD):
    return holds(read_condition(text, rules, allow_next=True), position(where), rules)


@pytest.mark.parametrize(
    ("where", "text"),
    [
        (START, "monkeys == start and count(taken) == 13 and count(free) == 24 and stone == d4"),
        (START, "count(rim) == 18 and count(board) == 37 and grey == {} and not won and not stuck"),
        (START, "near(a1) == {a2, b1, b2} and near({a1, a2}) == {a1, a2, a3, b1, b2, b3} and d4 in near(d3)"),
        (START, "jumpers == monkeys and leavers == {}"),
        (START, "players + turn - 1 - 1 == 1 and -1 < 0 and 5 < count(red) <= 6 and a1 not in red"),
        (START, "red | yellow & {} == red and board - rim - start == near(stone) | stone"),
        (START, "stuck implies stuck implies stuck"),
        (START, "not (not stuck or stuck implies stuck)"),
        (
            START,
            "Czerwone = RED and ŻÓŁTY == yellow and zolte == yellow and gray == siwe and B2 in czerwonych",
        ),
        (START, "count(niebieskie | zielony | fioletowa | białe)\u00a0≤ 0\n and 1 – 1 == 0"),
        (ONE_GREY, "escapes == 1 and escaped(yellow) == 1 and escaped(red) == 0 and escaped(blue) == 0"),
        (ONE_GREY, "grey in rim and grey & monkeys == {}"),
        (AFTER_A_JUMP, "b3 in leavers and turn == 2"),
        (STUCK_BY_BAN, "stuck and jumpers == {}"),
        (RED_HAS_WON, "won and won(red) and not won(yellow) and not stuck and jumpers == {}"),
        (RED_IS_OWNERLESS, "not won and not won(red) and escaped(red) == 2"),
    ],
)
def test_what_each_word_means(where, text):
    assert is_true(text, where)
    assert not is_true(f"not ({text})", where)


def test_a_pass_is_a_legal_move_but_makes_no_jumper():
    assert is_true("not stuck and jumpers == {}", STUCK_BY_BAN, load_rules(stuck="pass"))


def test_next_asks_for_some_legal_move():
    condition = read_condition("next(grey) == c3 and next(turn) != turn", STANDARD, allow_next=True)
    assert str(move_meeting(condition, position(AFTER_A_JUMP), STANDARD)) == "b3-out+c3"
    assert not holds(condition, position(START), STANDARD)


def test_a_condition_knows_what_it_reads():
    condition = read_condition("won(yellow) or count(red & jumpers) > count(grey)", STANDARD)
    assert condition.colours == (Token.RED, Token.YELLOW)
    assert (condition.reads_ban, condition.reads_turn) == (True, False)


@pytest.mark.parametrize(
    ("text", "marked", "said"),
    [
        ("red", "red", "a set of fields, where a test belongs"),
        ("stuck and escapes", "escapes", "a number, where a test belongs"),
        ("red == 1", "1", "count(red)"),
        ("red < yellow", "red", "where a number belongs"),
        ("stuck & won", "stuck", "& and | are for sets"),
        ("stuck == won", "stuck", "a set of fields or a number"),
        ("żółte in rimm", "rimm", "Did you mean “rim”"),
        ("cuont(red) == 1", "cuont", "Did you mean “count”"),
        ("won adn stuck", "adn", "Did you mean “and”"),
        ("won stuck", "stuck", "missing before it"),
        ("won and or stuck", "or", "a name or a number is missing"),
        ("won implies", "implies", "ends too soon"),
        ("a9 in red", "a9", "a4"),
        ("won(grey)", "grey", "a player's colour"),
        ("escaped == 1", "escaped", "escaped(red)"),
        ("count(red, grey) == 1", "count(red, grey)", "one thing"),
        ("stuck(red)", "stuck(red)", "nothing in brackets"),
        ("{red} in rim", "red", "Only names of fields"),
        ("(won", "(", "never closed"),
        ("won)", ")", "no open bracket"),
        ("won && stuck", "&&", "“and”"),
        ("won, stuck", "won, stuck", "Join tests"),
        ("next(won)", "next", "each_move"),
        ("count(monkeys & (a1–a4)) >= 2", "a1–a4", "{a1, a2, a3, a4}"),
        ("red in {d1 - b1}", "d1 - b1", "{d1, c1, b1}"),
        ("count(rim - a1 - c5) > 1", "a1 - c5", "{a1, c5}"),
        ("origin in grey", "origin", "in forbid or grey_on"),
        ("escaped(own) > 1", "own", "only in a rule's clause"),
        ("round > 1", "round", "about one round"),
        ("turn % players == 0", "players", "written out"),
        ("turn % 0 == 0", "0", "from 1 up"),
        ("won if stuck else won", "if", "cannot stand here"),
        ("won # and stuck", "#", "means nothing"),
        ("turn == 1.5", ".", "means nothing"),
        ("turn == 99999999999", "99999999999", "limit of 9 digits"),
        ("__import__('os')", "'", "means nothing"),
    ],
)
def test_a_slip_is_marked_in_place(text, marked, said):
    with pytest.raises(ConditionError) as raised:
        read_condition(text, STANDARD)
    error = pickle.loads(pickle.dumps(raised.value))
    assert text[error.start : error.end] == marked
    assert said in str(error)
    assert error.text("pl").endswith(f"\n  {text}\n  {' ' * error.start}{'^' * len(marked)}")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "w" * (LENGTH_LIMIT + 1),
        "(" * 1000 + "won" + ")" * 1000,
        "not " * 900 + "won",
        "-" * 3900 + "1 == 1",
        "1+1-" * 900 + "1 == 1",
        "won implies " * 300 + "won",
    ],
    ids=lambda text: text[:12],
)
def test_what_is_past_a_limit_is_refused(text):
    with pytest.raises(InputError, match=r"limit|empty"):
        read_condition(text, STANDARD)


def test_a_long_flat_condition_is_not_deep():
    assert is_true(" | ".join(map(str, STANDARD.layout.fields * 4)) + " == board", START)


def test_damaged_text_is_read_or_refused_and_never_crashes():
    chance, refused = random.Random(1), 0
    for _ in range(1500):
        signs = list(random_condition(chance, STANDARD, with_next=True))
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(signs) + 1)
            signs[at : at + chance.randint(0, 4)] = chance.choice(
                [*"(){},=-ż²٣\0\ud800", " not ", " in ", ""]
            )
        try:
            is_true("".join(signs), RED_HAS_WON)
        except InputError as error:
            refused += bool(error.text("pl"))
    assert 1000 < refused < 1500
