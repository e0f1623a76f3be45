"""What a running claim is given."""

import math
import time
from collections.abc import Iterable

from malpy.claims.outcome import Scope, Text
from malpy.model.rules import Rules
from malpy.smt.obligations import Ledger
from malpy.support.errors import UndecidedError
from malpy.support.messages import message


class Context:
    """The rules in force, the player counts that fit them, the time left, and the solver.

    Put every Z3 question through `solver.prove` or `solver.solve`, so that it is exported and cross-checked.
    """

    def __init__(self, rules: Rules, *, timeout: float = math.inf, keep_scripts: bool = False) -> None:
        self.rules = rules
        self.players = rules.player_counts
        self.deadline = time.monotonic() + timeout
        self.solver = Ledger(self.deadline, keep_scripts=keep_scripts)
        self.needs: list[str] = []

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    @property
    def fits_every_radius(self) -> bool:
        """A field's name means another place on a board of another size."""
        return not isinstance(self.rules.start, tuple)

    def check_time(self) -> None:
        """End the claim as `unknown` if its time is up."""
        if not self.seconds_left:
            raise UndecidedError(message("claims.out_of_time"))

    def rely_on(self, *claim_ids: str) -> None:
        """As `needs` in the claim's declaration, for what turns out to be needed only as it runs."""
        self.needs += claim_ids

    def scope(
        self,
        *,
        players: Iterable[int] | None = None,
        every_radius: bool = False,
        depth: int | None = None,
        cases: int | None = None,
        samples: int | None = None,
        note: Text | None = None,
    ) -> Scope:
        """The rules' board and every player count that fits, unless told otherwise.

        `every_radius` is narrowed to this board, with a note, where the rules mean nothing on another.
        """
        counts = self.players if players is None else tuple(sorted(set(players)))
        if every_radius and not self.fits_every_radius:
            every_radius, note = False, note or message("claims.listed_fields")
        return Scope(None if every_radius else self.rules.radius, counts, depth, cases, samples, note)
