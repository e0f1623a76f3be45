"""The jumps of a position, each with its arrow, and the reason why any other token cannot move."""

from collections.abc import Callable, Sequence

from malpy.deduction.face_down_round import FaceDownRound
from malpy.deduction.hidden_colours import colourings
from malpy.diagrams.arrows import arrows_svg, barred_svg, way_out
from malpy.model.board import Token
from malpy.model.field import Field
from malpy.model.move import Escape, Jump
from malpy.model.moving import grey_fields
from malpy.model.position import Pattern, Position
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.page.notes import assumptions, position_from, warnings
from malpy.page.reasons import reason_json
from malpy.page.table import spot
from malpy.rulings.moves import Moves, moves
from malpy.support.errors import Reason
from malpy.support.messages import Language, Message, message


def moves_json(pattern: Pattern, rules: Rules, lang: Language) -> dict[str, object]:
    found = moves(position_from(pattern, rules), rules)
    playing = found.state is State.PLAYING
    warned = warnings(pattern, found.position.players, rules, draw_decides=bool(found.dead) or not playing)
    over = found.summary() if not playing else None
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
        "idle": idle_json(found.position, found.jumps, found.barred, over, lang),
        **jumps_json(found.position, found.jumps, found.barred, lambda e: _grey_choice(found, e, lang), lang),
    }


def jumps_json(
    position: Position,
    jumps: Sequence[Jump | Escape],
    barred: Sequence[tuple[Jump | Escape, Reason]],
    choices: Callable[[Escape], dict[str, object]],
    lang: Language,
) -> dict[str, object]:
    """`choices` gives what must still be chosen after an escape."""
    pattern = position.pattern()
    return {
        "jumps": [
            {
                **_placed(pattern, jump),
                "arrow": arrows_svg(pattern, [jump]),
                **(choices(jump) if isinstance(jump, Escape) else {}),
            }
            for jump in sorted(jumps, key=_reading_order)
        ],
        "barred": [
            {**_placed(pattern, jump), "arrow": barred_svg(pattern, [jump]), **reason_json(reason, lang)}
            for jump, reason in barred
        ],
    }


def idle_json(
    position: Position,
    jumps: Sequence[Jump | Escape],
    barred: Sequence[tuple[Jump | Escape, Reason]],
    over: Message | None,
    lang: Language,
) -> dict[str, object]:
    """What to say on a tap at a token with no legal jump, or at an empty field. `over` tells the ending."""
    bars = {jump.origin: reason.message for jump, reason in barred}

    def idle(field: Field) -> dict[str, object]:
        is_monkey = position.board[field] is not Token.STONE
        usual = message("page.no_jump", field=field) if is_monkey else message("illegal.stone_moves")
        return {"text": (bars.get(field) or over or usual).text(lang), "monkey": is_monkey}

    jumpers = {jump.origin for jump in jumps}
    return {
        **{str(field): idle(field) for field in position.board if field not in jumpers},
        "empty": {"text": (over or message("page.no_monkey")).text(lang), "monkey": False},
    }


def grey_prompt(origin: Field, greys: Sequence[Field], lang: Language) -> dict[str, object]:
    return {
        "greys": [str(field) for field in sorted(greys)],
        "prompt": message("page.place_grey", field=origin).text(lang),
    }


def _reading_order(jump: Jump | Escape) -> tuple[object, ...]:
    return (jump.origin, False, jump.landing) if isinstance(jump, Jump) else (jump.origin, True)


def _headline(found: Moves) -> Message:
    if found.winner:
        return message("page.winner", colour=found.winner.label)
    if FaceDownRound.resume(found.rules, found.position).is_no_ending:
        return message("page.no_winner")
    if found.state is not State.PLAYING:
        return message(f"page.{found.state}")
    if not found.jumps:
        return message("page.must_pass")
    return message("page.dead") if found.dead else message("page.jump_count", count=len(found.jumps))


def _notes(pattern: Pattern, found: Moves) -> list[Message]:
    notes = []
    if found.state is State.PLAYING:
        notes.append(message({True: "moves.dead", False: "page.alive", None: "page.maybe_dead"}[found.dead]))
    return [*notes, *assumptions(pattern, found.position)]


def _placed(pattern: Pattern, jump: Jump | Escape) -> dict[str, object]:
    landing = jump.landing if isinstance(jump, Jump) else way_out(pattern, jump.origin)
    return {"move": str(jump), "origin": str(jump.origin), "landing": str(landing), **spot(landing)}


def _grey_choice(found: Moves, escape: Escape, lang: Language) -> dict[str, object]:
    """Face-down, one escape may both bring a grey and, if it wins, bring none: the players will know."""
    candidates = colourings(found.position, found.rules, origin=escape.origin)
    choices = [grey_fields(coloured, escape.origin, found.rules) for coloured in candidates]
    return {**grey_prompt(escape.origin, list(set().union(*choices)), lang), "may_bring_none": [] in choices}
