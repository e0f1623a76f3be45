from itertools import combinations, pairwise
from xml.etree import ElementTree

import networkx as nx
import pytest
from drawn_boards import DRAWN
from plain_search import dead_nodes, future, node, scattered, set_ups, small_rules, won_nodes

from malpy.explore.graphs.graph import graph
from malpy.explore.graphs.node_placing import lay_out
from malpy.model import moving
from malpy.notation.given import as_position
from malpy.notation.rule_files import load_rules
from support import DEAD, START, STUCK_BY_BAN, position, run

SVG = "{http://www.w3.org/2000/svg}"


def by_node(result):
    ours = result.to_networkx()
    return nx.relabel_nodes(
        ours, {n: (data["board"], data.get("ban", "")) for n, data in ours.nodes(data=True)}
    )


def assert_equal_to(result, plain):
    ours, won, dead = by_node(result), won_nodes(plain), dead_nodes(plain)
    assert (result.complete, result.nodes, result.edges) == (True, len(plain), plain.number_of_edges())
    assert set(ours.edges(data="move")) == set(plain.edges(data="move"))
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

    def orbit(each):
        ends = (each.last.origin, each.last.landing) if node(each, rules)[1] else ()
        ends = ends[1:] if rules.undo_ban == "same-monkey" else ends
        return frozenset(
            (frozenset((image[f], t) for f, t in each.board.items()), tuple(image[f] for f in ends))
            for image in rules.symmetries
        )

    assert graph(rules=rules, symmetry=True).nodes == len(set(map(orbit, positions)))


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
    monkeypatch.setattr("malpy.explore.graphs.graph.MAX_NODES", 100)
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
    assert moving.winner(end.board, end.seats)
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
    assert (read.graph["format"], read.graph["complete"]) == ("malpy-graph 1", True)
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
    layout = lay_out([0, 1, 1, 2, 3], edges, 100, 60)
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
