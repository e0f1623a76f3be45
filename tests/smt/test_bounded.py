import pytest
from plain_search import small_rules

from malpy.checker.certificate import anywhere
from malpy.model.position import usual_seats
from malpy.model.round import State
from malpy.notation.rule_files import load_rules
from malpy.reach.goals import targets
from malpy.reach.goals.forward_searches import nearest_first
from malpy.reach.seating import Seating
from malpy.reach.standing import Standing
from malpy.search.colouring import FaceDownGame
from malpy.smt.bounded import Ending
from malpy.smt.bounded_search import BoundedSearch
from malpy.smt.obligations import Ledger


@pytest.mark.parametrize("aim", [targets.win, targets.stalemate, targets.StalemateByBan])
@pytest.mark.parametrize("rules", small_rules(), ids=str)
def test_the_solver_and_breadth_first_search_agree_on_the_minimum(rules, aim):
    target, standing = aim(Seating(anywhere(rules), usual_seats(2), rules)), Standing()
    list(nearest_first(target, standing))
    solver = BoundedSearch(rules, 2, target.ending, Ledger())
    assert solver.is_ruled_out() == standing.none_exists
    if standing.best:
        *shorter, solution = map(solver.game_of, range(len(standing.best.moves) + 1))
        assert not any(shorter)
        wins = target.ending is Ending.WON
        game = FaceDownGame(solution.set_up, solution.moves, wins).game(rules, 2)
        assert game.match.state is (State.WON if wins else State.STUCK)


def test_cvc5_agrees_with_the_exported_obligations():
    pytest.importorskip("cvc5")
    from malpy.claims.running.second_opinion import answers

    ledger = Ledger(keep_scripts=True)
    solver = BoundedSearch(load_rules("tiny"), 2, Ending.STUCK, ledger)
    assert [solver.game_of(length) is None for length in (3, 4)] == [True, False]
    second = dict(answers([obligation.script for obligation in ledger.obligations], 300))
    assert second == {number: each.answer for number, each in enumerate(ledger.obligations)}


def test_a_board_too_crowded_to_be_stuck_is_ruled_out_and_a_roomy_one_is_not():
    crowded = load_rules(radius=2)
    assert BoundedSearch(crowded, 2, Ending.STUCK, Ledger()).is_ruled_out()
    assert not BoundedSearch(load_rules(), 2, Ending.STUCK, Ledger()).is_ruled_out()
