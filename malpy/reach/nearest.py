"""The possible boards that differ least from an impossible one: "which token did I misplace?"

A board is one change away if one token is moved, exchanged, taken off or added.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import product

from malpy.deduction.counting import Totals, allowed_totals, piece_faults
from malpy.model.board import COLOURS, Board, Token
from malpy.model.position import Pattern
from malpy.reach.answer import Nearby, Verdict
from malpy.reach.asking import answer
from malpy.reach.goals.fit import Fit
from malpy.reach.question import Question
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.messages import Message, message

MOST = 10

Tokens = tuple[Token, ...]  # sorted, with no stone


def nearest_to(question: Question, budget: Budget) -> tuple[Nearby, ...]:
    """Those found before the budget ends. None is listed if a nearer one may have been missed."""
    found: list[Nearby] = []
    with suppress(OutOfBudgetError):
        for candidates in _rings(question, budget):
            in_doubt = False
            for asked in (replace(question, pattern=candidate) for candidate in candidates):
                budget.check()
                if _plainly_fails(asked):
                    continue
                verdict = answer(asked, budget.share(1 / 4)).verdict
                in_doubt |= verdict is Verdict.UNKNOWN
                found += [_nearby(question.sought, asked.sought)] if verdict is Verdict.POSSIBLE else []
                if len(found) == MOST:
                    break
            if found or in_doubt:
                break
    return tuple(found)


def _rings(question: Question, budget: Budget) -> Iterator[Iterable[Pattern]]:
    """The candidates, in groups of those that are equally far off."""
    given, layout = question.sought, question.rules.layout
    # The stones are put right first, since no position has them anywhere else.
    tokens = {f: t for f, t in given.board.items() if t is not Token.STONE and f not in layout.stones}
    board, open_fields = layout.bare_board().put_all(tokens), given.open_fields - {*layout.stones}
    given = replace(given, board=board, open_fields=open_fields)
    yield {given} - {question.sought}
    yield [each for each in (replace(given, last=None), replace(given, turn=None)) if each != given]
    anything = replace(given, board=layout.bare_board(), open_fields=frozenset(layout.monkey_fields))
    if answer(replace(question, pattern=anything), budget.share(1 / 2)).verdict is Verdict.IMPOSSIBLE:
        return  # the words, the condition or the start are at fault, whatever the board
    changer = _Changer(replace(question, pattern=given), budget)
    for changes in range(1, len(layout.fields)):
        yield (replace(given, board=each) for each in changer.boards(board, changes, {}))


def _plainly_fails(question: Question) -> bool:
    """Whether the evaluator alone shows that a whole board does not meet the condition."""
    pattern, condition = question.sought, question.condition
    if condition is None or condition.reads_ban or pattern.open_fields or pattern.last:
        return False
    fits = (
        Fit(seating)
        for seating in question.seatings()
        if not any(piece_faults(pattern, seating.seats, seating.rules))
    )
    return not any(fit.may_fit(pattern.board) for fit in fits)


class _Changer:
    """Makes only such changes as can still bring the numbers of tokens right."""

    def __init__(self, question: Question, budget: Budget) -> None:
        self._question, self._budget, given = question, budget, question.sought
        self._fields = [f for f in question.rules.layout.monkey_fields if f not in given.open_fields]
        shown = set(given.board.values())
        # A token that is put down shows no more than the others do.
        is_coloured = Token.FACE_DOWN not in shown and shown.intersection(COLOURS)
        in_play = {c for seating in question.seatings() for c in question.rules.colours(seating.seats)}
        monkeys = sorted(in_play, key=lambda c: (c not in shown, COLOURS.index(c)))
        self._kinds = [*(monkeys if is_coloured else [Token.FACE_DOWN]), Token.GREY]
        self._can_be_right = cache(self._can_be_made_right)
        self._totals = cache(self._totals_with)

    def boards(self, board: Board, changes: int, met: dict[Board, int]) -> Iterator[Board]:
        """`met` has the boards passed so far, with the changes that were then left."""
        if met.get(board, -1) >= changes:
            return
        met[board] = changes
        self._budget.check()
        if not changes:
            yield board
            return
        for changed in self._changed(board, changes - 1):
            yield from self.boards(changed, changes - 1, met)

    def _changed(self, board: Board, left: int) -> Iterator[Board]:
        """Likeliest first: a token that stands a little way off, then further, then the rest."""
        taken, free = ([f for f in self._fields if (f in board) == is_taken] for is_taken in (True, False))
        tokens = tuple(sorted(board[field] for field in taken))
        if self._can_be_right(tokens, left):
            for old, new in sorted(product(taken, free), key=lambda pair: pair[0].steps_to(pair[1])):
                yield board.lift(old).put(new, board[old])
        for fields, kinds in ((taken, [None, *self._kinds]), (free, self._kinds)):
            for kind, field in product(kinds, fields):
                if kind is not (old_kind := board.get(field)) and self._can_be_right(
                    _with(tokens, old_kind, kind), left
                ):
                    yield board.put(field, kind) if kind else board.lift(field)

    def _can_be_made_right(self, tokens: Tokens, changes: int) -> bool:
        self._budget.check()
        greys, room = tokens.count(Token.GREY), len(self._question.sought.open_fields)
        for totals in self._totals(tuple(token for token in tokens if token in COLOURS)):
            unseen = (totals.monkeys - (len(tokens) - greys), totals.greys - greys)
            if min(unseen) >= 0 and sum(unseen) <= room:
                return True
        edits = product([None, *set(tokens)], [None, *self._kinds]) if changes else ()
        return any(self._can_be_right(_with(tokens, old, new), changes - 1) for old, new in edits)

    def _totals_with(self, colours: Tokens) -> set[Totals]:
        """Those that a board with monkeys of these colours can have, wherever they stand."""
        question, rules = self._question, self._question.rules
        board = rules.layout.bare_board().put_all(dict(zip(rules.start_fields, colours, strict=False)))
        loose = replace(question.sought, board=board, open_fields=frozenset(board.free_fields()))
        return {
            totals
            for seating in replace(question, pattern=loose).seatings()
            if not any(piece_faults(loose, seating.seats, rules))
            for totals in allowed_totals(loose, seating.seats, rules, question.start)
        }


def _with(tokens: Tokens, old: Token | None, new: Token | None) -> Tokens:
    left = Counter(tokens) - Counter([old] if old else []) + Counter([new] if new else [])
    return tuple(sorted(left.elements()))


def _nearby(given: Pattern, found: Pattern) -> Nearby:
    fields = tuple(f for f in given.board.outline.fields if given.sign(f) != found.sign(f))
    lifted = {field: given.board[field] for field in fields if field in given.board}
    put = {field: found.board[field] for field in fields if field in found.board}
    said: list[Message] = []
    for old, token in list(lifted.items()):
        if new := min((f for f in put if put[f] is token), key=old.steps_to, default=None):
            said.append(message("possible.change_move", old=old, new=new))
            del lifted[old], put[new]
    for field, token in put.items():
        key = "possible.change_exchange" if lifted.pop(field, None) else "possible.change_add"
        said.append(message(key, field=field, token=token.label))
    said += (message("possible.change_remove", field=field) for field in lifted)
    said += (
        message("possible.change_word", word=word) for word in given.words() if word not in found.words()
    )
    return Nearby(found, message("possible.changes", changes=tuple(said)), fields)
