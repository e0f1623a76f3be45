import json
import os
import subprocess
from functools import cache

import pytest
from drawn_boards import DRAWN
from house import HOUSES, house_rules
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from malpy import specification, strategies
from malpy.board.field import fields_between
from malpy.interop.vectors.vectors import SOUGHT_CORNERS, vectors
from malpy.model.moving import legal_moves, moment_of
from malpy.model.rows import open_rows
from malpy.notation.given import as_move
from malpy.notation.rule_files import load_rules
from malpy.reach.possible import possible
from malpy.refereeing.moves import moves
from malpy.refereeing.replay import replay
from malpy.schemas import schema
from malpy.support.dice import Dice
from support import DATA, MALPY, position, run

VALIDATOR = Draft202012Validator(schema("vectors"))


@cache
def lines(name="standard", **changes):
    return [json.loads(line) for line in vectors(load_rules(name, **changes)).lines()]


def showing(corner, kind, **changes):
    found = [v for v in lines(**changes)[1:] if corner in v["corners"] and v["kind"] == kind]
    assert found
    return found


def assert_true_to_the_referee(file):
    """Reads the vectors from their text alone, and puts each to `replay`."""
    header, *cases = file
    rules = load_rules(**header["rules"])
    assert header["count"] == len(cases) == len({vector["id"] for vector in cases})
    for vector in cases:
        kind = vector["kind"]
        if kind == "moves":
            legal = legal_moves(position(vector["position"], rules), rules)
            assert vector["moves"] == sorted(map(str, legal))
            continue
        ruling = replay(as_record(vector), rules).to_json()
        assert [reason["rule"] for reason in ruling["reasons"]] == (
            [vector["rule"]] if "rule" in vector else []
        )
        if kind == "play":
            board, *words = ruling["position"].split()
            assert board == vector["board"]
            assert {f"turn={vector['turn']}", f"last={vector['last']}"} <= set(words)
            assert ruling["result"]["winner"] == vector["winner"]
        if kind == "game":
            assert ruling["result"] == vector["result"]
            assert position(ruling["position"], rules) == position(vector["end"], rules)


def as_record(vector):
    if "rounds" not in vector:
        return f"{vector['position']}\n{vector['move']}"
    return "\n".join(
        f"round seats={each['seats']}\n{' '.join(each['placement'] + each['moves'])}"
        for each in vector["rounds"]
    )


def test_the_standard_vectors_are_true_and_fit_their_schema():
    assert_true_to_the_referee(lines())
    for line in lines()[::7]:
        VALIDATOR.validate(line)


@pytest.mark.parametrize("name", ["vectors-1.jsonl", "vectors-2.jsonl"])
def test_a_stored_file_still_fits_and_is_still_true(name):
    stored = [json.loads(line) for line in (DATA / "formats" / name).read_text().splitlines()]
    assert {line["kind"] for line in stored} == {line["kind"] for line in lines()}
    for line in stored:
        VALIDATOR.validate(line)
    assert_true_to_the_referee(stored)


def test_every_rule_is_tagged_and_every_sought_corner_shown():
    header, *cases = lines()
    assert {tag for vector in cases for tag in vector["tags"]} == set(specification.rules())
    assert {corner for vector in cases for corner in vector["corners"]} >= set(SOUGHT_CORNERS)
    assert header["untagged"] == header["not_found"] == []


def test_what_the_settings_rule_out_is_named_and_not_faked():
    result = run("vectors", "--rules", "tiny")
    assert result.json_lines[0]["untagged"] == ["ownerless"]
    assert result.json_lines[0]["not_found"] == ["ownerless-last-monkey", "last-grey"]
    assert "ownerless-last-monkey, last-grey" in result.err


def test_a_row_runs_through_the_stone():
    for vector in showing("row-through-the-stone", "play"):
        jump = as_move(vector["move"], load_rules())
        assert "stone" in vector["tags"]
        assert "out" in vector["move"] or load_rules().layout.stones[0] in fields_between(
            jump.origin, jump.landing
        )


def test_a_grey_at_the_edge_is_refused():
    assert {vector["rule"] for vector in showing("grey-at-the-edge", "refused")} == {"grey-stays"}


def test_a_monkey_can_escape_in_two_directions():
    for vector in showing("escape-in-two-directions", "play"):
        origin = as_move(vector["move"], load_rules()).origin
        taken = moment_of(position(vector["position"])).taken
        rows = open_rows(origin.outline, origin.bit, taken, with_steps=False)
        assert sum(not row.landing for row in rows) >= 2


def test_the_jump_before_an_escape_is_taken_back():
    played = [v["rounds"][-1]["moves"] for v in lines() if v["kind"] == "game"]
    before_escapes = {game[n] for game in played for n in range(len(game) - 1) if "out" in game[n + 1]}
    for vector in showing("ban-after-an-escape", "play"):
        assert "last=out" in vector["position"]
        assert "-".join(vector["move"].split("-")[::-1]) in before_escapes


def test_the_last_ownerless_monkey_brings_a_grey_and_no_win():
    for vector in showing("ownerless-last-monkey", "play"):
        (ownerless,) = set("rybgpw") - set(vector["position"].split("seats=")[1])
        assert ownerless not in vector["board"]
        assert ("+" in vector["move"], vector["winner"]) == (True, None)


def test_the_tenth_grey_comes_and_an_eleventh_does_not():
    assert {vector["board"].count("x") for vector in showing("last-grey", "play")} == {10}
    for vector in showing("empty-box", "play", grey_after_win=True):
        assert (vector["board"].count("x"), vector["move"][-3:]) == (10, "out")


def test_a_round_is_stuck_by_the_ban_alone():
    for vector in showing("stuck-by-the-ban-alone", "moves"):
        assert vector["moves"] == []
        assert len(moves(vector["position"], load_rules(undo_ban="off")).jumps) == 1


def test_a_pass_a_repetition_and_a_rotating_start_are_shown_where_the_rules_have_them():
    file = lines("tiny", stuck="pass", repetition=3, next_starter="rotate", crazy=True)
    assert_true_to_the_referee(file)
    games = [vector for vector in file if vector["kind"] == "game"]
    assert any(vector.get("last") == "pass" for vector in file)
    assert any(game["result"]["state"] == "repeated" for game in games)
    assert any(len({each["seats"] for each in game["rounds"]}) > 1 for game in games)
    assert all("m" in vector["remembered"] for vector in file if vector["kind"] == "view")


@pytest.mark.parametrize("name", [name for name in DRAWN if name != "pond"])
def test_vectors_carry_a_drawn_board_and_are_true_on_it(name):
    file = [json.loads(line) for line in vectors(DRAWN[name]).lines()]
    assert (file[0]["rules"]["board"], file[0]["rules"]["radius"]) == (DRAWN[name].board, None)
    assert_true_to_the_referee(file)
    for line in file[::5]:
        VALIDATOR.validate(line)
    game = next(vector for vector in file if vector["kind"] == "game")
    assert replay(game["record"]).rules == DRAWN[name]


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(
            name, marks=() if name in ("not your own", "greys keep away", "two jumps") else pytest.mark.slow
        )
        for name in HOUSES
    ],
)
def test_vectors_carry_rules_of_the_users_own_and_show_each_at_work(name):
    rules = house_rules(name, "tiny_rules")
    header, *cases = file = [json.loads(line) for line in vectors(rules).lines()]
    assert load_rules(**header["rules"]) == rules
    assert_true_to_the_referee(file)
    for line in file[::9]:
        VALIDATOR.validate(line)
    for own in rules.own_rules:
        tagged = [vector for vector in cases if own.id in vector["tags"]]
        other = {"rules": rules.without(own.id).to_json(), "count": len(tagged)}
        with pytest.raises(AssertionError):
            assert_true_to_the_referee([other, *tagged])
    corners = {corner for vector in cases for corner in vector["corners"]}
    assert ({"chain", "chain-too-long", "chain-that-turns-back"} <= corners) == (rules.chain > 1)


def winners_of(vector):
    rounds = vector["rounds"]
    parts = (
        replay(as_record({"rounds": rounds[: n + 1]}), load_rules(crazy=True)) for n in range(len(rounds))
    )
    return [part.to_json()["result"]["winner"] for part in parts]


def test_the_matches_are_what_their_corners_say():
    for vector in showing("match-without-a-loss", "game", crazy=True):
        assert winners_of(vector) == [vector["result"]["champion"]] * 2
    longest = showing("longest-match", "game", crazy=True)
    assert [len(vector["rounds"]) for vector in longest] == [3, 4, 5, 6, 7]
    assert None not in winners_of(longest[1])
    [three] = [
        v for v in showing("round-after-a-stuck-one", "game", crazy=True) if len(v["rounds"][0]["seats"]) == 3
    ]
    assert (winners_of(three)[0], len(three["rounds"]), bool(three["result"]["champion"])) == (None, 6, True)


def test_a_gap_and_listed_grey_fields_have_corners_of_their_own():
    found = {(corner, v.kind, v.content.get("rule")) for v in vectors(DRAWN["small"]) for corner in v.corners}
    assert found >= {
        ("escape-into-a-gap", "play", None),
        ("jump-across-a-gap", "refused", "jump"),
        ("grey-off-its-fields", "refused", "grey-enters"),
    }


def test_the_positions_can_arise():
    for vector in [vector for vector in lines() if vector["kind"] == "moves"][:30:3]:
        assert possible(vector["position"], timeout=100).verdict == "possible"


def test_the_same_call_gives_the_same_bytes_and_another_seed_does_not():
    def printed(hash_seed):
        command = [*MALPY, "vectors", "--rules", "tiny", "--set", "repetition=2"]
        return subprocess.run(
            command, env=os.environ | {"PYTHONHASHSEED": hash_seed}, capture_output=True
        ).stdout

    assert printed("1") == printed("2") != b""
    assert lines("tiny")[1:] != [vector.to_json() for vector in vectors("tiny", seed=1)]


def test_the_dice_never_change():
    assert Dice("vectors", 0).shuffled(range(8)) == [6, 7, 3, 1, 4, 5, 2, 0]


def test_out_writes_the_file_and_prints_the_header(tmp_path):
    result = run("vectors", "--rules", "tiny", "--json", "--out", tmp_path / "v.jsonl")
    assert [json.loads(line) for line in (tmp_path / "v.jsonl").read_text().splitlines()] == lines("tiny")
    assert result.json == lines("tiny")[0]


@pytest.mark.parametrize("call", [("--seed", "-1"), ("--out", "no/such/folder/v.jsonl")])
def test_a_bad_call_exits_2(call):
    assert run("vectors", "--rules", "tiny", *call).code == 2


@pytest.mark.slow
@settings(max_examples=40)
@given(
    st.one_of(
        strategies.rule_sets(),
        strategies.rule_sets(board=strategies.boards()),
        strategies.house_rules("tiny"),
    )
)
def test_any_rule_set_has_true_vectors(rules):
    file = [json.loads(line) for line in vectors(rules).lines()]
    assert_true_to_the_referee(file)
    for line in file:
        VALIDATOR.validate(line)
