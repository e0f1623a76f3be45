"""Proves that the position which conditions are said of moves as the model's does."""

from collections.abc import Iterator
from dataclasses import replace

from malpy.claims import Context, Outcome, guarantee, proved, refuted
from malpy.model.board import Token
from malpy.model.field import Field
from malpy.model.move import Escape, Jump
from malpy.model.placement import leader_tokens
from malpy.model.position import Last
from malpy.smt import circuits
from malpy.smt.circuits import FALSE, TRUE, Bit, term
from malpy.smt.field_step import FieldBits, FieldPosition
from malpy.smt.moves import SymbolicMove
from malpy.smt.positions import FieldTruths, SymbolicPosition
from malpy.smt.truths import Truth, alike, at_most, both, every, formula, implies, negated
from malpy.support.messages import message


@guarantee(
    "In every position, the moves that conditions speak of are the model's, and lead where the model's do.",
    pl="W każdej pozycji ruchy, o których mówią warunki, są ruchami modelu i prowadzą tam, gdzie w modelu.",
    rules=["jump", "escape", "grey-enters", "grey-stays", "no-undo", "turn", "round-win"],
    method="solver",
    needs=["z3_steps_equal_the_models"],
    cost=3,
)
def conditions_see_the_models_moves(context: Context) -> Outcome:
    for players in context.players:
        # Backwards, so that with five players the seats and the colours in play differ from the usual.
        now = SymbolicPosition.unknown(context.rules, leader_tokens(players)[::-1][:players])
        comparison = _Comparison(now)
        context.solver.require_satisfiable(f"{players} players, positions", [comparison.premise])
        cases = [every(comparison.words()), *comparison.passing()]
        if players == context.players[0] or context.rules.has_ownerless(players):
            cases += comparison.legal_moves()
        if players == context.players[0]:
            cases += comparison.results()
        for number, same in enumerate(cases, 1):
            differs = [comparison.premise, formula(negated(same))]
            if found := context.solver.solve(f"{players} players, case {number}", differs):
                return refuted(detail=message("conditions.step_differs", position=now.position_in(found)))
    return proved(
        context.scope(), by_hand=message("conditions.colours_alike") if context.players[1:] else None
    )


class _Comparison:
    """With the circuits that the model is proved equal to. Each origin is a case, which keeps Z3 quick."""

    def __init__(self, now: SymbolicPosition) -> None:
        self.now, self.move, self.reference = now, SymbolicMove.unknown(now), _as_circuits(now)
        self.landing, self.grey = _bits(self.move.landing), _bits(self.move.grey)
        # Both count the greys for the box. Proving two counters equal is slow, so they are given one.
        self.step = replace(self.reference.step, box_has_grey=circuits.named("box_has_grey"))
        in_box = at_most(now.tokens[Token.GREY].values(), now.rules.greys - 1)
        one_each = (at_most(part.values(), 1) for part in (self.move.landing, self.move.grey))
        self.premise = formula(
            both(now.is_well_formed(), alike(term(self.step.box_has_grey), in_box), *one_each)
        )

    def _move_from(self, origin: Field | None) -> SymbolicMove:
        return replace(self.move, origin={field: field == origin for field in self.now.fields})

    def words(self) -> Iterator[Truth]:
        now, step = self.now, self.step
        yield alike(now.is_won, term(self.reference.is_won))
        yield alike(now.is_stuck, term(step.is_stuck))
        yield from (alike(now.has_won(colour), term(bit)) for colour, bit in self.reference.winners.items())
        for field in now.fields:
            own = circuits.some(bit for jump, bit in step.jumps.items() if jump.origin == field)
            yield alike(now.jumpers[field], term(own))
            yield alike(now.escapes[field], term(step.jumps.get(Escape(field), FALSE)))

    def legal_moves(self) -> Iterator[Truth]:
        no_landing, no_grey = (~circuits.some(part.values()) for part in (self.landing, self.grey))
        ways: dict[Field | None, list[Bit]] = {origin: [] for origin in (None, *self.now.fields)}
        for move, is_legal in self.step.legal.items():
            landing = self.landing.get(move.landing, FALSE) if isinstance(move, Jump) else no_landing
            grey = self.grey[move.grey] if isinstance(move, Escape) and move.grey else no_grey
            ways[getattr(move, "origin", None)].append(circuits.every([is_legal, landing, grey]))
        for origin, bits in ways.items():
            yield alike(self._move_from(origin).is_legal, term(circuits.some(bits)))

    def passing(self) -> Iterator[Truth]:
        """A pass, legal or not, shows that the turn goes round."""
        nowhere = dict.fromkeys(self.now.fields, False)
        after = SymbolicMove(self.now, nowhere, nowhere, nowhere).after
        yield _same(after, self.reference.after(None, {}, is_jump=False))

    def results(self) -> Iterator[Truth]:
        nowhere = dict.fromkeys(self.now.fields, False)
        for origin in self.now.fields:
            move = self._move_from(origin)
            jump, escape = replace(move, grey=nowhere), replace(move, landing=nowhere)
            for each, is_jump, target in ((jump, True, self.landing), (escape, False, self.grey)):
                following = self.reference.after(origin, target, is_jump=is_jump)
                is_such = both(each.is_legal, each.is_jump if is_jump else True)
                yield implies(is_such, _same(each.after, following))


def _bits(truths: FieldTruths) -> FieldBits:
    return {field: _bit(truth) for field, truth in truths.items()}


def _bit(variable: Truth) -> Bit:
    return circuits.named(str(variable))


def _as_circuits(now: SymbolicPosition) -> FieldPosition:
    """The same position on the same variables, as `field_step` takes it."""
    layout, kinds = now.rules.layout, {kind: _bits(where) for kind, where in now.tokens.items()}
    tokens = {field: {kind: where[field] for kind, where in kinds.items()} for field in now.fields}
    tokens |= {stone: {Token.STONE: TRUE} for stone in layout.stones}
    nowhere = dict.fromkeys(layout.fields, FALSE)
    return FieldPosition(
        now.rules,
        taken={field: circuits.some(tokens[field].values()) for field in layout.fields},
        tokens=tokens,
        seated=[TRUE] * len(now.seats),
        seats=[{colour: TRUE} for colour in now.seats],
        turns=list(map(_bit, now.turns)),
        lasts={last: _bit(truth) for last, truth in now.lasts.items()},
        last_origin={**nowhere, **_bits(now.last_origin)},
        last_landing={**nowhere, **_bits(now.last_landing)},
    )


def _same(position: SymbolicPosition, reference: FieldPosition) -> Truth:
    pairs = [*zip(position.turns, reference.turns, strict=True)]
    pairs += [(position.lasts[last], reference.lasts[last]) for last in Last]
    for field in position.fields:
        pairs += [(where[field], reference.holds(field, kind)) for kind, where in position.tokens.items()]
        pairs.append((position.last_origin[field], reference.has_jumped & reference.last_origin[field]))
        pairs.append(
            (position.last_landing[field], reference.has_jumped & reference.last_landing.get(field, FALSE))
        )
    return every(alike(truth, term(bit)) for truth, bit in pairs)
