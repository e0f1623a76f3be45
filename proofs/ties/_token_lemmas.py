"""The second half of the tie of the step over tokens: its slots stand for the fields of `_token_fields`.

A state keeps its tokens in order, fills the step's surroundings with the position that it stands for, and
after the step stands for the position after the move.
"""

from collections.abc import Iterable, Iterator

import z3

from malpy.claims import Context
from malpy.claims.token_induction import Argument, Invariant, unknown_step
from malpy.smt.invariants import BOOKKEEPING, WHERE_TOKENS_STAND, seats_take_turns
from malpy.smt.leaps import Coordinates
from malpy.smt.radii import fits_every_radius
from malpy.smt.terms import all_of, any_of, count
from malpy.smt.tokens import TokenSlot, TokenState, TokenStep


def slots_differ(context: Context, players: int) -> str | None:
    """The name of a lemma that fails."""
    every_radius, step = fits_every_radius(context.rules), unknown_step(context, players)
    if not Argument(BOOKKEEPING, by_mover=True, in_order=True).succeeds(context, players, every_radius):
        return "bookkeeping"
    state = step.before
    context.solver.require_satisfiable(f"{players} players, tokens in order", _assuming(state, BOOKKEEPING))
    for name, premises, conclusion in _lemmas(step):
        if context.solver.solve(f"{players} players, {name}", [*premises, z3.Not(conclusion)]):
            return name
    dealt = [state.on_this_board(), *_is_dealt(state)]
    is_set_up = z3.And(state.is_set_up(), state.on_any_board() if every_radius else True)
    return "set-ups" if context.solver.prove(f"{players} players, set-ups", dealt, is_set_up) else None


def _assuming(state: TokenState, invariants: Iterable[Invariant]) -> list[z3.BoolRef]:
    return [state.on_this_board(), *(invariant(state) for invariant in invariants)]


def _lemmas(step: TokenStep) -> Iterator[tuple[str, list[z3.BoolRef], z3.BoolRef]]:
    state, leap, seen, rules = step.before, step.leap, step.surroundings, step.before.rules
    point, first = Coordinates.named("field"), len(state.stones)
    movers = [
        z3.And(step.mover == n, slot.on_board, slot.at.is_at(leap.origin))
        for n, slot in enumerate(state.slots)
    ]
    is_a_monkey = any_of(movers[first:])
    allowed = seen.allow(leap, step.passes, step.brings_grey, step.grey)
    yield "legal", _assuming(state, WHERE_TOKENS_STAND), step.is_legal == all_of([is_a_monkey, allowed])

    def troop(colour: int) -> list[TokenSlot]:
        return [slot for slot in state.slots if slot.colour == colour]

    def somebody_has_none(*, but_for: Coordinates | None = None) -> z3.BoolRef:
        def is_gone(slot: TokenSlot) -> z3.BoolRef:
            return z3.Or(z3.Not(slot.on_board), slot.grey, slot.at.is_at(but_for) if but_for else False)

        return any_of(all_of(map(is_gone, troop(seat))) for seat in range(state.players))

    greys = count(z3.And(slot.on_board, slot.grey) for slot in state.slots)
    facts = [
        seen.occupied(point) == any_of(z3.And(slot.on_board, slot.at.is_at(point)) for slot in state.slots),
        seen.is_field(point) == point.is_among(rules.layout.fields),
        seen.last[0] == state.jumped,
        seen.last[1].is_at(state.last_origin),
        seen.last[2].is_at(state.last_landing),
        seen.is_won == somebody_has_none(),
        seen.leaving_wins == somebody_has_none(but_for=leap.origin),
        seen.mover_is_grey
        == any_of(z3.And(s.on_board, s.grey, s.at.is_at(leap.origin)) for s in state.slots),
        seen.box_has_grey == (greys < rules.greys),
        seen.has_free_field == (count(slot.on_board for slot in state.slots) < len(rules.layout.fields)),
    ]
    yield "surroundings", [*_assuming(state, BOOKKEEPING), is_a_monkey], all_of(facts)

    # Slots stand apart, before and after, so what happens to each slot is what happens to each field.
    after, lands = step.after, z3.And(z3.Not(step.passes), leap.landing.is_among(rules.layout.fields))
    results = [after.turn == state.turn % state.players + 1, after.jumped == lands]
    results.append(
        z3.Implies(
            lands, z3.And(after.last_origin.is_at(leap.origin), after.last_landing.is_at(leap.landing))
        )
    )
    for mover, old, new in zip(movers, state.slots, after.slots, strict=True):
        stays = z3.And(new.on_board == old.on_board, new.grey == old.grey, new.at.is_at(old.at))
        jumps = z3.And(new.on_board, new.grey == old.grey, new.at.is_at(leap.landing))
        is_grey_now = z3.And(new.on_board, new.grey, new.at.is_at(step.grey))
        leaves = z3.If(step.brings_grey, is_grey_now, z3.Not(new.on_board))
        does = z3.If(z3.Or(step.passes, z3.Not(mover)), stays, z3.If(lands, jumps, leaves))
        results.append(z3.And(new.colour == old.colour, does))
    yield (
        "results",
        [*_assuming(state, [*WHERE_TOKENS_STAND, seats_take_turns]), step.is_legal],
        all_of(results),
    )


def _is_dealt(state: TokenState) -> Iterator[z3.BoolRef]:
    """A placement's result: every monkey on a start field of its own, and nothing else done."""
    rules = state.rules
    yield from (z3.And(slot.on_board, z3.Not(slot.grey)) for slot in state.slots)
    yield from (slot.at.is_at(field) for slot, field in zip(state.stones, rules.layout.stones, strict=True))
    yield from (slot.at.is_among(rules.start_fields) for slot in state.monkeys)
    yield from (z3.Not(a.at.is_at(b.at)) for n, a in enumerate(state.monkeys) for b in state.monkeys[:n])
    yield from (counter == 0 for counter in (*state.escaped, state.brought))
    yield z3.And(state.greys_in_box == rules.greys, state.turn == 1, z3.Not(state.jumped))
