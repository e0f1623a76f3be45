"""What the ties by sampling have in common."""

from collections.abc import Callable, Iterable

from malpy.claims import Context, Outcome, Scope, refuted, tested
from malpy.support.messages import Message

RULES_OF_A_MOVE = (
    *("turn", "any-monkey", "jump", "escape", "grey-enters", "grey-stays"),
    *("no-undo", "round-win", "ownerless", "stone", "box"),
)


def tried(
    context: Context, faults: Iterable[Message | None], scope: Callable[..., Scope] | None = None
) -> Outcome:
    """Each trial gives what went wrong, or None. `scope` is told how many there were."""
    samples = 0
    for fault in faults:
        context.check_time()
        if fault:
            return refuted(detail=fault)
        samples += 1
    return tested((scope or context.scope)(samples=samples))
