"""Random conditions and rules as text, for the claims, tests and benchmarks that try many of them."""

import random
from collections.abc import Collection

from malpy.board.tokens import COLOURS
from malpy.conditions.condition import Decision
from malpy.conditions.reading import ALL_NAMES, CLAUSES_THAT_TAKE, NAMES, TOKENS, HasLayout
from malpy.conditions.term import Sort

_COLOURS = [name for name, token in TOKENS.items() if token in COLOURS]
_OF_THE_JUMP = ("origin", "over", "landing")


def random_condition(
    chance: random.Random, rules: HasLayout, *, depth: int = 3, with_next: bool = False
) -> str:
    """Every word about one round can occur. The first two colours, which are always in play, occur most."""
    return RandomText(chance, rules, NAMES).term(Sort.TEST, depth, with_next)


def random_clause(
    chance: random.Random, rules: HasLayout, decides: Decision, *, depth: int = 2, blind: bool = False
) -> str:
    """One that is `blind` reads neither the colours nor the turn."""
    names = [name for name in ALL_NAMES if decides in CLAUSES_THAT_TAKE.get(name, tuple(Decision))]
    names += [name for name in names if name in _OF_THE_JUMP] * 3
    names = [name for name in names if not (blind and name in ("own", "kin", "turn"))]
    writer = RandomText(chance, rules, names, with_colours=not blind)
    return writer.term(Sort.SET if decides is Decision.GREY_ON else Sort.TEST, depth)


def random_own_rules(
    chance: random.Random, rules: HasLayout, *, most: int = 2, blind: bool = False
) -> dict[str, dict[str, str]]:
    """For `rules.changed(rule=…)`. Many such rules bar everything or nothing, or win at once."""
    kinds = chance.choices(list(Decision), weights=(3, 1, 1), k=chance.randint(1, most))
    return {
        f"own-{n}": {"en": f"Rule {n}.", str(decides): random_clause(chance, rules, decides, blind=blind)}
        for n, decides in enumerate(kinds, 1)
    }


class RandomText:
    def __init__(
        self, chance: random.Random, rules: HasLayout, names: Collection[str], *, with_colours: bool = True
    ) -> None:
        self.chance, self.fields = chance, rules.layout.fields
        self.names, self.with_colours = names, with_colours

    def term(self, sort: Sort, depth: int, may_use_next: bool = False) -> str:
        if may_use_next and self.chance.random() < 0.2:
            return f"next({self.term(sort, depth)})"
        is_a_word = depth <= 0 or self.chance.random() < (0.1 if sort is Sort.TEST else 0.4)
        if is_a_word and (words := self._words(sort)):
            return self.chance.choice(words)
        forms = _FORMS[sort] if depth > 0 else _COMPARISONS
        form, *sorts = self.chance.choice(forms)
        return form.format(*(self.term(part, depth - 1, may_use_next) for part in sorts))

    def _words(self, sort: Sort) -> list[str]:
        words = [name for name in self.names if ALL_NAMES[name] is sort]
        if sort is Sort.TEST:
            return words + [f"won({self.colour()})"] * ("won" in words)
        if sort is Sort.NUMBER:
            escaped = [f"escaped({self.colour()})", *["escaped(own)"] * ("own" in self.names)]
            return words + escaped * self.with_colours + list(map(str, range(5)))
        several = sorted(self.chance.sample(self.fields, self.chance.randint(1, (len(self.fields) + 1) // 2)))
        listed = [f"{{{self.chance.choice(self.fields)}}}", f"{{{', '.join(map(str, several))}}}"]
        return [*words, *[self.colour(), self.colour()] * self.with_colours, "grey", "stone", *listed]

    def colour(self) -> str:
        return self.chance.choice(_COLOURS[:2] if self.chance.random() < 0.8 else _COLOURS)


def _joined(sort: Sort, *signs: str) -> list[tuple[str, *tuple[Sort, ...]]]:
    return [(f"({{}} {sign} {{}})", sort, sort) for sign in signs]


_COMPARISONS = [
    *_joined(Sort.SET, "==", "!=", "in", "in"),
    *_joined(Sort.NUMBER, "==", "!=", "<", "<=", ">", ">="),
]
_FORMS: dict[Sort, list[tuple[str, *tuple[Sort, ...]]]] = {
    Sort.SET: [*_joined(Sort.SET, "&", "|", "-"), ("near({})", Sort.SET)],
    Sort.NUMBER: [*_joined(Sort.NUMBER, "+", "-"), *[("count({})", Sort.SET)] * 4],
    Sort.TEST: [
        *_joined(Sort.TEST, "and", "and", "and", "and", "or", "implies"),
        ("(not {})", Sort.TEST),
        *_COMPARISONS,
    ],
}
