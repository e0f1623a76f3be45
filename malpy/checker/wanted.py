"""Tells whether a board of a closure can be the position that a question asks for."""

from collections.abc import Iterator

from malpy.checker.certificate import invalid
from malpy.checker.entries import ANY_TURN
from malpy.checker.grid import DIGITS, GREY, HIDDEN, WHOLE_DIGIT
from malpy.checker.mover import GridMover
from malpy.checker.palette import Palette
from malpy.conditions.condition import Condition, Term
from malpy.conditions.evaluation import holds
from malpy.deduction.counting import Totals, allowed_totals
from malpy.deduction.hidden_colours import share_out
from malpy.model.board import COLOURS, Board, Token
from malpy.model.move import Jump
from malpy.model.position import Last, Pattern, Position, Seats
from malpy.support.budget import Budget


class Wanted:
    """The model's evaluator has the last word. The rest only spares it the boards that plainly do not fit."""

    def __init__(
        self,
        pattern: Pattern,
        condition: Condition | None,
        mover: GridMover,
        seats: Seats,
        start: Position | None,
        budget: Budget,
    ) -> None:
        self.pattern, self.condition, self.mover = pattern, condition, mover
        self.seats, self.budget = seats, budget
        grid, rules = mover.grid, mover.rules
        needs = {term.operator for term in conjuncts(condition)}
        self._needs_stuck = "stuck" in needs
        totals = allowed_totals(pattern, seats, rules, start)
        self._totals = {each for each in totals if each.won or "won" not in needs}
        self._fixed = grid.fields & ~grid.pack(pattern.open_fields)
        self._taken = grid.number(pattern.board) & grid.fields
        self._greys = grid.pack(pattern.board.fields_of(Token.GREY))
        named = {*mover.palette.shown, *pattern.board.values(), *(condition.colours if condition else ())}
        # One move later any colour can matter, since any can win by it.
        self._palette = Palette(
            grid, rules, seats, COLOURS if condition and condition.reads_next else named, start
        )
        self._unshown = [
            limit for limit in self._palette.most if limit[0] not in dict(mover.palette.most[:-1])
        ]
        self._tried: set[tuple[int, bool, int, int]] = set()

    def has_totals_of(self, board: int, won: bool) -> bool:
        greys = self.mover.palette.count(board, GREY)
        return Totals((board & self.mover.grid.fields).bit_count() - greys, greys, won) in self._totals

    def require_other(self, board: int, won: bool, turn: int, last: Jump | Last) -> None:
        """No position that the board stands for may fit."""
        pattern, condition, mover = self.pattern, self.condition, self.mover
        if pattern.last not in (None, last) or not self._looks_right(board):
            return
        ban = mover.ban_of(last) if condition and condition.reads_ban else 0
        turns = range(1, len(self.seats) + 1) if turn == ANY_TURN else [turn]
        if pattern.turn:
            turns = [each for each in turns if each == pattern.turn]
        elif not (condition and condition.reads_turn):
            turns, turn = turns[:1], ANY_TURN
        if (case := (board, won, turn, ban)) in self._tried:
            return
        self._tried.add(case)
        if self._needs_stuck and any(not mover.is_banned(ban, *link[1:3]) for link in mover.jumps(board)):
            return
        for coloured in self._colourings(board, won):
            for position in (Position(coloured, self.seats, each, last) for each in turns):
                self.budget.check()
                if pattern.matches(position) and (not condition or holds(condition, position, mover.rules)):
                    raise invalid("reaches_wanted", position=position)

    def _looks_right(self, board: int) -> bool:
        greys = self.mover.grid.holding(board, GREY)
        return board & self._fixed == self._taken and greys & self._fixed == self._greys

    def _colourings(self, board: int, won: bool) -> Iterator[Board]:
        """One for each way to place the colours that are named, and for each winner among the others."""
        grid, palette, rules = self.mover.grid, self._palette, self.mover.rules
        unknown = grid.holding(board, HIDDEN)
        for field, token in self.pattern.board.items():
            if token in palette.shown and unknown & (place := grid.place[field]):
                if token in self.mover.palette.shown:
                    return
                board, unknown = board & ~(place * WHOLE_DIGIT) | place * DIGITS[token], unknown - place
        others = [colour for colour in rules.colours(self.seats) if colour not in palette.shown]
        troop = rules.troop(len(self.seats))
        for painted in palette.paintings(board, unknown, self._unshown):
            self.budget.check()
            is_won = not all(grid.holding(painted, digit) for digit in palette.shown_seats)
            if is_won and not won:
                continue
            shown = grid.board(painted)
            hidden = shown.fields_of(Token.FACE_DOWN)
            for winner in [c for c in others if c in self.seats] if won and not is_won else [None]:
                bounds = {c: (0, 0) if c is winner else (int(c in self.seats), troop) for c in others}
                if (colours := share_out(len(hidden), bounds)) is not None:
                    yield shown.put_all(dict(zip(hidden, colours, strict=True)))


def conjuncts(condition: Condition | None) -> list[Term]:
    """The parts that must all hold."""
    found = [condition.term] if condition else []
    for term in found:
        found += term.operands if term.operator == "and" else ()
    return found
