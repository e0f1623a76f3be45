"""`always`, `never`, `each_move` and `ever`: claims that one position, or one move, can settle."""

import random
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise

from malpy.checker.statements import Statement
from malpy.claims.context import Context
from malpy.claims.every_radius import widened
from malpy.claims.outcome import Outcome, Status, refuted, witnessed
from malpy.claims.reaching import HINTS, LISTER, ask_where, without_a_game
from malpy.claims.refuting import for_each_count, made_short
from malpy.claims.stated.induction import by_induction
from malpy.conditions.condition import Condition, Sort
from malpy.conditions.reading import read_condition
from malpy.model.evaluation import holds, holds_across, holds_in_match, step_meeting
from malpy.model.game import Game
from malpy.model.match import Match
from malpy.model.placement import draw_leaders
from malpy.model.round import Round
from malpy.model.rules import Rules
from malpy.search.playouts import Trail
from malpy.support.messages import message

_STEPS_OF_A_ROUND, _STEPS_OF_A_MATCH = 50, 200


def holds_throughout(context: Context, statement: Statement) -> Outcome:
    """By induction, or else as a question. A proof is then tried for every radius."""
    outcome = for_each_count(context, partial(decided_here, statement=statement))
    condition = _kept(context, statement)

    def holds_on_any_board() -> bool:
        from malpy.claims.token_induction import is_kept_on_any_board  # it loads Z3

        return is_kept_on_any_board(context, condition, of_moves=statement.form == "each_move")

    if not outcome.certificate:
        return widened(context, outcome, holds_on_any_board)
    reads_the_board = condition.sees_placement or any(p.sort is Sort.SET for p in condition.term.parts())
    if condition.is_about_matches and not (outcome.certificate.rounds or reads_the_board):
        # The walk over the score let every round end in any way, so it has used nothing of this board.
        return replace(outcome, scope=context.scope(every_radius=True))
    return outcome


def decided_here(context: Context, statement: Statement) -> Outcome:
    """For the board in force."""
    condition, of_moves = _kept(context, statement), statement.form == "each_move"
    outcome = None if condition.is_about_matches else by_induction(context, condition, of_moves=of_moves)
    if not outcome or outcome.status is not Status.PROVED:
        asked = can_arise(context, statement)
        if asked.game:
            return _refutation(context, statement, asked)
        outcome = outcome if outcome and not asked.certificate else asked
    # A few games are played too, so that a formula which says something else than the model is noticed.
    broken = _broken_in_play(context, condition, of_moves) if outcome.status is Status.PROVED else None
    return refuted(broken) if broken else outcome


def can_arise(context: Context, statement: Statement) -> Outcome:
    """Witnessed, if there is a game to what the statement seeks."""
    found = None
    if statement.shortest:
        share = min(0.5, context.seconds_for_a_minimum / max(context.seconds_left, 1))
        found = ask_where(context, statement.sought, share=share, shortest=True)
    if not (found and (found.game or found.certificate)):
        found = ask_where(context, statement.sought)
    if not (game := found.game):
        return without_a_game(found)
    if found.shortest:
        context.rely_on(LISTER, HINTS)
    is_unproved = statement.shortest and not found.shortest
    detail = message("find.not_shortest", bound=found.lower_bound or 0) if is_unproved else None
    scope = context.scope(players=[game.players], depth=len(game.moves))
    return witnessed(game, scope=scope, shortest=found.shortest, detail=detail)


def _kept(context: Context, statement: Statement) -> Condition:
    """What every position, or every move, must meet if no game is to be found."""
    if statement.form == "never":
        return read_condition(f"not ({statement.text})", context.rules, allow_match=True)
    return statement.condition(context.rules)


def _refutation(context: Context, statement: Statement, asked: Outcome) -> Outcome:
    rules, game, condition = context.rules, asked.games[0], _kept(context, statement)
    if statement.form == "each_move":
        sought = read_condition(statement.sought, rules, allow_next=True, allow_match=True)
        following = step_meeting(sought, game.match)
        assert following
        game = Game.of(following)
    outcome = replace(asked, status=Status.REFUTED, games=(game,), scope=None)
    if condition.is_about_matches:
        return outcome

    def is_kept(trail: Trail) -> bool:
        if statement.form == "each_move":
            return not trail.earlier or holds_across(condition, trail.earlier.position, trail.position, rules)
        return holds(condition, trail.position, rules)

    return made_short(context, outcome, is_kept, names_colours=bool(condition.colours))


def _broken_in_play(context: Context, condition: Condition, of_moves: bool) -> Match | None:
    def is_seen(match: Match) -> bool:
        return condition.sees_placement or isinstance(match.stage, Round)

    steps = _STEPS_OF_A_MATCH if condition.is_about_matches else _STEPS_OF_A_ROUND
    for players in context.players:
        for now, following in pairwise(_random_match(context.rules, players, steps)):
            is_judged = is_seen(now) and (is_seen(following) or not of_moves)
            if is_judged and not holds_in_match(condition, now, following):
                return following if of_moves else now
    return None


@lru_cache(maxsize=10)
def _random_match(rules: Rules, players: int, most_steps: int) -> list[Match]:
    """Its first moments. The claims of one worker share them."""
    chance, moments = random.Random(0), [Match.begin(rules, draw_leaders(players, players))]
    while len(moments) <= most_steps and not moments[-1].champion():
        steps = moments[-1].legal_steps()
        moments.append(moments[-1].play(chance.choice(steps)) if steps else moments[-1].next_round())
    return moments
