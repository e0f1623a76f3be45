"""Ties both Z3 translations of conditions to the evaluator: field by field, and token by token."""

import random
from collections.abc import Iterable, Iterator
from functools import partial

import z3

from malpy.claims import Context, Outcome, exhausted, guarantee, refuted
from malpy.conditions.evaluation import holds_across
from malpy.conditions.random_conditions import random_condition
from malpy.conditions.reading import read_condition
from malpy.conditions.translation import said_of
from malpy.model import moving
from malpy.model.board import COLOURS, Token
from malpy.model.placement import draw_leaders
from malpy.model.position import Position, Seats
from malpy.model.round import Round
from malpy.model.rules import Rules, named_rules
from malpy.notation.given import as_position
from malpy.smt import snapshots
from malpy.smt.moments import Draw, Moment
from malpy.smt.moves import SymbolicMove
from malpy.smt.positions import SymbolicPosition
from malpy.smt.tokens import TokenState, TokenStep
from malpy.smt.truths import both, formula, is_true_in
from malpy.smt.vocabulary import Vocabulary
from malpy.support.messages import Message, message

from . import _condition_cases

_CONDITIONS = 6
_POSITIONS = 3


@guarantee(
    "Each word and sign of a condition means to Z3 what it means to the plain evaluator.",
    pl="Każde słowo i każdy znak warunku znaczą dla Z3 to samo co dla zwykłego ewaluatora.",
    rules=["turn", "round-win"],
    method="enumeration",
    needs=["conditions_see_the_models_moves"],
    cost=4,
)
def conditions_mean_the_same_to_z3(context: Context) -> Outcome:
    small = named_rules().changed(board=_condition_cases.DRAWING, monkeys=2)
    position, chance, cases = as_position(_condition_cases.POSITION, small), random.Random(0), 0
    for kind in (_ByFields, _ByTokens):
        encoding = kind(small, position.seats)
        texts = list(
            _condition_cases.cases(small, partial(_is_true, small, position, encoding.step_from(position)[1]))
        )
        cases += len(texts)
        faults = [*_faults(context, encoding, texts, [position])]
        # The board in force is sampled as well, in case the argument by hand has missed something.
        for players in context.players:
            rules, seats = context.rules, draw_leaders(players, seed=players)
            names = [colour.name for colour in COLOURS]
            texts = ["next(won)", *(f"next(won({c})) or escaped({c}) > count({c})" for c in names)]
            # Sets of fields are too slow to build token by token on a large board.
            if kind is _ByFields:
                texts += (
                    random_condition(chance, rules, depth=2, with_next=True) for _ in range(_CONDITIONS)
                )
            faults += _faults(
                context, kind(rules, seats), texts, sample_positions(chance, rules, seats, _POSITIONS)
            )
        if faults:
            return refuted(detail=faults[0])
    return exhausted(context.scope(cases=cases), by_hand=message("conditions.by_hand"))


def _is_true(rules: Rules, before: Position, after: Position, text: str) -> bool:
    return holds_across(read_condition(text, rules, allow_next=True), before, after, rules)


def _faults(
    context: Context, encoding: "_ByFields | _ByTokens", texts: list[str], positions: Iterable[Position]
) -> Iterator[Message]:
    rules = encoding.rules
    conditions = [read_condition(text, rules, allow_next=True) for text in texts]
    said = {each: said_of(each, *encoding.words) for each in conditions if not each.uses(*encoding.left_open)}
    for position in positions:
        context.check_time()
        if not moving.legal_moves(position, rules):
            continue
        example, after = encoding.step_from(position)
        for condition, truth in said.items():
            if is_true_in(example, truth) != holds_across(condition, position, after, rules):
                yield message("conditions.differs", condition=condition, position=position)


def _example(*formulas: z3.BoolRef) -> z3.ModelRef:
    solver = z3.SimpleSolver()
    solver.add(*formulas)
    solver.check()
    return solver.model()


class _ByFields:
    left_open: tuple[str, ...] = ()

    def __init__(self, rules: Rules, seats: Seats) -> None:
        self.rules, self._move = rules, SymbolicMove.unknown(SymbolicPosition.unknown(rules, seats))
        self.words: tuple[object, object] = Vocabulary(self._move.before), Vocabulary(self._move.after)

    def step_from(self, position: Position) -> tuple[z3.ModelRef, Position]:
        """Values for every variable, for this position and some legal move; and the position after it."""
        now = self._move.before
        example = _example(formula(both(now.is_well_formed(), now.equals(position), self._move.is_legal)))
        return example, self._move.after.position_in(example)


class _ByTokens:
    left_open: tuple[str, ...] = ("jumpers", "leavers", "stuck")

    def __init__(self, rules: Rules, seats: Seats) -> None:
        self.rules, self._step = rules, TokenStep.unknown(TokenState.unknown(rules, len(seats)))
        self.words: tuple[object, object] = Moment(self._step.before), Moment(self._step.after)

    def step_from(self, position: Position) -> tuple[z3.ModelRef, Position]:
        state, colours = self._step.before, self.rules.colours(position.seats)
        gone = [
            c for c in colours for _ in range(self.rules.troop(position.players) - position.board.count(c))
        ]
        values = snapshots.Snapshot.of(Round(self.rules, position, escaped=tuple(gone))).values()
        known = zip(
            [*state.terms(), *Draw(state).colours], [*values, *map(COLOURS.index, colours)], strict=True
        )
        example = _example(*(term == value for term, value in known), self._step.is_legal)
        return example, snapshots.position_in(example, self._step.after, position.seats)


def sample_positions(chance: random.Random, rules: Rules, seats: Seats, count: int) -> Iterator[Position]:
    """Boards from sparse to full, most of them one move later, so that some have a ban and some no move."""
    troop, free = rules.troop(len(seats)), rules.layout.monkey_fields
    for _ in range(count):
        most = chance.randint(1, troop)
        tokens = [colour for colour in rules.colours(seats) for _ in range(chance.randint(1, most))]
        escaped = rules.monkeys_placed(len(seats)) - len(tokens)
        tokens += [Token.GREY] * chance.randint(0, min(escaped, rules.greys))
        standing = dict(zip(chance.sample(free, len(tokens)), tokens, strict=True))
        position = Position(rules.layout.bare_board().put_all(standing), seats, chance.randint(1, len(seats)))
        if (moves := moving.legal_moves(position, rules)) and chance.random() < 0.8:
            position = moving.after(position, chance.choice(moves))
        yield position
