"""The possible boards that differ least from an impossible one: "which token did I misplace?"

A board is one change away if one token is moved, exchanged, taken off or added.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice, product

from malpy.board.tokens import COLOURS, Board, Token
from malpy.checker.question import Question
from malpy.deduction.counting import Totals, allowed_totals, piece_faults
from malpy.model.evaluation import holds
from malpy.model.position import Pattern
from malpy.reach.answer import Answer, Nearby, Verdict
from malpy.reach.asking import answer
from malpy.reach.target import Target
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.messages import Message, message

MOST = 10
_SORTED_AT_ONCE = 2000  # candidates; there may be millions

Tokens = tuple[Token, ...]  # sorted, with no stone


def with_nearest(no: Answer, question: Question, budget: Budget) -> Answer:
    """Adds those found before the budget ends. None is listed if a nearer one may have been missed."""
    found: list[Nearby] = []
    verdicts: set[Verdict] = set()

    def is_possible(candidate: Pattern) -> bool:
        budget.check()
        asked = replace(question, pattern=candidate)
        verdict = _verdict(asked, budget.share(1 / 4))
        verdicts.add(verdict)
        return verdict is Verdict.POSSIBLE

    try:
        for candidates in _rings(question, budget):
            for each in islice(_kind_by_kind(iter(candidates), is_possible), MOST + 1):
                found.append(_nearby(question.sought, each))
            if verdicts - {Verdict.IMPOSSIBLE}:
                break
    except OutOfBudgetError:
        verdicts.add(Verdict.UNKNOWN)
    is_cut = len(found) > MOST or Verdict.UNKNOWN in verdicts
    return replace(no, nearest=tuple(found[:MOST]), nearest_cut=is_cut)


def _kind_by_kind(candidates: Iterator[Pattern], is_possible: Callable[[Pattern], bool]) -> Iterator[Pattern]:
    """The possible ones, with each kind of mend in turn, so that no kind crowds out the others.

    Two mends are of one kind if they leave the same tokens on the board.
    """
    while batch := list(islice(candidates, _SORTED_AT_ONCE)):
        kinds = defaultdict(list)
        for each in batch:
            kinds[tuple(sorted(each.board.values()))].append(each)
        waiting = deque(filter(is_possible, alike) for alike in kinds.values())
        while waiting:
            kind = waiting.popleft()
            if following := next(kind, None):
                yield following
                waiting.append(kind)


def _rings(question: Question, budget: Budget) -> Iterator[Iterable[Pattern]]:
    """The candidates, in groups of those that are equally far off."""
    given, layout = question.sought, question.rules.layout
    # The stones are put right first, since no position has them anywhere else.
    tokens = {f: t for f, t in given.board.items() if t is not Token.STONE and f not in layout.stones}
    board, open_fields = layout.bare_board().put_all(tokens), given.open_fields - {*layout.stones}
    given = replace(given, board=board, open_fields=open_fields)
    yield {given} - {question.sought}
    with_a_word_less = replace(given, last=None), replace(given, turn=None, mover=None)
    yield [each for each in with_a_word_less if each != given]
    anything = replace(given, board=layout.bare_board(), open_fields=frozenset(layout.monkey_fields))
    if answer(replace(question, pattern=anything), budget.share(1 / 2)).verdict is Verdict.IMPOSSIBLE:
        return  # the words, the condition or the start are at fault, whatever the board
    changer = _Changer(replace(question, pattern=given), budget)
    for changes in range(1, len(layout.fields)):
        yield (replace(given, board=each) for each in changer.boards(board, changes, {}))


def _verdict(question: Question, budget: Budget) -> Verdict:
    """Most candidates fail without their condition too, and seeing that takes no solver."""
    if _plainly_fails(question):
        return Verdict.IMPOSSIBLE
    found = answer(replace(question, condition=None), budget)
    if question.condition is None or found.verdict is Verdict.IMPOSSIBLE:
        return found.verdict
    if found.game and holds(question.condition, found.game.end, question.rules):
        return Verdict.POSSIBLE
    return answer(question, budget).verdict


def _plainly_fails(question: Question) -> bool:
    """Whether the evaluator alone shows that a whole board does not meet the condition."""
    pattern, rules = question.sought, question.rules
    if question.condition is None or pattern.open_fields:
        return False
    cases = (case for case in question.cases() if not any(piece_faults(pattern, case.seats, rules)))
    return all(Target(case).surely_fails(pattern.board) for case in cases)


class _Changer:
    """Makes only such changes as can still bring the numbers of tokens right."""

    def __init__(self, question: Question, budget: Budget) -> None:
        self._question, self._budget, given = question, budget, question.sought
        self._fields = [f for f in question.rules.layout.monkey_fields if f not in given.open_fields]
        shown = set(given.board.values())
        # A token that is put down shows no more than the others do.
        is_coloured = Token.FACE_DOWN not in shown and shown.intersection(COLOURS)
        in_play = {c for case in question.cases() for c in question.rules.colours(case.seats)}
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
        free.sort(key=lambda field: field not in self._question.rules.start_fields)
        for fields, kinds in ((taken, [None, *self._kinds]), (free, self._kinds)):
            for kind, field in product(kinds, fields):
                old_kind = board.get(field)
                if kind is not old_kind and self._can_be_right(_with(tokens, old_kind, kind), left):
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
            for case in replace(question, pattern=loose).cases()
            if not any(piece_faults(loose, case.seats, rules))
            for totals in allowed_totals(loose, case.seats, rules, case.start)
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
            said.append(message("nearest.move", old=old, new=new))
            del lifted[old], put[new]
    for field, token in put.items():
        how = "exchange" if lifted.pop(field, None) else "add"
        how = "stone" if token is Token.STONE else how
        said.append(message(f"nearest.{how}", field=field, kind=message(f"diagram.one_{token.name.lower()}")))
    said += (message("nearest.remove", field=field) for field in lifted)
    if given.last != found.last:
        said.append(message("nearest.other_last"))
    if (given.turn, given.mover) != (found.turn, found.mover):
        said.append(message("nearest.other_turn"))
    return Nearby(found, message("nearest.changes", changes=tuple(said)), fields)
