"""Reports and censuses that an earlier malpy wrote must keep opening. Never rewrite the samples."""

import json

import pytest
from house import house_rules

from malpy.explore.census.exact import census
from malpy.notation.rule_files import load_rules
from malpy.publish.saved import Counts, read_census, read_report
from malpy.support.errors import InputError
from support import DATA

CENSUS, REPORT = (
    (DATA / "formats" / name).read_text(encoding="utf-8") for name in ("census-1.json", "report-1.json")
)


def test_a_format_1_census():
    assert read_census(CENSUS, load_rules("tiny")) == Counts(
        394, 612, (2145, 12036, 18360), (0, 336, 630), None
    )


def test_a_format_2_census():
    text = (DATA / "formats" / "census-2.json").read_text(encoding="utf-8")
    counts = read_census(text, house_rules("one token", "tiny_rules"))
    assert (counts.components, counts.possible) == (None, tuple(json.loads(text)["possible"]))


def test_a_census_of_today_reads_back():
    rules = load_rules("tiny")
    assert read_census(json.dumps(census(rules).to_json()), rules) == read_census(CENSUS, rules)


def test_a_format_1_report():
    runs = read_report(REPORT, load_rules("tiny", greys=1))
    assert {name: run.status for name, run in runs.items()} == {
        "the_box_never_lacks_a_grey": "refuted",
        "z3_jumps_equal_the_models": "proved",
        "z3_steps_equal_the_models": "tested",
    }
    assert runs["the_box_never_lacks_a_grey"].games


def test_a_report_in_english_alone_leaves_no_english_in_a_polish_book():
    texts = read_report(REPORT, load_rules("tiny", greys=1))["the_box_never_lacks_a_grey"].texts
    assert texts["en"][:2] == ("radius 2; 2, 3 players", "It fails for 2 and 3 players.")
    assert texts["pl"][:2] == (
        "promień 2; 2 lub 3 graczy; szczegóły są w raporcie, który jest po angielsku",
        None,
    )


@pytest.mark.parametrize(("read", "command"), [(read_census, "census"), (read_report, "verify")])
def test_a_later_format_is_named_whatever_else_has_changed(read, command):
    with pytest.raises(InputError, match="99"):
        read(json.dumps({"format": f"malpy-{command} 99"}), load_rules())


@pytest.mark.parametrize(
    ("read", "text"), [(read_census, REPORT), (read_report, CENSUS)], ids=["report", "census"]
)
@pytest.mark.parametrize("junk", [None, "[]", "{}", '{"format": 1}'])
def test_other_output_is_not_taken_for_another_version(read, text, junk):
    with pytest.raises(InputError, match="This is not the output of"):
        read(junk or text, load_rules("tiny"))
