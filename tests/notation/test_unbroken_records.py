"""A record is one game under one rule set: no move is lost or smuggled in, and no rules ignored."""

import pytest

from malpy.notation.given import as_pattern
from malpy.notation.rule_files import load_rules
from malpy.refereeing.replay import replay, replay_all
from malpy.support.errors import InputError
from support import FACE_DOWN, START, run

S = f"{START} players=2"
PLACED = "r@b2 y@b3 r@b4 y@c2 r@d2 y@c5 r@d6 y@e2 r@f2 y@e5 r@f4 y@f3"


def records(text):
    return [each.strip().replace("⏎", "\n") for each in text.replace("\n", "¦").split("¦") if each.strip()]


@pytest.mark.parametrize("label", ["Move # {}:", "Ruch # {}", "Turn # {}:", "{}.", "({})", "Move {}:\n"])
def test_a_numbered_move_is_played(label):
    result = replay(f"{S}\n{label.format(1)} b2-b5\n{label.format(2)} b5-b2")
    assert (result.legal, result.moves, str(result.move)) == (False, 2, "b5-b2")


@pytest.mark.parametrize(
    "moves",
    records("""
        Ola # b2-b5 ¦ Move 1 # b2-b5 ¦ 1. # b2-b5 ¦ Game # 1: b2-b5 ¦ b2-b5⏎Jan # f4 to f1
        Red: b2-b5⏎Red: f4-f1 ¦ Ola: b2-b5⏎Ola: f4-f1 ¦ Red:⏎b2-b5⏎Red:⏎f4-f1 ¦ Player 2: b2-b5
        b2-b5 (red)⏎f4-f1 (red) ¦ Ola: b2-b5⏎Jan: f4-f1⏎Jan: b5-d5 ¦ Blue: b2-b5
        1. b2-b5⏎4. b5-d5 ¦ 1. b2-b5 3. f4-f1 ¦ Move 1: b2-b5⏎Move 3: f4-f1 ¦ 2. b2-b5⏎1. f4-f1
        1. b2-b5⏎1. f4-f1 ¦ 1,b2-b5⏎3,f4-f1 ¦ 1. b2-b5 f4-f1⏎4. f2-out+a1 ¦ Move 1:⏎b2-b5⏎Move 3:⏎f4-f1
        b2-b5⏎(⏎f2-f5⏎)⏎b5-b2 ¦ b2-b5⏎{⏎f2-f5⏎}⏎b5-b2 ¦ b2-b5⏎[⏎f2-f5⏎]⏎b5-b2 ¦ b2-b5 (⏎f2-f5⏎) b5-b2
        b2-b5⏎(f2-f5⏎f4-f1)⏎b5-b2 ¦ b2-b5⏎/*⏎f2-f5⏎*/⏎b5-b2 ¦ b2-b5⏎<!--⏎f2-f5⏎-->⏎b5-b2 ¦ (⏎f2-f5⏎)⏎b2-b5
        b2-b5⏎Variation:⏎f2-f5⏎Main line:⏎b5-b2 ¦ Variation:⏎f2-f5 ¦ b2-b5⏎Or:⏎f2-f5 ¦ b2-b5⏎Wariant: f2-f5
        b2-b5⏎; f2-f5⏎b5-b2 ¦ b2-b5⏎;f2-f5 ¦ ; f2-f5⏎b2-b5 ¦ b2-b5 (f2-f5) b5-b2 ¦ b2-b5 {f2-f5} b5-b2
        b2-b5⏎[f2-f5]⏎b5-b2 ¦ b2-b5⏎Side line: f2-f5 ¦ b2-b5⏎Jan could have played⏎f2-f5 ¦ b2-b5 (2. f2-f5)
        b2-b5⏎(2. f2-f5)⏎b5-b2 ¦ b2-b5⏎(Jan: f2-f5)⏎b5-b2 ¦ b2-b5⏎% f2-f5 ¦ b2-b5⏎-- f2-f5 ¦ b2-b5⏎undo
        b2-b5⏎Then Jan escaped. ¦ b2-b5⏎Cofamy ten ruch. ¦ Last move:⏎b2-b5
        b2-b5⏎> f2-f5⏎b5-b2 ¦ b2-b5⏎...⏎b5-d5 ¦ b2-b5⏎(two moves missing)⏎b5-d5 ¦ b2-b5⏎Branch:⏎f2-f5
    """),
)
def test_what_is_not_one_unbroken_game_is_refused(moves):
    with pytest.raises(InputError, match=r"line \d"):
        replay(f"{S}\n{moves}")


@pytest.mark.parametrize(
    "moves",
    records("""
        1. b2-b5 f4-f1⏎2. f2-out+a1 ¦ 1. b2-b5 f4-f1⏎3. f2-out+a1 ¦ 1. b2-b5 f4-f1 2. f2-out+a1
        1. b2-b5⏎1... f4-f1⏎2. f2-out+a1 ¦ 12. b2-b5⏎13. f4-f1⏎14. f2-out+a1 ¦ 2 b2-b5⏎⏎4 f4-f1⏎5 f2-out+a1
        1. Ola: b2-b5⏎1. Jan: f4-f1⏎2. Ola: f2-out+a1 ¦ Ola:⏎b2-b5⏎Jan:⏎f4-f1⏎Ola:⏎f2-out+a1
        Yellow: b2-b5⏎Red: f4-f1⏎Yellow: f2-out+a1 ¦ Red:⏎b2-b5⏎Yellow:⏎f4-f1⏎Red:⏎f2-out+a1
        1) b2-b5 :(⏎2) f4-f1 :)⏎3) f2-out+a1 ¦ (A long and⏎happy evening)⏎b2-b5 f4-f1 f2-out+a1
        > b2-b5⏎> f4-f1⏎f2-out+a1 ¦ Solution:⏎Ola: b2-b5⏎Jan: f4-f1⏎Ola: f2-out+a1
        Step 1: b2-b5⏎Step 2: f4-f1⏎Step 3: f2-out+a1 ¦ b2-b5 # or f2-f5⏎f4-f1 # 2: b5-b2⏎f2-out+a1
    """),
)
def test_one_game_is_read_however_it_is_numbered_and_signed(moves):
    result = replay(f"{S}\n{moves}")
    assert (result.legal, result.moves) == (True, 3)


def test_numbers_after_a_placement_begin_at_its_first_move():
    assert replay(f"{PLACED}\n1. b2-b5").legal
    assert replay(f"{PLACED}\n13. b2-b5").legal
    with pytest.raises(InputError, match="number 3, where 1 is due"):
        replay(f"{PLACED}\n\n\n3. b2-b5")


def test_a_spreadsheet_may_have_an_empty_first_column():
    assert replay(f";{S}\n;b2-b5\n;f4-f1").moves == 2


@pytest.mark.parametrize(
    ("text", "seats"),
    [
        ("rules tiny\ny@b2 r@b3 y@d2 r@d3", "yr"),
        ("rules tiny\nYellow: m@b2\nRed: m@b3\nYellow: m@d2\nRed: m@d3", "yr"),
        ("rules tiny\nYellow to move\nm@b2 m@b3 m@d2 m@d3", "yr"),
        ("round players=6\nw@b2 p@b3 g@b4 b@c2 y@c5 r@d2", "wpgbyr"),
        (f"round players=2\n{PLACED.replace('r@', 'm@').replace('y@', 'm@')}\nf4-f1 f2-out=y+a1", "yr"),
        (f"{FACE_DOWN}\nBlue: b2-b5\nRed: f4-f1", "bry"),
        (f"{FACE_DOWN} last=none turn=yellow\nb2-b5", "yr"),
    ],
)
def test_a_draw_that_is_left_out_is_taken_from_the_record(text, seats):
    result = replay(text)
    assert (result.legal, "".join(result.position.seats)) == (True, seats)
    assert replay(result.record).position == result.position


def test_a_player_count_that_is_left_out_is_taken_from_the_record():
    assert replay(f"{FACE_DOWN}\nOla: b2-b5\nJan: f4-f1\nEwa: b5-d5\nOla: d5-b5").position.players == 3
    assert replay(f"{FACE_DOWN}\nf4-f1 f2-out+d1 d2-out").legal


@pytest.mark.parametrize(
    "title",
    records("""
        Crazy variant ¦ Szalony wariant ¦ House rules ¦ Zasady domowe ¦ No undo ban ¦ Bez zakazu cofania
        With 8 greys ¦ First to 3 bananas ¦ Tiny board ¦ Variant: crazy ¦ Round 1 (crazy) ¦ #crazy
        Passing allowed ¦ Standard rules but crazy ¦ Second edition ¦ Best of five ¦ Można cofać
    """),
)
def test_a_line_about_other_rules_is_refused(title):
    for text in (f"{title}\n{S}\nb2-b5", f"{S}\nb2-b5\n{title}", f"{title}\nmalpy-record 1\n{S}"):
        with pytest.raises(InputError):
            replay(text)
    with pytest.raises(InputError):
        as_pattern(f"{title}\n{S}", load_rules())


def test_a_line_about_the_rules_in_force_is_a_title():
    crazy = "malpy-record 1\nrules standard crazy=true\nround players=2\n"
    assert replay(f"Crazy variant\n{crazy}").legal
    assert replay("Szalony wariant\nround players=2", "standard crazy=true").legal
    assert replay(f"Standard rules\n{S}").legal
    assert len(replay_all(f"malpy-record 1\n{S}\nb2-b5\nCrazy variant\n{crazy}")) == 2
    with pytest.raises(InputError, match="line 5"):
        replay_all(f"{crazy}r@b2\nCrazy variant\nmalpy-record 1\n{S}")


def test_what_bears_on_a_record_is_read_above_its_header_too():
    assert replay("rules tiny\nmalpy-record 1\nround players=2").rules == load_rules("tiny")
    assert replay(f"3 players\nmalpy-record 1\n{FACE_DOWN}").position.players == 3
    two = f"malpy-record 1\n{FACE_DOWN}\nb2-b5\n3 players\nmalpy-record 1\n{FACE_DOWN}"
    assert [each.position.players for each in replay_all(two)] == [2, 3]
    with pytest.raises(InputError, match="Moves need a position"):
        replay(f"b2-b5\nmalpy-record 1\n{S}")


@pytest.mark.parametrize("command", ["moves", "replay"])
@pytest.mark.parametrize("lang", ["en", "pl"])
def test_a_pasted_result_counts_only_under_its_own_rules(command, lang):
    printed = run("moves", S, "--set", "undo_ban=off", "--lang", lang).out
    ran = run(command, "-", stdin=printed)
    assert (ran.code, "standard undo_ban=off" in ran.err) == (2, True)
    assert run(command, "-", "--set", "undo_ban=off", stdin=printed).code == 0


def test_an_address_with_a_part_that_has_a_meaning_is_refused():
    with pytest.raises(InputError, match="part “rules”"):
        as_pattern(f"http://host/?position={START}&rules=wide", load_rules())


def test_a_record_saved_face_down_shows_no_colour_until_it_escapes(tmp_path):
    assert run("replay", f"{S} b2-b5 f4-f1 f2-out+a1", "--face-down", "--save", tmp_path / "fd.txt").code == 0
    saved = (tmp_path / "fd.txt").read_text()
    assert saved.splitlines()[-2:] == [f"{FACE_DOWN} players=2", "b2-b5 f4-f1 f2-out=r+a1"]
    assert replay(saved).legal


def test_a_single_move_is_ruled_on_only_for_the_player_to_move():
    assert run("moves", f"{S} turn=yellow", "Yellow: b2-b5").code == 0
    assert run("moves", f"{S} seats=ry", "Yellow: b2-b5").code == 2
