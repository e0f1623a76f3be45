"""Asks the skeleton about a board of a closure, which may hide colours, the turn and the last move.

Whatever is true under some filling of what is hidden is among the answers.
"""

from collections.abc import Iterable, Iterator
from functools import reduce

from malpy.board.field import bits
from malpy.board.tokens import Token
from malpy.checker.certificate import invalid
from malpy.checker.entries import ANY_TURN, NO_ENDS, Ends, ends_of
from malpy.checker.links import Links, Rows
from malpy.checker.palette import HIDDEN, Palette
from malpy.conditions.logic import truth
from malpy.model.moment import NO_JUMP, Action, Moment
from malpy.model.position import Position, Seats
from malpy.model.referee import Referee
from malpy.model.rules import Rules
from malpy.model.traits import Trait, is_as_printed

# The board after a move, and whether somebody has won on it.
Result = tuple[int, bool]


class Judge:
    """`rules` are those that it judges by: they allow every game of the rules given, and perhaps more."""

    def __init__(self, rules: Rules, seats: Seats, shown: str, start: Position | None) -> None:
        self.seats, self.palette = seats, Palette(rules, seats, shown, start)
        self.packing, self.links = self.palette.packing, Links(rules, len(seats), self.palette, start)
        self.rules = rules if self.palette.shows_all else _colour_blind(rules, self.palette)
        self.reads_turn = not rules.has(Trait.TURN_BLIND | Trait.PRINTED_WIN)
        self.only_last_monkey_wins = rules.has(Trait.PRINTED_WIN)
        self._colours_may_win = any(c.reads_colours and not is_as_printed(c, rules) for c in rules.wins)
        self._ends_read = tuple(truth(rules.reads(end)) for end in ("last_origin", "last_landing"))
        self._first_ends = ends_of(start.last) if start else NO_ENDS

    def turns(self, turn: int) -> Iterable[int]:
        """The seats to try, for an entry with this turn."""
        return [turn] if turn != ANY_TURN else range(1, len(self.seats) + 1) if self.reads_turn else [1]

    def next_turn(self, turn: int) -> int:
        return turn and turn % len(self.seats) + 1

    def as_read(self, ends: Ends) -> Ends:
        """Without an end that no clause reads."""
        return ends[0] & self._ends_read[0], ends[1] & self._ends_read[1]

    def every_last(self, board: int) -> set[Ends]:
        """The last moves that can be in force on this board."""
        jumps = (
            (rows[0].landing, rows[0].origin) for _, rows in self.links.jumps_back(board) if len(rows) == 1
        )
        return set(map(self.as_read, [NO_ENDS, self._first_ends, *jumps]))

    def results(self, board: int, turn: int, lasts: Iterable[Ends] | None, rows: Rows) -> set[Result]:
        """Where these jumps can lead, if they are legal after one of the `lasts`. None is any last move."""
        if lasts is None:  # the printed ban only ever takes a jump away
            lasts = [NO_ENDS] if rows and self.rules.has(Trait.PRINTED_BAN) else self.every_last(board)
        referees = (self.referee(board, seat, last) for last in lasts for seat in self.turns(turn))
        return {result for referee in referees for result in self.results_by(referee, rows)}

    def referee(self, board: int, turn: int, last: Ends) -> Referee:
        tokens = {Token.STONE: self.packing.stones, **self.packing.sets(board)}
        turns = tuple(truth(seat == turn) for seat in range(1, len(self.seats) + 1))
        return Referee(self.rules, Moment(self.packing.outline, self.seats, tokens, turns, *last))

    def results_by(self, referee: Referee, rows: Rows) -> Iterator[Result]:
        """A result that is not won may yet have too few hidden monkeys: see `Palette.may_go_on`."""
        is_escape, greys = bool(rows) and not rows[-1].landing, [0]
        if is_escape:
            greys = [
                *bits(reduce(Referee.after_jump, rows[:-1], referee).grey_fields(rows[-1].origin))
            ] or greys
        if not referee.allows(Action(rows or (NO_JUMP,), greys[0])):
            return
        now, stamps = referee.moment, self.packing.stamps
        after = now.after(Action(rows or (NO_JUMP,)))
        lifted = sum(fields * stamps.get(token, 0) for token, fields in after.tokens.items())
        turn, last = after.turns.index(truth(True)) + 1, (after.last_origin, after.last_landing)
        for board in (lifted | grey * stamps[Token.GREY] for grey in greys):
            yield from ((board, won) for won in self._other_endings(board, turn, last))
        # The skeleton cannot see that a hidden monkey is its player's last.
        kinds = [token for token, fields in now.tokens.items() if is_escape and fields & rows[0].origin]
        if kinds and self.palette.may_have_won(lifted, kinds[0]):
            greys = greys if self.rules.grey_after_win else [0]
            yield from ((lifted | grey * stamps[Token.GREY], True) for grey in greys)

    def endings(self, board: int, turn: int, last: Ends) -> set[bool]:
        """Whether somebody has won: both answers, if hidden colours decide."""
        others = self._other_endings(board, turn, last) if self.palette.may_go_on(board) else ()
        return {*others, *[True] * self.palette.may_be_won(board)}

    def _other_endings(self, board: int, turn: int, last: Ends) -> tuple[bool, ...]:
        """Given that nobody has won by a last escape."""
        if self.only_last_monkey_wins:
            return (False,)
        if self.referee(board, turn, last).is_won:
            return (True,)
        return (False, True) if self._colours_may_win and self.palette.count(board, HIDDEN) else (False,)


def _colour_blind(rules: Rules, palette: Palette) -> Rules:
    """Leaving a `forbid` out only adds games, unless it is what forces a pass."""
    seeing = [clause for clause in (*rules.forbid, *rules.grey_on) if clause.reads_colours]
    may_go = all(clause.is_own and clause in rules.forbid and not rules.has_passing for clause in seeing)
    if not (may_go and palette.last_monkey_wins):
        raise invalid("hides_colours")
    return reduce(Rules.without, (clause.rule for clause in seeing), rules)
