"""Which jumps a position offers, and which of them the rules bar."""

from collections.abc import Iterator

from malpy.model.board import Token
from malpy.model.enforcement import enforces
from malpy.model.field import DIRECTIONS, Direction, Field
from malpy.model.move import Escape, Jump
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.errors import Reason
from malpy.support.messages import message


@enforces("jump")
def landing(position: Position, origin: Field, direction: Direction) -> Field | None:
    """Where a jump from `origin` comes down: just past the row, on the board or in the forest."""
    row_length = 0
    field = origin.step(direction)
    while position.is_occupied(field):
        row_length += 1
        field = field.step(direction)
    return field if row_length > 0 else None


@enforces("jump", "escape")
def jumps_from(position: Position, origin: Field) -> list[Jump | Escape]:
    """The jumps that the rows around `origin` offer. Every way into the forest is one and the same escape."""
    landings = [landing(position, origin, direction) for direction in DIRECTIONS]
    found: list[Jump | Escape] = [Jump(origin, field) for field in landings if field and not field.in_forest]
    if any(field and field.in_forest for field in landings):
        found.append(Escape(origin))
    return found


@enforces("any-monkey", "stone")
def jumpers(position: Position) -> list[Field]:
    """Whoever is to move may pick any token but the stone."""
    return sorted(field for field, token in position.board.items() if token is not Token.STONE)


def offered_jumps(position: Position) -> Iterator[Jump | Escape]:
    """Every jump that the rows offer, barred or not. An escape comes without its grey."""
    for origin in jumpers(position):
        yield from jumps_from(position, origin)


@enforces("grey-stays")
def is_grey_leaving(position: Position, jump: Jump | Escape) -> bool:
    return isinstance(jump, Escape) and position.board[jump.origin] is Token.GREY


@enforces("no-undo")
def ban(position: Position, rules: Rules) -> Jump | Field | None:
    """What the last move forbids: one jump, every jump from one field, or nothing."""
    if not isinstance(position.last, Jump) or not rules.bans_return:
        return None
    if rules.bans_jumper:
        return position.last.landing
    return position.last.reversed()


@enforces("no-undo")
def is_banned(position: Position, jump: Jump | Escape, rules: Rules) -> bool:
    return ban(position, rules) in (jump, jump.origin)


def bar(position: Position, jump: Jump | Escape, rules: Rules) -> Reason | None:
    """Why an offered jump may not be made, if so."""
    if is_grey_leaving(position, jump):
        return Reason("grey-stays", message("illegal.grey_leaves", field=jump.origin))
    if is_banned(position, jump, rules):
        key = "illegal.same_monkey" if rules.bans_jumper else "illegal.undo"
        return Reason("no-undo", message(key, field=jump.origin, last=position.last))
    return None
