"""What a stated claim says, and which way of deciding it serves."""

import json
from dataclasses import dataclass

from malpy.claims.claim import Method
from malpy.claims.context import Context
from malpy.claims.outcome import Outcome, skipped
from malpy.conditions.condition import Condition
from malpy.conditions.reading import read_condition
from malpy.model.rules import Rules
from malpy.support.messages import message

FORMS = {
    "always": Method.INDUCTION,
    "never": Method.INDUCTION,
    "each_move": Method.INDUCTION,
    "always_can": Method.SEARCH,
    "eventually": Method.SEARCH,
    "ever": Method.SEARCH,
}


@dataclass(frozen=True)
class Statement:
    """`players` narrows it to one player count. `shortest` asks that the game shown be proved shortest."""

    form: str
    text: str
    players: int | None = None
    shortest: bool = False

    def condition(self, rules: Rules) -> Condition:
        return read_condition(self.text, rules, allow_next=self.form == "each_move")

    def decide(self, context: Context) -> Outcome:
        # These load Z3, which listing the claims should not.
        from malpy.claims.stated.always_can import can_always_be_met
        from malpy.claims.stated.eventually import is_met_eventually
        from malpy.claims.stated.invariants import can_arise, holds_throughout

        if self.players:
            if self.players not in context.players:
                return skipped(message("findings.do_not_fit", players=self.players))
            context.players = (self.players,)
        condition = self.condition(context.rules)
        match self.form:
            case "ever":
                return can_arise(context, condition, self.shortest)
            case "always_can":
                return can_always_be_met(context, condition)
            case "eventually":
                return is_met_eventually(context, condition)
        return holds_throughout(context, self.form, condition, self.shortest)

    def __str__(self) -> str:
        """As it is written in TOML."""
        return f"{self.form} = {json.dumps(' '.join(self.text.split()), ensure_ascii=False)}"
