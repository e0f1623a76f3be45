import pickle
import random

import pytest

import malpy
from malpy import specification
from malpy.board.drawing import DrawingError, drawing_of, read_drawing
from malpy.board.field import DIRECTIONS, fields_between
from malpy.model.placement import all_draws
from malpy.model.position import usual_seats
from malpy.notation.rule_files import load_rules, read_rules
from malpy.notation.rule_writing import write_rules
from malpy.support.errors import InputError
from support import POND, random_drawing, run

POND_FILE = f'name = "Two stones and a pond"\nboard = """\n{POND}"""\n'


def names(fields):
    return " ".join(map(str, fields))


def test_fields_are_named_row_by_row_with_gaps_left_out():
    layout = read_drawing(POND)
    assert str(layout.bare_board()) == "....../......./..@.@../......./......"
    assert names(layout.stones) == "c3 c5"
    assert names(layout.start_fields) == "b2 b3 b4 b5 b6 c2 c6 d2 d3 d4 d5 d6"


def test_a_gap_is_forest():
    layout = read_drawing(POND)
    assert names(f for f in layout.fields if f not in layout.rim) == "b2 b3 b6 c2 c3 c6 d2 d3 d6"
    assert fields_between(layout.field_named("c3"), layout.field_named("c5")) is None
    assert "c1 c2 c3 c4" in map(names, layout.lines)


@pytest.mark.parametrize("seed", range(30))
def test_what_a_layout_derives_is_true_of_its_fields(seed):
    layout = read_drawing(random_drawing(random.Random(seed)))
    assert read_drawing(drawing_of(layout)) == layout == pickle.loads(pickle.dumps(layout))
    assert sorted(field for line in layout.lines for field in line) == sorted(layout.fields * 3)
    for image in layout.symmetries_keeping():
        assert sorted(image[stone] for stone in layout.stones) == list(layout.stones)
        for field in layout.fields:
            neighbours = [f for way in DIRECTIONS if not (f := field.step(way)).in_forest]
            assert [image[field].steps_to(image[each]) for each in neighbours] == [1] * len(neighbours)


@pytest.mark.parametrize(
    ("settings", "count"),
    [
        ({}, 12),
        ({"grey_fields": "a1"}, 2),
        ({"board": POND}, 2),
        ({"board": "   s\n  . .\n s . s", "monkeys": 1}, 6),
        ({"board": "s s . .\n . . s s", "monkeys": 1}, 2),
        ({"board": "s s . @", "monkeys": 1}, 1),
    ],
)
def test_rules_have_the_symmetries_that_the_board_really_has(settings, count):
    assert len(load_rules(**settings).symmetries) == count


@pytest.mark.parametrize("name", ["standard", "wide", "tiny", "standard start=star", "wide start=inner"])
def test_a_drawn_hexagon_is_the_users_and_plays_as_its_radius_and_start(name):
    rules = load_rules(name)
    drawn = rules.changed(board=drawing_of(rules.layout))
    assert (drawn.radius, drawn.is_assumed) == (None, False)
    assert (drawn.on_hexagon, drawn.layout, drawn.symmetries) == (rules, rules.layout, rules.symmetries)


def test_the_drawing_that_rules_prints_is_ready_to_edit():
    lines = run("rules").out.splitlines()
    first = lines.index('# board = """')
    lines[first : first + 9] = (line[1:].replace("@", ".") for line in lines[first : first + 9])
    edited = read_rules("\n".join(line for line in lines if not line.startswith(("radius", "start"))))
    assert (edited.layout.stones, edited.start_fields) == ((), load_rules().start_fields)


def test_a_drawn_board_survives_every_way_of_writing_rules():
    rules = read_rules(POND_FILE).changed(grey_fields="e1, a2", monkeys=2)
    assert (rules.radius, rules.start, rules.board, rules.grey_fields) == (None, None, POND, ("a2", "e1"))
    assert load_rules(str(rules)) == load_rules(**rules.to_json()) == read_rules(write_rules(rules)) == rules


def test_setting_one_kind_of_board_replaces_the_other():
    assert read_rules(POND_FILE, changes={"radius": 4}) == load_rules("wide")
    assert read_rules(POND_FILE, changes={"start": "star"}) == load_rules(start="star")
    assert read_rules("radius = 4", changes={"board": POND}) == read_rules(POND_FILE)
    assert run("rules", "--json", "--rules", "tiny", "--set", f"board={POND}").json["rules"]["radius"] is None


@pytest.mark.parametrize("text", [f"{POND_FILE}radius = 3", f'start = "ring"\n{POND_FILE}'])
def test_both_kinds_in_one_file_are_refused(text):
    with pytest.raises(InputError, match=r"line \d+: .*not both"):
        read_rules(text)


@pytest.mark.parametrize(
    "saved",
    [
        POND_FILE.replace("\n", "\r\n"),
        POND_FILE.replace("\n", "  \n"),
        POND_FILE.replace(" ", "\u00a0").replace(" s", " S"),
        "".join(f"\t{line}\n" for line in POND_FILE.splitlines()),
        POND_FILE.replace('"""', "'''"),
        POND_FILE.replace('"""\n ', '"""\n\n '),
        f"board = {POND.splitlines()}",
    ],
)
def test_a_drawing_reads_the_same_however_it_was_saved(saved):
    assert read_rules(saved) == read_rules(POND_FILE)


@pytest.mark.parametrize(
    ("old", "new", "place", "cause"),
    [
        (". s @ .   @", " . s @ .   @", "line 5, column 2", "crooked"),
        ('"""\n  . ', '"""\n . ', "line 3, column 2", "crooked"),
        ("@ s .", "@ s.", "line 5, column 14", "crooked"),
        ("   @", " o @", "line 5, column 9", "“o” means nothing"),
        ("   @", "\t@", "line 5, column 8", "tab"),
        (". s @", "\n. s @", "line 5, column 1", "no field"),
        (". s @ .   @ s .", "@ s @ @ @ @ s @ @", "line 5, column 17", "6 stones"),
        ("@ s .", "@ s" + " ." * 10, "line 5, column 33", "32 columns"),
    ],
)
def test_a_bad_drawing_is_refused_with_its_line_and_column(old, new, place, cause):
    with pytest.raises(InputError, match=f"{place}: .*{cause}"):
        read_rules(POND_FILE.replace(old, new))


@pytest.mark.parametrize(
    ("drawing", "limit"),
    [("s\n s\n" * 7, "13 rows"), (("s " * 12 + "\n" + " s" * 12 + "\n") * 6, "127 fields")],
)
def test_a_drawing_past_a_limit_is_refused(drawing, limit):
    with pytest.raises(DrawingError, match=limit):
        load_rules(board=drawing)


@pytest.mark.parametrize(
    ("listed", "cause"), [("c3", "stone"), ("a1,a1", "twice"), ("c8", "c7"), ([], "no field")]
)
def test_a_bad_list_of_grey_fields_is_refused(listed, cause):
    with pytest.raises(InputError, match=f"grey_fields: .*{cause}"):
        load_rules(board=POND, grey_fields=listed)


def test_a_position_serves_under_other_rules_with_the_same_fields():
    start = malpy.position("..../.ryr./.y..y./.r.@.r./.y..y./.ryr./....")
    assert (start.board.radius, start.board.monkeys()[0].radius) == (3, 3)
    assert str(malpy.play(start, "b2-b5", load_rules(start="star")).last) == "b2-b5"


def test_the_box_has_every_troop_that_is_dealt():
    box = specification.box()
    assert sum(box.monkeys.values()) == 23
    for players, deal in box.deals.items():
        assert deal.troop <= min(list(box.monkeys.values())[: deal.colours])
        assert next(all_draws(players)) == usual_seats(players)
