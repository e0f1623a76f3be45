"""What is true of the jump. These speak of single rows, which a condition cannot."""

from collections import defaultdict
from importlib import import_module
from itertools import combinations

from malpy.board.field import bits_of
from malpy.claims import Context, Outcome, guarantee, skipped
from malpy.claims.every_radius import widened
from malpy.claims.reaching import never
from malpy.conditions.logic import (
    FALSE,
    Fields,
    Truth,
    any_of,
    at_most,
    choose,
    count,
    has_any,
    is_empty,
    number_if,
)
from malpy.model.moment import Action, Row
from malpy.model.referee import BAN, Referee
from malpy.reach.properties import Property
from malpy.support.messages import message


def never_on_any_board(context: Context, wanted: Property, lemma: str) -> Outcome:
    """`lemma` names the same claim in `_any_board`. That loads Z3, so it waits until it is needed."""
    outcome = never(context, wanted)
    return widened(
        context, outcome, lambda: getattr(import_module("._any_board", __package__), lemma)(context)
    )


def _but_for_the_ban(referee: Referee, row: Row) -> Truth:
    others = [each for each in referee.rules.forbid if each.rule != BAN]
    return referee.offers(row) & ~referee.bars(row, others)


def barred_by_the_ban_alone(referee: Referee) -> list[tuple[Row, Truth]]:
    """For each row, whether that is so. An escape is not barred while any way out from its field is open."""
    leavers = any_of(allowed & row.origin for row, allowed in referee.jumps if not row.landing)
    return [
        (row, _but_for_the_ban(referee, row) & ~(allowed if row.landing else has_any(leavers & row.origin)))
        for row, allowed in referee.jumps
    ]


@guarantee(
    "A jump has one landing, and no two jumps of a monkey share it.",
    pl="Skok kończy się w jednym miejscu, a dwa różne skoki małpy nigdy w tym samym.",
    rules=["jump"],
    method="solver",
)
def a_jump_has_one_landing(context: Context) -> Outcome:
    def has_two_landings(referee: Referee, _: Action) -> Truth:
        alike: dict[object, list[Truth]] = defaultdict(list)
        for row in referee.rows:
            first_field = referee.moment.outline.neighbours_of(row.origin) & (row.over | row.landing)
            for shared in ((row.origin, first_field), (row.origin, "lands on", row.landing or row.over)):
                alike[shared].append(referee.offers(row))
        return any_of(one & other for offers in alike.values() for one, other in combinations(offers, 2))

    wanted = Property(
        "two jumps of a monkey share a direction or a landing", has_two_landings, heeds_seats=False
    )
    return never_on_any_board(context, wanted, "has_one_landing")


@guarantee(
    "A jump that lands on the board can be jumped back, the ban aside.",
    pl="Każdy skok w obrębie planszy da się cofnąć, jeśli pominąć zakaz cofania.",
    rules=["jump", "any-monkey"],
    method="solver",
)
def a_jump_can_be_reversed(context: Context) -> Outcome:
    def has_no_way_back(referee: Referee, action: Action) -> Truth:
        after = Referee(referee.rules, referee.moment.after(action))
        over: Fields = FALSE
        for row in action.rows:
            over = choose(has_any(row.origin), row.over, over)
        back = Row(after.moment.last_landing, over, after.moment.last_origin)
        return has_any(back.origin) & ~after.is_won & ~_but_for_the_ban(after, back)

    wanted = Property(
        "a jump cannot be jumped back, though the round goes on", has_no_way_back, of_moves=True
    )
    return never_on_any_board(context, wanted, "can_be_reversed")


@guarantee(
    "The undo ban removes at most one jump.",
    pl="Zakaz cofania odbiera najwyżej jeden skok.",
    rules=["no-undo"],
    method="solver",
)
def the_ban_removes_at_most_one_jump(context: Context) -> Outcome:
    if context.rules.undo_ban == "same-monkey":
        return skipped(message("guarantees.same_monkey"))

    def removes_two(referee: Referee, _: Action) -> Truth:
        removed = barred_by_the_ban_alone(referee)
        origins = any_of(is_removed & row.origin for row, is_removed in removed)
        landings = any_of(is_removed & row.landing for row, is_removed in removed)
        an_escape = any_of(is_removed for row, is_removed in removed if not row.landing)
        are_several = ~at_most(count(origins), 1) | ~at_most(count(landings) + number_if(an_escape, 1), 1)
        return are_several & ~referee.is_won

    wanted = Property("the ban alone bars two jumps", removes_two, heeds_seats=False)
    return never_on_any_board(context, wanted, "bans_at_most_one")


@guarantee(
    "A parity class of fields with no token stays empty until a grey comes.",
    pl="Klasa parzystości pól, w której nie ma żetonu, pozostaje pusta, dopóki nie wejdzie siwa.",
    rules=["jump"],
    method="solver",
)
def an_empty_parity_class_stays_empty(context: Context) -> Outcome:
    """A class is the fields whose two coordinates have given remainders modulo 2."""
    fields = context.rules.layout.fields
    classes = [bits_of(f for f in fields if (f.r % 2, f.q % 2) == (r, q)) for r in (0, 1) for q in (0, 1)]

    def enters_a_class(referee: Referee, action: Action) -> Truth:
        before, after = referee.moment.taken, referee.moment.after(action).taken
        enters = any_of(is_empty(before & each) & has_any(after & each) for each in classes)
        return is_empty(action.grey) & enters

    wanted = Property("a move without a grey enters an empty class", enters_a_class, of_moves=True)
    return never_on_any_board(context, wanted, "lands_in_a_taken_class")
