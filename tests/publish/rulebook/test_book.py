"""The rulebook, as `malpy docs` builds it and as a browser shows it."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import threading
import time
from functools import cache, partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock

import psutil
import pytest
from browser import PHONE, chromium, page  # noqa: F401
from drawn_boards import DRAWN

from malpy import specification
from malpy.cli.call import Call
from malpy.cli.dispatch import parser_for
from malpy.explore.census.exact import census
from malpy.notation.rule_files import load_rules
from malpy.notation.rule_writing import write_rules
from malpy.notation.wording import rule_text, setting_text, why_idle
from malpy.publish import book, site
from malpy.publish.saved import STORED_CENSUS
from malpy.support.messages import LANGUAGES, catalogue, message
from support import MALPY, run

PAGES = ("index", "play", "summary", "rulings", "rules", "open", "findings", "claims", "trace")
AREAS = ("book", "counts", "docs", "example", "extension", "saved", "scene", "theme", "wording")

# The longest name, and each setting's longest sentence, so that the summary is at its fullest.
NAME = ('</title><script>alert(1)</script> *b* `c` -- {{d}} %(e)s "f" :ref:`g` \\ Żółć ' * 3)[:200]
HOUSE = load_rules(
    start="inner",
    greys=7,
    grey_fields="start",
    grey_after_win=True,
    undo_ban="same-monkey",
    stuck="pass",
    repetition=3,
    next_starter="winner",
    bananas=3,
    crazy=True,
)
OWN = {
    "theirs": {"en": NAME.strip(), "forbid": "origin in own and over != {}"},
    "na_brzegu_": {"pl": "Siwa staje *tylko* na brzegu.", "grey_on": "rim"},
    "together": {"en": "Two at the stone win.", "wins": "count(own & near(stone)) == 2 and escapes == 1"},
}
EVERY_FIELD = [str(field) for field in load_rules(radius=6).layout.monkey_fields]
ODD = {
    "no-jump": load_rules(monkeys=1, start=["a1", "g4"], bananas=1),
    "full": load_rules(radius=2, monkeys=9, start="inner", grey_fields="not-vacated", repetition=2),
    "vast": load_rules(radius=6, monkeys=63, start=EVERY_FIELD, greys=10**6),
    "far": load_rules(radius=6, undo_ban="same-monkey", bananas=10**6, repetition=10**6),
    **{name: rules for name, rules in DRAWN.items() if name != "pond"},
}
RULE_SETS = {
    **{name: load_rules(name) for name in specification.rule_sets()},
    "house": HOUSE,
    "pond": DRAWN["pond"],
    "bare": load_rules(board=" . s s .\n. s . s .\n . s . .", monkeys=2, greys=0, undo_ban="off"),
    "own": load_rules("tiny", chain=2, steps=True, rule=OWN),
    **ODD,
}
# A build takes seconds, so these are shared by all the tests.
BOOKS = [
    *(("standard", "en"), ("standard", "pl"), ("wide", "en"), ("tiny", "pl")),
    *(("house", "pl"), ("pond", "pl"), ("bare", "en"), ("own", "en")),
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    @cache
    def built(name, lang):
        folder = tmp_path_factory.mktemp("book")
        if name not in specification.rule_sets():
            title = f"name = {json.dumps(NAME if name == 'house' else '')}\n"
            (folder / "house.toml").write_text(title + write_rules(RULE_SETS[name]), encoding="utf-8")
        rules = name if name in specification.rule_sets() else folder / "house.toml"
        # Only the standard book's findings are looked at, and the others' searches would run to the limit.
        options = ["--rules", rules, "--lang", lang, "--timeout", 1 if name == "standard" else 0.1]
        with mock.patch.object(site, "_FEW_UNDER_ADDED_RULES", 0):  # that census takes longer than the book
            done = run("docs", "--out", folder / "site", "--json", *options)
        assert done.code == 0, done.err
        assert done.json["index"] == str(folder / "site" / "index.html")
        return folder / "site"

    return built


def source(folder, name):
    return (folder / f"{name}.html").read_text(encoding="utf-8")


def plain(html):
    return unescape(re.sub(r"<[^>]+>", "", html)).replace("’", "'")


def text(folder, name):
    return plain(re.search(r"<article.*</article>", source(folder, name), re.DOTALL)[0])


def prose(folder, name):
    """Without code and style sheets, and without the list of differences from the standard rules."""
    article = re.search(r"<article.*</article>", source(folder, name), re.DOTALL)[0]
    quoted = r'<ul class="malpy-differences.*?</ul>|<summary>(The model.s code|Kod modelu).*?</summary>'
    return plain(re.sub(rf"<(pre|code|style)\b.*?</\1>|{quoted}", " ", article, flags=re.DOTALL))


@pytest.mark.parametrize(("name", "lang"), BOOKS)
def test_the_book_follows_its_rules(built, name, lang):
    folder, rules = built(name, lang), RULE_SETS[name]
    for rule_id in specification.rules():
        is_shown = rule_text(rule_id, rules, lang) in text(folder, "rules")
        assert (
            is_shown == (f'id="rule-{rule_id}"' in source(folder, "rules")) == (not why_idle(rule_id, rules))
        )
    names = [str(field) for field in rules.layout.fields]
    for each in ("index", "play", "summary", "rules", "findings"):
        for board in re.findall(r'<svg[^>]* role="img".*?</svg>', source(folder, each)):
            assert re.findall(r">([a-m][0-9]+)</text>", board) == names
    assert source(folder, "rules").count('role="img"') > 2 * len(specification.rules())
    for setting in rules.differences(load_rules()):
        assert setting_text(setting, rules, lang) in text(folder, "index")
    assert rules.is_assumed or message("wording.no_drawing").text(lang) not in text(folder, "index")
    offered = load_rules(next(folder.rglob("rules.toml")))
    assert (offered, offered.name) == (rules, NAME.strip() if name == "house" else "")
    assert ("1222307799" in re.sub(r"[,\s]", "", text(folder, "findings"))) == (name == "standard")
    assert set(re.findall(r"malpy-status malpy-([\w-]+)", source(folder, "claims"))) == {"not-run"}
    assert "malpy-not-run" not in source(folder, "rules")
    assert "malpy-unreachable" not in "".join(source(folder, each) for each in PAGES)


WORDS = {
    "greys": r"\bgreys?\b|\bsiw",
    "stones": r"\bstones?\b|\bkamie[nń]",
    "ban": r"\bban(?:ned)?\b|\bzakaz",
    "ownerless": r"ownerless|nobody's|\bniczyj",
    "late colours": r"purple|white|green|all six|fiolet|\bbiał|zielon|wszystkie sześć",
    "many players": r"\b(?:[456]|four|five|six) (?:play|gracz|osób)|pięcioro|sześcioro",
    "blue": r"\bblue\b|niebiesk",
    "assumed board": r"assumed|assumption|umown|zakładamy",
    "drawn board": r"your board\b|you drew|twoja plansza\b|twojego rysunku",
    "gaps": r"\bgaps?\b|\blu(?:k[aięą]|ce)\b",
    "hidden colours": r"face.down boards|colour down|peek|underside|crazy variant|podgl[ąe]d"
    r"|(?<!has the )memory",  # the computer's is another matter
    "jumps alone": r"never walk|exactly one jump|whichever monkey|nie chodzą",
    "37 fields": r"\b37 (?:fields|pól)",
}
FEW_PLAYERS = {"ownerless", "late colours", "many players"}
ON_A_HEXAGON = {"drawn board", "gaps"}
LACKING = {
    "standard": ON_A_HEXAGON,
    "wide": {*ON_A_HEXAGON, "37 fields"},
    "tiny": {*ON_A_HEXAGON, *FEW_PLAYERS, "37 fields"},
    "own": {*ON_A_HEXAGON, *FEW_PLAYERS, "37 fields", "hidden colours", "jumps alone"},
    "house": ON_A_HEXAGON,
    "pond": {"assumed board", "37 fields"},
    "bare": {*FEW_PLAYERS, "greys", "stones", "ban", "blue", "assumed board", "gaps", "37 fields"},
}


@pytest.mark.parametrize(("name", "lang"), BOOKS)
def test_the_book_has_no_wording_of_what_its_rules_lack(built, name, lang):
    folder = built(name, lang)
    # The open points show what each other value would do; the rest of that page is held to this too.
    open_points = source(folder, "open")
    pages = {each: prose(folder, each) for each in PAGES if each != "open"}
    pages["open"] = plain(" ".join(re.findall(r'<p class="malpy-text">.*?</p>', open_points)))
    for topic, words in WORDS.items():
        found = {each: re.findall(rf".{{0,30}}(?:{words}).{{0,30}}", pages[each], re.I)[:2] for each in pages}
        if topic in LACKING[name]:
            assert [line for lines in found.values() for line in lines] == [], topic
        elif topic != "37 fields":
            assert any(found.values()), topic


def test_the_book_has_the_printed_rulebooks_facts(built):
    play, summary = (text(built("standard", "pl"), name) for name in ("play", "summary"))
    for fact in (
        *("polana", "słońce", "cieniu", "do pudełka", "Kiść Bananów", "Żetony Przywódcy Stada"),
        *("Wielkiego Przywódcy Stada", "wskazówek zegara", "szalony wariant", "najmłodsza osoba"),
        *("żeton, czyli inna małpa albo kamień", "Małpa przeskakuje cały rząd, razem z kamieniem"),
    ):
        assert fact in play
    assert summary.index("najmłodsza") < summary.index("wskazówek zegara") < summary.index("W swojej turze")


def test_the_pictures_of_the_ban_follow_its_setting(built):
    for name, refused in (("standard", "nie może od razu wrócić"), ("house", "tą samą małpą w inną stronę")):
        ban = source(built(name, "pl"), "play").split('id="zakaz-cofania"')[1].split("</section>")[0]
        assert refused in ban.split("malpy-refused")[1]


@pytest.mark.parametrize("name", ["standard", "pond"])
def test_only_the_examples_of_the_ban_show_its_ring(built, name):
    sections = source(built(name, "pl"), "play").split("<section ")
    assert [
        each.split('"')[1] for each in sections if 'class="mb-ban"' in each and "malpy-card " in each
    ] == ["zakaz-cofania"]


def test_the_standard_findings(built):
    findings = text(built("standard", "en"), "findings")
    for shown in ("After 7 moves the round is stuck", "the round is dead", "9,657,700", "stored with malpy"):
        assert shown in findings


def test_a_polish_number_does_not_break_across_lines(built):
    findings = text(built("standard", "pl"), "findings")
    assert "1\xa0251\xa0677\xa0700" in findings
    assert not re.search(r"\d \d{3}\b", findings)


def test_a_small_game_is_counted_without_being_asked(built):
    assert "run under exactly these rules" in text(built("bare", "en"), "findings")


def test_a_rule_sets_name_stays_text(built):
    folder = built("house", "pl")
    assert NAME.strip() in text(folder, "index")
    assert NAME.strip() in text(folder, "summary")
    assert not any("<script>alert" in source(folder, name) for name in (*PAGES, "search"))


def test_own_rules_stand_in_their_places_as_plain_text(built):
    folder = built("own", "en")
    sentences = [own.sentence("en") for own in RULE_SETS["own"].own_rules]
    for name in ("index", "play", "summary", "rulings", "rules"):
        assert all(sentence in text(folder, name) for sentence in sentences), name
    assert not any("<script>alert" in source(folder, name) for name in (*PAGES, "search"))
    play = text(folder, "play")
    in_order = ["No taking back", sentences[0], "Into the forest", sentences[1], "Winning", sentences[2]]
    assert sorted(in_order, key=play.index) == in_order
    assert play.count("This rule leaves the move as it is.") == play.count("Without this rule") == 3
    for name in ("rules", "trace"):
        assert 'grey_on = "rim"' in text(folder, name)
        assert 'forbid = "origin in grey and landing == {}"' in text(folder, name)
    assert not any("Face-down monkeys" in source(folder, name) for name in PAGES)


def test_the_polish_book_has_no_english(built):
    folder = built("house", "pl")
    html = "".join(source(folder, name) for name in (*PAGES, "search"))
    shown = unescape(
        re.sub(r"<(pre|script|style|code)\b.*?</\1>|<summary>Kod .*?</summary>", "", html, flags=re.S)
    )
    english = [entry["en"] for area in AREAS for entry in catalogue(area).values()]
    assert [each for each in english if " " in each and each in shown] == []
    labels = re.findall(r'(?:title|aria-label|placeholder)="([^"]*)"', shown)
    words = set(re.findall(r"\w+", " ".join([re.sub(r"<[^>]+>", " ", shown), *labels]).lower()))
    assert not words & {"the", "of", "and", "this", "toggle", "mode", "players", "seats", "contents"}


def printed_commands(folder):
    pages = [plain(source(folder, name)) for name in PAGES]
    return sorted({found.strip() for each in pages for found in re.findall(r"(?m)^malpy [a-z]+\b.*", each)})


@pytest.mark.parametrize(("name", "lang"), BOOKS)
def test_every_printed_command_has_the_books_rules_and_language(built, name, lang, tmp_path, monkeypatch):
    folder = built(name, lang)
    monkeypatch.chdir(tmp_path)
    shutil.copy(next(folder.rglob("rules.toml")), tmp_path)
    commands = [shlex.split(command)[1:] for command in printed_commands(folder)]
    assert {command for command, *_ in commands} == {"docs", "serve", "census"}
    for command, *arguments in commands:
        call = Call(parser_for(command, "en").read(arguments))
        assert (call.rules, call.lang) == (RULE_SETS[name], lang)
    assert not any(
        re.search(r"malpy [a-z]+ --|malpy (verify|replay|census)", prose(folder, each)) for each in PAGES
    )


@pytest.mark.parametrize(
    "only", ["every_rule_has_a_claim_and_an_example", pytest.param((), marks=pytest.mark.slow)]
)
def test_every_printed_command_runs(built, only, tmp_path, monkeypatch):
    folder = built("bare", "en")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(site.verification, "verify", partial(site.verification.verify, only=only))
    shutil.copy(next(folder.rglob("rules.toml")), tmp_path)
    for command in printed_commands(folder):
        arguments = shlex.split(command)[1:]
        if arguments[0] == "serve":
            with subprocess.Popen([*MALPY, *arguments, "--port", "0"], stdout=subprocess.PIPE) as server:
                assert b"http://" in server.stdout.readline()
                server.terminate()
        else:
            done = run(*arguments)
            assert done.code == 0, (command, done.err)
    assert "house rules" in source(tmp_path / "rulebook", "index")


def test_the_books_steps_lead_to_a_board_of_ones_own(built, tmp_path):
    offered = next(built("standard", "pl").rglob("rules.toml")).read_text(encoding="utf-8")
    before, drawing, after = re.split(r'(?ms)(^# board =.*?^# """)', offered)
    drawing = drawing.replace("#", "").replace(". s . @ . s .", ". s @ . @ s .")
    (tmp_path / "rules.toml").write_text(before + drawing + after, "utf-8")
    rules = load_rules(tmp_path / "rules.toml")
    assert (rules.name, [str(stone) for stone in rules.layout.stones]) == ("", ["d3", "d5"])


def test_a_book_may_not_replace_the_rules_that_it_is_built_from(built, tmp_path):
    folder = shutil.copytree(built("bare", "en"), tmp_path / "site")
    offered = next(folder.rglob("rules.toml"))
    before = offered.read_bytes()

    def build(sources, made, _):
        (copy := made / offered.relative_to(folder)).parent.mkdir(parents=True)
        shutil.copy(sources / "rules.toml", copy)

    with mock.patch.object(site, "build", build):
        done = run("docs", "--rules", offered, "--set", "bananas=5", "--out", folder)
    assert (done.code, offered.read_bytes()) == (2, before)
    assert "rules.toml" in done.err


def test_a_full_disk_under_sphinx_is_told_plainly(tmp_path, tmp_path_factory, monkeypatch):
    (failing := tmp_path_factory.mktemp("extension") / "failing.py").write_text(
        "def setup(app):\n    raise OSError(28, 'No space left on device')"
    )
    monkeypatch.syspath_prepend(failing.parent)
    with mock.patch.object(site, "configuration", return_value={"extensions": ["failing"]}):
        done = run("docs", "--out", tmp_path / "site")
    assert (done.code, list(tmp_path.iterdir())) == (2, [])
    assert done.err.endswith("failed: The disk is full. Your folder is as it was.\n")


@pytest.mark.skipif(os.name != "posix", reason="Windows has no SIGTERM to catch")
def test_sigterm_leaves_no_folder_and_no_child(tmp_path):
    command, environment = (
        [*MALPY, "docs", "--out", tmp_path / "site"],
        os.environ | {"TMPDIR": str(tmp_path)},
    )
    with subprocess.Popen(command, env=environment) as docs:
        while not list(tmp_path.glob("malpy-docs-*/site")):
            assert docs.poll() is None
            time.sleep(0.02)
        children = psutil.Process(docs.pid).children(recursive=True)
        docs.terminate()
    assert (docs.returncode, list(tmp_path.iterdir())) == (-signal.SIGTERM, [])
    assert children
    assert not any(child.is_running() for child in children)


@pytest.mark.parametrize("area", AREAS)
def test_each_message_is_translated_with_the_same_markup(area):
    for key, entry in catalogue(area).items():
        en, pl = (set(re.findall(r":[\w:-]+:`|\*\*", entry[lang])) for lang in LANGUAGES)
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
    assert said.inner_text() == "Move 1: red jumps from f4 to f1."
    steps.get_by_role("button", name="One step on").focus()
    for key, counter, words in [
        ("Enter", "2 / 8", "from f2 into the forest, and puts a grey on d1"),
        ("ArrowRight", "3 / 8", "from d2 into the forest"),
        ("End", "8 / 8", "the round is stuck"),
        ("Space", "8 / 8", "the round is stuck"),
        ("ArrowLeft", "7 / 8", "from d6 into the forest"),
        ("Home", "1 / 8", "jumps from f4"),
        ("ArrowLeft", "1 / 8", "jumps from f4"),
    ]:
        page.keyboard.press(key)
        assert steps.locator(".malpy-counter").inner_text() == counter
        assert words in said.inner_text()
        assert words in board.locator("title").text_content()  # and so exactly one board shows
    steps.get_by_role("button", name="To the end").click()
    assert "Greys: a1, a4, d1, d7, g1, g4." in board.locator("desc").text_content()
    steps.get_by_role("slider").fill("3")
    assert "Move 4" in said.inner_text()


@pytest.fixture
def served(built):
    """The Polish book over HTTP, where a search shows snippets."""
    handler = partial(SimpleHTTPRequestHandler, directory=built("standard", "pl"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_polish_search_finds_any_form_of_a_word_and_shows_prose(served, page):  # noqa: F811
    for query, found in (("przywódca", "Przywódcy"), ("malpa", "małp"), ("kamienie", "kamie")):
        page.goto(f"{served}/search.html?q={query}")
        page.get_by_text("Liczba wyników").wait_for()
        snippet = page.locator("li.kind-text", has_text="Jak grać").locator(".context").inner_text()
        assert found.lower() in snippet.lower()
        assert not re.search(r"a1a2|fill|b1b2", "".join(page.locator(".context").all_inner_texts()))
    page.goto(f"{served}/play.html?highlight=kamień")  # the word is in each diagram's description too
    page.locator("span.highlighted").first.wait_for()


@pytest.mark.parametrize(
    ("lang", "query", "first"),
    [
        ("pl", "zakaz cofania", "rules.html#rule-no-undo"),
        ("pl", "cofnięcie ruchu", "rules.html#rule-no-undo"),
        ("pl", "szare małpy", "#siwe-malpy"),
        ("pl", "szare", ".html"),
        ("en", "take back a move", "rules.html#rule-no-undo"),
        ("en", "gray", ".html"),
    ],
)
def test_a_search_knows_a_players_words_and_puts_the_rule_first(built, page, lang, query, first):  # noqa: F811
    page.goto(f"{(built('standard', lang) / 'search.html').as_uri()}?q={query}")
    assert first in page.locator("ul.search a").first.get_attribute("href")


def test_a_search_works_from_a_folder(built, page):  # noqa: F811
    page.goto(f"{(built('standard', 'en') / 'search.html').as_uri()}?q=stones")
    page.get_by_text("Results: ").wait_for()
    assert page.get_by_role("link", name="How to play").count() > 1


@pytest.mark.parametrize(("name", "lang"), BOOKS)
def test_the_summary_prints_on_one_a4_page(built, page, name, lang):  # noqa: F811
    page.goto((built(name, lang) / "summary.html").as_uri())
    pdf = page.pdf(prefer_css_page_size=True)
    [size] = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    assert [round(float(side)) for side in size] == [595, 842]
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".rulebook-sheet").bounding_box()["height"] * 25.4 / 96 > 225
    pixels = page.locator(".mb-names text:visible").evaluate_all(
        "names => names.map(name => parseFloat(getComputedStyle(name).fontSize) * name.getScreenCTM().a)"
    )
    assert len(pixels) == len(RULE_SETS[name].layout.fields)
    assert min(pixels) * 72 / 96 > 6.5


def test_every_page_fits_a_phone_and_needs_no_network(built, page):  # noqa: F811
    page.set_viewport_size(PHONE)
    page.on("requestfailed", lambda request: pytest.fail(request.url))
    for name in PAGES:
        page.goto((built("house", "pl") / f"{name}.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], name


@pytest.mark.slow
@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("name", ODD)
def test_an_odd_rule_set_builds(built, name, lang):
    assert all(text(built(name, lang), each) for each in PAGES)


@pytest.mark.slow
def test_the_same_rules_give_the_same_book(built, tmp_path):
    site.docs(tmp_path, "wide", timeout=0.1)
    ledger = ".malpy-rulebook.json"
    assert (tmp_path / ledger).read_text() == (built("wide", "en") / ledger).read_text()


@pytest.mark.slow
def test_the_stored_census_is_what_the_census_gives():
    assert json.loads(STORED_CENSUS.read_text(encoding="utf-8")) == census().to_json()


@pytest.mark.slow
def test_a_refuted_guarantee_is_shown_with_its_game(tmp_path):
    made = site.docs(tmp_path, load_rules("tiny", greys=1), verify=True)
    assert made.statuses["refuted"] >= 1
    assert "malpy-not-run" not in source(tmp_path, "claims")
    assert re.search(r"malpy-refuted.*?malpy-steps", source(tmp_path, "claims"), re.DOTALL)
