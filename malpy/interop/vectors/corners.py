"""Picks, from a pool of games, the questions that show each corner of the rules."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.interop.vectors.games import GameMoment
from malpy.interop.vectors.jump_features import Feature, features, situation
from malpy.interop.vectors.protocol import EngineQuestion, one_for_each_jump
from malpy.interop.vectors.temptations import jumpers, temptations
from malpy.model import moving
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Last, Position
from malpy.model.rules import Rules
from malpy.support.dice import Dice

_EXAMPLES = 2  # of each corner, for each number of players
_OWN_RULE = "own-rule"
_CHAINS_TRIED = 20  # in one position, which may have thousands


@dataclass(frozen=True)
class CornerCase:
    """A question, the ids of the rules that decide it, and the corners that it shows."""

    question: EngineQuestion
    tags: frozenset[str]
    corners: frozenset[str]


def examples(pool: Iterable[GameMoment], rules: Rules, dice: Dice) -> Iterator[CornerCase]:
    """For each position that shows something new: its moves, then those that show it."""
    shown = Counter[tuple[int, Feature]]()
    for moment in pool:
        players = moment.position.players
        own_rules = {Feature(_OWN_RULE, n): own.id for n, own in enumerate(rules.own_rules)}
        wanted = {feature: rule for feature, rule in own_rules.items() if shown[players, feature] < _EXAMPLES}
        chosen: dict[Move | None, set[str]] = {}
        for move, found in [*_candidates(moment, rules, dice), *_changed_by(wanted, moment, rules, dice)]:
            if any(shown[players, feature] < _EXAMPLES for feature in found):
                shown.update((players, feature) for feature in found)
                chosen.setdefault(move, set()).update(feature.name for feature in found)
        if chosen:
            yield _listing(moment, rules)
        yield from (_play(moment, move, names, rules) for move, names in chosen.items() if move)


def _candidates(moment: GameMoment, rules: Rules, dice: Dice) -> Iterator[tuple[Move | None, list[Feature]]]:
    """Questions about the position, each with what it would show. None asks for all the moves."""
    position = moment.position
    state = situation(position, rules)
    yield None, [Feature(state)] if state else []
    moves = one_for_each_jump(dice.shuffled(moving.legal_moves(position, rules)))
    jumps = [move for move in moves if not isinstance(move, Pass)]
    for jump in [each for each in jumps if not each.via] + [each for each in jumps if each.via][
        :_CHAINS_TRIED
    ]:
        found = features(position, jump, rules)
        if _takes_back_the_jump_before_an_escape(moment, jump):
            found.append(Feature("ban-after-an-escape"))
        if position.turn == position.players:
            found.append(Feature("turn-comes-round"))
        yield jump, found
    for origin in _worth_tempting(position, rules, dice):
        for name, move in temptations(position, origin, rules):
            # A pass is another matter where nothing else can be done.
            yield move, [Feature(name), *[Feature(state, 1)] * (bool(state) and move == Pass())]


def _changed_by(
    own_rules: dict[Feature, str], moment: GameMoment, rules: Rules, dice: Dice
) -> Iterator[tuple[Move, list[Feature]]]:
    """For each of these rules, a move here that would be answered otherwise without it."""
    for feature, rule in own_rules.items():
        without = rules.without(rule)
        ours, theirs = (moving.legal_moves(moment.position, each) for each in (rules, without))
        differing = sorted(set(ours) ^ set(theirs), key=str)
        for move in dice.shuffled(differing or one_for_each_jump(ours))[:_CHAINS_TRIED]:
            question = EngineQuestion(moment, move)
            if question.answer(rules) != question.answer(without):
                yield move, [feature]
                break


def _takes_back_the_jump_before_an_escape(moment: GameMoment, jump: Jump | Escape) -> bool:
    return (
        moment.position.last is Last.OUT
        and isinstance(jump, Jump)
        and moment.moves[-2:-1] == (jump.reversed(),)
    )


def _worth_tempting(position: Position, rules: Rules, dice: Dice) -> list[Field]:
    """The monkeys that could leave, the one that has just jumped, and one more."""
    origins = [jump.origin for jump in moving.first_jumps(position, rules) if isinstance(jump, Escape)]
    if isinstance(position.last, Jump):
        origins.append(position.last.landing)
    return list(dict.fromkeys([*origins, *dice.shuffled(jumpers(position))[:1]]))


def _rules_of(found: Iterable[Feature]) -> set[str]:
    """A landing at the edge can be mistaken for an escape, but does not exercise one."""
    return {feature.rule for feature in found if feature.name != "landing-at-the-edge"}


def _case(question: EngineQuestion, tags: set[str], corners: set[str], rules: Rules) -> CornerCase:
    tags |= set(question.own_rules_at_work(rules))
    return CornerCase(question, frozenset(tags), frozenset(corners - {_OWN_RULE, ""}))


def _listing(moment: GameMoment, rules: Rules) -> CornerCase:
    position, question = moment.position, EngineQuestion(moment)
    state = situation(position, rules)
    if state == "won":
        return _case(question, {"round-win"}, {state}, rules)
    offered = moving.first_jumps(position, rules)
    jumps = [jump for jump, barred in offered.items() if not barred]
    found = {feature for jump in jumps for feature in features(position, jump, rules)}
    tags = {"jump", *(barred.rule for barred in offered.values() if barred), *_rules_of(found)}
    tags |= {"grey-enters"} if Feature("escape") in found else set()
    tags |= set() if jumps else {"turn"}
    corners = {state, *(feature.name for feature in found)}
    if any(isinstance(jump, Escape) and position.board[jump.origin] is Token.GREY for jump in offered):
        corners.add("grey-at-the-edge")
    if any(_takes_back_the_jump_before_an_escape(moment, jump) for jump in jumps):
        corners.add("ban-after-an-escape")
    return _case(question, tags, corners, rules)


def _play(moment: GameMoment, move: Move, names: set[str], rules: Rules) -> CornerCase:
    position, question = moment.position, EngineQuestion(moment, move)
    if refused := moving.refusal(position, move, rules):
        return _case(question, {refused.rule}, names, rules)
    tags = {"turn"}
    if not isinstance(move, Pass):
        found = features(position, move, rules)
        tags |= {"jump", *_rules_of(found)}
        names = names | {feature.name for feature in found}
    if isinstance(move, Escape):
        tags |= {"grey-enters", "box"} if move.grey else {"grey-enters"}
    return _case(question, tags, names, rules)
