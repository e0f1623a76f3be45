"""Asks the skeleton about a board of a closure, which may hide colours, the turn and the last move.

Whatever is true under some filling of what is hidden is among the answers.
"""

from collections.abc import Iterable, Iterator
from functools import reduce

from malpy.board.field import bits
from malpy.board.tokens import Token
from malpy.checker.entries import ANY_TURN, HIDDEN, NO_ENDS, Ends, ends_of
from malpy.checker.links import Links, Rows
from malpy.checker.objections import invalid
from malpy.checker.palette import Palette
from malpy.checker.question import Case
from malpy.conditions.logic import NOWHERE, TRUE, truth
from malpy.deduction.counting import start_endings
from malpy.model.moment import NO_JUMP, Action, Moment
from malpy.model.referee import Referee
from malpy.model.rules import Rules
from malpy.model.traits import Trait, is_as_printed

# The board after a move, and whether somebody has won on it.
Result = tuple[int, bool]


class Judge:
    """`rules` are those that it judges by: they allow every game of the case's rules, and perhaps more."""

    def __init__(self, case: Case, shown: str) -> None:
        self.case, self.palette, rules = case, Palette(case, shown), case.rules
        self.links = Links(case, self.palette)
        self.rules = rules if self.palette.shows_all else _colour_blind(rules, self.palette)
        self.reads_turn = not rules.has(Trait.TURN_BLIND | Trait.PRINTED_WIN)
        self.only_last_monkey_wins = rules.has(Trait.PRINTED_WIN)
        self._colours_may_win = any(c.reads_colours and not is_as_printed(c, rules) for c in rules.wins)
        self._ends_read = tuple(truth(rules.reads(end)) for end in ("last_origin", "last_landing"))

    def turns(self, turn: int) -> Iterable[int]:
        """The seats to try, for an entry with this turn."""
        return [turn] if turn != ANY_TURN else range(1, self.case.players + 1) if self.reads_turn else [1]

    def next_turn(self, turn: int) -> int:
        return turn and turn % self.case.players + 1

    def as_read(self, ends: Ends) -> Ends:
        """Without an end that no clause reads."""
        return ends[0] & self._ends_read[0], ends[1] & self._ends_read[1]

    def every_last(self, board: int) -> set[Ends]:
        """The last moves that can be in force on this board."""
        single = (rows[0] for _, rows in self.links.jumps_back(board) if len(rows) == 1)
        jumps = ((row.landing, row.origin) for row in single)
        return set(map(self.as_read, [NO_ENDS, ends_of(self.palette.origin.last), *jumps]))

    def referee(self, board: int, turn: int, last: Ends) -> Referee:
        tokens = {Token.STONE: self.palette.stones, **self.palette.sets(board)}
        turns = tuple(truth(seat == turn) for seat in range(1, self.case.players + 1))
        return Referee(self.rules, Moment(self.palette.outline, self.case.seats, tokens, turns, *last))

    def results(self, board: int, turn: int, lasts: Iterable[Ends] | None, rows: Rows) -> set[Result]:
        """Where these jumps can lead, if they are legal after one of the `lasts`. None is any last move."""
        if lasts is None:  # the printed ban only ever takes a jump away
            lasts = [NO_ENDS] if rows and self.rules.has(Trait.PRINTED_BAN) else self.every_last(board)
        referees = (self.referee(board, seat, last) for last in lasts for seat in self.turns(turn))
        return {result for referee in referees for result in self.results_by(referee, rows)}

    def results_by(self, referee: Referee, rows: Rows) -> Iterator[Result]:
        """A result that is not won may yet have too few hidden monkeys: see `Palette.may_go_on`."""
        palette, now, jumps = self.palette, referee.moment, rows or (NO_JUMP,)
        leaving = NOWHERE if jumps[-1].landing else jumps[-1].origin
        places = leaving and reduce(Referee.after_jump, rows[:-1], referee).grey_fields(leaving)
        greys = list(bits(places)) or [NOWHERE]
        if not referee.allows(Action(jumps, greys[0])):
            return
        after = now.after(Action(jumps))
        turn, last = after.turns.index(TRUE) + 1, (after.last_origin, after.last_landing)
        lifted = palette.pack(after.tokens)
        boards = [lifted | grey * palette.stamps[Token.GREY] for grey in greys]
        yield from ((board, won) for board in boards for won in self._endings(board, turn, last))
        # Among hidden monkeys the skeleton cannot tell a player's last, so it is asked about one alone.
        kinds = (kind for kind, fields in now.tokens.items() if fields & jumps[0].origin)
        if leaving and palette.may_have_won(lifted, next(kinds)):
            alone = self.referee(leaving * palette.stamps[self.case.seats[0]], turn, NO_ENDS)
            yield from ((board, True) for board in (boards if alone.calls_for_grey(leaving) else [lifted]))

    def endings_at_start(self, board: int) -> set[bool]:
        """Whether somebody has won on this start: both answers, if hidden colours decide."""
        palette, start, origin = self.palette, self.case.start, self.palette.origin
        endings = self._endings(board, origin.turn, ends_of(origin.last))
        if not palette.may_go_on(board):
            endings.clear()
        may_lack_a_troop = start and True in start_endings(start, self.case.rules)
        if palette.may_be_won(board) and (may_lack_a_troop or not self.only_last_monkey_wins):
            endings.add(True)
        return endings

    def _endings(self, board: int, turn: int, last: Ends) -> set[bool]:
        """Whether somebody has won, given that nobody has by a last escape."""
        if self.only_last_monkey_wins:
            return {False}
        if self.referee(board, turn, last).is_won:
            return {True}
        return {False, True} if self._colours_may_win and self.palette.count(board, HIDDEN) else {False}


def _colour_blind(rules: Rules, palette: Palette) -> Rules:
    """Leaving a `forbid` out only adds games, unless it is what forces a pass."""
    seeing = [clause for clause in (*rules.forbid, *rules.grey_on) if clause.reads_colours]
    may_go = all(clause.is_own and clause in rules.forbid and not rules.has_passing for clause in seeing)
    if not (may_go and palette.last_monkey_wins):
        raise invalid("hides_colours")
    return reduce(Rules.without, (clause.rule for clause in seeing), rules)
