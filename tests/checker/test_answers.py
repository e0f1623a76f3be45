"""What `check` says of each kind of answer, and of each part of one."""

import copy
import io
import itertools
import json
import random

import pytest

from malpy.checker import answers, reading
from malpy.checker.answers import check
from malpy.checker.certificate import Certificate, Closure, sealed
from malpy.checker.question import Question
from malpy.conditions.reading import read_condition
from malpy.model.rules import named_rules
from malpy.notation.given import as_position
from malpy.reach.find import find
from malpy.reach.possible import possible
from malpy.support import files
from malpy.support.errors import InputError
from support import DATA, DEAD, START, run

SAMPLES = DATA / "formats"
OLD = list(map(json.loads, (SAMPLES / "answers-1.jsonl").read_text().splitlines()))
NEW = list(map(json.loads, (SAMPLES / "answers-2.jsonl").read_text().splitlines()))
LONG_GAME = OLD[4]
RED_CANNOT_WIN, NEVER, APART, NOT_WITHIN, NO_LOOP, NONE_DEAD, IS_DEAD, WITHIN = NEW
VOIDED = "tiny start=c2,d3 monkeys=1 repetition=2"


def verdict_on(data):
    (result,) = check(data).answers
    return result.valid, result.why.key.removeprefix("check.")


def swapped(data, **changes):
    """In the answer and in its certificate alike, with a digest to match."""
    return data | changes | {"certificate": sealed(data["certificate"] | changes)}


def test_answers_stored_in_format_2_stay_valid():
    result = check(SAMPLES / "answers-2.jsonl")
    assert [answer.valid for answer in result.answers] == [True] * 8


def test_answers_stored_in_format_3_stay_valid():
    assert check(SAMPLES / "answers-3.jsonl").valid


def test_an_old_certificate_for_the_usual_draw_is_reported_as_such():
    result = run("check", SAMPLES / "answers-1-usual-draw.jsonl")
    assert (result.code, "usual draw" in result.out, "seats=ybgpw" in result.out) == (3, True, True)
    old = json.loads((SAMPLES / "answers-1-usual-draw.jsonl").read_text())
    assert verdict_on(swapped(old, position=old["position"] + " seats=rybgp"))[0] is True


def test_what_was_not_confirmed_is_named():
    boastful = LONG_GAME | {"nearest": [{}], "note": "x"}
    result = run("check", "-", "--json", stdin=json.dumps(boastful))
    (said,) = result.json["answers"]
    assert (result.code, said["confirmed"]) == (0, ["verdict", "game", "completed"])
    assert said["unconfirmed"] == ["nearest", "note"]
    assert "Not confirmed: nearest" in run("check", "-", stdin=json.dumps(boastful)).out
    assert check(OLD[0]).answers[0].unconfirmed == ("reasons",)


def test_a_game_that_is_called_shortest_is_held_against_a_shorter_one():
    found = possible(where="players == 2 and count(monkeys & rim) >= 3", shortest=True).to_json()
    assert {"shortest", "lower_bound"} <= set(check(found).answers[0].confirmed)
    easier = found | {"where": "players == 2 and count(monkeys & rim) >= 2"}
    assert verdict_on(easier) == verdict_on(easier | {"shortest": False}) == (False, "shorter_game")


def test_a_no_within_some_moves_is_solved_afresh():
    assert verdict_on(NOT_WITHIN) == (True, "good_within")
    assert "lower_bound" in check(NOT_WITHIN | {"lower_bound": NOT_WITHIN["within"] + 1}).answers[0].confirmed
    assert "lower_bound" in check(NOT_WITHIN | {"lower_bound": 99}).answers[0].unconfirmed
    assert verdict_on(NOT_WITHIN | {"within": 12}) == (False, "shorter_game")


def test_a_length_that_the_time_is_too_short_for_stays_unconfirmed():
    (no,) = check(NOT_WITHIN, timeout=1e-6).answers
    (yes,) = check(LONG_GAME | {"shortest": True}, timeout=1e-6).answers
    assert (no.valid, yes.valid, "shortest" in yes.unconfirmed) == (None, True, True)
    assert "--timeout" in yes.why.text()


def test_a_bound_is_confirmed_by_counting_or_refuted_by_the_game():
    assert "lower_bound" in check(LONG_GAME | {"lower_bound": 6}).answers[0].confirmed
    assert verdict_on(LONG_GAME | {"lower_bound": 17}) == (False, "bound_too_high")
    assert "shortest" in check(possible(START, shortest=True).to_json()).answers[0].confirmed


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (NO_LOOP | {"certificate": None}, "no_certificate"),
        (IS_DEAD | {"certificate": None}, "no_certificate"),
    ],
)
def test_a_verdict_that_rests_on_something_unconfirmed_exits_3(data, why):
    assert verdict_on(data) == (None, why)
    assert run("check", "-", stdin=json.dumps(data)).code == 3


@pytest.mark.parametrize(
    ("data", "changes", "resealed_fault"),
    [
        (RED_CANNOT_WIN, {"where": "count(red) == 1"}, "reaches_wanted"),
        (RED_CANNOT_WIN, {"from": f"{START} players=2 turn=1 last=none"}, "misses_start"),
        (NEVER, {"where": "players == 2 and escapes == 0"}, "position_left"),
        (APART, {"from": APART["position"] + " players=2 turn=1 last=none"}, "lists_start"),
    ],
)
def test_a_swapped_condition_or_start_is_rejected(data, changes, resealed_fault):
    assert verdict_on(data | changes) == (False, f"other_{next(iter(changes))}")
    assert verdict_on(swapped(data, **changes)) == (False, resealed_fault)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"where": "a2 in grey"}, "condition_fails"),
        ({"within": 0}, "too_long"),
        ({"from": f"{START} players=2 turn=2"}, "starts_elsewhere"),
        ({"from": f"{START} players=2 seats=yr"}, "starts_elsewhere"),
        ({"from": f"{DEAD} players=2"}, "starts_elsewhere"),
    ],
)
def test_a_yes_is_held_to_its_question(changes, fault):
    assert verdict_on(WITHIN | changes) == (False, fault)


def test_a_game_from_a_start_is_no_game_from_a_set_up():
    resumed = possible(start=f"{DEAD} players=2", where="turn == 2").to_json()
    assert (verdict_on(resumed)[0], verdict_on(resumed | {"from": None})) == (True, (False, "illegal_game"))


def test_a_set_closed_forwards_may_leave_out_only_what_is_not_wanted():
    (closure,) = RED_CANNOT_WIN["certificate"]["closures"]
    cut = sealed(RED_CANNOT_WIN["certificate"] | {"closures": [closure | {"boards": [], "least": {"m": 3}}]})
    assert verdict_on(RED_CANNOT_WIN | {"certificate": cut}) == (False, "below_least")


@pytest.mark.parametrize("goal", ["win", "stalemate", "loop", "dead"])
def test_a_game_of_find_must_end_as_was_asked(goal):
    found = find(goal, VOIDED).to_json()
    assert verdict_on(found)[0] is True
    for other in {"win", "stalemate", "loop", "dead"} - {goal}:
        assert verdict_on(found | {"goal": other, "certificate": None})[0] is False


@pytest.mark.parametrize(("goal", "fault"), [("loop", "has_loop"), ("dead", "may_be_dead")])
def test_a_set_with_a_loop_or_a_dead_board_does_not_rule_them_out(goal, fault):
    rules = find("loop", "tiny start=a1,c2 monkeys=1 greys=0 undo_ban=off").rules
    listed = ["m../..../.m@../..../...", "m../..../..@m./..../..."]
    closure = NO_LOOP["certificate"]["closures"][0] | {"boards": listed, "colours": ""}
    forged = swapped(NO_LOOP, goal=goal, rules=rules.to_json())
    forged["certificate"] = sealed(forged["certificate"] | {"closures": [closure]})
    assert verdict_on(forged) == (False, fault)


def test_a_dead_position_cannot_be_swapped_for_a_live_one():
    assert verdict_on(IS_DEAD | {"position": f"{START} players=2"}) == (False, "not_its_certificate")


def test_a_certificate_is_checked_alone():
    certificates = [each["certificate"] for each in (RED_CANNOT_WIN, NO_LOOP, OLD[3])]
    assert [check(each).valid for each in certificates] == [True] * 3


def test_running_out_of_time_confirms_nothing():
    assert check(NEVER, timeout=1e-6).answers[0].why.key == "check.out_of_time"


FEW = [OLD[0], OLD[3], OLD[0] | {"reasons": [{"text": "żółć"}]}]
LAYOUTS = {
    "lines": "# answers\n```json\n" + "\n".join(json.dumps(a, ensure_ascii=False) for a in FEW) + "\n```",
    "one line": json.dumps(FEW, ensure_ascii=False),
    "indented": json.dumps(FEW, indent=2).replace("\n", "\r\n"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("encoding", "chunk"), [("utf-8", 7), ("utf-16", 101), ("utf-8-sig", 4096)])
def test_answers_are_found_wherever_the_chunks_are_cut(layout, encoding, chunk, monkeypatch):
    monkeypatch.setattr(files, "_CHUNK", chunk)
    text = LAYOUTS[layout]
    found = [
        each
        for some in reading.saved_values(files.streamed_text(io.BytesIO(text.encode(encoding))))
        for each in some
    ]
    assert [json.loads(each.text) for each in found] == FEW
    assert all(text.splitlines()[each.line - 1].lstrip(" [").startswith("{") for each in found)


def test_each_answer_is_limited_and_the_file_is_not(monkeypatch):
    line = json.dumps(OLD[0]) + "\n"
    monkeypatch.setattr(reading, "ANSWER_LIMIT", 2048)
    assert len(check(line * 5).answers) == 5
    with pytest.raises(InputError, match=r"line 2: .*2 KiB"):
        check(line + json.dumps(OLD[0] | {"note": "x" * 2048}))


def test_a_list_that_is_cut_short_is_refused():
    with pytest.raises(InputError, match="never closed"):
        check(json.dumps(FEW)[:-1])


def test_workers_give_the_same_findings_in_order(monkeypatch):
    monkeypatch.setattr(answers, "_WORTH_A_WORKER", 100)
    monkeypatch.setattr(files, "_CHUNK", 2000)
    text, told = "\n".join(map(json.dumps, [*OLD, OLD[0] | {"position": START}])), []
    together = check(text, jobs=2, progress=lambda done, total: told.append(done))
    assert together == check(text, jobs=1)
    assert (together.valid, told[-1]) == (False, len(text) + 1)


ODD = [None, True, 0, 7, -1, "", "m", "none", "a1", "won", [], [""], [[]], [2], {}, {"m": 1}, {"": 1}]


@pytest.mark.parametrize("original", NEW, ids=range(len(NEW)))
def test_an_odd_value_in_any_place_raises_only_our_errors(original):
    chance, outcomes = random.Random(0), set()
    for _ in range(25):
        spoiled = holder = copy.deepcopy(original)
        key = chance.choice([*holder, *["certificate"] * len(holder) * bool(original["certificate"])])
        while isinstance(holder[key], dict | list) and holder[key] and chance.random() < 0.85:
            holder = holder[key]
            key = chance.choice(
                [*holder, *["closures"] * 9 * ("closures" in holder)]
                if isinstance(holder, dict)
                else range(len(holder))
            )
        holder[key] = chance.choice(ODD)
        if isinstance(spoiled["certificate"], dict):
            spoiled["certificate"] = sealed(spoiled["certificate"])
        try:
            outcomes.add(check(spoiled).valid)
        except InputError:
            outcomes.add("refused")
    assert outcomes & {False, "refused"}


@pytest.mark.parametrize(
    ("start", "boards", "where", "valid"),
    [
        ("@.y.r..", ["@.m.r.."], "won", True),
        ("@.y.r..", ["@.m.r.."], "stuck", False),
        ("@y..r..", ["@m..r.."], "won(red) and turn == 1", True),
        ("@y..r..", ["@m..r.."], "won", False),
        ("@y..r..", ["@m..r.."], "won(yellow)", False),
        ("@y..r.y", ["@m..r.m"], "won(red)", False),  # the round goes on after yellow's first escape
        ("@r..y..", ["@r..m.."], "won(red)", False),
        ("@..yr..", ["@..mr.."], "won(red)", False),
        ("@.y.r..", ["@m..r.."], "won(red)", False),
    ],
)
def test_a_set_closed_under_jumps_rules_out_only_the_win_of_those_shut_in(start, boards, where, valid):
    rules = named_rules().changed(board="@ s s s s . .", monkeys=2)
    closure = Closure((2,), (), tuple(boards), colours="r", direction="jumps")
    question = Question(rules, None, read_condition(where, rules), as_position(start, rules))
    certificate = Certificate.of(question, closures=(closure,))
    assert check(certificate.to_json()).valid is valid


def test_an_endless_line_that_is_no_json_is_refused_at_once():
    with pytest.raises(InputError, match="not whole JSON"):
        list(reading.saved_values(itertools.repeat("y" * 100)))
