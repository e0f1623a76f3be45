"""What counting and a certificate's closures say of every position that play reaches, as circuits."""

from malpy.checker.backwards import Unreachable
from malpy.conditions.logic import Truth, are_equal, at_most, count, has_any, is_within, truth
from malpy.deduction.counting import allowed_totals, colour_bounds
from malpy.deduction.regions import regions
from malpy.model.board import Board, Token
from malpy.model.field import bits_of
from malpy.model.position import Pattern, Position
from malpy.smt.circuits import alike, every, has, some
from malpy.smt.positions import SymbolicPosition


def counted(position: SymbolicPosition, pattern: Pattern, start: Position | None) -> Truth:
    """That the numbers of tokens are among those that counting allows for the pattern."""
    rules, seats = position.rules, position.seats
    monkeys, greys = position.words.monkeys, position.holding(Token.GREY)
    numbers = count(monkeys), count(greys), count(position.moment.taken) - len(rules.layout.stones)
    totals = some(
        every(map(are_equal, numbers, (each.monkeys, each.greys, each.monkeys + each.greys)))
        & alike(position.has_empty_troop, truth(each.won))
        for each in allowed_totals(pattern, seats, rules, start)
    )
    bounds = colour_bounds(pattern, seats, None, rules, start)
    limits = [at_most(count(position.holding(colour)), most) for colour, (_, most) in bounds.items()]
    for region in regions(rules, start):
        inside = bits_of(region.fields)
        limits += [
            at_most(count(monkeys & inside), region.most_monkeys),
            at_most(count(greys & inside), region.most_greys),
        ]
    return every([totals, *limits])


def is_outside_closed_fields(position, unreachable: Unreachable) -> Truth:
    first, grid = unreachable.starts.totals, unreachable.grid
    tokens = position.moment.taken & ~position.holding(Token.STONE)

    def mask(inside):
        return bits_of(f for f, p in grid.place.items() if p & inside)

    has_escaped = at_most(count(position.words.monkeys), first.monkeys - 1)
    has_new_grey = ~at_most(count(position.holding(Token.GREY)), first.greys)
    return every(
        [
            *(has_escaped | has_any(tokens & ~mask(i)) for i in unreachable.never_within),
            *(has_new_grey | is_within(tokens, mask(i)) for i in unreachable.never_outside),
        ]
    )


class Boards:
    def __init__(self, position: SymbolicPosition) -> None:
        self.position = position

    def shows(self, board: Board, shown) -> Truth:
        position = self.position
        hidden = position.words.monkeys
        for colour in shown:
            hidden = hidden & ~position.holding(colour)
        return every(
            has(
                position.moment.free
                if f not in board
                else hidden
                if board[f] is Token.FACE_DOWN
                else position.holding(board[f]),
                f.bit,
            )
            for f in board.outline.fields
        )
