"""What counting and a certificate's closures say of every position that play reaches, as circuits."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from malpy.board.field import Field, bits_of
from malpy.board.tokens import Token
from malpy.checker.backwards import ClosedBackwards
from malpy.checker.entries import ANY_TURN, HIDDEN, BoardNumbers, Ends
from malpy.checker.forwards import ClosedForwards
from malpy.conditions.logic import FALSE, TRUE, Truth, any_of, are_equal, at_most, count, is_within, truth
from malpy.deduction.counting import allowed_totals, colour_bounds, first_totals, was_a_grey_turned_away
from malpy.deduction.regions import regions
from malpy.model.position import Pattern, Position
from malpy.smt.circuits import alike, every, has, named, same_fields, some
from malpy.smt.positions import SymbolicPosition


def counted(position: SymbolicPosition, pattern: Pattern, start: Position | None) -> Truth:
    """That the numbers of tokens are among those that counting allows for the pattern."""
    rules, seats, name = position.rules, position.seats, position.name
    monkeys, greys = position.words.monkeys, position.holding(Token.GREY)
    sets = {"monkeys": monkeys, "greys": greys, "tokens": position.moment.taken & ~rules.layout.stone_bits}
    first, parts = first_totals(len(seats), rules, start), regions(rules, start)

    @cache
    def has_exactly(number: int, word: str) -> Truth:
        says = f"How many monkeys, greys, and tokens but stones there are in `{name}`."
        return named(f"{name}_has_{number}_{word}", are_equal(count(sets[word]), number), says)

    def ways() -> Iterator[Truth]:
        for each in allowed_totals(pattern, seats, rules, start):
            numbers = map(has_exactly, (each.monkeys, each.greys, each.tokens), sets)
            were_full = not each.won and was_a_grey_turned_away(first, each.monkeys, each.greys, rules)
            filled = (at_most(p.greys_to_fill, count(greys & bits_of(p.fields))) for p in parts if were_full)
            yield every([*numbers, alike(position.has_empty_troop, truth(each.won)), *filled])

    bounds = colour_bounds(pattern, seats, None, rules, start)
    limits = [at_most(count(position.holding(colour)), most) for colour, (_, most) in bounds.items()]
    for part in parts:
        limits.append(at_most(count(monkeys & bits_of(part.fields)), part.most_monkeys))
        limits.append(at_most(count(greys & bits_of(part.fields)), part.most_greys))
    return every([some(ways()), *limits])


class EntryTests:
    """Whether a position is one that an entry of a closure stands for. A board is told row by row."""

    def __init__(
        self, position: SymbolicPosition, shown: Sequence[Token], *, hides_greys: bool = False
    ) -> None:
        self.position, self._packing = position, BoardNumbers(position.rules.layout)
        self._sets = {token: position.holding(token) for token in (*shown, Token.GREY, Token.STONE, HIDDEN)}
        self._sets[HIDDEN] &= ~any_of(map(position.holding, shown))
        self._sets[HIDDEN] |= truth(hides_greys) & position.holding(Token.GREY)
        self._rows: dict[tuple[Field, str], Truth] = {}

    def is_board(self, board: int, turn: int = ANY_TURN) -> Truth:
        texts, turns = str(self._packing.board(board)).split("/"), self.position.moment.turns
        rows = map(self._has_row, self._packing.layout.rows, texts)
        return every([*rows, TRUE if turn == ANY_TURN else turns[turn - 1] if turn <= len(turns) else FALSE])

    def _has_row(self, row: tuple[Field, ...], text: str) -> Truth:
        if (row[0], text) not in self._rows:
            position, sets = self.position, self._sets
            held = (position.moment.free if sign == "." else sets.get(Token(sign), FALSE) for sign in text)
            says = f"A row of `{position.name}`, by its letter, reads as in the certificate."
            is_so = every(has(fields, field.bit) for fields, field in zip(held, row, strict=True))
            self._rows[row[0], text] = named(f"{position.name}_{str(row[0])[0]}:{text}", is_so, says)
        return self._rows[row[0], text]


class Excluded(EntryTests):
    """What a listing of closures that run backwards says that no game reaches."""

    def __init__(self, position: SymbolicPosition, closed: ClosedBackwards) -> None:
        super().__init__(position, closed.palette.shown)
        self.closed, self.listing = closed, closed.listing

    def by_closed_fields(self) -> Truth:
        position, first = self.position, self.closed.case.first
        tokens = position.moment.taken & ~position.holding(Token.STONE)
        none_has_left = at_most(first.monkeys, count(position.words.monkeys))
        no_grey_has_come = at_most(count(position.holding(Token.GREY)), first.greys)
        within = some(is_within(tokens, inside) for inside in self.closed.never_within)
        outside = some(~is_within(tokens, inside) for inside in self.closed.never_outside)
        return none_has_left & within | no_grey_has_come & outside

    def as_any_end(self) -> Truth:
        position = self.position
        return some(
            self.is_board(end.board, end.turn)
            & alike(position.has_empty_troop, truth(end.won))
            & (position.last_is(end.last) if end.last else TRUE)
            for end in self.listing.ends
        )

    def as_board(self, board: int, turn: int) -> Truth:
        """It is excluded only while nobody has won."""
        excepted = sorted(self.listing.boards[turn][board], key=str)
        return self.is_board(board, turn) & ~some(map(self.position.last_is, excepted))

    def as_any_board(self) -> Truth:
        boards = ((board, turn) for turn, listed in self.listing.boards.items() for board in listed)
        return ~self.position.referee.is_won & some(self.as_board(*each) for each in boards)


def is_enclosed(position: SymbolicPosition, closed: ClosedForwards) -> Truth:
    """That a set closed forwards lists the position, or has no need to."""
    entries, now = EntryTests(position, closed.palette.shown), position.moment
    read = closed.judge.as_read((now.last_origin, now.last_landing))

    @cache
    def was_last(ends: Ends) -> Truth:
        name = "-".join(str(now.outline.field_at(end)) if end else "none" for end in ends)
        says = f"The ends of the last jump in `{position.name}`, as far as a rule reads them."
        return named(f"{position.name}_last_{name}", every(map(same_fields, read, ends)), says)

    listed = some(
        entries.is_board(board, turn) & (some(map(was_last, sorted(lasts))) if lasts else TRUE)
        for turn, boards in closed.boards.items()
        for board, lasts in boards.items()
    )
    return some([position.referee.is_won, has_fewer(position, closed.least), listed])


def has_fewer(position: SymbolicPosition, least: Iterable[tuple[Token, int]]) -> Truth:
    """Whether the board has fewer monkeys of some sign than `least` says."""
    return some(at_most(count(position.holding(sign)), fewest - 1) for sign, fewest in least)
