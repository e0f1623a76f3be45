"""Colourings of a position's face-down monkeys.

They matter only to the printed win. Rules that read the colours in any other way refuse face-down monkeys.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.deduction.counting import grey_counts
from malpy.model.position import Position
from malpy.model.rules import Rules

Bounds = Mapping[Token, tuple[int, int]]


def lacks_a_troop(position: Position) -> bool:
    """Whether some player is known to have no monkey on the board."""
    standing = set(position.board.values())
    return Token.FACE_DOWN not in standing and not standing.issuperset(position.seats)


def share_out(total: int, bounds: Bounds) -> list[Token] | None:
    """`total` colours, each between its fewest and its most; None if that cannot be done."""
    if any(fewest > most for fewest, most in bounds.values()):
        return None
    needed = [colour for colour, (fewest, _) in bounds.items() for _ in range(fewest)]
    spare = [colour for colour, (fewest, most) in bounds.items() for _ in range(most - fewest)]
    return (needed + spare)[:total] if len(needed) <= total <= len(needed) + len(spare) else None


def colourings(position: Position, rules: Rules, *, origin: Field | None = None) -> list[Position]:
    """A colouring of the face-down monkeys for each way in which colours could matter.

    That is who has no monkey left, and whether the monkey on `origin` is its owner's last. Where the greys
    show whether the round is won, that is heeded; on a board that fits no count the round is taken to go on.
    """
    if not position.board.count(Token.FACE_DOWN):
        return [position]
    rules.require_colours(position.board)
    escapes = rules.monkeys_placed(position.players) - len(position.board.monkeys())
    fitting, going_on = [], []
    for coloured in _representatives(position, rules, origin):
        won = lacks_a_troop(coloured)
        if position.board.count(Token.GREY) in grey_counts(escapes, won, position.players, rules):
            fitting.append(coloured)
        if not won:
            going_on.append(coloured)
    return fitting or going_on or [position]


def _representatives(position: Position, rules: Rules, origin: Field | None) -> Iterator[Position]:
    board, troop = position.board, rules.troop(position.players)
    hidden = sorted(board.fields_of(Token.FACE_DOWN), key=lambda field: field != origin)
    bounds = {
        colour: (
            int(colour in position.seats and not board.count(colour)),
            max(0, troop - board.count(colour)),
        )
        for colour in rules.colours(position.seats)
    }
    for focus, (_, room) in bounds.items():
        for share in ((0, 0), (1, min(1, room)), (2, room)):
            if colours := share_out(len(hidden), {**bounds, focus: share}):
                colours.sort(key=lambda colour: colour is not focus)
                yield replace(position, board=board.put_all(dict(zip(hidden, colours, strict=True))))
