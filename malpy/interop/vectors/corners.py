"""Picks, from a pool of games, the questions that show each corner of the rules."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from malpy.interop.vectors.games import GameMoment
from malpy.interop.vectors.protocol import EngineQuestion, refusal
from malpy.interop.vectors.temptations import temptations
from malpy.interop.vectors.traits import Trait, traits
from malpy.model import moving
from malpy.model.field import Field
from malpy.model.jumping import bar, jumpers, offered_jumps
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Last, Position
from malpy.model.rules import Rules
from malpy.support.dice import Dice

_EXAMPLES = 2  # of each corner, for each number of players


@dataclass(frozen=True)
class CornerCase:
    """A question, the ids of the rules that decide it, and the corners that it shows."""

    question: EngineQuestion
    tags: frozenset[str]
    corners: frozenset[str]


def examples(pool: Iterable[GameMoment], rules: Rules, dice: Dice) -> Iterator[CornerCase]:
    """For each position that shows something new: its moves, then those that show it."""
    shown = Counter[tuple[int, Trait]]()
    for moment in pool:
        position = moment.position
        chosen = []
        states = [Trait(name) for name in _states(position, rules)]
        for move, found in [(None, states), *_candidates(moment, rules, dice)]:
            keys = [(position.players, trait) for trait in found]
            if any(shown[key] < _EXAMPLES for key in keys):
                shown.update(keys)
                chosen.append((move, found))
        if chosen:
            yield _listing(moment, rules)
        plays: dict[Move, set[str]] = {}
        for move, found in chosen:
            if move is not None:
                plays.setdefault(move, set()).update(trait.name for trait in found)
        yield from (_play(moment, move, names, rules) for move, names in plays.items())


def _states(position: Position, rules: Rules) -> list[str]:
    if moving.winner(position.board, position.seats):
        return ["won"]
    if any(moving.legal_jumps(position, rules)):
        return ["set-up"] if position.last is Last.NONE else []
    return ["stuck-by-the-ban-alone" if "no-undo" in _barring(position, rules) else "stuck"]


def _barring(position: Position, rules: Rules) -> set[str]:
    return {reason.rule for jump in offered_jumps(position) if (reason := bar(position, jump, rules))}


def _candidates(moment: GameMoment, rules: Rules, dice: Dice) -> Iterator[tuple[Move, list[Trait]]]:
    position = moment.position
    for jump in moving.legal_jumps(position, rules):
        found = traits(position, jump, rules)
        if _takes_back_the_jump_before_an_escape(moment, jump):
            found.append(Trait("ban-after-an-escape"))
        if position.turn == position.players:
            found.append(Trait("turn-comes-round"))
        greys = moving.grey_fields(position, jump.origin, rules) if isinstance(jump, Escape) else []
        yield Escape(jump.origin, dice.pick(greys)) if greys else jump, found
    situation = _states(position, rules)
    for origin in _worth_tempting(position, dice):
        for name, move in temptations(position, origin, rules):
            # A pass is another matter where nothing else can be done.
            yield move, [Trait(name), *(Trait(state, 1) for state in situation if move == Pass())]


def _takes_back_the_jump_before_an_escape(moment: GameMoment, jump: Jump | Escape) -> bool:
    return (
        moment.position.last is Last.OUT
        and isinstance(jump, Jump)
        and moment.moves[-2:-1] == (jump.reversed(),)
    )


def _worth_tempting(position: Position, dice: Dice) -> list[Field]:
    """The monkeys that could leave, the one that has just jumped, and one more."""
    origins = [jump.origin for jump in offered_jumps(position) if isinstance(jump, Escape)]
    if isinstance(position.last, Jump):
        origins.append(position.last.landing)
    return list(dict.fromkeys([*origins, dice.pick(jumpers(position))]))


def _rules_of(found: Iterable[Trait]) -> set[str]:
    """A landing at the edge can be mistaken for an escape, but does not exercise one."""
    return {trait.rule for trait in found if trait.name != "landing-at-the-edge"}


def _listing(moment: GameMoment, rules: Rules) -> CornerCase:
    position = moment.position
    states = _states(position, rules)
    if states == ["won"]:
        return CornerCase(EngineQuestion(moment), frozenset({"round-win"}), frozenset(states))
    jumps = list(moving.legal_jumps(position, rules))
    found = {trait for jump in jumps for trait in traits(position, jump, rules)}
    barring = _barring(position, rules)
    tags = {"jump", *barring, *_rules_of(found)}
    tags |= {"grey-enters"} if Trait("escape") in found else set()
    tags |= set() if jumps else {"turn"}
    corners = {*states, *(trait.name for trait in found)}
    corners |= {"grey-at-the-edge"} if "grey-stays" in barring else set()
    if any(_takes_back_the_jump_before_an_escape(moment, jump) for jump in jumps):
        corners.add("ban-after-an-escape")
    return CornerCase(EngineQuestion(moment), frozenset(tags), frozenset(corners))


def _play(moment: GameMoment, move: Move, names: set[str], rules: Rules) -> CornerCase:
    position = moment.position
    if refused := refusal(position, move, rules):
        return CornerCase(EngineQuestion(moment, move), frozenset({refused.rule}), frozenset(names))
    tags = {"turn"}
    if not isinstance(move, Pass):
        found = traits(position, move, rules)
        tags |= {"jump", *_rules_of(found)}
        names = names | {trait.name for trait in found}
    if isinstance(move, Escape):
        tags |= {"grey-enters", "box"} if move.grey else {"grey-enters"}
    return CornerCase(EngineQuestion(moment, move), frozenset(tags), frozenset(names))
