"""The kernel's values for best play, held against the model's moves."""

import random
from dataclasses import replace

from malpy.claims import Context, Outcome, guarantee, refuted, tested
from malpy.model import moving
from malpy.model.traits import Trait
from malpy.search.playouts import playout, random_set_up
from malpy.support.budget import Budget
from malpy.support.messages import message

from ._small_rules import small_rule_sets, small_scope, unfit

_ROUNDS_A_RULE_SET = 6
_MOST_MOVES = 12


@guarantee(
    "On small boards, the value that the kernel gives a position is that of its best move in the model.",
    pl="Na małych planszach wartość, którą jądro obliczeniowe nadaje pozycji, jest wartością jej najlepszego "
    "ruchu w modelu.",
    rules=["jump", "escape", "grey-enters", "grey-stays", "box", "no-undo", "turn", "round-win"],
    method="sampling",
    cost=2,
)
def best_play_follows_the_models_moves(context: Context) -> Outcome:
    if outcome := unfit(context.rules, Trait.NONE):
        return outcome

    from malpy.kernel.retrograde import Scores, before

    chance, samples = random.Random(0), 0
    for rules in small_rule_sets(context.rules):
        rounds = (random_set_up(rules, 2, chance) for _ in range(_ROUNDS_A_RULE_SET))
        played = [trail.position for start in rounds for trail in playout(start, chance, _MOST_MOVES)]
        # The kernel works out one draw of the leaders at a time.
        positions = [replace(each, seats=played[0].seats) for each in played]
        following = {
            now: [moving.after(now, move) for move in moving.legal_moves(now, rules)]
            for now in positions
            if not moving.winner(now, rules)
        }
        wanted = [each for now, afters in following.items() for each in (now, *afters)]
        scores = Scores(wanted or positions, rules, Budget(context.seconds_left))
        for now, afters in following.items():
            own, *after_moves = scores.of([now, *afters])
            if own != max(map(before, after_moves), default=0):
                return refuted(detail=message("kernel_claims.value_differs", position=now, rules=rules))
            samples += 1
    return tested(small_scope(samples=samples))
