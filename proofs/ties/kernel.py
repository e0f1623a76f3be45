"""The tie between the compiled lister and the model."""

import random
from collections.abc import Iterator
from itertools import islice

from malpy.claims import Context, Outcome, guarantee
from malpy.explore.perft import counts_in_model
from malpy.model.round import Round
from malpy.search.playouts import playout, random_set_up
from malpy.support.budget import Budget
from malpy.support.messages import Message, message

from ._trials import RULES_OF_A_MOVE, tried

_ROUNDS_A_PLAYER_COUNT, _MOST_MOVES = 2, 60
_FIRST_MOVES, _SEQUENCES_TO_EXTEND = 20, 100


@guarantee(
    "The kernel counts the same move sequences as the model.",
    pl="Jądro obliczeniowe liczy te same ciągi ruchów co model.",
    rules=RULES_OF_A_MOVE,
    method="sampling",
    cost=4,
)
def kernel_counts_equal_the_models(context: Context) -> Outcome:
    chance = random.Random(0)

    def roots() -> Iterator[Round]:
        """One from anywhere in a round, and two from its end, where wins and an empty box are near."""
        for players in context.players * _ROUNDS_A_PLAYER_COUNT:
            trails = list(playout(random_set_up(context.rules, players, chance), chance, _MOST_MOVES))
            yield from (Round(context.rules, t.position) for t in [chance.choice(trails), *trails[-3:-1]])

    return tried(context, (_miscount(root, chance) for root in roots()))


def _miscount(root: Round, chance: random.Random) -> Message | None:
    from malpy.kernel.sequences import count_sequences

    moves = root.legal_moves()
    firsts = chance.sample(moves, min(len(moves), _FIRST_MOVES))
    for length, due in enumerate(islice(counts_in_model(root, firsts), 8), 2):
        if count_sequences(root.position, root.rules, firsts, length, jobs=1, budget=Budget()) != due:
            return message("kernel_claims.count_differs", position=root.position, length=length)
        if sum(due) > _SEQUENCES_TO_EXTEND:
            break
    return None
