"""What we write reads back as it was, and nothing that is typed raises an error that is not ours."""

from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from malpy import strategies
from malpy.board.drawing import drawing_of, read_drawing
from malpy.board.tokens import Board, Token
from malpy.model.move import Escape, Jump, Pass
from malpy.model.position import Last, Pattern, usual_seats
from malpy.model.record import Record, RecordedRound, RecordedStep
from malpy.notation.given import read_pattern
from malpy.notation.moves import read_move
from malpy.notation.records import read_record
from malpy.notation.rows import drawn
from malpy.notation.rule_files import load_rules, read_rules, read_settings
from malpy.notation.rule_writing import write_rules
from malpy.refereeing.replay import replay
from malpy.support.decoding import decode
from malpy.support.errors import InputError
from malpy.support.messages import LANGUAGES
from support import START

LAYOUT = load_rules().layout


@st.composite
def layouts(draw):
    """A regular board, or any drawing: with gaps, rows of one field, and up to six stones."""
    if draw(st.booleans()):
        return load_rules(radius=draw(st.integers(2, 6))).layout
    row = st.text("..._@", min_size=1, max_size=9).filter(lambda signs: signs.strip("_"))
    rows = draw(st.lists(row, min_size=1, max_size=13))
    drawing = "".join(" " * (n % 2) + " ".join(signs) + "\n" for n, signs in enumerate(rows))
    return read_drawing(drawing.replace("@", "*", 6).replace("@", ".").replace("*", "@"))


def laid_out(layout):
    """Most drawings are no valid rules, but a board's reader needs only the layout."""
    return SimpleNamespace(layout=layout)


def jumps(layout):
    return st.builds(Jump, *[st.sampled_from(layout.fields)] * 2)


@st.composite
def patterns(draw, layout):
    """Any signs anywhere, not only what play can reach."""
    alphabet = draw(st.text(".xmrybgpw_@", min_size=1))
    size = len(layout.fields)
    signs = dict(zip(layout.fields, draw(st.text(alphabet, min_size=size, max_size=size)), strict=True))
    signs |= dict.fromkeys(layout.stones, "@")
    board = Board(layout.outline, {field: Token(sign) for field, sign in signs.items() if sign not in "._"})
    seats = draw(
        st.none() | st.lists(st.sampled_from("rybgpw").map(Token), min_size=2, unique=True).map(tuple)
    )
    turn = draw(st.none() | st.integers(1, len(seats or "rybgpw")))
    last = draw(st.none() | st.sampled_from(Last) | jumps(layout))
    return Pattern(board, seats, turn, last, frozenset(f for f, sign in signs.items() if sign == "_"))


@settings(max_examples=80)
@given(layouts(), st.data())
def test_a_pattern_reads_back_from_one_line_from_rows_and_from_its_drawing(layout, data):
    pattern = data.draw(patterns(layout))
    line = str(pattern)
    for text in (line, f"{line}\n", line.replace("/", "\n"), drawn(pattern), f"A title\n{drawn(pattern)}"):
        assert read_pattern(text, laid_out(layout)) == pattern


@given(layouts(), st.data())
def test_a_board_reads_back_from_lists(layout, data):
    board = data.draw(patterns(layout).filter(lambda pattern: len(pattern.board))).board
    labels = {token: token.name.lower() for token in Token} | {Token.FACE_DOWN: "monkeys"}
    text = "\n".join(f"{name}: {' '.join(map(str, board.fields_of(t)))}" for t, name in labels.items())
    assert read_pattern(text, laid_out(layout)).board == board


@given(layouts(), st.data())
def test_a_move_reads_back(layout, data):
    field = st.sampled_from(layout.fields)
    move = data.draw(jumps(layout) | st.builds(Escape, field, st.none() | field) | st.just(Pass()))
    assert read_move(str(move), layout) == move


@settings(max_examples=40)
@given(layouts(), st.data())
def test_a_record_that_begins_with_a_position_carries_its_board(layout, data):
    assume(len(layout.monkey_fields) > 1)
    drawing = drawing_of(replace(layout, start_fields=layout.monkey_fields[:2]))
    start = replace(data.draw(patterns(layout)), seats=usual_seats(2), turn=1, open_fields=frozenset())
    played = RecordedRound(2, start.seats, start, (RecordedStep(data.draw(jumps(layout))),))
    text = str(Record(load_rules(board=drawing, monkeys=1), (played,)))
    assert str(read_record(text)) == text


@settings(max_examples=50)
@given(strategies.rule_sets(), st.sampled_from(LANGUAGES))
def test_rules_read_back(rules, lang):
    assert read_rules(write_rules(rules, lang)) == rules


@settings(max_examples=30)
@given(strategies.matches(strategies.rule_sets()))
def test_a_record_reads_back_and_replays_to_the_same_end(game):
    record = read_record(game.record)
    assert (str(record), record.rules) == (game.record, game.rules)
    result = replay(record)
    assert (result.legal, result.position, result.bananas) == (True, game.end, game.match.bananas())


PIECES = [
    *(
        START,
        START.replace("r", "m"),
        START.replace("/", "\n"),
        "....",
        ".m.",
        "b2",
        "b2-b5",
        "d6-out",
        "+a1",
    ),
    *("r@b2", "pass", "round", "rules", "wide", "malpy-record", "players", "turn", "last", "seats", "start"),
    *(
        "greys",
        "monkeys",
        "siwe",
        "yr",
        "Ola: ",
        "=r",
        "m@b2",
        "graczy",
        "to move",
        "?position=",
        "1",
        "2",
        "7",
        "9" * 5000,
        "²",
        "İ",
        "\0",
        "\ud800",
        "```",
    ),
    *"\n\n\n   ==:;,./#\"'[]()-@_…",
]
TYPED = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join)


@settings(max_examples=200)
@given(TYPED, st.sampled_from(["", f"{START} ", f"{START}\n", "rules ", "round players=2\n"]))
def test_any_text_is_read_or_refused_in_both_languages(text, opening):
    readers = (
        lambda typed: read_pattern(typed, load_rules()),
        lambda typed: read_move(typed, LAYOUT),
        lambda typed: read_settings([typed]),
        read_rules,
        replay,
    )
    for read in readers:
        try:
            outcome = [str(read(opening + text))]
        except InputError as error:
            outcome = [error.text(lang) for lang in LANGUAGES]
        assert all(said.replace("\n", "").isprintable() for said in outcome)


@given(st.binary(max_size=40))
def test_any_bytes_are_text_without_zeros_or_are_refused(data):
    with suppress(InputError):
        assert "\0" not in decode(data)
