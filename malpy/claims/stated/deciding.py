"""Decides a stated claim in the way that its form calls for."""

from contextlib import suppress
from dataclasses import replace

from malpy.checker.matches.residuals import as_condition
from malpy.checker.statements import Statement
from malpy.claims.context import Context
from malpy.claims.outcome import HOLDING, Outcome, Status, skipped
from malpy.claims.stated.always_can import can_always_be_met
from malpy.claims.stated.eventually import is_met_eventually
from malpy.claims.stated.invariants import can_arise, decided_here, holds_throughout
from malpy.claims.stated.matches import can_always_be_met_in_a_match, is_met_in_every_round
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

_SECONDS_FOR_A_PREMISE = 20.0


def decide(statement: Statement, context: Context) -> Outcome:
    if statement.players:
        if statement.players not in context.players:
            return skipped(message("findings.do_not_fit", players=statement.players))
        context.players = (statement.players,)
    condition = statement.condition(context.rules)
    of_matches = condition.is_about_matches
    match statement.form:
        case "ever":
            outcome = can_arise(context, statement)
        case "always_can":
            outcome = (can_always_be_met_in_a_match if of_matches else can_always_be_met)(context, condition)
        case "eventually":
            outcome = (is_met_in_every_round if of_matches else is_met_eventually)(context, condition)
        case _:
            outcome = holds_throughout(context, statement)
    is_true = outcome.status in ((Status.WITNESSED,) if statement.form == "ever" else HOLDING)
    is_vacuous = is_true and statement.form != "never" and _is_vacuous(context, statement)
    scope = outcome.scope or context.scope(players=[game.players for game in outcome.games] or None)
    return replace(outcome, scope=scope, is_vacuous=is_vacuous)


def _is_vacuous(context: Context, statement: Statement) -> bool:
    """Whether it is `A implies B`, and A is shown never to hold. No part of its proof rests on this."""
    condition = statement.condition(context.rules)
    form = "each_move" if statement.form == "each_move" else "always"
    if condition.term.operator != "implies":
        return False
    # The premise must be looked for at every moment that the whole claim sees.
    moments = " and (placing or not placing)" if condition.sees_placement else ""
    denial = f"not (({as_condition(condition.term.operands[0])}){moments})"
    with suppress(UndecidedError):
        return decided_here(context.apart(_SECONDS_FOR_A_PREMISE), Statement(form, denial)).status in HOLDING
    return False
