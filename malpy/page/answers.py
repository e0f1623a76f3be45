"""The two questions that the page asks about a board, answered with sentences and pictures."""

from malpy import specification
from malpy.deduction.hidden_colours import colourings
from malpy.diagrams.arrows import arrows_svg, barred_svg, way_out
from malpy.diagrams.board import board_svg
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.moving import grey_fields
from malpy.model.position import Pattern, Position
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.page.reasons import reason_svg
from malpy.page.table import spot
from malpy.reach.possible import possible
from malpy.records.game import Game
from malpy.rulings.moves import Moves, moves
from malpy.support.errors import Reason
from malpy.support.messages import Language, Message, message


def moves_json(pattern: Pattern, rules: Rules, lang: Language) -> dict[str, object]:
    found = moves(pattern, rules)
    playing = found.state is State.PLAYING
    return {
        "position": str(pattern),
        "rules": rules.to_json(),
        "state": found.state,
        "dead": found.dead,
        "headline": _headline(found).text(lang),
        "summary": found.summary().text(lang),
        "notes": [note.text(lang) for note in _notes(pattern, found)],
        "jumps": [_legal(found, jump, lang) for jump in sorted(found.jumps, key=_reading_order)],
        "may_pass": playing and not found.jumps,
        "barred": [
            {**_placed(pattern, jump), "arrow": barred_svg(pattern, [jump]), **_reason(reason, lang)}
            for jump, reason in found.barred
        ],
    }


def possible_json(pattern: Pattern, rules: Rules, lang: Language, timeout: float) -> dict[str, object]:
    answer = possible(pattern, rules, timeout=timeout)
    return {
        "position": str(pattern),
        "rules": rules.to_json(),
        "verdict": answer.verdict,
        "headline": message(f"page.{answer.verdict}").text(lang),
        "summary": answer.summary().text(lang),
        "reasons": [_reason(reason, lang) for reason in answer.reasons],
        "svg": reason_svg(answer, lang),
        "game": answer.game and answer.game.to_json(),
        "steps": _steps(answer.game, lang) if answer.game else [],
    }


def _reading_order(jump: Jump | Escape) -> tuple[object, ...]:
    return (jump.origin, False, jump.landing) if isinstance(jump, Jump) else (jump.origin, True)


def _headline(found: Moves) -> Message:
    if found.state is not State.PLAYING:
        return message(f"page.{found.state}")
    return message("page.dead") if found.dead else message("page.jump_count", count=len(found.jumps))


def _notes(pattern: Pattern, found: Moves) -> list[Message]:
    notes = []
    if found.state is State.PLAYING:
        notes.append(message({True: "moves.dead", False: "page.alive", None: "page.maybe_dead"}[found.dead]))
    assumptions = [
        (pattern.seats, message("page.player_count", count=found.position.players)),
        (pattern.turn, message("page.assumed_turn")),
        (pattern.last, message("page.assumed_last")),
    ]
    if assumed := tuple(said for given, said in assumptions if given is None):
        notes.append(message("page.assumed", assumed=assumed))
    return notes


def _placed(pattern: Pattern, jump: Jump | Escape) -> dict[str, object]:
    landing = jump.landing if isinstance(jump, Jump) else way_out(pattern, jump.origin)
    return {"move": str(jump), "origin": str(jump.origin), "landing": str(landing), **spot(landing)}


def _legal(found: Moves, jump: Jump | Escape, lang: Language) -> dict[str, object]:
    pattern = found.position.pattern()
    data = {**_placed(pattern, jump), "arrow": arrows_svg(pattern, [jump])}
    return data | _grey_choice(found.position, jump, found.rules, lang) if isinstance(jump, Escape) else data


def _grey_choice(position: Position, escape: Escape, rules: Rules, lang: Language) -> dict[str, object]:
    """Face-down, one escape may both bring a grey and, if it wins, bring none: the players will know."""
    candidates = colourings(position, rules, origin=escape.origin)
    choices = [grey_fields(coloured, escape.origin, rules) for coloured in candidates]
    return {
        "greys": [str(field) for field in sorted(set().union(*choices))],
        "may_bring_none": [] in choices,
        "prompt": message("page.place_grey", field=escape.origin).text(lang),
    }


def _reason(reason: Reason, lang: Language) -> dict[str, str]:
    title = specification.rule(reason.rule).title[lang]
    return {**reason.to_json(lang), "title": message("page.rule", title=title).text(lang)}


def _steps(game: Game, lang: Language) -> list[dict[str, str]]:
    """Each position with the move about to be made from it, then the last position alone."""
    *before, end = game.positions()
    total = len(game.moves)
    steps: list[tuple[Position, tuple[Move, ...], Message]] = [
        (position, (move,), message("page.step", number=number, total=total, move=_told(position, move)))
        for number, (position, move) in enumerate(zip(before, game.moves, strict=True), 1)
    ]
    steps.append((end, (), message("page.step_end" if total else "page.step_set_up", total=total)))
    return [
        {
            "position": str(position),
            "caption": caption.text(lang),
            "svg": board_svg(position, game.rules, arrows=arrows, lang=lang),
        }
        for position, arrows, caption in steps
    ]


def _told(position: Position, move: Move) -> Message:
    seat = position.turn
    if isinstance(move, Pass):
        return message("page.told_pass", seat=seat)
    if isinstance(move, Jump):
        return message("page.told_jump", seat=seat, origin=move.origin, landing=move.landing)
    key = "page.told_escape" if move.grey is None else "page.told_escape_and_grey"
    return message(key, seat=seat, origin=move.origin, grey=move.grey)
