import io
import re

import pytest

from malpy.notation.batches import read_batch
from malpy.notation.given import as_pattern
from malpy.notation.rule_files import load_rules
from malpy.support.errors import InputError
from malpy.support.messages import Message
from support import FACE_DOWN, START

SEVEN = START.replace("/", "\n")


def read(text):
    """For each row its position or its error, and the other columns; and the notes."""
    rows, notes = [], []
    for line in read_batch(io.BytesIO(text.encode()), "batch", load_rules(), notes.append):
        try:
            if isinstance(line.text, Message):
                raise InputError(line.text)
            rows.append((str(as_pattern(line.text, load_rules())), dict(line.columns)))
        except InputError as error:
            rows.append((f"error: {error}", dict(line.columns)))
    return rows, list(map(str, notes))


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " | "])
@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize("names", ["id position players", "# Pozycja Liczba_graczy", "nr x Gracze"])
def test_an_export_has_its_boards_found_its_words_read_and_the_rest_echoed(delimiter, quote, names):
    table = [[*names.split(), "note"], ["#1", START, "2", "after b2-b5"], ["2", FACE_DOWN, "", ""]]
    rows, notes = read("\n".join(delimiter.join(f"{quote}{cell}{quote}" for cell in row) for row in table))
    first = names.split()[0]
    assert rows == [
        (f"{START} players=2", {first: "#1", "note": "after b2-b5"}),
        (FACE_DOWN, {first: "2", "note": ""}),
    ]
    assert notes[0].startswith("Note: line 1 was skipped as the header")
    assert [note.split(". ")[0] for note in notes[1:]] == [
        f"Note: these columns are only echoed: “{first}”, “note”"
    ]


@pytest.mark.parametrize(
    ("text", "words", "columns", "skipped"),
    [
        (f"#1,{START}", "", {"1": "#1"}, 0),
        (f"A1;{START};3 graczy;hard", " players=3", {"1": "A1", "4": "hard"}, 0),
        (f"{START}, players=2 # or, say, players=3", " players=2", {}, 0),
        (f"sep=;\nOur puzzles\n\nk;v\n1;{START}", "", {"k": "1"}, 3),
        (f"# position,players\n{START},3.000000000000000000e+00", " players=3", {}, 1),
        (f"position,players,turn,last\n{START},NA,#N/A,nan", "", {}, 1),
        (f"position,Players (n),toMove\n{START},3,2", " players=3 turn=2", {}, 1),
        (f"pozycja;Ruch\n{START};żółty", " turn=yellow", {}, 1),
        (f"position,rules,greys\n{START},standard,10", "", {"rules": "standard", "greys": "10"}, 1),
        (f"position,best move,player\n{START},b2-b5,Ola", "", {"best move": "b2-b5", "player": "Ola"}, 1),
        (f"#old\nposition\n{START}", "", {}, 2),
        (f'id,board,why\n1,"{SEVEN}","one,\ntwo"', "", {"id": "1", "why": "one,\ntwo"}, 1),
        (f"board,Last move,To move,players\n{START},b2 → b5,2,2.0", " players=2 turn=2 last=b2-b5", {}, 1),
        (f"| id | board |\n|---|---|\n| 7 | {START} |", "", {"id": "7"}, 2),
    ],
)
def test_other_shapes_of_a_table(text, words, columns, skipped):
    rows, notes = read(text)
    assert (rows, len(notes)) == ([(START + words, columns)], skipped + bool(columns))


def test_a_board_is_found_whatever_stands_on_it():
    full = "xxxx/MMMMM/mmmmmm/mmm@mmm/______/_____/____"
    assert read(f"12/03/2026,{full},b/w")[0] == [(full.lower(), {"1": "12/03/2026", "3": "b/w"})]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"nonsense\n{START}", "No board was found"),
        (f"6 players\nid,position\n1,{START}", "the number of players"),
        (f"position,players\n{START},3 or 4", "players cannot be “3 or 4”"),
        *(
            (f"position,{name}\n{START},{cell}", f"The column “{name}”")
            for name, cell in [
                *(("Ruch", "2"), ("Ruch", "b2-b5"), ("Seat", "2"), ("last_mv", "b2-b5"), ("nplayers_x", "3")),
                *(("rules", "tiny"), ("Wariant", "szalony"), ("undo_ban", "off"), ("where", "won")),
            ]
        ),
        (f"Crazy variant\nposition\n{START}", "speak of the rules"),
        (f"{START},3", "could be the number of players"),
        (f"{START},{FACE_DOWN}", "a board in each of the columns 1, 2"),
        (f"position,position\n{START},{FACE_DOWN}", "a board in each of the columns"),
        (f"1,{START},b2-b5", "is a move"),
        (f"id,position\n1,\n2,{START}", "No board was found"),
        (f'id,position\n1,"....\n2,{START}', "error"),
    ],
)
def test_a_row_that_cannot_be_read_is_an_error(text, said):
    rows, _ = read(text)
    assert said in rows[0][0]
    assert len(rows) == text.count("\n") + 1 - len(re.findall("(?m)^.*position", text))
