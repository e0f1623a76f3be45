"""The compiled search and the table of distances, against a breadth-first search in the model."""

import random
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import pytest
from small_boards import random_rules

from malpy.board.tokens import Token
from malpy.checker.question import Question
from malpy.kernel import distance_building, distances, ways_back
from malpy.kernel.distance_building import built_table
from malpy.kernel.distances import numbering
from malpy.kernel.ways_back import WaysBack
from malpy.model import moving
from malpy.model.position import Last, Pattern, Position, usual_seats
from malpy.notation.rule_files import load_rules
from malpy.reach import asking, plan
from malpy.reach.methods import compiled
from malpy.reach.possible import possible
from malpy.support.budget import Budget, OutOfBudgetError
from support import slow_beyond, table

SEATS = usual_seats(2)
SIX_GREYS = "x..x/.m.../..x.m./m..@.x./.m..../x..m./.mx. players=2"


def first_reached(rules):
    """The fewest moves to each face-down position with two monkeys or more, turn and last move included."""
    bare = rules.layout.bare_board()
    boards = (
        dict.fromkeys(each, Token.FACE_DOWN)
        for each in combinations(rules.start_fields, rules.monkeys_placed(2))
    )
    lengths = {Position(bare.put_all(board), SEATS): 0 for board in boards}
    waiting = list(lengths)
    for now in waiting:
        for after in (moving.after(now, move) for move in moving.legal_moves(now, rules)):
            if after not in lengths and len(after.board.monkeys()) >= 2:
                lengths[after] = lengths[now] + 1
                waiting.append(after)
    return lengths


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """For tables only, so that nothing is compiled again."""
    folder = tmp_path / "distances"
    folder.mkdir()
    monkeypatch.setattr(distances.TABLES, "_kind", str(folder))
    numbering.cache_clear()
    monkeypatch.setattr(NUMBERS, "table", None)
    return folder


@pytest.fixture
def kernel_only(monkeypatch):
    monkeypatch.setattr(plan, "_STEPS_BEFORE_THE_KERNEL", -(10**6))
    monkeypatch.setattr(plan, "_PASSES", ())


def assert_shortest_lengths(rules, lengths, chance, count):
    for end in chance.sample(list(lengths), min(len(lengths), count)):
        turn, last = chance.choice([None, end.turn]), chance.choice([None, None, end.last])
        pattern = Pattern(end.board, SEATS, turn, last)
        answer = possible(pattern, rules, shortest=True, timeout=600)
        # With the greys of the position, a game that ends in a win would be no shorter: colours are free.
        due = min(
            length for each, length in lengths.items() if each.board == end.board and pattern.matches(each)
        )
        if not answer.game.end.board.count(Token.RED) or not answer.game.end.board.count(Token.YELLOW):
            assert len(answer.game.moves) <= due
        else:
            assert len(answer.game.moves) == due, pattern
        assert answer.shortest


@pytest.mark.parametrize("seed", slow_beyond(8, 300))
def test_lengths_on_drawn_boards(seed, kernel_only, own_cache, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(compiled, "_STEPS_BEFORE_BUILDING", chance.choice([-1, 10**6]))
    monkeypatch.setattr(ways_back, "_FEW_BOARDS", chance.choice([-1, 20_000]))
    monkeypatch.setattr(ways_back, "_FEWEST_SLOTS", chance.choice([8, 30_000]))
    lengths = {}
    while len(lengths) < 30:
        rules = random_rules(chance, chance.randint(8, 11), 2)
        lengths = first_reached(rules)
    assert_shortest_lengths(rules, lengths, chance, 25)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"undo_ban": "same-monkey", "stuck": "pass"}], ids=str)
def test_lengths_on_tiny(settings, kernel_only):
    rules = load_rules("tiny", **settings)
    assert_shortest_lengths(rules, first_reached(rules), random.Random(0), 1500)


@pytest.mark.parametrize(
    "rules",
    [
        "standard",
        pytest.param("wide", marks=pytest.mark.slow),
        pytest.param("standard radius=6", marks=pytest.mark.slow),
    ],
)
def test_the_kernel_agrees_with_the_search_in_python(rules, monkeypatch):
    rules, chance = load_rules(rules), random.Random(1)
    for moves in (4, 5, 6, 7):
        now = Position(
            rules.layout.bare_board().put_all(dict.fromkeys(rules.start_fields, Token.FACE_DOWN)), SEATS
        )
        for _ in range(moves):
            now = moving.after(now, chance.choice(moving.legal_moves(now, rules)))
        asked = replace(now, last=Last.NONE).board
        lengths = set()
        for steps in (-(10**6), 10**6):
            monkeypatch.setattr(plan, "_STEPS_BEFORE_THE_KERNEL", steps)
            answer = possible(Pattern(asked, SEATS), rules, shortest=True, timeout=600)
            lengths.add((answer.shortest, len(answer.game.moves)))
        assert len(lengths) == 1
        assert answer.shortest


def test_a_board_with_greys_is_proved_for_every_number_of_players_at_once(monkeypatch):
    begun = []
    monkeypatch.setattr(ways_back, "WaysBack", lambda *arguments: begun.append(1) or WaysBack(*arguments))
    answer = possible(SIX_GREYS.split()[0], shortest=True, timeout=600)
    assert (answer.shortest, len(answer.game.moves), len(begun)) == (True, 10, 1)


def test_what_was_only_found_is_not_called_shortest():
    board, length = table("distances.tsv")[-1]
    found = possible(board + " players=2")
    answer = asking.answer(Question(found.rules, found.position), Budget(steps=20_000), shortest=True)
    assert not answer.shortest
    assert 10 <= answer.lower_bound < int(length) <= len(answer.game.moves)


@pytest.mark.slow
@pytest.mark.parametrize(("board", "length"), table("distances.tsv"))
def test_distances_computed_elsewhere(board, length):
    answer = possible(board, shortest=True, timeout=900)
    assert (answer.shortest, len(answer.game.moves)) == (True, int(length))


NUMBERS = numbering(load_rules("tiny").layout, 4)


def whole_table():
    return bytes(built_table(NUMBERS, Budget()).distances)


def test_a_build_that_is_stopped_goes_on_from_there(own_cache, monkeypatch):
    monkeypatch.setattr(distance_building, "_ENTRIES_A_STEP", 50)
    due, stops = whole_table(), 0
    distances.TABLES.remove(NUMBERS.name)
    NUMBERS.table = None
    while not NUMBERS.saved_table():
        try:
            built_table(NUMBERS, Budget(steps=2))
        except OutOfBudgetError:
            stops += 1
            assert list(own_cache.iterdir()) == [distances.TABLES.path_of(f"{NUMBERS.name}.draft")]
        assert stops < 100
    assert stops > 2
    assert bytes(NUMBERS.saved_table().distances) == due
    assert list(own_cache.iterdir()) == [distances.TABLES.path_of(NUMBERS.name)]


def test_a_damaged_table_or_draft_is_built_again(own_cache):
    due = whole_table()
    NUMBERS.table = None
    path = distances.TABLES.path_of(NUMBERS.name)
    spoilt = bytes([9]) + path.read_bytes()[1:-5] + bytes([9]) + path.read_bytes()[-4:]
    path.write_bytes(spoilt)
    distances.TABLES.path_of(f"{NUMBERS.name}.draft").write_bytes(bytes(8) + spoilt)
    assert NUMBERS.saved_table() is None
    assert whole_table() == due


def test_a_table_that_cannot_be_saved_is_still_used(own_cache):
    own_cache.rmdir()
    own_cache.touch()
    assert whole_table() == bytes(NUMBERS.saved_table().distances)


def test_other_start_fields_or_monkeys_have_another_table():
    others = [numbering(load_rules("tiny", start="ring").layout, 4), numbering(NUMBERS.layout, 6)]
    assert len({each.name for each in (NUMBERS, *others)}) == 3
    assert numbering(load_rules("wide").layout, 12) is None


def test_a_plain_question_and_an_easy_shortest_game_load_no_compiler():
    code = (
        f"import sys; from malpy import possible; possible({SIX_GREYS!r}); "
        "assert possible('..../..mmm/.m..m./.m.@.m./.m..m./.mmm./....', shortest=True).shortest; "
        "print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "numba" not in loaded.split()


def test_a_table_that_is_there_gives_a_shortest_game_by_itself(own_cache, monkeypatch):
    rules = load_rules("tiny")
    found = possible("mm./..../..@m./m.../... players=2 turn=2", rules, shortest=True)
    built_table(numbering(rules.layout, 4), Budget())
    monkeypatch.setattr(plan, "to_decide", lambda *_, **__: [])
    monkeypatch.setattr(plan, "shorten", lambda *_: None)
    looked_up = possible(found.position, rules, shortest=True)
    assert (looked_up.shortest, looked_up.lower_bound) == (True, found.lower_bound)
