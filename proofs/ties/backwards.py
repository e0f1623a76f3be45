"""The moves that `possible` takes back are the model's. Its noes rest on this until `check` has seen them."""

import random
from collections.abc import Iterator

from malpy.claims import Context, Outcome, guarantee, refuted, tested
from malpy.model import moving
from malpy.model.jumping import is_banned, offered_jumps
from malpy.model.position import Position
from malpy.model.rules import Rules, named_rules
from malpy.reach.backwards import backwards
from malpy.search.playouts import Trail, playout, random_set_up
from malpy.support.messages import message

from .searches import OTHER_SETTINGS, RULES

_GAMES, _MOVES = 6, 30


def _trails(context: Context, chance: random.Random) -> Iterator[Trail]:
    small = [named_rules("tiny").changed(**settings) for settings in OTHER_SETTINGS]
    for rules in (context.rules, *small):
        for _ in range(_GAMES):
            yield from playout(
                random_set_up(rules, chance.choice(rules.player_counts), chance), chance, _MOVES
            )


def _is_taken_back(before: Position, trail: Trail, rules: Rules) -> bool:
    """The last move is among those taken back, and the ban that it brings is judged as in the model."""
    now, back = trail.position, backwards(rules, before.players)
    made, was = back.geometry.bit_move(trail.moves[-1]), back.node(before.board)
    node = back.node(now.board, won=moving.winner(now.board, now.seats) is not None)
    earlier = {(each.tokens, each.greys, each.escapes, each.move) for each in back.earlier(node)}
    return (was.tokens, was.greys, was.escapes, made) in earlier and all(
        back.meets(made, back.demand(back.geometry.bit_move(jump))) != is_banned(now, jump, rules)
        for jump in offered_jumps(now)
    )


@guarantee(
    "Under each setting, the search backwards takes back every move that the model makes.",
    pl="Przy każdym ustawieniu przeszukiwanie wstecz cofa każdy ruch, który wykonuje model.",
    rules=RULES,
    method="sampling",
    needs=["bitboard_jumps_equal_the_models"],
    cost=1,
)
def the_search_takes_back_the_models_moves(context: Context) -> Outcome:
    samples = 0
    for trail in _trails(context, random.Random(0)):
        context.check_time()
        if trail.earlier and not _is_taken_back(trail.earlier.position, trail, trail.rules):
            return refuted(detail=message("findings.tie_differs", position=trail.position, rules=trail.rules))
        samples += 1
    return tested(context.scope(samples=samples, note=message("findings.each_setting")))
