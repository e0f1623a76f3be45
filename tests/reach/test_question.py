"""`possible` with a condition, a start, a limit on the moves, and the nearest boards."""

import json
import random
import subprocess
import sys

import pytest

from malpy.checker.answers import check
from malpy.checker.certificate import sealed
from malpy.checker.question import Question
from malpy.conditions.reading import read_condition
from malpy.model.position import usual_seats
from malpy.notation.rule_files import load_rules
from malpy.reach.possible import possible
from malpy.reach.shortening import has_the_open_games_of
from malpy.refereeing.replay import replay
from malpy.search.playouts import playout, random_set_up
from malpy.support.errors import InputError
from support import DEAD, FACE_DOWN, START, run, table

CLOSED = "..../m..../...m../mm.@.mm/....m./mmmmm/...."
RED_IS_STRANDED = "xxxx/x..../....x./y..@..x/.r..x./...../..xx players=2 last=g2-g4"


def checked(*arguments, **options):
    answer = possible(*arguments, **options)
    assert check(json.dumps(answer.to_json())).valid is True
    if answer.game:
        assert replay(answer.game.record).position == answer.game.end
    return answer


@pytest.mark.parametrize(("rules", "where", "verdict"), table("where.tsv"))
def test_each_known_condition_gets_its_verdict_and_its_proof(rules, where, verdict):
    answer = checked(None, rules, where=where)
    assert (answer.verdict, bool(answer.reasons)) == (verdict, verdict == "impossible")


@pytest.mark.parametrize(("kind", "start", "target", "where", "verdict"), table("from.tsv"))
def test_each_known_start_gets_its_verdict_and_its_proof(kind, start, target, where, verdict):
    answer = checked(target or None, start=start, where=where or None)
    assert (answer.verdict, bool(answer.reasons)) == (verdict, verdict == "impossible")
    assert answer.game is None or answer.start.matches(answer.game.start)


@pytest.mark.parametrize("key", ["where", "from"])
def test_an_answer_whose_question_was_swapped_is_rejected(key):
    answer = possible(start=RED_IS_STRANDED, where="won(red)").to_json()
    assert check(answer | {key: {"where": "won", "from": START}[key]}).valid is False


@pytest.mark.parametrize(
    "rules", ["standard", "standard undo_ban=same-monkey", "standard greys=1 repetition=2"]
)
@pytest.mark.parametrize("players", [2, 6])
def test_two_positions_of_one_game_are_joined_with_their_colours_and_words(rules, players):
    rules, chance = load_rules(rules), random.Random(players)
    first, *_, last = playout(random_set_up(rules, players, chance), chance, 25)
    assert checked(last.position, rules, start=first.position).game.end == last.position


def test_two_monkeys_can_change_places():
    swapped = START.replace(".ryr.", ".yrr.", 1)
    assert checked(swapped, start=START).verdict == "possible"


@pytest.mark.parametrize("pair", [(CLOSED, FACE_DOWN), (FACE_DOWN, CLOSED)])
def test_no_jump_crosses_the_border_of_a_closed_set_either_way(pair):
    answer = checked(pair[0], start=pair[1])
    assert (answer.verdict, len(answer.highlight)) == ("impossible", 10)


@pytest.mark.parametrize(
    ("start", "where", "said"),
    [
        (
            "..xx/x..../....../x..@.../p..r.x/x..../ybgx players=5",
            "won(red)",
            "never has a monkey with a row",
        ),
        (
            "..xx/x..../....../x..@.../y..r.x/x..../xxxx players=2",
            "won(red)",
            "never has a monkey with a row",
        ),
    ],
)
def test_a_monkey_that_is_shut_in_needs_no_list_of_where_the_greys_stand(start, where, said):
    assert said in checked(start=start, where=where).reasons[0].text()


def test_a_face_down_start_gets_colours():
    game = checked(start=FACE_DOWN, where="won(yellow)").game
    assert str(game.start.board.face_down()) == FACE_DOWN.split()[0]
    assert game.match.winner == "y"


def test_the_players_need_be_given_only_once():
    assert checked(f"{FACE_DOWN} players=3 turn=2", start=FACE_DOWN).game.start.seats == usual_seats(3)


def test_a_condition_may_need_another_draw():
    answer = checked(where="players == 5 and count(red) == 0 and not won")
    assert "r" not in answer.game.start.seats


def test_a_condition_that_only_a_search_and_the_formula_together_rule_out():
    answer = checked(None, "tiny", where="escapes == 0 and monkeys in {a1, c2, c5, e2, e3}")
    assert (answer.verdict, bool(answer.certificate.closures)) == ("impossible", True)


@pytest.mark.parametrize(
    ("options", "fewest"),
    [
        ({"where": "players == 3 and won"}, 5),
        ({"where": "players == 2 and a1 in red and a2 in red"}, 3),
        ({"where": "escapes == 1", "start": START}, 2),
        ({"position": "..../..yrr/.y..y./.r.@.r./.y..y./.ryr./....", "start": START}, 1),
        ({"position": "m.../mmm../.m..m./.m.@..m/.....m/.m.m./..m."}, 8),
    ],
)
def test_within_is_exact(options, fewest):
    assert len(checked(**options, within=fewest).game.moves) == fewest
    too_soon = possible(**options, within=fewest - 1)
    assert (too_soon.verdict, too_soon.certificate, too_soon.lower_bound) == ("impossible", None, fewest)
    assert fewest > 5 or check(too_soon.to_json()).valid


def test_the_fewest_players_stand_for_all_unless_the_seats_matter():
    rules = load_rules()
    for where, covered in [("stuck", True), ("count(red) == 1", False), ("stuck and turn == 3", False)]:
        two, *more = Question(rules, condition=read_condition(where, rules)).cases()
        assert {has_the_open_games_of(two, each) for each in more} == {covered}


def test_a_no_that_holds_for_any_length_keeps_its_certificate():
    assert checked(CLOSED, within=0).certificate
    assert checked(where="players == 2 and won and taken & rim == {}", within=0, shortest=True).certificate
    assert checked(start=f"{DEAD} players=2", where="won", within=0).certificate


@pytest.mark.parametrize(
    ("position", "change"),
    [
        (CLOSED, "move"),
        ("m.../.mmm./.m..m./.m.@.m./.m..m./.mmm./....", "take"),
        ("..../.rrr./.r..r./.r.@.r./.y..y./.yyy./.... players=2", "make"),
        ("..../.mmm./.m..m./.m@..m./.m..m./.mmm./....", "move d3 to d4"),
        (f"{FACE_DOWN} last=out", "after another last move"),
    ],
)
def test_the_nearest_boards_are_possible_and_one_change_away(position, change):
    answer = possible(position, nearest=True)
    assert 0 < len({str(each.position) for each in answer.nearest}) == len(answer.nearest) <= 10
    assert change in answer.nearest[0].change.text()
    for each in answer.nearest:
        assert len(each.fields) <= 2
        assert possible(str(each.position)).verdict == "possible"


def test_each_kind_of_mend_is_offered_and_a_cut_list_says_so():
    answer = possible("..../.mmm./.m..m./.m.@.m./.m..m./.mm../....", nearest=True)
    kinds = {each.change.text().split(" on ")[0] for each in answer.nearest[:2]}
    assert kinds == {"add a grey monkey", "add a face-down monkey"}
    assert (len(answer.nearest), answer.to_json()["nearest_cut"]) == (10, True)
    assert not possible(f"{FACE_DOWN} last=out", nearest=True).nearest_cut


def test_the_nearest_boards_may_be_several_changes_away_and_heed_the_condition():
    answer = possible("mmm./.mmm./.m..m./.m.@.m./.m..m./.mmm./....", where="a1 in taken", nearest=True)
    assert {len(each.fields) for each in answer.nearest} == {3}
    assert all(str(each.position).startswith("m") for each in answer.nearest)
    assert (
        possible(START, nearest=True).nearest == possible(CLOSED, where="1 == 2", nearest=True).nearest == ()
    )


@pytest.mark.parametrize("lang", ["en", "pl"])
def test_the_command_says_why_red_cannot_win(lang):
    ran = run("possible", "--from", RED_IS_STRANDED, "--where", "won(red)", "--lang", lang)
    assert ran.code == 1
    assert {"en": "red is left with at least 1 monkey", "pl": "czerwony zostanie"}[lang] in ran.out


def test_what_the_command_prints_from_a_start_replays():
    printed = run("possible", "--from", START, "--where", "won(red)").out
    assert run("replay", "-", "--json", stdin=printed).json["result"]["winner"] == "r"


def test_a_batch_takes_every_option():
    options = [
        "--from",
        f"{FACE_DOWN} players=2",
        "--where",
        "escapes == 0",
        "--within",
        300,
        "--nearest",
        "--jobs",
        1,
    ]
    first, second = run(
        "possible", "--batch", "-", "--json", *options, stdin=f"{START}\n{CLOSED}\n"
    ).json_lines
    assert (first["verdict"], first["within"], first["where"]) == ("possible", 300, "escapes == 0")
    assert (second["verdict"], len(second["nearest"])) == ("impossible", 10)


@pytest.mark.parametrize(
    ("argv", "said"),
    [
        ([], "--where"),
        (["--where", "red"], "^"),
        (["--batch", "-", "--where", "rde in rim"], "red"),
        ([START, "--within", "-1"], "within"),
        (["--where", "won", "--from", "..../...../....../...@.../....../...../...."], "No round can go on"),
        (["--where", "won", "--from", START.replace("@.", ".@")], "No round can go on"),
        (["--where", "won", "--from", START.replace("r", "_", 1)], "The start"),
        (["-", "--from", "-"], "only once"),
    ],
)
def test_bad_calls(argv, said):
    ran = run("possible", *argv, stdin=START)
    assert (ran.code, said in ran.err) == (2, True), ran.err


@pytest.mark.parametrize("options", [{}, {"where": 3}, {"where": "won", "within": True}])
def test_bad_arguments_in_python(options):
    with pytest.raises(InputError):
        possible(**options)


def test_a_plain_question_and_a_win_load_no_solver():
    asked = f"malpy.possible({CLOSED!r}); malpy.possible(start={RED_IS_STRANDED!r}, where='won(red)')"
    code = f"import sys, malpy; {asked}; print({{'z3', 'numba'}} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


B = "..../.mmm./.m..m./.m.@.m./.m..m./.mmm./...."


@pytest.mark.parametrize(
    ("rules", "position", "start", "where"),
    [
        ("standard", None, B, "won(blue)"),
        ("standard", None, f"{B} players=5", "won(white)"),
        ("standard", None, f"{B} players=2", "turn == 2 and escapes == 0 and monkeys == start"),
        ("standard", f"{B} players=2 turn=yellow last=none", B, None),
        ("standard", f"{B} players=2 turn=yellow last=none", None, None),
        ("tiny", None, "x../..../.m@m./..../... players=2", "not won"),
        ("tiny", None, "x../x.../.m@m./..../... players=2", "won"),
    ],
)
def test_a_word_that_is_left_out_may_have_any_value(rules, position, start, where):
    answer = possible(position, rules, start=start, where=where)
    assert answer.verdict == "possible"
    assert check(answer.to_json()).valid


def test_a_no_for_one_player_count_is_no_proof_for_all():
    no = possible(start=f"{B} players=2", where="won(blue)").to_json()
    assert check(no).valid
    widened = {"from": f"{B} last=none"}
    forged = no | widened | {"certificate": sealed(no["certificate"] | widened)}
    assert check(forged).valid is False


def test_a_condition_that_no_board_decides_has_a_true_reason():
    assert "false whatever stands on the board" in str(possible(where="1 > 2").reasons[0].message)
    assert "needs 5 or 6 players" in str(possible(None, "tiny", where="players > 4").reasons[0].message)


@pytest.mark.parametrize("options", [["--where", "won", "--nearest"], [B, "--jobs", "2"]])
def test_an_option_with_no_effect_is_refused(options):
    result = run("possible", *options)
    assert (result.code, "has no effect" in result.err) == (2, True)


def test_a_game_that_only_more_players_can_win_may_be_the_shortest():
    answer = possible(where="escapes == 2 and count(grey) == 1", shortest=True, timeout=120)
    assert (answer.shortest, len(answer.game.moves), answer.game.players >= 5) == (True, 3, True)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ({"position": START.split()[0], "where": "count(red) == 1"}, "The condition is false on this board."),
        ({"position": FACE_DOWN, "where": "red & leavers != {}"}, "No monkey can escape on this board."),
        (
            {"start": "r..y/...../....../...@.../....../...../.... players=2", "where": "won"},
            "No jump is legal",
        ),
        ({"start": RED_IS_STRANDED, "where": "won(red)"}, "However the round goes, red is left with"),
    ],
)
def test_the_reason_is_in_a_players_words(question, said):
    (reason,) = possible(**question).reasons
    assert reason.text().startswith(said)
