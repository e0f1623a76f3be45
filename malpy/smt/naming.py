"""Gives names to what the skeleton works out, so that an exported file can be read. No value is changed."""

from collections.abc import Iterable
from functools import cached_property

from malpy.conditions.condition import Clause
from malpy.conditions.logic import Fields, Truth
from malpy.model.moment import Moment, Row
from malpy.model.referee import Referee
from malpy.model.rules import Rules
from malpy.model.vocabulary import Vocabulary
from malpy.smt.circuits import named, named_fields, some


def named_moment(name: str, moment: Moment) -> Moment:
    def called(word: str, fields: Fields) -> Fields:
        return named_fields(f"{name}_{word}", fields, moment.outline, f"The set `{word}` in `{name}`.")

    tokens = {token: called(token.name.lower(), fields) for token, fields in moment.tokens.items()}
    ends = called("last_origin", moment.last_origin), called("last_landing", moment.last_landing)
    result = Moment(moment.outline, moment.seats, tokens, moment.turns, *ends)
    result.taken = called("taken", result.taken)
    result.free = moment.outline.everywhere & ~result.taken
    return result


def _quoted(clauses: Iterable[Clause]) -> str:
    return "; ".join(f"rule {clause.rule}: {clause.decides} = {clause.text}" for clause in clauses)


class NamingReferee(Referee):
    def __init__(self, rules: Rules, moment: Moment, name: str) -> None:
        super().__init__(rules, moment)
        self.name = name

    def offers(self, row: Row) -> Truth:
        if isinstance(row.origin, int):
            return super().offers(row)
        says = "Rule jump: a monkey stands on the origin, the row is unbroken, and the landing is free."
        return named(f"{self.name}_offers_the_jump", super().offers(row), says)

    def bars(self, row: Row, clauses: Iterable[Clause]) -> Truth:
        bars = super().bars
        if isinstance(row.origin, int):
            return bars(row, clauses)
        return some(named(f"{self.name}_bars_it_by_{c.rule}", bars(row, [c]), _quoted([c])) for c in clauses)

    def grey_fields(self, origin: Fields) -> Fields:
        says = f"Where the grey may go, if one is due and the box has one; {_quoted(self.rules.grey_on)}"
        return named_fields(
            f"{self.name}_lets_grey_on", super().grey_fields(origin), self.moment.outline, says
        )

    def meets_a_win(self, seat: int) -> Truth:
        return named(f"{self.name}_seat_{seat}_wins", super().meets_a_win(seat), _quoted(self.rules.wins))

    def after_jump(self, row: Row) -> Referee:
        name = f"{self.name}_and_a_jump"
        return NamingReferee(self.rules, named_moment(name, super().after_jump(row).moment), name)


class NamingVocabulary(Vocabulary):
    """It also works the costly words out only once, however often a condition has them."""

    referee: NamingReferee

    def _called(self, word: str, fields: Fields, more: str = "") -> Fields:
        name = self.referee.name
        return named_fields(f"{name}_{word}", fields, self.outline, f"The set `{word}` in `{name}`{more}.")

    @cached_property
    def monkeys(self) -> Fields:
        return self._called("monkeys", super().monkeys)

    @cached_property
    def jumpers(self) -> Fields:
        return self._called("jumpers", super().jumpers, f", row by row; {_quoted(self.rules.forbid)}")

    @cached_property
    def leavers(self) -> Fields:
        return self._called("leavers", super().leavers, f", row by row; {_quoted(self.rules.forbid)}")

    @cached_property
    def stuck(self) -> Truth:
        says = f"Nobody has won, and no row offers a jump that is not barred; {_quoted(self.rules.forbid)}"
        return named(f"{self.referee.name}_stuck", super().stuck, says)
