"""Random choices that are the same on every machine and in every version of Python."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")


class Dice:
    def __init__(self, *seed: int | str) -> None:
        # Of all that `Random` offers, only the sequence of `random()` is promised never to change.
        self._roll = random.Random(" ".join(map(str, seed))).random

    def pick(self, items: Sequence[_Item]) -> _Item:
        return items[int(self._roll() * len(items))]

    def shuffled(self, items: Iterable[_Item]) -> list[_Item]:
        return sorted(items, key=lambda _: self._roll())
