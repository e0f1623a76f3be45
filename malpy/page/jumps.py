"""The ruling on the position that is on the page: its jumps, or how the round has ended."""

from malpy.deduction.face_down_round import FaceDownRound
from malpy.model.match import Match
from malpy.model.position import Pattern
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.page.notes import assumptions, position_from, warnings
from malpy.page.offers import Tapping
from malpy.refereeing.moves import Moves, moves
from malpy.support.messages import Language, Message, message


def moves_json(pattern: Pattern, rules: Rules, lang: Language) -> dict[str, object]:
    found = moves(position_from(pattern, rules), rules)
    playing = found.state is State.PLAYING
    warned = warnings(pattern, found.position.players, rules, draw_decides=bool(found.dead) or not playing)
    over = found.summary() if not playing else None
    tapping = Tapping(Match(rules, FaceDownRound.resume(rules, found.position)), False, lang)
    return {
        "position": str(pattern),
        "rules": rules.to_json(),
        "state": found.state,
        "winner": found.winner,
        "dead": found.dead,
        "outcome": "doubtful" if warned else "dead" if found.dead else found.state,
        "headline": _headline(found).text(lang),
        "summary": found.summary().text(lang),
        "warnings": [warning.text(lang) for warning in warned],
        "notes": [note.text(lang) for note in _notes(pattern, found)],
        "may_pass": playing and not found.jumps,
        **tapping.to_json(dict.fromkeys(found.jumps) | dict(found.barred), over),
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


def _notes(pattern: Pattern, found: Moves) -> list[Message]:
    notes = []
    if found.state is State.PLAYING:
        notes.append(message({True: "moves.dead", False: "page.alive", None: "page.maybe_dead"}[found.dead]))
    return [*notes, *assumptions(pattern, found.position)]
