"""The ties between the compiled kernel and the model."""

import random
from collections.abc import Iterator
from itertools import compress, islice, product

from malpy.claims import Context, Outcome, exhausted, guarantee, refuted, tested
from malpy.explore.perft import counts_in_model
from malpy.model.board import Board, Token
from malpy.model.field import DIRECTIONS, Field, fields_ahead
from malpy.model.jumping import landing
from malpy.model.move import Escape
from malpy.model.placement import Placement
from malpy.model.position import Position, usual_seats
from malpy.model.round import Round
from malpy.model.rules import Rules
from malpy.support.budget import Budget
from malpy.support.messages import message

_FIELDS_PAST_THE_LANDING = 7
_ROUNDS_A_PLAYER_COUNT = 2
_MOST_MOVES = 60
_FIRST_MOVES = 30
_SEQUENCES_TO_EXTEND = 200


@guarantee(
    "In the kernel, every jump comes down where it does in the model.",
    pl="W jądrze obliczeniowym każdy skok kończy się tam, gdzie w modelu.",
    rules=["jump", "escape"],
    method="enumeration",
    cost=1.5,
)
def kernel_jumps_equal_the_models(context: Context) -> Outcome:
    import numpy as np

    from malpy.kernel import layout

    outline, cases = context.rules.layout.outline, 0
    number, steps = layout.numbers(outline), layout.neighbours(outline)
    landings = np.empty_like(steps)
    for origin, (way, direction) in product(outline.fields, enumerate(DIRECTIONS)):
        for taken in _fillings(list(fields_ahead(origin, direction))):
            context.check_time()
            board = Board(outline, dict.fromkeys([origin, *taken], Token.FACE_DOWN))
            layout.list_landings(steps, layout.field_flags(outline, board).astype(np.int8), landings)
            due = landing(Position(board, usual_seats(2)), origin, direction)
            if landings[number[origin], way] != (number.get(due, layout.FOREST) if due else layout.NO_ROW):
                return refuted(detail=message("kernel_claims.jump_differs", board=board, field=origin))
            cases += 1
    return exhausted(context.scope(cases=cases), by_hand=message("kernel_claims.fields_ahead"))


def _fillings(ahead: list[Field]) -> Iterator[list[Field]]:
    """Each length of row, with each filling of the next few fields past the free one that ends it."""
    for length in range(len(ahead) + 1):
        beyond = ahead[length + 1 :][:_FIELDS_PAST_THE_LANDING]
        for chosen in product((False, True), repeat=len(beyond)):
            yield [*ahead[:length], *compress(beyond, chosen)]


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
