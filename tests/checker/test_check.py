"""Real answers pass; spoiled ones do not, even when their digest is made to match."""

import copy
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from malpy.checker import certificate
from malpy.checker.answers import check
from malpy.checker.certificate import sealed
from malpy.notation.rule_files import load_rules
from malpy.reach.possible import possible
from malpy.support.errors import InputError, MalpyError
from support import DATA, DEAD, FACE_DOWN, START, run

COUNTING = "xm.m/...../mmm.../x.x@.x./..x.../...../.x.x players=6"
CLOSED = "..../m..../...m../mm.@.mm/....m./mmmmm/.... players=2"
COMBINED = "..../mmmxm/....../m.m@..m/....../mmm.m/.... players=2"
DEAD_END = "m..m/m.m.m/m....m/...@..m/m...../mm.../...m players=2 last=d1-f1"
IMPOSSIBLE = [COUNTING, CLOSED, COMBINED, DEAD_END]


def answer(position, rules="standard"):
    return json.loads(json.dumps(possible(position, rules).to_json()))


def verdict_on(data):
    (result,) = check(data).answers
    return result.valid, result.why.key.removeprefix("check.")


def resealed(data, **changes):
    return data | {"certificate": sealed(data["certificate"] | changes)}


def forged(position, rules="standard", **closure):
    """An "impossible" with a matching digest, for whatever position."""
    data = answer(position, rules) | {"verdict": "impossible", "game": None}
    proof = {"format": 1, "position": data["position"], "rules": data["rules"], "counting": []}
    closure = {"players": [2], "closed_fields": [], "boards": []} | closure
    return data | {"certificate": sealed(proof | {"closures": [closure]})}


@pytest.mark.parametrize("position", [CLOSED, COMBINED, DEAD_END])
def test_no_part_of_a_closure_can_be_left_out(position):
    data = answer(position)
    (closure,) = data["certificate"]["closures"]
    spoiled = [
        closure | {part: closure[part][:n] + closure[part][n + 1 :]}
        for part in ("boards", "closed_fields", "players")
        for n in range(len(closure[part]))
    ]
    spoiled += [closure | {"closed_fields": [names[1:]]} for names in closure["closed_fields"]]
    assert len(spoiled) >= 2
    for each in spoiled:
        assert verdict_on(resealed(data, closures=[each]))[0] is False, each


@pytest.mark.parametrize("position", IMPOSSIBLE)
def test_even_a_harmless_edit_is_seen(position):
    data = answer(position)
    data["certificate"]["note"] = "harmless"
    assert verdict_on(data) == (False, "edited")


@pytest.mark.parametrize("position", IMPOSSIBLE)
@pytest.mark.parametrize(
    "target", [f"{START} players=2", f"{DEAD} players=2", f"{FACE_DOWN} players=6 turn=2"]
)
def test_a_certificate_cannot_be_moved_to_a_possible_position(position, target):
    moved = answer(position) | {"position": answer(target)["position"]}
    assert verdict_on(moved) == (False, "other_position")
    assert verdict_on(resealed(moved, position=moved["position"]))[0] is False


@pytest.mark.parametrize(
    ("position", "settings"),
    [(DEAD_END, {"undo_ban": "off"}), (CLOSED, {"start": "inner"}), (COUNTING, {"grey_after_win": True})],
)
def test_a_certificate_cannot_be_moved_to_rules_that_allow_the_position(position, settings):
    rules = load_rules(**settings)
    assert possible(position, rules).verdict == "possible"
    moved = answer(position) | {"rules": rules.to_json()}
    assert verdict_on(moved) == (False, "other_rules")
    assert verdict_on(resealed(moved, rules=rules.to_json()))[0] is False


ONE_JUMP = "..../..mmm/.m..m./.m.@.m./.m..m./.mmm./...."
EVERY_FIELD = [
    f"{row}{n + 1}" for row, size in zip("abcdefg", (4, 5, 6, 7, 6, 5, 4), strict=True) for n in range(size)
]


@pytest.mark.parametrize(
    ("position", "closure", "fault"),
    [
        (ONE_JUMP, {}, "not_listed"),
        (FACE_DOWN, {}, "lists_set_up"),
        (f"{ONE_JUMP} last=b2-b5", {"boards": [FACE_DOWN]}, "lists_set_up"),
        (ONE_JUMP, {"closed_fields": [EVERY_FIELD]}, "not_listed"),
        (ONE_JUMP, {"closed_fields": [[name for name in EVERY_FIELD if name != "b2"]]}, "not_closed"),
        (ONE_JUMP, {"boards": ["mmmm"]}, "bad_entry"),
        (ONE_JUMP, {"closed_fields": [["z9"]]}, "unreadable"),
        (ONE_JUMP, {"players": [2, 3]}, "player_counts"),
        ("x___/_____/______/___@___/______/_____/____", {}, "too_many_completions"),
    ],
)
def test_forged_proofs_fail_for_the_right_cause(position, closure, fault):
    assert verdict_on(forged(f"{position} players=2", **closure)) == (False, fault)


def test_excepting_every_last_move_covers_nothing():
    lasts = ",".join(["none", *(f"{a}-{b}" for b, a in (str(j).split("-") for j in _jumps(FACE_DOWN)))])
    data = forged(f"{ONE_JUMP} players=2 last=b2-b5", boards=[f"{FACE_DOWN} but={lasts}"])
    assert verdict_on(data) == (False, "not_listed")


def _jumps(position):
    return run("moves", position, "--json").json["jumps"]


def test_a_closed_set_says_nothing_of_boards_with_greys():
    (closure,) = answer(CLOSED)["certificate"]["closures"]
    with_grey = "m.../.m.m./.mmm../...@.../.x..m./.m.m./.m.m players=2"
    turned = answer("m.../.m.m./.mmm../...@.../.m..m./.m.m./.m.m players=2")["certificate"]["closures"][0]
    for each in (closure, turned):
        assert verdict_on(forged(with_grey, **each)) == (False, "not_listed")


def test_a_proof_about_the_turn_holds_for_that_turn_only():
    rules = load_rules("tiny", monkeys=1, start=["c2", "a1"], greys=0)
    data = answer("m../..../..@m./..../... players=2 turn=1", rules)
    assert (data["reasons"][0]["rule"], verdict_on(data)[0]) == ("turn", True)
    other = data["position"].replace("turn=1", "turn=2")
    assert verdict_on(resealed(data | {"position": other}, position=other))[0] is False


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda data: data["game"]["moves"].pop(), "record_differs"),
        (lambda data: data["game"]["moves"].insert(0, "a1-a3"), "illegal_game"),
        (lambda data: data["game"].update(start=data["completed"], moves=[]), "illegal_game"),
        (lambda data: data["game"].update(start=f"{FACE_DOWN} players=2"), "illegal_game"),
        (lambda data: data["game"].update(players=3), "bad_part"),
        (
            lambda data: data["game"].update(record=data["game"]["record"].rsplit(maxsplit=1)[0]),
            "record_differs",
        ),
        (lambda data: data.update(position=f"{DEAD} players=3"), "ends_elsewhere"),
        (lambda data: data.update(completed=START), "completed_differs"),
        (lambda data: data["rules"].update(greys=3), "illegal_game"),
        (lambda data: data["rules"].update(bananas=9), "unreadable"),
        (lambda data: data.update(game=None), "bad_part"),
        (lambda data: data.update(verdict="impossible"), "both"),
    ],
)
def test_a_spoiled_game_is_invalid(spoil, fault):
    data = answer(DEAD)
    spoil(data)
    assert verdict_on(data) == (False, fault)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)


@given(st.sampled_from([DEAD, DEAD_END, CLOSED]), st.data())
def test_any_json_in_any_place_raises_only_our_errors(position, data):
    original = answer(position)
    spoiled = holder = copy.deepcopy(original)
    key = data.draw(
        st.sampled_from(["rules", "position", "verdict", "game" if original["game"] else "certificate"])
    )
    while isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 3)):
        holder = holder[key]
        key = data.draw(st.sampled_from(list(holder if isinstance(holder, dict) else range(len(holder)))))
    holder[key] = data.draw(JSON)
    try:
        valid = check(spoiled).valid
    except MalpyError:
        valid = False
    assert not valid or spoiled["certificate"] == original["certificate"]


def test_a_certificate_past_the_limit_is_refused(monkeypatch):
    data = answer(COMBINED)
    monkeypatch.setattr(certificate, "BOARDS_LIMIT", 3)
    with pytest.raises(InputError, match="limit of 3 boards"):
        check(data)


def test_a_newer_format_is_named():
    with pytest.raises(InputError, match="version 4"):
        check(resealed(answer(CLOSED), format=4))


@pytest.mark.parametrize(("encoding", "indent"), [("utf-8", None), ("utf-16", 2), ("utf-8-sig", "\t")])
def test_answers_read_however_they_were_saved(encoding, indent):
    text = "\n\n".join(json.dumps(answer(position), indent=indent) for position in (DEAD, CLOSED))
    result = run("check", "-", "--json", stdin=text.replace("\n", "\r\n").encode(encoding))
    assert (result.code, result.json["valid"], len(result.json["answers"])) == (0, True, 2)


def test_the_exit_codes():
    good, unknown = answer(CLOSED), answer(CLOSED) | {"verdict": "unknown", "certificate": None}
    bad = good | {"position": START}
    for answers, code in (([good], 0), ([good, unknown], 3), ([unknown, bad], 1), ([good, {"a": 1}], 2)):
        assert run("check", "-", stdin="\n".join(map(json.dumps, answers))).code == code
    cut = run("check", "-", stdin=f"{json.dumps(good)}\n{json.dumps(good)[:-40]}")
    assert (cut.code, "line 2" in cut.err) == (2, True)


def test_the_answers_after_a_bad_line_of_a_batch_are_checked():
    batch = run("possible", "--batch", "-", "--json", "--jobs", 1, stdin=f"nonsense\n{CLOSED}\n").out
    result = run("check", "-", "--json", stdin=batch)
    assert (result.code, result.json["valid"]) == (2, None)
    assert [(each["line"], each["valid"]) for each in result.json["answers"]] == [(2, True)]
    assert result.json["errors"] == result.err.splitlines()
    assert result.err.startswith("line 1: This is no answer")
    assert check(batch.replace(CLOSED, START, 1)).valid is False
    with pytest.raises(InputError, match="line 1: This is no answer"):
        check(batch.splitlines()[0])


def test_answers_stored_in_format_1_stay_valid():
    result = check(DATA / "formats" / "answers-1.jsonl")
    assert (result.valid, len(result.answers)) == (True, 6)


def test_checking_loads_no_search_and_no_solver():
    script = "import sys; from malpy.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "check", DATA / "formats" / "answers-1.jsonl"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "malpy.checker.closure" in loaded
    assert not {"z3", "numba", "malpy.reach", "malpy.search.bitboard", "malpy.explore"} & set(loaded)
