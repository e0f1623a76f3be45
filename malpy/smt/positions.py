"""Any position of the board in force, and any move from it.

No rule is stated here. The variables are handed to the skeleton in `malpy/model`, which works out what is
legal, who has won and what a move does, just as it does when it referees.
"""

from collections.abc import Mapping
from copy import copy
from functools import cached_property
from itertools import starmap

from malpy.board.field import bits, bits_of
from malpy.board.tokens import Token
from malpy.conditions.condition import Condition
from malpy.conditions.logic import (
    FALSE,
    TRUE,
    Fields,
    Truth,
    are_equal,
    are_same,
    at_most,
    count,
    has_any,
    is_empty,
    is_within,
    truth,
)
from malpy.model import moving
from malpy.model.moment import Action, Moment, Row
from malpy.model.move import Jump, Move
from malpy.model.position import Last, Pattern, Position, Seats
from malpy.model.rows import rows_from
from malpy.model.rules import Rules
from malpy.smt.circuits import (
    Example,
    Fact,
    Variable,
    alike,
    every,
    field_set,
    has,
    how_many,
    named_fields,
    same_fields,
    some,
    unknown_fields,
)
from malpy.smt.naming import NamingReferee, NamingVocabulary, named_moment


class SymbolicPosition:
    """Every colour is known in it. `lasts` says which the last move was, if it was no jump on the board.

    `words` has the sets, numbers and tests of the condition language, such as `words.monkeys`.
    """

    def __init__(self, rules: Rules, name: str, moment: Moment, lasts: Mapping[Last, Truth]) -> None:
        self.rules, self.name, self.seats, self.lasts = rules, name, moment.seats, lasts
        self.moment = named_moment(name, moment)
        self.referee = NamingReferee(rules, self.moment, name)
        self.words = NamingVocabulary(self.referee)

    @staticmethod
    def unknown(rules: Rules, seats: Seats, name: str = "now") -> "SymbolicPosition":
        """Tell the solver `is_well_formed`, beside whatever else is said of it."""
        layout = rules.layout
        kinds = (*rules.colours(seats), Token.GREY)
        tokens = {kind: unknown_fields(f"{name}_{kind.name.lower()}", layout.monkey_fields) for kind in kinds}
        turns = tuple(Variable(f"{name}_turn_{seat}") for seat in range(1, len(seats) + 1))
        ends = (unknown_fields(f"{name}_last_{end}", layout.fields) for end in ("origin", "landing"))
        moment = Moment(layout.outline, seats, {**tokens, Token.STONE: layout.stone_bits}, turns, *ends)
        return SymbolicPosition(rules, name, moment, {last: Variable(f"{name}_last_{last}") for last in Last})

    @staticmethod
    def first(rules: Rules, seats: Seats, start: Position | None) -> "SymbolicPosition":
        """As `unknown`, with no variable for what all starts have in common. Tell the solver `is_start`."""
        layout, given = rules.layout, start or Position(rules.layout.bare_board(), seats)
        known = moving.moment_of(given)
        hidden = given.board.fields_of(Token.FACE_DOWN) if start else layout.start_fields
        tokens = {
            colour: known.holding(colour) | unknown_fields(f"start_{colour.name.lower()}", hidden)
            for colour in rules.colours(seats)
        }
        tokens |= {Token.GREY: known.holding(Token.GREY), Token.STONE: layout.stone_bits}
        moment = Moment(layout.outline, seats, tokens, known.turns, known.last_origin, known.last_landing)
        return SymbolicPosition(rules, "start", moment, {last: truth(last == given.last) for last in Last})

    @cached_property
    def is_well_formed(self) -> Fact:
        now, no_jump = self.moment, how_many(self.lasts.values())
        on_fields = ([has(fields, f.bit) for fields in now.tokens.values()] for f in now.outline.fields)
        parts = [
            *(at_most(how_many(kinds), 1) for kinds in on_fields),
            are_equal(how_many(now.turns), 1),
            *(are_equal(no_jump + count(end), 1) for end in (now.last_origin, now.last_landing)),
        ]
        says = (
            f"In `{self.name}`, a field holds one token at most, one seat is to move, and one move was last."
        )
        return Fact(f"{self.name}_is_a_position", says, every(parts))

    @cached_property
    def last_jump_shows(self) -> Truth:
        """If the last move was a jump, its row is there still. That is so after every move."""
        now, referee = self.moment, self.referee
        ways_back = (
            has(now.last_landing, row.origin) & has(now.last_origin, row.landing) & referee.offers(row)
            for row in referee.rows
            if row.landing
        )
        return is_empty(now.last_landing) | some(ways_back)

    @cached_property
    def has_empty_troop(self) -> Truth:
        """Whether some player has no monkey left."""
        return some(is_empty(self.moment.holding(colour)) for colour in self.seats)

    def is_start(self, start: Position | None = None) -> Truth:
        """Any colouring of `start`; or with none, any set-up, which covers every placement, crazy or not."""
        rules, now, troop = self.rules, self.moment, self.rules.troop(len(self.seats))
        troops = [count(now.holding(colour)) for colour in rules.colours(self.seats)]
        if start:
            emptied = how_many(is_empty(now.holding(colour)) for colour in self.seats)
            fit = [at_most(number, troop) for number in troops]
            return every([self.fits(start.pattern()), *fit, at_most(emptied, 1)])
        # That a start with no field to spare is full follows from the rest, but a solver is slow to see it.
        is_full = len(rules.start_fields) == rules.monkeys_placed(len(self.seats))
        placed = (are_same if is_full else is_within)(self.words.monkeys, rules.layout.start_bits)
        untouched = is_empty(now.holding(Token.GREY)) & now.turns[0] & self.lasts[Last.NONE]
        return every([*(are_equal(number, troop) for number in troops), placed, untouched])

    def holding(self, token: Token) -> Fields:
        """As in a pattern, a monkey that is face down is one of any colour."""
        return self.words.monkeys if token is Token.FACE_DOWN else self.moment.holding(token)

    def last_is(self, last: Jump | Last) -> Truth:
        if isinstance(last, Last):
            return self.lasts[last]
        return has(self.moment.last_origin, last.origin.bit) & has(self.moment.last_landing, last.landing.bit)

    def fits(self, pattern: Pattern) -> Truth:
        """As `Pattern.matches`."""
        if not pattern.allows_draw(self.seats):
            return FALSE
        now, turn = self.moment, pattern.turn_under(self.seats)
        shown = [is_within(fields, self.holding(token)) for token, fields in pattern.board.sets.items()]
        others_are_free = is_within(now.taken, bits_of([*pattern.board, *pattern.open_fields]))
        words = [now.turns[turn - 1] if turn else TRUE, self.last_is(pattern.last) if pattern.last else TRUE]
        return every([*shown, others_are_free, *words])

    def meets(self, condition: Condition, following: "SymbolicPosition | None" = None) -> Truth:
        """`next` speaks of `following`, which is then needed."""
        if following is None:
            return condition.value(self.words)
        words = copy(self.words)
        words.following = following.words
        return condition.value(words)

    def is_same_as(self, other: "SymbolicPosition") -> Truth:
        one, two = self.moment, other.moment
        sets = [(fields, two.holding(token)) for token, fields in one.tokens.items()]
        sets += [(one.last_origin, two.last_origin), (one.last_landing, two.last_landing)]
        truths = [*zip(one.turns, two.turns, strict=True), *((self.lasts[k], other.lasts[k]) for k in Last)]
        return every([*starmap(same_fields, sets), *starmap(alike, truths)])

    def position_in(self, example: Example) -> Position:
        now, value = self.moment, example.value
        tokens = {token: value(fields) for token, fields in now.tokens.items()}
        turns, ends = tuple(map(value, now.turns)), map(value, (now.last_origin, now.last_landing))
        last = next((last for last, was_last in self.lasts.items() if example.holds(was_last)), Last.NONE)
        return moving.position_of(Moment(now.outline, self.seats, tokens, turns, *ends), last)


class SymbolicMove:
    """A variable for each row of the board, for each jump of the move; and one for each field, for the grey.

    Tell the solver `is_legal`. `after` is the position that the move leads to, under the name `leads_to`.
    """

    def __init__(self, before: SymbolicPosition, name: str = "move", leads_to: str = "next") -> None:
        self.before, self.name, self._leads_to = before, name, leads_to
        rules, layout = before.rules, before.rules.layout
        rows = rows_from(layout.outline, bits_of(layout.monkey_fields), with_steps=rules.steps)
        spelled = {row: self._spelled(row) for row in rows if not row.landing & layout.stone_bits}
        names = [name if jump == 1 else f"{name}_jump{jump}" for jump in range(1, rules.chain + 1)]
        self._choices = [{row: Variable(f"{each}_{text}") for row, text in spelled.items()} for each in names]
        grey = unknown_fields(f"{name}_puts_grey_on", layout.monkey_fields)
        self.action = Action(tuple(map(self._chosen_row, names, self._choices)), grey)

    def _spelled(self, row: Row) -> str:
        """`b2-b5`; or for an escape `b2-b1-out`, with the first field on its way."""
        outline = self.before.moment.outline
        origin = outline.field_at(row.origin)
        if row.landing:
            return f"{origin}-{outline.field_at(row.landing)}"
        return f"{origin}-{min(outline.fields_in(row.over), key=origin.steps_to)}-out"

    def _chosen_row(self, name: str, choices: Mapping[Row, Variable]) -> Row:
        says = f"Where `{name}` starts, what it passes over and where it lands, by the row that is chosen."
        parts = []
        for part, word in enumerate(Row._fields):
            ways: dict[int, list[Variable]] = {}
            for row, is_chosen in choices.items():
                for place in bits(row[part]):
                    ways.setdefault(place, []).append(is_chosen)
            fields = field_set({place: some(each) for place, each in ways.items()})
            parts.append(named_fields(f"{name}_{word}", fields, self.before.moment.outline, says))
        return Row(*parts)

    @cached_property
    def is_legal(self) -> Fact:
        counts = [*(how_many(each.values()) for each in self._choices), count(self.action.grey)]
        says = (
            f"`{self.name}` takes one row at most for a jump and one field at most for a grey, and is legal "
            f"in `{self.before.name}`: nobody has won, a row offers each jump, no rule bars it, and a grey "
            "is put down just if one is due."
        )
        parts = [*(at_most(each, 1) for each in counts), self.before.referee.allows(self.action)]
        return Fact(f"{self.name}_is_legal", says, every(parts))

    @cached_property
    def after(self) -> SymbolicPosition:
        moment, jumps = self.before.moment.after(self.action), has_any(self.action.rows[0].origin)
        lasts = {Last.NONE: FALSE, Last.OUT: jumps & is_empty(moment.last_landing), Last.PASS: ~jumps}
        after = SymbolicPosition(self.before.rules, self._leads_to, moment, lasts)
        after.words.came_by = self.action
        return after

    def move_in(self, example: Example) -> Move:
        rows = tuple(Row(*map(example.value, row)) for row in self.action.rows)
        return moving.move_of(Action(rows, example.value(self.action.grey)), self.before.moment.outline)
