"""Another solver, reading the exported files strictly, comes to the answers that the files announce."""

import json
from dataclasses import replace

import pytest
from drawn_boards import drawn
from plain_search import depths, set_ups

import malpy
from malpy.checker.certificate import Certificate, Closure, sealed
from malpy.checker.question import Question
from malpy.checker.verdicts import as_answer
from malpy.conditions.reading import read_condition
from malpy.notation.given import as_position
from support import run

cvc5 = pytest.importorskip("cvc5")

SMALL = drawn(" s s .", "s @ s", " . .", monkeys=2, greys=1)
NOT_TO_A3 = SMALL.changed(rule={"shy": {"en": "Nobody lands on a3.", "forbid": "a3 in landing"}}, greys=0)
LINE = drawn(". s s s s . @", monkeys=2, greys=0, undo_ban="off")
CUT_OFF = "m..m/m.m.m/m....m/...@..m/m...../mm.../...m players=2 last=d1-f1"
NOES = {
    "counting": {"rules": SMALL, "position": "xx./m@m/.. players=2"},
    "a condition alone": {"rules": NOT_TO_A3, "where": "players == 2 and a3 in taken"},
    "within": {"rules": SMALL, "where": "players == 2 and won", "within": 1},
    "backwards": pytest.param({"position": CUT_OFF}, marks=pytest.mark.slow),
}


def solved(path):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("strict-parsing", "true")
    parser = cvc5.InputParser(solver)
    lines = (line for line in path.read_text(encoding="utf-8").splitlines() if ":status" not in line)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, "\n".join(lines), path.name)
    said = []
    while not (command := parser.nextCommand()).isNull():
        said += command.invoke(solver, parser.getSymbolManager()).split()
    return " ".join(said)


def wrong_answers(folder):
    found = {path.name: solved(path) for path in folder.glob("*.smt2")}
    assert "unsat" in found.values()
    return {
        name: said
        for name, said in found.items()
        if said != ("sat" if name.endswith("premises.smt2") else "unsat")
    }


@pytest.mark.parametrize("question", NOES.values(), ids=list(NOES))
def test_cvc5_agrees(question, tmp_path):
    (checked,) = malpy.check(malpy.possible(**question).to_json(), export=tmp_path).answers
    assert (checked.verdict, checked.valid) == ("impossible", True)
    assert set(checked.files) == {path.name for path in tmp_path.glob("*.smt2")}
    assert any(name.endswith("premises.smt2") for name in checked.files)
    assert wrong_answers(tmp_path) == {}


@pytest.mark.parametrize("seal", [sealed, dict])
def test_a_certificate_with_a_board_taken_out_gives_sat(seal, tmp_path):
    boards = tuple({str(position.board.face_down()) for position in depths(set_ups(LINE, 2), LINE)})
    closure = Closure((2,), (), boards, direction="forwards")
    question = Question(LINE, condition=read_condition("count(grey) == 1", LINE), players=2)
    answer = as_answer(Certificate.of(question, closures=(closure,)).to_json())
    assert malpy.check(answer, export=tmp_path).valid
    assert wrong_answers(tmp_path) == {}
    closures = [
        replace(
            closure, boards=tuple(set(boards) - {min(each for each in boards if each.count("m") == 3)})
        ).to_json()
    ]
    answer["certificate"] = seal(answer["certificate"] | {"closures": closures})
    assert run("check", "-", "--export", tmp_path, stdin=json.dumps(answer)).code == 1
    assert set(wrong_answers(tmp_path).values()) == {"sat"}


def test_a_file_says_what_it_is_about_and_names_every_assertion(tmp_path):
    malpy.check(malpy.possible(**NOES["a condition alone"]).to_json(), export=tmp_path)
    text = (tmp_path / "answer1.ry.question.smt2").read_text(encoding="utf-8")
    assert "players == 2 and a3 in taken" in text.partition("(set-logic")[0]
    assert "rule shy: forbid = a3 in landing" in text
    assert "(declare-const now_red_a3 Bool)" in text
    assert text.count("(assert ") == text.count(":named ")
    assert "(let " not in text


def test_an_export_replaces_only_its_own_files(tmp_path):
    (tmp_path / "mine.smt2").write_text("mine")
    for name in ("within", "counting"):
        (checked,) = malpy.check(malpy.possible(**NOES[name]).to_json(), export=tmp_path).answers
    assert {path.name for path in tmp_path.glob("*.smt2")} == {"mine.smt2", *checked.files}


def test_a_set_closed_under_jumps_is_exported_with_its_greys_hidden(tmp_path):
    rules = drawn("@ s s s s . . . .", monkeys=2)
    question = Question(
        rules, None, read_condition("won(red)", rules), as_position("@y..r..x. players=2", rules)
    )
    closure = Closure((2,), (), ("@m..r..m.",), colours="r", direction="jumps")
    assert malpy.check(Certificate.of(question, closures=(closure,)).to_json(), export=tmp_path).valid
    assert wrong_answers(tmp_path) == {}
