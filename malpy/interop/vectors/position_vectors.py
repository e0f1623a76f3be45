"""Picks, from the positions of some rounds, the questions that show each corner of the rules."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import chain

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

# A move, or None for the question which moves are legal, and what asking about it would show. Features that
# differ only in their rule are counted apart, so a position's corner does not stand in for a tempting move's.
_Candidates = Iterator[tuple[Move | None, list[Feature]]]


class _Coverage:
    """What the vectors have shown so far."""

    def __init__(self) -> None:
        self.times = defaultdict[int, Counter[Feature]](Counter)  # by the number of players
        self._shown_with = defaultdict[type, set[Feature]](set)

    def added_by(self, candidates: _Candidates, players: int) -> _Candidates:
        """Those that show something new."""
        times = self.times[players]
        for move, found in candidates:
            with_its_kind = self._shown_with[type(move)]
            if not with_its_kind.issuperset(found) or min(map(times.__getitem__, found)) < _EXAMPLES:
                times.update(found)
                with_its_kind.update(found)
                yield move, found


@lru_cache(maxsize=8)
def position_vectors(rules: Rules, seed: int) -> tuple[Draft, ...]:
    """For each position that shows something new: its moves, those that show it, and tempting ones."""
    dice, coverage, drafts = Dice("positions", seed), _Coverage(), list[Draft]()
    for trail in _simplest_first(varied_rounds(rules, seed)):
        survey, players = Survey(trail), trail.position.players
        times = coverage.times[players]
        unshown = [own.id for own in rules.own_rules if times[Feature("", own.id)] < _EXAMPLES]
        candidates = chain(_legal(survey, dice), _changed_by(unshown, trail, dice))
        if new := list(coverage.added_by(candidates, players)):
            chosen = defaultdict[Move | None, set[str]](set)
            for move, found in [*new, *coverage.added_by(_tempting(survey, dice), players)]:
                chosen[move].update(feature.name for feature in found)
            drafts.append(_listing(survey))
            drafts += [_play(survey, move, corners) for move, corners in chosen.items() if move]
    return tuple(drafts)


def _simplest_first(rounds: Iterable[Trail]) -> Iterable[Trail]:
    """A trail for each position of these rounds."""
    trails = [trail for end in rounds for trail in end.history()]
    by_position: dict[Position, Trail] = {}
    for trail in sorted(trails, key=lambda each: (each.position.players, len(each.moves))):
        by_position.setdefault(trail.position, trail)
    return by_position.values()


def _legal(survey: Survey, dice: Dice) -> _Candidates:
    """The list of moves, each jump with one of its greys, and some chains."""
    position, rules = survey.position, survey.rules
    yield from ((None, [Feature(corner, "jump")]) for corner in sorted(_corners(survey)))
    for jump in dice.shuffled(survey.ways):
        greys = moving.grey_fields(position, jump.origin, rules) if isinstance(jump, Escape) else []
        yield Escape(jump.origin, dice.pick(greys)) if greys else jump, survey.features(jump)
    moves = one_for_each_jump(dice.shuffled(moving.legal_moves(position, rules))) if rules.chain > 1 else []
    chains = [move for move in moves if not isinstance(move, Pass) and move.via]
    yield from ((move, survey.features(move)) for move in chains[:_CHAINS_TRIED])


def _corners(survey: Survey) -> set[str]:
    """Of the position itself."""
    leavers = [survey.position.board[jump.origin] for jump in survey.barred if isinstance(jump, Escape)]
    return {survey.situation, "grey-at-the-edge" if Token.GREY in leavers else ""} - {""}


def _tempting(survey: Survey, dice: Dice) -> _Candidates:
    position = survey.position
    if survey.situation:  # a pass may be legal where nothing else is
        yield Pass(), [Feature(survey.situation, "turn"), Feature("pass")]
    # The monkeys that have a way out, the one that has just jumped, and one more.
    origins = [jump.origin for jump in (*survey.ways, *survey.barred) if isinstance(jump, Escape)]
    origins += [position.last.landing] if isinstance(position.last, Jump) else []
    origins += dice.shuffled(jumpers(position))[:1]
    for name, move in temptations(position, dict.fromkeys(origins), survey.rules):
        yield move, [Feature(name)]


def _changed_by(own_rules: list[str], trail: Trail, dice: Dice) -> _Candidates:
    """For each of these rules, a move here that would be answered otherwise without it."""
    for rule in own_rules:
        ours = moving.legal_moves(trail.position, trail.rules)
        theirs = moving.legal_moves(trail.position, trail.rules.without(rule))
        differing = sorted(set(ours) ^ set(theirs), key=str)
        for move in dice.shuffled(differing or one_for_each_jump(ours))[:_CHAINS_TRIED]:
            if _depends_on(rule, PositionQuestion(trail, move)):
                yield move, [Feature("", rule)]
                break


def _depends_on(own_rule: str, question: PositionQuestion) -> bool:
    rules = question.trail.rules
    return question.answer(rules.without(own_rule)) != question.answer(rules)


def _listing(survey: Survey) -> Draft:
    tags = {"jump", *survey.barred.values(), *(() if survey.ways else ["turn"])}
    tags = {"round-win"} if survey.situation == "won" else tags
    return _draft(PositionQuestion(survey.trail), survey.of_all_jumps(), tags, _corners(survey))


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
