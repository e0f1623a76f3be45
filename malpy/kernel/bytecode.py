"""Clauses as programs for a small stack machine, so that compiled code need never be made for new rules.

Every value is a wide word: a set has a bit for each field, a number is itself, and a truth is 1 or 0.
A program is an array of wide words too, with an operation and its argument in each row.
"""

from collections.abc import Sequence

from malpy.board.tokens import COLOURS, Token
from malpy.conditions.condition import Clause, Decision
from malpy.conditions.term import Sort, Term
from malpy.kernel.compiling import Array, helper, large_helper
from malpy.kernel.grid import Fields, Places, WordGrid, near, single
from malpy.kernel.situations import Situation, colour_on, troop
from malpy.kernel.wide_words import as_number, as_wide, scratch, size, wide_array
from malpy.model.position import Seats
from malpy.model.rules import Rules

# Three operations push a value, the next three change the top one, and the rest join the top two.
_WORD, _CONSTANT, _TROOP, _NOT, _COUNT, _NEAR = range(6)
_AND, _OR, _WITHOUT, _EQUAL, _AT_MOST, _AT_LEAST, _ADD, _SUBTRACT, _REMAINDER, _END_IF_TRUE = range(6, 16)

# The words that depend on the situation. They lie at the bottom of the stack, in this order.
_SETS = ("origin", "over", "landing", "own", "kin", "monkeys", "grey", "free", "last_origin", "last_landing")
_WORDS = (*_SETS, "turn", "seat", "stuck")
_FIRST_FREE = len(_WORDS)
_STACK = 256  # a term holds one value for each level of its tree, and the reader allows far fewer

# What follows the operands of each sign.
_SIGNS = {
    "not": [_NOT],
    "count": [_COUNT],
    "near": [_NEAR],
    "and": [_AND],
    "&": [_AND],
    "or": [_OR],
    "|": [_OR],
    "implies": [_WITHOUT, _NOT],
    "in": [_WITHOUT, _NOT],
    "==": [_EQUAL],
    "!=": [_EQUAL, _NOT],
    "<=": [_AT_MOST],
    ">": [_AT_MOST, _NOT],
    ">=": [_AT_LEAST],
    "<": [_AT_LEAST, _NOT],
    "+": [_ADD],
    "-": [_SUBTRACT],
    "%": [_REMAINDER],
}

_Code = list[tuple[int, int]]


def colours_in_order(seats: Seats) -> tuple[Token, ...]:
    """Compiled code knows each by its index here."""
    return tuple(dict.fromkeys((*seats, *COLOURS, Token.FACE_DOWN)))


def program(clauses: Sequence[Clause], rules: Rules, seats: Seats, places: Places) -> Array:
    """Whether one of these tests holds; or what these sets have in common. No clause gives no code."""

    def code_of(term: Term) -> _Code:
        if not term.operands:
            return _code_of_word(term, rules, seats, places)
        first, *later = map(code_of, term.operands)
        operations = [_WITHOUT] if (term.operator, term.sort) == ("-", Sort.SET) else _SIGNS[term.operator]
        sign = [(operation, 0) for operation in operations]
        return first + ([step for operand in later for step in operand + sign] or sign)

    code: _Code = []
    for number, clause in enumerate(clauses):
        code += code_of(clause.term)
        code += [(_AND, 0)] * (number > 0) if clause.decides is Decision.GREY_ON else [(_END_IF_TRUE, 0)]
    return wide_array(
        places.width, [(operation, value % (1 << places.width)) for operation, value in code], 2
    )


def _code_of_word(term: Term, rules: Rules, seats: Seats, places: Places) -> _Code:
    players, layout, colours = len(seats), places.layout, colours_in_order(seats)
    listed = {"board": layout.fields, "rim": layout.rim, "start": rules.start_fields, "fields": term.fields}
    match term.operator, term.token:
        case "number", _:
            return [(_CONSTANT, term.number)]
        case "players", _:
            return [(_CONSTANT, players)]
        case name, _ if name in listed:
            return [(_CONSTANT, places.bits(listed[name]))]
        case "holding", Token.STONE:
            return [(_CONSTANT, places.bits(layout.stones))]
        case "holding", Token.GREY:
            return [_word("grey")]
        case "holding", Token() as colour:
            return [(_TROOP, colours.index(colour))]
        case "taken", _:
            return [(_CONSTANT, places.bits(layout.fields)), _word("free"), (_WITHOUT, 0)]
        case "escapes", _:
            return _missing(_word("monkeys"), rules.monkeys_placed(players))
        case "escaped_own", _:
            return _missing(_word("own"), rules.troop(players))
        case "escaped", Token() as colour if colour in rules.colours(seats):
            return _missing((_TROOP, colours.index(colour)), rules.troop(players))
        case "escaped", _:
            return [(_CONSTANT, 0)]
    return [_word(term.operator)]


def _missing(monkeys: tuple[int, int], at_first: int) -> _Code:
    return [(_CONSTANT, at_first), monkeys, (_COUNT, 0), (_SUBTRACT, 0)]


def _word(name: str) -> tuple[int, int]:
    return _WORD, _WORDS.index(name)


@large_helper
def run(
    code: Array, grid: WordGrid, now: Situation, row: tuple[Fields, ...], seat: int, stuck: bool
) -> Fields:
    """`row` is the origin, the fields passed and the landing. `own` is the troop of `seat`."""
    pieces, stack = now.pieces, scratch(grid.nothing, _STACK)
    stack[0], stack[1], stack[2] = row
    stack[3] = troop(pieces, seat)
    stack[4] = pieces.greys if pieces.greys & row[0] else troop(pieces, colour_on(pieces, row[0]))
    stack[5], stack[6] = pieces.monkeys, pieces.greys
    stack[7] = grid.fields & ~(pieces.monkeys | pieces.greys | grid.stones)
    stack[8] = single(grid, now.last_origin) & grid.fields
    stack[9] = single(grid, now.last_landing) & grid.fields
    top = grid.nothing
    stack[10], stack[11], stack[12] = as_wide(top, now.turn + 1), as_wide(top, seat + 1), as_wide(top, stuck)
    height = _FIRST_FREE
    for at in range(len(code)):
        operation, argument = as_number(code[at, 0]), as_number(code[at, 1])
        if operation <= _TROOP:
            stack[height] = top
            height += 1
            if operation == _WORD:
                top = stack[argument]
            else:
                top = code[at, 1] if operation == _CONSTANT else troop(pieces, argument)
        elif operation == _NOT:
            top = as_wide(top, not top)
        elif operation == _COUNT:
            top = as_wide(top, size(top))
        elif operation == _NEAR:
            top = near(grid, top)
        elif operation == _END_IF_TRUE:
            if top:
                break
            height -= 1
        else:
            height -= 1
            top = _joined(operation, stack[height], top)
    return top


@helper
def _joined(operation: int, left: Fields, right: Fields) -> Fields:
    if operation == _AND:
        return left & right
    if operation == _OR:
        return left | right
    if operation == _WITHOUT:
        return left & ~right
    if operation == _EQUAL:
        return as_wide(left, left == right)
    one, other = as_number(left), as_number(right)
    if operation in (_AT_MOST, _AT_LEAST):
        return as_wide(left, one <= other if operation == _AT_MOST else one >= other)
    if operation == _REMAINDER:
        return as_wide(left, one % other)
    return as_wide(left, one + other if operation == _ADD else one - other)
