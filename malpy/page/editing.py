"""The changes that a reader makes to a position. Nothing here searches."""

from dataclasses import replace
from itertools import cycle

from malpy.board.tokens import COLOURS, Token
from malpy.deduction.face_down_round import FaceDownRound
from malpy.diagrams.tokens import OPEN
from malpy.model.match import Match
from malpy.model.move import Move
from malpy.model.position import Pattern, usual_seats
from malpy.model.rules import Rules
from malpy.page.notes import position_from
from malpy.support.arguments import as_choice
from malpy.support.errors import InputError
from malpy.support.messages import message

EMPTY = "."
PALETTE = (Token.FACE_DOWN, Token.GREY, *COLOURS, OPEN, EMPTY)


def empty_table(rules: Rules) -> Pattern:
    return Pattern(rules.layout.bare_board())


def first_table(rules: Rules, players: int | None = None) -> Pattern:
    """A set-up as it looks from above; but with colours, if the rules cannot be refereed without."""
    seats = usual_seats(players or rules.player_counts[0])
    taken = rules.start_fields[: rules.monkeys_placed(len(seats))]
    monkeys = cycle(rules.colours(seats) if rules.needs_colours else [Token.FACE_DOWN])
    return Pattern(rules.layout.bare_board().put_all(dict(zip(taken, monkeys, strict=False))))


def tapped(pattern: Pattern, name: str, sign: str, rules: Rules) -> Pattern:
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


def filled(pattern: Pattern, how: str, rules: Rules) -> Pattern:
    """Change many fields at once. The same people still sit at the table."""
    if as_choice("fill", how, ("first", "empty", "open", "closed")) == "open":
        return replace(pattern, open_fields=frozenset(pattern.board.free_fields()))
    if how == "closed":
        return replace(pattern, open_fields=frozenset())
    fresh = first_table(rules, pattern.players) if how == "first" else empty_table(rules)
    return replace(fresh, seats=pattern.seats, seats_given=pattern.seats_given)


def played(pattern: Pattern, move: Move, rules: Rules) -> Pattern:
    """A draw of the leaders that was only assumed is not written down, or a later no would rest on it."""
    following = match_at(pattern, rules).play(move).position
    seats = pattern.seats or usual_seats(following.players)
    if pattern.mover:
        return Pattern(following.board, seats, last=following.last, mover=following.seats[following.turn - 1])
    return Pattern(following.board, seats, following.turn, following.last, seats_given=pattern.seats_given)


def match_at(pattern: Pattern, rules: Rules) -> Match:
    return Match(rules, FaceDownRound.resume(rules, position_from(pattern, rules)))
