"""What every answer for a given position must say about it: what was assumed, and what is odd."""

from dataclasses import replace

from malpy.board.tokens import COLOURS, Token
from malpy.deduction.counting import faults
from malpy.deduction.draws import assume, every_draw, seats_matter
from malpy.deduction.face_down_round import FaceDownRound
from malpy.model.position import Last, Pattern, Seats
from malpy.model.rules import Rules
from malpy.support.errors import Reason
from malpy.support.messages import Message, message


def position_notes(pattern: Pattern, rules: Rules) -> list[Message]:
    """For a position whose missing words `assume` fills in."""
    position = assume(pattern, rules)
    notes = [] if pattern.seats else [message("cli.assumed_players", players=position.players)]
    if pattern.mover:
        facts = {"colour": pattern.mover.label, "turn": position.turn, "seats": "".join(position.seats)}
        notes.append(message("notation.mover_assumed", **facts))
    elif not pattern.seats_given and (draw_matters(position.seats) or seats_matter(rules)):
        notes.append(assumed_draw(position.seats, rules))
    notes += board_notes(pattern, position.seats, rules)
    is_hidden = pattern.board.count(Token.FACE_DOWN) and not rules.needs_colours
    if is_hidden and not pattern.open_fields:
        notes += FaceDownRound.resume(rules, position).doubts()
    return notes


def board_notes(pattern: Pattern, seats: Seats, rules: Rules, line: int | None = None) -> list[Message]:
    """Why no game with these seats reaches the board, as far as counting shows. `line` is in a record."""
    found = plain_faults(pattern, seats, rules)
    if found and not pattern.seats_given:
        draws = every_draw(replace(pattern, seats=seats), rules)
        if fitting := next((draw for draw in draws if not plain_faults(pattern, draw, rules)), None):
            return [message("moves.other_draw", seats="".join(seats), fitting="".join(fitting))]
    if line is None:
        return [message("moves.unreachable", cause=fault.message) for fault in found]
    return [message("replay.unreachable", line=line, cause=fault.message) for fault in found]


def plain_faults(pattern: Pattern, seats: Seats, rules: Rules) -> list[Reason]:
    """`last=none` is also how a missing `last` is printed, so it is no ground for a fault."""
    return faults(replace(pattern, last=None if pattern.last is Last.NONE else pattern.last), seats, rules)


def draw_matters(seats: Seats) -> bool:
    """Whether another draw would leave another colour without a player, and so change who can win."""
    return len(seats) == len(COLOURS) - 1


def assumed_draw(seats: Seats, rules: Rules) -> Message:
    if ownerless := rules.colours(seats)[len(seats) :]:
        return message("moves.assumed_ownerless", seats="".join(seats), colour=ownerless[0].label)
    return message("moves.assumed_draw", seats="".join(seats))
