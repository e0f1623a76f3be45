"""Picks, from the positions of some rounds, the questions that show each corner of the rules."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from malpy.board.tokens import Token
from malpy.interop.protocol import PositionQuestion, one_for_each_jump
from malpy.interop.vectors.drafts import Draft
from malpy.interop.vectors.features import Feature, Survey
from malpy.interop.vectors.games import varied_rounds
from malpy.interop.vectors.temptations import jumpers, temptations
from malpy.model import moving
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.search.playouts import Trail
from malpy.support.dice import Dice

# Of each corner, for each number of players. Besides, each is shown with a jump and with an escape.
_EXAMPLES = 2
_CHAINS_TRIED = 20  # in one position, which may have thousands

# A move, or None for the question which moves are legal, and what asking about it would show.
_Candidates = Iterator[tuple[Move | None, list[Feature]]]


@lru_cache(maxsize=8)
def position_vectors(rules: Rules, seed: int) -> tuple[Draft, ...]:
    """For each position that shows something new: its moves, and then those that show it."""
    dice, drafts = Dice("positions", seed), list[Draft]()
    shown_for = defaultdict[int, Counter[Feature]](Counter)
    shown_with = defaultdict[type, set[Feature]](set)
    for trail in _simplest_first(varied_rounds(rules, seed)):
        survey, shown = Survey(trail), shown_for[trail.position.players]
        moves = dice.shuffled(moving.legal_moves(trail.position, rules))
        unshown = [own.id for own in rules.own_rules if shown[Feature("", own.id)] < _EXAMPLES]
        chosen = defaultdict[Move | None, set[str]](set)
        for move, found in [*_candidates(survey, moves, dice), *_changed_by(unshown, trail, moves)]:
            with_this_kind = shown_with[type(move)]
            if not with_this_kind.issuperset(found) or min(map(shown.__getitem__, found)) < _EXAMPLES:
                shown.update(found)
                with_this_kind.update(found)
                chosen[move].update(feature.name for feature in found)
        drafts += [_listing(survey)] if chosen else []
        drafts += [_play(survey, move, corners) for move, corners in chosen.items() if move]
    return tuple(drafts)


def _simplest_first(rounds: Iterable[Trail]) -> Iterable[Trail]:
    """A trail for each position of these rounds."""
    trails = [trail for end in rounds for trail in end.history()]
    by_position: dict[Position, Trail] = {}
    for trail in sorted(trails, key=lambda each: (each.position.players, len(each.moves))):
        by_position.setdefault(trail.position, trail)
    return by_position.values()


def _candidates(survey: Survey, moves: list[Move], dice: Dice) -> _Candidates:
    position, situation = survey.position, survey.situation
    if situation:
        yield None, [Feature(situation)]
        yield Pass(), [Feature(situation, "turn"), Feature("pass")]  # it may be legal where nothing else is
    jumps = [move for move in one_for_each_jump(moves) if not isinstance(move, Pass)]
    jumps.sort(key=lambda jump: bool(jump.via))
    yield from ((jump, survey.features(jump)) for jump in jumps[: len(survey.ways) + _CHAINS_TRIED])
    # The monkeys that have a way out, the one that has just jumped, and one more.
    origins = [jump.origin for jump in (*survey.ways, *survey.barred) if isinstance(jump, Escape)]
    origins += [position.last.landing] if isinstance(position.last, Jump) else []
    origins += dice.shuffled(jumpers(position))[:1]
    for name, move in temptations(position, dict.fromkeys(origins), survey.rules):
        yield move, [Feature(name)]


def _changed_by(own_rules: list[str], trail: Trail, moves: list[Move]) -> _Candidates:
    """For each of these rules, a move here that would be answered otherwise without it."""
    for rule in own_rules:
        differing = set(moves) ^ set(moving.legal_moves(trail.position, trail.rules.without(rule)))
        for move in (sorted(differing, key=str) or one_for_each_jump(moves))[:_CHAINS_TRIED]:
            if _depends_on(rule, PositionQuestion(trail, move)):
                yield move, [Feature("", rule)]
                break


def _depends_on(own_rule: str, question: PositionQuestion) -> bool:
    rules = question.trail.rules
    return question.answer(rules.without(own_rule)) != question.answer(rules)


def _listing(survey: Survey) -> Draft:
    position, found = survey.position, survey.of_all_jumps()
    tags, corners = {"round-win"}, {survey.situation}
    if survey.situation != "won":
        tags = {"jump", *survey.barred.values(), *(() if survey.ways else ["turn"])}
        if Token.GREY in (position.board[jump.origin] for jump in survey.barred if isinstance(jump, Escape)):
            corners.add("grey-at-the-edge")
    return _draft(PositionQuestion(survey.trail), found, tags, corners)


def _play(survey: Survey, move: Move, corners: set[str]) -> Draft:
    question = PositionQuestion(survey.trail, move)
    if moving.refusal(survey.position, move, survey.rules):
        return _draft(question, [], set(), corners)
    if isinstance(move, Pass):
        return _draft(question, [], {"turn"}, corners)
    tags = {"turn", "jump"}
    if isinstance(move, Escape):
        tags |= {"grey-enters", "box"} if move.grey else {"grey-enters"}
    return _draft(question, survey.features(move), tags, corners)


def _draft(
    question: PositionQuestion, found: Collection[Feature], tags: set[str], corners: set[str]
) -> Draft:
    rules, names = question.trail.rules, {feature.name for feature in found}
    # A landing at the edge can be mistaken for an escape, but does not exercise one.
    tags |= {feature.rule for feature in found if feature.name != "landing-at-the-edge"}
    tags |= {"grey-enters"} if "escape" in names else set()
    tags |= {own.id for own in rules.own_rules if _depends_on(own.id, question)}
    content = question.to_json()
    kind = content.pop("ask")
    if question.move and (why := moving.refusal(question.position, question.move, rules)):
        return Draft("refused", question, tags | {why.rule}, corners, content | {"rule": why.rule})
    return Draft(kind, question, tags, corners | names, content | question.answer(rules))
