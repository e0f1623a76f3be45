"""The one way in which an example gets its caption: by meeting what the caption says of it.

A caption's words are in `messages/example.toml`. Its numbers and fields are read from the scene.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from malpy.board.tokens import Token
from malpy.model.move import Escape, Jump, Place
from malpy.model.moving import greys_in_box
from malpy.model.rules import Rules
from malpy.publish.examples import attempts, rounds
from malpy.publish.examples.attempts import Attempt, chains, greys, guesses, late_returns, legal, replies
from malpy.publish.examples.rounds import placing, won_rounds
from malpy.publish.examples.scenes import Scene, round_from
from malpy.support.messages import message

_TRIES = 60
LEGAL, ILLEGAL, EITHER = (True,), (False,), (True, False)


class Caption(NamedTuple):
    """Where to look, which rulings the words allow, and what else they say of an attempt or a scene."""

    candidates: Callable[[Rules], Iterable[Attempt | Scene]]
    rulings: tuple[bool, ...]
    is_true_of: Callable[[Any], object] = lambda _: True


def _goes_back(attempt: Attempt) -> bool:
    return isinstance(first := attempt.moves[0], Jump) and attempt.move == first.reversed()


def _goes_on(attempt: Attempt) -> bool:
    first = attempt.moves[0]
    return isinstance(first, Jump) and attempt.origin == first.landing and not _goes_back(attempt)


def _is_a_rivals(attempt: Attempt) -> bool:
    seats = attempt.position.seats
    return attempt.token in seats and attempt.token is not seats[attempt.position.turn - 1]


def _escapes_alone(attempt: Attempt) -> bool:
    return isinstance(attempt.move, Escape) and not attempt.grey


def _has_no_way_out(attempt: Attempt) -> bool:
    return _escapes_alone(attempt) and attempt.token not in (Token.STONE, Token.GREY) and not attempt.ways_out


def _has_blue(scene: Scene) -> bool:
    return max(scene.rules.player_counts) > 2


def _crazy(colours: str) -> Callable[[Rules], Iterator[Scene]]:
    return lambda rules: placing(rules.changed(crazy=True), colours=colours)


# A name is the key of the words; after a colon it may say what tells it from another use of them.
CAPTIONS: Mapping[str, Caption] = {
    "over_a_row": Caption(legal, LEGAL, lambda a: a.row > 1),
    "over_a_row:of_one": Caption(legal, LEGAL, lambda a: a.row),
    "over_the_stone": Caption(legal, LEGAL, lambda a: Token.STONE in a.path),
    "stone_jumps": Caption(guesses, ILLEGAL, lambda a: a.token is Token.STONE and a.row),
    "into_the_row": Caption(guesses, ILLEGAL, lambda a: a.shape == "oo"),
    "over_a_free_field": Caption(guesses, ILLEGAL, lambda a: a.shape == ".o."),
    "no_step": Caption(guesses, ILLEGAL, lambda a: a.shape == "."),
    "a_step": Caption(guesses, EITHER, lambda a: a.shape == "."),
    "a_step:allowed": Caption(legal, LEGAL, lambda a: a.shape == "."),
    "step_into_the_forest": Caption(
        guesses, ILLEGAL, lambda a: _has_no_way_out(a) and a.origin in a.rules.layout.rim
    ),
    "a_chain": Caption(lambda r: chains(r, 2), EITHER),
    "a_chain:longest": Caption(lambda r: chains(r, r.chain), LEGAL),
    "a_chain:too_long": Caption(lambda r: chains(r, r.chain + 1), ILLEGAL),
    "unseen": Caption(legal, LEGAL, lambda a: a.row),
    "grey_among_unseen": Caption(legal, LEGAL, lambda a: a.token is Token.GREY and a.row),
    "a_rivals_monkey": Caption(legal, LEGAL, lambda a: _is_a_rivals(a) and a.row),
    "in_turn": Caption(replies, LEGAL, lambda a: a.row and not _goes_back(a)),
    "needless_pass": Caption(attempts.needless_passes, ILLEGAL),
    "only_the_banned_jump": Caption(attempts.forced_passes, EITHER),
    "only_the_banned_jump:passed": Caption(
        lambda r: attempts.forced_passes(r) if r.has_passing else (), LEGAL
    ),
    "straight_back": Caption(replies, EITHER, _goes_back),
    "same_monkey_again": Caption(replies, EITHER, _goes_on),
    "back_after_a_jump": Caption(late_returns, LEGAL, lambda a: isinstance(a.moves[1], Jump) and a.row),
    "back_after_an_escape": Caption(late_returns, LEGAL, lambda a: isinstance(a.moves[1], Escape) and a.row),
    "round_in_circles": Caption(attempts.circles, LEGAL),
    "to_the_forest": Caption(legal, LEGAL, lambda a: a.ways_out == ["edge"]),
    "into_a_gap": Caption(legal, LEGAL, lambda a: a.ways_out == ["gap"]),
    "no_way_out": Caption(guesses, ILLEGAL, _has_no_way_out),
    "grey_enters": Caption(legal, LEGAL, lambda a: a.grey),
    "grey_left_out": Caption(greys, ILLEGAL, _escapes_alone),
    "grey_on_vacated": Caption(greys, EITHER, lambda a: a.grey == a.origin and a.box_has_a_grey),
    "grey_on": Caption(greys, EITHER, lambda a: a.grey not in (None, a.origin) and a.box_has_a_grey),
    "grey_on:refused": Caption(greys, ILLEGAL, lambda a: a.grey and a.grey not in a.rules.grey_targets),
    "grey_from_the_box": Caption(legal, LEGAL, lambda a: a.grey),
    "no_grey_in_the_box": Caption(legal, LEGAL, lambda a: _escapes_alone(a) and not a.box_has_a_grey),
    "no_grey_follows": Caption(legal, LEGAL, _escapes_alone),
    "grey_from_an_empty_box": Caption(greys, ILLEGAL, lambda a: a.grey and not a.box_has_a_grey),
    "grey_from_an_empty_box:none": Caption(lambda r: greys(r.changed(greys=0)), ILLEGAL, lambda a: a.grey),
    "grey_jumps": Caption(legal, LEGAL, lambda a: a.token is Token.GREY and a.row),
    "grey_leaves": Caption(guesses, ILLEGAL, lambda a: a.token is Token.GREY and a.ways_out),
    "ownerless_escapes": Caption(
        lambda r: legal(r, 5), LEGAL, lambda a: a.token is Token.WHITE and a.ways_out
    ),
    "won_by_a_rival": Caption(legal, LEGAL, lambda a: _is_a_rivals(a) and a.is_last_escape),
    "won_by_the_owner": Caption(legal, LEGAL, lambda a: a.is_last_escape),
    # More players have smaller troops, and so win while the box still has a grey.
    "won_without_a_grey": Caption(
        lambda r: chain(greys(r), greys(r, max(r.player_counts))),
        EITHER,
        lambda a: not a.grey and a.box_has_a_grey and a.is_last_escape,
    ),
    "move_after_the_win": Caption(rounds.moves_after_a_win, ILLEGAL),
    "troops_of": Caption(lambda r: placing(r, min(3, max(r.player_counts))), LEGAL),
    "troops_of:two": Caption(placing, LEGAL),
    "troops_of:most": Caption(lambda r: placing(r, max(r.player_counts)), LEGAL),
    "stray_colour": Caption(lambda r: placing(r, colours="b"), ILLEGAL, _has_blue),
    "ownerless_last": Caption(lambda r: placing(r, 5), LEGAL),
    "ownerless_first": Caption(lambda r: placing(r, 5, colours="w"), ILLEGAL),
    "yellow_first": Caption(lambda r: placing(r, "yr", fields=r.start_fields[:1]), LEGAL),
    "stray_leader": Caption(lambda r: placing(r, "rb", colours=""), ILLEGAL, _has_blue),
    "by_turns": Caption(placing, LEGAL),
    "placed_unseen": Caption(placing, LEGAL),
    "placed_on": Caption(rounds.off_start, EITHER),
    "on_a_taken_field": Caption(lambda r: placing(r, fields=r.start_fields[:1] * 2), ILLEGAL),
    "received_monkey": Caption(lambda r: placing(r, colours="y"), EITHER),
    "received_monkey:crazy": Caption(_crazy("y"), LEGAL),
    "second_received": Caption(_crazy("yry"), ILLEGAL, lambda s: s.rules.troop(2) > 1),
    "given_away": Caption(_crazy("r"), ILLEGAL, lambda s: s.rules.troop(2) == 1),
    "one_round_won": Caption(lambda r: won_rounds(r, 1), LEGAL),
    "match_won": Caption(lambda r: won_rounds(r, r.bananas), LEGAL, lambda s: s.ruling.match.champion()),
    "round_after_the_match": Caption(rounds.round_after_the_match, ILLEGAL),
    "second_round": Caption(lambda r: won_rounds(r, 1, round_from(None)), LEGAL),
    "colours_changed": Caption(
        lambda r: won_rounds(r, 1, round_from((Token.RED, Token.BLUE))), ILLEGAL, _has_blue
    ),
    "crazy_second_round": Caption(rounds.crazy_second_round, LEGAL),
    "crazy_after_a_stuck_round": Caption(rounds.crazy_after_a_stuck_round, LEGAL),
}
_FACE_DOWN = ("unseen", "grey_among_unseen", "placed_unseen")


def captioned(name: str, rules: Rules, among: Iterable[Attempt | Scene] | None = None) -> Iterator[Scene]:
    """The first few scenes of which this caption is true, the best first."""
    caption = CAPTIONS[name]
    fitting = filter(caption.is_true_of, caption.candidates(rules) if among is None else among)
    for each in islice(fitting, _TRIES):
        scene = each.scene() if isinstance(each, Attempt) else each
        if (not scene.broken_rule) in caption.rulings and scene.ruling.is_played_out:
            said = message(f"example.{name.partition(':')[0]}", **_facts(scene))
            yield replace(scene, caption=said, face_down=name in _FACE_DOWN)


def _facts(scene: Scene) -> dict[str, object]:
    """What a caption may mention, chiefly of the scene's last step."""
    if not (tried := [frame for frame in scene.frames if frame.step]):
        return {}
    rules, step, position = scene.rules, tried[-1].step, tried[-1].match.position
    facts: dict[str, object] = {
        "players": position.players,
        "troop": rules.troop(position.players),
        "monkeys": rules.monkeys_placed(position.players),
        "bananas": rules.bananas,
        "starter": position.seats[0].label,
        "mover": position.seats[position.turn - 1].label,
        "winner": next((frame.match.winner.label for frame in scene.frames if frame.match.winner), None),
        "first": tried[0].step,
        "last": position.last,
        "left": greys_in_box(scene.frames[-1].match.position.board, rules),
    }
    if isinstance(step, Place):
        facts |= {"field": step.field, "owner": step.colour.label}
    elif isinstance(step, Jump | Escape):
        facts |= {"origin": step.origin, "owner": position.board[step.origin].label}
        facts["field"] = step.grey if isinstance(step, Escape) else step.landing
        facts["jumps"] = len(step.jumps())
        facts["row"] = isinstance(step, Jump) and step.origin.steps_to(step.landing) - 1
    return facts
