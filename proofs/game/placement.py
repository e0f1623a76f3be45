"""Before the first jump: the draw and the placement."""

from dataclasses import replace
from itertools import product

from malpy.board.tokens import COLOURS, Token
from malpy.checker.statements import Statement
from malpy.claims import Context, Outcome, guarantee, refuted, skipped, tested
from malpy.claims.stated.deciding import decide
from malpy.model.match import Match
from malpy.model.placement import draw_leaders
from malpy.model.position import Seats
from malpy.model.rules import Rules
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import message

_SEEDS = 200


def _drawable(players: int) -> Seats:
    return COLOURS[: {2: 2, 3: 3, 4: 4, 5: 6, 6: 6}[players]]


@guarantee(
    "Twelve monkeys are placed, however many play.",
    pl="Rozstawia się dwanaście małp, bez względu na liczbę graczy.",
    rules=["troops", "ownerless"],
    method="enumeration",
)
def twelve_monkeys_are_placed(context: Context) -> Outcome:
    if context.rules.monkeys:
        return skipped(message("guarantees.own_troops"))
    text = "not placing or next(placing) or count(next(monkeys)) == 12"
    return replace(decide(Statement("each_move", text), context), certificate=None)


def _may_sit(rules: Rules, seats: Seats) -> bool:
    try:
        Match.begin(rules, seats)
    except IllegalMoveError:
        return False
    return True


@guarantee(
    "Players draw different leaders from the colours in play, and anybody can draw any of them.",
    pl="Gracze losują różnych przywódców spośród kolorów w grze i każdy może wylosować każdego z nich.",
    rules=["leaders", "troops"],
    method="sampling",
    cost=0.1,
)
def anybody_can_draw_any_leader(context: Context) -> Outcome:
    for players in context.players:
        draws = [draw_leaders(players, seed) for seed in range(_SEEDS)]
        drawn = {(seat, colour) for seats in draws for seat, colour in enumerate(seats)}
        if drawn != set(product(range(players), _drawable(players))):
            return refuted(detail=message("model_claims.unfair_draw", players=players))
        spoilt = [(*seats[1:], token) for seats in draws[:10] for token in Token]
        for seats in (*draws, *spoilt):
            is_fair = len(set(seats) & set(_drawable(players))) == players
            if _may_sit(context.rules, seats) != is_fair or (seats in draws and not is_fair):
                return refuted(detail=message("model_claims.wrong_leaders", seats="".join(seats)))
    return tested(context.scope(samples=_SEEDS * len(context.players)))
