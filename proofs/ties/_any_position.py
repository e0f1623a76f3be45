"""Proves things of every legal move on the board in force, whether or not a game can reach its position."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from malpy.claims import Context, Outcome, refuted
from malpy.claims.properties import ever
from malpy.conditions.logic import Truth
from malpy.model.moment import Action
from malpy.model.position import usual_seats
from malpy.model.referee import Referee
from malpy.reach.properties import Property
from malpy.smt.circuits import Fact, denial, every
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.smt.solving import Solver
from malpy.support.errors import MalpyError
from malpy.support.messages import message

# Written like the skeleton, so that it runs on real moves and on unknown ones.
FactsOfAMove = Callable[[Referee, Action], Iterable[Fact]]


def breach(context: Context, facts: FactsOfAMove) -> Outcome | None:
    """None if they all hold. Each is proved with the help of those before it."""
    for players in context.players:
        now = SymbolicPosition.unknown(context.rules, usual_seats(players))
        move = SymbolicMove(now)
        solver = Solver([now.is_well_formed, move.is_legal])
        for fact in facts(now.referee, move.action):
            if example := solver.example(context.budget, ~fact.truth):
                said = message("ties.differs", position=now.position_in(example), move=move.move_in(example))
                unreached = refuted(
                    scope=context.scope(players=[players]), detail=message("ties.no_game", fault=said)
                )
                return _by_a_game(context.with_players(players), facts) or unreached
            context.solver.note(f"{players} players, {fact.name}", [*solver.facts, denial(fact)], "unsat")
            solver.require(fact)
    return None


def _by_a_game(context: Context, facts: FactsOfAMove) -> Outcome | None:
    def breaks_one(referee: Referee, action: Action) -> Truth:
        return ~every(fact.truth for fact in facts(referee, action))

    wanted = Property("a move breaks the claim", breaks_one, of_moves=True, reads_last=True)
    with suppress(
        MalpyError, AssertionError, LookupError
    ):  # a faulty model may not play a game that is found
        if game := ever(context.apart(context.seconds_left), wanted).game:
            said = message("ties.differs", position=game.positions()[-2], move=game.moves[-1])
            return refuted(game, detail=said)
    return None
