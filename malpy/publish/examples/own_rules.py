"""For a rule of the user's own: a move that it leaves alone, and one that it changes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice

from malpy.model.move import Jump, Move, Pass
from malpy.model.moving import legal_moves, winner_in
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.publish.examples.attempts import Attempt, legal
from malpy.publish.examples.positions import played_rounds, sample_of_moves, without_chains
from malpy.publish.examples.scenes import Scene, round_from, scene
from malpy.search.playouts import Trail
from malpy.support.messages import message

_Change = tuple[Position, tuple[Move, ...]]
_CHOICE = 12  # among so many changes, a plain jump makes the clearest picture


@lru_cache(maxsize=128)
def own_rule_examples(rule_id: str, rules: Rules) -> tuple[Scene, ...]:
    """Each caption tells how the model rules on the same move without this rule."""
    without = rules.without(rule_id)
    change = _first_change(rule_id, rules)
    scenes = [_left_alone(change, rules, without), change and _changed(change, rules, without)]
    return tuple(replace(each, topic=rule_id) for each in scenes if each)


def changes_a_move(rule_id: str, rules: Rules) -> bool:
    """As far as a short search shows."""
    return _first_change(rule_id, rules) is not None


@lru_cache(maxsize=128)
def _first_change(rule_id: str, rules: Rules) -> _Change | None:
    without = rules.without(rule_id)
    changes = (change for trail in played_rounds(rules) for change in _changes(trail, without))
    return min(islice(changes, _CHOICE), key=lambda change: _kinds(change[1]) != ["jump"], default=None)


def _changes(trail: Trail, without: Rules) -> Iterator[_Change]:
    """The move that has led here, if the rule decides who has won by it; or a move that it bars here."""
    position = trail.position
    if trail.round.winner is not winner_in(position, without):
        yield (trail.earlier or trail).position, trail.moves[-1:]
    elif not trail.round.winner:
        allowed = set(trail.round.legal_moves())
        for move in legal_moves(position, without_chains(without)):
            if move not in allowed and move != Pass():
                yield position, (move,)


def _changed(change: _Change, rules: Rules, without: Rules) -> Scene:
    shown = scene(rules, round_from(*change))
    if shown.broken_rule:
        return shown.saying(message("example.legal_without"))
    return shown.saying(message("example.without", outcome=shown.under(without).outcome()))


def _kinds(moves: tuple[Move, ...]) -> list[str]:
    return ["other" if not isinstance(m, Jump) else "step" if m.is_step else "jump" for m in moves]


def _left_alone(change: _Change | None, rules: Rules, without: Rules) -> Scene | None:
    """As like the changed move as can be found: of the same kind, and best in the same position."""
    nearby = (
        [Attempt(rules, change[0], (move,)) for move in sample_of_moves(change[0], rules)] if change else []
    )
    kinds = _kinds(change[1]) if change else ["jump"]
    alike = (each for each in chain(nearby, legal(rules)) if _kinds(each.moves) == kinds)
    for attempt in chain(alike, legal(rules)):
        shown = attempt.scene()
        if not shown.broken_rule and shown.outcome() == shown.under(without).outcome():
            return shown.saying(message("example.left_alone"))
    return None
