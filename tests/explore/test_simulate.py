import json
import pickle
from functools import partial
from xml.etree import ElementTree

import pytest
from drawn_boards import DRAWN

import malpy
from malpy.explore.simulation.simulate import simulate
from malpy.explore.simulation.tables import BotTables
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


def test_a_round_that_may_be_dead_widens_the_interval():
    rules = load_rules(rule={"no-way-out": {"en": "Nobody escapes.", "forbid": "landing == {}"}})
    outcomes = simulate(rules, bots="random", rounds=5, max_moves=3).outcomes
    assert (outcomes.dead.count, outcomes.dead.unknown, outcomes.dead.interval()) == (0, 5, (0, 1))


def test_the_result_depends_on_the_seed_and_not_on_the_workers():
    job = partial(simulate, "tiny crazy=true", bots="search:200,forgetful", rounds=70, max_moves=30)
    alone = job(seed=3, jobs=1)
    assert alone == job(seed=3, jobs=3)
    assert alone.outcomes != job(seed=4, jobs=1).outcomes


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
        (["--bots", ""], "Valid: random, greedy, lookahead, forgetful, search."),
        (["--bots", "random,greedy", "--players", 3], "2 bots were named for 3 players"),
        (["--bots", "search:0"], "from 1 to"),
        (["--bots", "search:deep"], "not deep"),
        (["--bots", "greedy:5"], "Only search takes a budget"),
        (["--bots", "nowhere.py:bot"], "nowhere.py"),
        (["--players", 7], "from 2 to 6"),
        (["--players", "2-7"], "from 2 to 6"),
        (["--players", "4-3"], "a range such as 2-6"),
        (["--ladder", "--bots", "random"], "--bots has no effect together with --ladder"),
        (["--ladder", "--players", "2-3", "--chart", "chart.svg"], "One chart cannot"),
        (["--save", __file__], "folder"),
        (["--players", 4, "--against", "tiny"], "4 players place 8 monkeys"),
        (["--max-moves", 0], "must be a whole number from 1"),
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
    def first_two(tables):
        yield from (range(20), range(20, 40))
        for _ in range(100):  # pieces are handed out ahead of their results
            yield range(40, 40)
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
    monkeypatch.setattr(BotTables, "_pieces", first_two)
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


@pytest.mark.parametrize("other", ["bananas=3", "next_starter=rotate", "greys=20", "grey_after_win=true"])
def test_more_rounds_are_not_suggested_where_they_cannot_help(other):
    out = run(*QUICK, "--against", f"standard {other}").out
    assert ("more rounds might" in out, "no number of rounds" in out) == (False, True)
    assert "more rounds might" in run(*QUICK, "--against", "standard greys=9").out


def test_a_range_of_players_has_a_row_for_each(tmp_path):
    lines = run(*QUICK, "--players", "2-6", "--json").out.splitlines()
    assert [json.loads(line) for line in lines] == [
        run(*QUICK, "--players", n, "--json").json for n in range(2, 7)
    ]
    rows = run(*QUICK, "--players", "2-6", "--chart", tmp_path / "chart.svg").out.splitlines()[3:8]
    assert [(row.split()[0], row.count("%")) for row in rows] == [(str(n), n + 3) for n in range(2, 7)]
    assert "6 players" in ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()


def test_each_way_of_ending_is_saved_as_a_record(tmp_path):
    rules = "tiny undo_ban=off repetition=4"
    simulate(rules, bots="random", rounds=400, max_moves=15, save=tmp_path)
    ends = {path.stem: malpy.replay(path.read_text(encoding="utf-8")) for path in tmp_path.glob("*.txt")}
    assert {name: (str(match.state), match.winner) for name, match in ends.items() if name != "dead"} == {
        "won-by-seat-1": ("won", "r"),
        "won-by-seat-2": ("won", "y"),
        "stuck": ("stuck", None),
        "repeated": ("repeated", None),
        "cut-short": ("playing", None),
    }


def test_the_ladder_rises_and_says_what_holds_on_every_rung(tmp_path):
    call = ("simulate", "--ladder", "--rounds", 30, "--max-moves", 100)
    data = run(*call, "--json", "--chart", tmp_path / "chart.svg").json
    assert [rung["against_below"] and rung["against_below"]["ahead"] for rung in data["rungs"]] == [None] + [
        True
    ] * 4
    assert data["rungs"][1]["wins"] == run(*QUICK, "--max-moves", 100, "--json").json["wins"]
    assert [*ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()].count("search:100") == 2
    assert data["stalls"] is None
    assert "No finding about stalling" in data["findings"][-1]


def test_the_ladder_finds_a_seat_that_always_wins():
    rules = load_rules(
        "tiny", rule={"second": {"en": "The second seat wins.", "wins": "seat == 2 and turn == 2"}}
    )
    ladder = simulate(rules, ladder=True, rounds=100)
    assert (ladder.seats(ahead=True), ladder.seats(ahead=False), ladder.stalls) == ((2,), (1,), False)
    assert next(ladder.findings()).text("pl").startswith("Na każdym szczeblu gracz 2")


OWN_BOTS = """
def any_step(view, steps, chance):
    print("thinking")
    return chance.choice(steps)

def raises(view, steps, chance):
    return steps[0] if view.placing else 1 / 0

def cheats(view, steps, chance):
    return steps[0] if view.placing else "a1-a1"
"""


@pytest.fixture
def own_bots(tmp_path):
    (tmp_path / "My Bots.py").write_text(OWN_BOTS)
    return tmp_path / "My Bots.py"


def test_an_own_bot_plays_alike_from_a_file_and_on_any_workers(own_bots):
    call = ("simulate", "--rules", "tiny", "--bots", f"{own_bots}:any_step,greedy", "--rounds", 12, "--json")
    data = run(*call, "--max-moves", 40, "--jobs", 1).json
    assert data == run(*call, "--max-moves", 40, "--jobs", 2).json
    bots = [lambda view, steps, chance: chance.choice(steps), "greedy"]
    for jobs in (None, 2):
        assert (
            simulate("tiny", bots=bots, rounds=12, max_moves=40, jobs=jobs).to_json()["wins"] == data["wins"]
        )
    assert data["wins"][1]["count"] > data["wins"][0]["count"]


@pytest.mark.parametrize(
    ("name", "jobs", "said"),
    [("raises", 1, "ZeroDivisionError"), ("raises", 2, "line 7"), ("cheats", 1, "chose “a1-a1” in round 1")],
)
def test_an_own_bot_that_fails_ends_the_run_with_the_record(own_bots, name, jobs, said):
    ran = run("simulate", "--rules", "tiny", "--bots", f"{own_bots}:{name}", "--jobs", jobs)
    record, error = ran.err.split("The record so far:\n")[1].split("malpy: ")
    assert (ran.code, said in error) == (2, True)
    assert len(malpy.replay(record).position.board.monkeys()) == 4
