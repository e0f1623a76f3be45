import signal
import subprocess
import time

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_search import dead_nodes, future, node, set_ups, small_rules, won_nodes

from malpy import strategies
from malpy.checker.answers import check
from malpy.model.round import State, occurrence
from malpy.notation.rule_files import load_rules
from malpy.reach.dead import is_dead
from malpy.reach.find import Goal, find
from malpy.support.budget import Budget
from malpy.support.errors import InputError
from support import MALPY, run


def assert_reaches(found):
    game, rules = found.game, found.rules
    assert game.players == found.players
    assert found.lower_bound <= len(game.moves)
    if found.goal == "loop":
        seen = [occurrence(position, rules) for position in game.positions()]
        assert seen.index(seen[-1]) == found.loop_start < len(game.moves)
    elif found.goal == "dead":
        assert game.match.state is State.PLAYING
        assert is_dead(game.end, rules, game.match.stage.earlier) is not False
    else:
        assert game.match.state is {"win": State.WON, "stalemate": State.STUCK}[found.goal]


@pytest.mark.parametrize("goal", Goal)
@pytest.mark.parametrize(("rules", "players"), [("standard", 2), ("standard", 5), ("wide", 3), ("tiny", 3)])
def test_a_game_is_found(goal, rules, players):
    assert_reaches(find(goal, rules, players=players, timeout=60))


@pytest.mark.parametrize("players", [2, 6])
def test_a_dead_round_that_a_beam_finds_is_preferred_to_a_long_way_round(players):
    assert len(find("dead", "wide", players=players, timeout=60).game.moves) <= 15


def test_the_dead_game_is_dead_in_the_model():
    found = find("dead")
    assert node(found.game.end, found.rules) in dead_nodes(future([found.game.end], found.rules, 1000))


@pytest.mark.parametrize(
    ("goal", "players", "moves"),
    [
        pytest.param("stalemate", 2, 7, marks=pytest.mark.slow),
        ("win", 2, 7),
        ("win", 3, 5),
        ("win", 4, 4),
        ("win", 5, 3),
        ("win", 6, 3),
    ],
)
def test_the_shortest_games_are_proved(goal, players, moves):
    found = find(goal, players=players, shortest=True, timeout=60)
    assert_reaches(found)
    assert (len(found.game.moves), found.shortest) == (moves, True)


def plain_minima(rules):
    """The fewest moves to each goal, for two players."""
    roots = set_ups(rules, 2)
    graph = future(roots, rules, 10_000)
    layers = nx.bfs_layers(graph, [node(root, rules) for root in roots])
    depth = {each: moves for moves, layer in enumerate(layers) for each in layer}
    won = won_nodes(graph)
    ends = {
        "win": won,
        "dead": dead_nodes(graph),
        "stalemate": {n for n in graph if not graph.out_degree(n)} - won,
    }
    minima = {goal: min(map(depth.get, nodes), default=None) for goal, nodes in ends.items()}
    turns = nx.DiGraph([((a, turn), (b, 1 - turn)) for a, b in graph.edges for turn in (0, 1)])
    loops = [
        depth[each] + 1 + distances[each, 0]
        for each, turn in turns
        if turn == 0
        for following in turns[each, 0]
        if (each, 0) in (distances := nx.single_source_shortest_path_length(turns, following))
    ]
    return minima | {"loop": min(loops, default=None)}


@pytest.mark.parametrize("start", ["b2,b3", "c2,b2,d3", "a1,e3", "c2,c4", "b2,c1,a3"])
def test_verdicts_and_minima_equal_a_plain_search(start):
    for rules in small_rules():
        rules = rules.changed(monkeys=1, start=start)
        for goal, moves in plain_minima(rules).items():
            if goal == "dead" and rules.repetition:  # the plain search has no history
                continue
            found = find(goal, rules, shortest=True, timeout=60)
            assert found.verdict == ("impossible" if moves is None else "possible"), (goal, str(rules))
            assert check(found.to_json()).valid, (goal, str(rules))
            if found.game:
                assert_reaches(found)
                assert (len(found.game.moves), found.shortest) == (moves, True), (goal, str(rules))


@settings(max_examples=24)
@given(strategies.rule_sets(), st.sampled_from(Goal), st.data())
def test_any_rules_give_a_true_game_or_none(rules, goal, data):
    found = find(goal, rules, players=data.draw(st.sampled_from(rules.player_counts)), timeout=0.4)
    assert (found.verdict == "possible") == (found.game is not None)
    if found.game:
        assert_reaches(found)


def test_a_loop_under_the_repetition_rule_ends_the_round():
    found = find("loop", load_rules("tiny", repetition=2))
    assert found.game.match.state is State.REPEATED
    assert "cannot go on for ever" in found.sentences()[1].text()


def test_a_round_that_only_its_history_makes_dead_is_found(tmp_path):
    found = find("dead", "tiny start=c2,d3 monkeys=1 repetition=2", shortest=True, timeout=60)
    assert found.shortest
    assert len(found.game.moves) <= 4

    def can_be_won(now):
        return now.state is State.WON or any(can_be_won(now.play(move)) for move in now.legal_moves())

    assert not can_be_won(found.game.match.stage)
    assert run("replay", "-", "--json", stdin=found.game.record).json["dead"] is True
    assert find("dead", "tiny start=c2,d3 monkeys=1").verdict == "impossible"


def test_a_budget_of_steps_gives_the_same_answer_on_any_machine():
    assert find("stalemate", budget=Budget(steps=100)).verdict == "unknown"
    assert find("stalemate", budget=Budget(steps=1_000_000)).verdict == "possible"


def test_the_same_call_finds_the_same_game():
    assert find("stalemate", "wide").game == find("stalemate", "wide").game


def test_no_time_is_unknown_and_never_impossible():
    ran = run("find", "dead", "--timeout", "1e-9", "--json")
    assert (ran.code, ran.json["verdict"], ran.json["game"], ran.json["shortest"]) == (
        3,
        "unknown",
        None,
        False,
    )


def test_a_game_not_proved_shortest_is_marked():
    answer = run("find", "stalemate", "--json").json
    assert answer["shortest"] is False
    assert answer["lower_bound"] < len(answer["game"]["moves"])
    assert "Not proved shortest" in run("find", "stalemate").out


def test_the_saved_game_replays(tmp_path):
    saved = tmp_path / "won.txt"
    assert run("find", "win", "--players", 4, "--set", "crazy=true", "--save", saved).code == 0
    assert run("replay", saved, "--json").json["result"]["state"] == "won"


def test_what_it_prints_replays():
    assert run("replay", "-", "--json", stdin=run("find", "dead").out).json["dead"] is True


def test_impossible_exits_1_and_saves_nothing(tmp_path):
    ran = run("find", "win", "--set", "monkeys=1", "--set", "start=b2,f4", "--save", tmp_path / "no.txt")
    assert (ran.code, list(tmp_path.iterdir())) == (1, [])
    assert "Impossible" in ran.out


@pytest.mark.parametrize("goal", Goal)
def test_it_speaks_polish(goal):
    assert "Rozgrywka" in run("find", goal, "--rules", "tiny", "--lang", "pl").out


@pytest.mark.parametrize(
    ("argv", "said"),
    [
        (["stalmate"], "stalemate"),
        (["win", "--players", "7"], "7"),
        (["win", "--players", "4", "--rules", "tiny"], "start fields"),
        (["win", "--timeout", "0"], "seconds"),
        (["win", "--save", "no/such/folder.txt"], "no/such/folder.txt"),
    ],
)
def test_bad_calls(argv, said):
    ran = run("find", *argv)
    assert ran.code == 2
    assert said in ran.err


def test_bad_arguments_in_python():
    with pytest.raises(InputError, match="stalemate"):
        find("stuck")
    with pytest.raises(InputError, match="players"):
        find("win", players="2")


@pytest.mark.slow
def test_ctrl_c_inside_the_solver_ends_quietly():
    command = [*MALPY, "find", "stalemate", "--shortest", "--rules", "wide", "--timeout", "600"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            time.sleep(25)
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=30)
        finally:
            process.kill()
    assert (process.returncode, out, "Traceback" in err) == (130, "", False)


@pytest.mark.parametrize("goal", [Goal.DEAD, Goal.STALEMATE])
def test_what_greys_on_start_fields_make_rare_is_found(goal):
    rules = load_rules(grey_fields="start")
    game = find(goal, rules, budget=Budget(steps=3_000_000)).game
    if goal is Goal.DEAD:
        assert node(game.end, rules) in dead_nodes(future([game.end], rules, 1000))
    else:
        assert game.match.state is State.STUCK


def test_the_set_up_is_not_taken_for_a_dead_round():
    found = find("dead", load_rules("standard").changed(repetition=3), shortest=True, timeout=2)
    assert found.game is None or len(found.game.moves) > 0


@pytest.mark.parametrize("players", [2, 4])
def test_a_loop_is_found_where_the_turn_and_the_colours_must_come_back_too(players):
    own = {"rivals": {"en": "Only a rival's monkey may be moved.", "forbid": "origin in own"}}
    rules = load_rules("standard").changed(steps=True, chain=2, rule=own)
    assert check(find("loop", rules, players=players, budget=Budget(steps=30_000)).to_json()).valid
