"""Runs the examples in the README and the manual, each page in an empty folder.

A `console` block is commands and their output, with `...` for anything; a `pycon` block is a doctest.
`<!-- file: NAME -->` before a block writes it to that file, and `<!-- slow -->` leaves it to the slow suite.
"""

import doctest
import importlib.util
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import malpy
from support import ROOT

BLOCK = re.compile(r"^((?:<!--[^\n]*-->\n+)*)(`{3,})(\S*)[^\n]*\n(.*?)^\2$", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
GENERATE = runpy.run_path(ROOT / "docs" / "generate.py")


def cases():
    for page in PAGES:
        blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
        name = str(page.relative_to(ROOT))
        if any(kind in ("console", "pycon") and "slow -->" not in marks for marks, _, kind, _ in blocks):
            yield pytest.param(page, False, id=name)
        if any("slow -->" in marks for marks, *_ in blocks):
            yield pytest.param(page, True, id=f"{name}-slow", marks=pytest.mark.slow)


@pytest.mark.parametrize(("page", "slow_too"), list(cases()))
def test_the_examples_run(page, slow_too, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    if "import pyspiel" in text and not importlib.util.find_spec("pyspiel"):
        pytest.skip("OpenSpiel is not installed")
    if re.search(r"^\$ .*\bnode\b", text, re.MULTILINE) and not shutil.which("node"):
        pytest.skip("Node.js is not installed")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for example in (ROOT / "docs" / "examples").iterdir():
        shutil.copy(example, tmp_path)
    names = {"__name__": "__main__"}
    for marks, _, kind, body in BLOCK.findall(text):
        if named := re.search(r"file: (\S+)", marks):
            (tmp_path / named[1]).write_text(body, encoding="utf-8")
        elif slow_too or "slow -->" not in marks:
            if kind == "console":
                run_commands(body)
            elif kind == "pycon":
                names = run_doctest(body, names, page)


def run_commands(body):
    for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE):
        done = subprocess.run(
            ["bash", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        # Progress lines appear only when a command happens to be slow.
        printed = re.sub(
            r"^\w[\w ]+: [\d,]+( of [\d,]+, about \S+ left)?\n", "", done.stdout, flags=re.MULTILINE
        )
        # A line of only dots may stand for no line at all.
        wanted = re.sub(r"^\.\.\.\n", "...", expected, flags=re.MULTILINE)
        matches = (
            doctest.OutputChecker().check_output(wanted, got, doctest.ELLIPSIS)
            for got in (done.stdout, printed)
        )
        assert any(matches), f"$ {command}\n{done.stdout}"


def run_doctest(body, names, page):
    test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), 0)
    report = []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS, verbose=False)
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    return test.globs


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [
        page for page in PAGES[1:] if page.name != "index.md" and f"({page.relative_to(ROOT)})" not in readme
    ] == []


@pytest.mark.parametrize("name", GENERATE["PAGES"])
def test_a_generated_page_is_fresh(name):
    page = (ROOT / "docs" / "reference" / name).read_text(encoding="utf-8")
    assert page == GENERATE["fresh"](name), "Run: python docs/generate.py"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.name != "index.md"], ids=lambda page: page.name
)
def test_a_page_is_plain_markdown(page):
    """So that it reads in a checkout as it does when the manual is built."""
    text = page.read_text(encoding="utf-8")
    assert [kind for _, _, kind, _ in BLOCK.findall(text) if kind.startswith("{")] == []
    assert re.findall(r"(?<!`)\{[a-z:]+\}`.*?`", BLOCK.sub("", text)) == []


def test_the_readmes_board_is_what_malpy_draws():
    drawn = malpy.draw("x.../...rr/.y..y./.r.@.r./.y..y./.ryr./.... players=2 last=out", move="f4-f1")
    assert (ROOT / "docs" / "board.svg").read_text(encoding="utf-8").strip() == drawn.svg.strip()
