"""The formulas for the board in force are the skeleton itself, run on circuits. These check the rest."""

import random
from collections.abc import Iterator

from malpy.claims import Context, Outcome, guarantee, proved, refuted, tested
from malpy.conditions.random_conditions import random_condition
from malpy.conditions.reading import read_condition
from malpy.model import moving
from malpy.model.evaluation import holds_across
from malpy.model.position import Position
from malpy.search.playouts import playout, random_set_up
from malpy.smt import hints
from malpy.smt.circuits import every
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.smt.solving import Solver
from malpy.support.messages import message

from ._any_position import breach
from ._trials import RULES_OF_A_MOVE

_POSITIONS = _MOVES_TRIED = 3


@guarantee(
    "A legal move takes one token to a free field or off the board, and changes nothing else but for a grey.",
    pl="Dozwolony ruch przenosi jeden żeton na wolne pole albo poza planszę i nie zmienia nic więcej, "
    "poza wejściem siwej.",
    rules=["jump", "escape", "grey-enters"],
    method="solver",
    cost=2,
)
def the_solvers_hints_follow_from_the_rules(context: Context) -> Outcome:
    failure = breach(context, hints.grounds, of_moves=True)
    return failure or proved(context.scope(note=message("ties.every_position")))


@guarantee(
    "Given a real position, the solver finds the model's moves, results and conditions.",
    pl="Dla prawdziwej pozycji solver znajduje te same ruchy, wyniki i wartości warunków co model.",
    rules=RULES_OF_A_MOVE,
    method="sampling",
    cost=2,
)
def the_circuits_equal_the_model(context: Context) -> Outcome:
    rules, chance, samples = context.rules, random.Random(0), 0
    for players in context.players:
        trails = list(playout(random_set_up(rules, players, chance), chance))
        move = SymbolicMove(SymbolicPosition.unknown(rules, trails[0].position.seats))
        solver = Solver([move.before.is_well_formed])
        for trail in [*chance.choices(trails, k=_POSITIONS - 1), trails[-1]]:
            if not all(_agreements(context, solver, move, trail.position, chance)):
                return refuted(trail.game(), detail=message("ties.circuits_differ", position=trail.position))
            samples += 1
    return tested(context.scope(samples=samples))


def _agreements(
    context: Context, solver: Solver, move: SymbolicMove, position: Position, chance: random.Random
) -> Iterator[bool]:
    rules, legal = context.rules, moving.legal_moves(position, context.rules)
    is_here = every([move.before.fits(position.pattern()), move.is_legal.truth])
    # With chains there can be too many moves to name each, so the solver's own choices are judged.
    others = [is_here]
    while len(others) <= _MOVES_TRIED and (example := solver.example(context.budget, *others)):
        made, after = move.move_in(example), move.after.position_in(example)
        yield made in legal and after == moving.after(position, made)
        others.append(~move.after.fits(after.pattern()))
    for made in chance.sample(legal, min(len(legal), _MOVES_TRIED)):
        after = moving.after(position, made)
        example = solver.example(context.budget, is_here, move.after.fits(after.pattern()))
        condition = read_condition(random_condition(chance, rules, with_next=True), rules, allow_next=True)
        due = holds_across(condition, position, after, rules)
        yield example is not None and example.holds(move.before.meets(condition, move.after)) == due
