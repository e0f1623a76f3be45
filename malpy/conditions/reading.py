"""Reads a condition for one board, and checks that every part is of the sort that its place needs."""

import ast
import re
from typing import Protocol

from malpy.board.field import Field, fields_between
from malpy.board.layout import Layout
from malpy.board.tokens import COLOURS, Token
from malpy.conditions.condition import Condition, Decision
from malpy.conditions.syntax import NESTING_LIMIT, Syntax
from malpy.conditions.term import Sort, Term
from malpy.conditions.words import ConditionError, Word
from malpy.support.arguments import wrong_type
from malpy.support.errors import InputError, nearest_of
from malpy.support.messages import Message, message

TOKENS = {token.name.lower(): token for token in (*COLOURS, Token.GREY, Token.STONE)}
# The words that stand alone, and that any condition may use.
NAMES = {
    **dict.fromkeys(("monkeys", "taken", "free", "board", "rim", "start", "jumpers", "leavers"), Sort.SET),
    **dict.fromkeys(("last_origin", "last_landing"), Sort.SET),
    **dict.fromkeys(("players", "turn", "escapes"), Sort.NUMBER),
    **dict.fromkeys(("won", "stuck"), Sort.TEST),
}
ALL_NAMES = {
    **NAMES,
    **dict.fromkeys(("origin", "over", "landing", "kin", "own"), Sort.SET),
    **dict.fromkeys(("seat", "round"), Sort.NUMBER),
    **dict.fromkeys(("champion", "placing"), Sort.TEST),
}
_OF_A_COLOUR = {
    **dict.fromkeys(("escaped", "bananas", "seat_of"), Sort.NUMBER),
    **dict.fromkeys(("won", "champion"), Sort.TEST),
}
_FUNCTIONS = ("count", "near", "next", "held", *_OF_A_COLOUR)
_MATCH_WORDS = ("round", "bananas", "champion", "seat_of", "placing", "held")
# The kinds of clause in which a word may stand, for each word that not all of them may use.
CLAUSES_THAT_TAKE: dict[str, tuple[Decision, ...]] = {
    "origin": (Decision.FORBID, Decision.GREY_ON),
    **dict.fromkeys(("over", "landing", "kin"), (Decision.FORBID,)),
    **dict.fromkeys(("seat", "stuck"), (Decision.WINS,)),
    **dict.fromkeys(("won", "jumpers", "leavers", "next", "%", *_MATCH_WORDS), ()),
}
_ONLY_IN_CLAUSES = ("origin", "over", "landing", "kin", "own", "seat")
_COMPARISONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_OPERATIONS = {ast.BitAnd: "&", ast.BitOr: "|", ast.Add: "+", ast.Sub: "-", ast.Mod: "%"}
_SORTS_TAKEN = {
    **dict.fromkeys(("&", "|", "in"), (Sort.SET,)),
    **dict.fromkeys(("+", "%", "<", "<=", ">", ">="), (Sort.NUMBER,)),
    **dict.fromkeys(("-", "==", "!="), (Sort.SET, Sort.NUMBER)),
}
# By the sort that was found and the one that was wanted.
_HINTS = {
    (Sort.SET, Sort.TEST): "conditions.hint_test_a_set",
    (Sort.NUMBER, Sort.TEST): "conditions.hint_compare",
    (Sort.SET, Sort.NUMBER): "conditions.hint_count",
    (Sort.NUMBER, Sort.SET): "conditions.hint_count",
}


class HasLayout(Protocol):
    @property
    def layout(self) -> Layout: ...


def read_condition(
    text: str, rules: HasLayout, *, allow_next: bool = False, allow_match: bool = False
) -> Condition:
    """A slip raises `ConditionError`. `next` is for claims about each move."""
    if not isinstance(text, str):
        raise wrong_type("condition", "str", text)
    barred = {
        word: message(
            "conditions.only_in_clauses", name=word, keys=CLAUSES_THAT_TAKE.get(word, tuple(Decision))
        )
        for word in _ONLY_IN_CLAUSES
    }
    if not allow_next:
        barred["next"] = message("conditions.no_next")
    if not allow_match:
        barred |= {word: message("conditions.no_match", name=word) for word in _MATCH_WORDS}
    return Condition(text, _Reader(text, rules.layout, barred).whole(Sort.TEST))


def read_clause(text: str, decides: Decision, layout: Layout) -> Term:
    barred = {
        word: _why_not_in(decides, word) for word, keys in CLAUSES_THAT_TAKE.items() if decides not in keys
    }
    return _Reader(text, layout, barred).whole(Sort.SET if decides is Decision.GREY_ON else Sort.TEST)


def _why_not_in(decides: Decision, word: str) -> Message:
    if keys := CLAUSES_THAT_TAKE[word]:
        return message("conditions.other_clause", name=word, key=decides, keys=keys)
    is_about_matches = word in (*_MATCH_WORDS, "%")
    return message("conditions.match_in_clause" if is_about_matches else "conditions.circular", name=word)


class _Reader:
    """`barred` has the reason for each word that may not stand in this text."""

    def __init__(self, text: str, layout: Layout, barred: dict[str, Message]) -> None:
        self.syntax, self.layout, self.barred = Syntax(text), layout, barred
        self.depth = 0

    def whole(self, sort: Sort) -> Term:
        words = self.syntax.words
        for word in words:
            if word.text in self.barred:
                raise self.syntax.slip(word, self.barred[word.text])
        for first, dash, last in zip(words, words[1:], words[2:], strict=False):
            if dash.text == "-" and _is_a_field(first.text) and _is_a_field(last.text):
                cause = self._as_a_list(self._field(first), self._field(last))
                raise ConditionError(self.syntax.source, first.start, last.end, cause)
        return self.read(self.syntax.tree, sort)

    @staticmethod
    def _as_a_list(first: Field, last: Field) -> Message:
        """A dash between two fields reads as a range, or as a jump, but would mean one less the other."""
        fields = dict.fromkeys((first, *(fields_between(first, last) or ()), last))
        return message("conditions.dash_between_fields", fields=tuple(map(str, fields)))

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
        if name in ALL_NAMES:
            return Term(ALL_NAMES[name], name)
        if name == "held":
            raise self.syntax.slip(node, message("conditions.seat_and_colour"))
        if name in _FUNCTIONS:
            raise self.syntax.slip(node, message("conditions.one_argument", name=name))
        if not _is_a_field(name):
            raise self._unknown_name(node)
        return Term(Sort.SET, "fields", fields=frozenset([self._field(self.syntax.word_at(node))]))

    def _field(self, word: Word) -> Field:
        try:
            return self.layout.field_named(word.text)
        except InputError as error:
            raise self.syntax.slip(word, error.message) from None

    def _unknown_name(self, node: ast.Name) -> ConditionError:
        word, names = self.syntax.word_at(node), dict.fromkeys([*TOKENS, *ALL_NAMES, *_FUNCTIONS])
        known = tuple(name for name in names if name not in self.barred)
        if nearest := nearest_of(word.text, known):
            cause = message("conditions.nearest_name", given=self.syntax.typed(word), nearest=nearest)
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
            functions = tuple(each for each in _FUNCTIONS if each not in self.barred)
            raise self.syntax.slip(node, message("conditions.no_argument", name=name, functions=functions))
        if name == "held":
            if len(arguments) != 2:
                raise self.syntax.slip(node, message("conditions.seat_and_colour"))
            seat = self.read(arguments[0], Sort.NUMBER)
            return Term(Sort.NUMBER, name, (seat,), self._colour(name, arguments[1]))
        if len(arguments) != 1:
            raise self.syntax.slip(node, message("conditions.one_argument", name=name))
        if name == "next":
            return self._next(arguments[0])
        if name in ("count", "near"):
            return Term(
                Sort.NUMBER if name == "count" else Sort.SET, name, (self.read(arguments[0], Sort.SET),)
            )
        if name == "escaped" and self.read(arguments[0], *Sort).operator == "own":
            return Term(Sort.NUMBER, "escaped_own")
        return Term(_OF_A_COLOUR[name], name, token=self._colour(name, arguments[0]))

    def _colour(self, function: str, node: ast.expr) -> Token:
        colour = self.read(node, *Sort).token
        if colour is None or colour not in COLOURS or not isinstance(node, ast.Name):
            raise self.syntax.slip(node, message("conditions.needs_colour", name=function))
        return colour

    def _next(self, argument: ast.expr) -> Term:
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
        operands = [self.read(operand, left.sort) for operand in later]
        for operand, term in zip(later, operands, strict=True):
            if sign == "%" and not term.number:
                raise self.syntax.slip(operand, message("conditions.bad_divisor"))
        return Term(left.sort, sign, (left, *operands))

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


def _is_a_field(word: str) -> bool:
    return bool(re.fullmatch("[a-z][0-9]+", word))
