"""The finding that each rule of the user's own brings: does it ever make a difference in play?"""

from dataclasses import replace
from functools import partial

from malpy.claims.claim import Claim, Kind, Method
from malpy.claims.context import Context
from malpy.claims.outcome import Outcome
from malpy.model import moving
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.messages import LANGUAGES, Message, message

_MOVES_NAMED = 4


def findings_of(rules: Rules) -> list[Claim]:
    claims = []
    for own in rules.own_rules:
        en, pl = (message("findings.own_rule", id=own.id, sentence=own.said).text(lang) for lang in LANGUAGES)
        check = partial(_makes_a_difference, own.id)
        claims.append(Claim(own.id, Kind.FINDING, en, pl, (own.id,), Method.SEARCH, (), 1.0, check))
    return claims


def _makes_a_difference(rule_id: str, context: Context) -> Outcome:
    # These load the searches, which listing the claims should not.
    from malpy.claims.reaching import answered
    from malpy.reach.parting import game_to_a_parting

    rules, without = context.rules, context.rules.without(rule_id)
    outcome = answered(context, partial(game_to_a_parting, rules, without))
    return replace(outcome, detail=_difference(outcome.game.end, rules, without)) if outcome.game else outcome


def _difference(position: Position, rules: Rules, without: Rules) -> Message:
    if (winner := moving.winner(position, rules)) != moving.winner(position, without):
        return message("findings.wins_by_it", winner=winner and winner.label)
    ours, theirs = (moving.legal_moves(position, each) for each in (rules, without))
    barred = [move for move in theirs if move not in ours]
    moves = barred or [move for move in ours if move not in theirs]
    said = (*map(str, moves[:_MOVES_NAMED]), *"…" * (len(moves) > _MOVES_NAMED))
    return message("findings.barred_by_it" if barred else "findings.allowed_by_it", moves=said)
