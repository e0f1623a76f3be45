"""The part of a ruling's JSON that says whether the round is dead."""

from malpy.model.position import Position
from malpy.model.rules import Rules


def deadness(dead: bool | None, position: Position | None, rules: Rules) -> dict[str, object]:
    """A dead round comes with the certificate that `check` confirms, unless only its history kills it."""
    if not (dead and position):
        return {"dead": dead, "certificate": None}
    from malpy.reach.asking import proof_of_death  # few rounds are dead, and this is slow to import

    certificate = proof_of_death(position, rules)
    return {"dead": True, "certificate": certificate.to_json() if certificate else None}
