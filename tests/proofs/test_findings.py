import pytest

from malpy.board.tokens import Token
from malpy.claims import Context
from malpy.claims.catalogue import catalogue, claims
from malpy.model import moving
from malpy.model.round import State
from malpy.notation.rule_files import load_rules
from malpy.proofs.game import findings
from malpy.proofs.ties import lister
from malpy.reach.dead import is_dead
from malpy.search.states import StateSpace


def ask(claim, name="standard", timeout=600, **settings):
    return claim(Context(load_rules(name, **settings), timeout=timeout))


def test_each_game_shows_what_its_finding_says():
    rules = load_rules()
    by_ban = ask(findings.the_ban_alone_can_leave_a_round_stuck).game
    assert by_ban.match.state is State.STUCK
    assert any(bar.rule == "no-undo" for bar in moving.first_jumps(by_ban.end, rules).values())
    assert is_dead(ask(findings.a_round_can_become_dead).game.end, rules)
    *earlier, last = ask(findings.a_round_can_go_on_for_ever).game.positions()
    assert last in earlier
    assert ask(findings.the_last_grey_can_be_needed).game.end.board.count(Token.GREY) == 10
    idle = ask(findings.a_player_can_win_without_moving).game
    assert idle.start.seats.index(idle.match.winner) >= len(idle.moves)
    helped = ask(findings.a_rivals_jump_can_make_you_win).game
    assert helped.match.winner not in (None, helped.start.seats[helped.positions()[-2].turn - 1])


def test_every_finding_is_decided_on_tiny():
    outcomes = {claim.id: ask(claim, "tiny") for claim in claims() if claim.kind == "finding"}
    noes = {name for name, outcome in outcomes.items() if outcome.status in ("proved", "exhausted")}
    assert noes == {"the_last_grey_can_be_needed", "a_player_can_win_without_moving"}
    assert not any(outcome.status == "unknown" for outcome in outcomes.values())
    stuck = outcomes["a_round_can_get_stuck"]
    assert (len(stuck.game.moves), stuck.shortest) == (4, True)
    assert outcomes["the_shortest_win_of_4_players"].status == "skipped"


@pytest.mark.parametrize(
    ("claim", "settings", "status"),
    [
        (findings.the_ban_alone_can_leave_a_round_stuck, {"undo_ban": "off"}, "proved"),
        (findings.the_ban_alone_can_leave_a_round_stuck, {"stuck": "pass"}, "proved"),
        (findings.a_round_can_go_on_for_ever, {"repetition": 3}, "proved"),
        (findings.a_round_can_go_on_for_ever, {"monkeys": 1, "start": "b2,f4"}, "exhausted"),
        (findings.the_last_grey_can_be_needed, {"greys": 11}, "proved"),
        (findings.the_last_grey_can_be_needed, {"greys": 11, "grey_after_win": True}, "witnessed"),
        (findings.the_last_grey_can_be_needed, {"greys": 0}, "skipped"),
        (catalogue()["the_shortest_win_of_2_players"], {"monkeys": 1, "start": "b2,f4"}, "proved"),
    ],
    ids=lambda value: getattr(value, "id", str(value)),
)
def test_house_rules_change_the_answers(claim, settings, status):
    assert ask(claim, **settings).status == status


def test_no_time_is_unknown():
    assert ask(findings.a_round_can_become_dead, timeout=1e-9).status == "unknown"


def test_the_tie_catches_a_search_that_forgets_the_ban(monkeypatch):
    monkeypatch.setattr(StateSpace, "last_ends", lambda *_: (0, 0))
    assert ask(lister.searched_moves_equal_the_models, "tiny").status == "refuted"
