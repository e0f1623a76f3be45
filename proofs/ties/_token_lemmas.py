"""The lemmas by which the Z3 step over tokens equals the rules field by field.

The step is legal if a monkey stands on its origin and its `Surroundings` allow it. So it is shown that
surroundings allow what the rules do, whatever fills them; that a state fills them with the position that it
stands for; and that the state after the step stands for the position after the move.
"""

from collections.abc import Iterable, Iterator

import z3

from malpy.claims import Context
from malpy.claims.induction import Argument, Invariant, unknown_step
from malpy.model.field import Field
from malpy.model.move import Escape, Jump
from malpy.model.rules import Rules
from malpy.smt import circuits
from malpy.smt.circuits import term
from malpy.smt.field_step import FieldStep, rows_of
from malpy.smt.invariants import BOOKKEEPING, WHERE_TOKENS_STAND, seats_take_turns
from malpy.smt.leaps import Coordinates, any_occupancy
from malpy.smt.radii import fits_every_radius
from malpy.smt.terms import all_of, any_of, count, filled_in
from malpy.smt.tokens import Surroundings, TokenSlot, TokenState, TokenStep
from malpy.support.messages import Message, message


def legality_differs(context: Context, rules: Rules) -> Message | None:
    fields, state = FieldStep.unknown(rules), TokenState.unknown(rules, rules.player_counts[0])
    step, is_taken = TokenStep.unknown(state), any_occupancy()
    leap, mover_is_grey, leaving_wins = step.leap, z3.Bool("mover_is_grey"), z3.Bool("leaving_wins")
    seen = Surroundings(
        rules,
        state.is_field,
        occupied=lambda point: z3.And(state.is_field(point), is_taken(point)),
        last=(state.jumped, state.last_origin, state.last_landing),
        is_won=term(fields.is_won),
        mover_is_grey=mover_is_grey,
        leaving_wins=leaving_wins,
        box_has_grey=term(fields.box_has_grey),
        has_free_field=term(~circuits.every(fields.taken.values())),
    )
    allowed = seen.allow(leap, step.passes, step.brings_grey, step.grey)
    grey_on = {field: step.grey.is_at(field) for field in fields.taken}
    same_position = [state.on_this_board(), z3.Implies(state.jumped, state.is_field(state.last_origin))]
    for field, taken in fields.taken.items():
        same_position += [
            is_taken(Coordinates(field.r, field.q)) == term(taken),
            term(fields.last_origin[field]) == z3.And(state.jumped, state.last_origin.is_at(field)),
            term(fields.last_landing[field]) == z3.And(state.jumped, state.last_landing.is_at(field)),
        ]
    premises = all_of(same_position)
    context.solver.require_satisfiable("the same position", [premises])
    for origin in rules.layout.monkey_fields:
        options = []
        for way, length, landing in _leaps(rules, origin):
            jump = Jump(origin, landing) if landing else Escape(origin)
            end = (origin.r + (length + 1) * way[0], origin.q + (length + 1) * way[1])
            values = (*way, length, *end)
            options.append((jump, values))
        shape = [*leap.direction, leap.length, *leap.landing]
        from_here = filled_in(
            allowed,
            [*leap.origin, mover_is_grey, leaving_wins],
            [origin.r, origin.q, term(fields.grey[origin]), term(fields.leaving_wins[origin])],
        )
        sound, complete = [], []
        for jump in dict.fromkeys(jump for jump, _ in options):
            ways = [values for each, values in options if each == jump]
            due = _legal(fields, jump, step, grey_on)
            sound.append(
                z3.And(any_of(all_of(a == b for a, b in zip(shape, way, strict=True)) for way in ways), due)
            )
            complete.append(z3.Implies(due, any_of(filled_in(from_here, shape, way) for way in ways)))
        agrees = all_of([z3.Implies(from_here, any_of(sound)), *complete])
        if context.solver.solve(
            f"moves from {origin}", [premises, term(fields.taken[origin]), z3.Not(agrees)]
        ):
            return message("ties.formula_allows", origin=origin)
    return None


def _leaps(rules: Rules, origin: Field) -> Iterator[tuple[tuple[int, int], int, Field | None]]:
    for start, row, landing in rows_of(rules.layout.outline):
        if start == origin:
            yield (row[0].r - origin.r, row[0].q - origin.q), len(row), landing


def _legal(
    fields: FieldStep, jump: Jump | Escape, step: TokenStep, grey_on: dict[Field, z3.BoolRef]
) -> z3.BoolRef:
    """That the rules allow this jump with the step's grey; or that it is the banned jump behind its pass."""
    entitles = fields.offers[jump] & fields.is_banned(jump) & ~fields.is_won
    without_grey = z3.If(
        step.passes, z3.And(fields.rules.has_passing, term(entitles)), term(fields.legal[jump])
    )
    greys = fields.rules.grey_targets if isinstance(jump, Escape) else ()
    with_grey = any_of(
        all_of([grey_on[field], term(fields.legal[Escape(jump.origin, field)])]) for field in greys
    )
    return z3.If(step.brings_grey, z3.And(z3.Not(step.passes), with_grey), without_grey)


def bookkeeping_fails(context: Context, players: int, every_radius: bool) -> Message | None:
    if Argument(BOOKKEEPING, by_mover=True, in_order=True).succeeds(context, players, every_radius):
        return None
    return message("ties.lemma_fails", name="bookkeeping", players=players)


def slots_differ(context: Context, players: int) -> Message | None:
    step = unknown_step(context, players)
    state = step.before
    in_order = _assuming(state, BOOKKEEPING)
    context.solver.require_satisfiable(f"{players} players, tokens in order", in_order)
    for name, premises, conclusion in _lemmas(step):
        if context.solver.solve(f"{players} players, {name}", [*premises, z3.Not(conclusion)]):
            return message("ties.lemma_fails", name=name, players=players)
    dealt = [state.on_this_board(), *_is_dealt(state)]
    if context.solver.prove(
        f"{players} players, set-ups",
        dealt,
        z3.And(state.is_set_up(), state.on_any_board() if fits_every_radius(context.rules) else True),
    ):
        return message("ties.lemma_fails", name="set-ups", players=players)
    return None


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
