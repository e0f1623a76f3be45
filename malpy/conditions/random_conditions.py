"""Random conditions as text, for the claim, the tests and the benchmark that try many of them."""

import random

from malpy.conditions.condition import Sort
from malpy.conditions.reading import NAMES, TOKENS
from malpy.model.board import COLOURS
from malpy.model.rules import Rules


def random_condition(chance: random.Random, rules: Rules, *, depth: int = 3, with_next: bool = False) -> str:
    """Every word of the language can occur. The first two colours, which are always in play, occur most."""
    colours = [name for name, token in TOKENS.items() if token in COLOURS]

    def colour() -> str:
        return chance.choice(colours[:2] if chance.random() < 0.8 else colours)

    def word(sort: Sort) -> str:
        names = [name for name, of_sort in NAMES.items() if of_sort is sort]
        if sort is Sort.TEST:
            return chance.choice([*names, f"won({colour()})"])
        if sort is Sort.NUMBER:
            return chance.choice([*names, f"escaped({colour()})", *map(str, range(5))])
        fields = rules.layout.fields
        listed = ", ".join(map(str, sorted(chance.sample(fields, chance.randint(1, (len(fields) + 1) // 2)))))
        return chance.choice(
            [*names, colour(), colour(), "grey", "stone", str(chance.choice(fields)), f"{{{listed}}}"]
        )

    def term(sort: Sort, depth: int, may_use_next: bool) -> str:
        if may_use_next and chance.random() < 0.2:
            return f"next({term(sort, depth, False)})"
        if depth <= 0 or chance.random() < (0.1 if sort is Sort.TEST else 0.4):
            return word(sort)
        form, *sorts = chance.choice(_FORMS[sort])
        return form.format(*(term(part, depth - 1, may_use_next) for part in sorts))

    return term(Sort.TEST, depth, with_next)


def _joined(sort: Sort, *signs: str) -> list[tuple[str, *tuple[Sort, ...]]]:
    return [(f"({{}} {sign} {{}})", sort, sort) for sign in signs]


_FORMS: dict[Sort, list[tuple[str, *tuple[Sort, ...]]]] = {
    Sort.SET: [*_joined(Sort.SET, "&", "|", "-"), ("near({})", Sort.SET)],
    Sort.NUMBER: [*_joined(Sort.NUMBER, "+", "-"), *[("count({})", Sort.SET)] * 4],
    Sort.TEST: [
        *_joined(Sort.TEST, "and", "and", "and", "and", "or", "implies"),
        ("(not {})", Sort.TEST),
        *_joined(Sort.SET, "==", "!=", "in", "in"),
        *_joined(Sort.NUMBER, "==", "!=", "<", "<=", ">", ">="),
    ],
}
