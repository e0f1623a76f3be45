"""Whether a rule set means the same on a hexagon of another size, so that a proof may speak of them all."""

from collections.abc import Iterable
from functools import lru_cache

from malpy import specification
from malpy.board.field import Field
from malpy.model.rules import Rules
from malpy.support.errors import InputError


def radii() -> range:
    """Those that the model has."""
    smallest, largest = specification.settings()["radius"].range or (0, -1)
    return range(smallest, largest + 1)


def greys_go_anywhere(rules: Rules) -> bool:
    return rules.grey_targets == rules.layout.monkey_fields


@lru_cache(maxsize=64)
def fits_every_radius(rules: Rules) -> bool:
    """Not if the board is drawn, or fields are listed by name: `b2` lies elsewhere on a larger hexagon."""

    def points(fields: Iterable[Field]) -> list[tuple[int, int]]:
        return [(field.r, field.q) for field in fields]

    def places(of: Rules) -> object:
        return points(of.start_fields), greys_go_anywhere(of) if greys_go_anywhere(rules) else points(
            of.grey_targets
        )

    try:
        return rules.layout.radius is not None and all(
            places(rules.changed(radius=n)) == places(rules) for n in radii()
        )
    except InputError:
        return False
