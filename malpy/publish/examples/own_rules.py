"""For a rule of the user's own: a move that it leaves alone, and one that it changes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from malpy.model.game import Game
from malpy.model.move import Jump, Move, Pass
from malpy.model.moving import legal_moves, refusal, winner
from malpy.model.rules import Rules
from malpy.publish.examples.attempts import Attempt, legal
from malpy.publish.examples.findings import SEARCH_SECONDS, steps_in, witness
from malpy.publish.examples.scenes import Scene
from malpy.publish.examples.stock import sample_of_moves, without_chains
from malpy.reach.find import Goal
from malpy.reach.parting import game_to_a_parting, played_to_a_parting
from malpy.reach.properties import PropertySearch
from malpy.smt.obligations import Ledger
from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

_POSITIONS_PLAYED = 100
_FEW_RULES = 5  # the solver takes seconds for each


def own_rule_examples(rule_id: str, rules: Rules) -> list[Scene]:
    """Each caption tells how the model rules on the same move without this rule."""
    without, changed, scenes = rules.without(rule_id), changed_by(rule_id, rules), []
    if alone := _left_alone(changed, rules, without):
        scenes.append(replace(alone, caption=message("example.left_alone"), topic=rule_id))
    if changed and (shown := changed.scene()):
        key = "example.legal_without" if shown.broken_rule else "example.without"
        caption = message(key, outcome=shown.under(without).outcome())
        scenes.append(replace(shown, caption=caption, topic=rule_id))
    return scenes


@lru_cache(maxsize=128)
def changed_by(rule_id: str, rules: Rules) -> Attempt | None:
    """A move that the rule bars, or by which it decides who wins, if a short search finds one."""
    without = without_chains(rules.without(rule_id))
    games = filter(None, _games_to_try(without_chains(rules), without))
    return next((change for game in games for change in _changes(game, rules, without)), None)


def _games_to_try(ours: Rules, theirs: Rules) -> Iterator[Game | None]:
    yield played_to_a_parting(ours, theirs, Budget(steps=_POSITIONS_PLAYED))
    if len(ours.own_rules) <= _FEW_RULES:
        if ours.reads("stuck"):  # which random play seldom is
            yield witness(Goal.STALEMATE, theirs, SEARCH_SECONDS).game
        with suppress(UndecidedError):
            budget = Budget(steps=steps_in(SEARCH_SECONDS, ours.printed))
            yield game_to_a_parting(ours, theirs, PropertySearch(Ledger(budget)))


def _changes(game: Game, rules: Rules, without: Rules) -> list[Attempt]:
    """At the game's end. A plain jump makes the clearest picture, so those come first."""
    *_, before, end = game.start, *game.positions()
    if winner(end, rules) is not winner(end, without):
        return [Attempt(rules, before, game.moves[-1:])]
    barred = (move for move in legal_moves(end, without) if move != Pass() and refusal(end, move, rules))
    return [Attempt(rules, end, (move,)) for move in sorted(barred, key=lambda move: _kind(move) != "jump")]


def _kind(move: Move) -> str:
    return "other" if not isinstance(move, Jump) else "step" if move.is_step else "jump"


def _left_alone(changed: Attempt | None, rules: Rules, without: Rules) -> Scene | None:
    """As like the changed move as can be found: of the same kind, and best in the same position."""
    kind = _kind(changed.move) if changed and changed.moves else "jump"
    nearby = map(changed.instead, sample_of_moves(changed.start, rules)) if changed else ()
    alike = (each for each in chain(nearby, legal(rules)) if _kind(each.move) == kind)
    scenes = map(Attempt.scene, chain(alike, legal(rules)))
    return next((s for s in scenes if not s.broken_rule and s.outcome() == s.under(without).outcome()), None)
