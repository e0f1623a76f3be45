"""What an answer about the reader's position must add: what is odd about it, and what was assumed."""

from dataclasses import replace

from malpy.board.tokens import Token
from malpy.deduction.notes import board_notes, position_notes
from malpy.model.position import Pattern, Position, usual_seats
from malpy.model.rules import Rules
from malpy.notation.given import as_position
from malpy.support.errors import InputError
from malpy.support.messages import Language, Message, message


def position_from(pattern: Pattern, rules: Rules) -> Position:
    """With the missing words assumed."""
    if pattern.open_fields:
        raise InputError(message("page.open_fields"))
    rules.require_colours(pattern.board)
    return as_position(pattern, rules)


def warnings(pattern: Pattern, players: int, rules: Rules, *, draw_decides: bool) -> list[Message]:
    """The notes that the commands give, but for those that `assumptions` is enough to cover."""
    counted = replace(pattern, seats=pattern.seats or usual_seats(players))
    covered = () if draw_decides else ("moves.assumed_draw", "moves.assumed_ownerless")
    return [note for note in position_notes(counted, rules) if note.key not in covered]


def assumptions(pattern: Pattern, position: Position) -> list[Message]:
    """One sentence on the words that were left out, if any was."""
    order = tuple(colour.label for colour in position.seats)
    words = [
        (pattern.seats, message("page.player_count", count=position.players)),
        (pattern.seats_given or None, message("page.assumed_draw", order=order)),
        (pattern.turn or pattern.mover, message("page.assumed_turn")),
        (pattern.last, message("page.assumed_last")),
    ]
    assumed = tuple(said for given, said in words if given is None)
    return [message("page.assumed", assumed=assumed)] if assumed else []


def start_notes_json(start: Pattern, rules: Rules, lang: Language) -> dict[str, object]:
    """For an answer about play that begins at this position. It assumes none of the words left out."""
    position = position_from(start, rules)
    notes = colouring_notes(position)
    if not (start.seats_given and start.turn):
        notes.append(message("page.any_words"))
    return {
        "warnings": [each.text(lang) for each in board_notes(start, position.seats, rules)],
        "notes": [note.text(lang) for note in notes],
    }


def colouring_notes(start: Position) -> list[Message]:
    return [message("page.some_colouring")] if start.board.count(Token.FACE_DOWN) else []
