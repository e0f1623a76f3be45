"""What a condition cannot say of the tokens, since it sees only boards that the model can hold."""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from malpy.claims import Context, Outcome, UndecidedError, guarantee
from malpy.claims.every_radius import widened
from malpy.claims.reaching import HINTS, never
from malpy.conditions.logic import Truth, any_of, has_any
from malpy.model.game import Game
from malpy.model.moment import Action
from malpy.model.position import Last, usual_seats
from malpy.model.referee import Referee
from malpy.reach.properties import Property
from malpy.smt.circuits import Fact
from malpy.smt.unrolling import Unrolling

_SECONDS_FOR_A_MINIMUM = 10.0


@guarantee(
    "No two tokens ever share a field.",
    pl="Dwa żetony nigdy nie stoją na jednym polu.",
    rules=["jump", "grey-enters"],
    method="solver",
)
def no_two_tokens_share_a_field(context: Context) -> Outcome:
    def covers_a_token(referee: Referee, action: Action) -> Truth:
        now, lifted = referee.moment, referee.moment.without(action.rows[0].origin)
        return has_any((now.after(action).last_landing | action.grey) & lifted.taken)

    outcome = never(context, Property("a move puts a token on another", covers_a_token, of_moves=True))
    return widened(context, outcome, lambda: True)  # the tie proves it of every state


@guarantee(
    "A round has at most one winner.",
    pl="Partia ma najwyżej jednego zwycięzcę.",
    rules=["round-win", "ownerless"],
    method="solver",
)
def a_round_has_at_most_one_winner(context: Context) -> Outcome:
    def has_two_winners(referee: Referee, _: Action) -> Truth:
        return any_of(one & other for one, other in combinations(referee.winners, 2))

    outcome = never(context, Property("two seats have won", has_two_winners))
    return widened(context, outcome, lambda: True)  # the tie proves it of every state


@guarantee(
    "No escape that calls for a grey finds the box empty.",
    pl="Przy żadnej ucieczce, po której ma wejść siwa, nie brakuje jej w pudełku.",
    rules=["box", "grey-enters", "round-win"],
    method="induction",
    cost=3,
)
def the_box_never_lacks_a_grey(context: Context) -> Outcome:
    def lacks_a_grey(referee: Referee, action: Action) -> Truth:
        origin, lands = action.rows[0].origin, has_any(referee.moment.after(action).last_landing)
        return has_any(origin) & ~lands & referee.calls_for_grey(origin) & ~referee.box_has_grey(origin)

    def on_any_board() -> bool:
        from malpy.claims.token_induction import Argument  # it loads Z3

        argument = Argument(each_step=lambda step: ~step.calls_for_grey | (step.before.greys_in_box > 0))
        return all(argument.succeeds(context, players, every_radius=True) for players in context.players)

    wanted = Property("an escape finds no grey in the box", lacks_a_grey, of_moves=True)
    outcome = never(context, wanted)
    quickest = [_by_escapes_alone(context, wanted, game.players) for game in outcome.games]
    if quickest and all(quickest):
        context.rely_on(HINTS)
        return replace(outcome, games=tuple(filter(None, quickest)), shortest=True, failed_step=None)
    return widened(context, outcome, on_any_board)


def _by_escapes_alone(context: Context, wanted: Property, players: int) -> Game | None:
    """No game is shorter: each grey takes an escape, and a move is lost at first only if none can escape."""
    rules, budget = context.rules, context.budget.at_most(_SECONDS_FOR_A_MINIMUM)
    play = Unrolling(rules, usual_seats(players), ledger=context.solver)

    def escape(number: int) -> Fact:
        return Fact(f"move{number}_escapes", "This move is an escape.", play.after(number).lasts[Last.OUT])

    with suppress(UndecidedError):
        first = 1 if rules.named_colours or play.game_with([escape(1)], 1, budget) else 2
        last = first + rules.greys
        breach = Fact(
            "the_breach", wanted.says, wanted.test(play.after(last - 1).referee, play.move(last).action)
        )
        found = play.game_with([*map(escape, range(first, last + 1)), breach], last, budget)
        return found and Game(rules, *found)
    return None
