"""Hypothesis strategies for boards, rule sets, positions, games and matches.

Everything is played out in the reference model, so every position can arise and every game is legal.
Examples shrink towards the standard rules, the fewest players and the fewest moves.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from hypothesis import strategies as st

from malpy.model.match import Match
from malpy.model.move import Escape, Move, Pass, Place
from malpy.model.moving import grey_fields, legal_jumps
from malpy.model.placement import Placement, leader_tokens
from malpy.model.position import Position
from malpy.model.round import State
from malpy.model.rules import PLAYER_COUNTS, Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.records.game import Game
from malpy.strategies.drawings import boards
from malpy.strategies.picking import pick, some
from malpy.strategies.settings import rule_sets
from malpy.strategies.steering import STYLES, Style
from malpy.support.arguments import as_count

__all__ = ["boards", "games", "matches", "positions", "rule_sets"]

_Item = TypeVar("_Item")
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
    earlier: list[Game] = []
    rounds = _length(draw, max_rounds - 1) + 1
    while True:
        match = _placed(draw, match)
        start, is_last = match.position, len(earlier) + 1 == rounds
        # A round that is broken off ends the match, so the earlier ones are never left to chance.
        style = pick(draw, STYLES if is_last else STYLES[1:])
        match, moves = _played(draw, match, style, _length(draw, max_moves) if is_last else max_moves)
        if is_last or match.state is State.PLAYING or match.champion():
            return Game(rules, start, moves, tuple(earlier))
        earlier.append(Game(rules, start, moves))
        match = match.next_round()


def _placed(draw: st.DrawFn, match: Match) -> Match:
    free = list(match.rules.start_fields)
    while isinstance(match.stage, Placement):
        colour = pick(draw, tuple(dict.fromkeys(match.stage.available())))
        field = pick(draw, free)
        free.remove(field)
        match = match.play(Place(colour, field))
    return match


def _played(draw: st.DrawFn, match: Match, style: type[Style], length: int) -> tuple[Match, tuple[Move, ...]]:
    moves: list[Move] = []
    while len(moves) < length and match.state is State.PLAYING:
        # One free move in eight keeps a style from going round in circles.
        steering = (Style if len(moves) % 8 == 7 else style)(match.position)
        jumps = list(legal_jumps(match.position, match.rules))
        move: Move = _favourite(draw, jumps, steering.jump) if jumps else Pass()
        if isinstance(move, Escape) and (greys := grey_fields(match.position, move.origin, match.rules)):
            move = Escape(move.origin, _favourite(draw, greys, steering.grey))
        moves.append(move)
        match = match.play(move)
    return match, tuple(moves)


def _length(draw: st.DrawFn, most: int) -> int:
    """Shrinks to nought, but is often the most."""
    return min(most, draw(st.integers(0, most + (most + 1) // 2)))


def _favourite(draw: st.DrawFn, items: Sequence[_Item], score: Callable[[_Item], int]) -> _Item:
    scores = [score(item) for item in items]
    best = max(scores)
    return pick(draw, [item for item, scored in zip(items, scores, strict=True) if scored == best])
