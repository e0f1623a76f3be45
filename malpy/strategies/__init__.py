"""Hypothesis strategies for boards, rule sets, positions, games and matches.

Everything is played out in the reference model, so every position can arise and every game is legal.
Examples shrink towards the standard rules, the fewest players and the fewest moves.
"""

from functools import partial

from hypothesis import strategies as st

from malpy.conditions.random_conditions import random_own_rules
from malpy.model.game import Game
from malpy.model.match import Match
from malpy.model.own_rules import MOST_RULES
from malpy.model.placement import Placement, leader_tokens
from malpy.model.position import Position
from malpy.model.round import Round, State
from malpy.model.rules import PLAYER_COUNTS, Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.search.steering import STYLES, steered_move
from malpy.strategies.drawings import boards
from malpy.strategies.picking import pick, some
from malpy.strategies.settings import rule_sets
from malpy.support.arguments import as_count, as_truth

__all__ = ["boards", "games", "house_rules", "matches", "positions", "rule_sets"]

_RulesOrStrategy = RulesLike | st.SearchStrategy[Rules]

# Hypothesis gives up on an example of more than a few thousand choices.
_MOST_MOVES = 1000
_MOST_ROUNDS = 100


def games(
    rules: _RulesOrStrategy = "standard", *, players: int | None = None, max_moves: int = 80
) -> st.SearchStrategy[Game]:
    """One round from a legal set-up, played to its end or broken off."""
    return matches(rules, players=players, max_moves=max_moves, max_rounds=1)


def positions(
    rules: _RulesOrStrategy = "standard", *, players: int | None = None, max_moves: int = 80
) -> st.SearchStrategy[Position]:
    """Positions that arise in play, with every colour and word; won and stuck ones too."""
    return games(rules, players=players, max_moves=max_moves).map(lambda game: game.end)


def matches(
    rules: _RulesOrStrategy = "standard",
    *,
    players: int | None = None,
    max_moves: int = 80,
    max_rounds: int = 8,
) -> st.SearchStrategy[Game]:
    """Games of several rounds, until somebody is champion or a limit is met. `game.match` is the result."""
    max_moves = as_count("max_moves", max_moves, 0, _MOST_MOVES)
    max_rounds = as_count("max_rounds", max_rounds, 1, _MOST_ROUNDS)
    if players is not None:
        players = as_count("players", players, min(PLAYER_COUNTS), max(PLAYER_COUNTS))
    return _games(_fitting(rules, players), players, max_moves, max_rounds)


def house_rules(
    rules: _RulesOrStrategy = "standard", *, max_rules: int = 2, blind: bool = False
) -> st.SearchStrategy[Rules]:
    """These rules with random rules of their own, and at times with `steps` or a `chain` of two.

    If `blind`, or in the crazy variant, no clause reads the colours or the turn.
    """
    most = as_count("max_rules", max_rules, 1, MOST_RULES)
    return _house_rules(_fitting(rules, None), most, as_truth("blind", blind))


@st.composite
def _house_rules(draw: st.DrawFn, rule_sets: st.SearchStrategy[Rules], most: int, blind: bool) -> Rules:
    rules = draw(rule_sets)
    added = random_own_rules(
        draw(st.randoms(note_method_calls=False)), rules, most=most, blind=blind or rules.crazy
    )
    own = {own.id: own.to_json() for own in rules.own_rules}
    more_moves: list[dict[str, object]] = [{}, {}, {"steps": True}, {"chain": max(2, rules.chain)}]
    return rules.changed(rule=added | own, **pick(draw, more_moves))


def _fitting(rules: _RulesOrStrategy, players: int | None) -> st.SearchStrategy[Rules]:
    if isinstance(rules, st.SearchStrategy):
        return rules.map(load_rules).filter(lambda drawn: players in (None, *drawn.player_counts))
    loaded = load_rules(rules)
    if players is not None:
        loaded.require_players(players)
    return st.just(loaded)


@st.composite
def _games(
    draw: st.DrawFn, rule_sets: st.SearchStrategy[Rules], players: int | None, max_moves: int, max_rounds: int
) -> Game:
    rules = draw(rule_sets)
    players = players or pick(draw, (rules.player_counts[0], *rules.player_counts))
    match = Match.begin(rules, tuple(some(draw, leader_tokens(players), players)))
    rounds = _length(draw, max_rounds - 1) + 1
    while True:
        while isinstance(match.stage, Placement):
            match = match.play(pick(draw, match.stage.legal_steps()))
        # A round that is broken off ends the match, so the earlier ones are never left to chance.
        is_last = match.round_number == rounds
        style = pick(draw, STYLES if is_last else STYLES[1:])
        for made in range(_length(draw, max_moves) if is_last else max_moves):
            if isinstance(match.stage, Round) and match.state is State.PLAYING:
                match = match.play(steered_move(match.stage, made, style, partial(pick, draw)))
        if is_last or match.state is State.PLAYING or match.champion():
            return Game.of(match)
        match = match.next_round()


def _length(draw: st.DrawFn, most: int) -> int:
    """Shrinks to nought, but is often the most."""
    return min(most, draw(st.integers(0, most + (most + 1) // 2)))
