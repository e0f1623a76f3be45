"""Rules of the user's own, steps and chains: read, written, and refereed."""

import json
import random

import jsonschema
import pytest
from house import HOUSES, house_rules

from malpy.model import moving
from malpy.model.game import Game
from malpy.notation.moves import read_move
from malpy.notation.rule_files import load_rules, read_rules
from malpy.notation.rule_writing import write_rules
from malpy.refereeing.moves import moves
from malpy.refereeing.replay import replay
from malpy.schemas import schema
from malpy.support.errors import InputError
from support import FACE_DOWN, START, position, run

S = f"{START} players=2"
SHORT = '[rule.short]\nen = "One token only."\nforbid = "count(over) > 1"\n'
NOT_OWN = '[rule.not-own]\nen = "Never your own."\nforbid = "origin in own"\n'
AWKWARD = 'Say "no" \\ # (b2-b5, $ malpy moves ?position=x, „tak” \u200b\x1b malpy-record 1 }'


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "house.toml").write_text(text, encoding="utf-8")
        return tmp_path / "house.toml"

    return save


@pytest.mark.parametrize("name", HOUSES)
def test_moves_counts_what_was_counted_apart_from_us(name):
    rules = read_rules(HOUSES[name]["rules"])
    assert rules == house_rules(name)
    for text, counts in HOUSES[name]["perft"].items():
        listed = moves(text, rules).moves
        assert len(listed) == counts[0]
        assert [read_move(str(move), rules.layout) for move in listed] == list(listed)


@pytest.mark.parametrize("name", HOUSES)
def test_a_record_carries_its_rules_and_replays_with_no_other_file(name):
    rules, chance = house_rules(name), random.Random(name)
    now, played = position(S), []
    while len(played) < 25 and (legal := moving.legal_moves(now, rules)):
        played.append(chance.choice(legal))
        now = moving.after(now, played[-1])
    game = Game(rules, position(S), tuple(played))
    for text in (game.record, *(() if rules.needs_colours else [game.face_down_record])):
        result = replay(text)
        assert (result.legal, result.rules, result.position, result.winner) == (
            (True, rules, now, game.match.winner)
        )


@pytest.mark.parametrize("rule_id", ["short", "Krótki_Rząd"])
@pytest.mark.parametrize("lang", ["en", "pl"])
def test_an_authors_words_come_back_from_every_text_that_carries_rules(rule_id, lang, saved):
    rules = load_rules(chain=2, rule={rule_id: {"pl": AWKWARD, "forbid": "landing in {a1, a2}"}})
    assert read_rules(write_rules(rules, lang)) == rules
    assert load_rules(saved(run("rules", "--rules", saved(write_rules(rules)), "--json").out)) == rules
    assert load_rules(json.dumps(rules.to_json())) == rules
    record = Game(rules, position(S), ()).record
    assert (
        replay(record).rules == replay("".join(f"> {line}\n" for line in record.splitlines())).rules == rules
    )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((way, "b2-b5-d5") for way in ("B2-B5-D5", "b2b5d5", "b2 - b5 - d5", "b2→b5→d5", "Ola: b2-b5-d5")),
        *((way, "b2-b5-out+a1") for way in ("b2-b5-out+a1", "b2-b5-las siwa a1", "b2->b5->out, grey a1")),
    ],
)
def test_a_chain_is_read(typed, meant):
    assert str(read_move(typed, load_rules().layout)) == meant


def test_moves_with_a_dash_between_them_are_no_chain():
    assert replay(f"{S}\nb2-b5 - f4-f1").moves == 2


def test_the_last_of_a_chain_is_its_final_jump():
    assert str(position(f"{S} last=b2-b5-d5").last) == "b5-d5"


def test_a_refusal_names_the_rule_and_gives_its_sentence(saved):
    for call in (("moves", S, "b2-b5"), ("replay", f"{S}\nb2-b5")):
        ran = run(*call, "--rules", saved(SHORT))
        assert (ran.code, "One token only." in ran.out, "[rule short:" in ran.out) == (1, True, True)
        assert run(*call, "--rules", saved(SHORT), "--json").json["reasons"][0]["rule"] == "short"
    assert replay(f"{S}\nb2-b5", saved(NOT_OWN)).reasons[0].rule == "not-own"


def test_moves_lists_steps_and_chains():
    assert "b2-a1 " in run("moves", S, "--set", "steps=true").out
    assert "in 24 chains:\n  b2-b5-d5 b2-e1-e3 " in run("moves", S, "--set", "chain=2").out


@pytest.mark.parametrize(
    "call",
    [
        ("moves", FACE_DOWN),
        ("replay", f"{FACE_DOWN}\nb2-b5"),
        ("replay", "round players=2\nm@b2"),
        ("replay", f"{S}\nb3-b1", "--face-down", "--save", "/dev/null"),
    ],
    ids=str,
)
def test_face_down_monkeys_are_refused_where_a_rule_reads_colours(call, saved):
    ran = run(*call, "--rules", saved(NOT_OWN))
    assert (ran.code, "reads the monkeys' colours" in ran.err) == (2, True)


def test_the_printed_rules_say_when_play_is_with_faces_up():
    assert "faces up" in write_rules(read_rules(NOT_OWN))
    assert "faces up" not in write_rules(read_rules(SHORT))


def test_a_win_that_reads_no_colours_holds_face_down():
    rules = load_rules(rule={"first-grey": {"en": "First out.", "wins": "count(grey) == 1"}})
    for start in (S, f"{FACE_DOWN} players=2"):
        result = replay(f"{start}\nf4-f1 f2-out+a1", rules)
        assert (result.state, result.winner) == ("won", "y")
        assert (moves(result.position, rules).winner, moves(result.position, rules).moves) == ("y", ())
        assert not replay(f"{start}\nf4-f1 f2-out+a1 b2-b5", rules).legal


def test_a_record_must_agree_with_the_rules_that_were_asked_for(saved):
    record = Game(read_rules(SHORT), position(S), ()).record
    assert replay(record, saved(SHORT.replace("One", "Just one"))).legal
    for text, rules in [
        (record, "standard"),
        (record, saved(NOT_OWN)),
        (f"rules standard\n{S}", read_rules(SHORT)),
    ]:
        with pytest.raises(InputError, match="differ in the rule"):
            replay(text, rules)
    with pytest.raises(InputError, match=r"line 2: .* names the rules of your own “short”"):
        replay("\n".join(line for line in record.split("\n") if not line.startswith("rule.")))
    with pytest.raises(InputError, match="only names"):
        load_rules("standard rule=short")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (SHORT.replace("over", "ovr"), ["line 3", "rule short, forbid", "Did you mean “over”?"]),
        (SHORT.replace("forbid", "wins"), ["line 3", "rule short, wins", "over"]),
        (SHORT.replace("forbid", "forbit"), ["line 3", "Did you mean forbid?"]),
        (SHORT.replace("count(over) > 1", "won"), ["line 3", "won"]),
        (SHORT.replace("count(over) > 1", "__import__('os')"), ["line 3"]),
        ("greys = 3\n" + SHORT.replace("short", "jump"), ["line 2", "id of a printed rule"]),
        (SHORT.replace("short", "greys_never_leave"), ["line 1", "id of a built-in claim"]),
        (SHORT.replace('en = "One token only."', ""), ["line 1", "no sentence"]),
        (SHORT + "chain = 2", ["line 4", "move it above"]),
        (SHORT + SHORT, ["line 4", "already set"]),
        (SHORT.replace("[rule.short]", "[[rule]]"), ["line 1", "is a table"]),
        (SHORT.replace("[rule.", "[rules."), ["line 1", "is a table"]),
        (SHORT.replace("short", "krótki"), ["line 1", '"krótki"']),
        ("".join(SHORT.replace("short", f"r{n}") for n in range(51)), ["51 rules", "limit is 50"]),
        ("crazy = true\n" + NOT_OWN, ["not-own", "face up"]),
    ],
    ids=lambda value: value[-1],
)
def test_a_bad_rule_exits_2_with_the_place_and_the_cause(text, said, saved):
    ran = run("rules", "--rules", saved(text))
    assert (ran.code, [part for part in ["house.toml", *said] if part not in ran.err]) == (2, []), ran.err


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("crazy = True", {"crazy": True}),
        ("undo_ban = false", {"undo_ban": "off"}),
        ("undo_ban = False  # none", {"undo_ban": "off"}),
        ("undo_ban = same-monkey", {"undo_ban": "same-monkey"}),
        ('{"greys": 3, "board": null}', {"greys": 3}),
    ],
)
def test_what_is_plain_in_meaning_is_read(text, meant):
    assert read_rules(text) == load_rules(**meant)


def test_the_printed_drawing_and_the_printed_rule_need_only_be_uncommented():
    lines = write_rules(load_rules()).split("\n")
    top, example = lines.index('# board = """'), lines.index("# [rule.short-rows]")
    drawn = [line[2:] if top <= n <= top + 8 or n >= example else line for n, line in enumerate(lines)]
    rules = read_rules("\n".join(drawn).replace("@", "."))
    assert (rules.layout.stones, [own.id for own in rules.own_rules]) == ((), ["short-rows"])


def test_json_with_other_start_fields_is_refused():
    with pytest.raises(InputError, match="start_fields"):
        read_rules(run("rules", "--json").out.replace('"b2"', '"a1"'))


@pytest.mark.parametrize(
    "call",
    [("rules",), ("moves", S, "b2-b5"), ("moves", S, "b3-b1-d3"), ("replay", f"{S}\nb3-b1-d3 b4-b1-out")],
)
def test_results_under_own_rules_fit_their_schemas(call, saved):
    ran = run(*call, "--rules", saved(f"chain = 2\nsteps = true\n{SHORT}"), "--json")
    jsonschema.validate(ran.json, schema(call[0]))
