"""`always`, `never`, `each_move` and `ever`: claims that one position, or one move, can settle."""

from functools import partial

from malpy.checker.statements import Statement
from malpy.claims.context import Context
from malpy.claims.every_radius import widened
from malpy.claims.induction import by_induction
from malpy.claims.outcome import Outcome, Status, refuted, unknown, witnessed
from malpy.claims.reaching import HINTS, LISTER
from malpy.claims.refutations import for_each_count, made_short
from malpy.claims.stated.questions import ask, without_a_game
from malpy.claims.trails import sampled_matches
from malpy.conditions.condition import Condition
from malpy.conditions.reading import read_condition
from malpy.model.evaluation import holds, holds_across, holds_in_match, step_meeting
from malpy.model.game import Game
from malpy.model.round import Round
from malpy.reach.answer import Answer, Verdict
from malpy.search.playouts import Trail
from malpy.support.messages import Message, message


def holds_throughout(context: Context, statement: Statement) -> Outcome:
    """By induction, or else as a question. A proof is then tried for every radius."""
    outcome = for_each_count(context, partial(decided_here, statement=statement))
    condition = _kept(context, statement)
    if condition.is_about_matches or outcome.certificate:
        return outcome
    return widened(
        context, outcome, partial(_holds_on_any_board, context, condition, statement.form == "each_move")
    )


def decided_here(context: Context, statement: Statement) -> Outcome:
    """For the board in force."""
    condition, of_moves = _kept(context, statement), statement.form == "each_move"
    outcome = unknown(message("stated.undecided"))
    if not condition.is_about_matches:
        outcome = by_induction(context, condition, of_moves=of_moves)
    if outcome.status is not Status.PROVED:
        found = _answered(context, statement.sought, statement.shortest)
        if found.game:
            return _refutation(context, statement, found)
        if found.verdict is Verdict.IMPOSSIBLE or found.cause:
            outcome = without_a_game(context, found)
    # A few games are played too, so that a formula which says something else than the model is noticed.
    broken = _broken_in_play(context, condition, of_moves) if outcome.status is Status.PROVED else None
    return refuted(broken) if broken else outcome


def can_arise(context: Context, statement: Statement) -> Outcome:
    found = _answered(context, statement.text, statement.shortest)
    if game := found.game:
        scope = context.scope(players=[game.players], depth=len(game.moves))
        return witnessed(
            game, scope=scope, shortest=found.shortest, detail=_if_not_shortest(statement, found)
        )
    if found.verdict is Verdict.IMPOSSIBLE or statement.condition(context.rules).is_about_matches:
        return without_a_game(context, found)
    return by_induction(context, _kept(context, statement), of_moves=False)


def _kept(context: Context, statement: Statement) -> Condition:
    """What every position, or every move, must meet if no game is to be found."""
    if statement.form in ("never", "ever"):
        return read_condition(f"not ({statement.text})", context.rules, allow_match=True)
    return statement.condition(context.rules)


def _answered(context: Context, where: str, shortest: bool) -> Answer:
    if shortest:
        share = min(0.5, context.seconds_for_a_minimum / max(context.seconds_left, 1))
        found = ask(context, where, share=share, shortest=True)
        if found.shortest:
            context.rely_on(LISTER, HINTS)
        if found.verdict is not Verdict.UNKNOWN:
            return found
    return ask(context, where)


def _if_not_shortest(statement: Statement, found: Answer) -> Message | None:
    is_unproved = statement.shortest and not found.shortest
    return message("find.not_shortest", bound=found.lower_bound or 0) if is_unproved else None


def _refutation(context: Context, statement: Statement, found: Answer) -> Outcome:
    rules, game, condition = context.rules, found.game, _kept(context, statement)
    assert game
    if statement.form == "each_move":
        following = step_meeting(
            read_condition(statement.sought, rules, allow_next=True, allow_match=True), game.match
        )
        assert following
        game = Game.of(following)
    outcome = refuted(game, shortest=found.shortest, detail=_if_not_shortest(statement, found))

    def is_kept(trail: Trail) -> bool:
        if statement.form == "each_move":
            return not trail.earlier or holds_across(condition, trail.earlier.position, trail.position, rules)
        return holds(condition, trail.position, rules)

    return (
        outcome
        if condition.is_about_matches
        else made_short(context, outcome, is_kept, names_colours=bool(condition.colours))
    )


def _broken_in_play(context: Context, condition: Condition, of_moves: bool) -> Game | None:
    for before, now in sampled_matches(context, whole=condition.is_about_matches):
        judged = before if of_moves else now
        is_seen = judged and (condition.sees_placement or isinstance(judged.stage, Round))
        if of_moves and not condition.sees_placement and not isinstance(now.stage, Round):
            continue
        if judged and is_seen and not holds_in_match(condition, judged, now if of_moves else None):
            return Game.of(now)
    return None


def _holds_on_any_board(context: Context, condition: Condition, of_moves: bool) -> bool:
    from malpy.claims.token_induction import is_kept_on_any_board  # it loads Z3

    return is_kept_on_any_board(context, condition, of_moves=of_moves)
