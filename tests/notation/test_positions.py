import codecs
import re

import pytest

from malpy.notation.given import as_pattern, read_pattern
from malpy.notation.rows import drawn
from malpy.notation.rule_files import load_rules
from malpy.support.errors import InputError
from support import DEAD, FACE_DOWN, START, run

RULES = load_rules()
ROWS = FACE_DOWN.split("/")
SEVEN = "\n".join(ROWS)
SPACED = "\n".join(" " * (7 - len(row)) + " ".join(row) for row in ROWS)
FIELDS = "b2, B3 b4 c2 c5 d2 d6 e2 e5 f2 f3 f4"
WIDE = "/".join("." * n for n in (5, 6, 7, 8, 9, 8, 7, 6, 5))


def lettered(after):
    return "\n".join(f"{k}{after}{row}" for k, row in zip("abcdefg", ROWS, strict=True))


FORMS = {
    "one line": FACE_DOWN,
    "seven lines": SEVEN,
    "indented, with spaces": SPACED,
    "blank lines between rows": "\n\n".join(ROWS),
    "row letters": lettered(" "),
    "row letters with no gap": lettered(""),
    "row letters with colons": lettered(": "),
    "row letters with bars": lettered(" | "),
    "row letters on one line": lettered(" ").replace("\n", " / "),
    "drawn": drawn(read_pattern(FACE_DOWN, RULES)),
    "side notes": SPACED.replace(". . . .\n", ". . . .     a1 … a4\n", 1),
    "capitals": lettered(" ").upper(),
    "o for m": SPACED.replace("m", "o"),
    "middle dots": SEVEN.replace(".", "·"),
    "a phone's ellipsis": FACE_DOWN.replace("...", "…"),
    "no stone": FACE_DOWN.replace("@", "."),
    "trailing slash": FACE_DOWN + "/",
    "a slash after each line": "/\n".join(ROWS) + "/",
    "spaces around slashes": FACE_DOWN.replace("/", " / "),
    "wrapped": FACE_DOWN.replace("/.m.@", "/\n.m.@"),
    "lines run together": " ".join(ROWS),
    "tabs": SPACED.replace(" ", "\t"),
    "no-break spaces": SPACED.replace(" ", "\u00a0"),
    "invisible signs": "\u200b".join(FACE_DOWN),
    "spreadsheet cells": "\n".join(";".join(row) + ";;" for row in ROWS),
    "list": f"monkeys: {FIELDS}",
    "list in Polish": f"Małpy: {FIELDS}.",
    "list without diacritics": f"malpy: {FIELDS}; siwe: brak",
    "list with no colon": f"monkeys {FIELDS}",
    "list under its label": f"monkeys:\n{FIELDS}",
    "list, wrapped": "monkeys: b2 b3 b4 c2\nc5 d2 d6\ne2, e5 f2 f3 and f4\nstone: d4",
}
WRAPPINGS = {
    "bare": "{}",
    "blank lines": "\n\n{}\n\n\n",
    "comments": "# players=5 ..../b2-b5\n{}  # the start\n# the end",
    "quotes": '"{}"',
    "curly quotes": "„{}”",
    "fence": "```text\n{}\n```",
    "fence on the same line": "```{}```",
    "title and fence": "Look at this:\n\n~~~\n{}\n~~~\nIs it possible?",
}
TITLES = [
    *("Start", "Puzzle 3", "Gra 1.", "Gry", "Box", "Zoo", "Memory", "My board", "2026-03-01 12:30"),
    *("Szalone Małpy: zadanie 1", "Monkeys: a puzzle", "and/or", "b/w"),
    *("12/03/2026", "Title\n=====", "Title\n-----", "$ malpy moves start.txt", "Last: a hard one"),
]


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same_in_every_wrapping(form, wrapping):
    assert str(read_pattern(WRAPPINGS[wrapping].format(FORMS[form]), RULES)) == FACE_DOWN


@pytest.mark.parametrize("title", TITLES)
def test_a_title_is_passed_over(title):
    for form in ("one line", "seven lines", "drawn", "list"):
        assert str(read_pattern(f"{title}\n{FORMS[form]}", RULES)) == FACE_DOWN


@pytest.mark.parametrize("title", ["Red: Anna, yellow: Jan", "Małpy:"])
def test_beside_a_drawn_board_a_title_may_look_like_a_list(title):
    assert str(read_pattern(f"{title}\n{SEVEN}", RULES)) == FACE_DOWN


@pytest.mark.parametrize("margin", ["> ", "> > ", ">", "- "])
def test_a_reply_or_bullet_margin_is_passed_over(margin):
    assert str(read_pattern("\n".join(margin + row for row in SPACED.split("\n")), RULES)) == FACE_DOWN


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        *((b"", name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1250")),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, mark, encoding, line_end):
    path = tmp_path / "position.txt"
    for text in (f"Tytuł\nmałpy:\u00a0{FIELDS}\n", SEVEN.replace("...", "…").replace(".", "·")):
        path.write_bytes(mark + text.replace("\n", line_end).encode(encoding))
        assert str(as_pattern(path, load_rules())) == FACE_DOWN


@pytest.mark.parametrize(
    "text",
    [
        "red: b2; yellow: b3 b4; blue: c2; green: c5; purple: d2; white: d6; grey: a1; monkeys: g4",
        "czerwone: b2\nżółte: b3, b4\nniebieskie: c2\nzielone: c5\nfioletowe: d2\n"
        "białe: d6\nsiwe: a1\nmałpy: g4",
        "CZERWONE MAŁPY: b2; zolte: b3 i b4; niebieskie c2; zielone - c5; fioletowe: d2; biale: d6\n"
        "małpy siwe: a1; małpy: g4",
        "Red monkeys: b2, yellow: b3, b4, blue: c2, green: c5.\npurple: d2 white: d6\ngray on a1\nmonkey: g4",
    ],
)
def test_labels_give_colours(text):
    assert str(read_pattern(text, RULES)) == "x.../.ryy./.b..g./.p.@.w./....../...../...m"


@pytest.mark.parametrize(
    "text",
    [
        f"{START} players=2 turn=2 last=b5-b2 seats=yr",
        f"SEATS=YR, Turn = 2, last=B5 – B2\n{START}",
        f"Puzzle 1 (seats=yr, turn=2).\n{START}\nlast=b5→b2",
        f"{START}\nplayers: 2\nturn: 2\nlast: b5b2\nseats: yr",
        f"Position: {START} turn=2 last=b5->b2 seats=yr turn=2",
    ],
)
def test_words_are_read_wherever_they_stand(text):
    assert str(read_pattern(text, RULES)) == f"{START} players=2 turn=2 last=b5-b2 seats=yr"


def test_rows_that_begin_with_their_own_letter_as_a_sign_are_not_lettered():
    rows = ["." * n for n in (7, 8, 9, 10, 11, 12, 13, 12, 11, 10, 9, 8, 7)]
    rows[1], rows[6], rows[12] = "b.......", "g.....@......", "m......"
    assert str(read_pattern("\n".join(rows), load_rules(radius=6))) == "/".join(rows)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (FACE_DOWN.replace("/.m..m./.m.@", "/.m.m./.m.@"), "Row c has 5 fields and needs 6."),
        (SEVEN.replace(".m.@.m.", ".m.@.m.."), "line 4: Row d has 8 fields and needs 7."),
        (WIDE, "It fits --rules wide."),
        (WIDE.replace("/", "\n"), "It fits --rules wide."),
        ("\n".join(ROWS[:6]), "6 rows and needs 7"),
        ("....\n" + SEVEN, "8 rows and needs 7"),
        ("mmmm\n" + SEVEN, "8 rows and needs 7"),
        (
            FACE_DOWN.replace(".mmm.", ".zzz."),
            "“z” on b2 could be żółty (yellow, y) or zielony (green, g). The",
        ),
        ("\n".join(["zzzz", *ROWS[1:]]), "line 1: “z” on a1 could be"),
        (SEVEN.replace(".m.@.m.", ".m.@.k."), "line 4: “k” on d6 is not a sign"),
        (SEVEN.replace(".m.@.m.", "1234567"), "line 4: “1” on d1 is not a sign"),
        (lettered(" ").replace("c ", ""), "line 3: Row c does not begin with its letter"),
        ("monkeys: b2 h1", "There is no field h1"),
        ("red: b2\ngrey: a5", "line 2: There is no field a5: that row runs from a1 to a4."),
        ("red: b2\ngrey: B2", "line 2: b2 is listed twice."),
        (
            "red: b2\nyelow: b3",
            "line 2: “yelow” is neither a field nor a label for a list of fields. Did you",
        ),
        ("red: b2\nczarne pionki: b3 b4", "line 2: “czarne”"),
        ("red: b2\ngrey: 1a", "line 2: “1a” is not a field."),
        ("red: b2\nb3 b4 bb5", "line 2: “bb5” is not a field."),
        ("red: b2\ngrey: a 1", "line 2: “a” is neither"),
        ("grey: 21\nred: b2", "line 1: “21” is not a field."),
        ("red: b2\nkamyk a1", "line 2: “kamyk” is neither"),
        ("red: b2,\n3, b4", "line 2: “3” is not a field."),
        ("red: b2\nthe rest is unclear\ngrey: a1", "line 2: “the” is neither"),
        ("monkys: b2 b3", "Did you mean monkeys?"),
        (f"Can b2 escape?\n{SEVEN}", "line 1: “Can b2 escape?” names a field"),
        (f"Puzzle: A1\n{SEVEN}", "line 1: “Puzzle: A1” names a field"),
        ("...../.mmmm./.m.@.m./.mmmm./.....", "No named board has these rows"),
        (f"{START}\nt urn=2", "line 2: There is no word “urn”"),
        (f"{START} players=7", "2, 3, 4, 5 or 6"),
        (f"{START} players=2.5", "“2.5”"),
        (f"{START} turn=3 players=2", "from 1 to 2"),
        (f"{START} plyers=2", "Did you mean players?"),
        (f"{START}\nplyers=2", "line 2: There is no word “plyers”"),
        (f"{START} greys=3", "Use --set greys=3."),
        (f"{START} turn=1 turn=2", "turn is given twice"),
        (f"{START} seats=rr", "seats cannot be “rr”"),
        (f"{START} seats=ry players=3", "seats=ry does not give one colour to each of players=3"),
        (f"{START} last=b2", "last cannot be “b2”"),
        (f"{START} last=b2-b55", "There is no field b55"),
        (f"{START} last=d6-out+a1", "last cannot be"),
        (f"{START} plyers 3", "“plyers 3” is not part of a position"),
        (f"{START} b2-b5", "“b2-b5” is a move"),
        (f"{START}\nThen the game went on:\n1. b2 - b5", "line 3: “b2 - b5” is a move"),
        (f"malpy-record 1\n{START}", "line 1: This is a record"),
        (f"{START}\n{FACE_DOWN}", "line 2: This is a second, different position."),
        (f"{SEVEN}\nand\n" + "\n".join(ROWS[:5]), "line 9: The board has 5 rows"),
        (f"{SEVEN}\ngrey: a1", "line 8: This is a second"),
        ("hello", "No board was found."),
        ("Monkeys:", "No board was found."),
        ("." * 65537, "limit of 64 KiB"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_refusal_names_the_place_once_and_the_cause(text, said):
    with pytest.raises(InputError) as caught:
        read_pattern(text, RULES)
    assert said in str(caught.value)
    assert len(re.findall("line [0-9]", str(caught.value))) <= 1
    assert caught.value.text("pl") != caught.value.text("en")


@pytest.mark.parametrize("lang", ["en", "pl"])
@pytest.mark.parametrize(
    "call",
    [
        ("moves", START),
        ("moves", START, "b2-b5"),
        ("moves", START, "b2-b4"),
        ("moves", FACE_DOWN),
        ("moves", "..../..ryr/.y..y./.r.@.r./.y..y./.ryr./.... last=b2-b5"),
        ("moves", "x.../.ryr./.y..y./.r.@.r./.y..y./.ryr./.... last=a2-a4"),
        ("replay", f"{START} b2-b5"),
        ("replay", f"{START} b2-b5 b5-b2"),
        ("graph", DEAD),
        ("possible", START),
        ("possible", "..../..mmm/.m..m./.m.@.m./.m..m./.mmm./.... turn=2"),
        ("possible", "xr../.rrr./.r..r./.r.@.b./.y..y./.ryr./.... players=2 last=a1-a3"),
    ],
    ids=lambda call: " ".join(call)[:70],
)
def test_a_commands_whole_output_can_be_pasted_back(call, lang):
    printed = run(*call, "--lang", lang)
    assert str(read_pattern(printed.err + printed.out, RULES)) == run(*call, "--json").json["position"]
