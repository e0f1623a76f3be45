"""Tells whether a board of a closure can be the position that a question asks for."""

from collections.abc import Iterator

from malpy.board.field import bits_of
from malpy.board.tokens import COLOURS, Board, Token
from malpy.checker.entries import ANY_TURN, HIDDEN, ends_of
from malpy.checker.judge import Judge
from malpy.checker.palette import Palette
from malpy.deduction.counting import share_out
from malpy.model.evaluation import holds
from malpy.model.move import Jump
from malpy.model.position import Last, Position
from malpy.model.traits import Trait, is_as_printed
from malpy.support.budget import Budget


class Wanted:
    """The model's evaluator has the last word. The rest only spares it the boards that plainly do not fit."""

    def __init__(self, judge: Judge, budget: Budget) -> None:
        self.judge, self.budget = judge, budget
        self.case = case = judge.case
        pattern, condition, rules = case.pattern, case.condition, case.rules
        named = {*judge.palette.shown, *pattern.board.values(), *(condition.colours if condition else ())}
        clauses_read_colours = any(c.reads_colours and not is_as_printed(c, rules) for c in rules.clauses)
        # One move later any colour can matter, since any can win by it.
        needs_all = condition and (condition.reads_next or clauses_read_colours)
        self.palette = palette = Palette(case, COLOURS if needs_all else named)
        needs = {term.operator for term in case.conjuncts}
        self._needs_win, self._needs_stuck = "won" in needs, "stuck" in needs and rules.has(Trait.FACE_DOWN)
        lacks_a_troop = self._needs_win and judge.only_last_monkey_wins
        self._totals = {(each.monkeys, each.greys) for each in case.totals if each.won or not lacks_a_troop}
        # Seen from above, the fields that are not open must be as in the pattern.
        self._fixed = (palette.everywhere & ~bits_of(pattern.open_fields)) * palette.stamps[Token.GREY]
        self._from_above = palette.pack(pattern.board.face_down().sets)
        # Whether a condition holds can turn on all that the clauses read.
        self._reads_turn = bool(condition and (condition.reads_turn or judge.reads_turn))
        self._reads_last = bool(condition and (condition.reads_ban or not judge.only_last_monkey_wins))
        self._ruled_out: set[object] = set()

    def has_totals_of(self, board: int) -> bool:
        monkeys, greys = self.palette.monkeys(board).bit_count(), self.palette.count(board, Token.GREY)
        return (monkeys, greys) in self._totals

    def example(self, board: int, won: bool, turn: int, last: Jump | Last) -> Position | None:
        """A position that the board stands for, and that fits."""
        case, pattern = self.case, self.case.pattern
        if board & self._fixed != self._from_above or pattern.last not in (None, last):
            return None
        turns = range(1, case.players + 1) if turn == ANY_TURN else [turn]
        if pattern.turn:
            turns = [each for each in turns if each == pattern.turn]
        elif not self._reads_turn:
            turns, turn = turns[:1], ANY_TURN
        tried = board, won, turn, self._reads_last and ends_of(last)
        if tried in self._ruled_out or (self._needs_win and not won) or not self.has_totals_of(board):
            return None
        if not (self._needs_stuck and self.judge.referee(board, 1, ends_of(last)).can_jump):
            for coloured in self._colourings(board, won):
                for position in (Position(coloured, case.seats, each, last) for each in turns):
                    self.budget.check()
                    if pattern.matches(position) and (
                        not case.condition or holds(case.condition, position, case.rules)
                    ):
                        return position
        self._ruled_out.add(tried)
        return None

    def _colourings(self, board: int, won: bool) -> Iterator[Board]:
        """One for each way to place the colours that are named, and for each other that can have run out."""
        palette, listed, seats = self.palette, self.judge.palette.shown, self.case.seats
        unknown = palette.holding(board, HIDDEN)
        for colour in palette.shown:
            asked = unknown & self.case.pattern.board.sets.get(colour, 0)
            if asked and colour in listed:  # a hidden monkey is of another colour
                return
            board, unknown = board | asked * palette.stamps[colour], unknown - asked
        others = [colour for colour in self.case.rules.colours(seats) if colour not in palette.shown]
        troop, unlisted = self.case.rules.troop(len(seats)), [e for e in palette.most if e[0] not in listed]
        for painted in palette.paintings(board, unknown, unlisted):
            self.budget.check()
            has_run_out = not all(palette.holding(painted, colour) for colour in palette.shown_seats)
            if has_run_out and not won and palette.last_monkey_wins:
                continue
            shown = palette.board(painted)
            hidden = shown.fields_of(HIDDEN)
            emptied: list[Token | None] = [c for c in others if c in seats and won and not has_run_out]
            if has_run_out or not (won and self.judge.only_last_monkey_wins):
                emptied.append(None)
            for empty in emptied:
                bounds = {c: (0, 0) if c is empty else (int(c in seats), troop) for c in others}
                if (colours := share_out(len(hidden), bounds)) is not None:
                    yield shown.put_all(dict(zip(hidden, colours, strict=True)))
