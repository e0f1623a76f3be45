"""Tells whether a board of a closure can be the position that a question asks for."""

from collections.abc import Iterator

from malpy.board.field import bits_of
from malpy.board.tokens import COLOURS, Board, Token
from malpy.checker.entries import ANY_TURN, ends_of
from malpy.checker.judge import Judge
from malpy.checker.palette import HIDDEN, Palette
from malpy.checker.question import Case
from malpy.conditions.condition import Condition, Term
from malpy.deduction.counting import allowed_totals
from malpy.deduction.hidden_colours import share_out
from malpy.model.evaluation import holds
from malpy.model.move import Jump
from malpy.model.position import Last, Position
from malpy.model.traits import Trait, is_as_printed
from malpy.support.budget import Budget


class Wanted:
    """The model's evaluator has the last word. The rest only spares it the boards that plainly do not fit."""

    def __init__(self, case: Case, judge: Judge, budget: Budget) -> None:
        self.case, self.judge, self.packing, self.budget = case, judge, judge.packing, budget
        pattern, condition, rules = case.pattern, case.condition, case.rules
        needs = {term.operator for term in conjuncts(condition)}
        self._needs_win = "won" in needs
        self._needs_stuck = "stuck" in needs and rules.has(Trait.FACE_DOWN)
        totals = allowed_totals(pattern, case.seats, rules, case.start)
        if self._needs_win and judge.only_last_monkey_wins:
            totals = [each for each in totals if each.won]
        self._totals = {(each.monkeys, each.greys) for each in totals}
        fixed = self.packing.everywhere & ~bits_of(pattern.open_fields)
        self._fixed = fixed * self.packing.stamps[Token.GREY]
        self._shown = self.packing.number(pattern.board.face_down())
        # Whether a condition holds can turn on all that the clauses read.
        self._reads_turn = bool(condition and (condition.reads_turn or judge.reads_turn))
        self._reads_last = bool(condition and (condition.reads_ban or not judge.only_last_monkey_wins))
        named = {*judge.palette.shown, *pattern.board.values(), *(condition.colours if condition else ())}
        others_read = any(
            clause.reads_colours and not is_as_printed(clause, rules) for clause in rules.clauses
        )
        # One move later any colour can matter, since any can win by it.
        needs_all = condition and (condition.reads_next or others_read)
        self._palette = Palette(rules, case.seats, COLOURS if needs_all else named, case.start)
        self._unshown = [limit for limit in self._palette.most if limit[0] not in judge.palette.shown]
        self._ruled_out: set[object] = set()

    def has_totals_of(self, board: int) -> bool:
        monkeys = self.packing.monkeys(board).bit_count()
        return (monkeys, (board & self.packing.everywhere).bit_count() - monkeys) in self._totals

    def example(self, board: int, won: bool, turn: int, last: Jump | Last) -> Position | None:
        """A position that the board stands for, and that fits."""
        case, pattern = self.case, self.case.pattern
        if board & self._fixed != self._shown or pattern.last not in (None, last):
            return None
        turns = range(1, case.players + 1) if turn == ANY_TURN else [turn]
        if pattern.turn:
            turns = [each for each in turns if each == pattern.turn]
        elif not self._reads_turn:
            turns, turn = turns[:1], ANY_TURN
        tried = board, won, turn, self._reads_last and ends_of(last)
        if tried in self._ruled_out or (self._needs_win and not won) or not self.has_totals_of(board):
            return None
        if not (self._needs_stuck and self._has_a_jump(board, last)):
            for coloured in self._colourings(board, won):
                for position in (Position(coloured, case.seats, each, last) for each in turns):
                    self.budget.check()
                    if pattern.matches(position) and (
                        not case.condition or holds(case.condition, position, case.rules)
                    ):
                        return position
        self._ruled_out.add(tried)
        return None

    def _has_a_jump(self, board: int, last: Jump | Last) -> bool:
        referee = self.judge.referee(board, 1, ends_of(last))
        return any(map(referee.may_jump, referee.rows))

    def _colourings(self, board: int, won: bool) -> Iterator[Board]:
        """One for each way to place the colours that are named, and for each other that can have run out."""
        packing, palette, seats, rules = self.packing, self._palette, self.case.seats, self.case.rules
        unknown = packing.holding(board, HIDDEN)
        for field, token in self.case.pattern.board.items():
            if token in palette.shown and unknown & field.bit:
                if token in self.judge.palette.shown:
                    return
                board, unknown = board | field.bit * packing.stamps[token], unknown - field.bit
        others = [colour for colour in rules.colours(seats) if colour not in palette.shown]
        troop = rules.troop(len(seats))
        for painted in palette.paintings(board, unknown, self._unshown):
            self.budget.check()
            has_run_out = not all(packing.holding(painted, colour) for colour in palette.shown_seats)
            if has_run_out and not won and palette.last_monkey_wins:
                continue
            shown = packing.board(painted)
            hidden = shown.fields_of(HIDDEN)
            emptied: list[Token | None] = [c for c in others if c in seats and won and not has_run_out]
            if has_run_out or not (won and self.judge.only_last_monkey_wins):
                emptied.append(None)
            for empty in emptied:
                bounds = {c: (0, 0) if c is empty else (int(c in seats), troop) for c in others}
                if (colours := share_out(len(hidden), bounds)) is not None:
                    yield shown.put_all(dict(zip(hidden, colours, strict=True)))


def conjuncts(condition: Condition | None) -> list[Term]:
    """The parts that must all hold."""
    found = [condition.term] if condition else []
    for term in found:
        found += term.operands if term.operator == "and" else ()
    return found
