from functools import cache

import pytest
from drawn_boards import DRAWN
from house import HOUSES
from house import house_rules as house
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from malpy import specification
from malpy.board.drawing import read_drawing
from malpy.board.tokens import Token
from malpy.model.move import Escape, Pass
from malpy.model.round import State
from malpy.model.rules import named_rules
from malpy.notation.records import read_record
from malpy.refereeing.records import referee
from malpy.strategies import boards, games, house_rules, matches, positions, rule_sets
from malpy.support.errors import InputError


def sample(strategy, count):
    drawn = []

    @settings(max_examples=count)
    @given(strategy)
    def collect(value):
        drawn.append(value)

    collect()
    return drawn


def reached(strategy, condition):
    return find(strategy, condition, settings=settings(max_examples=1000, phases=[Phase.generate]))


@cache
def standard_games():
    return sample(games(), 150)


@pytest.mark.parametrize(
    ("condition", "at_least"),
    [
        pytest.param(lambda game: any(isinstance(move, Escape) for move in game.moves), 50, id="escape"),
        pytest.param(lambda game: game.match.state is State.WON, 25, id="win"),
        pytest.param(lambda game: game.match.state is State.STUCK, 3, id="stuck"),
        pytest.param(lambda game: game.match.state is State.PLAYING, 15, id="unfinished"),
        pytest.param(lambda game: game.end.board.count(Token.GREY) == 10, 1, id="last grey"),
        pytest.param(lambda game: not game.moves, 1, id="set-up"),
        pytest.param(lambda game: game.start.seats[0] is not Token.RED, 15, id="drawn leaders"),
    ],
)
def test_a_small_sample_of_games_reaches(condition, at_least):
    assert sum(map(condition, standard_games())) >= at_least


def test_games_have_every_player_count_that_fits():
    assert {game.players for game in standard_games()} == {2, 3, 4, 5, 6}
    assert {game.players for game in sample(games("tiny"), 30)} == {2, 3}


def test_games_reach_passes_and_repeated_positions():
    passing = named_rules("tiny").changed(stuck="pass", undo_ban="same-monkey")
    assert Pass() in reached(games(passing), lambda game: Pass() in game.moves).moves
    repeated = reached(games(passing.changed(repetition=2)), lambda game: game.match.state is State.REPEATED)
    assert repeated.match.winner is None


def test_matches_reach_champions_after_void_rounds_too():
    drawn = sample(matches(), 40)
    won = [game for game in drawn if game.match.champion()]
    assert len(won) >= 8
    assert any(earlier.match.state is State.STUCK for game in won for earlier in game.earlier)
    assert all(game.match.round_number == len(game.earlier) + 1 for game in drawn)


def test_rule_sets_vary_every_setting():
    drawn = sample(rule_sets(), 300)
    for name, setting in specification.settings().items():
        if name in ("board", "steps", "chain"):
            continue
        seen = {getattr(rules, name) for rules in drawn}
        assert {str(value).lower() for value in seen} >= set(setting.named_values) - {"troops"}
        assert len(seen) >= (3 if setting.range else 2)
    assert {rules.radius for rules in drawn} == {2, 3, 4, 5, 6}
    assert any(isinstance(rules.start, tuple) for rules in drawn)
    assert any(isinstance(rules.grey_fields, tuple) for rules in drawn)
    assert any(rules.player_counts != (2, 3, 4, 5, 6) for rules in drawn)


@pytest.mark.parametrize(
    "fixed",
    [
        *({"radius": 2, "crazy": True}, {"monkeys": 9}, {"start": ("a1", "g4")}, {"monkeys": None}),
        *({"grey_fields": ("a1", "g4")}, {"board": DRAWN["small"].board}),
    ],
)
def test_rule_sets_keep_the_settings_given(fixed):
    drawn = sample(rule_sets(**fixed), 40)
    assert all(getattr(rules, name) == value for rules in drawn for name, value in fixed.items())
    assert len(set(drawn)) > 10


@settings(max_examples=40)
@given(matches(rule_sets(), max_rounds=3, max_moves=30))
def test_the_record_of_a_match_replays_to_the_same_end(game):
    ruling = referee(read_record(game.record))
    assert ruling.refusal is None
    assert (ruling.match.position, ruling.match.wins) == (game.end, game.match.wins)
    assert len(game.earlier) < 3
    assert len(game.moves) <= 30


@settings(max_examples=20)
@given(positions(st.sampled_from(["tiny", "wide"]), players=4))
def test_rule_sets_that_do_not_fit_the_players_are_passed_over(position):
    assert (position.players, position.board.radius) == (4, 4)


def test_boards_vary_in_size_stones_and_gaps():
    layouts = [read_drawing(text) for text in sample(boards(min_fields=10, max_fields=30), 60)]
    sizes = {len(layout.fields) for layout in layouts}
    assert (min(sizes), max(sizes) <= 30, len(sizes) > 5) == (10, True, True)
    assert {len(layout.stones) for layout in layouts} >= {0, 1, 2, 3}
    assert any(row[-1].q - row[0].q >= len(row) for layout in layouts for row in layout.rows)


def test_boards_can_be_as_large_as_the_limit_and_have_room_for_the_troops():
    for rules in sample(
        rule_sets(board=boards(min_fields=127, max_fields=127, min_start_fields=12), monkeys=None), 4
    ):
        assert (len(rules.layout.fields), rules.player_counts[0]) == (127, 2)


@settings(max_examples=25)
@given(games(rule_sets(board=boards(max_fields=25)), max_moves=20))
def test_games_on_drawn_boards_are_legal(game):
    assert game.end.board.outline == game.rules.layout.outline
    assert set(game.end.board.fields_of(Token.STONE)) == set(game.rules.layout.stones)
    assert game.match.position == game.end


def test_examples_shrink():
    assert find(rule_sets(), lambda rules: rules.crazy) == named_rules().changed(crazy=True)
    game = find(games(), lambda game: Token.GREY in game.end.board.values())
    assert (game.players, len(game.moves)) == (2, 2)


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: games("standrad"), "standard"),
        (lambda: games("tiny", players=6), "6 players"),
        (lambda: games(rule_sets(), players=7), "7"),
        (lambda: positions(max_moves=-1), "max_moves"),
        (lambda: matches(max_rounds=0), "max_rounds"),
        (lambda: rule_sets(raduis=3), "radius"),
        (lambda: boards(max_fields=128), "max_fields"),
        (lambda: rule_sets(board=DRAWN["small"].board, radius=3), "board"),
        (lambda: rule_sets(monkeys=60), "start fields"),
    ],
)
def test_a_bad_argument_is_refused_at_once(call, said):
    with pytest.raises(InputError, match=said):
        call()


@pytest.mark.parametrize("name", HOUSES)
def test_games_under_a_house_rule_are_played_to_their_end_and_replay(name):
    drawn = sample(games(house(name, "tiny_rules")), 15)
    assert any(game.match.state is State.WON for game in drawn)
    assert all(referee(read_record(game.record)).match.position == game.end for game in drawn)
    assert any(getattr(move, "via", ()) for game in drawn for move in game.moves) == (name == "two jumps")


def test_house_rules_have_each_kind_of_rule_and_can_be_played():
    drawn = sample(games(house_rules(rule_sets(radius=2)), max_moves=5), 60)
    assert {own.decides for game in drawn for own in game.rules.own_rules} == {"forbid", "grey_on", "wins"}
    assert {(game.rules.steps, game.rules.chain) for game in drawn} == {(False, 1), (True, 1), (False, 2)}
    assert not any(rules.needs_colours for rules in sample(house_rules("tiny", blind=True), 30))


def test_a_position_can_be_written_as_the_protocol_has_it():
    for position in sample(positions("tiny"), 10):
        words = [word.partition("=")[0] for word in position.spelled_out().split()[1:]]
        assert words == ["players", "turn", "last", "seats"]
