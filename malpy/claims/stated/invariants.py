"""`always`, `never`, `each_move` and `ever`: claims that one position, or one move, can settle."""

from malpy.checker.statements import Statement
from malpy.claims.context import Context
from malpy.claims.induction import by_statement
from malpy.claims.outcome import Outcome, Status, refuted, unknown, witnessed
from malpy.claims.stated.questions import TRANSLATION_TIE, ask, without_a_game
from malpy.claims.stated.unmet import SEARCH_TIES
from malpy.conditions.condition import Condition
from malpy.conditions.evaluation import holds, holds_across, step_meeting
from malpy.conditions.reading import read_condition
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.reach.answer import Answer, Verdict
from malpy.records.game import Game
from malpy.smt.moments import said_of
from malpy.support.messages import message

# A game is an answer without its minimum, so proving that gets only so long.
_SECONDS_FOR_A_MINIMUM = 30.0


def holds_throughout(context: Context, statement: Statement) -> Outcome:
    """Induction may prove it for every radius. What induction cannot settle is decided as a question."""
    rules, of_moves = context.rules, statement.form == "each_move"
    kept = f"not ({statement.text})" if statement.form == "never" else statement.text
    induced = _by_induction(
        context, read_condition(kept, rules, allow_next=of_moves, allow_match=True), of_moves=of_moves
    )
    if induced.status is Status.PROVED or (induced.status is Status.REFUTED and not statement.shortest):
        return induced
    found = _answered(context, statement.sought, statement.shortest)
    if (game := found.game) is None:
        decided = without_a_game(context, found)
        return decided if decided.status is Status.PROVED or found.cause else induced
    if of_moves:
        following = step_meeting(
            read_condition(statement.sought, rules, allow_next=True, allow_match=True), game.match
        )
        assert following
        game = Game.of(following)
    detail = message("find.not_shortest", bound=found.lower_bound or 0)
    return refuted(
        game, shortest=found.shortest, detail=detail if statement.shortest > found.shortest else None
    )


def is_never_met(context: Context, text: str, *, by_a_move: bool) -> bool:
    """Whether that is shown."""
    statement = Statement("each_move" if by_a_move else "always", f"not ({text})")
    return holds_throughout(context, statement).status is Status.PROVED


def can_arise(context: Context, statement: Statement) -> Outcome:
    condition, shortest = statement.condition(context.rules), statement.shortest
    found = _answered(context, condition.text, shortest)
    if game := found.game:
        unproved = message("find.not_shortest", bound=found.lower_bound or 0)
        scope = context.scope(players=[game.players], depth=len(game.moves))
        return witnessed(
            game,
            scope=scope,
            shortest=bool(found.shortest),
            detail=unproved if shortest and not found.shortest else None,
        )
    if (decided := without_a_game(context, found)).status is Status.PROVED or found.cause:
        return decided
    induced = _by_induction(
        context, read_condition(f"not ({condition})", context.rules, allow_match=True), of_moves=False
    )
    return witnessed(*induced.games) if induced.status is Status.REFUTED else induced


def _answered(context: Context, where: str, shortest: bool) -> Answer:
    if shortest:
        share = min(0.5, _SECONDS_FOR_A_MINIMUM / max(context.seconds_left, 1))
        found = ask(context, where, share=share, shortest=True)
        if found.shortest:
            context.rely_on(*SEARCH_TIES, "the_solvers_hints_follow_from_the_rules")
        if found.verdict is not Verdict.UNKNOWN:
            return found
    return ask(context, where)


def _by_induction(context: Context, condition: Condition, *, of_moves: bool) -> Outcome:
    def is_kept(before: Position | None, _: Move | None, position: Position) -> bool:
        if of_moves:
            return before is None or holds_across(condition, before, position, context.rules)
        return holds(condition, position, context.rules)

    if condition.is_about_matches:
        return unknown(message("stated.undecided"))
    context.rely_on(TRANSLATION_TIE)
    if of_moves:
        return by_statement(context, is_kept, each_move=lambda now, then: said_of(condition, now, then))
    return by_statement(context, is_kept, always=lambda now: said_of(condition, now))
