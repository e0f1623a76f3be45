"""Marks which function enforces which rule, so that the rulebook can show it."""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

_Function = TypeVar("_Function", bound=Callable[..., object])

ENFORCERS: defaultdict[str, list[Callable[..., object]]] = defaultdict(list)


def enforces(*rule_ids: str) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        for rule_id in rule_ids:
            ENFORCERS[rule_id].append(function)
        return function

    return register
