"""The rulebook, as `malpy docs` builds it and as a browser shows it."""

import json
import re
from functools import cache
from html import unescape
from unittest import mock

import pytest
from browser import PHONE, chromium, page  # noqa: F401

from malpy import specification
from malpy.explore.census.exact import census
from malpy.model.field import fields
from malpy.notation.rule_files import load_rules
from malpy.publish import book, site
from malpy.publish.sphinx.findings import STORED_CENSUS
from malpy.support.messages import LANGUAGES, catalogue
from support import run

PAGES = ("index", "play", "summary", "rulings", "rules", "open", "findings", "claims")
AREAS = ("book", "counts", "docs", "example", "extension", "saved", "scene", "theme")

# The longest name, and each setting's longest sentence, so that the summary is at its fullest.
NAME = ('</title><script>alert(1)</script> *b* `c` -- {{d}} %(e)s "f" :ref:`g` \\ Żółć ' * 3)[:200]
HOUSE = {
    "name": NAME,
    "start": "inner",
    "greys": 7,
    "grey_fields": "start",
    "grey_after_win": True,
    "stuck": "pass",
    "repetition": 3,
    "next_starter": "rotate",
    "bananas": 3,
    "crazy": True,
}
BARE = {"radius": 2, "monkeys": 5, "greys": 0, "undo_ban": "off"}
ODD = {
    "no-jump": {"monkeys": 1, "start": ["a1", "g4"], "bananas": 1},
    "full": {"radius": 2, "monkeys": 9, "start": "inner", "grey_fields": "not-vacated", "repetition": 2},
    "vast": {"radius": 6, "monkeys": 63, "start": [str(f) for f in fields(6) if f.distance], "greys": 10**6},
    "far": {"radius": 6, "undo_ban": "same-monkey", "bananas": 10**6, "repetition": 10**6},
}
# What the tests assert of these must not hang on the speed of the machine.
UNHURRIED = {"standard": ["--timeout", "60"], "bare": ["--count"]}
RULE_SETS = {"house": HOUSE, "bare": BARE, **ODD}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    @cache
    def built(rules, lang):
        folder, options = tmp_path_factory.mktemp("book"), UNHURRIED.get(rules, [])
        if rules in RULE_SETS:
            lines = [f"{key} = {json.dumps(value)}" for key, value in RULE_SETS[rules].items()]
            (rules := folder / "house.toml").write_text("\n".join(lines), encoding="utf-8")
        done = run("docs", "--out", folder / "site", "--rules", rules, "--lang", lang, "--json", *options)
        assert done.code == 0, done.err
        assert done.json["index"] == str(folder / "site" / "index.html")
        return folder / "site"

    return built


def source(folder, name):
    return (folder / f"{name}.html").read_text(encoding="utf-8")


def text(folder, name):
    article = re.search(r"<article.*</article>", source(folder, name), re.DOTALL)[0]
    return unescape(re.sub(r"<[^>]+>", "", article)).replace("’", "'")


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("name", ["standard", "wide", "house"])
def test_the_book_follows_its_rules(built, name, lang):
    folder = built(name, lang)
    rules = load_rules(folder.parent / "house.toml" if name == "house" else name)
    for rule in specification.rules().values():
        assert rule.text(rules.settings(), lang).replace("’", "'") in text(folder, "rules")
        assert f'id="rule-{rule.id}"' in source(folder, "rules")
    names = [str(field) for field in fields(rules.radius)]
    for each in ("index", "play", "summary", "rules", "findings"):
        for board in re.findall(r'<svg[^>]* role="img".*?</svg>', source(folder, each)):
            assert re.findall(r">([a-m][0-9]+)</text>", board) == names
    assert source(folder, "rules").count('role="img"') > 2 * len(specification.rules())
    for setting in rules.differences(load_rules()):
        assert specification.settings()[setting].sentence(getattr(rules, setting), lang) in text(
            folder, "index"
        )
    assert load_rules(next(folder.rglob("rules.toml"))) == rules
    assert ("1222307799" in re.sub(r"[,\s]", "", text(folder, "findings"))) == (name == "standard")
    assert set(re.findall(r"malpy-status malpy-([\w-]+)", source(folder, "claims"))) == {"not-run"}


def test_the_standard_findings(built):
    findings = text(built("standard", "en"), "findings")
    for shown in ("After 7 moves the round is stuck", "the round is dead", "9,657,700", "stored with malpy"):
        assert shown in findings


def test_a_polish_number_does_not_break_across_lines(built):
    findings = text(built("standard", "pl"), "findings")
    assert "1\xa0251\xa0677\xa0700" in findings
    assert not re.search(r"\d \d{3}\b", findings)


def test_a_book_without_greys_or_a_ban_does_not_teach_them(built):
    folder = built("bare", "en")
    for name in ("play", "summary", "rulings"):
        assert not re.search(r"add a grey|take a grey|grey monkeys|may not jump|If five", text(folder, name))
    assert "take a grey" not in text(folder, "rules")
    assert "run under exactly these rules" in text(folder, "findings")


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_rule_sets_name_stays_text(built, lang):
    folder = built("house", lang)
    assert NAME.strip() in text(folder, "index")
    assert NAME.strip() in text(folder, "summary")
    assert not any("<script>alert" in source(folder, name) for name in (*PAGES, "search"))


def test_the_polish_book_has_no_english_sentence(built):
    folder = built("house", "pl")
    shown = unescape(
        re.sub(r"<pre>.*?</pre>", "", "".join(source(folder, name) for name in PAGES), flags=re.S)
    )
    english = [entry["en"] for area in AREAS for entry in catalogue(area).values()]
    assert [each for each in english if " " in each and each in shown] == []


@pytest.mark.parametrize("area", AREAS)
def test_each_message_is_translated_with_the_same_markup(area):
    for key, entry in catalogue(area).items():
        en, pl = (set(re.findall(r"\{\w+|:[\w:-]+:`|\*\*", entry[lang])) for lang in LANGUAGES)
        assert entry["pl"].strip(), key
        assert en == pl, key


def test_a_failed_build_leaves_the_folder_as_it_was(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with mock.patch.object(book, "_pages", return_value={"index.rst": ".. malpy:board:: nonsense"}):
        done = run("docs", "--out", tmp_path)
    assert done.code == 2
    assert "index.rst:1: ERROR" in done.err
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "--out"),
        (["--out", ""], "--out needs a path"),
        (["--out", STORED_CENSUS], "is not a folder"),
        (["--out", "site", "--timeout", "0"], "0"),
        (["--out", "site", "--verify", "--report", "run.json"], "not both"),
        (["--out", "site", "--report", "run.json"], "run.json"),
        (["--out", "site", "--report", STORED_CENSUS], "not the output of `malpy verify --json`"),
        (["--out", "site", "--census", STORED_CENSUS, "--set", "greys=9"], "under other rules (standard)"),
    ],
)
def test_a_bad_call_is_refused_and_writes_nothing(tmp_path, monkeypatch, arguments, complaint):
    monkeypatch.chdir(tmp_path)
    done = run("docs", *arguments)
    assert (done.code, list(tmp_path.iterdir())) == (2, [])
    assert complaint in done.err


def test_a_game_is_stepped_through_by_keyboard_and_by_pointer(built, page):  # noqa: F811
    page.goto((built("standard", "en") / "findings.html").as_uri())
    steps = page.get_by_role("group").filter(has=page.locator(".malpy-controls")).first
    said, board = steps.locator(".malpy-said"), steps.get_by_role("img")
    assert said.inner_text() == "Move 1, red’s turn: a jump from f4 to f1."
    steps.get_by_role("button", name="One step on").focus()
    for key, counter, words in [
        ("Enter", "2 / 8", "an escape from f2, with a grey on d1"),
        ("ArrowRight", "3 / 8", "an escape from d2"),
        ("End", "8 / 8", "the round is stuck"),
        ("Space", "8 / 8", "the round is stuck"),
        ("ArrowLeft", "7 / 8", "an escape from d6"),
        ("Home", "1 / 8", "a jump from f4"),
        ("ArrowLeft", "1 / 8", "a jump from f4"),
    ]:
        page.keyboard.press(key)
        assert steps.locator(".malpy-counter").inner_text() == counter
        assert words in said.inner_text()
        assert words in board.locator("title").text_content()  # and so exactly one board shows
    steps.get_by_role("button", name="To the end").click()
    assert "Greys: a1, a4, d1, d7, g1, g4." in board.locator("desc").text_content()
    steps.get_by_role("slider").fill("3")
    assert "Move 4" in said.inner_text()


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("name", ["standard", "house"])
def test_the_summary_prints_on_one_a4_page(built, page, name, lang):  # noqa: F811
    page.goto((built(name, lang) / "summary.html").as_uri())
    pdf = page.pdf(prefer_css_page_size=True)
    [size] = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    assert [round(float(side)) for side in size] == [595, 842]


def test_every_page_fits_a_phone_and_needs_no_network(built, page):  # noqa: F811
    page.set_viewport_size(PHONE)
    page.on("requestfailed", lambda request: pytest.fail(request.url))
    for name in PAGES:
        page.goto((built("house", "pl") / f"{name}.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], name


@pytest.mark.slow
@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("name", ["tiny", *ODD])
def test_an_odd_rule_set_builds(built, name, lang):
    assert all(text(built(name, lang), each) for each in PAGES)


@pytest.mark.slow
def test_the_stored_census_is_what_the_census_gives():
    assert json.loads(STORED_CENSUS.read_text(encoding="utf-8")) == census().to_json()


@pytest.mark.slow
def test_a_refuted_guarantee_is_shown_with_its_game(tmp_path):
    made = site.docs(tmp_path, load_rules("tiny", greys=1), verify=True)
    assert made.statuses["refuted"] >= 1
    assert "malpy-not-run" not in source(tmp_path, "claims")
    assert re.search(r"malpy-refuted.*?malpy-steps", source(tmp_path, "claims"), re.DOTALL)
