import ast
import dataclasses
import inspect
import os
import pickle
import pkgutil
import subprocess
import sys
from functools import reduce
from importlib import import_module
from unittest import mock

import pytest

import malpy.model
from malpy import specification
from malpy.board.field import DIRECTIONS, hexagon
from malpy.board.tokens import Token
from malpy.model import moving
from malpy.model.enforcement import ENFORCERS, enforces
from malpy.model.game import Game
from malpy.model.history import History
from malpy.model.move import Pass
from malpy.model.rules import named_rules
from malpy.model.view import view
from malpy.notation.given import as_move, as_pattern
from malpy.notation.records import read_record
from malpy.refereeing.records import referee
from malpy.support.errors import IllegalMoveError, InputError
from support import FACE_DOWN, ROOT, START, position

MODULES = [
    import_module(f"malpy.model.{module.name}") for module in pkgutil.iter_modules(malpy.model.__path__)
]
STANDARD = named_rules()


def a_game(rules=STANDARD, moves="b2-b5 b3-out+a1"):
    return Game(rules, position(START), tuple(as_move(move, rules) for move in moves.split()))


def test_every_dataclass_is_frozen():
    classes = {kind for module in MODULES for _, kind in inspect.getmembers(module, dataclasses.is_dataclass)}
    assert len(classes) > 15
    assert [kind for kind in classes if not kind.__dataclass_params__.frozen] == []


def test_values_are_hashable_and_survive_pickling():
    game = a_game(STANDARD.changed(repetition=3, start=list(map(str, STANDARD.start_fields))))
    hidden = referee(read_record(f"{FACE_DOWN}\nb2-b5")).match
    for value in (
        game,
        game.match,
        game.end.pattern(),
        view(game.match, 1),
        hidden,
        read_record(game.record),
    ):
        copy = pickle.loads(pickle.dumps(value))
        assert (copy, hash(copy)) == (value, hash(value))


def test_playing_leaves_the_old_values_as_they_were():
    match = a_game(STANDARD.changed(repetition=3), "b2-b5").match
    before = pickle.loads(pickle.dumps(match))
    assert len({match.play(move) for move in match.legal_steps()}) == len(match.legal_steps())
    assert match == before


def test_a_board_cannot_be_changed_in_place():
    board = position(START).board
    corner = hexagon(3).field_named("a1")
    with pytest.raises(TypeError):
        board[corner] = Token.GREY
    assert board.put(corner, Token.GREY).lift(corner) == board != board.put(corner, Token.GREY)
    assert (str(board), repr(board), len(board)) == (START, f"<Board {START}>", 13)


def test_boards_that_differ_seldom_share_a_hash():
    board = position(START).board
    assert len({hash(board.put(field, Token.GREY)) for field in board.free_fields()}) == 24


def test_a_history_tells_apart_more_things_than_it_has_buckets():
    history = reduce(History.add, map(str, [*range(600), 7]), History())
    assert [n for n in range(601) if history.count(str(n)) != 1] == [7, 600]


def test_the_forest_is_called_out():
    assert str(hexagon(3).field_named("d7").step(DIRECTIONS[0])) == "out"


def test_a_round_counts_repetitions_in_another_process_too():
    match = a_game(STANDARD.changed(repetition=2), "b2-b5 f4-f1 b5-b2 f1-f4 b2-b5").match
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).state)"
    environment = {**os.environ, "PYTHONHASHSEED": "12345"}
    said = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(match), env=environment)
    assert said.strip() == b"repeated"


def test_errors_and_reasons_survive_pickling():
    with pytest.raises(IllegalMoveError) as illegal:
        moving.play(position(START), Pass(), STANDARD)
    with pytest.raises(InputError) as malformed:
        STANDARD.changed(start=["z9"])
    for error in (illegal.value, malformed.value):
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), copy.text("pl")) == (type(error), str(error), error.text("pl"))
    assert pickle.loads(pickle.dumps(illegal.value)).rule == "turn"
    assert pickle.loads(pickle.dumps(illegal.value.reason)) == illegal.value.reason


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_model_rests_on_the_standard_library_alone():
    below = ["support/errors.py", "support/messages/__init__.py", "specification.py"]
    files = [
        *(ROOT / "malpy/board").glob("*.py"),
        *(ROOT / "malpy/conditions").glob("*.py"),
        *(ROOT / "malpy/model").glob("*.py"),
        *(ROOT / "malpy" / file for file in below),
    ]
    imported = {tuple(name.split(".")[:2]) for file in files for name in imports_of(file)}
    foreign = {name for name in imported if name[0] not in sys.stdlib_module_names}
    assert foreign == {
        ("malpy", part) for part in ("board", "conditions", "model", "support", "specification")
    }


def test_the_umpire_shares_no_code_with_the_model():
    assert {
        name.split(".")[0] for name in imports_of(ROOT / "proofs/model/_umpire.py")
    } <= sys.stdlib_module_names


def test_enforces_registers_a_function_and_leaves_it_as_it_is():
    with mock.patch.dict(ENFORCERS, clear=True):
        assert enforces("jump", "box")(len) is len
        assert dict(ENFORCERS) == {"jump": [len], "box": [len]}


def test_every_rule_has_a_function_that_enforces_it():
    assert {rule for rule, functions in ENFORCERS.items() if all(map(callable, functions))} == set(
        specification.rules()
    )


@pytest.mark.parametrize("radius", [2, 3, 6])
def test_the_twelve_symmetries_keep_neighbours_together(radius):
    def apart(one, other):
        return max(abs(one.r - other.r), abs(one.q - other.q), abs(one.r + one.q - other.r - other.q))

    found, board = hexagon(radius).symmetries, hexagon(radius).fields
    assert len({tuple(symmetry.values()) for symmetry in found}) == len(found) == 12
    assert tuple(found[0].values()) == board
    for symmetry in found:
        assert sorted(symmetry.values()) == list(board)
        assert all(apart(symmetry[board[0]], symmetry[field]) == apart(board[0], field) for field in board)


@pytest.mark.parametrize(
    ("text", "fits"),
    [
        (START, True),
        (f"{FACE_DOWN} players=2 turn=1 last=none", True),
        (START.replace("y", "_").replace("..../", "____/"), True),
        (f"{START} turn=2", False),
        (f"{START} last=out", False),
        (f"{START} seats=yr", False),
        (f"{START} players=3", False),
        (START.replace("y", "x"), False),
        (START.replace("y", "."), False),
        (START.replace("@", "m"), False),
        ("m" + START[1:], False),
    ],
)
def test_what_a_pattern_matches(text, fits):
    pattern = as_pattern(text, STANDARD)
    assert pattern.matches(position(START)) is fits
    assert as_pattern(str(pattern), STANDARD) == pattern
