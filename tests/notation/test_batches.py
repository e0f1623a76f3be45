import io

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
    for line in read_batch(io.BytesIO(text.encode()), "batch", notes.append):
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
    assert [note[:38] for note in notes] == ["Note: line 1 was skipped as the header"]


@pytest.mark.parametrize(
    ("text", "words", "columns", "skipped"),
    [
        (f"#1,{START}", "", {"1": "#1"}, 0),
        (f"A1;{START};3 graczy;hard", " players=3", {"1": "A1", "4": "hard"}, 0),
        (f"{START}, players=2 # or, say, players=3", " players=2", {}, 0),
        (f"sep=;\nOur puzzles\n\nk;v\n1;{START}", "", {"k": "1"}, 3),
        (f"#old\nposition\n{START}", "", {}, 2),
        (f'id,board,why\n1,"{SEVEN}","one,\ntwo"', "", {"id": "1", "why": "one,\ntwo"}, 1),
        (f"board,Last move,To move,players\n{START},b2 → b5,2,2.0", " players=2 turn=2 last=b2-b5", {}, 1),
        (f"| id | board |\n|---|---|\n| 7 | {START} |", "", {"id": "7"}, 2),
    ],
)
def test_other_shapes_of_a_table(text, words, columns, skipped):
    rows, notes = read(text)
    assert (rows, len(notes)) == ([(START + words, columns)], skipped)


def test_a_board_is_found_whatever_stands_on_it():
    full = "xxxx/MMMMM/mmmmmm/mmm@mmm/______/_____/____"
    assert read(f"12/03/2026,{full},b/w")[0] == [(full.lower(), {"1": "12/03/2026", "3": "b/w"})]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"nonsense\n{START}", "No board was found"),
        (f"6 players\nid,position\n1,{START}", "the number of players"),
        (f"position,players\n{START},3 or 4", "players cannot be “3 or 4”"),
        (f"1,{START},b2-b5", "is a move"),
        (f"id,position\n1,\n2,{START}", "No board was found"),
        (f'id,position\n1,"....\n2,{START}', "error"),
    ],
)
def test_a_row_that_cannot_be_read_is_an_error(text, said):
    rows, _ = read(text)
    assert said in rows[0][0]
    assert len(rows) == text.count("\n") + 1 - text.count("position")
