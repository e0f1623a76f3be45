"""The routes and their guards, in this process."""

import mimetypes
import re
from pathlib import Path

import pytest
from drawn_boards import DRAWN
from serving import client, post

from malpy.page import app
from malpy.page.guards import REQUEST_LIMIT
from malpy.page.routes import ROUTES
from malpy.support.errors import UndecidedError
from malpy.support.messages import catalogue, message
from support import DEAD, FACE_DOWN, START, STUCK_BY_BAN, run

PARITY = "..../m..../...m../mm.@.mm/....m./mmmmm/.... players=2"


class Busy:
    def ask(self, work, budget, abandoned):
        raise UndecidedError(message("page.busy"))


def marked(answer):
    return re.search(r"Highlighted fields: (.*?)\.", answer["svg"])[1]


@pytest.mark.parametrize(
    ("field", "sign", "top"),
    [
        ("a1", "x", "x.../.ryr."),
        ("b2", "r", "..../..yr."),
        ("b2", "m", "..../.myr."),
        ("b2", "_", "..../._yr."),
    ],
)
def test_a_tap_puts_a_token_or_takes_the_same_one_off(field, sign, top):
    assert (
        post("board", f"{START} turn=2", field=field, sign=sign).json["position"]
        == f"{top}{START[10:]} turn=2"
    )


def test_the_stone_cannot_be_tapped_away_but_can_be_put_back():
    assert "stone stays" in post("board", START, field="d4", sign="x").json["error"]
    moved = "@" + START.replace("@", ".")[1:]
    assert post("board", moved, field="d4", sign="x").json["position"] == "@" + START[1:]


@pytest.mark.parametrize(
    ("before", "word", "value", "after"),
    [
        ("", "players", "3", " players=3"),
        (" players=4 turn=4", "players", "2", " players=2"),
        (" players=2 turn=2 seats=yr", "players", "", " turn=2"),
        (" players=2 seats=yr", "turn", "2", " players=2 turn=2 seats=yr"),
        (" players=2 seats=yr", "players", "4", " players=4 seats=yrbg"),
        (" players=4 seats=gybr", "players", "2", " players=2 seats=yr"),
        ("", "seats", "ry", " players=2 seats=ry"),
        (" players=2 seats=yr", "seats", "", " players=2"),
        (" last=out", "last", "b5-b2", " last=b5-b2"),
        (" last=out", "last", "", ""),
        (" players=2 turn=2", "turn", "y", " players=2 turn=yellow"),
        (" players=2 turn=yellow", "seats", "yr", " players=2 turn=1 seats=yr"),
        (" players=3 turn=blue", "players", "2", " players=2"),
    ],
)
def test_words_are_set_one_at_a_time(before, word, value, after):
    assert post("board", START + before, word=word, value=value).json["position"] == START + after


def test_only_what_fits_is_offered_but_what_was_pasted_is_kept():
    def offered(text, word, **settings):
        return [key for key, _ in post("board", text, client(**settings)).json["words"][word]["options"]]

    assert offered(START, "players", monkeys=4) == ["", "2", "3"]
    assert offered(f"{START} players=3", "turn") == ["", "1", "2", "3", "r", "y", "b"]
    assert offered(DEAD, "last") == ["", "none", "out", "b1-d1", "d3-d5"]
    assert "pass" in offered(DEAD, "last", stuck="pass")
    assert "a1-a2" in offered(f"{START} last=a1-a2", "last")


def test_a_move_is_played_by_the_model():
    assert post("board", START, move="b2-b5").json["position"].endswith("players=2 turn=2 last=b2-b5")
    refused = post("board", STUCK_BY_BAN, move="a4-a2")
    assert refused.status_code == 400
    assert "a2-a4" in refused.json["error"]


@pytest.mark.parametrize(
    ("text", "headline"), [(START, "24 jumps"), (STUCK_BY_BAN, "Stuck"), (DEAD, "Dead round")]
)
def test_the_jumps_are_those_of_the_command(text, headline):
    answer, command = post("moves", text).json, run("moves", text, "--json").json
    assert answer["headline"] == headline
    assert sorted(jump["move"] for jump in answer["jumps"]) == sorted(command["jumps"])
    assert [(each["move"], each["rule"]) for each in answer["barred"]] == [
        (each["jump"], each["rule"]) for each in command["barred"]
    ]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (f"x{FACE_DOWN[1:]}", "no game reaches this board"),
        ("xxx./...../....../...@.mm/.mmm../...../.... players=2", "may already have been won"),
    ],
)
def test_the_warnings_are_those_of_the_command(text, warning):
    answer = post("moves", text, client(greys=3)).json
    said = run("moves", text, "--set", "greys=3").err.splitlines()
    assert all(each in said for each in answer["warnings"])
    assert [warning in each for each in answer["warnings"]] == [True]


def test_a_jump_writes_down_no_draw_that_was_only_assumed():
    assert "seats" not in post("board", f"{FACE_DOWN} players=5", move="b2-b5").json["position"]
    assert post("board", f"{START} seats=ry", move="b2-b5").json["position"].endswith(" seats=ry")


def test_an_ending_that_rests_on_the_draw_says_so():
    no_red = "x..x/..ybg/.g..p./...@.y./.b..w./.wp../.... players=5"
    assert any("seats=" in warning for warning in post("moves", no_red).json["warnings"])


def test_a_no_names_the_words_that_it_heeded():
    assert (
        post("possible", PARITY.split()[0] + " last=none").json["notes"][0].count("last move: none yet") == 1
    )


def test_the_pages_address_is_read_and_a_skipped_line_is_named():
    address = f"http://127.0.0.1:8000/?position={START}+players%3D2&tool=jump&lang=pl"
    assert post("board", address).json["position"] == f"{START} players=2"
    assert "Sunday at home" in post("board", f"Sunday at home\n{START}").json["remarks"][0]


def test_an_unsettled_dead_round_is_called_neither_dead_nor_alive(monkeypatch):
    monkeypatch.setattr("malpy.refereeing.moves.is_dead", lambda *_: None)
    answer = post("moves", DEAD).json
    assert (answer["dead"], answer["headline"]) == (None, "1 jump")
    assert "could not tell" in answer["notes"][0]


def test_a_face_down_escape_offers_the_grey_and_the_win_and_each_can_be_played():
    text = "xxxx/xxxxx/....../...@.mm/....../...../m... players=2"
    escape = next(jump for jump in post("moves", text).json["jumps"] if jump["move"] == "d6-out")
    assert escape["may_bring_none"]
    assert len(escape["greys"]) == 37 - 1 - 9 - 2
    assert post("board", text, move="d6-out+d6").status_code == 200
    assert post("moves", post("board", text, move="d6-out").json["position"]).json["state"] == "won"


def test_a_yes_has_a_step_for_each_position_and_a_record_that_replays():
    answer = post("possible", DEAD).json
    assert answer["verdict"] == "possible"
    assert len(answer["steps"]) == len(answer["game"]["moves"]) + 1
    for step, move in zip(answer["steps"], answer["game"]["moves"], strict=False):
        assert f"Moves shown: {move}." in step["svg"]
    replayed = run("replay", "-", "--json", stdin=answer["game"]["record"]).json
    assert replayed["position"] == answer["steps"][-1]["position"]
    assert replayed["position"].startswith(DEAD.split()[0])


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (PARITY, "a1, a3, c1, c3, c5, e2, e4, e6, g2, g4"),
        (f"x{FACE_DOWN[1:]} players=2", "a1"),
        (f"{FACE_DOWN} last=a1-a4", "a2, a3, a4"),
        (f"{FACE_DOWN.replace('m', 'r', 3)} players=6", "b2, b3, b4"),
    ],
)
def test_a_no_has_its_reason_drawn(text, fields):
    answer = post("possible", text).json
    assert (answer["verdict"], answer["game"], marked(answer)) == ("impossible", None, fields)


def test_running_out_of_time_is_unknown():
    answer = post("possible", DEAD, client(timeout=1e-9)).json
    assert (answer["verdict"], answer["headline"]) == ("unknown", "Unknown")
    assert (answer["game"], answer["reasons"], answer["svg"]) == (None, [], None)


def test_busy_searchers_give_no_verdict_and_do_not_stop_the_jumps():
    busy = client(searches=Busy())
    response = post("possible", START, busy)
    assert (response.status_code, list(response.json)) == (503, ["error"])
    assert post("moves", START, busy).status_code == 200


@pytest.mark.parametrize("route", ["board", "moves", "possible"])
@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"\xff", b"[" * 50_000, b"{}", b'{"position": 1}', b'{"position": "\\ud800"}'],
    ids=lambda body: ascii(body[:20]),
)
def test_a_bad_body_gets_a_reason(route, body):
    response = client().post(f"/api/{route}", data=body, content_type="application/json")
    assert (response.status_code, list(response.json)) == (400, ["error"])


@pytest.mark.parametrize(
    "change",
    [
        {"field": "z9", "sign": "m"},
        {"field": "a1", "sign": "@"},
        {"field": "a1"},
        {"sign": "m"},
        {"value": "3"},
        {"word": "seats", "value": "rr"},
        {"word": "colour", "value": "r"},
        {"fill": "all"},
        {"word": "turn", "value": "3"},
        {"move": None},
    ],
)
def test_a_bad_change_gets_a_reason(change):
    response = post("board", f"{START} players=2", **change)
    assert (response.status_code, list(response.json)) == (400, ["error"])


@pytest.mark.parametrize("route", ROUTES)
def test_a_key_that_is_not_read_is_refused(route):
    body = {"record": ""} if route in ("round", "colours") else {"position": START}
    body |= {"how": {"colour": "r"}, "condition": {"where": "won", "scope": "from"}}.get(route, {})
    for query, more in (("", {"within": "3"}), ("?within=3", {})):
        response = client().post(f"/api/{route}{query}", json=body | more)
        assert (response.status_code, "“within”" in response.json["error"]) == (400, True)


def test_a_key_that_is_given_twice_is_refused():
    data = f'{{"position": "{DEAD}", "position": "{START}"}}'
    assert "twice" in client().post("/api/moves", data=data, content_type="application/json").json["error"]


def test_a_form_is_refused_as_any_site_could_send_one():
    response = client().post("/api/possible", data=f'{{"position": "{START}"}}', content_type="text/plain")
    assert response.status_code == 400


def test_a_large_request_is_refused_in_the_readers_language():
    response = client().post("/api/board?lang=pl", json={"position": " " * REQUEST_LIMIT})
    assert response.status_code == 413
    assert response.json["error"] == message("input.too_large", limit="1 MiB").text("pl")


@pytest.mark.parametrize("path", ["/", "/static/page.js", "/icon.svg"])
@pytest.mark.parametrize(
    ("bound", "header", "status"),
    [
        ("127.0.0.1", "127.0.0.1:8000", 200),
        ("127.0.0.1", "LocalHost.", 200),
        ("127.0.0.1", "[::1]:9", 200),
        ("127.0.0.1", "other.example", 400),
        ("127.0.0.1", "localhost.other.example", 400),
        ("127.0.0.1", "127.0.0.1.other.example:8000", 400),
        ("127.0.0.1", "192.0.2.7", 400),
        ("127.0.0.1", "", 400),
        ("0.0.0.0", "192.0.2.7:8000", 200),
        ("0.0.0.0", "other.example", 400),
        ("table.example", "table.example:8000", 200),
    ],
)
def test_only_our_own_names_are_answered(path, bound, header, status):
    with client(host=bound).get(path, headers={"Host": header}) as response:
        assert response.status_code == status
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")


@pytest.mark.parametrize(("name", "kind"), [("page.js", "text/javascript"), ("page.css", "text/css")])
def test_a_files_type_does_not_depend_on_what_the_system_calls_it(monkeypatch, name, kind):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    with client().get(f"/static/{name}") as response:
        assert response.content_type == f"{kind}; charset=utf-8"


@pytest.mark.parametrize(
    ("query", "served_in", "browser", "lang"),
    [
        ("", None, "pl-PL,en;q=0.5", "pl"),
        ("", None, "de,en;q=0.4,pl;q=0.8", "pl"),
        ("", None, "en-US,pl;q=0.8", "en"),
        ("", None, "de,pl;q=0", "en"),
        ("", "en", "pl", "en"),
        ("?lang=en", "pl", "pl", "en"),
    ],
)
def test_the_address_then_the_option_then_the_browser_choose_the_language(query, served_in, browser, lang):
    page = client(lang=served_in).get(f"/{query}", headers={"Accept-Language": browser})
    assert f'<html lang="{lang}">' in page.text


def test_a_page_from_under_other_rules_gets_no_ruling():
    mark = re.search(r'data-rules="(.*?)"', client().get("/").text)[1]
    assert post(f"moves?rules={mark}", START).status_code == 200
    assert post(f"moves?rules={mark}", START, client(greys=3)).status_code == 409


def test_a_wrong_route_or_method_is_said():
    assert client().get("/nowhere").status_code == 404
    response = client().get("/api/possible")
    assert (response.status_code, list(response.json)) == (405, ["error"])
    assert "POST" in response.headers["Allow"]


@pytest.mark.parametrize("radius", range(2, 7))
def test_the_first_board_is_a_set_up_on_every_radius(radius):
    site = client(radius=radius, start="star")
    first = re.search(r'data-first="(.*?)"', site.get("/").text)[1]
    assert len(post("board", first, site).json["fields"]) == 3 * radius * (radius + 1) + 1
    assert post("possible", first, site).json["verdict"] == "possible"


@pytest.mark.parametrize("name", DRAWN)
def test_a_drawn_board_is_called_the_users_and_every_listed_jump_can_be_tapped_and_played(name):
    site = client(**DRAWN[name].to_json())
    first = re.search(r'data-first="(.*?)"', site.get("/").text)[1]
    view, jumps = post("board", first, site).json, post("moves", first, site).json["jumps"]
    assert "your board" in view["rules_in_words"]["line"]
    assert "assumed" not in str(view)
    assert [field["name"] for field in view["fields"]] == list(map(str, DRAWN[name].layout.fields))
    assert all(0 < spot[axis] < 100 for spot in view["fields"] + jumps for axis in "xy")
    for jump in jumps:
        move = "+".join([jump["move"], *jump.get("greys", [])[:1]])
        assert post("board", first, site, move=move).status_code == 200


def test_the_polish_page_has_no_english_left():
    page = client().get("/?lang=pl").text
    assert '<html lang="pl">' in page
    english = [entry["en"] for entry in catalogue("page").values() if " " in entry["en"]]
    assert [text for text in english if text in page] == []


def test_the_page_names_no_other_site():
    folder = Path(app.__file__).parent
    files = [*folder.glob("static/*"), *folder.glob("templates/*")]
    assert len(files) > 3
    assert [
        file.name for file in files if re.search(r"https?:|@import", file.read_text(encoding="utf-8"))
    ] == []
