"""Proves things of every position of the board in force, whether or not a game can reach it."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from malpy.claims import Context, Outcome, refuted
from malpy.claims.reaching import ever
from malpy.conditions.logic import Truth
from malpy.model.moment import Action
from malpy.model.position import usual_seats
from malpy.model.referee import Referee
from malpy.reach.properties import Property
from malpy.smt.circuits import Fact, denial, every
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.smt.solving import Solver
from malpy.support.messages import message

# Written like the skeleton, so that it runs on real values and on unknown ones.
Facts = Callable[[Referee, Action], Iterable[Fact]]


def best_refutation(context: Context, refutation: Callable[[int], Outcome | None]) -> Outcome | None:
    """For the first player count whose refutation has a game, or else for the first that has any."""
    found = None
    for outcome in filter(None, map(refutation, context.players)):
        if outcome.game:
            return outcome
        found = found or outcome
    return found


def breach(context: Context, facts: Facts, *, of_moves: bool) -> Outcome | None:
    """None if they hold of every position, or of every legal move. Each may rest on those before it."""

    def refutation(players: int) -> Outcome | None:
        now = SymbolicPosition.unknown(context.rules, usual_seats(players))
        move = SymbolicMove(now) if of_moves else None
        solver = Solver([now.is_well_formed, move.is_legal] if move else [now.is_well_formed])
        for fact in facts(now.referee, move.action if move else Action()):
            if example := solver.example(context.budget, ~fact.truth):
                part, position = context.with_players(players), now.position_in(example)
                said = message("ties.no_game", fault=message("ties.fails_in", position=position))
                return _by_a_game(part, facts, of_moves) or refuted(scope=part.scope(), detail=said)
            context.solver.note(f"{players} players, {fact.name}", [*solver.facts, denial(fact)], "unsat")
            solver.require(fact)
        return None

    return best_refutation(context, refutation)


def _by_a_game(context: Context, facts: Facts, of_moves: bool) -> Outcome | None:
    def breaks_one(referee: Referee, action: Action) -> Truth:
        return ~every(fact.truth for fact in facts(referee, action))

    wanted = Property("the claim is broken", breaks_one, of_moves=of_moves, reads_last=True)
    with suppress(Exception):  # a faulty model may fail in any way
        if game := ever(context.apart(context.seconds_left / len(context.rules.player_counts)), wanted).game:
            position = game.positions()[-2] if of_moves else game.end
            return refuted(game, detail=message("ties.fails_in", position=position))
    return None
