"""Ties the Z3 translation of conditions, and the position that it is said of, to the evaluator."""

import random
from collections.abc import Iterator

import z3

from malpy.claims import Context, Outcome, guarantee, refuted, tested
from malpy.conditions.evaluation import holds, holds_across
from malpy.conditions.random_conditions import random_condition
from malpy.conditions.reading import read_condition
from malpy.conditions.translation import said_of
from malpy.model import moving
from malpy.model.board import Token
from malpy.model.move import Move
from malpy.model.placement import draw_leaders
from malpy.model.position import Position, Seats
from malpy.model.rules import Rules
from malpy.smt.moves import SymbolicMove
from malpy.smt.positions import SymbolicPosition
from malpy.smt.truths import formula, is_true_in
from malpy.smt.vocabulary import Vocabulary
from malpy.support.messages import message

_CONDITIONS = 20
_POSITIONS = 12


@guarantee(
    "On sampled conditions and positions, the formula that Z3 is given says what the plain evaluator says.",
    pl="Na próbce warunków i pozycji formuła, którą dostaje Z3, mówi to samo co zwykły ewaluator.",
    rules=["jump", "escape", "no-undo", "turn", "round-win"],
    method="sampling",
)
def conditions_mean_the_same_to_z3(context: Context) -> Outcome:
    rules, chance, samples = context.rules, random.Random(0), 0
    for players in context.players:
        seats = draw_leaders(players, seed=players)
        now = SymbolicPosition.unknown(rules, seats)
        step = SymbolicMove.unknown(now)
        texts = (random_condition(chance, rules, with_next=n % 4 == 0) for n in range(_CONDITIONS))
        conditions = [read_condition(text, rules, allow_next=True) for text in texts]
        words = Vocabulary(now), Vocabulary(step.after)
        formulas = [said_of(condition, *words) for condition in conditions]
        solver = z3.SolverFor("QF_FD")
        solver.add(formula(now.is_well_formed()))
        for position in _positions(chance, rules, seats):
            context.check_time()
            legal = moving.legal_moves(position, rules)
            can_move = solver.check(formula(now.equals(position)), formula(step.is_legal)) == z3.sat
            if not can_move:
                solver.check(formula(now.equals(position)))
            model = solver.model()
            move: Move | None = step.move_in(model) if can_move else None
            after = step.after.position_in(model) if move else None
            step_agrees = move in legal and after == moving.after(position, move) if move else not legal
            if not step_agrees:
                return refuted(detail=message("conditions.step_differs", position=position))
            for condition, said in zip(conditions, formulas, strict=True):
                if condition.reads_next and not after:
                    continue
                due = (
                    holds_across(condition, position, after, rules)
                    if after
                    else holds(condition, position, rules)
                )
                if is_true_in(model, said) != due:
                    return refuted(
                        detail=message("conditions.differs", condition=condition, position=position)
                    )
                samples += 1
    return tested(context.scope(samples=samples))


def _positions(chance: random.Random, rules: Rules, seats: Seats) -> Iterator[Position]:
    """Boards from sparse to full, most of them one move later, so that some have a ban and some no move."""
    troop, free = rules.troop(len(seats)), rules.layout.monkey_fields
    for _ in range(_POSITIONS):
        most = chance.randint(1, troop)
        tokens = [colour for colour in rules.colours(seats) for _ in range(chance.randint(1, most))]
        escaped = rules.monkeys_placed(len(seats)) - len(tokens)
        tokens += [Token.GREY] * chance.randint(0, min(escaped, rules.greys))
        board = rules.layout.bare_board().put_all(
            dict(zip(chance.sample(free, len(tokens)), tokens, strict=True))
        )
        position = Position(board, seats, chance.randint(1, len(seats)))
        if (moves := moving.legal_moves(position, rules)) and chance.random() < 0.8:
            position = moving.after(position, chance.choice(moves))
        yield position
