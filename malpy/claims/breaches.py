"""Asks `possible` whether a game can break an invariant over the Z3 state.

Z3 proposes a state that breaks it. A few facts about that state are enough to break it, and they can be
written as a condition, so `possible` is asked about all such positions at once. After a no they are ruled
out, and Z3 proposes again, until a game is found or no state is left.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import z3

from malpy.board.tokens import Token
from malpy.checker.closure import check_certificate
from malpy.checker.question import Question, anywhere
from malpy.claims.context import Context
from malpy.claims.reaching import CHECKED
from malpy.claims.token_induction import Invariant
from malpy.conditions.reading import read_condition
from malpy.deduction.counting import grey_counts
from malpy.model.move import Jump
from malpy.model.position import Position
from malpy.reach.answer import Answer, Verdict
from malpy.reach.possible import possible
from malpy.reach.properties import fewest
from malpy.smt.invariants import BOOKKEEPING
from malpy.smt.snapshots import position_in
from malpy.smt.terms import all_of, any_of
from malpy.smt.tokens import TokenState

_MILLISECONDS_TO_GENERALISE = 1000


@dataclass(frozen=True, eq=False)
class _Fact:
    """The same thing, as a condition and as a formula. The last jump goes in the pattern instead."""

    text: str | None
    formula: z3.BoolRef


def way_to_a_breach(context: Context, invariant: Invariant, players: int) -> Answer | None:
    """The first answer that is not a no. None if every state that breaks it is out of reach."""
    rules, budget = context.rules, context.solver.budget
    state = TokenState.unknown(rules, players)
    in_order = [state.on_this_board(), *(each(state) for each in BOOKKEEPING)]
    left = [*in_order, _greys_fit(state), z3.Not(invariant(state))]
    context.rely_on(*CHECKED)
    while found := context.solver.solve(f"{players} players, a breach within reach", left):
        position = position_in(found, state)
        facts = _enough(list(_facts(position, state)), [*in_order, invariant(state)])
        where = " and ".join(fact.text for fact in facts if fact.text) or f"players == {players}"
        last = position.last if any(fact.text is None for fact in facts) else None
        pattern = replace(anywhere(rules, players), seats_given=True, last=last)
        budget.check(0)
        answer = possible(pattern, rules, where=where, timeout=min(budget.left + 0.01, 1e6))
        if answer.verdict is not Verdict.IMPOSSIBLE or answer.certificate is None:
            return answer
        check_certificate(Question(rules, pattern, read_condition(where, rules)), answer.certificate, budget)
        left.append(z3.Not(all_of(fact.formula for fact in facts)))
    return None


def _greys_fit(state: TokenState) -> z3.BoolRef:
    """What counting would say of every proposal in turn."""
    return any_of(
        z3.And(
            state.escapes == escapes, state.is_won == won, state.greys >= greys[0], state.greys <= greys[-1]
        )
        for escapes in range(len(state.monkeys) + 1)
        for won in (False, True)
        if (greys := grey_counts(escapes, won, state.players, state.rules))
    )


def _facts(position: Position, state: TokenState) -> Iterator[_Fact]:
    """All that there is to say of the position, the narrowest first."""
    board, rules = position.board, state.rules
    colours = rules.colours(position.seats)
    for field in board.monkeys() + board.fields_of(Token.GREY):
        token = board[field]
        slots = [slot for slot in state.monkeys if token is Token.GREY or colours[slot.colour or 0] is token]
        stands = (z3.And(s.on_board, s.grey == (token is Token.GREY), s.at.is_at(field)) for s in slots)
        yield _Fact(f"{field} in {token.name.lower()}", any_of(stands))
    if isinstance(last := position.last, Jump):
        yield _Fact(
            None,
            z3.And(
                state.jumped, state.last_origin.is_at(last.origin), state.last_landing.is_at(last.landing)
            ),
        )
    for field in rules.layout.monkey_fields:
        yield _Fact(
            f"{field} in {'taken' if field in board else 'free'}", state.occupied(field) == (field in board)
        )
    numbers = {
        f"count({colour.name.lower()})": (state.standing(n), board.count(colour))
        for n, colour in enumerate(colours)
    }
    numbers["turn"] = state.turn, position.turn
    numbers["count(grey)"] = state.greys, board.count(Token.GREY)
    numbers["escapes"] = state.escapes, rules.monkeys_placed(state.players) - len(board.monkeys())
    for name, (term, value) in numbers.items():
        yield _Fact(f"{name} <= {value}", term <= value)
        yield _Fact(f"{name} >= {value}", term >= value)


def _enough(facts: list[_Fact], kept: list[z3.BoolRef]) -> list[_Fact]:
    """Few of the facts, with which the invariant still cannot be `kept`. No proof rests on the choice."""
    solver = z3.SimpleSolver()
    solver.set(timeout=_MILLISECONDS_TO_GENERALISE)
    solver.add(kept)

    def break_it(some: list[_Fact]) -> bool:
        return bool(solver.check([fact.formula for fact in some]) == z3.unsat)

    return fewest(facts, break_it) if break_it(facts) else facts
