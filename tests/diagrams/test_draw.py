from dataclasses import replace
from xml.etree import ElementTree

import pytest
from house import HOUSES, house_rules

from malpy.board.field import hexagon
from malpy.diagrams.draw import draw
from malpy.model.game import Game
from malpy.model.moving import legal_moves, refusal
from malpy.notation.given import as_move
from malpy.notation.rule_files import load_rules
from malpy.refereeing.moves import moves
from malpy.support.errors import InputError
from support import DEAD, FACE_DOWN, START, STUCK_BY_BAN, position, run

MIDGAME = "..../.ryr./.y..../.r.@.ry/.y..y./.ryr./.... players=2"
WON = "xxxx/xrr../.r..../.r.@.r./.r..../...../.... players=2"


def described(svg):
    return ElementTree.fromstring(svg).findtext("{http://www.w3.org/2000/svg}desc")


@pytest.mark.parametrize("ban", ["exact", "same-monkey", "off"])
@pytest.mark.parametrize("text", [START, FACE_DOWN, STUCK_BY_BAN, DEAD, WON])
def test_the_jumps_drawn_are_the_jumps_ruled(text, ban):
    rules = load_rules(undo_ban=ban)
    diagram, ruling = draw(text, rules, jumps=True), moves(text, rules)
    assert (diagram.arrows, diagram.barred) == (ruling.jumps, ruling.barred)


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        ("d6-out", None),
        ("d6-out+a1", None),
        ("d6-out+d4", "grey-enters"),
        ("b2-b4", "jump"),
        ("pass", "turn"),
    ],
)
def test_a_move_is_crossed_out_exactly_when_it_is_illegal(move, rule):
    diagram = draw("..../.ryr./.y..../.r.@.ry/.y..y./.ryr./....", move=move)
    assert [reason.rule for _, reason in diagram.barred] == ([rule] if rule else [])
    assert [str(each) for each in diagram.arrows] == ([] if rule else [move])


@pytest.mark.parametrize("name", HOUSES)
def test_under_own_rules_an_arrow_is_a_legal_move(name):
    rules, now = house_rules(name), position(MIDGAME)
    diagram, ruling = draw(now, rules, jumps=True), moves(now, rules)
    assert (set(diagram.arrows), set(diagram.barred)) == (set(ruling.jumps), set(ruling.barred))
    for move in [
        each
        for each in legal_moves(now, rules.printed.changed(chain=2, steps=True))
        if not getattr(each, "grey", None)
    ][::9]:
        assert bool(draw(now, rules, move=move).arrows) == (refusal(now, move, rules) is None)


def test_a_chains_escape_is_drawn_without_its_grey():
    rules = load_rules(chain=2)
    chain = next(
        move for move in legal_moves(position(MIDGAME), rules) if getattr(move, "grey", None) and move.via
    )
    assert draw(MIDGAME, rules, move=replace(chain, grey=None)).barred == ()


def test_a_game_is_drawn_as_it_ends_under_its_own_rules():
    rules = load_rules(greys=3)
    game = Game(rules, position(START), (as_move("b2-b5", rules),))
    diagram = draw(game)
    assert (diagram.position, diagram.rules, diagram.arrows) == (game.end.pattern(), rules, game.moves)
    assert diagram._repr_svg_() == diagram.svg == str(diagram)


@pytest.mark.parametrize(
    "given", ["a1, G4", ["a1", "g4"], [hexagon(3).field_named("a1"), "g4"], ["g4,a1", "a1"]]
)
def test_highlights_may_be_given_in_any_form(given):
    assert described(draw(START, highlight=given).svg).endswith("Highlighted fields: a1, g4.")


@pytest.mark.parametrize(
    "options", [{"highlight": "a9"}, {"highlight": 3}, {"lang": "de"}, {"title": 3}, {"move": "b2"}]
)
def test_bad_options_are_input_errors(options):
    with pytest.raises(InputError):
        draw(START, **options)


def test_a_pattern_is_drawn_but_has_no_jumps():
    pattern = START.replace(".", "_", 1)
    assert "may hold anything: a1." in described(draw(pattern).svg)
    with pytest.raises(InputError, match="a1"):
        draw(pattern, jumps=True)


def test_the_command_prints_nothing_but_the_svg():
    done = run("draw", "-", "--face-down", "--start-fields", "--lang", "pl", stdin=START)
    assert (done.code, done.err) == (0, "")
    assert done.out == draw(FACE_DOWN, start_fields=True, lang="pl").svg + "\n"


def test_the_command_writes_a_file_and_gives_json(tmp_path):
    out = tmp_path / "małpy.svg"
    done = run("draw", STUCK_BY_BAN, "--jumps", "--highlight", "a4", "--out", out, "--json")
    assert out.read_text(encoding="utf-8") == done.json["svg"] + "\n"
    assert (done.json["arrows"], done.json["rules"]["radius"]) == ([], 3)
    assert {"a4-a2": "no-undo"}.items() <= {
        each["jump"]: each["rule"] for each in done.json["barred"]
    }.items()


def test_the_command_says_why_a_move_is_crossed_out():
    done = run("draw", STUCK_BY_BAN, "--move", "a4-a2")
    assert done.code == 0
    assert "no-undo" in done.err
    assert described(done.out).endswith("Barred moves: a4-a2.")


def test_bad_input_leaves_the_old_file_alone(tmp_path):
    out = tmp_path / "board.svg"
    out.write_text("old")
    done = run("draw", START, "--highlight", "z1", "--out", out)
    assert (done.code, out.read_text()) == (2, "old")
    assert "z1" in done.err


def test_a_missing_folder_is_named(tmp_path):
    done = run("draw", START, "--out", tmp_path / "nowhere" / "board.svg")
    assert done.code == 2
    assert "nowhere" in done.err


def test_a_picture_of_another_kind_is_refused(tmp_path):
    done = run("draw", START, "--out", tmp_path / "p.png")
    assert (done.code, ".svg" in done.err, list(tmp_path.iterdir())) == (2, True, [])


def test_a_title_is_printed_in_full_inside_the_frame():
    title = "A <long> title & more, " * 4 + "the end"
    plain, headed = (ElementTree.fromstring(draw(START, title=each).svg) for each in (None, title))
    top, old_top = (int(each.get("viewBox").split()[1]) for each in (headed, plain))
    lines = [each.text for each in headed.findall(".//{*}text") if top < int(each.get("y", 0)) < old_top]
    assert " ".join(lines) == title


def test_face_down_hides_the_colours_in_the_json_too():
    assert run("draw", START, "--face-down", "--json").json["position"] == FACE_DOWN


def test_the_seat_to_move_has_its_colour():
    assert "seat 2 (yellow) to move" in draw(f"{START} turn=2").svg


def test_a_game_is_not_drawn_under_other_rules():
    with pytest.raises(InputError, match="greys=3"):
        draw(Game(load_rules(greys=3), position(START), ()), "standard")
