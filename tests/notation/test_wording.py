"""The rules' texts follow the rule set."""

import re

import pytest
from drawn_boards import DRAWN

from malpy import specification
from malpy.notation.rule_files import load_rules
from malpy.notation.wording import names_what_is_lacking, reading_text, rule_text, setting_text, why_idle
from malpy.support.messages import LANGUAGES, fill

RULE_SETS = [
    *map(load_rules, specification.rule_sets()),
    load_rules(greys=0, undo_ban="off"),
    *DRAWN.values(),
]


@pytest.mark.parametrize("rules", RULE_SETS, ids=str)
def test_every_text_is_whole_sentences_about_what_the_rules_have(rules):
    for texts, word in (
        (specification.rules(), rule_text),
        (specification.readings(), reading_text),
        (specification.settings(), setting_text),
    ):
        for name in texts:
            for lang in LANGUAGES:
                assert re.fullmatch(r"[^\W\da-z][^{}]*\.", word(name, rules, lang)), (name, lang)
                assert not re.search(r"\s[\s.,]|None", word(name, rules, lang)), (name, lang)
            if word is not setting_text and not why_idle(name, rules):
                assert not names_what_is_lacking(word(name, rules, "en"), rules), name


@pytest.mark.parametrize(
    ("rules", "lang", "words"),
    [
        (load_rules(), "en", "23 coloured monkeys: 6 red, 6 yellow, 4 blue, 3 green, 2 purple and 2 white."),
        (
            load_rules(monkeys=7, start="inner"),
            "en",
            "2 leader tokens, 10 bunches of bananas and 14 coloured",
        ),
        (load_rules(monkeys=7, start="inner"), "pl", "14 kolorowych małp: 7 czerwonych i 7 żółtych."),
        (load_rules(monkeys=1, start="a1,a2"), "pl", "2 kolorowe małpy: 1 czerwona i 1 żółta."),
        (DRAWN["pond"], "pl", "2 kamienie, 6 Żetonów Przywódcy Stada"),
    ],
)
def test_the_box_is_what_these_rules_need(rules, lang, words):
    assert words in rule_text("box", rules, lang)


@pytest.mark.parametrize(
    ("radius", "words"), [(2, "ma 19 pól, a od jej środka do brzegu są 2 kroki"), (5, "jest 5 kroków")]
)
def test_a_polish_verb_agrees_with_its_number(radius, words):
    assert words in setting_text("radius", load_rules(radius=radius), "pl")


def test_only_a_board_that_the_forest_cuts_into_speaks_of_gaps():
    speaking = {name for name, rules in DRAWN.items() if "gap" in rule_text("escape", rules, "en")}
    assert speaking == {"pond", "small", "two islands", "stuck at once"}


@pytest.mark.parametrize(("n", "said"), [(0, "none"), (1, "there is 1 grey"), (2, "there are 2 greys")])
def test_words_may_depend_on_a_fact(n, said):
    assert fill("{n:?there {n:~is|are} {n:grey|greys}}{n:!none}", {"n": n}, "en") == said
