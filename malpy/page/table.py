"""The board on the page: changing it, and all that is needed to show it. Nothing here searches."""

from dataclasses import replace

from malpy.deduction.hidden_colours import FaceDownRound
from malpy.diagrams.board import board_svg
from malpy.diagrams.description import sign_name
from malpy.diagrams.geometry import FIELD_WIDTH, frame, point
from malpy.diagrams.tokens import OPEN
from malpy.model.board import COLOURS, Board, Token, bare_board
from malpy.model.field import Field, centre, field_named, fields
from malpy.model.jumping import offered_jumps
from malpy.model.move import Jump
from malpy.model.position import Last, Pattern, Position, usual_seats
from malpy.model.rules import Rules
from malpy.notation.given import as_move, as_position
from malpy.notation.words import Words
from malpy.support.arguments import as_choice
from malpy.support.errors import InputError
from malpy.support.messages import Language, Message, message

PALETTE = (Token.FACE_DOWN, Token.GREY, *COLOURS, OPEN, ".")
WORDS = ("players", "turn", "last")


def empty_table(rules: Rules) -> Pattern:
    return Pattern(bare_board(rules.radius))


def first_table(rules: Rules) -> Pattern:
    """A set-up as it looks from above."""
    taken = rules.start_fields[: rules.monkeys_placed(rules.player_counts[0])]
    return Pattern(Board(rules.radius, {**bare_board(rules.radius), **dict.fromkeys(taken, Token.FACE_DOWN)}))


def tapped(pattern: Pattern, name: str, sign: str) -> Pattern:
    """Put the sign on the field, or take it off if it is there already."""
    radius = pattern.board.radius
    field, sign = field_named(name, radius), as_choice("sign", sign, PALETTE)
    if field == centre(radius):
        if pattern.sign(field) == Token.STONE:
            raise InputError(message("faults.stone", field=field))
        sign = Token.STONE  # only a pasted board can lack it
    elif pattern.sign(field) == sign:
        sign = "."
    board = pattern.board.lift(field) if field in pattern.board else pattern.board
    return replace(
        pattern,
        board=board if sign in (".", OPEN) else board.put(field, Token(sign)),
        open_fields=pattern.open_fields | {field} if sign == OPEN else pattern.open_fields - {field},
    )


def reworded(pattern: Pattern, name: str, value: str) -> Pattern:
    """Set one word; an empty value makes it unknown."""
    name, words = as_choice("word", name, WORDS), Words(pattern.board.radius)
    if name == "turn" and pattern.seats:
        words.players = len(pattern.seats)
    if value:
        words.add(name, value)
    if name == "last":
        return replace(pattern, last=words.last)
    if name == "turn":
        return replace(pattern, turn=words.turn)
    if words.players is None:
        return replace(pattern, seats=None)
    turn = pattern.turn if (pattern.turn or 1) <= words.players else None
    return replace(pattern, seats=usual_seats(words.players), turn=turn)


def played(pattern: Pattern, move: str, rules: Rules) -> Pattern:
    now = FaceDownRound.resume(rules, as_position(pattern, rules))
    return now.play(as_move(move, rules)).position.pattern()


def spot(field: Field) -> dict[str, float]:
    """Where a field's centre is, in per cent of the diagram."""
    box, at = frame(field.radius), point(field)
    x, y = (at.real - box.left) / box.width, (at.imag - box.top) / box.height
    return {"x": round(100 * x, 2), "y": round(100 * y, 2)}


def table_json(pattern: Pattern, rules: Rules, lang: Language) -> dict[str, object]:
    given = {"players": pattern.seats and len(pattern.seats), "turn": pattern.turn, "last": pattern.last}
    offered = {"players": _players(rules), "turn": _turns(pattern, rules), "last": _lasts(pattern, rules)}
    return {
        "position": str(pattern),
        "svg": board_svg(pattern, rules, start_fields=True, lang=lang),
        "field_width": round(100 * FIELD_WIDTH / frame(rules.radius).width, 2),
        "fields": [
            {"name": str(field), "holds": sign_name(pattern.sign(field)).text(lang), **spot(field)}
            for field in fields(rules.radius)
        ],
        "words": {name: _choice(given[name], offered[name], lang) for name in WORDS},
    }


def _choice(given: object, offered: dict[str, Message], lang: Language) -> dict[str, object]:
    value = "" if given is None else str(given)
    labels = {key: said.text(lang) for key, said in {"": message("page.not_known"), **offered}.items()}
    labels.setdefault(value, value)
    return {"value": value, "options": list(labels.items())}


def _players(rules: Rules) -> dict[str, Message]:
    return {str(count): message("page.player_count", count=count) for count in rules.player_counts}


def _turns(pattern: Pattern, rules: Rules) -> dict[str, Message]:
    seats = pattern.seats or usual_seats(max(rules.player_counts))
    return {str(n): message("page.seat", seat=n, colour=colour.label) for n, colour in enumerate(seats, 1)}


def _lasts(pattern: Pattern, rules: Rules) -> dict[str, Message]:
    """A jump can have been the last only if the board offers its reverse."""
    kinds = [last for last in Last if last is not Last.PASS or rules.stuck == "pass"]
    offered = offered_jumps(Position(pattern.board, usual_seats(2)))
    jumps = sorted(str(jump.reversed()) for jump in offered if isinstance(jump, Jump))
    return {
        **{str(last): message(f"page.last_{last}") for last in kinds},
        **{jump: message("page.last_jump", jump=jump) for jump in jumps},
    }
