"""What a picture needs to know of the rules. The model is asked, so pictures follow any clause."""

from malpy.board.field import Field
from malpy.model import moving
from malpy.model.move import Jump
from malpy.model.position import Last, Pattern, Position, usual_seats
from malpy.model.referee import BAN
from malpy.model.rows import rows_from
from malpy.model.rules import Rules


def position_shown(pattern: Pattern, rules: Rules) -> Position:
    """With any seats that fit, since a picture is drawn of a pattern too."""
    seats = pattern.seats or usual_seats(max(rules.player_counts[0], pattern.turn or 1))
    return Position(pattern.board, seats, pattern.turn_under(seats) or 1, pattern.last or Last.NONE)


def banned(position: Position, rules: Rules) -> Jump | Field | None:
    """The monkey that has just jumped, if the ban bars its every move; or else its way back, if barred."""
    last = position.last
    if not isinstance(last, Jump):
        return None
    referee, ban = moving.referee_of(position, rules), [each for each in rules.forbid if each.rule == BAN]
    rows = rows_from(position.board.outline, last.landing.bit, with_steps=True)
    barred = [row for row in rows if referee.bars(row, ban)]
    if barred == rows and not all(row.landing == last.origin.bit for row in rows):
        return last.landing
    return last.reversed() if any(row.landing == last.origin.bit for row in barred) else None
