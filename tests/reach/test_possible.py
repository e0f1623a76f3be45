import json
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from malpy.board.tokens import COLOURS, Board, Token
from malpy.checker.answers import check
from malpy.model.placement import all_draws
from malpy.model.position import Pattern, usual_seats
from malpy.notation.rule_files import load_rules
from malpy.reach.methods import forwards
from malpy.reach.possible import possible
from malpy.reach.way_back import search
from malpy.refereeing.replay import replay
from malpy.search.playouts import playout, random_set_up
from malpy.strategies import games, rule_sets
from malpy.support.errors import InputError
from support import DEAD, FACE_DOWN, START, STUCK_BY_BAN, run, table

SIX_GREY_CORNERS = "x__x/_____/______/x__@__x/______/_____/x__x"
ISLAND = ".mmm/m...m/m..m.m/m..@.../m....m/...../..m."


def checked(position, rules="standard", **options):
    answer = possible(position, rules, **options)
    assert check(json.dumps(answer.to_json())).valid is True
    return answer


@pytest.mark.parametrize(("kind", "position", "verdict"), table("possible.tsv"))
def test_every_known_case_gets_its_verdict_and_its_proof(kind, position, verdict):
    answer = checked(position)
    assert answer.verdict == verdict
    assert bool(answer.reasons) == (verdict == "impossible")
    if answer.game:
        assert replay(answer.game.record).position == answer.game.end


@pytest.mark.parametrize(
    ("position", "rules"),
    [
        ("m.../.mmm./.m..m./.m.@.m./.m..m./.mmm./....", ["troops"]),
        ("..../.rrr./.r..r./.r.@.r./.y..y./.yyy./.... players=2", ["troops"]),
        ("..../.bry./.r..y./.r.@.y./.r..y./.ryy./.... players=2", ["troops"]),
        ("..../.mmm./.m..m./.m@..m./.m..m./.mmm./....", ["stone"]),
        ("x.../.mmm./.m..m./.m.@.m./.m..m./.mmm./.... players=2", ["grey-enters"]),
        ("xxxx/xxx../....../...@.../....../..bb./..bb players=3", ["round-win"]),
        (f"{FACE_DOWN} last=b2-b5", ["jump", "jump"]),
        (f"{FACE_DOWN} last=out", ["escape"]),
        (f"{FACE_DOWN} last=pass", ["turn"]),
        (f"{FACE_DOWN} last=none turn=2", ["turn"]),
        (f"{START} seats=rb", ["leaders"]),
        (
            "@rrr/rrrr./b...../......./..xx../.yyy./yyy. players=2",
            ["stone", "troops", "troops", "troops", "grey-enters"],
        ),
    ],
)
def test_every_counting_fault_is_given_at_once(position, rules):
    assert [reason.rule for reason in checked(position).reasons] == rules


def test_a_fault_common_to_all_player_counts_is_said_once():
    (reason,) = possible("m.../.mmm./.m..m./.m.@.m./.m..m./.mmm./....").reasons
    assert "2, 3, 4, 5 or 6 players" in reason.text()


@pytest.mark.parametrize("players", range(2, 7))
def test_every_turn_can_be_met_on_the_start_fields(players):
    for turn in range(1, players + 1):
        game = checked(f"{FACE_DOWN} players={players} turn={turn}").game
        assert len(game.moves) % players == turn - 1
        assert (turn == 1) == (game.moves == ())


@pytest.mark.parametrize("position", [STUCK_BY_BAN, DEAD])
def test_stuck_and_dead_positions_have_games(position):
    assert checked(position).verdict == "possible"


def test_the_game_has_the_seats_asked_for_and_a_rival_may_make_the_win():
    game = checked("..../.wyb./.g..p./x..@.y./.b..g./w.p../.... seats=wpgbyr turn=2").game
    assert ("".join(game.start.seats), game.match.winner, game.end.turn) == ("wpgbyr", "r", 2)


def test_players_left_out_means_any_count_that_fits():
    assert checked("..../.ryb./.r..y./.b.@.r./.y..b./.ryb./....").game.players == 3


def test_the_fields_that_cannot_be_entered_are_named_and_highlighted():
    answer = checked("..../m..../...m../mm.@.mm/....m./mmmmm/....")
    names = ", ".join(map(str, answer.highlight))
    assert names == "a1, a3, c1, c3, c5, e2, e4, e6, g2, g4"
    assert names in answer.reasons[0].text()
    assert names in answer.reasons[0].text("pl")


def test_a_pattern_is_completed():
    game = checked(SIX_GREY_CORNERS).game
    assert {str(field) for field in game.end.board.fields_of(Token.GREY)} >= {
        "a1",
        "a4",
        "d1",
        "d7",
        "g1",
        "g4",
    }


@pytest.mark.parametrize(
    ("pattern", "rule"),
    [
        ("xxxx/xxxxx/xx____/___@___/______/_____/____", "box"),
        ("xxxx/xxxx_/______/___@___/______/_____/____ players=6", "grey-enters"),
        ("..../.___./.____./.__@__./.____./.___./.... last=out", "escape"),
        ("____/_.___/______/___@___/______/_____/____ last=none", "placement"),
        ("..../mmm__/....../mmm@mmm/....../mm___/....", "jump"),
    ],
)
def test_an_impossible_pattern_has_a_proof(pattern, rule):
    answer = checked(pattern)
    assert (answer.verdict, rule in [reason.rule for reason in answer.reasons]) == ("impossible", True)


def test_a_pattern_inside_a_closed_set_needs_no_list_of_its_completions():
    answer = checked("._._/mmmmm/._._._/mmm@mmm/_._._./__m__/_._.")
    assert answer.verdict == "impossible"


def test_running_out_of_time_is_unknown():
    answer = possible(ISLAND, timeout=1e-9)
    assert (answer.verdict, answer.game, answer.certificate, answer.reasons) == ("unknown", None, None, ())
    assert check(answer.to_json()).valid is None


def test_running_out_of_memory_is_unknown(monkeypatch):
    monkeypatch.setattr(search, "BOARDS_IN_MEMORY", 100)
    monkeypatch.setattr(forwards, "MOST_STATES", 100)
    assert possible(ISLAND, timeout=2).verdict == "unknown"


def test_a_proof_too_large_to_check_is_unknown(monkeypatch):
    monkeypatch.setattr("malpy.checker.certificate.BOARDS_LIMIT", 9)
    assert possible("..../mmmxm/....../m.m@..m/....../mmm.m/....").verdict == "unknown"


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf"), "soon"])
def test_a_timeout_must_be_a_positive_number(timeout):
    with pytest.raises(InputError, match="timeout"):
        possible(START, timeout=timeout)


def test_a_player_count_that_does_not_fit_is_refused():
    with pytest.raises(InputError, match="only 6 start fields"):
        possible(".../.mm./.m@m./.mm./... players=4", "tiny")


@st.composite
def hidden_at_random(draw, position):
    outline = position.board.outline
    room = [field for field in outline.fields if position.board.get(field) is not Token.STONE]
    unseen = draw(st.frozensets(st.sampled_from(room), max_size=3))
    tokens = {
        field: Token.FACE_DOWN if token in COLOURS and draw(st.booleans()) else token
        for field, token in sorted(position.board.items())
        if field not in unseen
    }
    pattern = Pattern(Board(outline, tokens), position.seats, position.turn, position.last, unseen)
    if draw(st.booleans()):
        pattern = replace(
            pattern, seats=draw(st.sampled_from([None, usual_seats(position.players)])), seats_given=False
        )
    return replace(pattern, **dict.fromkeys(draw(st.sets(st.sampled_from(["turn", "last"])))))


@settings(max_examples=150)
@given(games(rule_sets(), max_moves=40), st.data())
def test_whatever_a_game_reaches_is_possible(game, data):
    pattern = data.draw(hidden_at_random(game.end))
    if len(game.rules.layout.fields) <= 61 and game.rules.is_assumed:
        assert checked(pattern, game.rules, timeout=120).verdict == "possible"
    else:  # scattered start fields on the largest boards can outlast any budget
        assert possible(pattern, game.rules, timeout=2).verdict != "impossible"


RED_IS_NOBODYS = "x..x/..ybg/.g..p./...@.y./.b..w./.wp../.... players=5"


def test_without_seats_any_colour_may_be_the_ownerless_one():
    assert Token.RED not in checked(RED_IS_NOBODYS).game.start.seats
    usual = checked(f"{RED_IS_NOBODYS} seats=rybgp")
    assert (usual.verdict, "seats=rybgp" in usual.to_json()["position"]) == ("impossible", True)


def test_the_usual_draw_is_tried_first():
    assert checked(f"{FACE_DOWN} players=5").game.start.seats == usual_seats(5)


@pytest.mark.parametrize("rules", ["standard", "standard monkeys=2"])
def test_no_game_under_any_draw_is_impossible_once_its_seats_are_hidden(rules):
    rules, chance = load_rules(rules), random.Random(0)
    for players in rules.player_counts:
        # One order of each set of colours, since all orders of five and six would be 1,440 games.
        every = list(all_draws(players))
        draws = {frozenset(seats): seats for seats in chance.sample(every, len(every))}
        for seats in [*draws.values()] * 3:
            *_, last = playout(random_set_up(rules, players, chance, seats), chance, chance.choice([8, 40]))
            end = last.position
            for hidden in (usual_seats(players), None):
                assert possible(Pattern(end.board, hidden, end.turn, end.last), rules).game, end
            assert possible(end, rules).game.start.seats == seats


def test_the_command_gives_a_game_that_replay_accepts(tmp_path):
    saved = tmp_path / "game.txt"
    result = run("possible", DEAD, "--save", saved, "--json")
    assert result.code == 0
    assert saved.read_text() == result.json["game"]["record"]
    assert run("replay", saved, "--json").json["position"] == result.json["completed"]


@pytest.mark.parametrize(
    ("arguments", "code", "word"),
    [
        ([START], 0, "Możliwa"),
        ([f"{START} last=out"], 1, "Niemożliwa"),
        ([ISLAND, "--timeout", "1e-9"], 3, "Nie wiadomo"),
    ],
)
def test_each_verdict_has_its_exit_code_and_its_polish(arguments, code, word):
    result = run("possible", *arguments, "--lang", "pl")
    assert (result.code, word in result.out) == (code, True)


def test_without_a_game_no_file_is_touched(tmp_path):
    saved = tmp_path / "game.txt"
    saved.write_text("mine")
    assert run("possible", f"{START} last=out", "--save", saved).code == 1
    assert saved.read_text() == "mine"


@pytest.mark.parametrize(
    ("position", "rules"),
    [
        ("rgb/xx.b/..@.b/..x./grg players=4 turn=2 last=out seats=rgyb", "standard radius=2"),
        (".xxx./x..b../x.m.p../......../....@..../......../......./...r../..gx. players=5 last=out", "wide"),
        ("yg./.pb./rp@yr/gwx./w.. players=6 turn=1 last=d4-a2 seats=ybgpwr", "standard radius=2"),
        ("xr./.xxx/y.@yx/..bx/.xb players=3 last=d2-b3 seats=byr", "standard radius=2 undo_ban=same-monkey"),
        ("..../mxxx./.m..../x..@.m./....x./.xmm./.m.. players=4 turn=1", "standard undo_ban=same-monkey"),
    ],
)
def test_crowded_boards_stranded_monkeys_and_rare_turns_need_only_a_small_search(
    position, rules, monkeypatch
):
    monkeypatch.setattr(search, "BOARDS_IN_MEMORY", 150_000)
    assert checked(position, rules, timeout=120).verdict == "possible"
