"""What one player can know of a match."""

from dataclasses import dataclass

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.model.enforcement import enforces
from malpy.model.match import Match
from malpy.model.placement import Placement
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.arguments import as_count


@dataclass(frozen=True)
class View:
    """`table` is what anyone sees now; `remembered` adds the colours that a perfect memory has seen."""

    rules: Rules
    seat: int
    table: Position
    remembered: Position
    placing: bool
    hand: tuple[Token, ...]
    placed_by: tuple[tuple[Field, int | None], ...]
    escaped: tuple[Token, ...]
    round_number: int
    wins: tuple[Token, ...]


@enforces("face-down")
def knows_colour(seat: int, placed_by: int | None, rules: Rules) -> bool:
    """Who placed a monkey gives its colour away, except that in the crazy variant hands are mixed."""
    return not rules.crazy or placed_by in (seat, None)


@enforces("face-down")
def view(match: Match, seat: int) -> View:
    """Seats are those of the present round: seat 1 started it."""
    stage, position = match.stage, match.position
    seat = as_count("seat", seat, 1, position.players)
    if isinstance(stage, Placement):
        placed_by = {step.field: placer for placer, step in stage.placed}
    else:
        placed_by = dict(stage.placed_by)
    table = position.board if match.rules.faces_up else position.board.face_down()
    known = {
        f: position.board[f] for f, placer in placed_by.items() if knows_colour(seat, placer, match.rules)
    }
    return View(
        rules=match.rules,
        seat=seat,
        table=Position(table, position.seats, position.turn, position.last),
        remembered=Position(table.put_all(known), position.seats, position.turn, position.last),
        placing=isinstance(stage, Placement),
        hand=stage.hands[seat - 1] if isinstance(stage, Placement) else (),
        placed_by=tuple(sorted(placed_by.items())),
        escaped=() if isinstance(stage, Placement) else stage.escaped,
        round_number=match.round_number,
        wins=match.wins,
    )
