"""Counts of colours among monkeys that lie face down."""

from collections.abc import Mapping

from malpy.board.tokens import Token
from malpy.model.position import Position

Bounds = Mapping[Token, tuple[int, int]]


def lacks_a_troop(position: Position) -> bool:
    """Whether some player is known to have no monkey on the board."""
    standing = position.board.sets.keys()
    return Token.FACE_DOWN not in standing and not standing >= set(position.seats)


def share_out(total: int, bounds: Bounds) -> list[Token] | None:
    """`total` colours, each between its fewest and its most; None if that cannot be done."""
    if any(fewest > most for fewest, most in bounds.values()):
        return None
    needed = [colour for colour, (fewest, _) in bounds.items() for _ in range(fewest)]
    spare = [colour for colour, (fewest, most) in bounds.items() for _ in range(most - fewest)]
    return (needed + spare)[:total] if len(needed) <= total <= len(needed) + len(spare) else None
