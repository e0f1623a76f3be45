"""What a claim is: the small API that the built-in proofs and your own claims are written against.

A claim is a function from a `Context` to an `Outcome`, and its name is its id. A *guarantee* must hold.
A *finding* answers a question, and either answer is a success::

    from malpy.claims import Context, Outcome, guarantee, holds_in_sampled_games

    @guarantee("The stone is never left alone.", rules=["round-win"], method="sampling")
    def the_stone_has_company(context: Context) -> Outcome:
        return holds_in_sampled_games(context, lambda position: len(position.board) > 1)

Run a file of them with `malpy verify --claims FILE`.
"""

from malpy.claims.claim import Claim, Kind, Method, finding, guarantee
from malpy.claims.context import Context
from malpy.claims.invariants import holds_by_induction, holds_in_sampled_games
from malpy.claims.outcome import (
    Outcome,
    Scope,
    Status,
    exhausted,
    proved,
    refuted,
    skipped,
    tested,
    unknown,
    witnessed,
)
from malpy.support.errors import UndecidedError

__all__ = [
    "Claim",
    "Context",
    "Kind",
    "Method",
    "Outcome",
    "Scope",
    "Status",
    "UndecidedError",
    "exhausted",
    "finding",
    "guarantee",
    "holds_by_induction",
    "holds_in_sampled_games",
    "proved",
    "refuted",
    "skipped",
    "tested",
    "unknown",
    "witnessed",
]
