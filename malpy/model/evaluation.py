"""Whether a condition holds of a real position, of a move, or of a moment of a match."""

from collections.abc import Iterable

from malpy.conditions.condition import Condition
from malpy.model import moving
from malpy.model.match import Match
from malpy.model.match_vocabulary import vocabulary_of
from malpy.model.move import Move
from malpy.model.placement import Placement
from malpy.model.position import Position
from malpy.model.referee import Referee
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.model.vocabulary import Vocabulary


def holds(condition: Condition, position: Position, rules: Rules) -> bool:
    """For a position in which every colour that the condition names is known."""
    if condition.reads_next:
        return move_meeting(condition, position, rules) is not None
    return bool(condition.value(Vocabulary(moving.referee_of(position, rules))))


def move_meeting(condition: Condition, position: Position, rules: Rules) -> Move | None:
    """The first legal move that makes a condition with `next` true."""
    referee = moving.referee_of(position, rules)
    for action in moving.legal_actions(referee):
        following = Vocabulary(Referee(rules, referee.moment.after(action)))
        following.came_by = action
        if condition.value(Vocabulary(referee, following=following)):
            return moving.move_of(action, position.board.outline)
    return None


def holds_across(condition: Condition, before: Position, after: Position, rules: Rules) -> bool:
    """For one move: `next` speaks of `after`, and all else of `before`."""
    following = Vocabulary(moving.referee_of(after, rules))
    return bool(condition.value(Vocabulary(moving.referee_of(before, rules), following=following)))


def holds_in_match(condition: Condition, match: Match, following: Match | None = None) -> bool:
    """`following` is the match one step later, for a condition with `next`."""
    return bool(condition.value(vocabulary_of(match, vocabulary_of(following) if following else None)))


def step_meeting(condition: Condition, match: Match) -> Match | None:
    """The match after the first step that makes a condition with `next` true.

    The start of a round is a step only for a condition that sees the placement.
    """
    following: Iterable[Match] = map(match.play, match.legal_steps())
    if condition.sees_placement and match.state is not State.PLAYING and not match.champion():
        following = [match.next_round()]
    return next((each for each in following if holds_in_match(condition, match, each)), None)


def is_met_in(condition: Condition, match: Match) -> bool:
    """For any condition, where the match now stands. One that does not see the placement is not met in it."""
    if isinstance(match.stage, Placement) and not condition.sees_placement:
        return False
    return (
        step_meeting(condition, match) is not None
        if condition.reads_next
        else holds_in_match(condition, match)
    )
