"""Puts a claim's questions to the one question of `possible`, and has every no checked.

What no condition can say is asked as a `Property`: a test in Python that is written like the skeleton.
"""

from collections.abc import Callable
from dataclasses import replace

from malpy.checker.question import Question, anywhere
from malpy.claims.context import Context
from malpy.claims.outcome import Outcome, Status, proved, unknown, witnessed
from malpy.claims.refuting import for_each_count, made_short
from malpy.conditions.reading import read_condition
from malpy.model.game import Game
from malpy.model.position import Position, Seats
from malpy.reach.answer import Answer, Verdict
from malpy.reach.asking import answer
from malpy.reach.properties import Property, PropertySearch, confirm
from malpy.search.playouts import Trail
from malpy.support.budget import Budget
from malpy.support.errors import MalpyError
from malpy.support.messages import message

# The ties on which a search's answer can rest.
HINTS, COUNTING = "the_solvers_hints_follow_from_the_rules", "counting_rules_out_no_real_position"
LISTER = "searched_moves_equal_the_models"
_SECONDS_FOR_A_POSITION, _SECONDS_FOR_A_LOOP = 5.0, 3.0


def ask(context: Context, position: Position, *, any_last: bool = False) -> Answer:
    """Briefly, for a game to a position that was made up. With `any_last`, any move may have led there."""
    context.check_time()
    pattern = replace(position.pattern(), seats_given=True, last=None if any_last else position.last)
    question = Question(context.rules, pattern)
    try:
        return answer(question, context.budget.at_most(_SECONDS_FOR_A_POSITION))
    except (MalpyError, AssertionError, LookupError):  # a faulty model may not play the game that was found
        return Answer.to(question, Verdict.UNKNOWN)


def any_loop(context: Context, seats: Seats) -> Game | None:
    """A game that ends as a position recurs, if one is soon found."""
    question = Question(context.rules, anywhere(context.rules).seated(seats), goal="loop")
    return answer(question, context.budget.at_most(_SECONDS_FOR_A_LOOP)).game


def ask_where(
    context: Context, where: str, *, start: Position | None = None, share: float = 0.8, shortest: bool = False
) -> Answer:
    """For the context's players or seats. `share` is of the time left."""
    rules = context.rules
    players = None if context.players == rules.player_counts else context.players[0]
    condition = read_condition(where, rules, allow_next=True, allow_match=True)
    pattern = anywhere(rules).seated(context.seats) if context.seats and not start else None
    question = Question(rules, pattern, condition, start, players=players)
    return checked_answer(context, question, context.solver.budget.share(share), shortest=shortest)


def checked_answer(context: Context, question: Question, budget: Budget, *, shortest: bool = False) -> Answer:
    """A no that is given back has passed the checker."""
    found = answer(question, budget, shortest=shortest)
    if found.certificate:
        confirm(question, found.certificate, context.solver, context.budget)
        if found.certificate.rounds or not (question.condition and question.condition.is_about_matches):
            context.rely_on(HINTS, COUNTING)
    return found


def without_a_game(found: Answer) -> Outcome:
    """Proved if the answer is no, and else unknown."""
    if not found.certificate:
        return unknown(found.cause or message("stated.undecided"))
    return Outcome(Status.PROVED, detail=message("stated.by_certificate"), certificate=found.certificate)


def answered(context: Context, look: Callable[[PropertySearch], Game | None]) -> Outcome:
    """A finding whose yes is the game that is looked for."""
    search = PropertySearch(context.solver)
    with context.solver.within(context.solver.budget.share(0.9)):
        if game := look(search):
            return witnessed(game)
    context.rely_on(*[HINTS, COUNTING] * search.has_asked)
    return proved()


def ever(context: Context, wanted: Property) -> Outcome:
    """A finding: can play get there? For a property of moves, the game ends with such a move."""
    return answered(context, lambda search: search.game_to(context.rules, wanted, context.players))


def never(context: Context, wanted: Property) -> Outcome:
    """A guarantee that play never gets there."""

    def holds(trail: Trail) -> bool:
        return not wanted.holds_after(trail)

    def decided(part: Context) -> Outcome:
        outcome = ever(part, wanted)
        return made_short(part, replace(outcome, status=Status.REFUTED), holds) if outcome.game else outcome

    return for_each_count(context, decided)
