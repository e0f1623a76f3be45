"""Clauses as programs for a small stack machine, so that compiled code need never be made for new rules.

Every value is a wide word: a set has a bit for each field, a number is itself, and a truth is 1 or 0.
"""

from collections.abc import Sequence

from malpy.board.tokens import Token
from malpy.conditions.condition import Clause, Decision
from malpy.conditions.term import Sort, Term
from malpy.kernel.compiling import helper, large_helper
from malpy.kernel.grid import Fields, Grid
from malpy.kernel.objects import Compiled
from malpy.kernel.situations import Situation
from malpy.kernel.wide_words import as_number, as_wide, scratch, size, wide_array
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


class Program(Compiled):
    """Gives whether one of some tests holds, or what some sets have in common."""

    def __init__(
        self, rules: Rules, grid: Grid, colours: tuple[Token, ...], players: int, clauses: Sequence[Clause]
    ) -> None:
        self._rules, self._colours, self._players = rules, colours, players
        self.grid, self.is_empty = grid, not clauses
        code: _Code = []
        for number, clause in enumerate(clauses):
            code += self._code_of(clause.term)
            code += [(_AND, 0)] * (number > 0) if clause.decides is Decision.GREY_ON else [(_END_IF_TRUE, 0)]
        self.code = wide_array(grid.width, [(operation, n % (1 << grid.width)) for operation, n in code], 2)

    def _code_of(self, term: Term) -> _Code:
        if not term.operands:
            return self._code_of_word(term)
        first, *later = map(self._code_of, term.operands)
        operations = [_WITHOUT] if (term.operator, term.sort) == ("-", Sort.SET) else _SIGNS[term.operator]
        sign = [(operation, 0) for operation in operations]
        return first + ([step for operand in later for step in operand + sign] or sign)

    def _code_of_word(self, term: Term) -> _Code:
        rules, players, layout, bits = self._rules, self._players, self.grid.layout, self.grid.bits
        listed = {
            "board": layout.fields,
            "rim": layout.rim,
            "start": rules.start_fields,
            "fields": term.fields,
        }
        match term.operator, term.token:
            case "number", _:
                return [(_CONSTANT, term.number)]
            case "players", _:
                return [(_CONSTANT, players)]
            case name, _ if name in listed:
                return [(_CONSTANT, bits(listed[name]))]
            case "holding", Token.STONE:
                return [(_CONSTANT, bits(layout.stones))]
            case "holding", Token.GREY:
                return [_word("grey")]
            case "holding", Token() as colour:
                return [(_TROOP, self._colours.index(colour))]
            case "taken", _:
                return [(_CONSTANT, bits(layout.fields)), _word("free"), (_WITHOUT, 0)]
            case "escapes", _:
                return _missing(_word("monkeys"), rules.monkeys_placed(players))
            case "escaped_own", _:
                return _missing(_word("own"), rules.troop(players))
            case "escaped", Token() as colour if colour in rules.colours(self._colours[:players]):
                return _missing((_TROOP, self._colours.index(colour)), rules.troop(players))
            case "escaped", _:
                return [(_CONSTANT, 0)]
        return [_word(term.operator)]

    @large_helper
    def run(self, now: Situation, row: tuple[Fields, ...], seat: int, stuck: bool) -> Fields:
        """`row` is the origin, the fields passed and the landing. `own` is the troop of `seat`."""
        grid, pieces, top = self.grid, now.pieces, self.grid.nothing
        stack, height = scratch(top, _STACK), _FIRST_FREE
        stack[0], stack[1], stack[2] = row
        stack[3] = pieces.troop(seat)
        stack[4] = pieces.greys if pieces.greys & row[0] else pieces.troop(pieces.colour_on(row[0]))
        stack[5], stack[6] = pieces.monkeys, pieces.greys
        stack[7] = grid.fields & ~(pieces.monkeys | pieces.greys | grid.stones)
        stack[8] = grid.single(now.last_origin) & grid.fields
        stack[9] = grid.single(now.last_landing) & grid.fields
        stack[10] = as_wide(top, now.turn + 1)
        stack[11] = as_wide(top, seat + 1)
        stack[12] = as_wide(top, stuck)
        for at in range(len(self.code)):
            operation, argument = as_number(self.code[at, 0]), self.code[at, 1]
            if operation <= _TROOP:
                stack[height], height = top, height + 1
                if operation == _WORD:
                    top = stack[as_number(argument)]
                else:
                    top = argument if operation == _CONSTANT else pieces.troop(as_number(argument))
            elif operation == _NOT:
                top = as_wide(top, not top)
            elif operation == _COUNT:
                top = as_wide(top, size(top))
            elif operation == _NEAR:
                top = grid.near(top)
            elif operation == _END_IF_TRUE:
                if top:
                    break
                height -= 1
            else:
                height -= 1
                top = _joined(operation, stack[height], top)
        return top


def _missing(monkeys: tuple[int, int], at_first: int) -> _Code:
    return [(_CONSTANT, at_first), monkeys, (_COUNT, 0), (_SUBTRACT, 0)]


def _word(name: str) -> tuple[int, int]:
    return _WORD, _WORDS.index(name)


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
