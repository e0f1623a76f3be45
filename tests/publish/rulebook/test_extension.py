"""The extension in somebody else's Sphinx project."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
from base64 import b64decode
from dataclasses import dataclass
from html import unescape
from pathlib import Path

import pytest
from sphinx.application import Sphinx
from sphinx.errors import ConfigError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from malpy import specification, verify
from malpy.claims import Scope, witnessed
from malpy.claims.catalogue import claims
from malpy.claims.reporting.report import Report, Result
from malpy.notation.rule_files import load_rules
from malpy.publish.examples import findings
from malpy.publish.sphinx.domain import MalpyDomain
from malpy.reach.find import find
from support import ROOT, START

CLAIM = "a_round_can_go_on_for_ever"
MARKUP = '<script>alert(1)</script> *b* `c` -- {{d}} "e" & :ref:`f`'


@dataclass
class Built:
    code: int
    warnings: str
    folder: Path
    read: list[str]

    def page(self, name="index.html"):
        return (self.folder / name).read_text(encoding="utf-8")

    def text(self, name="index.html"):
        return unescape(re.sub(r"<[^>]+>", "", self.page(name)))


def write(folder, files, **conf):
    conf = {"extensions": ["malpy.publish.sphinx"], "html_theme": "basic", "nitpicky": True, **conf}
    files = {**files, "conf.py": "".join(f"{name} = {value!r}\n" for name, value in conf.items())}
    for name, text in files.items():
        if not (folder / name).exists() or (folder / name).read_text(encoding="utf-8") != text:
            (folder / name).write_text(text, encoding="utf-8")


@pytest.fixture
def build(tmp_path):
    def build(index, files=None, builder="html", **conf):
        pages = {"index.rst": f"Title\n=====\n\n{index}\n"} if index else {}
        write(tmp_path, pages | (files or {}), exclude_patterns=["_*"], **conf)
        warnings, read, out = io.StringIO(), [], tmp_path / "_out"
        with patch_docutils(tmp_path), docutils_namespace():
            app = Sphinx(tmp_path, tmp_path, out, tmp_path / "_trees", builder, status=None, warning=warnings)
            app.connect("source-read", lambda _app, name, _source: read.append(name))
            app.build()
        return Built(app.statuscode, warnings.getvalue(), out, read)

    return build


def test_a_rule_comes_with_its_examples_code_and_claims(build):
    built = build(
        "See :malpy:rule:`jump`, :malpy:rule:`this <jump>`, :malpy:rule:`crazy`.\n\n.. malpy:rule:: jump"
    )
    assert (built.code, built.warnings) == (0, "")
    assert "See The jump, this, The crazy variant." in built.text()
    assert '<section class="malpy-rule" id="rule-jump">' in built.page()
    assert 'href="#rule-jump"' in built.page()
    assert 'href="#rule-crazy"' not in built.page()
    for shown in ("Monkeys never walk.", "Accepted", "Refused", "def offers(", "not run A jump"):
        assert shown in built.text()


def test_myst_has_the_same_directives_and_roles(build):
    page = f"""# Tytuł

{{malpy:says}}`greys` {{malpy:value}}`bananas` {{malpy:setting}}`greys` {{malpy:status}}`{CLAIM}`

```{{malpy:board}} {START}
:move: b2-b4
:refused: jump
:face-down: true
:caption: A *caption*
```

```{{malpy:game}}
:ends: ..../..yrr/.y..y./.r.@.r./.y..y./.ryr./....
{START}
b2-b5
```

```{{malpy:setting}} greys
:brief:
```
"""
    conf = {"language": "pl", "malpy_settings": {"greys": 4}}
    built = build(None, {"index.md": page}, extensions=["myst_parser", "malpy.publish.sphinx"], **conf)
    assert (built.code, built.warnings) == (0, "")
    assert "<em>caption</em>" in built.page()
    assert 'href="#setting-greys"' in built.page()
    for shown in (
        "Zapas liczy 4 siwe małpy",
        "2 greys nie sprawdzano",
        "Pole b4 jest zajęte",
        "skacze z b2 na b5",
    ):
        assert shown in built.text()


def game(*lines):
    return ".. malpy:game::\n" + "".join(f"   {line}\n" for line in lines)


WRONG = {
    game("", START, "b2-b4"): "refuses line 2 of this example under the rule “jump”",
    game(":refused: jump", "", START, "b2-b5"): "but the model accepts it",
    game(":refused: escape", "", START, "b2-b4"): "under the rule “jump”",
    game(":refused: jump", "", START, "b2-b4 b2-b5"): "refuses line 2",
    game(":state: stuck", "", START, "b2-b5"): "gives “state” as stuck, but it is playing",
    game(":winner: r", "", START): "gives “winner” as r, but it is none",
    game(f":ends: {START}", "", START, "b2-b5"): "gives “ends” as",
    game(":set: greys=3", "", "rules standard greys=4", START): "greys",
    game(":file: missing.txt"): "missing.txt",
    game("", START, "b2-b5 f4-f1 b5-b2 f1-f4 " * 130): "at most 500 steps",
    f".. malpy:board:: {START}\n   :move: b2-b1": "refuses b2-b1",
    f".. malpy:board:: {START}\n   :verdict: impossible": "gives “verdict” as impossible, but it is possible",
    f".. malpy:board:: {START}\n   :rules: wide": "rows",
    f".. malpy:board:: x{START[1:]}": "No game can show this board, by the rule “grey-enters”",
    f".. malpy:board:: r{START[1:]}\n   :sketch:": "by the rule “troops”",
    f".. malpy:board:: {START}\n   :refused: jump": "needs the :move:",
    f".. malpy:board:: {START}\n   :sketch:\n   :verdict: possible": "not both",
    ".. malpy:board:: empty\n   :verdict: possible": "but it is impossible",
    game(":placement:", "", START, "b2-b5"): "this record has none",
    game(":refused: leaders", ":state: won", "", "round players=2 seats=rb"): "no result to check",
    f".. malpy:claim:: {CLAIM}\n   :kind: guarantee": "but it is finding",
    ":malpy:text:`mine <jump>`": "takes no words of your own",
    ".. malpy:rule:: jumps": "jump",
    ".. malpy:finding:: draw": "stalemate",
    ":malpy:claim:`greys_never_leaves`": "greys_never_leave",
    ":malpy:setting:`grays`": "greys",
    ":malpy:text:`nothing`": "nothing",
}


def test_each_wrong_example_is_told_with_its_line_and_fails_the_build_every_time(build):
    source = "\n\n".join(WRONG)
    for built in (build(source), build(source)):
        errors = built.warnings.splitlines()
        assert (built.code, len(errors)) == (1, len(WRONG)), built.warnings
        line = 4
        for error, (example, complaint) in zip(errors, WRONG.items(), strict=True):
            assert f"index.rst:{line}: ERROR" in error
            assert complaint in error
            line += example.count("\n") + 2
    assert build(game("", START, "b2-b5")).code == 0


def test_a_board_may_be_a_sketch_or_be_impossible_if_it_says_so(build):
    odd = f".. malpy:board:: x{START[1:]}\n"
    built = build(f"{odd}   :sketch:\n\n{odd}   :verdict: impossible")
    assert (built.code, built.warnings, built.page().count('class="malpy-board"')) == (0, "", 2)
    assert built.text().count("No game reaches this position.") == 1


def test_nothing_is_ruled_on_an_unreachable_board_without_saying_so(build):
    passes_every_count = findings.parity(load_rules()).cut_off
    figures = [
        f".. malpy:board:: {passes_every_count}",
        f".. malpy:board:: x{START[1:]}\n   :sketch:\n   :jumps:",
        game("", f"x{START[1:]}", "b2-b5"),
        game("", f"{START} last=b2-b5", "b3-b5"),
    ]
    reachable = [f".. malpy:board:: {START}\n   :jumps:", ".. malpy:board:: empty", game("", START, "b2-b5")]
    any_draw = ".. malpy:board:: x..x/..ybg/.g..p./...@.y./.b..w./.wp../.... players=5"
    built = build("\n\n".join([*figures, *reachable, any_draw]))
    assert (built.code, built.warnings) == (0, "")
    shown = built.page().split('class="malpy-figure')[1:]
    assert ["No game reaches this position." in figure for figure in shown] == [True] * 4 + [False] * 4


def test_a_caption_is_offered_to_gettext_and_translated(build, tmp_path):
    page = f".. malpy:board:: {START}\n   :caption: A *full* ring\n\n" + game(
        ":caption: A jump", "", START, "b2-b5"
    )
    offered = re.findall(r'msgid "(.+)"', build(page, builder="gettext").page("index.pot"))
    assert offered == ["Title", "A *full* ring", "A jump"]
    (folder := tmp_path / "locales/pl/LC_MESSAGES").mkdir(parents=True)
    words = {
        "": "Content-Type: text/plain; charset=UTF-8\\n",
        "A *full* ring": "*Cały* krąg",
        "A jump": "Skok!",
    }
    (folder / "index.po").write_text(
        "".join(f'msgid "{a}"\nmsgstr "{b}"\n\n' for a, b in words.items()), "utf-8"
    )
    shutil.rmtree(tmp_path / "_trees")
    translated = build(page, language="pl").page()
    assert "<em>Cały</em> krąg" in translated
    assert "Skok!" in translated


def test_rules_can_list_their_claims_without_statuses(build):
    built = build(".. malpy:rule:: jump\n   :no-status:")
    assert "A jump has one landing" in built.text()
    assert "not run" not in built.text()


def test_users_text_stays_text(build):
    files = {
        "house.toml": f"name = {json.dumps(MARKUP)}",
        "game.txt": f"# {MARKUP}\n{START}\nb2-b5 # {MARKUP}",
    }
    built = build(":malpy:rule-set:`name`\n\n" + game(":file: game.txt"), files, malpy_rules="house.toml")
    assert (built.code, built.warnings) == (0, "")
    assert MARKUP in built.text()
    assert "<script>alert" not in built.page()


def test_a_changed_rule_set_does_not_pass_for_the_standard(build):
    assert "standard greys=4" in build(":malpy:rule-set:`name`", malpy_settings={"greys": 4}).text()


def test_only_pages_that_use_malpy_are_rebuilt_when_the_rule_set_changes(build):
    def with_greys(count):
        files = {"house.toml": f"greys = {count}", "other.rst": ":orphan:\n\nNo monkeys here."}
        return build(":malpy:says:`greys`", files, malpy_rules="house.toml")

    assert with_greys(3).read == ["index", "other"]
    assert with_greys(3).read == []
    assert with_greys(4).read == ["index"]
    assert "holds 4 greys" in with_greys(4).text()


def test_a_page_is_rebuilt_when_a_file_that_it_names_changes(build):
    page = game(":file: game.txt", ":rules: house.toml")
    files = {"game.txt": f"{START}\nb2-b5 b5-b2", "house.toml": 'undo_ban = "off"'}
    assert build(page, files).code == 0
    assert build(page, files | {"house.toml": 'undo_ban = "exact"'}).code == 1


def sphinx_build(folder, *options, **environment):
    command = [sys.executable, "-m", "sphinx", "-q", *options, folder, folder / "_out"]
    return subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, text=True)


def test_a_page_is_rebuilt_when_the_spec_or_the_model_changes(tmp_path):
    copy, project = tmp_path / "copy" / "malpy", tmp_path / "project"
    for source, target in (("malpy", copy), ("spec", copy / "spec"), ("proofs", copy / "proofs")):
        shutil.copytree(ROOT / source, target)
    project.mkdir()
    write(project, {"index.rst": "Title\n=====\n\n.. malpy:rule:: jump\n"})

    def after_changing(name, old, new):
        (copy / name).write_text((copy / name).read_text("utf-8").replace(old, new), "utf-8")
        return sphinx_build(project, PYTHONPATH=str(copy.parent))

    assert sphinx_build(project, PYTHONPATH=str(copy.parent)).returncode == 0
    assert after_changing("spec/rules.toml", "needs a token", "wants a token").returncode == 0
    assert "A jump wants a token" in (project / "_out/index.html").read_text("utf-8")
    misread = after_changing("model/referee.py", "has_any(row.over) | truth(self.rules.steps)", "truth(True)")
    assert misread.returncode == 1
    assert "spec, jump: This example should be refused" in misread.stderr


def test_a_parallel_build_links_across_pages_and_still_fails_on_a_wrong_example(tmp_path):
    names = list(specification.rules())[:8]
    pages = {f"{name}.rst": f".. malpy:rule:: {name}\n   :brief:\n" for name in names}
    links = " ".join(f":malpy:rule:`{name}`" for name in names)
    write(
        tmp_path,
        pages | {"index.rst": f"Title\n=====\n\n{links}\n\n.. toctree::\n   :glob:\n   :hidden:\n\n   *\n"},
    )
    done = sphinx_build(tmp_path, "-W", "-j", "2")
    assert (done.returncode, done.stderr) == (0, "")
    index = (tmp_path / "_out/index.html").read_text("utf-8")
    assert all(f'href="{name}.html#rule-{name}"' in index for name in names)
    write(tmp_path, {"wrong.rst": "Wrong\n=====\n\n" + game("", START, "b2-b4")})
    assert sphinx_build(tmp_path, "-E", "-j", "2").returncode == 1


@pytest.mark.parametrize(("builder", "page"), [("text", "index.txt"), ("latex", "projectnamenotset.tex")])
def test_other_formats_get_boards_in_letters(build, builder, page):
    built = build(".. malpy:rule:: stone\n\n.. malpy:legend::\n\n.. malpy:troops::", builder=builder)
    assert (built.code, built.warnings) == (0, "")
    assert built.page(page).count("r y @ r") == 2
    assert "<svg" not in built.page(page)


def test_an_epub_has_its_boards_as_images(build):
    built = build(game("", START, "b2-b5"), builder="epub", copyright="none", version="1")
    [image] = re.findall(r'<img [^>]*src="data:image/svg\+xml;base64,(.+?)"', built.page("index.xhtml"))
    assert "<svg" not in built.page("index.xhtml")
    assert b"jumps from b2 to b5" in b64decode(image)


@pytest.mark.parametrize("directive", ["board:: set-up", "legend::", "example:: jump", "reading:: any-draw"])
def test_a_label_before_a_directive_is_an_anchor(build, directive):
    built = build(f":ref:`There <here>`\n\n.. _here:\n\n.. malpy:{directive}")
    assert (built.warnings, built.page().count('id="here"')) == ("", 1)


@pytest.fixture(scope="module")
def report():
    """Put together here, since a real run would begin with the ties."""
    found, claim = find("loop", "tiny"), next(claim for claim in claims() if claim.id == CLAIM)
    result = Result(claim, witnessed(found.game, scope=Scope(2, (2,))), seconds=0)
    return Report(found.rules, (result,), (), seconds=0).to_json()


def with_report(build, report, page=f".. malpy:claim:: {CLAIM}", rules="tiny"):
    return build(page, {"run.json": json.dumps(report)}, malpy_rules=rules, malpy_report="run.json")


def test_a_status_comes_from_a_run_under_the_same_rules(build, report):
    assert "yes: witnessed Can a round go on" in with_report(build, report).text()
    assert (
        "not run Can a round go on"
        in with_report(build, report, f".. malpy:claim:: {CLAIM}\n   :set: greys=1").text()
    )
    assert "not run" in with_report(build, report, ":malpy:status:`greys_never_leave`").text()
    with pytest.raises(ConfigError, match=r"run\.json: This result was obtained under other rules \(tiny\)"):
        with_report(build, report, rules="standard")


def test_a_refuted_claim_is_put_first_and_in_sight(build, report):
    claim = next(
        claim for claim in reversed(claims()) if claim.kind == "guarantee" and claim.is_about_the_game
    )
    refuted = report["claims"][0] | claim.to_json() | {"status": "refuted", "games": []}
    refuted["texts"] = {lang: {"scope": "", "detail": MARKUP} for lang in ("en", "pl")}
    page = f".. malpy:claims::\n\n.. malpy:rule:: {claim.rules[0]}"
    built = with_report(build, report | {"claims": [refuted], "supporting": []}, page)
    assert re.findall(r'id="claim-([\w-]+)"', built.page())[0] == claim.id.replace("_", "-")
    assert '<details class="malpy-folded" open="open">' in built.page()
    assert MARKUP in built.text()
    assert "<script>alert" not in built.page()


def test_a_status_names_what_it_rests_on_in_the_pages_language(build, report):
    run = report["claims"][0]
    tie = run | {"id": "a_tie", "status": "tested", "games": []}
    texts = run["texts"] | {"pl": run["texts"]["pl"] | {"caveat": "(opiera się na próbkach)"}}
    leaning = report | {
        "claims": [run | {"texts": texts, "rests_on": [{"id": "a_tie"}]}],
        "supporting": [tie],
    }
    page = f".. malpy:claim:: {CLAIM}\n\n:malpy:status:`{CLAIM}`"
    conf = {"malpy_rules": "tiny", "malpy_report": "run.json", "language": "pl"}
    shown = build(page, {"run.json": json.dumps(leaning)}, **conf).text()
    assert shown.count("(opiera się na próbkach)") == 2
    assert re.search(r"opiera się na 1 innej tezie\s*sprawdzona na próbkach a_tie · promień 2", shown)
    assert "players" not in shown.split("Zapis")[0]


def test_a_run_of_a_reworded_claim_is_not_shown(build, report):
    stale = report | {"claims": [report["claims"][0] | {"sentence": "Something else?"}]}
    assert "not run Can a round go on" in with_report(build, stale).text()


def test_a_run_belongs_to_the_whole_claim(build, tmp_path):
    mine = '[few]\nen = "Few greys."\nalways = "count(grey) <= 2"\nplayers = 2\n'
    (tmp_path / "mine.toml").write_text(mine)
    saved = json.dumps(verify("tiny", claims=[tmp_path / "mine.toml"]).to_json())

    def status(claims):
        conf = {"malpy_rules": "tiny", "malpy_report": "run.json", "malpy_claims": ["mine.toml"]}
        return build("Status :malpy:status:`few`", {"mine.toml": claims, "run.json": saved}, **conf).text()

    assert re.search("Status (proved|exhausted)", status(mine))
    assert "Status not run" in status(mine.replace("players = 2", "players = 3"))
    assert "Status not run" in status(mine.replace("<= 2", "<= 1"))


def test_a_reports_games_are_replayed(build, report):
    record = report["claims"][0]["game"]["record"] + "pass\n"
    with pytest.raises(ConfigError, match=f"{CLAIM}: The model refuses"):
        with_report(build, report | {"claims": [report["claims"][0] | {"games": [{"record": record}]}]})


def test_a_claim_without_code_is_printed_with_its_condition(build):
    mine = '[few_greys]\nen = "Greys are few."\nalways = "count(grey) <= 10"\n'
    page = ".. malpy:claim:: few_greys\n\n.. malpy:claim:: greys_never_leave"
    built = build(page, {"mine.toml": mine}, malpy_claims=["mine.toml"])
    assert re.search(r'Greys are few.\s+Condition: always = "count\(grey\) <= 10"', built.text())
    assert re.search(r"Greys never leave the board.\s+Condition: each_move", built.text())


def test_an_authors_own_claim(build):
    claim = """from malpy.claims import guarantee, tested
@guarantee("The <stone> is heavy.", rules=["stone"], method="sampling")
def heavy(context):
    return tested()
"""
    built = build(".. malpy:claim:: heavy", {"mine.py": claim}, malpy_claims=["mine.py"])
    assert "not run The <stone> is heavy." in built.text()


def test_the_stored_census_is_shown_for_the_standard_rules_alone(build):
    assert "1,222,307,799" in build(".. malpy:counts::").text()
    other = build(".. malpy:counts::\n   :set: bananas=3").text()
    assert "1,222,307,799" not in other
    assert "was not run for these rules" in other


def test_a_search_that_runs_out_is_neither_yes_nor_no(build):
    text = build(".. malpy:finding:: dead\n   :set: radius=6", malpy_timeout=0.001).text()
    assert re.search(r"Unknown. A search of \d+ steps found no such game of two players", text)


def test_a_finding_that_cannot_happen_shows_no_game(build):
    built = build(".. malpy:finding:: win\n   :set: monkeys=1 start=a1,g4")
    assert "Impossible" in built.text()
    assert "<svg" not in built.page()


@pytest.mark.parametrize(
    ("conf", "complaint"),
    [
        ({"malpy_rules": "wyde"}, "wide"),
        ({"malpy_rules": 3}, "malpy_rules"),
        ({"malpy_settings": {"grays": 1}}, "greys"),
        ({"malpy_settings": ["greys=1"]}, "malpy_settings"),
        ({"malpy_language": "de"}, "malpy_language"),
        ({"malpy_timeout": -1}, "malpy_timeout"),
        ({"malpy_census": "index.rst"}, "index.rst: Line 1, column 1: this is not JSON"),
    ],
)
def test_a_bad_value_in_conf_is_named(build, conf, complaint):
    with pytest.raises(ConfigError, match=complaint):
        build("Text", **conf)


def test_the_reference_names_every_directive_and_role():
    reference = (ROOT / "docs/reference/sphinx-extension.md").read_text(encoding="utf-8")
    names = [*MalpyDomain.directives, *MalpyDomain.roles]
    assert len(names) > 20
    assert [name for name in names if f"`malpy:{name}" not in reference] == []


def test_a_rules_object_can_be_configured(tmp_path):
    write(tmp_path, {"index.rst": ":malpy:says:`radius`"})
    with docutils_namespace():
        overrides = {"malpy_rules": load_rules("wide")}
        Sphinx(tmp_path, tmp_path, tmp_path / "o", tmp_path / "t", "text", overrides, status=None).build()
    assert "61 fields" in (tmp_path / "o/index.txt").read_text("utf-8")
