"""Random conditions with words about matches."""

from functools import reduce

from malpy.conditions.random_conditions import RandomText
from malpy.conditions.reading import NAMES
from malpy.conditions.term import Sort


def random_match_condition(chance, rules, *, depth=2, with_next=False):
    """Tests about the match and tests about the round, joined."""
    writer = RandomText(chance, rules, NAMES)
    tests = [_of_a_match(writer, chance, with_next) for _ in range(chance.randint(1, 3))]
    tests += [writer.term(Sort.TEST, depth - 1, with_next) for _ in range(chance.randint(0, depth))]
    chance.shuffle(tests)
    return reduce(lambda one, other: f"({one} {chance.choice(('and', 'and', 'and', 'or'))} {other})", tests)


def _of_a_match(writer, chance, may_use_next):
    def number():
        colour, seat = writer.colour(), chance.choice(("1", "2", "3", "turn"))
        words = ("round", f"round % {chance.randint(2, 4)}", f"bananas({colour})", f"bananas({colour})")
        word = chance.choice((*words, f"seat_of({colour})", f"held({seat}, {colour})"))
        return f"next({word})" if may_use_next and chance.random() < 0.3 else word

    other = chance.choice((number(), writer.term(Sort.NUMBER, 1), *map(str, range(5))))
    compared = f"{number()} {chance.choice(('==', '==', '!=', '<', '>', '>='))} {other}"
    test = chance.choice(("champion", f"champion({writer.colour()})", "placing", *[compared] * 6))
    return f"({chance.choice(('', '', '', 'not '))}{test})"
