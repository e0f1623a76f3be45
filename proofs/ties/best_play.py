"""The kernel's values for best play, held against the model's moves."""

import random

from malpy.claims import Context, Outcome, guarantee, refuted, tested
from malpy.model import moving
from malpy.model.placement import draw_leaders
from malpy.model.traits import Trait
from malpy.search.playouts import playout, random_set_up
from malpy.support.messages import message

from ._small_rules import small_rule_sets, small_scope, unfit
from ._trials import RULES_OF_A_MOVE

_ROUNDS_A_RULE_SET = 6
_MOST_MOVES = 12


@guarantee(
    "On small boards, the value that the kernel gives a position is that of its best move in the model.",
    pl="Na małych planszach wartość, którą jądro obliczeniowe nadaje pozycji, jest wartością jej najlepszego "
    "ruchu w modelu.",
    rules=RULES_OF_A_MOVE,
    method="sampling",
    cost=2,
)
def best_play_follows_the_models_moves(context: Context) -> Outcome:
    if outcome := unfit(context.rules, Trait.NONE):
        return outcome

    from malpy.kernel.retrograde import Scores, before

    chance, samples = random.Random(0), 0
    for rules in small_rule_sets(context.rules):
        seats = draw_leaders(2, chance.getrandbits(32))  # the kernel works out one draw at a time
        starts = (random_set_up(rules, 2, chance, seats) for _ in range(_ROUNDS_A_RULE_SET))
        positions = [trail.position for start in starts for trail in playout(start, chance, _MOST_MOVES)]
        following = {
            now: [moving.after(now, move) for move in moving.legal_moves(now, rules)]
            for now in positions
            if not moving.winner(now, rules)
        }
        wanted = [each for now, afters in following.items() for each in (now, *afters)]
        scores = Scores(wanted or positions, rules, context.budget)
        for now, afters in following.items():
            own, *after_moves = scores.of([now, *afters])
            if own != max(map(before, after_moves), default=0):
                return refuted(detail=message("kernel_claims.value_differs", position=now, rules=rules))
            samples += 1
    return tested(small_scope(samples=samples))
