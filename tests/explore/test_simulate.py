import pickle
import sys
from xml.etree import ElementTree

import pytest
from drawn_boards import DRAWN

from malpy.explore.simulation import playing
from malpy.explore.simulation.simulate import simulate
from malpy.model.round import State
from malpy.notation.rule_files import load_rules
from malpy.reach.dead import is_dead
from support import run

QUICK = ("simulate", "--rounds", 30, "--jobs", 1)


@pytest.fixture(scope="module")
def tiny():
    return simulate("tiny", against="tiny repetition=2", bots="random", rounds=150, max_moves=12, jobs=1)


def test_every_round_ends_in_exactly_one_way(tiny):
    for side in tiny.sides:
        assert sum(rate.count for rate in (*side.wins, side.stuck, side.repeated, side.capped)) == 150
        assert side.length.size == 150 - side.capped.count
        assert side.length.quantile(1) <= 12
    assert tiny.outcomes.capped.count > 0
    assert tiny.outcomes.repeated.count == 0 < tiny.against.repeated.count


def test_stuck_and_dead_rounds_come_with_a_game():
    side = simulate("tiny undo_ban=off", bots="random", rounds=100, max_moves=20, jobs=1).outcomes
    assert side.stuck_game.match.state is State.STUCK
    assert is_dead(side.dead_game.end, side.rules) is True
    assert 0 < side.dead.count <= side.capped.count


def test_a_round_that_may_be_dead_widens_the_interval(monkeypatch):
    monkeypatch.setattr(playing, "is_dead", lambda *_: None)
    result = run(*QUICK, "--max-moves", 1)
    assert "0 of 30 (0–100%)" in result.out
    assert "For 30 rounds a short search could not tell" in result.out
    assert "no round ended" in result.out


def test_the_result_depends_on_the_seed_and_not_on_the_workers():
    alone = simulate("tiny", rounds=70, seed=3, jobs=1)
    assert alone == simulate("tiny", rounds=70, seed=3, jobs=3)
    assert alone.outcomes != simulate("tiny", rounds=70, seed=4, jobs=1).outcomes


def test_the_second_rule_set_gets_what_it_would_get_alone(tiny):
    assert (
        tiny.against == simulate(tiny.against.rules, bots="random", rounds=150, max_moves=12, jobs=1).outcomes
    )


def test_the_result_is_frozen_data(tiny):
    assert {pickle.loads(pickle.dumps(tiny))} == {tiny}


def test_only_a_real_difference_is_marked():
    assert run(*QUICK, "--against", "standard", "--json").json["differences"] == []
    assert "length" in run(*QUICK, "--against", "tiny", "--json").json["differences"]


@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
def test_every_player_count_plays(players):
    data = run(
        "simulate", "--rounds", 4, "--jobs", 1, "--players", players, "--set", "crazy=true", "--json"
    ).json
    assert (len(data["wins"]), data["bots"], data["rules"]["crazy"]) == (players, ["greedy"] * players, True)


def test_a_count_of_zero_is_never_called_never():
    out = run(*QUICK, "--seed", 7).out
    assert "0 of 30 (0–11.6%)" in out
    assert "seed 7" in out
    assert "never" not in out


@pytest.mark.parametrize(
    ("lang", "said"), [("en", "seat 2 wins (greedy)"), ("pl", "wygrywa gracz 2 (greedy)")]
)
def test_the_chart_is_svg_with_the_counts(tmp_path, lang, said):
    path = tmp_path / "chart.svg"
    data = run(*QUICK, "--against", "tiny", "--chart", path, "--lang", lang, "--json").json
    texts = list(ElementTree.parse(path).getroot().itertext())
    assert said in texts
    assert any(text.startswith(f"{data['against']['wins'][1]['count']} ") for text in texts)


def test_a_chart_can_be_drawn_when_no_round_ended():
    assert "3 of 3" in simulate(rounds=3, max_moves=1, jobs=1)._repr_svg_()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--bots", "gredy"], "Did you mean greedy?"),
        (["--bots", ""], "Valid: random, greedy, lookahead, forgetful."),
        (["--bots", "random,greedy", "--players", 3], "2 bots were named for 3 players"),
        (["--players", 7], "from 2 to 6"),
        (["--players", 4, "--against", "tiny"], "4 players place 8 monkeys"),
        (["--rounds", 0], "rounds must be a whole number from 1"),
        (["--against", "wid"], "Did you mean wide?"),
        (["--chart", "no/such/chart.svg"], "No such file or folder"),
        (["--chart", "chart.png"], "should end in .svg"),
        (["--scheduler", ""], "is not a Dask scheduler's address"),
    ],
)
def test_a_wrong_call_is_refused_before_any_round(arguments, said):
    result = run("simulate", "--rounds", 10**9, *arguments)
    assert result.code == 2
    assert said in result.err


@pytest.mark.parametrize("as_json", [[], ["--json"]])
def test_ctrl_c_prints_the_finished_rounds_as_partial(monkeypatch, as_json):
    def first_two(total, size):
        yield from (range(20), range(20, 40))
        raise KeyboardInterrupt

    call = [
        "simulate",
        "--rules",
        "tiny",
        "--against",
        "tiny greys=0",
        "--jobs",
        1,
        "--max-moves",
        9,
        *as_json,
    ]
    whole = run(*call, "--rounds", 40)
    monkeypatch.setattr(sys.modules[simulate.__module__], "spans", first_two)
    stopped = run(*call)
    assert stopped.code == 130
    if as_json:
        assert (stopped.json, whole.json["partial"]) == (whole.json | {"partial": True}, False)
    else:
        assert stopped.out == "Partial: stopped after " + whole.out


@pytest.mark.parametrize("name", DRAWN)
def test_every_bot_plays_on_a_drawn_board(name):
    for bots in ("random,greedy", "lookahead,forgetful"):
        ran = run(
            "simulate", "--rules", DRAWN[name], "--bots", bots, "--rounds", 4, "--max-moves", 30, "--jobs", 1
        )
        assert (ran.code, "assumed" in ran.out, "the board is the user's" in ran.out) == (0, False, True)


def test_a_round_whose_only_move_would_void_it_is_dead():
    rules = load_rules("tiny", start="c2,d3", monkeys=1, repetition=2)
    outcomes = simulate(rules, bots="random", rounds=60, max_moves=4, jobs=1).outcomes
    assert (outcomes.dead.count > 0, outcomes.dead.unknown) == (True, 0)
    assert outcomes.dead_game.match.legal_steps()
