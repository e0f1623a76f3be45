"""Text that carries meaning is read or refused, and whatever is skipped is named."""

import random
import re
from urllib.parse import urlencode

import pytest

from malpy.model import moving
from malpy.model.move import Jump
from malpy.notation.given import as_pattern
from malpy.notation.records import read_record
from malpy.notation.rows import drawn
from malpy.notation.rule_files import load_rules
from malpy.refereeing.records import referee
from malpy.refereeing.replay import replay, replay_all
from malpy.support.errors import InputError
from support import DEAD, FACE_DOWN, START, position, run

RULES = load_rules()
PLACEMENT = "r@b2 y@b3 r@b4 y@c2 r@d2 y@c5 r@d6 y@e2 r@f2 y@e5 r@f4 y@f3"
RED_WINS = "xr../xxxx./xxxx../...@.../....../.y.y./....\na2-out"


def ways(text):
    return [way.strip().replace("⏎", "\n") for way in text.replace("\n", "¦").split("¦") if way.strip()]


def turn_said(way):
    by_seat, by_colour = re.search("2|two|Second|drug", way), re.search("(?i)yellow|żółt", way)
    return " ".join(["turn=2"] * bool(by_seat) + ["turn=yellow"] * bool(by_colour))


MOVES_READ = ways("""
    red: {a}-{b} ¦ czerwony: {a}-{b} ¦ Ola: {a}-{b} ¦ Ola {a}-{b} ¦ Ola - {a}-{b} ¦ 1. Ola Nowak: {a}{b}
    Łucja (red): {a} → {b} ¦ z {a} na {b} ¦ from {a} to {b} ¦ #1 {a}-{b} ¦ {a} to {b} ¦ Player 1: {a}-{b}
    Then red jumped from {a} to {b}. ¦ Ola skacze z {a} na {b}. ¦ Gracz 1: {a}-{b} ¦ Move 1: {a}-{b}
    Ruch 1 – {a}–{b} ¦ Turn 1: {a}-{b} ¦ [12:30] Ola: {a}-{b} ¦ 25.12.2026, 12:30 - Ola: {a}-{b} ¦ {a}-{b}!
    1. {a}-{b}?! ¦ {a}-{b} 1-0 ¦ {a}-{b} ½-½ ¦ {a}-{b} (Ola) ¦ {a}-{b} {{good}} ¦ {a}-{b} :) ¦ **{a}-{b}**
    | 1 | Ola | {a}-{b} | ¦ 1,Ola,{a}-{b} ¦ 1;red;{a}-{b} ¦ • {a}-{b} ¦ {a}-{b} 🙂 ¦ {a}-{b} #nice ¦ {a}-{b}#
    Red plays {a}-{b} ¦ Moves: {a}-{b} ¦ The red monkey jumps from {a} to {b} ¦ {a}-{b} - Ola ¦ 1... {a}-{b}
    Potem Ola zagrała {a}-{b} ¦ P1: {a}-{b} ¦ Red to move: {a}-{b} ¦ _{a}-{b}_ ¦ (1) {a}-{b}
""")
MOVES_REFUSED = ways("""
    #{a}-{b} ¦ $ {a}-{b} ¦ not {a}-{b} ¦ Ola did not play {a}-{b} ¦ Cofam {a}-{b} ¦ ~~{a}-{b}~~ ¦ // {a}-{b}
    I think that we went on with {a}-{b} after tea. ¦ {a}x{b} ¦ {a}/{b} ¦ {a} {b} or so ¦ move{a}-{b}
    The monkey on {a} ended up on {b}. ¦ Małpa z pola {a} wylądowała na polu {b}. ¦ Was {a}-{b} the best?
    Ola won with {a}-{b}. ¦ {a} ¦ Note: {a} went to {b} ¦ Round 1: {a}-{b} ¦ {a}-{b} is legal.
    move={a}-{b} ¦ {a[0]} {a[1]} to {b[0]} {b[1]} ¦ {a[1]}{a[0]}-{b[1]}{b[0]} ¦ {a}:{b} ¦ Better was {a}-{b}
    {a}⏎{b} ¦ <{a}-{b}> ¦ Rules: {a}-{b} ¦ Winner: {a}-{b} or not ¦ Mamy {a} i {b}: ¦ {a}, {b}
    [Move "{a}-{b}"]
""")
THREE_PLAYERS = ways("""
    3 players ¦ Three players. ¦ 3 graczy ¦ Liczba graczy: 3 ¦ Gracze: 3 ¦ gracze=3 ¦ players 3
    Players - 3 ¦ Number of players: three ¦ A 3-player game ¦ Puzzle for three players
    Gra dla trzech graczy ¦ 3 osoby ¦ Gra trzyosobowa ¦ gra 3-osobowa ¦ Graliśmy we troje. ¦ Gramy w trójkę
    Is it possible with 3 players? ¦ Players⏎3 ¦ Gracze:⏎3 graczy ¦ (3 players) ¦ [Players "3"]
    **Players:** 3 ¦ __Gracze__: 3
    **3 players** ¦ Players: Ola, Jan and Ewa ¦ Gracze: Ola (czerwony), Jan, Ewa ¦ The three of us played
    Było nas troje ¦ 3-ch graczy ¦ Player count = 3 ¦ Puzzle 4, 3 players ¦ There are three players.
    Trzej gracze ¦ dla 3 osób ¦ 3players ¦ Puzzle #4 (3 players)
""")
SECOND_TURN = ways("""
    Turn 2 ¦ turn: 2 ¦ Tura: 2 ¦ Player 2 to move ¦ Seat 2 to play. ¦ Player two's turn
    Second player to move ¦ Yellow to move ¦ It's yellow's turn. ¦ To move: 2: yellow ¦ Na ruchu: 2
    Na ruchu⏎2: żółty ¦ Ruch żółtego ¦ na ruchu gracz 2 ¦ Kolej na żółtego ¦ Tura drugiego gracza
    Żółty na ruchu ¦ Ruch ma żółty ¦ Teraz żółty ¦ Next: yellow ¦ Player #2 to move ¦ turn=yellow
    Yellow moves next ¦ 2nd player's turn ¦ Yellow to play and win
""")
LAST_JUMP = ways("""
    Last move: {a}-{b} ¦ Ostatni ruch: {a}-{b} ¦ last {a}{b} ¦ The last move was from {a} to {b}.
    Ostatni skok to z {a} na {b} ¦ Previous move - {a} → {b} ¦ Last move⏎{a}-{b} ¦ {a}-{b} was the last move
    Position after {a}-{b} ¦ last_move={a}-{b} ¦ (last jump {a} {b}) ¦ Ostatnio: {a}–{b}
""")
WORDS_REFUSED = ways("""
    2-6 players ¦ 2 to 6 players ¦ 2 or 3 players ¦ not 3 players ¦ At least three players
    od 2 do 6 graczy ¦ 3 plyers ¦ 3 gracy ¦ 3p ¦ Two players have left ¦ 7 players ¦ Seven players
    players: many ¦ #players=3 ¦ #3 players ¦ players: 2-6 ¦ We were four. ¦ 3 kids ¦ Players x3
    3 happy players ¦ III graczy ¦ 3 os. ¦ Ola to move ¦ Ola's turn ¦ Kolej Oli ¦ Ola na ruchu ¦ Turn 9
    My turn ¦ Player 2 ¦ It is not yellow's turn ¦ Ola just played b2-b5 ¦ After b2-b5 ¦ po b2-b5
    The last move was a strange one ¦ Last move: d6-out+a1 ¦ A monkey has just escaped ¦ b5 may not go back
    Ola thinks that gracze=3 or so ¦ Last move: not b2-b5
""")
TITLES = ways("""
    Puzzle 3 ¦ Mate in 2 ¦ How to play ¦ Player 1: Ola ¦ Ola vs Jan ¦ Zaczyna Ola ¦ Who wins?
    Club night, v2 ¦ 25.12.2026 18:30 ¦ Game 3 of 5 ¦ Players club 2026 ¦ Kolejna zagadka ¦ #puzzle
    Zadanie #7 ¦ ----- ¦ Red: Anna, yellow: Jan ¦ Friday's game ¦ A hard one ¦ Ten układ jest trudny
    Time to play! ¦ Move 12
""")


@pytest.mark.parametrize("way", MOVES_READ)
def test_a_move_is_read_however_it_is_told(way):
    result = replay(f"{START} players=2\n{way.format(a='f4', b='f1')}")
    assert (result.legal, result.moves, str(result.position.last), result.warnings) == (True, 1, "f4-f1", ())


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Ola: b2-b5, Jan: f4-f1", "f4-f1"),
        ("1. b2-b5! f4-f1?!\n1-0", "f4-f1"),
        ("red: b2-b5\nyellow: f4 f1", "f4-f1"),
        ("b2-b5\nTime for tea.\nf4-f1", "f4-f1"),
        ("b2-b5\nYellow escapes from b3 and puts a grey on a1.", "out"),
        ("b2-b5\nŻółty: z b3 do lasu, siwa na a1", "out"),
    ],
)
def test_two_moves_are_both_read(text, last):
    result = replay(f"{START}\n{text}")
    assert (result.legal, result.moves, str(result.position.last)) == (True, 2, last)


def test_an_illegal_move_in_any_wording_at_any_place_is_never_called_legal():
    chance = random.Random(0)
    for way in (MOVES_READ + MOVES_REFUSED) * 2:
        now, lines = position(START), []
        for _ in range(chance.randrange(5)):
            move = chance.choice(moving.legal_moves(now, RULES))
            now = moving.after(now, move)
            lines.append(str(move))
        opening = chance.choice([[START], drawn(position(START)).split("\n"), ["round players=2", PLACEMENT]])
        lines = [*opening, *lines, *chance.choice([[], ["Koniec."], ["0-1"]])]
        origin = chance.choice(RULES.layout.fields)
        step = Jump(origin, chance.choice([f for f in RULES.layout.fields if f.steps_to(origin) == 1]))
        assert referee(read_record("\n".join(lines))).refusal is None
        lines.insert(chance.randint(0, len(lines)), way.format(a=str(step.origin), b=str(step.landing)))
        try:
            assert not replay("\n".join(lines)).legal, lines
        except InputError as error:
            assert "line" in str(error), lines  # noqa: PT017 - either outcome is right


def test_a_last_move_or_a_player_count_beside_a_position_is_never_lost():
    chance = random.Random(1)
    forms = [FACE_DOWN, FACE_DOWN.replace("/", "\n"), "monkeys: b2 b3 b4", run("moves", FACE_DOWN).out]
    layouts = ["{way}\n{board}", "{board}\n{way}", "{board} {way}", "{way}: {board}", "{board}   {way}"]
    for way in (THREE_PLAYERS + LAST_JUMP) * 4:
        a, b = map(str, chance.sample(RULES.layout.fields, 2))
        text = chance.choice(layouts).format(way=way.format(a=a, b=b), board=chance.choice(forms))
        try:
            read = as_pattern(text, RULES)
        except InputError:
            continue
        assert str(read.last) == f"{a}-{b}" if way in LAST_JUMP else read.players == 3, text


@pytest.mark.parametrize(
    ("way", "words"),
    [
        *((way, "players=3") for way in THREE_PLAYERS),
        *((way, turn_said(way)) for way in SECOND_TURN),
        *((way.format(a="b2", b="b5"), "last=b2-b5") for way in LAST_JUMP),
        ("Last move: an escape", "last=out"),
        ("Ostatni ruch: nie było", "last=none"),
        ("3 players, blue to move, last move b2-b5", "players=3 turn=blue last=b2-b5"),
        ("Seats: yellow, red\nRed to move", "players=2 turn=2 seats=yr"),
        ("Three players. Turn 2.", "players=3 turn=2"),
        ("seats=ry", "players=2 seats=ry"),
    ],
)
def test_words_are_read_as_people_say_them(way, words):
    for text in (f"{way}\n{FACE_DOWN}", f"{FACE_DOWN}\n{way}".replace("/", "\n")):
        assert str(as_pattern(text, RULES)) == f"{FACE_DOWN} {words}"


@pytest.mark.parametrize("way", WORDS_REFUSED)
def test_what_names_something_and_cannot_be_read_is_refused(way):
    with pytest.raises(InputError, match="line 1"):
        as_pattern(f"{way}\n{FACE_DOWN}", RULES)
    with pytest.raises(InputError, match="line 2"):
        replay(f"{FACE_DOWN}\n{way}\nf4-f1")


@pytest.mark.parametrize("title", TITLES)
def test_a_skipped_line_is_named(title):
    notes = []
    assert str(as_pattern(f"# a comment\n{title}\n{START}", RULES, notes.append)) == START
    result = replay(f"# a comment\n{title}\n{START} players=2\nf4-f1")
    assert result.legal
    assert (
        list(map(str, notes)) == list(map(str, result.warnings)) == [f"Note: line 2 was skipped: “{title}”"]
    )


@pytest.mark.parametrize(
    "closing",
    ways("""
        Ola won. ¦ Wygrała Ola. ¦ Koniec. ¦ Winner: Ola ¦ 1-0 ¦ 1/2-1/2 ¦ Player 1 wins! ¦ Wygrał gracz 1 ¦ gg
        Red won in 7 moves. ¦ The end ¦ Round 1 was won by Ola. ¦ Ola won on turn 12 ¦ Wynik: 1:0 ¦ Koniec
    """),
)
def test_closing_words_are_skipped(closing):
    ran = run("replay", "-", stdin=f"{RED_WINS}\n{closing}")
    assert (ran.code, f"“{closing}”" in ran.err, "Read: 1 move." in ran.out) == (0, True, True)


@pytest.mark.parametrize(
    "heading", ["Round {}", "Runda {}:", "== Partia {} ==", "**Round {}** (Ola starts)", "Round {}⏎2 players"]
)
@pytest.mark.parametrize("line", ["round players=2 seats=ry\n", ""])
def test_a_heading_begins_one_round(heading, line):
    text = "".join(f"{heading.format(n)}\n{line}{RED_WINS}\n" for n in (1, 2)).replace("⏎", "\n")
    result = replay(text)
    assert (result.legal, result.champion, result.moves) == (True, "r", 2)


@pytest.mark.parametrize(
    "opening", ["", "malpy-record 1\n", "Game 1\n2 players\nRound 1\n", "rules standard\n"]
)
def test_each_record_in_a_file_gets_a_result_and_the_worst_is_the_exit_code(opening):
    legal, illegal = f"{opening}{START}\nf4-f1\n", f"{opening}{START}\nb2-b5 f4-f3\n"
    ran = run("replay", "-", "--json", stdin=legal + illegal + legal)
    assert ran.code == 1
    assert [(each["legal"], each["moves"]) for each in ran.json_lines] == [(True, 1), (False, 2), (True, 1)]
    assert run("replay", "-", stdin=legal + legal).code == 0
    assert [result.legal for result in replay_all(illegal + legal)] == [False, True]


def test_an_unreadable_record_does_not_hide_the_others():
    records = [f"malpy-record 1\n{START}\n{move}\n" for move in ("f4-f11", "f4-f1")]
    ran = run("replay", "-", "--json", stdin="".join(records))
    assert (ran.code, "f11" in ran.json_lines[0]["error"], ran.json_lines[1]["legal"]) == (2, True, True)


def test_what_precedes_the_header_is_passed_over():
    ran = run(
        "replay", "-", stdin=f"Can b2 escape with 3 players?\nRound 1\nmalpy-record 1\n{START} players=2"
    )
    assert (ran.code, ran.err) == (0, "")


@pytest.mark.parametrize("lang", ["en", "pl"])
@pytest.mark.parametrize("margin", [str, str.strip, "> {}".format])
@pytest.mark.parametrize(
    "call",
    [
        ("moves",),
        ("moves", "b2-b4"),
        ("perft", 1, "--divide"),
        ("solve", "--depth", 1),
        ("graph",),
        ("possible",),
    ],
    ids=str,
)
def test_our_output_is_passed_over_but_not_what_is_added_to_it(call, margin, lang, monkeypatch):
    monkeypatch.setattr("malpy.cli.progress._SECONDS_BETWEEN_LINES", float("inf"))  # compiling may be slow
    printed = run(call[0], f"{DEAD} players=2", *call[1:], "--lang", lang)
    lines = [margin(line) for line in (printed.err + printed.out).split("\n")]
    notes = []
    assert as_pattern("\n".join(lines), RULES, notes.append).board == position(DEAD).board
    result = replay("\n".join(lines))
    assert (result.legal, result.position.board, notes) == (True, position(DEAD).board, [])
    assert bool(result.moves) == (call[0] == "possible")
    for at in (-1, -2):
        assert run("replay", "-", stdin="\n".join([*lines[:at], margin("Move a1 to a2"), *lines[at:]])).code


def test_a_record_may_be_followed_by_its_ruling():
    record = f"{drawn(position(START))}\nb2-b5\nf4-f1\n"
    assert replay(record + run("replay", record).out) == replay(record)


def test_the_pages_address_is_its_position():
    text = f"{START} players=2 last=b5-b2"
    address = f"http://127.0.0.1:8000/?{urlencode({'lang': 'pl', 'position': text, 'zoom': 2})}#board"
    notes = []
    assert str(as_pattern(address, RULES, notes.append)) == text
    assert list(map(str, notes)) == ["Note: the part “zoom” of the address was skipped."]
    assert run("replay", f"http://host/?{urlencode({'record': RED_WINS})}", "--json").json["moves"] == 1


def test_a_turn_among_the_moves_is_compared_with_the_game():
    opening = f"{START} players=2 seats=ry\nTurn 1\nb2-b5\n"
    assert replay(f"{opening}Turn 2\nf4-f1\nTurn 3\nf2-out+a1\nYellow to move").warnings == ()
    with pytest.raises(InputError, match="line 5: f4-f1 is given to red"):
        replay(f"{opening}Red to move\nf4-f1")
    with pytest.raises(InputError, match="gives the turn to seat 2"):
        replay(f"{opening}f4-f1\nPlayer 2 to move.")


def test_a_skipped_part_of_an_address_is_named_in_a_later_record_too():
    address = f"http://host/?{urlencode({'position': f'{START} players=2', 'zoom': 2})}"
    results = replay_all(f"malpy-record 1\n{address}\n" * 2)
    assert [len(each.warnings) for each in results] == [1, 1]
