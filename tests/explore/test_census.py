import random
import signal
import subprocess
import time
from collections import Counter
from itertools import combinations
from math import comb

import networkx
import pytest
from house import house_rules
from plain_search import random_house_rules
from small_boards import SMALL, random_rules

from malpy.board.tokens import Token
from malpy.explore.census.exact import census, stages
from malpy.kernel.components import Components
from malpy.kernel.stages import count_by_components
from malpy.model import moving
from malpy.model.move import Jump
from malpy.model.placement import all_draws
from malpy.model.position import Last, Pattern, Position, usual_seats
from malpy.notation.rule_files import load_rules
from malpy.reach.answer import Verdict
from malpy.reach.possible import possible
from malpy.search.playouts import set_ups
from malpy.support import budget
from support import MALPY, run

SEATS = usual_seats(2)


def board_with(layout, monkeys, greys=()):
    tokens = dict.fromkeys(monkeys, Token.FACE_DOWN) | dict.fromkeys(greys, Token.GREY)
    return layout.bare_board().put_all(tokens)


def reached_in_the_model(rules):
    """The face-down boards of a networkx graph of boards and bans, which the model alone has built."""
    graph, positions = networkx.DiGraph(), {}

    def node(position):
        key = position.board, None if rules.undo_ban == "exact" else moving.last_ends_read(position, rules)[1]
        if key not in positions:
            # The exact ban only bars going back to where the search has been.
            positions[key] = position if key[1] else Position(position.board, SEATS, 1, Last.NONE)
            waiting.append(key)
        return key

    waiting = []
    for monkeys in combinations(rules.start_fields, rules.monkeys_placed(2)):
        graph.add_edge("set-up", node(Position(board_with(rules.layout, monkeys), SEATS)))
    while waiting:
        now = positions[key := waiting.pop()]
        last_two = len(now.board.monkeys()) == 2
        for move in moving.legal_moves(now, rules):
            if isinstance(move, Jump) or not last_two or str(move) == "pass":
                graph.add_edge(key, node(moving.after(now, move)))
    return {board for board, _ in networkx.descendants(graph, "set-up")}


def tally(boards, rules):
    unbanned = rules.changed(undo_ban="off")
    reached = Counter(board.count(Token.GREY) for board in boards)
    stuck = Counter(b.count(Token.GREY) for b in boards if moving.is_stuck(Position(b, SEATS), unbanned))
    greys = range([*stages(rules)][-1].greys + 1)
    return tuple(reached[n] for n in greys), tuple(stuck[n] for n in greys)


def every_board(rules):
    for stage in stages(rules):
        for taken in combinations(rules.layout.monkey_fields, stage.monkeys + stage.greys):
            yield from (board_with(rules.layout, taken, greys) for greys in combinations(taken, stage.greys))


@pytest.fixture(scope="module")
def tiny_boards():
    return reached_in_the_model(load_rules("tiny"))


@pytest.mark.slow
def test_on_tiny_the_census_networkx_and_possible_agree(tiny_boards):
    rules, result = load_rules("tiny"), census("tiny")
    assert (result.possible, result.stalemates) == tally(tiny_boards, rules)
    by_components = count_by_components(rules, Components(rules.layout, 4), stages(rules), lambda _: None)
    assert tuple(zip(*by_components, strict=True))[1:] == (result.possible, result.stalemates)
    boards = list(every_board(rules))
    # Each impossible board, and a spread of the others; the slow test asks about all.
    for board in [board for n, board in enumerate(boards) if n % 23 == 0 or board not in tiny_boards]:
        due = Verdict.POSSIBLE if board in tiny_boards else Verdict.IMPOSSIBLE
        assert possible(Pattern(board, SEATS), rules).verdict is due, board


@pytest.mark.slow
def test_on_tiny_possible_accepts_just_the_boards_counted(tiny_boards):
    rules = load_rules("tiny")
    verdicts = {board: possible(Pattern(board, SEATS), rules).verdict for board in every_board(rules)}
    assert {board for board, verdict in verdicts.items() if verdict is not Verdict.IMPOSSIBLE} == tiny_boards
    assert Verdict.UNKNOWN not in verdicts.values()


@pytest.mark.parametrize(
    "settings",
    [
        {"greys": 0, "undo_ban": "same-monkey"},
        {"greys": 0, "undo_ban": "same-monkey", "stuck": "pass", "start": ["a1", "a2", "e1", "e3"]},
        {"greys": 1, "grey_fields": "start", "undo_ban": "off", "start": ["a1", "a2", "a3", "e2"]},
        pytest.param({"radius": 6, "monkeys": 1, "start": "inner"}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_other_rules_count_as_the_model_does(settings):
    rules = load_rules("tiny", **settings)
    result = census(rules)
    assert (result.possible, result.stalemates) == tally(reached_in_the_model(rules), rules)


@pytest.mark.parametrize("seed", range(24))
def test_drawn_boards_count_as_the_model_does(seed):
    chance = random.Random(seed)
    rules = random_rules(chance, chance.randint(6, 10), 2)
    result = census(rules)
    assert (result.possible, result.stalemates) == tally(reached_in_the_model(rules), rules)


@pytest.mark.parametrize(
    ("settings", "counts"),
    [
        ({"board": SMALL}, (2, 58, 404)),
        ({"board": SMALL, "grey_fields": ["a2", "b3"]}, (2, 55, 159)),
        ({"grey_fields": "rim"}, (2145, 11934, 18357)),
    ],
)
def test_counts_computed_elsewhere(settings, counts):
    assert census(load_rules("tiny", **settings)).possible == counts


@pytest.mark.parametrize("seed", range(30))
def test_rules_of_ones_own_count_as_the_model_does(seed):
    rules = random_house_rules(seed)
    unbanned, boards, stalemates = rules.changed(undo_ban="off"), set(), set()
    waiting = [trail.position for seats in all_draws(2) for trail in set_ups(rules, 2, seats)]
    seen = set()
    for now in waiting:
        key = now.board, now.seats, now.turn, moving.last_ends_read(now, rules)
        if key not in seen and not moving.winner(now, rules):
            seen.add(key)
            boards.add(now.board.face_down())
            if not moving.referee_of(now, unbanned).can_jump:
                stalemates.add(now.board.face_down())
            waiting += [moving.after(now, move) for move in moving.legal_moves(now, rules)]
        if len(seen) > 3000:
            pytest.skip("too large for the model")
    result = census(rules)
    for counted, due in ((result.possible, boards), (result.stalemates, stalemates)):
        assert Counter(dict(enumerate(counted))) == Counter(board.count(Token.GREY) for board in due)


def test_a_large_game_under_rules_of_ones_own_names_what_an_exact_count_needs():
    result = census(house_rules("one token"))
    assert (result.complete, result.possible, result.components) == (False, None, None)
    assert "only the printed rules bar a jump" in result.obstacle.text("en")


def test_two_rule_sets_stand_side_by_side():
    call = ("census", "--rules", "tiny", "--against", "tiny grey_fields=rim")
    assert "  1       12,036       11,934" in run(*call).out
    result = run(*call, "--json").json
    assert (result["possible"][1], result["against"]["possible"][1]) == (12036, 11934)
    sampled = run(*call, "--sample", 2, "--jobs", 1, "--json").json
    assert (sampled["samples"], sampled["against"]["rules"]["grey_fields"]) == (2, "rim")
    assert run("census", "--rules", "tiny", "--against", "standard radius=6").code == 3


@pytest.mark.parametrize(("radius", "monkeys"), [(2, 1), (2, 4), (2, 15), (2, 18), (3, 3), (5, 2)])
def test_components_are_those_of_networkx(radius, monkeys):
    graph, rules = networkx.Graph(), load_rules(radius=radius)
    layout = rules.layout
    for taken in map(frozenset, combinations(layout.monkey_fields, monkeys)):
        graph.add_node(taken)
        jumps = moving.first_jumps(Position(board_with(layout, taken), SEATS), rules)
        graph.add_edges_from((taken, taken ^ {j.origin, j.landing}) for j in jumps if isinstance(j, Jump))
    due = sorted(map(len, networkx.connected_components(graph)))
    assert sorted(Components(layout, monkeys).sizes) == due
    result = census(load_rules(radius=radius), monkeys=monkeys)
    assert (result.arrangements, result.components, result.largest) == (len(graph), len(due), due[-1])


def test_the_standard_census():
    reports = []
    result = census(progress=lambda done, total: reports.append(done / total))
    assert (result.arrangements, result.components, result.largest) == (1_251_677_700, 9061, 1_222_307_799)
    assert result.possible[:2] == (1_222_307_799, 15_020_064_084)
    assert result.possible[2:] == tuple(result.arrangements * comb(12, greys) for greys in range(2, 11))
    assert result.stalemates == (0, 12, 66, 220, 621, 1806, 4794, 10356, 17367, 21214, 17526)
    assert reports == sorted(reports)
    assert reports[-1] == 1


def test_the_command_prints_a_table_or_json():
    assert "  1     12,036          336\n" in run("census", "--rules", "tiny").out
    assert "12 036" in run("census", "--rules", "tiny", "--lang", "pl").out
    result = run("census", "--rules", "tiny", "--json")
    assert (result.code, result.json["possible"]) == (0, [2145, 12036, 18360])
    assert result.json["rules"]["radius"] == 2


def test_what_cannot_fit_is_refused_with_its_size(monkeypatch):
    monkeypatch.setattr(budget, "free_memory", lambda: 8 * 2**30)
    result = run("census", "--rules", "wide")
    assert result.code == 3
    assert all(part in result.out for part in ("1,399,358,844,975", "GiB", "--sample"))
    assert run("census", "--rules", "wide", "--json").json["possible"] is None


def test_where_the_method_does_not_hold_it_says_so():
    result = run("census", "--set", "undo_ban=same-monkey", "--json")
    assert (result.code, result.json["largest"], result.json["possible"]) == (3, 1_222_307_799, None)
    assert "same-monkey" in result.json["obstacle"]


def test_running_out_of_time_gives_no_counts():
    result = census(timeout=1e-6)
    assert (result.complete, result.possible) == (False, None)


def test_sampling_is_offered_instead():
    result = run("census", "--rules", "tiny", "--sample", 5, "--seed", 1, "--jobs", 1, "--json")
    assert (result.code, result.json["arrangements"], len(result.json["possible"])) == (0, 3060, 3)


@pytest.mark.parametrize(
    "arguments",
    [
        ("--monkeys", 0),
        ("--monkeys", 37),
        ("--monkeys", 3, "--sample", 5),
        ("--sample", 0),
        ("--timeout", -1),
        ("--scheduler", "127.0.0.1:1"),
        ("--seed", 1),
        ("--against", "nothing"),
    ],
    ids=str,
)
def test_bad_calls_are_refused(arguments):
    assert run("census", *arguments).code == 2


@pytest.mark.slow
def test_ctrl_c_ends_a_long_census_quietly():
    command = [*MALPY, "census", "--set", "monkeys=3", "--set", "undo_ban=same-monkey"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("Census")
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode == 130
