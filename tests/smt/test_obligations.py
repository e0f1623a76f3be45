import pytest
import z3

from malpy.claims import Context
from malpy.claims.token_induction import Argument
from malpy.notation.rule_files import load_rules
from malpy.smt.invariants import tokens_stand_apart
from malpy.smt.obligations import Ledger
from malpy.smt.terms import all_of, any_of, constant, filled_in
from malpy.smt.z3_scripts import as_fact, z3_script
from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError

X, Y = z3.Ints("x y")
A, B, C = z3.Bools("a b c")


def script(title, formulas, answer):
    return z3_script(title, [as_fact(formula, "premise", "A premise.") for formula in formulas], answer)


def test_a_proof_comes_with_satisfiable_premises():
    ledger = Ledger()
    assert ledger.prove("grows", [X > 1], X > 0) is None
    assert [(o.name, o.answer) for o in ledger.obligations] == [
        ("grows", "unsat"),
        ("grows: premises", "sat"),
    ]


def test_a_false_conclusion_gives_a_counterexample():
    assert Ledger().prove("shrinks", [X > 0], X > 1)[X].as_long() == 1


def test_contradictory_premises_prove_nothing():
    with pytest.raises(UndecidedError, match="contradict"):
        Ledger().prove("anything", [X > 1, X < 1], X == 7)


def test_a_deadline_that_has_passed_decides_nothing():
    with pytest.raises(UndecidedError, match="time ran out"):
        Ledger(Budget(0)).solve("late", [X > 0])


def test_the_solver_is_stopped_at_the_deadline():
    holes = [[z3.Bool(f"in{pigeon}_{hole}") for hole in range(14)] for pigeon in range(15)]
    apart = [z3.Not(z3.And(a[n], b[n])) for n in range(14) for i, a in enumerate(holes) for b in holes[:i]]
    with pytest.raises(UndecidedError, match="time ran out"):
        Ledger(Budget(0.2)).solve("pigeons", [*map(z3.Or, holes), *apart])


@pytest.mark.parametrize(
    "formula",
    [
        z3.AtMost(A, B, C, 1),
        z3.AtLeast(A, B, C, 2),
        z3.PbLe([(A, 2), (B, 3)], 4),
        z3.PbGe([(A, 2), (B, 3)], 3),
        z3.PbEq([(A, 1)], 1),
        z3.PbLe([(A, -2), (B, 3)], -1),
        z3.ForAll([X], z3.And([z3.AtLeast(A, X > 0, 1)])),
        z3.AtMost(z3.AtLeast(A, B, 2), C, 1),
    ],
    ids=str,
)
def test_counting_constraints_are_exported_as_equivalent_sums(formula):
    text = script("counts", [formula], "sat")
    assert "(_ " not in text
    assert Ledger().solve("same", [z3.And(list(z3.parse_smt2_string(text))) != formula]) is None


@pytest.mark.parametrize(
    ("formula", "logic"),
    [
        (z3.If(A, X, -Y) % 2 > X * Y, "QF_UFNIA"),
        (z3.ForAll([X], X > Y), "ALL"),
        (z3.ToReal(X) > 0.5, "ALL"),
        (z3.BitVec("v", 4) > 1, "ALL"),
    ],
    ids=str,
)
def test_a_script_names_the_narrow_logic_only_if_it_keeps_to_it(formula, logic):
    assert f"(set-logic {logic})" in script("", [formula], "sat")


def test_a_name_cannot_add_commands_to_a_script():
    assert len(z3.parse_smt2_string(script("name\n(assert false)", [A], "sat"))) == 1


def test_terms_keep_truths_and_numbers_apart():
    assert z3.is_int(constant(1))
    assert z3.is_true(constant(True))
    assert z3.is_true(filled_in(z3.And(A, X == 1), [A, X], [True, 1]))
    assert z3.is_true(all_of([]))
    assert z3.is_false(any_of([]))


def test_a_script_has_no_operator_with_too_few_parts():
    cvc5 = pytest.importorskip("cvc5")
    formula = z3.And([z3.Or([A]), z3.And([]), z3.Sum([X]) > 0, z3.Distinct([X]), z3.Not(z3.Or([]))])
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("strict-parsing", "true")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script("few", [z3.And([formula])], "sat"), "few")
    while not (command := parser.nextCommand()).isNull():
        answer = command.invoke(solver, parser.getSymbolManager())
    assert answer.strip() == "sat"


def test_a_proof_for_every_radius_names_its_rules_and_its_assertions():
    context = Context(load_rules("tiny"), keep_scripts=True)
    assert Argument([tokens_stand_apart], known=()).succeeds(context, 2, every_radius=True)
    [text] = [each.script for each in context.solver.obligations if each.name.endswith("step 1")]
    assert "Rule grey-stays: a grey lands on the board." in text
    assert "tokens stand apart" in text
    assert text.count("(assert ") == text.count(":named ")
    assert Ledger().solve("again", z3.parse_smt2_string(text)) is None
