"""A match as Z3 formulas: bananas won, and bananas in the box. A void round changes neither.

The claim `z3_matches_equal_the_models` ties it to the model.
"""

from dataclasses import dataclass, replace

import z3

from malpy.model.rules import BANANAS_IN_BOX, Rules


@dataclass(frozen=True)
class Score:
    """Between two rounds."""

    rules: Rules
    wins: tuple[z3.ArithRef, ...]
    in_box: z3.ArithRef

    @staticmethod
    def unknown(rules: Rules, players: int) -> "Score":
        return Score(rules, tuple(z3.Int(f"wins{n}") for n in range(players)), z3.Int("bananas_in_box"))

    def terms(self) -> list[z3.ArithRef]:
        return [*self.wins, self.in_box]

    def is_start(self) -> z3.BoolRef:
        return z3.And(self.in_box == BANANAS_IN_BOX, *(won == 0 for won in self.wins))

    def is_over(self) -> z3.BoolRef:
        return z3.Or([won >= self.rules.bananas for won in self.wins])

    def after_win(self, player: z3.ArithRef) -> "Score":
        """Players are counted from 0."""
        wins = tuple(z3.If(player == n, won + 1, won) for n, won in enumerate(self.wins))
        return replace(self, wins=wins, in_box=z3.If(self.in_box > 0, self.in_box - 1, 0))
