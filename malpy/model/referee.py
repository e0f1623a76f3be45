"""The second half of a move's skeleton: which moves are legal, and who has won.

The clauses in `spec/`, and the user's own, decide what is barred, where a grey may go and what wins. This is
the rest. Every value may be unknown (see `conditions.logic`), so the code combines values and never asks
what they are.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

from malpy.board.tokens import Token
from malpy.conditions.condition import Clause
from malpy.conditions.logic import (
    FALSE,
    Fields,
    Truth,
    all_of,
    any_of,
    are_same,
    at_most,
    count,
    given,
    has_any,
    is_empty,
    is_within,
    truth,
)
from malpy.model.enforcement import enforces
from malpy.model.moment import NO_JUMP, Action, Moment, Row
from malpy.model.rows import rows_to_try
from malpy.model.rules import Rules
from malpy.model.vocabulary import Vocabulary

BAN = "no-undo"


class Referee:
    """What the rules say of one moment."""

    def __init__(self, rules: Rules, moment: Moment) -> None:
        self.rules, self.moment = rules, moment

    # One jump. Whether somebody has already won is left to `allows`.

    @enforces("jump", "escape", "stone", "any-monkey")
    def offers(self, row: Row) -> Truth:
        """Any token but a stone stands at the head of an unbroken row, with a free field or forest behind."""
        now = self.moment
        return (
            has_any(row.origin & now.taken & ~now.holding(Token.STONE))
            & (has_any(row.over) | truth(self.rules.steps))
            & is_within(row.over, now.taken)
            & is_within(row.landing, now.free)
        )

    @enforces("grey-stays", "no-undo")
    def bars(self, row: Row, clauses: Iterable[Clause]) -> Truth:
        words = Vocabulary(self, row)
        return any_of([clause.value(words) for clause in clauses])

    def may_jump(self, row: Row) -> Truth:
        return given(self.offers(row), lambda: ~self.bars(row, self.rules.forbid))

    @cached_property
    def rows(self) -> Sequence[Row]:
        return rows_to_try(self.moment, with_steps=self.rules.steps)

    @cached_property
    def jumps(self) -> list[tuple[Row, Truth]]:
        """Each row, and whether a move may begin with it."""
        return [(row, self.may_jump(row)) for row in self.rows]

    # The grey that an escape brings.

    @enforces("grey-enters")
    def calls_for_grey(self, origin: Fields) -> Truth:
        """Every escape does, except that a player's last monkey may bring none."""
        now, face_down = self.moment, self.moment.holding(Token.FACE_DOWN)
        is_last = any_of(are_same(now.holding(colour) | face_down, origin) for colour in now.seats)
        return truth(self.rules.grey_after_win) | ~is_last

    @enforces("box")
    def box_has_grey(self, origin: Fields) -> Truth:
        return ~at_most(self.rules.greys, count(self.moment.holding(Token.GREY) & ~origin))

    @enforces("grey-enters")
    def fields_for_grey(self, origin: Fields, clauses: Iterable[Clause]) -> Fields:
        """The free fields that all the clauses allow, on the board that the monkey has just left."""
        left = self.moment.without(origin)
        words = Vocabulary(Referee(self.rules, left), NO_JUMP._replace(origin=origin))
        return left.free & all_of(clause.value(words) for clause in clauses)

    def grey_fields(self, origin: Fields) -> Fields:
        """Where the grey may go after the escape from `origin`. Nowhere, if none comes."""
        comes = self.calls_for_grey(origin) & self.box_has_grey(origin)
        return given(comes, lambda: self.fields_for_grey(origin, self.rules.grey_on))

    def takes_grey(self, row: Row, grey: Fields) -> Truth:
        """If there is a field for a grey, one such is chosen. If there is none, no grey is put down."""
        choices = given(is_empty(row.landing), lambda: self.grey_fields(row.origin))
        return is_within(grey, choices) & (has_any(grey) | is_empty(choices))

    # A whole move.

    @enforces("turn", "round-win")
    def allows(self, action: Action) -> Truth:
        is_pass = is_empty(any_of(row.origin for row in action.rows) | action.grey)
        is_short_enough = is_empty(any_of(row.origin for row in action.rows[self.rules.chain :]))
        may_move = is_short_enough & self._may_make(action.rows, action.grey)
        return ~self.is_won & (may_move | given(is_pass, lambda: self.may_pass))

    def _may_make(self, rows: Sequence[Row], grey: Fields) -> Truth:
        return given(self.may_jump(rows[0]), lambda: self._may_finish(rows, grey))

    def _may_finish(self, rows: Sequence[Row], grey: Fields) -> Truth:
        """The move either ends with its first jump, or goes on from the landing."""
        row, *later = rows
        stops = is_empty(any_of(each.origin for each in later))
        ends = given(stops, lambda: self.takes_grey(row, grey))
        if not later:
            return ends
        return ends | given(continues(row, later[0]), lambda: self.after_jump(row)._may_make(later, grey))

    def after_jump(self, row: Row) -> "Referee":
        return Referee(self.rules, self.moment.after_jump(row))

    @cached_property
    def can_jump(self) -> Truth:
        return any_of(map(self.may_jump, self.rows))

    @property
    def may_pass(self) -> Truth:
        return given(truth(self.rules.has_passing), lambda: given(~self.can_jump, self._only_the_ban_bars))

    @enforces("turn")
    def _only_the_ban_bars(self) -> Truth:
        """Whether there is a jump that no other rule bars."""
        others = [clause for clause in self.rules.forbid if clause.rule != BAN]
        return any_of(self.offers(row) & ~self.bars(row, others) for row in self.rows)

    # The end of the round.

    @cached_property
    def has_no_move(self) -> Truth:
        """No move would be legal, even if nobody had won."""
        return ~self.can_jump & ~self.may_pass

    @property
    def is_stuck(self) -> Truth:
        return given(~self.is_won, lambda: self.has_no_move)

    @enforces("round-win", "ownerless")
    def meets_a_win(self, seat: int) -> Truth:
        """While a monkey lies face down, a clause that reads the colours is not known to hold."""
        words, is_hidden = Vocabulary(self, seat=seat), has_any(self.moment.holding(Token.FACE_DOWN))
        return any_of(
            [clause.value(words) & ~(is_hidden & truth(clause.reads_colours)) for clause in self.rules.wins]
        )

    @cached_property
    def _wins_met(self) -> list[Truth]:
        return [self.meets_a_win(seat) for seat in range(1, len(self.moment.seats) + 1)]

    @property
    def is_won(self) -> Truth:
        return any_of(self._wins_met)

    @cached_property
    def winners(self) -> list[Truth]:
        """For each seat, whether it has won. They are tried clockwise, from the one that has just moved."""
        players = len(self.moment.seats)
        winners = [FALSE] * players
        for to_move, is_to_move in enumerate(self.moment.turns):
            is_open = is_to_move
            for tried in range(players):
                seat = (to_move - 1 + tried) % players
                winners[seat] = winners[seat] | is_open & self._wins_met[seat]
                is_open = is_open & ~self._wins_met[seat]
        return winners


def continues(before: Row, row: Row) -> Truth:
    """In a chain the same monkey jumps on from where it landed, and never steps."""
    return has_any(before.landing & row.origin) & has_any(before.over) & has_any(row.over)
