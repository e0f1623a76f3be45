"""Going: these know only the printed rules. Use `moving.first_jumps` and `moving.last_ends_read`."""

from collections.abc import Iterator

from malpy.model import moving
from malpy.model.board import Token
from malpy.model.field import DIRECTIONS, Direction, Field
from malpy.model.move import Escape, Jump
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.errors import Reason


def landing(position: Position, origin: Field, direction: Direction) -> Field | None:
    row_length = 0
    field = origin.step(direction)
    while position.is_occupied(field):
        row_length += 1
        field = field.step(direction)
    return field if row_length > 0 else None


def jumps_from(position: Position, origin: Field) -> list[Jump | Escape]:
    landings = [landing(position, origin, direction) for direction in DIRECTIONS]
    found: list[Jump | Escape] = [Jump(origin, field) for field in landings if field and not field.in_forest]
    if any(field and field.in_forest for field in landings):
        found.append(Escape(origin))
    return found


def jumpers(position: Position) -> list[Field]:
    return sorted(field for field, token in position.board.items() if token is not Token.STONE)


def offered_jumps(position: Position) -> Iterator[Jump | Escape]:
    for origin in jumpers(position):
        yield from jumps_from(position, origin)


def is_grey_leaving(position: Position, jump: Jump | Escape) -> bool:
    return isinstance(jump, Escape) and position.board[jump.origin] is Token.GREY


def ban(position: Position, rules: Rules) -> Jump | Field | None:
    if not isinstance(position.last, Jump) or not rules.bans_return:
        return None
    return position.last.landing if rules.bans_jumper else position.last.reversed()


def is_banned(position: Position, jump: Jump | Escape, rules: Rules) -> bool:
    return ban(position, rules) in (jump, jump.origin)


def bar(position: Position, jump: Jump | Escape, rules: Rules) -> Reason | None:
    return moving.first_jumps(position, rules).get(jump)
