"""A proof is worth only as much as the claims that it needs."""

from collections.abc import Mapping
from dataclasses import replace

from malpy.claims import Status, unknown
from malpy.support.messages import Message, message
from malpy.verification.attempt import HOLDING
from malpy.verification.report import Result

_ESTABLISHED = (*HOLDING, Status.WITNESSED)


def weighed(results: Mapping[str, Result]) -> dict[str, Result]:
    """Each result as it stands once its needs are counted, and theirs in turn."""
    settled: dict[str, Result] = {}

    def established(claim_id: str, asking: tuple[str, ...]) -> bool:
        if claim_id in asking or claim_id not in results:
            return False
        if claim_id not in settled:
            result = results[claim_id]
            missing = tuple(need for need in result.needs if not established(need, (*asking, claim_id)))
            why = message("verify.unsupported", needs=missing)
            settled[claim_id] = doubted(result, why) if missing else result
        return settled[claim_id].status in _ESTABLISHED

    for claim_id in results:
        established(claim_id, ())
    return settled


def doubted(result: Result, why: Message) -> Result:
    """A game has been replayed in the model and needs nothing more; that none is shorter does."""
    if result.status in HOLDING:
        return replace(result, outcome=unknown(why))
    if result.outcome.shortest:  # the detail goes too, since it may speak of the minimum
        return replace(result, outcome=replace(result.outcome, shortest=False, detail=why))
    return result
