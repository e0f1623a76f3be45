"""Holds every catalogue to both languages, and the source to the catalogues."""

import ast
import re
import string
from functools import cache

import pytest

from malpy.support.messages import FOLDER, LANGUAGES, catalogue, excerpt, fill, message
from support import ROOT

AREAS = sorted(path.stem for path in FOLDER.glob("*.toml"))
KEY = re.compile(rf"({'|'.join(AREAS)})\.([a-z0-9_-]+)")
PLURAL_FORMS = {"en": 2, "pl": 3}
SUFFIXES = {
    "css",
    "csv",
    "graphml",
    "html",
    "js",
    "json",
    "jsonl",
    "md",
    "pdf",
    "py",
    "svg",
    "toml",
    "txt",
    "xml",
}
SOURCES = [path for folder in ("malpy", "proofs") for path in sorted((ROOT / folder).rglob("*.py"))]


def placeholders(template):
    """With those inside the words of a `{flag:?words}`."""
    found = []
    for _, name, spec, _ in string.Formatter().parse(template):
        if name is not None:
            found += [(name, "?"), *placeholders(spec)] if spec.startswith(("?", "!")) else [(name, spec)]
    return found


@pytest.mark.parametrize("area", AREAS)
def test_every_message_has_both_languages_with_the_same_facts(area):
    for name, entry in catalogue(area).items():
        assert sorted(entry) == sorted(LANGUAGES), name
        assert all(entry.values()), name
        english, polish = (placeholders(entry[lang]) for lang in LANGUAGES)
        for ours, theirs in ((english, polish), (polish, english)):
            # A word may have to agree with a number in one language only.
            printed = {fact for fact, spec in ours if not spec.startswith("~")}
            assert printed <= dict(theirs).keys(), name


@pytest.mark.parametrize("area", AREAS)
def test_every_counted_noun_has_all_its_forms(area):
    for name, entry in catalogue(area).items():
        for lang, forms in PLURAL_FORMS.items():
            counted = [spec.split("|") for _, spec in placeholders(entry[lang]) if "|" in spec]
            assert all(len(nouns) == forms for nouns in counted), (name, lang)


@cache
def nodes():
    trees = {path.relative_to(ROOT): ast.parse(path.read_text(encoding="utf-8")) for path in SOURCES}
    return [(path, node) for path, tree in trees.items() for node in ast.walk(tree)]


def test_every_key_in_the_source_exists():
    every = nodes()
    beginnings = {part for _, node in every if isinstance(node, ast.JoinedStr) for part in node.values}
    keys = [
        (str(path), *found.groups())
        for path, node in every
        if isinstance(node, ast.Constant)
        and node not in beginnings
        and (found := KEY.fullmatch(str(node.value)))
    ]
    assert len(keys) > 100
    missing = [(path, area, name) for path, area, name in keys if name not in {*catalogue(area), *SUFFIXES}]
    modules = {(path.parent.name, path.stem) for path in SOURCES}  # their names look like keys
    assert [key for key in missing if key[1:] not in modules] == []


def test_every_call_with_a_literal_key_gives_the_facts_that_it_needs():
    lacking = []
    for path, node in nodes():
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "message" and node.args:
            facts = {keyword.arg for keyword in node.keywords}
            if isinstance(node.args[0], ast.Constant) and None not in facts:
                area, name = node.args[0].value.split(".")
                needed = {fact for fact, _ in placeholders(catalogue(area)[name]["en"])}
                lacking += [(str(path), name, fact) for fact in needed - facts]
    assert lacking == []


@pytest.mark.parametrize(
    ("number", "said"),
    [
        (0, "0 pól"),
        (1, "1 pole"),
        (4, "4 pola"),
        (5, "5 pól"),
        (12, "12 pól"),
        (21, "21 pól"),
        (1022, "1 022 pola"),
    ],
)
def test_polish_plurals(number, said):
    assert fill("{n:pole|pola|pól}", {"n": number}, "pl") == said


def test_numbers_and_lists_follow_the_language():
    facts = {"n": 1234.5, "items": ("a", "b", "c")}
    assert fill("{n:,.1f} {items:or}", facts, "en") == "1,234.5 a, b or c"
    assert fill("{n:,.1f} {items:and}", facts, "pl") == "1 234,5 a, b i c"


def test_a_users_text_cannot_steer_the_terminal_or_the_template():
    assert message("input.at", place="\x1b[2J{cause}", cause="a\nb").text() == "\\x1b[2J{cause}: a\\nb"
    assert excerpt("x" * 100, 5) == "xxxx…"
