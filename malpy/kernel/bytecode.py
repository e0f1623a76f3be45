"""Clauses as programs for a small stack machine, so that compiled code need never be made for new rules.

Every value is a wide word: a set has a bit for each field, a number is itself, and a truth is 1 or 0.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from malpy.board.tokens import COLOURS, Token
from malpy.conditions.condition import Clause, Decision
from malpy.conditions.term import Sort, Term
from malpy.kernel.compiling import Array, helper, large_helper
from malpy.kernel.grid import Fields, Places, WordGrid, near, single
from malpy.kernel.references import by_reference
from malpy.kernel.situations import Situation, colour_on, troop
from malpy.kernel.wide_words import as_number, as_wide, load, scratch, size, wide_array
from malpy.model.position import Seats
from malpy.model.rules import Rules

# Three operations push a value, the next three change the top one, and the rest join the top two.
_WORD, _CONSTANT, _TROOP, _NOT, _COUNT, _NEAR = range(6)
_AND, _OR, _WITHOUT, _EQUAL, _AT_MOST, _ADD, _SUBTRACT, _REMAINDER, _END_IF_TRUE = range(6, 15)

# The words that depend on the situation. They lie at the bottom of the stack, in this order.
_SETS = ("origin", "over", "landing", "own", "kin", "monkeys", "grey", "free", "last_origin", "last_landing")
_WORDS = (*_SETS, "turn", "seat", "stuck")
_FIRST_FREE = len(_WORDS)
_STACK = 256  # a term holds one value for each level of its tree, and the reader allows far fewer

_JOINING = {"and": _AND, "&": _AND, "or": _OR, "|": _OR, "==": _EQUAL, "<=": _AT_MOST, "+": _ADD}
_JOINING |= {"%": _REMAINDER}

_Code = list[tuple[int, int]]


@by_reference
class Program(NamedTuple):
    code: Array  # [n]: an operation and its argument
    constants: Array


def colours_in_order(seats: Seats) -> tuple[Token, ...]:
    """Compiled code knows each by its index here."""
    return tuple(dict.fromkeys((*seats, *COLOURS, Token.FACE_DOWN)))


class ClauseCompiler:
    def __init__(self, rules: Rules, seats: Seats, places: Places, stones: int) -> None:
        self._rules, self._seats, self._places, self._stones = rules, seats, places, stones
        self._constants: dict[int, int] = {}

    def program(self, clauses: Sequence[Clause]) -> Program:
        """Whether one of these tests holds; or what these sets have in common. No clause gives no code."""
        code: _Code = []
        for number, clause in enumerate(clauses):
            if clause.decides is Decision.GREY_ON:
                code += [*self._code(clause.term), *[(_AND, 0)] * (number > 0)]
            else:
                code += [*self._code(clause.term), (_END_IF_TRUE, 0)]
        width = self._places.width
        constants = wide_array(width, [constant % (1 << width) for constant in [*self._constants, 0]])
        return Program(np.array(code, np.int64).reshape(-1, 2), constants)

    def _code(self, term: Term) -> _Code:
        if not term.operands:
            return self._word(term)
        first, *later = map(self._code, term.operands)
        match term.operator:
            case "not" | "count" | "near":
                return [*first, ({"not": _NOT, "count": _COUNT, "near": _NEAR}[term.operator], 0)]
            case "implies":
                return [*first, (_NOT, 0), *later[0], (_OR, 0)]
            case "in":
                return [*first, *later[0], (_WITHOUT, 0), (_NOT, 0)]
            case "!=":
                return [*first, *later[0], (_EQUAL, 0), (_NOT, 0)]
            case ">":
                return [*first, *later[0], (_AT_MOST, 0), (_NOT, 0)]
            case ">=":
                return [*later[0], *first, (_AT_MOST, 0)]
            case "<":
                return [*later[0], *first, (_AT_MOST, 0), (_NOT, 0)]
            case "-":
                sign = _WITHOUT if term.sort is Sort.SET else _SUBTRACT
            case _:
                sign = _JOINING[term.operator]
        return first + [step for operand in later for step in (*operand, (sign, 0))]

    def _word(self, term: Term) -> _Code:
        rules, players, layout = self._rules, len(self._seats), self._rules.layout
        listed = {
            "board": layout.fields,
            "rim": layout.rim,
            "start": layout.start_fields,
            "fields": term.fields,
        }
        match term.operator, term.token:
            case "number", _:
                return self._constant(term.number)
            case "players", _:
                return self._constant(players)
            case name, _ if name in listed:
                return self._constant(self._places.bits(listed[name]))
            case "holding", Token.STONE:
                return self._constant(self._stones)
            case "holding", Token.GREY:
                return [_word("grey")]
            case "holding", Token() as colour:
                return [self._troop(colour)]
            case "taken", _:
                return [*self._constant(self._places.bits(layout.fields)), _word("free"), (_WITHOUT, 0)]
            case "escapes", _:
                return self._missing(_word("monkeys"), rules.monkeys_placed(players))
            case "escaped_own", _:
                return self._missing(_word("own"), rules.troop(players))
            case "escaped", Token() as colour if colour in rules.colours(self._seats):
                return self._missing(self._troop(colour), rules.troop(players))
            case "escaped", _:
                return self._constant(0)
        return [_word(term.operator)]

    def _constant(self, value: int) -> _Code:
        return [(_CONSTANT, self._constants.setdefault(value, len(self._constants)))]

    def _troop(self, colour: Token) -> tuple[int, int]:
        return _TROOP, colours_in_order(self._seats).index(colour)

    def _missing(self, monkeys: tuple[int, int], at_first: int) -> _Code:
        return [*self._constant(at_first), monkeys, (_COUNT, 0), (_SUBTRACT, 0)]


def _word(name: str) -> tuple[int, int]:
    return _WORD, _WORDS.index(name)


@large_helper
def run(
    program: Program, grid: WordGrid, now: Situation, row: tuple[Fields, ...], seat: int, stuck: bool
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
    for at in range(len(program.code)):
        operation, argument = program.code[at, 0], program.code[at, 1]
        if operation <= _TROOP:
            stack[height] = top
            height += 1
            if operation == _WORD:
                top = stack[argument]
            else:
                top = load(program.constants, argument) if operation == _CONSTANT else troop(pieces, argument)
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
    if operation == _AT_MOST:
        return as_wide(left, one <= other)
    if operation == _REMAINDER:
        return as_wide(left, one % other)
    return as_wide(left, one + other if operation == _ADD else one - other)
