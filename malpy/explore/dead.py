"""Whether anybody can still win a round."""

from malpy.model.position import Position
from malpy.model.rules import Rules


def is_dead(position: Position, rules: Rules) -> bool | None:
    """Moves go on, but nobody can ever win. None: a short search cannot tell."""
    return None
