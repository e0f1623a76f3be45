"""A placement in which monkeys may be put down without saying their colours."""

from dataclasses import dataclass, replace

from malpy.board.tokens import Token
from malpy.model.move import Place
from malpy.model.placement import Placement


@dataclass(frozen=True)
class FaceDownPlacement(Placement):
    """A monkey of unknown colour stays listed in its hand, so the turn is counted from the steps alone."""

    @property
    def seat(self) -> int | None:
        players = len(self.seats)
        return (
            len(self.placed) % players + 1 if len(self.placed) < players * self.rules.troop(players) else None
        )

    def available(self) -> tuple[Token, ...]:
        return super().available() if len(self.placed) < self.rules.monkeys_placed(len(self.seats)) else ()


def placed_face_down(placement: Placement, step: Place) -> Placement:
    """A hand of one colour gives the colour away. Only the crazy variant deals any other."""
    held = placement.available()
    stand_in = placement.place(replace(step, colour=held[0]))
    if len(set(held)) == 1:
        return stand_in
    return FaceDownPlacement(
        placement.rules,
        placement.seats,
        placement.board.put(step.field, Token.FACE_DOWN),
        placement.hands,
        placement.ownerless,
        (*placement.placed, (placement.seat, step)),
    )
