"""Reads a condition for one board, and checks that every part is of the sort that its place needs."""

import ast
import re
from difflib import get_close_matches

from malpy.conditions.condition import Condition, Sort, Term
from malpy.conditions.syntax import NESTING_LIMIT, Syntax
from malpy.conditions.words import ConditionError
from malpy.model.board import COLOURS, Token
from malpy.model.field import Field
from malpy.model.rules import Rules
from malpy.support.arguments import wrong_type
from malpy.support.errors import InputError
from malpy.support.messages import message

TOKENS = {token.name.lower(): token for token in (*COLOURS, Token.GREY, Token.STONE)}
NAMES = {
    **dict.fromkeys(("monkeys", "taken", "free", "board", "rim", "start", "jumpers", "leavers"), Sort.SET),
    **dict.fromkeys(("players", "turn", "escapes"), Sort.NUMBER),
    **dict.fromkeys(("won", "stuck"), Sort.TEST),
}
_FUNCTIONS = ("count", "near", "escaped", "won", "next")
_COMPARISONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_OPERATIONS = {ast.BitAnd: "&", ast.BitOr: "|", ast.Add: "+", ast.Sub: "-"}
_SORTS_TAKEN = {
    **dict.fromkeys(("&", "|", "in"), (Sort.SET,)),
    **dict.fromkeys(("+", "<", "<=", ">", ">="), (Sort.NUMBER,)),
    **dict.fromkeys(("-", "==", "!="), (Sort.SET, Sort.NUMBER)),
}
# By the sort that was found and the one that was wanted.
_HINTS = {
    (Sort.SET, Sort.TEST): "conditions.hint_test_a_set",
    (Sort.NUMBER, Sort.TEST): "conditions.hint_compare",
    (Sort.SET, Sort.NUMBER): "conditions.hint_count",
    (Sort.NUMBER, Sort.SET): "conditions.hint_count",
}


def read_condition(text: str, rules: Rules, *, allow_next: bool = False) -> Condition:
    """A slip raises `ConditionError`. `next` is for claims about each move."""
    if not isinstance(text, str):
        raise wrong_type("condition", "str", text)
    syntax = Syntax(text)
    return Condition(text, _Reader(syntax, rules, allow_next).read(syntax.tree, Sort.TEST))


class _Reader:
    def __init__(self, syntax: Syntax, rules: Rules, allow_next: bool) -> None:
        self.syntax, self.rules, self.allow_next = syntax, rules, allow_next
        self.depth = 0

    def read(self, node: ast.expr, *sorts: Sort) -> Term:
        """The term of a node, which must be of one of these sorts."""
        self.depth += 1
        if self.depth > NESTING_LIMIT:
            raise self.syntax.too_deep(node)
        term = self._term(node)
        self.depth -= 1
        return self._of_sort(node, term, sorts)

    def _of_sort(self, node: ast.expr, term: Term, sorts: tuple[Sort, ...]) -> Term:
        if term.sort in sorts:
            return term
        wanted = tuple(message(f"conditions.a_{sort}") for sort in sorts)
        facts = {"found": message(f"conditions.a_{term.sort}"), "wanted": wanted}
        hint = _HINTS.get((term.sort, sorts[0]), "conditions.hint_logic")
        raise self.syntax.slip(node, message("conditions.wrong_sort", hint=message(hint), **facts))

    def _term(self, node: ast.expr) -> Term:
        match node:
            case ast.Name():
                return self._named(node)
            case ast.Set(elts=members):
                return Term(Sort.SET, "fields", fields=frozenset().union(*map(self._listed, members)))
            case ast.Dict():
                return Term(Sort.SET, "fields")
            case ast.Call(func=ast.Name() as name, args=arguments):
                return self._call(node, name, arguments)
            case ast.BinOp():
                return self._operation(node)
            case ast.Compare():
                return self._comparison(node)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return Term(Sort.TEST, "not", (self.read(operand, Sort.TEST),))
            case ast.UnaryOp(op=sign, operand=operand):
                operands = (Term(Sort.NUMBER, "number"), self.read(operand, Sort.NUMBER))
                return Term(Sort.NUMBER, "-" if isinstance(sign, ast.USub) else "+", operands)
            case ast.BoolOp(op=word, values=values):
                tests = tuple(self.read(value, Sort.TEST) for value in values)
                return Term(Sort.TEST, "and" if isinstance(word, ast.And) else "or", tests)
            case ast.IfExp(body=premise, orelse=conclusion):
                return Term(
                    Sort.TEST, "implies", tuple(self.read(n, Sort.TEST) for n in (premise, conclusion))
                )
            case ast.Tuple():
                raise self.syntax.slip(node, message("conditions.commas"))
        raise self.syntax.slip(node, message("conditions.unreadable"))

    def _named(self, node: ast.Name) -> Term:
        name = self.syntax.word_at(node).text
        if name.isdigit():
            return Term(Sort.NUMBER, "number", number=int(name))
        if name in TOKENS:
            return Term(Sort.SET, "holding", token=TOKENS[name])
        if name in NAMES:
            return Term(NAMES[name], name)
        if name in _FUNCTIONS:
            raise self.syntax.slip(node, message("conditions.one_argument", name=name))
        if not re.fullmatch("[a-z][0-9]+", name):
            raise self._unknown_name(node)
        try:
            return Term(Sort.SET, "fields", fields=frozenset([self.rules.layout.field_named(name)]))
        except InputError as error:
            raise self.syntax.slip(node, error.message) from None

    def _unknown_name(self, node: ast.Name) -> ConditionError:
        word, known = self.syntax.word_at(node), tuple(dict.fromkeys([*TOKENS, *NAMES, *_FUNCTIONS]))
        if nearest := get_close_matches(word.text[:100], known, n=1):
            cause = message("conditions.nearest_name", given=self.syntax.typed(word), nearest=nearest[0])
        else:
            cause = message("conditions.unknown_name", given=self.syntax.typed(word), known=known)
        return self.syntax.slip(node, cause)

    def _listed(self, node: ast.expr) -> frozenset[Field]:
        term = self.read(node, *Sort)
        if term.operator != "fields":
            raise self.syntax.slip(node, message("conditions.only_fields"))
        return term.fields

    def _call(self, node: ast.expr, function: ast.Name, arguments: list[ast.expr]) -> Term:
        name = self.syntax.word_at(function).text
        if name not in _FUNCTIONS:
            self._named(function)
            raise self.syntax.slip(node, message("conditions.no_argument", name=name, functions=_FUNCTIONS))
        if len(arguments) != 1:
            raise self.syntax.slip(node, message("conditions.one_argument", name=name))
        if name == "next":
            return self._next(node, arguments[0])
        if name in ("count", "near"):
            return Term(
                Sort.NUMBER if name == "count" else Sort.SET, name, (self.read(arguments[0], Sort.SET),)
            )
        colour = self.read(arguments[0], *Sort).token
        if colour not in COLOURS or not isinstance(arguments[0], ast.Name):
            raise self.syntax.slip(arguments[0], message("conditions.needs_colour", name=name))
        return Term(Sort.TEST if name == "won" else Sort.NUMBER, name, token=colour)

    def _next(self, node: ast.expr, argument: ast.expr) -> Term:
        if not self.allow_next:
            raise self.syntax.slip(node, message("conditions.no_next"))
        term = self.read(argument, *Sort)
        if any(part.operator == "next" for part in term.parts()):
            raise self.syntax.slip(argument, message("conditions.next_twice"))
        return Term(term.sort, "next", (term,))

    def _operation(self, node: ast.BinOp) -> Term:
        """A run of one sign is one term, so that a long sum does not count as deep."""
        sign, later, first = _OPERATIONS[type(node.op)], [node.right], node.left
        while isinstance(first, ast.BinOp) and type(first.op) is type(node.op):
            later.insert(0, first.right)
            first = first.left
        left = self.read(first, *_SORTS_TAKEN[sign])
        return Term(left.sort, sign, (left, *(self.read(operand, left.sort) for operand in later)))

    def _comparison(self, node: ast.Compare) -> Term:
        """As in Python, `1 <= x <= 3` is two comparisons joined by `and`."""
        tests, left_node = [], node.left
        left = self.read(left_node, *Sort)
        for operator, right_node in zip(node.ops, node.comparators, strict=True):
            sign = _COMPARISONS.get(type(operator), "in")
            right = self.read(right_node, self._of_sort(left_node, left, _SORTS_TAKEN[sign]).sort)
            test = Term(Sort.TEST, sign, (left, right))
            tests.append(Term(Sort.TEST, "not", (test,)) if isinstance(operator, ast.NotIn) else test)
            left_node, left = right_node, right
        return tests[0] if len(tests) == 1 else Term(Sort.TEST, "and", tuple(tests))
