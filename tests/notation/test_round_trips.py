"""What we write reads back as it was, and nothing that is typed raises an error that is not ours."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from malpy import strategies
from malpy.model.board import Board, Token
from malpy.model.field import centre, fields
from malpy.model.move import Escape, Jump, Pass
from malpy.model.position import Last, Pattern
from malpy.notation.moves import read_move
from malpy.notation.positions import read_pattern
from malpy.notation.records import read_record
from malpy.notation.rows import drawn
from malpy.notation.rule_files import load_rules, read_rules, read_settings, write_rules
from malpy.rulings.replay import replay
from malpy.support.errors import InputError
from malpy.support.files import decode
from malpy.support.messages import LANGUAGES
from support import START

LAYOUT = load_rules().layout
RADII = st.integers(2, 6)


def jumps(radius):
    return st.builds(Jump, *[st.sampled_from(fields(radius))] * 2)


@st.composite
def patterns(draw):
    """Any signs anywhere, not only what play can reach."""
    radius = draw(RADII)
    alphabet = draw(st.text(".xmrybgpw_@", min_size=1))
    size = len(fields(radius))
    signs = dict(zip(fields(radius), draw(st.text(alphabet, min_size=size, max_size=size)), strict=True))
    signs[centre(radius)] = "@"
    board = Board(radius, {field: Token(sign) for field, sign in signs.items() if sign not in "._"})
    seats = draw(
        st.none() | st.lists(st.sampled_from("rybgpw").map(Token), min_size=2, unique=True).map(tuple)
    )
    turn = draw(st.none() | st.integers(1, len(seats or "rybgpw")))
    last = draw(st.none() | st.sampled_from(Last) | jumps(radius))
    return Pattern(board, seats, turn, last, frozenset(f for f, sign in signs.items() if sign == "_"))


@settings(max_examples=200)
@given(patterns())
def test_a_pattern_reads_back_from_one_line_from_rows_and_from_its_drawing(pattern):
    for text in (str(pattern), str(pattern).replace("/", "\n"), drawn(pattern)):
        assert read_pattern(text, pattern.board.radius) == pattern


@given(patterns())
def test_a_board_reads_back_from_lists(pattern):
    labels = {token: token.name.lower() for token in Token} | {Token.FACE_DOWN: "monkeys"}
    text = "\n".join(
        f"{name}: {' '.join(map(str, pattern.board.fields_of(t)))}" for t, name in labels.items()
    )
    assert read_pattern(text, pattern.board.radius).board == pattern.board


@given(RADII, st.data())
def test_a_move_reads_back(radius, data):
    field = st.sampled_from(fields(radius))
    move = data.draw(jumps(radius) | st.builds(Escape, field, st.none() | field) | st.just(Pass()))
    assert read_move(str(move), radius) == move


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
    *("greys", "monkeys", "siwe", "yr", "1", "2", "7", "9" * 5000, "²", "İ", "\0", "\ud800", "```"),
    *"\n\n\n   ==:;,./#\"'[]()-@_…",
]
TYPED = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join)


@settings(max_examples=500)
@given(TYPED, st.sampled_from(["", f"{START} ", f"{START}\n", "rules ", "round players=2\n"]))
def test_any_text_is_read_or_refused_in_both_languages(text, opening):
    readers = (
        lambda typed: read_pattern(typed, LAYOUT),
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
