"""Asks `possible` whether a game can break an invariant over the Z3 state.

Z3 proposes a state that breaks it. A few facts about that state are enough to break it, and they can be
written as a condition, so `possible` is asked about all such positions at once. After a no they are ruled
out, and Z3 proposes again, until a game is found or no state is left.
"""

from contextlib import suppress

import z3

from malpy.board.tokens import Token
from malpy.claims.context import Context
from malpy.claims.reaching import ask_where
from malpy.model.move import Jump
from malpy.model.position import Position
from malpy.reach.answer import Answer
from malpy.smt.invariants import BOOKKEEPING
from malpy.smt.obligations import Ledger
from malpy.smt.snapshots import position_in
from malpy.smt.terms import all_of, any_of
from malpy.smt.tokens import TokenState
from malpy.support.errors import UndecidedError

_SECONDS_TO_DROP_FACTS = 1.0


def way_to_a_breach(context: Context, kept: z3.BoolRef, players: int) -> Answer | None:
    """The first answer that is not a no. None if every state in which `kept` fails is out of reach."""
    state = TokenState.unknown(context.rules, players)
    in_order = [state.on_this_board(), *(each(state) for each in BOOKKEEPING)]
    left = [*in_order, z3.Not(kept)]

    while found := context.solver.solve(f"{players} players, a breach within reach", left):
        facts = _facts(position := position_in(found, state), state)
        enough = _enough(context, facts, [*in_order, kept])
        answer = ask_where(context.with_seats(position.seats), " and ".join(enough) or "turn > 0", share=1)
        if not answer.certificate:
            return answer
        left.append(z3.Not(all_of(map(facts.get, enough))))
    return None


def _facts(position: Position, state: TokenState) -> dict[str, z3.BoolRef]:
    """All that there is to say of the position, the narrowest first: as a condition, and as a formula."""
    board, rules, facts = position.board, state.rules, {}
    colours = rules.colours(position.seats)
    for field in board.monkeys() + board.fields_of(Token.GREY):
        token = board[field]
        slots = [slot for slot in state.monkeys if token is Token.GREY or colours[slot.colour or 0] is token]
        stands = (z3.And(s.on_board, s.grey == (token is Token.GREY), s.at.is_at(field)) for s in slots)
        facts[f"{field} in {token.name.lower()}"] = any_of(stands)
    if isinstance(last := position.last, Jump):
        for end, field in {"last_origin": last.origin, "last_landing": last.landing}.items():
            facts[f"{end} == {field}"] = z3.And(state.jumped, getattr(state, end).is_at(field))
    else:
        facts["last_landing == {}"] = z3.Not(state.jumped)
    for field in rules.layout.monkey_fields:
        is_taken = field in board
        facts[f"{field} in {'taken' if is_taken else 'free'}"] = state.occupied(field) == is_taken
    numbers = {f"count({c.name.lower()})": (state.standing(n), board.count(c)) for n, c in enumerate(colours)}
    numbers["turn"] = state.turn, position.turn
    numbers["count(grey)"] = state.greys, board.count(Token.GREY)
    numbers["escapes"] = state.escapes, rules.monkeys_placed(state.players) - len(board.monkeys())
    for name, (term, value) in numbers.items():
        facts |= {f"{name} <= {value}": term <= value, f"{name} >= {value}": term >= value}
    return facts


def _enough(context: Context, facts: dict[str, z3.BoolRef], kept: list[z3.BoolRef]) -> list[str]:
    """Few of the facts, beside which not all can be `kept`. The earlier ones are the first to be dropped."""

    def are_enough(some: list[str]) -> bool:
        aside = Ledger(context.solver.budget.at_most(_SECONDS_TO_DROP_FACTS))  # no proof rests on the choice
        with suppress(UndecidedError):
            return not aside.solve("facts", [*kept, *map(facts.get, some)])
        return False

    chosen = list(facts)
    to_drop = [chosen] if are_enough(chosen) else []
    while to_drop:
        part = to_drop.pop()
        if are_enough(fewer := [fact for fact in chosen if fact not in part]):
            chosen = fewer
        elif half := len(part) // 2:
            to_drop += part[half:], part[:half]
    return chosen
