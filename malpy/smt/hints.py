"""What follows from a position or a move by plain counting, but would take a solver ages to find.

A solver that has a truth for each field does not see that a jump leaves the number of monkeys as it was.
The claim `the_solvers_hints_follow_from_the_rules` proves the `grounds`, so no hint takes a game away.
"""

from collections.abc import Iterator
from typing import NamedTuple

from malpy.board.tokens import Token
from malpy.conditions.logic import FALSE, NOWHERE, Fields, Truth, at_most, choose, count, has_any, is_empty
from malpy.model.moment import Action
from malpy.model.referee import Referee
from malpy.model.vocabulary import Vocabulary
from malpy.smt.circuits import Fact, alike, every, same_fields
from malpy.smt.positions import SymbolicMove, SymbolicPosition


def _hint(name: str, says: str, truth: Truth) -> Fact:
    says = f"A hint, which follows from the rest and only saves time: {says}"
    return Fact(f"hint_{name}", says, truth, is_hint=True)


def sums(position: SymbolicPosition, most: int) -> Iterator[Fact]:
    """The numbers of the kinds of token add up. It is said of numbers up to `most`."""
    so_far: Fields = NOWHERE
    for token, fields in position.moment.tokens.items():
        if token is not Token.STONE:
            together, added, word = so_far | fields, count(so_far) + count(fields), token.name.lower()
            agree = every(alike(at_most(count(together), n), at_most(added, n)) for n in range(most + 1))
            says = f"the {word} tokens add to the number of those before them."
            yield _hint(f"{position.name}_adds_{word}", says, agree)
            so_far = together


class _Change(NamedTuple):
    """A set before and after a move, and whether that leaves it with one member fewer, or one more."""

    word: str
    old: Fields
    new: Fields
    shrinks: Truth
    grows: Truth
    most: int


def _changes(before: Vocabulary, action: Action, after: Vocabulary, most: int) -> Iterator[_Change]:
    rules, stones, brings_grey = before.rules, before.holding(Token.STONE), has_any(action.grey)
    troop, colours = rules.troop(before.players), rules.colours(before.now.seats)
    sets = [(c.name.lower(), before.holding(c), after.holding(c), FALSE, troop) for c in colours]
    sets += [
        ("grey", before.holding(Token.GREY), after.holding(Token.GREY), brings_grey, most),
        ("monkeys", before.monkeys, after.monkeys, FALSE, most),
        ("taken", before.taken & ~stones, after.taken & ~stones, brings_grey, most),
    ]
    for word, old, new, one_comes, limit in sets:
        one_leaves = has_any(old & action.rows[0].origin) & is_empty(after.last_landing)
        yield _Change(word, old, new, one_leaves & ~one_comes, one_comes & ~one_leaves, limit)


def _moves_one_token(before: Vocabulary, action: Action, after: Vocabulary) -> Truth:
    origin, landing, monkeys = action.rows[0].origin, after.last_landing, before.monkeys
    return every(
        [
            *(at_most(count(end), 1) for row in action.rows for end in (row.origin, row.landing)),
            same_fields(after.monkeys, monkeys & ~origin | has_any(monkeys & origin) & landing),
            same_fields(after.taken, before.taken & ~origin | landing | action.grey),
        ]
    )


def changes(move: SymbolicMove, most: int, after: SymbolicPosition | None = None) -> Iterator[Fact]:
    """What a legal move does to the tokens, and to their numbers up to `most`.

    Give `after` if the position after the move has variables of its own.
    """
    step = move.before.words, move.action, (after or move.after).words
    yield _hint(f"{move.name}_moves_one", "one token moves, whatever its colour.", _moves_one_token(*step))
    greys, origin, box = move.before.holding(Token.GREY), move.action.rows[0].origin, move.before.rules.greys
    is_box_empty = choose(has_any(greys & origin), at_most(box + 1, count(greys)), at_most(box, count(greys)))
    says = "the greys beside the jumper are all the greys, or one fewer if it is one."
    yield _hint(
        f"{move.name}_counts_the_box", says, alike(at_most(box, count(greys & ~origin)), is_box_empty)
    )
    for word, old, new, shrinks, grows, limit in _changes(*step, most):
        was, agree = count(old), []
        for n in range(limit + 1):
            unless_it_shrinks = choose(grows, at_most(was, n - 1), at_most(was, n))
            agree.append(
                alike(at_most(count(new), n), choose(shrinks, at_most(was, n + 1), unless_it_shrinks))
            )
        says = f"only an escape and its grey change the number of `{word}`."
        yield _hint(f"{move.name}_counts_{word}", says, every(agree))


def grounds(referee: Referee, action: Action) -> Iterator[Fact]:
    """What must be true of a legal move for `changes` to follow by arithmetic alone."""
    step = Vocabulary(referee), action, Vocabulary(Referee(referee.rules, referee.moment.after(action)))
    yield Fact("one_token_moves", "One token moves, whatever its colour.", _moves_one_token(*step))
    for word, old, new, shrinks, grows, _ in _changes(*step, 0):
        gone, come = old & ~new, new & ~old
        parts = [
            *(at_most(count(fields), 1) for fields in (gone, come)),
            alike(shrinks, has_any(gone) & is_empty(come)),
            alike(grows, has_any(come) & is_empty(gone)),
        ]
        says = f"`{word}` loses one field at most and gains one at most; only an escape makes these differ."
        yield Fact(f"the_change_of_{word}", says, every(parts))
