import pickle
import random
from itertools import combinations, pairwise
from xml.etree import ElementTree

import networkx as nx
import pytest
from drawn_boards import DRAWN
from house import HOUSES, house_rules
from plain_search import random_house_rules, scattered, set_ups, small_rules

from malpy import replay, solve
from malpy.explore.graphs.graph import graph
from malpy.explore.graphs.node_placing import NodePlacing
from malpy.model import moving
from malpy.notation.given import as_position
from malpy.notation.rule_files import load_rules
from malpy.support.errors import InputError
from support import DEAD, START, STUCK_BY_BAN, position, run

SVG = "{http://www.w3.org/2000/svg}"


def node(position, rules, turns=False):
    return position.board, moving.last_ends_read(position, rules), position.turn * turns


def future(roots, rules, limit, turns=False):
    """By the model alone. None if it has more nodes than `limit`."""
    plain, waiting = nx.DiGraph(), list(roots)
    plain.add_nodes_from((node(root, rules, turns), {"position": root}) for root in roots)
    for now in waiting:
        for move in moving.legal_moves(now, rules):
            after = moving.play(now, move, rules)
            ends = node(now, rules, turns), node(after, rules, turns)
            if ends[1] not in plain:
                plain.add_node(ends[1], position=after)
                waiting.append(after)
            plain.add_edge(*ends)
            plain.edges[ends].setdefault("moves", []).append(str(move))
        if len(plain) > limit:
            return None
    return plain


def edges(any_graph):
    return {(source, target, *sorted(moves)) for source, target, moves in any_graph.edges(data="moves")}


def assert_equal_to(result, plain):
    ours, rules = result.to_networkx(), result.rules
    ours = nx.relabel_nodes(ours, lambda name: node(as_position(name, rules), rules, result.turns))
    winners = {n: moving.winner(each, rules) for n, each in plain.nodes(data="position")}
    won = {n for n in plain if winners[n]}
    alive = {n for layer in nx.bfs_layers(plain.reverse(), won) for n in layer}
    dead = {n for n in plain if n not in alive and plain.out_degree(n)}
    assert (result.complete, result.nodes, result.edges) == (True, len(plain), plain.number_of_edges())
    assert edges(ours) == edges(plain)
    assert all(
        winner == winners[n] or not (winner or result.turns) for n, winner in ours.nodes(data="winner")
    )
    stuck = {n for n in plain if not plain.out_degree(n)} - won
    for kind, expected in {"won": won, "dead": dead, "stuck": stuck}.items():
        assert {n for n, its in ours.nodes(data="kind") if its == kind} == expected
        assert getattr(result, kind) == len(expected)
    assert result.components == nx.number_strongly_connected_components(plain)
    assert result.dead_regions == nx.number_weakly_connected_components(plain.subgraph(dead))
    distances = {n: d for d, layer in enumerate(nx.bfs_layers(plain.reverse(), won)) for n in layer}
    assert {n: d for n, d in ours.nodes(data="distance_to_win") if d is not None} == distances
    assert result.winnable == ("possible" if won else "impossible")
    lengths = dict(nx.all_pairs_shortest_path_length(plain))
    girth = min((lengths[b][a] + 1 for a, b in plain.edges if a in lengths[b]), default=None)
    assert (result.loop and len(result.loop.moves)) == girth


@pytest.mark.parametrize("rules", small_rules(), ids=str)
def test_the_future_of_a_position_equals_the_models(rules):
    sizes = []
    for seed in range(40):
        start = scattered(rules, ["ry", "ryx", "ry@", "rry"][seed % 4], seed)
        if plain := future([start], rules, 200):
            assert_equal_to(graph(start, rules), plain)
            sizes.append(len(plain))
    assert max(sizes) > 10


@pytest.mark.parametrize("rules", small_rules(), ids=str)
def test_a_whole_game_equals_the_models_also_face_down_and_up_to_symmetry(rules):
    rules = rules.changed(monkeys=1)
    plain = future(set_ups(rules, 2), rules, 10_000)
    assert_equal_to(graph(rules=rules), plain)
    positions = [each for _, each in plain.nodes(data="position")]
    hidden = {(each.board.face_down(), node(each, rules)[1]) for each in positions}
    assert graph(rules=rules, face_down=True).nodes == len(hidden)

    assert graph(rules=rules, symmetry=True).nodes == len({orbit(each, rules) for each in positions})


def orbit(position, rules, turns=False):
    board, ends, turn = node(position, rules, turns)
    return frozenset(
        (frozenset((image[f], t) for f, t in board.items()), tuple(map(image.get, ends)), turn)
        for image in rules.symmetries
    )


@pytest.mark.parametrize("name", HOUSES)
def test_a_graph_follows_rules_of_the_users_own_and_carries_them(name):
    rules = house_rules(name, "tiny_rules").changed(monkeys=1)
    result = graph(rules=rules)
    assert_equal_to(result, future(set_ups(rules, 2), rules, 10_000, result.turns))
    assert load_rules(nx.parse_graphml(result.to_graphml()).graph["rules"]) == rules
    assert load_rules(ElementTree.fromstring(result.to_svg()).get("data-rules")) == rules


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 80), marks=pytest.mark.slow)], ids=str)
def test_under_random_rules_a_graph_equals_the_models_and_symmetry_loses_no_move(seeds):
    compared = 0
    for seed in seeds:
        rules = random_house_rules(seed)
        result = graph(rules=rules, max_nodes=300)
        if not result.complete:
            continue
        compared += 1
        plain = future(set_ups(rules, 2), rules, 10_000, result.turns)
        assert_equal_to(result, plain)
        folded = graph(rules=rules, symmetry=True).to_networkx()
        assert len(folded) == len(
            {orbit(each, rules, result.turns) for _, each in plain.nodes(data="position")}
        )
        for name in folded:
            listed = [move for _, _, moves in folded.out_edges(name, data="moves") for move in moves]
            assert sorted(listed) == sorted(map(str, moving.legal_moves(as_position(name, rules), rules)))
    assert compared >= len(seeds) / 2


def test_rules_that_need_colours_have_no_face_down_graph():
    with pytest.raises(InputError, match="own-1"):
        graph(rules=house_rules("other colours", "tiny_rules"), face_down=True)


@pytest.mark.parametrize("name", [None, "last to move", "not your own", "two jumps"])
def test_with_turns_a_node_has_the_value_that_solve_gives(name):
    rules = (house_rules(name, "tiny_rules") if name else load_rules("tiny")).changed(monkeys=1)
    result = graph(rules=rules, turns=True)
    assert_equal_to(result, future(set_ups(rules, 2), rules, 10_000, turns=True))
    nodes = list(result.to_networkx().nodes(data=True))
    assert {data["value"] for _, data in nodes} & {"win", "loss"}
    for text, data in nodes[:: len(nodes) // 15]:
        solution = solve(text, rules)
        assert (data["value"], data.get("in_moves")) == (solution.value, solution.in_moves)
        assert data["turn"] == solution.position.turn


def test_a_cut_or_a_face_down_graph_has_no_values():
    for result in (graph(START, turns=True, max_nodes=9), graph(DEAD, turns=True, face_down=True)):
        assert {value for _, value in result.to_networkx().nodes(data="value")} == {None}


@pytest.mark.parametrize("options", [{}, {"symmetry": True}, {"symmetry": True, "face_down": True}])
@pytest.mark.parametrize("start", [None, "rr./.yy./..@../..../... players=2 turn=2"])
def test_a_path_is_a_game_also_after_pickling(start, options):
    result = pickle.loads(pickle.dumps(graph(start, load_rules("tiny", greys=0), max_nodes=9000, **options)))
    mapped, chance = result.to_networkx(), random.Random(1)
    kinds = dict(mapped.nodes(data="kind"))
    paths = nx.single_source_shortest_path(mapped, next(iter(mapped)))
    won = [name for name in paths if kinds[name] == "won"]
    for end in [*chance.sample(sorted(paths), 10), won[0]]:
        for path in (paths[end], paths[end][-2:]):
            game = result.to_game(path)
            assert (len(game.moves), game.resumed) == (
                len(path) - 1,
                bool(start or mapped.nodes[path[0]]["depth"]),
            )
            assert (replay(game.record).state == "won") == (kinds[end] == "won")
            assert result.symmetry or str(game.end.board) == mapped.nodes[end]["board"]


def test_what_is_no_path_is_refused():
    result = graph(DEAD)
    first = next(iter(result.to_networkx()))
    for path, said in (
        ([], "at least one"),
        (first, "Iterable"),
        (["a"], "no node"),
        ([first] * 2, "No move"),
    ):
        with pytest.raises(InputError, match=said):
            result.to_game(path)


def test_chosen_nodes_are_drawn_alone_with_the_moves_between_them():
    result = graph(DEAD)
    mapped = result.to_networkx()
    chosen = list(mapped)[7::2]
    picture = ElementTree.fromstring(result.to_svg(nodes=mapped.subgraph(chosen)))
    assert [each.findtext(f"{SVG}title") for each in picture.findall(f".//{SVG}svg")] == chosen
    assert len(picture.findall(f"{SVG}g/{SVG}text")) == mapped.subgraph(chosen).number_of_edges()


@pytest.mark.parametrize("name", ["small", "one row", "two islands", "stuck at once"])
def test_a_whole_game_on_a_drawn_board_equals_the_models(name):
    rules = DRAWN[name].changed(monkeys=1)
    result = graph(rules=rules)
    assert_equal_to(result, future(set_ups(rules, 2), rules, 10_000))
    assert load_rules(result.to_networkx().graph["rules"]) == rules
    assert "assumed" not in (picture := result.to_svg())
    assert len(ElementTree.fromstring(picture).findall(f".//{SVG}svg")) == min(48, result.nodes)


def test_symmetry_on_a_drawn_board_is_only_what_its_grey_fields_leave():
    rules = DRAWN["no stone"].changed(monkeys=1, grey_after_win=True)
    lopsided = rules.changed(grey_fields="a1")
    assert graph(rules=rules, symmetry=True).nodes * 3 < graph(rules=rules).nodes
    assert graph(rules=lopsided, symmetry=True).nodes == graph(rules=lopsided).nodes


@pytest.mark.parametrize("symmetry", [False, True])
def test_a_cut_graph_says_nothing_that_the_whole_one_denies(symmetry):
    rules, start = load_rules("tiny", greys=0), "r../.r../..@y./..../..."
    whole = graph(start, rules, symmetry=symmetry)
    truth = whole.to_networkx()
    for limit in (1, 2, 5, 20, 60, whole.nodes // 2, whole.nodes - 1):
        cut = graph(start, rules, symmetry=symmetry, max_nodes=limit)
        assert (cut.complete, cut.nodes, cut.components, cut.dead_regions) == (False, limit, None, None)
        assert cut.winnable in (whole.winnable, "unknown")
        assert not (cut.loop and cut.loop.shortest)
        assert not (cut.win and cut.win.shortest) or len(cut.win.moves) == len(whole.win.moves)
        for name, data in cut.to_networkx().nodes(data=True):
            kind = data.pop("kind")
            assert truth.nodes[name]["kind"] in (
                ("playing", "dead") if kind in ("open", "playing") else [kind]
            )
            assert data.items() <= truth.nodes[name].items()
    assert graph(start, rules, symmetry=symmetry, max_nodes=whole.nodes).complete


def test_a_cut_dead_round_is_unknown():
    ran = run("graph", DEAD, "--max-nodes", 5, "--json")
    assert (ran.code, ran.json["complete"], ran.json["winnable"], ran.json["dead"]) == (
        3,
        False,
        "unknown",
        None,
    )


@pytest.mark.parametrize("given", [[START], []], ids=["a position", "every set-up"])
def test_a_timeout_cuts_the_graph_and_says_so(given):
    ran = run("graph", *given, "--timeout", 1e-9, "--json")
    assert (ran.code, ran.json["stopped_by"], ran.json["nodes"], ran.json["dead"]) == (3, "time", 1, None)
    assert ran.json["winnable"] == "unknown"
    assert "the time ran out" in run("graph", *given, "--timeout", 1e-9).out
    assert run("graph", DEAD, "--timeout", 600, "--json").json["stopped_by"] is None


def test_a_limit_that_memory_cannot_hold_is_refused_unless_the_graph_is_small(monkeypatch):
    monkeypatch.setattr("malpy.explore.graphs.unfolding.free_memory", lambda: 2**30)
    monkeypatch.setattr("malpy.explore.graphs.unfolding.MAX_NODES", 100)
    ran = run("graph", START, "--max-nodes", 20_000_000)
    assert (ran.code, ran.out) == (2, "")
    assert "needs about 29.8 GiB of memory" in ran.err
    assert run("graph", DEAD, "--max-nodes", 20_000_000).code == 0


@pytest.mark.parametrize("odd", [START.replace("....", "@...", 1), f"{START} last=b2-b5"])
def test_an_odd_board_gets_the_notes_that_moves_gives(odd):
    notes = run("moves", odd).err
    ran = run("graph", odd, "--max-nodes", 5, "--json")
    assert ran.err == notes == "".join(f"{each}\n" for each in ran.json["warnings"])
    assert len(ran.json["warnings"]) > 1


def test_an_assumed_draw_and_a_missing_history_are_named():
    five = "x..x/..ybg/.g..p./...@.y./.b..w./.wp../.... players=5"
    assert "seats=rybgp" in run("graph", five).out
    assert "seats=rybgp" in run("graph", "--players", 5, "--max-nodes", 1, "--json").json["assumptions"][0]
    assert graph(f"{five} seats=wybgp", max_nodes=5).assumptions == graph(DEAD).assumptions == ()
    assert "has no history" in run("graph", STUCK_BY_BAN, "--set", "repetition=2").out


def test_an_ordinary_position_is_incomplete_but_gets_a_winning_line():
    result = graph(START, max_nodes=500)
    end = position(START)
    for move in result.win.moves:
        end = moving.play(end, move, result.rules)
    assert moving.winner(end, result.rules)
    assert (result.complete, result.winnable, result.win.shortest) == (False, "possible", False)


def test_hidden_colours_that_decide_give_neither_yes_nor_no():
    rules, seen = load_rules("standard", monkeys=2, greys=0), set()
    for seed in range(60):
        hidden = scattered(rules, "mmmm", seed)
        if (result := graph(hidden, rules, max_nodes=300)).complete:
            text = str(hidden)
            answers = {
                graph(text.replace("m", "{}").format(*colours), rules).winnable
                for colours in ("rryy", "ryry", "ryyr")
            }
            assert result.winnable == (answers.pop() if len(answers) == 1 else "unknown"), text
            seen.add(result.winnable)
    assert seen == {"possible", "impossible", "unknown"}


def test_a_face_down_board_that_may_or_may_not_be_won_is_two_nodes():
    result = graph("mm./..../..@m./..../...", load_rules("tiny", greys=0))
    names = result.to_networkx()
    assert len(names) == result.nodes
    assert any(name.endswith("# won") and name.removesuffix(" # won") in names for name in names)


def test_graphml_reads_back_and_its_nodes_are_positions(tmp_path):
    ran = run("graph", DEAD, "--graphml", tmp_path / "dead.graphml", "--json")
    read = nx.read_graphml(tmp_path / "dead.graphml")
    assert (ran.code, len(read), read.number_of_edges()) == (0, ran.json["nodes"], ran.json["edges"])
    assert (read.graph["format"], read.graph["complete"]) == ("malpy-graph 2", True)
    assert '"symmetry">false<' in (text := (tmp_path / "dead.graphml").read_text("utf-8"))
    assert ("True" in text, "False" in text, read.graph["symmetry"]) == (False, False, False)
    rules = load_rules()
    assert all(name.isalnum() for name in read)
    for name, written in read.nodes(data="position"):
        legal = moving.legal_moves(as_position(written, rules), rules)
        assert {move for _, _, move in read.out_edges(name, data="move")} == set(map(str, legal))


@pytest.mark.parametrize("text", [DEAD, STUCK_BY_BAN])
def test_the_picture_has_a_board_for_each_node_and_a_label_for_each_move(text, tmp_path):
    answer = run("graph", text, "--svg", tmp_path / "graph.svg", "--json").json
    picture = ElementTree.parse(tmp_path / "graph.svg").getroot()
    assert len(picture.findall(f".//{SVG}svg")) == answer["nodes"]
    labels = [label.text for label in picture.findall(f"{SVG}g/{SVG}text")]
    assert sorted(labels) == sorted(move for _, _, move in graph(text).to_networkx().edges(data="move"))


def test_the_picture_of_a_large_graph_says_that_it_is_a_part():
    assert "Only the nearest" in graph(START, max_nodes=200).to_svg()
    assert "niepełny" in graph(START, max_nodes=3).to_svg("pl")


def test_nothing_overlaps_in_a_layout():
    edges = [(0, 1), (0, 2), (1, 2), (2, 2), (1, 3), (3, 4), (4, 0), (4, 1), (3, 2)]
    layout = NodePlacing(dict(enumerate([0, 1, 1, 2, 3])), edges, 100, 60)
    for one, other in combinations({slot for route in layout.routes.values() for slot in route}, 2):
        assert one.row != other.row or abs(one.x - other.x) >= (one.width + other.width) / 2 - 1e-6
    assert all(abs(a.row - b.row) == 1 for route in layout.routes.values() for a, b in pairwise(route))


def test_a_person_is_told_that_nobody_can_win():
    assert "Nobody can win" in run("graph", DEAD).out
    assert "Nikt już nie może wygrać" in run("graph", DEAD, "--lang", "pl").out


@pytest.mark.parametrize(
    ("argv", "said"),
    [
        ([DEAD, "--max-nodes", "0"], "max_nodes"),
        ([DEAD, "--timeout", "0"], "timeout"),
        ([DEAD, "--players", "3"], "players=3"),
        (["--players", "4", "--rules", "tiny"], "start fields"),
        ([DEAD, "--svg", "no/such/folder.svg"], "no/such/folder.svg"),
        (["no-such-file"], "no-such-file"),
    ],
)
def test_bad_calls(argv, said):
    ran = run("graph", *argv)
    assert ran.code == 2
    assert said in ran.err


@pytest.mark.slow
def test_tiny_has_as_many_face_down_boards_as_the_census_counts():
    possible = run("census", "--rules", "tiny", "--json").json["possible"]
    nodes = graph(rules="tiny", face_down=True).to_networkx().nodes(data=True)
    boards = {data["board"] for _, data in nodes if data["kind"] != "won"}
    assert [sum(board.count("x") == greys for board in boards) for greys in range(len(possible))] == possible
