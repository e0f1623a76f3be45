import re
from itertools import combinations
from xml.etree import ElementTree

import pytest

from malpy.board.field import DIRECTIONS, fields_ahead
from malpy.board.tokens import COLOURS, Token
from malpy.diagrams.arrows import arc, way_out
from malpy.diagrams.board import board_svg
from malpy.diagrams.geometry import frame, point, token_point
from malpy.diagrams.theme import COLOURS as THEME
from malpy.diagrams.tokens import INKS, icon_svg
from malpy.model.move import Escape, Jump, Pass
from malpy.model.moving import legal_jumps
from malpy.model.position import Pattern
from malpy.notation.given import as_move, as_pattern, as_position
from malpy.notation.rule_files import load_rules
from support import FACE_DOWN, START, STUCK_BY_BAN, position, table

SVG = "{http://www.w3.org/2000/svg}"
RULES = load_rules()
EVERYTHING = "_.../.rybg/.p..w./.m.@.x./....../...../...."
DRAWINGS = [
    "__._._./_._s_s_./._s_@___s/_._._._.",
    "s_s_.",
    "s/_s/__@/___./__./_@",
    "s_s_._____._./_._@_______.",
]
DRAWN = [load_rules(board=drawing, monkeys=1) for drawing in DRAWINGS]
BOARDS = [row[1] for row in table("possible.tsv")]


def parsed(text, **options):
    return ElementTree.fromstring(board_svg(as_pattern(text, RULES), RULES, **options))


def part(root, name):
    return root.find(f"*[@class='mb-{name}']")


def field(name):
    return RULES.layout.field_named(name)


@pytest.mark.parametrize("rules", [*(load_rules(radius=radius) for radius in range(2, 7)), *DRAWN], ids=str)
def test_every_field_is_named_where_it_lies_and_inside_the_frame(rules):
    root = ElementTree.fromstring(board_svg(Pattern(rules.layout.bare_board()), rules))
    named = {
        text.text: complex(float(text.get("x")), float(row.get("transform").split()[1][:-1]))
        for row in part(root, "names")
        for text in row
    }
    assert list(named) == [str(each) for each in rules.layout.fields]
    box = frame(rules.layout.outline)
    drawn = part(root, "fields").get("d")
    assert drawn.count("-26 15-26-15") == len(rules.layout.fields)
    for each in rules.layout.fields:
        assert abs(named[str(each)] - point(each)) < 26
        assert box.left < point(each).real - 26 < point(each).real + 26 < box.left + box.width
        assert box.top < point(each).imag - 30 < point(each).imag + 30 < box.top + box.height


def test_each_letter_stands_on_its_monkey():
    letters = part(parsed(EVERYTHING), "tokens").iter(f"{SVG}text")
    places = {text.text: complex(float(text.get("x")), float(text.get("y"))) for text in letters}
    nearest = {
        sign: str(min(RULES.layout.fields, key=lambda f: abs(point(f) - at))) for sign, at in places.items()
    }
    assert nearest == {"?": "a1", "R": "b2", "Y": "b3", "B": "b4", "G": "b5", "P": "c2", "W": "c5"}


def test_no_two_tokens_differ_by_colour_alone():
    colourless = [re.sub(r"#[0-9a-f]+", "", icon_svg(sign)) for sign in (*Token, "_")]
    assert all(first != second for first, second in combinations(colourless, 2))


def contrast(first, second):
    def luminance(colour):
        digits = colour[1:] if len(colour) == 7 else "".join(digit * 2 for digit in colour[1:])
        channels = [int(digits[at : at + 2], 16) / 255 for at in (0, 2, 4)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    darker, lighter = sorted(map(luminance, (first, second)))
    return lighter / darker


@pytest.mark.parametrize("theme", [0, 1], ids=["light", "dark"])
@pytest.mark.parametrize("ground", ["fields", "start", "marked", "forest"])
def test_names_and_lines_stand_out_from_every_ground(theme, ground):
    behind = THEME[ground]["fill"][theme]
    assert contrast(THEME["names"]["fill"][theme], behind) >= 4.5
    for line in ("arrows", "barred", "tokens", "marked"):
        assert contrast(THEME[line]["stroke"][theme], behind) >= 3


@pytest.mark.parametrize("token", [*COLOURS, Token.GREY])
def test_the_mark_on_a_token_stands_out(token):
    assert contrast(*INKS[token]) >= 4.5


def test_the_text_alternative_tells_everything_in_both_languages():
    options = {
        "arrows": [as_move("b4-out+g1", RULES)],
        "barred": [as_move("b2-b3", RULES)],
        "highlight": [field("g2"), field("g1")],
    }
    assert parsed(EVERYTHING, **options).findtext(f"{SVG}desc") == (
        "Stone: d4. Greys: d6. Face-down monkeys: d2. Red monkeys: b2. Yellow monkeys: b3. Blue monkeys: b4. "
        "Green monkeys: b5. Purple monkeys: c2. White monkeys: c5. Fields that may hold anything: a1. "
        "Moves shown: b4-out+g1. Barred moves: b2-b3. Highlighted fields: g1, g2."
    )
    polish = parsed(EVERYTHING, lang="pl", **options)
    assert polish.findtext(f"{SVG}desc").startswith("Pola z kamieniem: d4. Siwe: d6. Zakryte małpy: d2.")
    assert polish.findtext(f"{SVG}title") == "Umowna plansza: 37 pól"
    assert (polish.get("role"), polish.get("lang")) == ("img", "pl")


@pytest.mark.parametrize(("lang", "caption"), [("en", "assumed board"), ("pl", "plansza umowna")])
def test_the_board_is_marked_as_assumed(lang, caption):
    assert part(parsed(START, lang=lang, title="Mine"), "caption").text == caption


def test_face_down_leaves_no_trace_of_the_colours():
    assert board_svg(position(START), RULES, face_down=True) == board_svg(position(FACE_DOWN), RULES)


def test_start_fields_are_marked_only_on_request_and_follow_the_rules():
    inner = RULES.changed(start="inner")
    assert part(parsed(START), "start") is None
    root = ElementTree.fromstring(board_svg(position(START), inner, start_fields=True))
    assert part(root, "start").get("d").count("M") == 18


def test_a_title_stays_text():
    root = parsed(START, title='</title><script>alert("&")</script>\x00\x1b\ud800\ufffe')
    assert root.findtext(f"{SVG}title") == r'</title><script>alert("&")</script>\x00\x1b\ud800\ufffe'
    assert root.find(f".//{SVG}script") is None


def test_a_page_can_inline_a_hundred():
    pictures = [board_svg(position(text), RULES, arrows=[as_move("b2-b5", RULES)]) for text in BOARDS]
    assert max(len(picture.encode()) for picture in pictures) < 8000
    assert not any(re.search(r"\b(id|href|style)=|url\(|<\?xml", picture) for picture in pictures)


def test_arrows_lie_beneath_names_and_tokens():
    root = parsed(START, arrows=[as_move("b2-b5", RULES)], barred=[as_move("b4-b1", RULES)])
    assert [child.get("class") for child in root][-4:] == ["mb-arrows", "mb-barred", "mb-names", "mb-tokens"]


@pytest.mark.parametrize("text", [START, STUCK_BY_BAN, *BOARDS[::5]])
def test_an_arrow_goes_from_the_jumper_to_where_the_model_lands_it(text):
    now = position(text)
    for jump in legal_jumps(now, RULES):
        goal = jump.landing if isinstance(jump, Jump) else way_out(now.pattern(), jump, RULES)
        drawn = arc(now.pattern(), jump.origin, goal)
        assert drawn.start == token_point(jump.origin)
        if isinstance(jump, Jump):
            assert drawn.tip == token_point(jump.landing)
        else:
            assert goal.in_forest
            rays = {way: list(fields_ahead(jump.origin, way)) for way in DIRECTIONS}
            full = {way: ray for way, ray in rays.items() if ray and all(each in now.board for each in ray)}
            assert goal in [ray[-1].step(way) for way, ray in full.items()]
            assert abs(drawn.tip - point(goal)) < 5


def test_an_escape_goes_over_its_row_and_not_to_the_nearest_edge():
    rules = load_rules("tiny")
    pattern = as_position(".../..../mm@mm/..../...", rules).pattern()
    assert point(way_out(pattern, Escape(rules.layout.field_named("c1")), rules)) == 3 * 52


def test_an_escape_goes_the_way_that_the_rules_allow():
    rules = load_rules("tiny").changed(rule={"far": {"en": "Far.", "forbid": "count(over) < 2"}})
    pattern, escape = (
        as_position("m../mmmm/..@../..../...", rules).pattern(),
        Escape(rules.layout.field_named("b1")),
    )
    goals = [way_out(pattern, escape, each) for each in (rules.printed, rules)]
    assert [escape.origin.steps_to(goal) for goal in goals] == [2, 4]


def test_a_chain_has_an_arrow_for_each_jump_and_a_step_is_straight():
    chain = Escape(field("b2"), via=(field("b5"), field("d5")))
    assert part(parsed(START, arrows=[chain]), "arrows")[-1].get("d").count("z") == 3
    assert {at.imag for at in arc(position(START).pattern(), field("b2"), field("b1")).rise} == {
        token_point(field("b1")).imag
    }


def test_a_refused_escape_sets_off_over_a_neighbour():
    assert way_out(position(START).pattern(), Escape(field("b2")), RULES) == field("b5").step(DIRECTIONS[0])


def test_an_escape_shows_where_its_grey_goes():
    def last_path(grey):
        return parsed(START, arrows=[Escape(field("b2"), grey)])[-1][-1].get("d")

    at = token_point(field("g4"))
    assert last_path(field("g4")).startswith(f"M{at.real:.0f} {at.imag:.0f}m")
    assert last_path(field("b2")) != last_path(None)


def test_any_move_can_be_drawn_however_wrong():
    moves = [Pass(), *(Escape(origin, origin) for origin in RULES.layout.fields)]
    moves += [Jump(field("b2"), each) for each in RULES.layout.fields]
    root = parsed(EVERYTHING, barred=moves)
    assert part(root, "barred")[0].get("d").count("M") == 2 * 37


@pytest.mark.parametrize(("lang", "caption"), [("en", "your board"), ("pl", "twoja plansza")])
def test_a_drawn_board_is_called_the_users(lang, caption):
    picture = board_svg(Pattern(DRAWN[0].layout.bare_board()), DRAWN[0], lang=lang)
    assert part(ElementTree.fromstring(picture), "caption").text == caption
    assert not re.search("assumed|umown", picture.lower())


@pytest.mark.parametrize(
    ("words", "undo_ban", "caption"),
    [
        ("players=2 turn=2 last=b2-b5", "exact", "assumed board · seat 2 (yellow) to move · b5-b2 banned"),
        ("turn=yellow", "off", "assumed board · yellow to move"),
        ("turn=1 last=b2-b5", "same-monkey", "assumed board · seat 1 to move · b5 must stay"),
        ("last=b2-b5", "off", "assumed board"),
    ],
)
def test_the_turn_and_the_ban_are_shown(words, undo_ban, caption):
    rules = RULES.changed(undo_ban=undo_ban)
    pattern = as_pattern(f"{START} {words}", rules)
    root = ElementTree.fromstring(board_svg(pattern, rules))
    assert "".join(part(root, "caption").itertext()) == caption
    assert (part(root, "ban") is None) == (undo_ban == "off")
    assert board_svg(pattern, rules, turn=False, ban=False) == board_svg(as_pattern(START, rules), rules)


def test_the_letters_on_tokens_are_those_of_the_language():
    letters = part(parsed(EVERYTHING, lang="pl"), "tokens").iter(f"{SVG}text")
    assert "".join(text.text for text in letters) == "?CŻNZFB"


def test_deduced_colours_are_drawn_and_told():
    root = parsed(FACE_DOWN, colours={field("b2"): [Token.RED], field("b3"): [Token.RED, Token.BLUE]})
    assert [text.text for group in root[-2:] for text in group.iter(f"{SVG}text")] == ["R", "R", "B"]
    assert "The monkey on b3 is red or blue." in root.findtext(f"{SVG}desc")
