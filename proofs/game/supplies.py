"""The box has enough greys and bananas."""

from itertools import cycle, islice

import z3

from malpy.claims import Context, Outcome, guarantee, proved, refuted, unknown
from malpy.claims.induction import TIES, Argument, by_induction, settled
from malpy.model import moving
from malpy.model.board import Token
from malpy.model.move import Escape
from malpy.model.position import Seats, usual_seats
from malpy.model.rules import BANANAS_IN_BOX, Rules
from malpy.records.game import Game
from malpy.search.playouts import Trail
from malpy.search.quick_escapes import race
from malpy.smt import invariants
from malpy.smt.leaps import Coordinates, Leap, longest_row
from malpy.smt.matches import Score
from malpy.smt.tokens import TokenState, TokenStep
from malpy.support.messages import message


@guarantee(
    "No escape that calls for a grey finds the box empty.",
    pl="Przy żadnej ucieczce, po której ma wejść siwa, nie brakuje jej w pudełku.",
    rules=["box", "grey-enters", "round-win"],
    method="induction",
    needs=TIES,
    cost=3,
)
def the_box_never_lacks_a_grey(context: Context) -> Outcome:
    def one_grey_an_escape_at_most(state: TokenState) -> z3.BoolRef:
        return state.greys_in_box >= context.rules.greys - state.escapes

    def each_step(step: TokenStep) -> z3.BoolRef:
        return z3.Implies(step.calls_for_grey, step.before.greys_in_box > 0)

    argument = Argument([invariants.troops_add_up, one_grey_an_escape_at_most], each_step, by_mover=True)
    return by_induction(context, argument, _grey_was_there, lambda players: _out_of_greys(context, players))


def _grey_was_there(trail: Trail) -> bool:
    if not trail.earlier or not isinstance(escape := trail.moves[-1], Escape):
        return True
    before, rules = trail.earlier.position, trail.rules
    return (
        not moving.calls_for_grey(before, escape.origin, rules)
        or moving.greys_in_box(before.board, rules) > 0
    )


def _out_of_greys(context: Context, players: int) -> Outcome | None:
    """One escape more than there are greys, with a monkey of each player kept back until the end."""
    rules, seats = context.rules, usual_seats(players)
    fewest = _fewest_moves(context, players, rules.greys + 1)
    most_calls = rules.monkeys_placed(players) - players + rules.grey_after_win
    # On a full board the first escape may find no field for its grey, and one more is needed.
    for escapes in range(rules.greys + 1, min(rules.greys + 2, most_calls) + 1):
        found = race(rules, players, escapes, enough=fewest, check_time=context.check_time)
        if found is None:
            return None
        game = found.coloured(rules, seats, [*_all_but(rules, seats, seats), *seats])
        if not _grey_was_there(Trail.of(rules, game.start, game.moves)):
            return refuted(game, shortest=len(game.moves) == fewest)
    return None


def _fewest_moves(context: Context, players: int, escapes: int) -> int:
    """An escape takes a move; and one move more is needed if no set-up offers an escape."""
    rules, leap = context.rules, Leap.named("leap")

    def may_be_taken(point: Coordinates) -> z3.BoolRef:
        return point.is_among([*rules.start_fields, *rules.layout.stones])

    # Whichever start fields are taken, a row that runs to the edge does so with all of them taken.
    offered = leap.is_offered(may_be_taken, longest_row(rules))
    opening = [
        leap.origin.is_among(rules.start_fields),
        offered,
        z3.Not(leap.landing.is_among(rules.layout.fields)),
    ]
    return escapes + (context.solver.solve(f"{players} players, opening escape", opening) is None)


def _all_but(rules: Rules, seats: Seats, taken: Seats) -> list[Token]:
    colours = [*rules.colours(seats) * rules.troop(len(seats))]
    for colour in taken:
        colours.remove(colour)
    return colours


@guarantee(
    "No win finds the box empty of bananas.",
    pl="Przy żadnej wygranej nie brakuje w pudełku banana.",
    rules=["box", "round-win", "match-win"],
    method="induction",
    needs=["z3_matches_equal_the_models"],
)
def the_box_never_lacks_a_banana(context: Context) -> Outcome:
    if unproved := [players for players in context.players if not _bananas_suffice(context, players)]:
        return settled(context, unproved, lambda players: _out_of_bananas(context, players))
    return proved(context.scope(every_radius=True))


def _bananas_suffice(context: Context, players: int) -> bool:
    def all_counted(score: Score) -> z3.BoolRef:
        return z3.Sum(score.wins) + score.in_box == BANANAS_IN_BOX

    score, winner, prove = Score.unknown(context.rules, players), z3.Int("winner"), context.solver.prove
    a_win = [all_counted(score), z3.Not(score.is_over()), winner >= 0, winner < players]
    gets_one = z3.And(score.in_box > 0, all_counted(score.after_win(winner)))
    return (
        prove(f"{players} players, start", [score.is_start()], all_counted(score)) is None
        and prove(f"{players} players, win", a_win, gets_one) is None
    )


def _out_of_bananas(context: Context, players: int) -> Outcome:
    """The players win by turns, each round as fast as can be found, until the box is empty."""
    rules, troop = context.rules, context.rules.troop(players)
    found = race(rules, players, troop, enough=troop + 1, check_time=context.check_time)
    if found is None:
        return unknown(message("claims.not_inductive", counts=(players,)))
    rounds: list[Game] = []
    for winner in islice(cycle(usual_seats(players)), BANANAS_IN_BOX + 1):
        seats = rounds[-1].match.next_seats() if rounds else usual_seats(players)
        winners = (winner,) * troop
        rounds.append(
            found.coloured(rules, seats, [*winners, *_all_but(rules, seats, winners)], tuple(rounds))
        )
    if rounds[-2].match.bananas_in_box() or not rounds[-1].match.winner:
        return unknown(message("claims.not_inductive", counts=(players,)))
    return refuted(rounds[-1])
