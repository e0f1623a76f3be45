"""The changes that a reader makes to a position. Nothing here searches."""

from dataclasses import replace
from itertools import cycle

from malpy.board.tokens import COLOURS, Token
from malpy.diagrams.tokens import OPEN
from malpy.model.position import Pattern, usual_seats
from malpy.model.rules import Rules
from malpy.notation.given import as_move, as_pattern
from malpy.page.lists import reworded, words_json
from malpy.page.offers import half_made_json
from malpy.page.request import Reply, Request
from malpy.page.rulings import match_at
from malpy.page.table import board_json
from malpy.support.arguments import as_choice
from malpy.support.errors import InputError
from malpy.support.messages import Message, message

EMPTY = "."
PALETTE = (Token.FACE_DOWN, Token.GREY, *COLOURS, OPEN, EMPTY)


def edited_json(request: Request) -> Reply:
    """A `move` is whole. After a `jump` the monkey may be able to go on."""
    rules, remarks = request.rules, list[Message]()
    pattern = as_pattern(request["position"], rules, remarks.append)
    if "fill" in request:
        pattern = _filled(pattern, request["fill"], rules)
    if "field" in request:
        pattern = _tapped(pattern, request["field"], request["sign"], rules)
    if "word" in request:
        pattern = reworded(pattern, request["word"], request["value"], rules)
    half_made = {}
    if "jump" in request:
        half_made = half_made_json(match_at(pattern, rules), request["jump"], request.lang, face_down=False)
    if not half_made and ("jump" in request or "move" in request):
        pattern = _played(pattern, request["jump" if "jump" in request else "move"], rules)
    fill = "open" if set(pattern.board.free_fields()) - pattern.open_fields else "closed"
    return {
        **board_json(pattern, rules, request.lang),
        **words_json(pattern, rules),
        "fill": {"how": fill, "label": message(f"page.fill_{fill}")},
        "remarks": remarks,
        **half_made,
    }


def first_table(rules: Rules, players: int | None = None) -> Pattern:
    """A set-up as it looks from above; but with colours, if the rules cannot be refereed without."""
    seats = usual_seats(players or rules.player_counts[0])
    taken = rules.start_fields[: rules.monkeys_placed(len(seats))]
    monkeys = cycle(rules.colours(seats) if rules.needs_colours else [Token.FACE_DOWN])
    return Pattern(rules.layout.bare_board().put_all(dict(zip(taken, monkeys, strict=False))))


def _tapped(pattern: Pattern, name: str, sign: str, rules: Rules) -> Pattern:
    """Put the sign on the field, or take it off if it is there already."""
    field, sign = rules.layout.field_named(name), as_choice("sign", sign, PALETTE)
    if field in rules.layout.stones:
        if pattern.sign(field) == Token.STONE:
            raise InputError(message("page.stone_stays", field=field))
        sign = Token.STONE  # only a pasted board can lack it
    elif pattern.sign(field) == sign:
        sign = EMPTY
    board = pattern.board.lift(field) if field in pattern.board else pattern.board
    return replace(
        pattern,
        board=board if sign in (EMPTY, OPEN) else board.put(field, Token(sign)),
        open_fields=pattern.open_fields | {field} if sign == OPEN else pattern.open_fields - {field},
    )


def _filled(pattern: Pattern, how: str, rules: Rules) -> Pattern:
    """Change many fields at once. The same people still sit at the table."""
    if as_choice("fill", how, ("first", "empty", "open", "closed")) in ("open", "closed"):
        return replace(pattern, open_fields=frozenset(pattern.board.free_fields() if how == "open" else ()))
    board = first_table(rules, pattern.players).board if how == "first" else rules.layout.bare_board()
    return Pattern(board, pattern.seats, seats_given=pattern.seats_given)


def _played(pattern: Pattern, text: str, rules: Rules) -> Pattern:
    """A draw of the leaders that was only assumed is not written down, or a later no would rest on it."""
    move = as_move(text, rules)
    following = match_at(pattern, rules).play(move).position
    seats = pattern.seats or usual_seats(following.players)
    if pattern.mover:
        return Pattern(following.board, seats, last=following.last, mover=following.seats[following.turn - 1])
    return Pattern(following.board, seats, following.turn, following.last, seats_given=pattern.seats_given)
