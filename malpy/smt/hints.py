"""What follows from a position or a move by plain counting, but would take a solver ages to find.

A solver that has a truth for each field does not see that a jump leaves the number of monkeys as it was.
The claim `the_solvers_hints_follow_from_the_rules` proves what is said of a move, so none takes a game away.
"""

from collections.abc import Iterator
from typing import NamedTuple

from malpy.board.tokens import Token
from malpy.conditions.logic import (
    FALSE,
    NOWHERE,
    Fields,
    Truth,
    at_most,
    choose,
    count,
    has_any,
    is_empty,
)
from malpy.model.position import Last
from malpy.smt.circuits import Fact, alike, every, same_fields
from malpy.smt.positions import SymbolicMove, SymbolicPosition


def _hint(name: str, says: str, truth: Truth) -> Fact:
    return Fact(
        f"hint_{name}",
        f"A hint, which follows from the rest and only saves time: {says}",
        truth,
        is_hint=True,
    )


def sums(position: SymbolicPosition, most: int) -> Iterator[Fact]:
    """The numbers of the kinds of token add up. It is said of numbers up to `most`."""
    so_far: Fields = NOWHERE
    for token, fields in position.moment.tokens.items():
        if token is not Token.STONE:
            together, added = so_far | fields, count(so_far) + count(fields)
            agree = (alike(at_most(count(together), n), at_most(added, n)) for n in range(most + 1))
            word = token.name.lower()
            says = f"the {word} tokens add to the number of those before them."
            yield _hint(f"{position.name}_adds_{word}", says, every(agree))
            so_far = together


class _Change(NamedTuple):
    """A set before and after a move, and whether that leaves it with one member fewer, or one more."""

    word: str
    old: Fields
    new: Fields
    shrinks: Truth
    grows: Truth
    most: int


def _changes(move: SymbolicMove, after: SymbolicPosition, most: int) -> Iterator[_Change]:
    before, origin, grey = move.before, move.action.rows[0].origin, has_any(move.action.grey)
    troop, stones = before.rules.troop(len(before.seats)), before.holding(Token.STONE)
    colours = before.rules.colours(before.seats)
    sets = [(c.name.lower(), before.holding(c), after.holding(c), FALSE, troop) for c in colours]
    sets += [
        ("grey", before.holding(Token.GREY), after.holding(Token.GREY), grey, most),
        ("monkeys", before.words.monkeys, after.words.monkeys, FALSE, most),
        ("taken", before.moment.taken & ~stones, after.moment.taken & ~stones, grey, most),
    ]
    for word, old, new, one_comes, limit in sets:
        one_leaves = after.lasts[Last.OUT] & has_any(old & origin)
        yield _Change(word, old, new, one_leaves & ~one_comes, one_comes & ~one_leaves, limit)


def _shape(move: SymbolicMove, after: SymbolicPosition) -> Fact:
    before, rows, landing = move.before, move.action.rows, after.moment.last_landing
    origin, monkeys = rows[0].origin, before.words.monkeys
    parts = [
        *(at_most(count(end), 1) for row in rows for end in (row.origin, row.landing)),
        same_fields(after.words.monkeys, monkeys & ~origin | has_any(monkeys & origin) & landing),
        same_fields(after.moment.taken, before.moment.taken & ~origin | landing | move.action.grey),
    ]
    return _hint(f"{move.name}_moves_one", "one token moves, whatever its colour.", every(parts))


def changes(move: SymbolicMove, most: int, after: SymbolicPosition | None = None) -> Iterator[Fact]:
    """What a legal move does to the tokens, and to their numbers up to `most`.

    Give `after` if the position after the move has variables of its own.
    """
    yield _shape(move, after or move.after)
    greys, origin, box = move.before.holding(Token.GREY), move.action.rows[0].origin, move.before.rules.greys
    is_empty_box = choose(has_any(greys & origin), at_most(box + 1, count(greys)), at_most(box, count(greys)))
    says = "the greys beside the jumper are all the greys, or one fewer if it is one."
    yield _hint(
        f"{move.name}_counts_the_box", says, alike(at_most(box, count(greys & ~origin)), is_empty_box)
    )
    for change in _changes(move, after or move.after, most):
        was, now = count(change.old), count(change.new)
        agree = []
        for n in range(change.most + 1):
            unless_it_shrinks = choose(change.grows, at_most(was, n - 1), at_most(was, n))
            agree.append(
                alike(at_most(now, n), choose(change.shrinks, at_most(was, n + 1), unless_it_shrinks))
            )
        says = f"only an escape and its grey change the number of `{change.word}`."
        yield _hint(f"{move.name}_counts_{change.word}", says, every(agree))


def grounds(move: SymbolicMove) -> Iterator[Fact]:
    """What must be true of a legal move for `changes` to follow by arithmetic alone."""
    yield _shape(move, move.after)
    for word, old, new, shrinks, grows, _ in _changes(move, move.after, 0):
        gone, come = old & ~new, new & ~old
        parts = [
            *(at_most(count(fields), 1) for fields in (gone, come)),
            alike(shrinks, has_any(gone) & is_empty(come)),
            alike(grows, has_any(come) & is_empty(gone)),
        ]
        says = (
            f"`{word}` loses one field at most and gains one at most, and only an escape makes these differ."
        )
        yield Fact(f"{move.name}_changes_{word}", says, every(parts))
