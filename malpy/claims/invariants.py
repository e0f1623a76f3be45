"""Two ready ways to check that something is true of every position of a round."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from malpy.claims.context import Context
from malpy.claims.outcome import Outcome, refuted, skipped, tested
from malpy.claims.refuting import sample
from malpy.model.position import Position
from malpy.model.traits import Trait, in_words
from malpy.search.playouts import Trail
from malpy.support.arguments import as_count
from malpy.support.errors import InputError
from malpy.support.messages import message

if TYPE_CHECKING:
    import z3

    from malpy.smt.tokens import TokenState

_MOST_GAMES = 10**9


def holds_in_sampled_games(
    context: Context, invariant: Callable[[Position], bool], *, games: int = 200, seed: int = 0
) -> Outcome:
    """`tested` if the invariant is true throughout that many random rounds, else `refuted`, shrunk."""

    def holds(trail: Trail) -> bool:
        answer = invariant(trail.position)
        # None would pass for a counterexample, and a generator for a success. NumPy's `bool` is welcome.
        if type(answer).__name__ != "bool":
            raise InputError(message("claims.not_a_boolean", given=type(answer).__name__))
        return bool(answer)

    games = as_count("games", games, 1, _MOST_GAMES)
    if game := sample(context, holds, games, seed):
        outcome = refuted(game, scope=context.scope(players=[game.players]), shortest=not game.moves)
    else:
        outcome = tested(context.scope(players=context.players[:games], samples=games))
    context.shown.append(outcome)
    return outcome


def holds_by_induction(
    context: Context, invariant: Callable[[TokenState], z3.BoolRef], *, every_radius: bool = False
) -> Outcome:
    """`proved` if the invariant is true of every set-up and every legal step keeps it true.

    Otherwise it is asked whether a game can reach a state that breaks it. If that is not settled, the claim
    is `unknown`, and shows the step at which the induction failed. The state knows only the printed rules, so
    under any others the claim is `skipped`.
    """
    if lacking := context.rules.lacks(Trait.PRINTED):
        return skipped(message("claims.state_is_printed", needs=in_words(lacking)))
    from malpy.claims.own_invariants import prove_invariant

    context.shown.append(prove_invariant(context, invariant, every_radius))
    return context.shown[-1]
