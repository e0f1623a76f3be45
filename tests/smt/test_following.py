"""The follower against Python itself, on every input of some small functions."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import count, permutations, product

import pytest

from malpy.smt.circuits import evaluated, named, one_of, some, true_inputs
from malpy.smt.following.follower import Follower
from malpy.smt.following.values import Items, Table, choice, spread

NUMBER = one_of("test_number", 4)
LISTED = [named(f"test_listed{n}") for n in range(3)]
KEYED = {key: named(f"test_key_{key}") for key in "abc"}
VALUES, TABLE = (2, 0, 2), {"a": 1, "b": 2, "c": 1}
CALLS, SERIALS = [], count()


@dataclass(frozen=True)
class Pair:
    left: int
    right: int = 1

    @property
    def total(self):
        return self.left + self.right


def returns_early(n, xs, table):
    if n == 1 and len(xs) > 1 or "b" in table and n > 2:  # noqa: RUF021
        return "early"
    return f"{n:02}-{xs[-1]}" if xs else None


def loops(n, xs, table):
    total, found = 0, []
    while n:
        n -= 1
        for index, x in enumerate(xs):
            if x == n:
                continue
            if total > 3:
                break
            total += x + index
            found += [x]
        else:
            found.append(-1)
    return total, len(found), sum(found[:2]), sum(found[-2:])


def collects(n, xs, table):
    kinds = {value for value in table.values() if value != n} | set(xs)
    return (
        sorted(kinds),
        max(xs, default=n),
        sum(v == 1 for v in table.values()),
        xs.count(n),
        kinds <= {0, 2},
    )


def changes_its_own(n, xs, table):
    own, other = list(xs), dict(table)
    alias = own
    if n in alias:
        alias.remove(n)
    own.insert(0, 7)
    other["d"] = own.pop()
    if n:
        del other["a"]
    return own, sorted(other.items()), table.get("c", n)


def catches(n, xs, table):
    seen = []
    try:
        seen.append(xs[n])
        seen.append(6 // seen[0])
        seen.append(table["a"])
    except (IndexError, KeyError):
        seen.append(-1)
    return seen


def matches(n, xs, table):
    match replace(Pair(n), right=len(xs)) if xs else None:
        case Pair(0, right):
            return right
        case Pair(left=1 | 2) as pair if pair.total > 3:
            return pair
        case None:
            return isinstance(n, int | str), getattr(n, "missing", 5)
    return Pair(n) == Pair(3)


def _evens(xs):
    for x in xs:
        if x % 2 == 0:
            yield x + 1


@cache
def _doubled(n):
    return 2 * n


def calls(n, xs, table):
    def shifted(x, by=n):
        return x + by

    first = next(_evens(tuple(xs)), None)
    ranked = sorted(map(shifted, xs), key=lambda x: -x)
    return first, ranked, list(zip(xs, "pq", strict=False)), (m := _doubled(n)) > 2 and m, 0 < n <= len(xs)


def searches_in_any_order(n, xs, table):
    total = 0
    for value in table.values():
        total += value
    for key, value in table.items():
        is_it = value == n
        if is_it and key != "a":
            return total
    return -total


def takes_the_first(n, xs, table):
    return next(iter(table), None)


def returns_from_an_unknown_order(n, xs, table):
    for key in table:
        return key
    return None


def keeps_the_last(n, xs, table):
    last = None
    for key in table:
        last = key
    return last


def indexes_an_unknown_order(n, xs, table):
    keys = []
    for key in table:
        keys.append(key)
    return keys[0]


def remembers(n, xs, table):
    CALLS.append(n)
    return len(CALLS) > 1000


def counts_its_calls(n, xs, table):
    return next(SERIALS) > 1000


def throws_dice(n, xs, table):
    return n == 3 and random.random() < 1e-9


def changes_its_argument(n, xs, table):
    xs.append(n)


def reads_twice(n, xs, table):
    doubled = (2 * x for x in xs)
    return sum(doubled), sum(doubled)


def binds_late(n, xs, table):
    shifted = (x + n for x in xs)
    n = 10
    return sum(shifted)


def suppresses(n, xs, table):
    with suppress(IndexError):
        return xs[n]


def uses_a_library(n, xs, table):
    return Counter(xs)[n]


def followed(function):
    number = choice(zip(NUMBER, range(4), strict=True))
    listed = Items(list, list(zip(LISTED, VALUES, strict=True)))
    table = Table({key: (bit, TABLE[key]) for key, bit in KEYED.items()}, ordered=False)
    return Follower().follow(function, number, listed, table)


def inputs():
    """The inputs that are true, and the arguments; the dictionary's keys come in each order."""
    for n, listed, keyed in product(range(4), product((0, 1), repeat=3), product((0, 1), repeat=3)):
        chosen = [
            bit for bit, is_set in zip([*LISTED, *KEYED.values()], listed + keyed, strict=True) if is_set
        ]
        xs = [value for value, is_set in zip(VALUES, listed, strict=True) if is_set]
        for keys in permutations(key for key, is_set in zip(KEYED, keyed, strict=True) if is_set):
            yield true_inputs([NUMBER[n], *chosen]), (n, list(xs), {key: TABLE[key] for key in keys})


@pytest.mark.parametrize(
    "function",
    [returns_early, loops, collects, changes_its_own, catches, matches, calls, searches_in_any_order],
)
def test_it_says_what_python_does(function):
    behaviour, cases, truths = followed(function), list(inputs()), {}
    for number, (chosen, _) in enumerate(cases):
        for bit in chosen:
            truths[bit] = truths.get(bit, 0) | 1 << number
    errors = [(bit, kind) for kind, bit in behaviour.raises.items()]
    parts = [[(bit, [part]) for bit, part in spread(each)] for each in _parts(behaviour.value)]
    [doubted] = evaluated([some(behaviour.doubts.values())], truths)
    tables = [
        list(zip(evaluated([b for b, _ in rows], truths), rows, strict=True)) for rows in (errors, *parts)
    ]
    for number, (_, arguments) in enumerate(cases):
        raised, *said = ([row[1] for where, row in table if where >> number & 1] for table in tables)
        assert not doubted >> number & 1
        try:
            due = function(*arguments)
        except Exception as error:
            assert raised == [type(error)]  # noqa: PT017
        else:
            expected = due if type(behaviour.value) is tuple else [due]
            assert (raised, said) == ([], [[[part]] for part in expected])


def _parts(value):
    """Taken one by one, since together they could be too many."""
    return value if type(value) is tuple else [value]


@pytest.mark.parametrize(
    "function",
    [
        takes_the_first,
        returns_from_an_unknown_order,
        keeps_the_last,
        indexes_an_unknown_order,
        remembers,
        counts_its_calls,
        throws_dice,
        changes_its_argument,
        reads_twice,
        binds_late,
        suppresses,
        uses_a_library,
        eval("lambda n, xs, table: n"),
    ],
)
def test_what_cannot_be_followed_is_a_doubt(function):
    everything = dict.fromkeys([*LISTED, *KEYED.values()], 1)
    assert evaluated([some(followed(function).doubts.values())], everything)[0] & 1
    assert CALLS == []
