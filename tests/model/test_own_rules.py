import pickle
import random
from itertools import product

import pytest
from house import HOUSES, house_rules
from small_boards import random_rules

import malpy
from malpy.board.tokens import Token
from malpy.conditions.random_conditions import random_own_rules
from malpy.model import moving
from malpy.model.move import Escape, Jump, Pass
from malpy.model.position import Position, usual_seats
from malpy.model.round import Round, State
from malpy.model.rows import rows_from
from malpy.model.rules import named_rules
from malpy.model.tables import Entry, jump_table
from malpy.model.traits import Trait
from malpy.support.errors import InputError
from support import FACE_DOWN, START, STUCK_BY_BAN, position

STANDARD = named_rules()


def with_rule(settings=None, **clause):
    return STANDARD.changed(rule={"mine": {"en": "My {rule}.", **clause}}, **settings or {})


def legal(text, rules):
    return {str(move) for move in moving.legal_moves(position(text), rules)}


def sequences(start, rules, depth):
    moves = moving.legal_moves(start, rules)
    return (
        len(moves)
        if depth == 1
        else sum(sequences(moving.play(start, m, rules), rules, depth - 1) for m in moves)
    )


@pytest.mark.parametrize("name", HOUSES)
def test_the_move_counts_of_house_rules(name):
    for text, counts in HOUSES[name]["perft"].items():
        assert [sequences(position(text), house_rules(name), depth) for depth in (1, 2)] == counts[:2]


def random_positions(seed):
    chance = random.Random(seed)
    rules = random_rules(chance, chance.randint(7, 10), 2)
    own = random_own_rules(chance, rules)
    rules = rules.changed(rule=own, steps=chance.random() < 0.4, chain=chance.choice([1, 2, 3]))
    for _ in range(6):
        tokens = dict(zip(chance.sample(rules.layout.monkey_fields, 5), map(Token, "ryrxy"), strict=True))
        start = Position(rules.layout.bare_board().put_all(tokens), usual_seats(2), chance.randint(1, 2))
        moves = moving.legal_moves(start, rules)
        yield rules, moving.after(start, chance.choice(moves)) if moves else start


@pytest.mark.parametrize("seed", range(25))
def test_the_listed_moves_are_all_that_the_referee_allows(seed):
    for rules, now in random_positions(seed):
        fields, listed = rules.layout.fields, moving.legal_moves(now, rules)
        begun = [(m.origin, *m.via, m.landing) for m in listed if isinstance(m, Jump)]
        ways = [*((field,) for field in fields), *begun]
        tried = [Pass(), *(Escape(way[0], None, way[1:]) for way in ways)]
        tried += [kind(way[0], end, way[1:]) for kind, way, end in product((Jump, Escape), ways, fields)]
        refusals = {move: moving.refusal(now, move, rules) for move in tried}
        assert sorted(map(str, listed)) == sorted(str(move) for move in tried if refusals[move] is None)
        assert "illegal.not_allowed" not in {reason.message.key for reason in refusals.values() if reason}
        assert {m.grey for m in listed if isinstance(m, Escape)} <= {None, *rules.grey_targets}


@pytest.mark.parametrize("seed", range(40))
def test_the_table_settles_only_what_the_clauses_say(seed):
    for rules, now in random_positions(seed):
        referee, table = moving.referee_of(now, rules), jump_table(rules, now.seats)
        moment = referee.moment
        for row in referee.rows:
            jumper = (bool(row.origin & moment.holding(Token.GREY)), row.origin == moment.last_landing)
            right = Entry.ALLOWED if referee.may_jump(row) else Entry.BARRED
            assert table.entry(row, *jumper) in (right, Entry.ASK)
            assert table.entry(row, *jumper, row.landing == moment.last_origin) in (right, Entry.ASK)


def test_the_table_settles_the_printed_jumps_on_the_board():
    outline, table = STANDARD.layout.outline, jump_table(STANDARD, usual_seats(2))
    for row in rows_from(outline, outline.everywhere & ~STANDARD.layout.stone_bits, with_steps=False):
        assert table.entry(row, True, False) is (Entry.ALLOWED if row.landing else Entry.BARRED)
        if row.landing:
            assert [table.entry(row, False, True, back) for back in (True, False)] == [
                Entry.BARRED,
                Entry.ALLOWED,
            ]


def test_a_refusal_gives_the_rules_id_and_its_sentence_as_text():
    with pytest.raises(malpy.IllegalMoveError) as refusal:
        malpy.play(START, "b2-b5", with_rule(forbid="count(over) > 1"))
    assert refusal.value.rule == "mine"
    assert "My {rule}." in refusal.value.text("en")
    assert "My {rule}." in refusal.value.text("pl")


def test_an_escape_is_legal_if_one_of_its_ways_out_is():
    board = "r.../yy.../....../...@.../....../...../...r"
    assert "b2-out+b2" in legal(board, with_rule(forbid="over == a1"))
    assert "b2-out+b2" not in legal(board, with_rule(forbid="over in {a1, b1}"))


def test_a_grey_is_placed_by_the_board_that_the_monkey_has_left_and_the_jump_before():
    after_jump = "..../..yrr/.y..y./.r.@.r./.y..y./.ryr./.... turn=2 last=b2-b5"

    def escapes(grey_on):
        return {move for move in legal(after_jump, with_rule(grey_on=grey_on)) if move.startswith("b3-out")}

    assert escapes("last_origin | origin") == {"b3-out+b2", "b3-out+b3"}
    assert escapes("taken") == {"b3-out"}


def test_only_the_ban_causes_a_pass():
    assert legal(STUCK_BY_BAN, with_rule({"stuck": "pass"}, forbid="origin == a1")) == {"pass"}
    assert legal(STUCK_BY_BAN, with_rule({"stuck": "pass"}, forbid="origin == a4")) == set()


@pytest.mark.parametrize(("turn", "winner"), [(1, "b"), (2, "r"), (3, "y")])
def test_of_several_seats_the_one_that_has_just_moved_wins(turn, winner):
    start = position(f"..../.ryb./.r..y./.b.@.r./.y..b./.ryb./.... players=3 turn={turn}")
    assert moving.winner(start, with_rule(wins="escapes == 0")) == winner


def test_a_win_by_stalemate_is_no_stalemate():
    now = Round(with_rule(wins="stuck and seat != turn"), position(STUCK_BY_BAN))
    assert (now.state, now.winner) == (State.WON, "y")


def test_a_chain_is_judged_jump_by_jump():
    rules, start = STANDARD.changed(chain=2, steps=True), position(START)
    b2, b5, d5, c6 = map(rules.layout.field_named, ("b2", "b5", "d5", "c6"))
    assert str(moving.play(start, Jump(b2, d5, (b5,)), rules)).endswith("turn=2 last=b5-d5")
    assert moving.refusal(start, Jump(b2, b2, (b5,)), rules).rule == "no-undo"
    assert "step" in moving.refusal(start, Jump(b2, c6, (b5,)), rules).text()
    assert moving.refusal(start, Jump(b2, d5, (b5,)), STANDARD).rule == "turn"


def test_an_end_of_the_last_jump_counts_only_if_a_clause_reads_it():
    now = position("..../..yrr/.y..y./.r.@.r./.y..y./.ryr./.... last=b2-b5")
    rules = with_rule({"undo_ban": "off"}, forbid="landing == last_origin")
    assert tuple(map(str, moving.last_ends_read(now, rules))) == ("b2", "None")


@pytest.mark.parametrize(
    ("clause", "lost"),
    [
        ({"forbid": "count(over) > 2"}, Trait.PRINTED_BARS),
        ({"forbid": "over & kin != {}"}, Trait.PRINTED_BARS | Trait.COLOUR_BLIND),
        ({"forbid": "origin in own"}, Trait.PRINTED_BARS | Trait.COLOUR_BLIND | Trait.TURN_BLIND),
        ({"forbid": "landing == last_origin"}, Trait.PRINTED_BARS | Trait.PRINTED_BAN),
        ({"grey_on": "a1"}, Trait.PRINTED_GREYS | Trait.NO_NAMED_FIELDS | Trait.FEWER_GAMES),
        ({"wins": "escaped(own) >= 3"}, Trait.PRINTED_WIN),
    ],
)
def test_a_clause_costs_the_traits_that_it_breaks(clause, lost):
    assert STANDARD.traits == ~Trait.NONE
    assert with_rule(**clause).lacks(STANDARD.traits) == lost


def test_only_the_symmetries_of_the_named_fields_remain():
    assert len(with_rule(forbid="origin in rim").symmetries) == 12
    assert len(with_rule(forbid="origin == a1").symmetries) == 2


@pytest.mark.parametrize(
    ("clause", "faces_up"),
    [
        ({"forbid": "origin in red"}, True),
        ({"wins": "own in rim"}, True),
        ({"wins": "escaped(own) > 2"}, False),
    ],
)
def test_a_clause_that_reads_colours_needs_them(clause, faces_up):
    rules = with_rule(**clause)
    assert rules.faces_up is faces_up
    with pytest.raises(InputError, match=r"b2 is face down.*mine"):
        rules.require_colours(position(FACE_DOWN).board)
    if faces_up:
        with pytest.raises(InputError, match="crazy"):
            rules.changed(crazy=True)
    else:
        assert rules.changed(crazy=True).crazy


@pytest.mark.parametrize(
    ("tables", "said"),
    [
        ({"a": {"en": "A.", "forbid": "count(ovr) > 2"}}, "rule a, forbid.*character 7.*“over”"),
        ({"a": {"en": "A.", "grey_on": "over"}}, "may not stand in grey_on, only in forbid"),
        ({"a": {"en": "A.", "grey_on": "origin in rim"}}, "a test, where a set"),
        ({"a": {"en": "A.", "forbid": "stuck"}}, "only in wins"),
        ({"a": {"en": "A.", "wins": "jumpers == {}"}}, "depends on what the clauses decide"),
        ({"a": {"en": "A.", "wins": "round > 1"}}, "about matches"),
        ({"a": {"en": " ", "wins": "stuck"}}, "no sentence"),
        ({"a": {"en": "A."}}, "exactly one clause"),
        ({"a": {"en": "A.", "wins": "stuck", "forbid": "turn == 1"}}, "exactly one clause"),
        ({"a": {"en": "A.", "forbids": "turn == 1"}}, "mean forbid"),
        ({"a": {"en": "A.", "wins": "stuck", "chain": 2}}, "move it above"),
        ({"a": {"en": "A.", "wins": True}}, "text"),
        ({"a b": {"en": "A.", "wins": "stuck"}}, "letters"),
        ({"no-undo": {"en": "A.", "wins": "stuck"}}, "printed rule"),
        ({"greys_never_leave": {"en": "A.", "wins": "stuck"}}, "claim"),
        ({"en": "A."}, "is a table"),
        ({f"r{n}": {"en": "A.", "wins": "stuck"} for n in range(51)}, "limit is 50"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(tables, said):
    with pytest.raises(InputError, match=said) as error:
        STANDARD.changed(rule=tables)
    assert str(pickle.loads(pickle.dumps(error.value))) == str(error.value)


def test_the_ids_that_are_kept_for_claims_are_the_built_in_claims():
    from malpy import specification
    from malpy.claims.catalogue import claims

    assert specification.claim_ids() == {claim.id for claim in claims()}


def test_rules_survive_json_and_pickling():
    rules = house_rules("last to move")
    assert rules.clauses
    assert STANDARD.changed(**rules.to_json()) == rules == pickle.loads(pickle.dumps(rules)) != STANDARD
