"""A status is only as strong as the weakest of the claims that it needs."""

from collections.abc import Mapping
from dataclasses import replace

from malpy.claims import Kind, Status, unknown
from malpy.claims.outcome import HOLDING
from malpy.claims.reporting.report import Result
from malpy.support.messages import Message, message

_ESTABLISHED = (*HOLDING, Status.WITNESSED)


def _supports(result: Result) -> list[str]:
    """The needs that its status leans on."""
    widening = result.outcome.widening
    return [need for need in result.needs if not (widening and need == widening.need)]


def _needed_by(claim_id: str, results: Mapping[str, Result]) -> list[str]:
    """Its supports that were run, and theirs in turn, the nearest first."""
    found = [claim_id]
    for each in found:  # grows as it is read
        found += [need for need in _supports(results[each]) if need in results and need not in found]
    return found[1:]


def weighed(results: Mapping[str, Result]) -> dict[str, Result]:
    """Each result as it stands once its needs are counted, and theirs in turn."""
    settled: dict[str, Result] = {}

    def established(claim_id: str, asking: tuple[str, ...]) -> bool:
        if claim_id in asking or claim_id not in results:
            return False
        if claim_id not in settled:
            result, path = results[claim_id], (*asking, claim_id)
            if (widening := result.outcome.widening) and not established(widening.need, path):
                result = replace(
                    result, scope=widening.narrow, outcome=replace(result.outcome, scope=widening.narrow)
                )
            if missing := tuple(need for need in _supports(result) if not established(need, path)):
                settled[claim_id] = doubted(result, message("verify.unsupported", needs=missing))
            else:
                settled[claim_id] = _resting_on(
                    result, [settled[need] for need in _needed_by(claim_id, results)]
                )
        return settled[claim_id].status in _ESTABLISHED

    for claim_id in results:
        established(claim_id, ())
    return settled


def _resting_on(result: Result, supports: list[Result]) -> Result:
    """A game has been replayed in the model and rests on nothing more; that none is shorter does."""
    outcome, scope = result.outcome, result.scope
    if not (result.status in HOLDING or outcome.shortest):
        return result
    sampled = tuple(support.id for support in supports if support.status is Status.TESTED)
    # A finding has no weaker status to fall back on, so its line names the samples instead.
    if sampled and result.claim.kind is Kind.GUARANTEE and result.status in HOLDING:
        outcome = replace(outcome, status=Status.TESTED)
    tied_on = next((each.scope.boards for each in supports if not each.scope.is_every_radius), None)
    if scope.is_every_radius and tied_on and not outcome.widening:
        note = message("verify.tied_on", boards=tied_on)
        scope = replace(
            scope, note=message("verify.notes", one=scope.note, other=note) if scope.note else note
        )
        outcome = replace(outcome, scope=scope)
    return replace(result, outcome=outcome, scope=scope, rests_on=tuple(supports))


def doubted(result: Result, why: Message) -> Result:
    if result.status in HOLDING:
        return replace(result, outcome=unknown(why))
    if result.outcome.shortest:  # the detail goes too, since it may speak of the minimum
        return replace(result, outcome=replace(result.outcome, shortest=False, detail=why))
    return result
