"""The tie between the compiled lister and the model."""

import random
from collections.abc import Iterator
from itertools import islice

from malpy.claims import Context, Outcome, guarantee, refuted, tested
from malpy.explore.perft import counts_in_model
from malpy.model.move import Escape
from malpy.model.placement import Placement
from malpy.model.position import Position, usual_seats
from malpy.model.round import Round
from malpy.model.rules import Rules
from malpy.support.budget import Budget
from malpy.support.messages import message

_ROUNDS_A_PLAYER_COUNT = 2
_MOST_MOVES = 60
_FIRST_MOVES = 20
_SEQUENCES_TO_EXTEND = 100


@guarantee(
    "The kernel counts the same move sequences as the model.",
    pl="Jądro obliczeniowe liczy te same ciągi ruchów co model.",
    rules=["jump", "escape", "grey-enters", "grey-stays", "no-undo", "turn", "round-win"],
    method="sampling",
    cost=4,
)
def kernel_counts_equal_the_models(context: Context) -> Outcome:
    from malpy.kernel.sequences import count_sequences

    rules, chance, samples = context.rules, random.Random(0), 0
    for players in context.players * _ROUNDS_A_PLAYER_COUNT:
        for position in _along_a_round(rules, players, chance):
            context.check_time()
            root, samples = Round(rules, position), samples + 1
            moves = root.legal_moves()
            firsts = chance.sample(moves, min(len(moves), _FIRST_MOVES))
            for length, due in enumerate(islice(counts_in_model(root, firsts), 8), 2):
                if count_sequences(position, rules, firsts, length, jobs=1, budget=Budget()) != due:
                    said = message("kernel_claims.count_differs", position=position, length=length)
                    return refuted(detail=said)
                if sum(due) > _SEQUENCES_TO_EXTEND:
                    break
    return tested(context.scope(samples=samples))


def _along_a_round(rules: Rules, players: int, chance: random.Random) -> Iterator[Position]:
    """One position from anywhere in a round, and two from its end, where wins and an empty box are near."""
    placement = Placement.begin(rules, usual_seats(players))
    while not placement.is_complete:
        placement = placement.place(chance.choice(placement.legal_steps()))
    rounds = [Round.begin(placement)]
    while len(rounds) < _MOST_MOVES and (moves := rounds[-1].legal_moves()):
        escapes = [move for move in moves if isinstance(move, Escape)]
        rounds.append(rounds[-1].play(chance.choice(escapes or moves)))
    return (each.position for each in [chance.choice(rounds), *rounds[-3:-1]])
