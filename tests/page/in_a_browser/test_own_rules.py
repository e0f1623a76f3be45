"""A second edition: chains, steps, and a rule that reads the colours."""

import pytest
from browser import PHONE, watched_page
from serving import served

from support import START

from .reader import MAY_ESCAPE, Reader, expect

SENTENCE = "No <b>jumping</b> three & {more}."
RULES = f"""
chain = 3
steps = true

[rule.short-rows]
en = "{SENTENCE}"
forbid = "count(over) > 2"

[rule.stay-home]
en = "Your own monkey never steps."
forbid = "origin in own and over == {{}}"
"""


@pytest.fixture(scope="module")
def designer(chromium, tmp_path_factory):
    rules = tmp_path_factory.mktemp("rules") / "second.toml"
    rules.write_text(RULES)
    with served("--rules", rules) as (_, url), watched_page(chromium, viewport=PHONE) as page:
        yield Reader(page, url)


def test_own_rules_are_listed_and_named_in_a_refusal_as_plain_text(designer):
    designer.visit("..../ryry./.y..y./.r.@.r./.y..../.ryr./.... players=2", tool="jump").unfold("rules")
    expect(designer("#rules-list li").first).to_have_text(f"short-rows. {SENTENCE}")
    designer.tap("b1", "b5")
    expect(designer("#error")).to_have_text(f"Your rule short-rows says: {SENTENCE}")
    designer.tap("b2", "a1")
    expect(designer.field("a1")).to_have_accessible_name("a1: yellow")


def test_a_chain_is_tapped_in_stopped_or_dropped(designer):
    designer.visit(START, tool="jump").tap("b2", "b5")
    expect(designer("#chain-prompt")).to_contain_text("b2-b5")
    expect(designer.field("b5")).to_have_accessible_name("b5: red")
    designer.page.keyboard.press("Escape")
    expect(designer.field("b2")).to_have_accessible_name("b2: red")
    designer.tap("b2", "b5", "b2")
    expect(designer("#error")).to_contain_text("undo")
    designer.tap("d5")
    expect(designer("#chain-prompt")).to_contain_text("b2-b5-d5")
    designer.press("Stop here")
    designer.sees_position("..../..yr./.y..y./.r.@rr./.y..y./.ryr./.... players=2 turn=2 last=b5-d5")
    expect(designer("#chain")).to_be_hidden()


def test_a_followed_round_is_played_face_up_and_a_chain_ends_in_the_forest(designer):
    designer.visit(record="").tap("b2", "b3")
    expect(designer.field("b3")).to_have_accessible_name("b3: yellow")
    expect(designer("#colours")).to_be_hidden()
    designer.visit(record=MAY_ESCAPE).tap("f2", "f5")
    designer.tap("d5")
    designer.press("out")
    designer.tap("a1")
    expect(designer.field("a1")).to_have_accessible_name("a1: grey")
    assert designer.address("record").endswith("f2-f5-d5-out+a1\n")
