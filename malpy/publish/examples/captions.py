"""The one way in which an example gets its caption: by meeting what the caption says of it.

A caption's words are in `messages/example.toml`. Its numbers and fields are read from the scene.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from malpy.board.tokens import Token
from malpy.model.move import Escape, Jump, Pass, Place
from malpy.model.moving import greys_in_box
from malpy.model.position import usual_seats
from malpy.model.rules import Rules
from malpy.publish.examples import rounds
from malpy.publish.examples.attempts import (
    Attempt,
    chains,
    greys,
    guesses,
    late_returns,
    legal,
    lone_passes,
    replies,
)
from malpy.publish.examples.positions import placement, sample_of_moves
from malpy.publish.examples.rounds import TWO, opening, whole_placement, won_rounds
from malpy.publish.examples.scenes import Scene, round_from
from malpy.support.messages import message

_TRIES = 60
LEGAL, ILLEGAL, EITHER = (True,), (False,), (True, False)


class Caption(NamedTuple):
    """Where to look, which rulings the words allow, and what else they say of an attempt or a scene."""

    candidates: Callable[[Rules], Iterable[Attempt | Scene]]
    rulings: tuple[bool, ...]
    is_true_of: Callable[[Any], object] = lambda _: True


def _is_jump(attempt: Attempt, shortest_row: int = 1) -> bool:
    return bool(re.fullmatch(rf"o{{{shortest_row},}}\.", attempt.shape))


def _is_monkey(attempt: Attempt) -> bool:
    return attempt.token not in (Token.STONE, Token.GREY)


def _goes_back(attempt: Attempt) -> bool:
    return isinstance(first := attempt.moves[0], Jump) and attempt.move == first.reversed()


def _goes_on(attempt: Attempt) -> bool:
    first = attempt.moves[0]
    return isinstance(first, Jump) and attempt.origin == first.landing and not _goes_back(attempt)


def _is_a_rivals(attempt: Attempt) -> bool:
    return attempt.token in attempt.position.seats and attempt.token is not attempt.mover


def _has_a_grey_in_the_box(attempt: Attempt) -> bool:
    return greys_in_box(attempt.position.board, attempt.rules) > 0


def _escapes_alone(attempt: Attempt) -> bool:
    return isinstance(attempt.move, Escape) and not attempt.grey


def _steps_off_the_board(attempt: Attempt) -> bool:
    is_at_the_edge = attempt.origin in attempt.rules.layout.rim
    return _is_monkey(attempt) and _escapes_alone(attempt) and is_at_the_edge and not attempt.ways_out


def _needs_a_grey(attempt: Attempt) -> bool:
    moves = sample_of_moves(attempt.position, attempt.rules)
    return any(isinstance(move, Escape) and move.origin == attempt.origin and move.grey for move in moves)


def _could_only_undo(attempt: Attempt) -> bool:
    last, unbanned = attempt.position.last, attempt.rules.changed(undo_ban="off")
    return isinstance(last, Jump) and sample_of_moves(attempt.position, unbanned) == (last.reversed(),)


def _could_jump(attempt: Attempt) -> bool:
    return any(_is_jump(attempt.instead(move)) for move in sample_of_moves(attempt.position, attempt.rules))


def _crazy(colours: str) -> Callable[[Rules], Iterator[Scene]]:
    return lambda rules: opening(rules.changed(crazy=True), colours)


def _has_blue(scene: Scene) -> bool:
    return max(scene.rules.player_counts) > 2


def _has_a_champion(scene: Scene) -> object:
    return scene.ruling.match and scene.ruling.match.champion()


# A name is the key of the words; after a colon it may say what tells it from another use of them.
CAPTIONS: Mapping[str, Caption] = {
    "over_a_row": Caption(legal, LEGAL, lambda a: _is_jump(a, 2)),
    "over_a_row:of_one": Caption(legal, LEGAL, _is_jump),
    "over_the_stone": Caption(legal, LEGAL, lambda a: Token.STONE in a.path),
    "stone_jumps": Caption(guesses, ILLEGAL, lambda a: a.token is Token.STONE and _is_jump(a)),
    "into_the_row": Caption(guesses, ILLEGAL, lambda a: _is_monkey(a) and a.shape == "oo"),
    "no_step": Caption(guesses, ILLEGAL, lambda a: _is_monkey(a) and a.shape == "."),
    "a_step": Caption(guesses, EITHER, lambda a: _is_monkey(a) and a.shape == "."),
    "a_step:allowed": Caption(legal, LEGAL, lambda a: a.shape == "."),
    "step_into_the_forest": Caption(guesses, ILLEGAL, _steps_off_the_board),
    "a_chain": Caption(lambda r: chains(r, 2), EITHER),
    "a_chain:longest": Caption(lambda r: chains(r, r.chain), LEGAL),
    "a_chain:too_long": Caption(lambda r: chains(r, r.chain + 1), ILLEGAL),
    "over_a_free_field": Caption(guesses, ILLEGAL, lambda a: _is_monkey(a) and a.shape == ".o."),
    "unseen": Caption(legal, LEGAL, _is_jump),
    "grey_among_unseen": Caption(legal, LEGAL, lambda a: a.token is Token.GREY and _is_jump(a)),
    "a_rivals_monkey": Caption(legal, LEGAL, lambda a: _is_a_rivals(a) and _is_jump(a)),
    "in_turn": Caption(replies, LEGAL, lambda a: _is_jump(a) and not _goes_back(a)),
    "needless_pass": Caption(guesses, ILLEGAL, lambda a: a.move == Pass() and _could_jump(a)),
    "only_the_banned_jump": Caption(lone_passes, EITHER, _could_only_undo),
    "only_the_banned_jump:passed": Caption(lone_passes, LEGAL, _could_only_undo),
    "straight_back": Caption(replies, EITHER, _goes_back),
    "same_monkey_again": Caption(replies, EITHER, _goes_on),
    "back_after_a_jump": Caption(late_returns, LEGAL, lambda a: _is_jump(a) and isinstance(a.moves[1], Jump)),
    "back_after_an_escape": Caption(
        late_returns, LEGAL, lambda a: isinstance(a.moves[1], Escape) and _is_jump(a)
    ),
    "to_the_forest": Caption(legal, LEGAL, lambda a: a.ways_out == ["edge"]),
    "into_a_gap": Caption(legal, LEGAL, lambda a: a.ways_out == ["gap"]),
    "no_way_out": Caption(guesses, ILLEGAL, lambda a: _is_monkey(a) and _escapes_alone(a) and not a.ways_out),
    "grey_enters": Caption(legal, LEGAL, lambda a: a.grey),
    "grey_left_out": Caption(greys, ILLEGAL, lambda a: not a.grey and _needs_a_grey(a)),
    "grey_on_vacated": Caption(greys, EITHER, lambda a: a.grey == a.origin and _needs_a_grey(a)),
    "grey_on": Caption(greys, EITHER, lambda a: a.grey and a.grey != a.origin and _has_a_grey_in_the_box(a)),
    "grey_on:refused": Caption(
        greys, ILLEGAL, lambda a: a.grey and a.grey not in a.rules.grey_targets and _needs_a_grey(a)
    ),
    "grey_from_the_box": Caption(legal, LEGAL, lambda a: a.grey),
    "no_grey_in_the_box": Caption(
        legal, LEGAL, lambda a: _escapes_alone(a) and not _has_a_grey_in_the_box(a)
    ),
    "no_grey_follows": Caption(legal, LEGAL, _escapes_alone),
    "grey_from_an_empty_box": Caption(greys, ILLEGAL, lambda a: a.grey and not _has_a_grey_in_the_box(a)),
    "grey_from_an_empty_box:smaller": Caption(lambda r: greys(r.changed(greys=0)), ILLEGAL, lambda a: a.grey),
    "grey_jumps": Caption(legal, LEGAL, lambda a: a.token is Token.GREY and _is_jump(a)),
    "grey_leaves": Caption(guesses, ILLEGAL, lambda a: a.token is Token.GREY and a.ways_out),
    "ownerless_escapes": Caption(
        lambda r: legal(r, 5), LEGAL, lambda a: a.token is Token.WHITE and a.ways_out
    ),
    "won_by_a_rival": Caption(rounds.last_escapes, LEGAL, _is_a_rivals),
    "won_by_the_owner": Caption(rounds.last_escapes, LEGAL),
    "won_without_a_grey": Caption(rounds.last_escapes_without_a_grey, EITHER, _has_a_grey_in_the_box),
    "move_after_the_win": Caption(rounds.moves_after_a_win, ILLEGAL),
    "troops_of": Caption(lambda r: whole_placement(r, min(3, max(r.player_counts))), LEGAL),
    "troops_of:two": Caption(whole_placement, LEGAL),
    "troops_of:most": Caption(lambda r: whole_placement(r, max(r.player_counts)), LEGAL),
    "stray_colour": Caption(lambda r: opening(r, "b"), ILLEGAL, _has_blue),
    "ownerless_last": Caption(lambda r: whole_placement(r, 5), LEGAL),
    "ownerless_first": Caption(lambda r: opening(r, "w", usual_seats(5)), ILLEGAL),
    "yellow_first": Caption(lambda r: opening(r, placement(r, TWO[::-1])[0].colour, TWO[::-1]), LEGAL),
    "stray_leader": Caption(lambda r: opening(r, "", (Token.RED, Token.BLUE)), ILLEGAL, _has_blue),
    "by_turns": Caption(whole_placement, LEGAL),
    "placed_unseen": Caption(whole_placement, LEGAL),
    "placed_on": Caption(rounds.off_start, EITHER),
    "on_a_taken_field": Caption(rounds.twice_on_one_field, ILLEGAL),
    "received_monkey": Caption(lambda r: opening(r, "y"), EITHER),
    "received_monkey:crazy": Caption(_crazy("y"), LEGAL),
    "second_received": Caption(_crazy("yry"), ILLEGAL, lambda s: s.rules.troop(2) > 1),
    "given_away": Caption(_crazy("r"), ILLEGAL, lambda s: s.rules.troop(2) == 1),
    "one_round_won": Caption(lambda r: won_rounds(r, 1), LEGAL),
    "match_won": Caption(lambda r: won_rounds(r, r.bananas), LEGAL, _has_a_champion),
    "round_after_the_match": Caption(rounds.round_after_the_match, ILLEGAL),
    "second_round": Caption(rounds.second_round, LEGAL),
    "colours_changed": Caption(
        lambda r: won_rounds(r, 1, round_from((Token.RED, Token.BLUE))), ILLEGAL, _has_blue
    ),
    "crazy_second_round": Caption(rounds.crazy_second_round, LEGAL),
    "crazy_after_a_stuck_round": Caption(rounds.crazy_after_a_stuck_round, LEGAL),
    "round_in_circles": Caption(rounds.round_in_circles, LEGAL, lambda s: s.moves),
}
_FACE_DOWN = ("unseen", "grey_among_unseen", "placed_unseen")


def captioned(name: str, rules: Rules, among: Iterable[Attempt | Scene] | None = None) -> Iterator[Scene]:
    """The first few scenes of which this caption is true, the best first."""
    caption = CAPTIONS[name]
    fitting = filter(caption.is_true_of, caption.candidates(rules) if among is None else among)
    for each in islice(fitting, _TRIES):
        scene = each.scene() if isinstance(each, Attempt) else each
        if scene.is_played_out and (not scene.broken_rule) in caption.rulings:
            said = message(f"example.{name.partition(':')[0]}", **_facts(scene))
            yield replace(scene.saying(said), face_down=name in _FACE_DOWN)


def _facts(scene: Scene) -> dict[str, object]:
    """What a caption may mention, chiefly of the scene's last step."""
    frames = list(scene.frames())
    tried = [frame for frame in frames if frame.step]
    if not tried:
        return {}
    rules, step, position = scene.rules, tried[-1].step, tried[-1].match.position
    facts: dict[str, object] = {
        "players": position.players,
        "troop": rules.troop(position.players),
        "monkeys": rules.monkeys_placed(position.players),
        "bananas": rules.bananas,
        "starter": position.seats[0].label,
        "mover": position.seats[position.turn - 1].label,
        "winner": next((frame.match.winner.label for frame in frames if frame.match.winner), None),
        "first": tried[0].step,
        "last": position.last,
        "left": greys_in_box(frames[-1].match.position.board, rules),
    }
    if isinstance(step, Place):
        facts |= {"field": step.field, "owner": step.colour.label}
    elif isinstance(step, Jump | Escape):
        facts |= {"origin": step.origin, "owner": position.board[step.origin].label}
        facts["field"] = step.grey if isinstance(step, Escape) else step.landing
        facts["jumps"] = len(step.jumps())
        facts["row"] = isinstance(step, Jump) and step.origin.steps_to(step.landing) - 1
    return facts
