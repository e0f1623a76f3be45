import re

import pytest

from malpy.notation import records
from malpy.notation.records import read_record
from malpy.notation.rows import drawn
from malpy.notation.rule_files import load_rules
from malpy.refereeing.replay import replay
from malpy.support.errors import InputError
from support import START, position, run

MOVES = ["b2-b5", "f4-f1", "f2-out+a1"]
PLAYED = " ".join(MOVES)
NUMBERED = "\n".join(f"{n}. {move}  # move {n}" for n, move in enumerate(MOVES, 1))
PLACEMENT = "r@b2 y@b3 r@b4 y@c2 r@d2 y@c5 r@d6 y@e2 r@f2 y@e5 r@f4 y@f3"
LISTED = "red: b2 b4 d2 d6 f2 f4\nyellow: b3 c2 c5\ne2 e5 f3"
FULL = f"malpy-record 1\nrules standard\nround players=2 seats=ry\n{PLACEMENT}\n{PLAYED}\n"
END = "x.../..yrr/.y..y./.r.@.r./.y..y./r.y../.... players=2 turn=2 last=out"

FORMS = {
    "simplest": f"{START}\n{PLAYED}",
    "one line": f"{START} players=2 {PLAYED}",
    "numbered": f"{START}\n{NUMBERED}",
    "numbered on one line": f"{START} 1. b2-b5 2. f4-f1 3. f2 out, grey a1",
    "a spreadsheet": f"{START},,\n1,b2-b5,\n2,f4-f1,\n3,f2-out+a1,\n,,",
    "drawn": f"{drawn(position(START))}\n\n{NUMBERED}",
    "listed": f"{LISTED}\nb2b5\nf4 - f1\nf2 las siwa a1",
    "listed on one line": f"red: b2 b4 d2 d6 f2 f4; yellow: b3 c2 c5 e2 e5 f3; {PLAYED}",
    "headings": f"Rules of our club\nPosition:\n{START}\nMoves:\n{PLAYED}\nRed gave up after that.",
    "full": FULL,
    "full, in capitals": FULL.upper(),
    "no header": f"Round 1: players=2\n{PLACEMENT}\n{PLAYED}",
    "placement alone": f"{PLACEMENT} {PLAYED}",
    "position in a round": f"rules: standard greys = 10\nround players=2\n{START}\n{PLAYED}",
}
WRAPPINGS = ["{}", "Gry\n{}", "Friday's game, 3/4\n\n{}\n\n", "```\n{}\n```", '"{}"', "# start\n{}\n# end"]


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_the_same_game(form, wrapping):
    result = replay(wrapping.format(FORMS[form]).replace("\n", "\r\n"))
    assert (result.legal, str(result.position)) == (True, END)


@pytest.mark.parametrize("lang", ["en", "pl"])
def test_the_whole_answer_of_possible_is_a_record(lang):
    answer = run("possible", END, "--set", "bananas=3", "--lang", lang)
    result = replay(answer.err + answer.out)
    assert (result.legal, str(result.position), result.rules.bananas) == (True, END, 3)


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        (START + "\n" * 8 + "b2-b55\nf4-f1", 9, "There is no field b55"),
        (f"{START}\nb2-b5\nxyzzy\nf4-f1", 3, "“xyzzy” is not a move"),
        (f"{START}\nb2-b5\nbb-f1", 3, "“bb-f1” is not a move"),
        (f"{START}\nb2-b5\nf4", 3, "“f4” is not a move"),
        (f"{START}\nb2-b5\nand then came f4-f1", 3, "is not a move"),
        (f"{START}\nb2-b5\nthat was a mistake\nf4-f1", 3, "A comment begins with #"),
        (f"{START}\nb2-b5\nlast=f4-f1", 3, "is not a move"),
        (f"{START}\nb2-b5\n{START}", 3, "only at the beginning of a round"),
        (f"{START}\nb2-b5\n{FULL}", 5, "A second record begins here"),
        (f"rules wide\nrules tiny\n{START}", 2, "“rules” may stand only once"),
        (f"title\n{START[:-1]}\nb2-b5", 2, "Row g has 3 fields"),
        (f"title\n{START} plyers=2\nb2-b5", 2, "Did you mean players?"),
        (f"round players=3\n{START} players=2\nround", 2, "players is given twice"),
        (START.replace("/", "\n").replace(".r.@.r.", "1234567"), 4, "“1” on d1"),
        (f"title\n{START.replace('.', '_', 1)}", 2, "“_” on a1"),
        (f"{START}\nb2-b5\ngreys=3", 3, "Use --set greys=3"),
        (f"plyers=2\n{PLACEMENT}", 1, "Did you mean players?"),
        (f"title\n{PLAYED}", 2, "Moves need a position"),
        (f"malpy-record 99\n{START}", 1, "Upgrade malpy"),
        (f"rules wid\n{START}", 1, "Did you mean wide?"),
        (f"rules house.toml\n{START}", 1, "There is no rule set “house.toml”"),
        (f"rules standard bananas 3\n{START}", 1, "“bananas” should be key=value"),
        (f"rules standard banana=3\n{START}", 1, "Did you mean bananas?"),
        (f"zasady wide\n{START}", 1, "misspelt header"),
        (f"rulse standard greys=3\n{START}", 1, "misspelt header"),
        (f"ruleswide\n{START}", 1, "misspelt header"),
        (f"rules_tiny\n{START}", 1, "misspelt header"),
        (f"rules standrad greys 3\n{START}", 1, "misspelt header"),
        (f"undo_ban: off\n{START}", 1, "misspelt header"),
        (f"greys 3\n{START}", 1, "misspelt header"),
        (f"round players 3\n{START}", 1, "misspelt header"),
        (f"malpy record 2\n{START}", 1, "misspelt header"),
        (f"round turn=2\n{START}", 1, "only players and seats"),
        ("r@bk\ny@b3", 1, "“r@bk” is not a move"),
        ("red: 22\ngrey: a1\nb2-b5", 1, "“22” is not a field"),
        ("round players=2\nr@b2 x@b3", 2, "“x” is not a colour"),
        ("title\n" * 20_000, 13_108, "limit of 64 KiB"),
        ("round\n" * 10_001, 10_001, "limit of 10,000 rounds"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_refusal_names_its_line_exactly_once(text, line, said):
    with pytest.raises(InputError) as caught:
        read_record(text)
    assert str(caught.value).startswith(f"line {line}: ")
    assert len(re.findall("line [0-9]", str(caught.value))) == 1
    assert said in str(caught.value)


@pytest.mark.parametrize(
    "move", ["b2-b5", "B2B5", "b2 → b5", "b2=>b5", "7... g10–g12", "d6 las siwa a1", "pass"]
)
def test_the_limit_counts_moves_in_every_spelling_and_nothing_else(monkeypatch, move):
    monkeypatch.setattr(records, "MOVES_LIMIT", 20)
    board = "monkeys: b2 b3 b4 b5 last=b1-b4"
    text = f"rules standard radius=6 start=b2,b3,b4,b5 monkeys=2\n{board}\n" + f"{move} # not b2-b5\n" * 20
    assert len(read_record(text).rounds[0].steps) == 20
    with pytest.raises(InputError, match="more than the limit of 20 moves"):
        read_record(text + move)


def test_more_than_a_million_moves_are_refused_before_any_is_read():
    with pytest.raises(InputError, match="limit of 1,000,000 moves"):
        read_record("no position\n" + "b2-b5 " * 1_000_001)


def test_rules_that_were_asked_for_must_agree_with_the_records():
    text = f"rules standard bananas=3\n{START}"
    assert read_record(text, load_rules(), {"greys": 10}).rules.bananas == 3
    assert read_record(START, load_rules(greys=4), {"greys": 4}).rules.greys == 4
    with pytest.raises(InputError, match="The record has bananas=3, which contradicts the bananas=2"):
        replay(text, "standard")


@pytest.mark.parametrize(
    "title", ["Crazy Monkeys 2", "Standard", "Crazy game", "We ate bananas 2", "Start 1"]
)
def test_a_title_that_only_resembles_a_setting_is_passed_over(title):
    assert replay(f"{title}\n{START}").legal
    assert position(f"{title}\n{START}") == position(START)


def test_a_setting_above_a_position_is_not_taken_for_its_title():
    with pytest.raises(InputError, match=r"line 1: .* looks like a setting"):
        position(f"undo_ban: off\n{START}")


def test_a_layout_and_the_list_of_its_fields_do_not_contradict_each_other():
    listed = "standard start=b2,b3,b4,c2,c5,d2,d6,e2,e5,f2,f3,f4"
    assert replay(f"rules {listed}\n{START}", "standard").legal
    assert replay(f"rules standard\n{START}", listed).legal
    with pytest.raises(InputError, match="contradicts the start=star"):
        replay(f"rules {listed}\n{START}", "standard start=star")
