"""Who can still win, the nearest possible boards, and conditions."""

import pytest
from drawn_boards import DRAWN
from serving import client, post

from malpy import replay
from malpy.page.conditions import EXAMPLES, VOCABULARY
from support import DEAD, FACE_DOWN, START

SMALL = {"radius": 2, "start": "ring", "monkeys": 2}
PLACED = "round players=2 seats=yr\nm@a1 m@a2 m@a3 m@b1\n"


def verdicts(answer):
    return {player["colour"]: player["verdict"] for player in answer["players"]}


def ask(where, scope="any", position=START, via=None):
    return post("condition", position, via, where=where, scope=scope)


def test_each_yes_can_be_shown_as_a_game_that_this_player_wins():
    answer = post("winners", f"{START} seats=yr").json
    assert list(verdicts(answer).items()) == [("y", "possible"), ("r", "possible")]
    for player in answer["players"]:
        game = ask(player["where"], "from", player["start"]).json["game"]
        assert replay(game["record"]).winner == player["colour"]


def test_each_no_has_a_reason_and_names_what_was_assumed():
    answer = post("winners", DEAD).json
    assert verdicts(answer) == {"r": "impossible", "y": "impossible"}
    assert all(player["reasons"] and not player["where"] for player in answer["players"])
    assert "2 players, the order of seats (red, yellow)" in answer["notes"][-1]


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


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_every_example_is_decided_on_a_drawn_board_too(example):
    site = client(**DRAWN["small"].to_json())
    first = post("board", ".../.@../.../..", site, fill="first").json["position"]
    assert ask(example.where, example.scope, first, site).json["verdict"] in ("possible", "impossible")


def test_every_word_on_the_list_is_known_to_the_reader():
    for word in " ".join(VOCABULARY.values()).replace("…", "red").split():
        if word[0].isalpha() and word[-1] != "}":
            assert "mean" not in ask(f"{word} ==", via=client(timeout=1e-9)).json["error"]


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
