"""Choices that shrink towards the first item."""

from collections.abc import Sequence
from typing import TypeVar

from hypothesis import strategies as st

_Item = TypeVar("_Item")


def pick(draw: st.DrawFn, items: Sequence[_Item]) -> _Item:
    return items[draw(st.integers(0, len(items) - 1))] if len(items) > 1 else items[0]


def some(draw: st.DrawFn, items: Sequence[_Item], count: int) -> list[_Item]:
    left = list(items)
    return [left.pop(pick(draw, range(len(left)))) for _ in range(min(count, len(left)))]
