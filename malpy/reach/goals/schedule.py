"""SHIM"""

import time
from typing import Any

from malpy.checker.certificate import anywhere
from malpy.model.position import usual_seats
from malpy.reach.goals import hunt
from malpy.reach.goals.targets import Aim as Aim
from malpy.reach.seating import Seating
from malpy.support.budget import Budget
from malpy.support.budget import Progress as Progress


class Hunt(hunt.Hunt):
    def __init__(self, aim: Any, rules: Any, players: int, ledger: Any, *, longest: Any = None) -> None:
        super().__init__(
            Seating(anywhere(rules), usual_seats(players), rules), aim, ledger=ledger, longest=longest
        )

    def run(self, budget: Any, states: float = float("inf")) -> "Hunt":
        super().run(budget if isinstance(budget, Budget) else Budget(budget - time.monotonic()), states)
        return self
