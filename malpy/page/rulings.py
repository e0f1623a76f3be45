"""The ruling on the page's position: its jumps or how the round has ended, and what was assumed."""

from dataclasses import replace

from malpy.deduction.face_down_round import FaceDownRound
from malpy.deduction.notes import position_notes
from malpy.model.match import Match
from malpy.model.move import Jump
from malpy.model.position import Pattern, usual_seats
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.notation.given import as_position
from malpy.page.offers import Tapping
from malpy.page.request import Reply, Request
from malpy.refereeing.moves import Moves, moves
from malpy.support.errors import InputError
from malpy.support.messages import Message, message

_DEADNESS = {True: "moves.dead", False: "page.alive", None: "page.maybe_dead"}


def match_at(pattern: Pattern, rules: Rules) -> Match:
    """With the missing words assumed."""
    if pattern.open_fields:
        raise InputError(message("page.open_fields"))
    return Match(rules, FaceDownRound.resume(rules, as_position(pattern, rules)))


def moves_json(request: Request) -> Reply:
    pattern, rules = request.pattern(), request.rules
    match = match_at(pattern, rules)
    found = moves(match.position, rules)
    playing, warnings = found.state is State.PLAYING, _warnings(pattern, found)
    offered = dict.fromkeys(found.jumps) | dict(found.barred)
    return {
        "position": str(pattern),
        "rules": rules.to_json(),
        "state": found.state,
        "winner": found.winner,
        "dead": found.dead,
        "outcome": "doubtful" if warnings else "dead" if found.dead else found.state,
        "headline": _headline(found),
        "summary": found.summary(),
        "warnings": warnings,
        "notes": ([message(_DEADNESS[found.dead])] if playing else []) + _assumptions(pattern, match),
        "may_pass": playing and not found.jumps,
        **Tapping(match, request.lang).to_json(offered, None if playing else found.summary()),
    }


def _headline(found: Moves) -> Message:
    if found.winner:
        return message("page.winner", colour=found.winner.label)
    if FaceDownRound.resume(found.rules, found.position).is_no_ending:
        return message("page.no_winner")
    if found.state is not State.PLAYING:
        return message(f"page.{found.state}")
    if not found.jumps:
        return message("page.must_pass")
    key = "page.dead" if found.dead else "page.move_count" if found.rules.steps else "page.jump_count"
    return message(key, count=len(found.jumps))


def _warnings(pattern: Pattern, found: Moves) -> list[Message]:
    """The notes that the commands give. While play goes on, the draw is only one of the assumptions."""
    counted = replace(pattern, seats=pattern.seats or usual_seats(found.position.players))
    draw_decides = found.dead or found.state is not State.PLAYING
    minor = () if draw_decides else ("moves.assumed_draw", "moves.assumed_ownerless")
    return [note for note in position_notes(counted, found.rules) if note.key not in minor]


def _assumptions(pattern: Pattern, match: Match) -> list[Message]:
    """One sentence on the words that were left out, if any was."""
    in_full = words_of(match.position.pattern().seated(match.seats)) | {"last": message("page.assumed_last")}
    assumed = tuple(said for word, said in in_full.items() if word not in words_of(pattern))
    return [message("page.assumed", assumed=assumed)] if assumed else []


def words_of(pattern: Pattern) -> dict[str, Message]:
    """What the pattern says beside its board."""
    words = {}
    if pattern.players:
        words["players"] = message("page.player_count", count=pattern.players)
    if pattern.seats and pattern.seats_given:
        words["seats"] = message("page.assumed_draw", order=tuple(colour.label for colour in pattern.seats))
    if pattern.turn:
        words["turn"] = message("page.seat_to_move", seat=pattern.turn)
    if pattern.mover:
        words["mover" if pattern.turn else "turn"] = message(
            "page.colour_to_move", colour=pattern.mover.label
        )
    if last := pattern.last:
        told = last if isinstance(last, Jump) else message(f"page.last_{last}")
        words["last"] = message("page.last_move", move=told)
    return words
