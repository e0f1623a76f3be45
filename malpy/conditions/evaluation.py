"""What a condition means. This is the authority: it asks the model, and nothing else."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any

from malpy.conditions.condition import Condition, Term
from malpy.model import moving
from malpy.model.board import Token
from malpy.model.field import DIRECTIONS, Field
from malpy.model.move import Escape, Move
from malpy.model.position import Position
from malpy.model.rules import Rules

Value = bool | int | frozenset[Field]

# On sets, Python's own signs mean what ours do.
_SIGNS: dict[str, Callable[[Any, Any], Value]] = {
    "&": operator.and_,
    "|": operator.or_,
    "+": operator.add,
    "-": operator.sub,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": operator.le,
}


def holds(condition: Condition, position: Position, rules: Rules) -> bool:
    """For a position in which every colour that the condition names is known."""
    if condition.reads_next:
        return move_meeting(condition, position, rules) is not None
    return bool(_Moment(rules, position).value(condition.term))


def move_meeting(condition: Condition, position: Position, rules: Rules) -> Move | None:
    """The first legal move that makes a condition with `next` true."""
    moves = moving.legal_moves(position, rules)
    return next(
        (m for m in moves if holds_across(condition, position, moving.after(position, m), rules)), None
    )


def holds_across(condition: Condition, before: Position, after: Position, rules: Rules) -> bool:
    """For one move: `next` speaks of `after`, and all else of `before`."""
    return bool(_Moment(rules, before, _Moment(rules, after)).value(condition.term))


@dataclass(frozen=True)
class _Moment:
    rules: Rules
    position: Position
    following: "_Moment | None" = None

    def value(self, term: Term) -> Any:
        if term.operator == "next":
            assert self.following
            return self.following.value(term.operands[0])
        if not term.operands:
            return self._plain_value(term)
        values = map(self.value, term.operands)
        match term.operator:
            case "not":
                return not next(values)
            case "and":
                return all(values)
            case "or":
                return any(values)
            case "implies":
                return not next(values) or next(values)
            case "count":
                return len(next(values))
            case "near":
                neighbours = (field.step(direction) for field in next(values) for direction in DIRECTIONS)
                return frozenset(field for field in neighbours if not field.in_forest)
        return reduce(_SIGNS[term.operator], values)

    def _plain_value(self, term: Term) -> Value:
        position, rules = self.position, self.rules
        match term.operator:
            case "number":
                return term.number
            case "players":
                return position.players
            case "turn":
                return position.turn
            case "escapes":
                return rules.monkeys_placed(position.players) - len(position.board.monkeys())
            case "escaped" if term.token in rules.colours(position.seats):
                return rules.troop(position.players) - position.board.count(Token(term.token))
            case "escaped":
                return 0
            case "won":
                winner = moving.winner(position.board, position.seats)
                return winner is not None and term.token in (None, winner)
            case "stuck":
                return moving.is_stuck(position, rules)
        return frozenset(self._fields(term))

    def _fields(self, term: Term) -> Iterable[Field]:
        board, layout = self.position.board, self.rules.layout
        match term.operator:
            case "holding":
                return (field for field, token in board.items() if token is term.token)
            case "monkeys":
                return board.monkeys()
            case "taken":
                return board
            case "free":
                return board.free_fields()
            case "jumpers":
                return (jump.origin for jump in moving.legal_jumps(self.position, self.rules))
            case "leavers":
                return (
                    j.origin for j in moving.legal_jumps(self.position, self.rules) if isinstance(j, Escape)
                )
        fixed = {
            "board": layout.fields,
            "rim": layout.rim,
            "start": layout.start_fields,
            "fields": term.fields,
        }
        return fixed[term.operator]
