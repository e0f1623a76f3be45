"""Who can still win, the nearest possible boards, and conditions."""

import re

import pytest
from drawn_boards import DRAWN
from serving import client, post

from malpy import replay
from malpy.page.document import EXAMPLES, VOCABULARY
from support import DEAD, FACE_DOWN, START, STUCK_BY_BAN

SMALL = {"radius": 2, "start": "ring", "monkeys": 2}
PLACED = "round players=2 seats=yr\nm@a1 m@a2 m@a3 m@b1\n"


def verdicts(answer):
    return {player["colour"]: player["verdict"] for player in answer["players"]}


def ask(where, scope="any", position=START, via=None):
    board = {} if scope == "any" else {"position": position}
    return (via or client()).post("/api/condition", json={"where": where, "scope": scope, **board})


def test_each_yes_can_be_shown_as_a_game_that_this_player_wins():
    answer = post("winners", f"{START} seats=yr").json
    assert list(verdicts(answer).items()) == [("y", "possible"), ("r", "possible")]
    for player in answer["players"]:
        game = post("how", f"{START} seats=yr", colour=player["colour"]).json["game"]
        assert replay(game["record"]).winner == player["colour"]


def test_each_no_has_a_reason():
    answer = post("winners", f"{DEAD} players=2").json
    assert verdicts(answer) == {"r": "impossible", "y": "impossible"}
    assert all(player["reasons"] and not player["has_moves"] for player in answer["players"])


def test_every_colour_that_may_be_playing_is_asked_about():
    assert list(verdicts(post("winners", FACE_DOWN, client(timeout=1e-9)).json)) == list("rybgpw")


def test_nobody_is_called_the_winner_of_a_cleared_or_a_face_down_board():
    assert post("winners", FACE_DOWN.replace("m", ".")).status_code == 400
    over = post("winners", "xxxx/xxx../mmmm../...@.../....../...../.... players=2").json
    assert [player["text"] for player in over["players"]] == [
        "red may have won already",
        "yellow may have won already",
    ]


def test_a_board_that_no_game_reaches_is_answered_with_that_warning():
    odd = f"x{START[1:]}"
    for answer in (post("winners", odd).json, ask("won", "from", odd).json):
        assert "no game reaches" in answer["warnings"][0]


def test_out_of_time_nobody_is_said_to_win_or_lose():
    answer = post("winners", START, client(timeout=1e-9)).json
    assert (set(verdicts(answer).values()), answer["summary"]) == ({"unknown"}, "")


@pytest.mark.parametrize("crazy", [False, True])
def test_a_followed_round_can_be_asked_who_can_still_win(crazy):
    site = client(**SMALL, crazy=crazy)
    answer = site.post("/api/winners", json={"record": PLACED}).json
    assert verdicts(answer) == {"y": "possible", "r": "possible"}
    assert site.post("/api/winners", json={"record": ""}).status_code == 400


@pytest.mark.parametrize(
    ("record", "settings", "said"),
    [
        (STUCK_BY_BAN, {}, ["red cannot win", "yellow cannot win"]),
        (
            f"{FACE_DOWN}\nb2-b5 f4-f1 b5-b2 f1-f4 b2-b5",
            {"repetition": 2},
            ["red cannot win", "yellow cannot win"],
        ),
        (
            "xxxx/xxx../mmmm../...@.../....../...../.... players=2",
            {},
            ["red may have won already", "yellow may have won already"],
        ),
    ],
)
def test_a_finished_round_is_answered_from_its_record(record, settings, said):
    answer = client(timeout=1e-9, **settings).post("/api/winners", json={"record": record}).json
    assert [player["text"] for player in answer["players"]] == said


def test_a_game_from_a_face_down_board_turns_over_only_what_escapes():
    start = START.replace("y", "m", 6)
    for answer in (post("how", start, colour="y").json, ask("won(yellow)", "from", start).json):
        assert not any("y" in step["position"].split()[0] for step in answer["steps"])
        assert answer["steps"][0]["position"].split()[0] == start.split()[0]
        assert replay(answer["game"]["record"]).winner == "y"


def test_each_nearest_board_is_possible():
    nearest = post("nearest", f"x{FACE_DOWN[1:]} players=2").json["nearest"]
    assert f"{FACE_DOWN} players=2" in [near["position"] for near in nearest]
    assert {post("possible", near["position"]).json["verdict"] for near in nearest} == {"possible"}


def test_a_no_rests_on_no_draw_that_was_not_given():
    no_red = post("board", "x..x/..ybg/.g..p./...@.y./.b..w./.wp../....", word="players", value="5").json
    assert post("possible", no_red["position"]).json["verdict"] == "possible"


@pytest.mark.parametrize(
    ("scope", "position", "verdict"),
    [
        ("any", DEAD, "possible"),
        ("from", START, "possible"),
        ("from", DEAD, "impossible"),
        ("board", START, "impossible"),
    ],
)
def test_the_scope_says_where_a_condition_is_looked_for(scope, position, verdict):
    assert ask("count(grey) == 1", scope, position).json["verdict"] == verdict


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_example_is_decided_on_a_drawn_board_too(example):
    site = client(**DRAWN["small"].to_json())
    first = post("board", ".../.@../.../..", site, fill="first").json["position"]
    assert ask(*EXAMPLES[example], first, site).json["verdict"] in ("possible", "impossible")


def test_every_word_on_the_list_is_known_to_the_reader():
    def is_known(word):
        error = ask(f"{word} == 1", via=client(timeout=1e-9)).json.get("error", "")
        return "There is no name" not in error

    words = re.findall(r"[a-z]\w*(?:\(red\))?", " ".join(VOCABULARY.values()).replace("…", "red"))
    assert [word for word in ["gery", "zzz", *words] if not is_known(word)] == ["gery", "zzz"]


def test_a_moment_of_the_placement_is_not_called_a_set_up():
    assert "being placed" in ask("placing and count(red) == 2").json["steps"][-1]["caption"]


def test_a_slip_comes_with_its_place_whatever_signs_precede_it():
    response = ask("count(żółte) == 1 and gery in rim")
    assert (response.status_code, response.json["slip"]) == (
        400,
        ["count(żółte) == 1 and ", "gery", " in rim"],
    )
    assert "grey" in response.json["error"]


@pytest.mark.parametrize(
    ("where", "scope", "position"),
    [
        ("", "any", START),
        ("won", "all", START),
        ("won" * 2000, "any", START),
        ("won", "from", "_" + START[1:]),
    ],
    ids=["empty", "scope", "long", "open"],
)
def test_a_bad_question_gets_a_reason(where, scope, position):
    response = ask(where, scope, position)
    assert (response.status_code, "error" in response.json) == (400, True)
