"""Whether a rule set means the same on a hexagon of another size, so that a proof may speak of them all."""

from functools import lru_cache

from malpy import specification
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

    def places(of: Rules) -> object:
        for_greys = greys_go_anywhere(of) or [field[:2] for field in of.grey_targets]
        return [field[:2] for field in of.start_fields], for_greys

    try:
        return rules.layout.radius is not None and all(
            places(rules.changed(radius=n)) == places(rules) for n in radii()
        )
    except InputError:
        return False
