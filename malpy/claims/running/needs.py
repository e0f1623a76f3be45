"""A status is only as strong as the weakest of the claims that it needs."""

from collections.abc import Mapping
from dataclasses import replace

from malpy.claims import Kind, Status, unknown
from malpy.claims.outcome import HOLDING, TOKENS_TIE
from malpy.claims.reporting.report import Result
from malpy.support.messages import Message, message


def weighed(results: Mapping[str, Result]) -> dict[str, Result]:
    """Each result as it stands once its needs are counted, and theirs in turn."""
    settled: dict[str, Result] = {}

    def is_established(claim_id: str, asking: tuple[str, ...]) -> bool:
        if claim_id in asking or claim_id not in results:
            return False
        if claim_id not in settled:
            result, path = results[claim_id], (*asking, claim_id)
            narrow = result.outcome.narrow_scope
            if narrow and not is_established(TOKENS_TIE, path):
                result = replace(result, outcome=replace(result.outcome, scope=narrow))
            needs = [need for need in result.needs if not (narrow and need == TOKENS_TIE)]
            if missing := tuple(need for need in needs if not is_established(need, path)):
                settled[claim_id] = doubted(result, message("verify.unsupported", needs=missing))
            else:
                settled[claim_id] = _resting_on(result, [settled[need] for need in needs])
        return settled[claim_id].status in (*HOLDING, Status.WITNESSED)

    for claim_id in results:
        is_established(claim_id, ())
    return settled


def _resting_on(result: Result, needs: list[Result]) -> Result:
    """A game has been replayed in the model and rests on nothing more; that none is shorter does."""
    outcome, scope = result.outcome, result.scope
    if not (result.status in HOLDING or outcome.shortest):
        return result
    further = (each for need in needs for each in need.rests_on)
    supports = tuple({each.id: each for each in (*needs, *further)}.values())
    # A finding has no weaker status to fall back on, so its line names the samples instead.
    is_sampled = any(each.status is Status.TESTED for each in supports)
    if is_sampled and result.claim.kind is Kind.GUARANTEE and result.status in HOLDING:
        outcome = replace(outcome, status=Status.TESTED)
    tied_on = next((each.scope.boards for each in supports if not each.scope.is_every_radius), None)
    if scope.is_every_radius and tied_on and not outcome.narrow_scope:
        note = message("verify.tied_on", boards=tied_on)
        note = message("verify.notes", one=scope.note, other=note) if scope.note else note
        outcome = replace(outcome, scope=replace(scope, note=note))
    return replace(result, outcome=outcome, rests_on=supports)


def doubted(result: Result, why: Message) -> Result:
    if result.status in HOLDING:
        return replace(result, outcome=unknown(why, scope=result.scope))
    if result.outcome.shortest:  # the detail goes too, since it may speak of the minimum
        return replace(result, outcome=replace(result.outcome, shortest=False, detail=why))
    return result
