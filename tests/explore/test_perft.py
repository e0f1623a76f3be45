import random
import subprocess
import sys
from dataclasses import replace
from itertools import islice, product

import pytest
from house import HOUSES, house_rules
from small_boards import POND, any_value, random_rules

from malpy.board.tokens import Token
from malpy.explore.perft import counts_in_model, perft
from malpy.kernel.sequences import count_sequences
from malpy.model.position import Position, usual_seats
from malpy.model.round import Round
from malpy.notation.rule_files import load_rules
from malpy.support.budget import Budget
from malpy.support.errors import InputError
from support import DEAD, FACE_DOWN, START, STUCK_BY_BAN, position, run, slow_beyond, table

ROWS = table("perft.tsv")


def by_recursion(now, depth):
    moves = now.legal_moves()
    return len(moves) if depth == 1 else sum(by_recursion(now.play(move), depth - 1) for move in moves)


def in_kernel(root, length):
    firsts = root.legal_moves()
    return count_sequences(root.position, root.rules, firsts, length, jobs=2, budget=Budget())


@pytest.mark.parametrize(("text", "setting", "counts"), ROWS, ids=range(len(ROWS)))
def test_the_table_of_counts(text, setting, counts):
    result = run("perft", text, 3, "--set", setting, "--json")
    assert (result.code, result.json["counts"]) == (0, [int(count) for count in counts.split()[:3]])


@pytest.mark.parametrize(
    ("text", "grey_fields", "counts"),
    [
        ("...rr./yr.yy.y/..@.@y./.....yr/.r...r", "any", (192, 30946, 4352648)),
        (".x...y/..x.r../.y@x@x./.r.x..x/...r.y", "any", (48, 1965, 69612)),
        ("....../..y.y../.x@.@../yy...rr/.ryrxr", "rim", (126, 13626, 1289765)),
    ],
)
def test_counts_on_a_drawn_board(text, grey_fields, counts):
    rules = load_rules(board=POND, grey_fields=grey_fields)
    assert sum(in_kernel(Round(rules, position(text + " players=2", rules)), 3)) == counts[-1]
    assert perft(text + " players=2", rules, depth=2).counts == counts[:2]


@pytest.mark.parametrize("name", HOUSES)
def test_counts_under_rules_of_ones_own(name):
    rules = house_rules(name)
    for text, counts in HOUSES[name]["perft"].items():
        assert list(perft(text, rules, depth=len(counts)).counts) == counts
        assert sum(in_kernel(Round(rules, position(text, rules)), len(counts))) == counts[-1]


def test_the_position_that_was_taken_is_printed():
    for call in (("perft", START.split()[0], 1), ("solve", START.split()[0], "--depth", 1)):
        assert "players=2 turn=1 last=none" in run(*call).out


def test_a_line_of_sixteen_fields():
    rules = load_rules(board="s s s s" + " ." * 11 + " @", monkeys=2)
    root = Round(rules, position("..........rryxy@ players=2", rules))
    assert sum(in_kernel(root, 3)) == by_recursion(root, 3) > 0


def test_what_the_count_assumes_is_named():
    assert run("perft", START, 1, "--json").json["assumptions"] == []
    assert "repetition=2, earlier moves" in run("perft", START, 1, "--set", "repetition=2").out
    result = run("perft", START, 1, "--set", "repetition=2", "--json").json
    assert (result["seats"], len(result["assumptions"])) == ("ry", 1)


@pytest.mark.slow
def test_five_moves_from_the_start():
    text, _, counts = ROWS[0]
    assert perft(text, depth=5).counts == tuple(map(int, counts.split()))


def test_divide_shares_out_the_last_count():
    result = run("perft", START, 2, "--divide", "--json").json
    now = Round(load_rules(), position(START))
    assert result["divide"] == {str(move): len(now.play(move).legal_moves()) for move in now.legal_moves()}
    assert f"  b2-b5 {result['divide']['b2-b5']}\n" in run("perft", START, 2, "--divide").out


def test_a_shallow_count_loads_no_compiler():
    code = (
        f"import sys; from malpy.explore.perft import perft; perft({START!r}, depth=2); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numba", "numpy"} & set(loaded.split())


def crowded_round(chance):
    """A few tokens close together under odd rules, so that wins, passes and repetitions come soon."""
    rules = load_rules(
        radius=chance.randint(2, 6),
        monkeys=chance.choice([1, 2]),
        greys=chance.choice([0, 1, 2, 10]),
        grey_fields=any_value(chance, "grey_fields"),
        grey_after_win=chance.random() < 0.5,
        undo_ban=any_value(chance, "undo_ban"),
        stuck=any_value(chance, "stuck"),
        repetition=chance.choice([0, 2, 2, 3]),
    )
    if chance.random() < 0.6:
        rules = random_rules(chance, chance.choice([9, 14, 30, 127]), 2, repetition=rules.repetition)
    seats = usual_seats(chance.choice([2, 2, 3]))
    tokens = [*seats, *chance.choices([*seats, Token.GREY, Token.WHITE], k=chance.randint(0, 2))]
    board = rules.layout.bare_board()
    middle = chance.choice(board.free_fields())
    near = sorted(board.free_fields(), key=lambda f: abs(f.r - middle.r) + abs(f.q - middle.q))
    placed = dict(zip(chance.sample(near[:9], len(tokens)), tokens, strict=True))
    now = Round(rules, Position(board.put_all(placed), seats))
    if chance.random() < 0.5 and now.legal_moves():
        return Round(rules, now.play(chance.choice(now.legal_moves())).position)
    return now


@pytest.mark.parametrize("seed", slow_beyond(30, 80))
def test_the_kernel_counts_as_the_model_does(seed):
    root = crowded_round(random.Random(seed))
    for length, shares in enumerate(islice(counts_in_model(root, root.legal_moves()), 11), 2):
        assert in_kernel(root, length) == shares
        if sum(shares) > 300:
            break


@pytest.mark.parametrize("ban", ["exact", "same-monkey", "off"])
@pytest.mark.parametrize("repetition", [0, 2, 3])
@pytest.mark.parametrize("text", [STUCK_BY_BAN, DEAD])
def test_passing_and_repetition(text, ban, repetition):
    rules = load_rules(stuck="pass", undo_ban=ban, repetition=repetition)
    root = Round(rules, position(text))
    expected = by_recursion(root, 5)
    assert perft(text, rules, depth=5).counts[-1] == sum(in_kernel(root, 5)) == expected


def test_a_finished_round_has_no_sequences():
    assert perft(STUCK_BY_BAN, depth=100).counts == (0,) * 100
    assert perft("..../.rr../....../...@.../....../...../.... players=2", depth=2).counts == (0, 0)


def test_face_down_counts_while_nobody_can_win():
    assert perft(FACE_DOWN, depth=4).counts == perft(START, depth=4).counts
    with pytest.raises(InputError, match="Past depth 5"):
        perft(FACE_DOWN, depth=9, timeout=1)


def test_face_down_counts_hold_under_every_colouring():
    chance, answered, refused = random.Random(1), 0, 0
    for _ in range(60):
        rules = load_rules("tiny", greys=chance.choice([0, 1, 10]), grey_after_win=chance.random() < 0.5)
        rules = rules.changed(repetition=chance.choice([0, 2]), undo_ban=chance.choice(["exact", "off"]))
        board, monkeys = rules.layout.bare_board(), chance.randint(2, 4)
        tokens = [Token.FACE_DOWN] * monkeys + [Token.GREY] * min(rules.greys, 4 - monkeys)
        places = chance.sample(board.free_fields(), len(tokens))
        hidden = Position(board.put_all(dict(zip(places, tokens, strict=True))), usual_seats(2))
        try:
            counts = perft(hidden, rules, depth=chance.randint(1, 3)).counts
        except InputError:
            refused += 1
            continue
        answered += 1
        for colours in product(hidden.seats, repeat=monkeys):
            if all(1 <= colours.count(colour) <= 2 for colour in hidden.seats):
                coloured = hidden.board.put_all(dict(zip(places, colours, strict=False)))
                assert perft(replace(hidden, board=coloured), rules, depth=len(counts)).counts == counts
    assert min(answered, refused) >= 10


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((START, 0), "from 1 to 100"),
        ((START, 101), "from 1 to 100"),
        ((START, "deep"), "number"),
        ((START, 2, "--jobs", 0), "jobs"),
        (("mmm/.x../..@../..../... players=2", 1, "--rules", "tiny"), "depend on the colours"),
        (("mmm/mm../..@../..../... players=2", 1, "--rules", "tiny"), "fit no colouring"),
    ],
)
def test_bad_calls_are_refused(arguments, said):
    result = run("perft", *arguments)
    assert result.code == 2
    assert said in result.err


def test_running_out_of_time_keeps_the_finished_depths():
    result = run("perft", START, 9, "--timeout", 0.001, "--json")
    assert (result.code, result.json["complete"]) == (3, False)
    assert result.json["counts"][:2] == [24, 1992]
