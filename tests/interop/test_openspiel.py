import pickle
import random

import numpy
import pytest
from drawn_boards import DRAWN
from house import HOUSES, house_rules

import malpy.support.errors
from malpy.model.move import Escape
from malpy.notation.rule_files import load_rules
from malpy.notation.rule_writing import write_rules
from support import run

pyspiel = pytest.importorskip("pyspiel")
pytest.importorskip("malpy.interop.openspiel")


def played(name, steps):
    state = pyspiel.load_game(name).new_initial_state()
    for step in steps.split():
        state.apply_action(state.string_to_action(step))
    return state


def knowledge(state, player):
    return (
        state.information_state_string(player),
        state.information_state_tensor(player),
        state.observation_string(player),
        state.observation_tensor(player),
    )


def open_to(state):
    return {state.action_to_string(action) for action in state.legal_actions()}


@pytest.mark.parametrize("crazy", [False, True])
@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
def test_openspiels_own_simulation_test_passes(players, crazy):
    game = pyspiel.load_game("malpy", {"players": players, "crazy": crazy, "max_moves": 30})
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["rules=tiny", "rules=wide,players=5", *(f"players={n}" for n in range(2, 7))]
)
def test_it_passes_at_full_length(name):
    pyspiel.random_sim_test(pyspiel.load_game(f"malpy({name})"), num_sims=5, serialize=True, verbose=False)


@pytest.mark.parametrize("name", ["malpy", "malpy(players=5,crazy=True)"])
def test_replay_accepts_a_round_between_openspiels_bots(name):
    game = pyspiel.load_game(name)
    state = game.new_initial_state()
    bots = [pyspiel.make_uniform_random_bot(player, 7) for player in range(game.num_players())]
    returns = pyspiel.evaluate_bots(state, bots, 7)
    ruling = run("replay", "-", "--json", stdin=state.record)
    assert ruling.code == 0
    assert ruling.json["result"]["state"] == "won"
    assert returns["rybgp".index(ruling.json["result"]["winner"])] == 1
    assert sum(returns) == pytest.approx(0)


def test_the_two_decisions_of_an_escape_offer_exactly_the_models_moves():
    dice, state = random.Random(1), pyspiel.load_game("malpy(players=6)").new_initial_state()
    escapes = 0
    while not state.is_terminal():
        if not state.table.escaping:
            offered = set()
            for action in state.legal_actions():
                child, first = state.child(action), state.action_to_string(action)
                offered |= {first + grey for grey in open_to(child)} if child.table.escaping else {first}
            assert offered == set(map(str, state.table.match.legal_steps()))
        state.apply_action(dice.choice(state.legal_actions()))
        escapes += isinstance(state.table.events[-1].decision, Escape)
    assert escapes >= 2


CRAZY = "malpy(players=6,crazy=True)"
# Seat 3 holds blue and yellow, and puts them on d2 and b4 one way round or the other.
ONE_WAY = "r@b2 y@f2 y@d2 g@c2 p@c5 w@b3 w@d6 r@e2 b@b4 b@e5 g@f3 p@f4"
OTHER_WAY = ONE_WAY.replace("y@d2", "b@d2").replace("b@b4", "y@b4")


def test_only_the_placer_can_tell_two_crazy_placements_apart():
    one, other = played(CRAZY, ONE_WAY), played(CRAZY, OTHER_WAY)
    assert str(one) != str(other)
    assert [knowledge(one, player) == knowledge(other, player) for player in range(6)] == [
        *(True, True, False, True, True, True)
    ]


def test_the_actions_on_offer_do_not_tell_whether_an_escape_would_win():
    moves = " f4-f1 f2-out +d1 b2-b5"
    one, other = played(CRAZY, ONE_WAY + moves), played(CRAZY, OTHER_WAY + moves)
    assert one.current_player() == 3
    assert knowledge(one, 3) == knowledge(other, 3)
    assert one.legal_actions() == other.legal_actions()
    for state in (one, other):
        state.apply_action(state.string_to_action("d2-out"))
    assert one.returns()[1] == 1
    assert not other.is_terminal()
    assert other.information_state_string(0).endswith("d2-out:b")


def test_an_observation_forgets_what_an_information_state_remembers():
    state = played("malpy", "r@b2 y@b3")
    assert state.observation_string(0).startswith("..../.mm../")
    assert state.information_state_string(0).startswith("..../.ry../")
    swapped = played("malpy", "r@b3 y@b2")
    assert state.observation_tensor(0) == swapped.observation_tensor(0)
    assert state.information_state_tensor(0) != swapped.information_state_tensor(0)


def test_chance_places_the_ownerless_monkeys():
    state = played("malpy(players=5)", "r@b2 y@b3 b@b4 g@c2 p@c5 r@d2 y@d6 b@e2 g@e5 p@f2")
    assert state.is_chance_node()
    assert {state.action_to_string(a): p for a, p in state.chance_outcomes()} == {"w@f3": 0.5, "w@f4": 0.5}


def test_max_moves_ends_the_round_as_a_draw():
    state = played("malpy(rules=tiny,max_moves=1)", "r@b2 y@b3 r@c2 y@d3")
    assert not state.is_terminal()
    state.apply_action(state.string_to_action("c2-c4"))
    assert state.is_terminal()
    assert state.returns() == [0, 0]


def test_a_game_and_a_state_survive_pickling():
    state = played("malpy(players=3,crazy=True)", "b@b2 y@b3")
    game = pickle.loads(pickle.dumps(state.get_game()))
    assert game.new_initial_state().legal_actions() == state.get_game().new_initial_state().legal_actions()
    assert knowledge(pickle.loads(pickle.dumps(state)), 1) == knowledge(state, 1)


@pytest.mark.parametrize("given", ["players=7", "rules=tiny,players=4", "rules=standrad", "max_moves=0"])
def test_bad_parameters_are_our_errors(given):
    with pytest.raises(malpy.support.errors.InputError):
        pyspiel.load_game(f"malpy({given})")


def test_an_illegal_action_is_refused():
    state = played("malpy", "r@b2")
    with pytest.raises(malpy.support.errors.InputError, match="not legal"):
        state.apply_action(state.history()[0])


def test_resampling_changes_only_what_the_player_cannot_know():
    state = played(CRAZY, ONE_WAY + " f4-f1 f2-out +d1")
    sampler = random.Random(0).random
    drawn = [state.resample_from_infostate(3, sampler) for _ in range(120)]
    assert all(knowledge(each, 3) == knowledge(state, 3) for each in drawn)
    # Seat 4 knows its own pair, and the escape gave away seat 2's. Each of the other four lies either way.
    assert len(set(map(str, drawn))) == 2**4


def test_resampling_does_not_depend_on_the_true_colours():
    for steps in (5, 12):
        one, other = (played(CRAZY, " ".join(way.split()[:steps])) for way in (ONE_WAY, OTHER_WAY))
        for seed in range(8):
            guesses = [each.resample_from_infostate(0, random.Random(seed).random) for each in (one, other)]
            assert guesses[0].history() == guesses[1].history()


def test_resampling_keeps_to_what_repetition_has_shown():
    name = "malpy(rules=tiny crazy:true repetition:2,max_moves=40)"
    dice = random.Random(2)
    for _ in range(12):
        state = played(name, "")
        while not state.is_terminal():
            jumps = [
                action for action in state.legal_actions() if "out" not in state.action_to_string(action)
            ]
            state.apply_action(dice.choice(jumps or state.legal_actions()))
        guess = state.resample_from_infostate(0, dice.random)
        assert (knowledge(guess, 0), guess.returns()) == (knowledge(state, 0), state.returns())
        assert guess.is_terminal()


def test_ismcts_plays_a_round():
    from open_spiel.python.algorithms import ismcts, mcts

    game = pyspiel.load_game("malpy(rules=tiny,crazy=True,max_moves=6)")
    chance = numpy.random.RandomState(1)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, chance), 2.0, 8, random_state=chance)
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(bot.step(state))
    assert run("replay", "-", stdin=state.record).code == 0


def test_the_playthrough_tool_runs():
    from open_spiel.python.algorithms.generate_playthrough import playthrough

    text = playthrough("malpy(rules=tiny,crazy=True,max_moves=4)", action_sequence=None, seed=1)
    assert "IsTerminal() = True" in text
    assert "InformationStateString(1)" in text


@pytest.mark.parametrize("given", ["tiny greys=3 start=b2,b3,c2,d3", "a,b (=1).toml", "pond.toml", "12"])
def test_any_rules_survive_pickling_and_the_games_own_name(given, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if not given.startswith("tiny"):
        (tmp_path / given).write_text(write_rules(DRAWN["small"], "en"), "utf-8")
    game = pyspiel.load_game("malpy", {"rules": given, "max_moves": 12})
    assert game.rules == pyspiel.load_game(str(game)).rules == load_rules(given)
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)
    state = game.new_initial_state()
    state.apply_action(state.legal_actions()[0])
    assert knowledge(pickle.loads(pickle.dumps(state)), 0) == knowledge(state, 0)


@pytest.mark.parametrize("name", DRAWN)
def test_it_passes_on_a_drawn_board(name):
    game = pyspiel.load_game("malpy", {"rules": str(DRAWN[name]), "max_moves": 12})
    pyspiel.random_sim_test(game, num_sims=1, serialize=False, verbose=False)


@pytest.mark.parametrize("name", [name for name in HOUSES if name != "two jumps"])
def test_a_state_under_house_rules_needs_no_file(name, tmp_path):
    path = tmp_path / "house.toml"
    path.write_text(HOUSES[name]["tiny_rules"])
    game = pyspiel.load_game("malpy", {"rules": str(path), "max_moves": 12})
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)
    state, chance = game.new_initial_state(), random.Random(1)
    for _ in range(6):
        state.apply_action(chance.choice(state.legal_actions()))
    stored = pickle.dumps(state)
    path.unlink()
    loaded = pickle.loads(stored)
    assert loaded.get_game().rules == house_rules(name, "tiny_rules")
    assert (loaded.record, loaded.legal_actions()) == (state.record, state.legal_actions())
    assert run("replay", "-", stdin=loaded.record).code == 0


def test_chains_are_refused():
    with pytest.raises(malpy.support.errors.InputError, match="chain = 1"):
        pyspiel.load_game("malpy(rules=tiny chain:2)")


def test_a_state_that_was_cut_short_does_not_print_like_a_live_one():
    steps = "r@b2 y@b3 r@c2 y@c4 b2-b4"
    live, over = (played(f"malpy(rules=tiny,max_moves={most})", steps) for most in (2, 1))
    assert (live.is_terminal(), over.is_terminal(), str(live) == str(over)) == (False, True, False)
