"""The JavaScript engine of the manual, as it is and with slips that an author might make."""

import os
import shutil
from xml.etree import ElementTree

import pytest
from drawn_boards import DRAWN
from jsonschema import validate

from malpy.schemas import schema
from support import ROOT, run

EXAMPLE = ROOT / "docs" / "examples" / "engine.js"

pytestmark = pytest.mark.skipif(
    not shutil.which("node") and os.environ.get("MALPY_REQUIRE_NODE") != "1",
    reason="node is not installed; MALPY_REQUIRE_NODE=1 makes that a failure",
)
slow = pytest.mark.slow


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--rules tiny --set grey_fields=rim --set undo_ban=off --games 5",
        "--rules tiny --set crazy=true --set repetition=2 --set next_starter=winner --set bananas=3",
        "--rules tiny --set undo_ban=same-monkey --set stuck=pass --set grey_fields=not-vacated",
        pytest.param(
            "--rules tiny --set start=star --set grey_fields=start --set greys=2 --set grey_after_win=true",
            marks=slow,
        ),
        pytest.param("--rules tiny --set start=inner --set monkeys=3 --set grey_fields=a1,c4", marks=slow),
        pytest.param("--rules wide", marks=slow),
        pytest.param("--set radius=6 --set start=inner --set grey_fields=start --set monkeys=3", marks=slow),
        pytest.param("--set stuck=pass --set grey_after_win=true --set crazy=true --games 200", marks=slow),
    ],
)
def test_it_conforms(options):
    result = run("conform", *options.split(), "--timeout", "120", "--budget", "900", "--", "node", EXAMPLE)
    assert result.code == 0, result.out + result.err


@pytest.mark.parametrize(
    "name", [name if name in ("small", "one row") else pytest.param(name, marks=slow) for name in DRAWN]
)
def test_it_conforms_on_a_drawn_board(name):
    result = run("conform", "--rules", DRAWN[name], "--games", 3, "--timeout", 120, "--", "node", EXAMPLE)
    assert result.code == 0, result.out + result.err


def test_an_engine_that_takes_a_gap_for_a_wall_is_told_so(tmp_path):
    beyond = "byPlace.has(`${from.q + (steps + 1) * dq},${from.r + (steps + 1) * dr}`)"
    source = EXAMPLE.read_text("utf-8").replace(ROW_ENDS, f"if (!field && {beyond}) return null; {ROW_ENDS}")
    (tmp_path / "engine.js").write_text(source, "utf-8")
    result = run("conform", "--rules", DRAWN["small"], "--timeout", 120, "--", "node", tmp_path / "engine.js")
    assert result.code == 1
    assert "the row ends at a gap in the board. [rule escape:" in result.out, result.out


ROW_ENDS = "if (!field || board"
SLIPS = {
    "a lost direction": (", [-1, 1]]", "]", "jump", "when the jump goes down-left."),
    "no grey over the stone": (
        ROW_ENDS,
        f'if (board[field?.name] === "@" && board[from.name] === "x") return null; {ROW_ENDS}',
        "grey-stays",
        "when the monkey is grey and the stone is in the row.",
    ),
    "no jump from a corner": (
        'sign === "@")',
        'sign === "@" || ["a1", "a3", "c1", "c5", "e1", "e3"].includes(from.name))',
        "jump",
        "when the monkey starts in a corner.",
    ),
    "an escape is compulsory": (
        "return allowed.flatMap(",
        'const out = allowed.filter(([, to]) => to === "out"); return (out[0] ? out : allowed).flatMap(',
        "any-monkey",
        "when the player could make an escape instead.",
    ),
    "the grey is forgotten": ('board[grey] = "x"', "", "grey-enters", "it has “.” instead of “x” on "),
    "play forgets the ban": (
        "if (!moves(position).includes",
        'if (!moves({ ...position, last: "none" }).includes',
        "no-undo",
        "is illegal, but the engine allows it. That would exactly undo",
    ),
    "a board of another size": (
        "{ radius } = rules",
        "radius = 3",
        "stone",
        "instead of 3-4-5-4-3. The size is assumed",
    ),
    "no grey is listed": ("greys.length > 0", "false", "grey-enters", "-out+{a1,"),
}


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_explained(name, tmp_path):
    right, wrong, rule, said = SLIPS[name]
    result = run("conform", "--rules", "tiny", *changed(tmp_path, right, wrong))
    assert result.code == 1
    assert f"[rule {rule}:" in result.out, result.out
    assert said in result.out


def test_an_engine_that_answers_twice_is_broken_and_not_blamed_for_the_shifted_answers(tmp_path):
    refusal = "if (!moves(position).includes(move)) return { illegal: true };"
    twice = refusal.replace("return { illegal: true }", "console.log('{\"illegal\": true}')") + refusal
    result = run("conform", "--rules", "tiny", "--json", *changed(tmp_path, refusal, twice))
    assert (result.code, result.json["mismatch"]) == (2, None)


MATCH_BUGS = {
    "the match ends at three bananas in all": (
        "bananas[colour] >= rules.bananas)",
        "bananas[colour] >= rules.bananas || "
        "(colour === result.winner && Object.values(bananas).reduce((a, b) => a + b) >= 3))",
        "tiny",
        "match-win",
    ),
    "rivals' bananas are lost": (
        "if (result.winner) bananas[result.winner] += 1;",
        "if (result.winner) for (const c of seats) bananas[c] = c === result.winner ? bananas[c] + 1 : 0;",
        "tiny",
        "match-win",
    ),
    "a stuck round does not turn the crazy pass": (
        "roundNumber += 1;",
        'if (result?.state !== "stuck") roundNumber += 1;',
        "tiny crazy=true",
        "crazy",
    ),
    "the pass goes wrong from round 4": (
        "roundNumber % 2 === 1",
        "roundNumber !== 2",
        "tiny crazy=true",
        "crazy",
    ),
    "a monkey is placed anywhere": (" && field.isStart)", ")", "tiny", "placement"),
    "the winner starts": ("[rules.next_starter]", ".winner", "tiny", "turn"),
    "a troop is too small": ("rules.monkeys ??", "rules.monkeys - 1 ??", "tiny", "troops"),
    "nothing is ever repeated": ("rules.repetition > 0", "false", "tiny repetition=2", "round-win"),
}


def changed(folder, right, wrong):
    source = EXAMPLE.read_text(encoding="utf-8")
    assert source.count(right) == 1
    (folder / "engine.js").write_text(source.replace(right, wrong), encoding="utf-8")
    return ["--games", 1, "--timeout", 120, "--", "node", folder / "engine.js"]


@pytest.mark.parametrize(
    "name", [*list(MATCH_BUGS)[:4], *(pytest.param(name, marks=slow) for name in list(MATCH_BUGS)[4:])]
)
def test_a_bug_in_the_match_is_caught_and_blamed_on_its_rule(name, tmp_path):
    right, wrong, rules, rule = MATCH_BUGS[name]
    files = ["--junit", tmp_path / "r.xml", "--save", tmp_path / "match.txt", "--svg", tmp_path / "b.svg"]
    result = run("conform", "--rules", rules, "--json", *files, *changed(tmp_path, right, wrong))
    mismatch = result.json["mismatch"]
    assert (result.code, mismatch["rule"], mismatch["asked"]["ask"]) == (1, rule, "match"), mismatch["text"]
    validate(result.json, schema("conform"))
    assert run("replay", tmp_path / "match.txt").code == ("illegal" in mismatch["expected"])
    [failure] = ElementTree.parse(tmp_path / "r.xml").iterfind(".//testcase[@name='matches']/failure")
    assert failure.get("message").startswith(f"{rule}: Round ")


def test_another_setting_of_the_match_is_named(tmp_path):
    result = run("conform", "--rules", "tiny", *changed(tmp_path, ">= rules.bananas", ">= 3"))
    assert "This engine plays `bananas=3`" in result.out


def test_an_engine_that_knows_only_rounds_passes_and_is_told_what_was_not_tested(tmp_path):
    result = run(
        "conform", "--rules", "tiny", "--junit", tmp_path / "r.xml", *changed(tmp_path, ", matches: true", "")
    )
    assert (result.code, "matches were not tested" in result.out) == (0, True)
    suite = ElementTree.parse(tmp_path / "r.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["2", "0", "0", "1"]
