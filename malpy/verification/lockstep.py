"""Holds the Z3 step against the model's, position by position along a trail."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import z3

from malpy.claims.trails import Trail
from malpy.errors import IllegalMoveError
from malpy.messages import Message, message
from malpy.model import jumping, moving
from malpy.model.field import DIRECTIONS, Field, fields
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.smt.snapshots import Snapshot, constant, filled_in
from malpy.smt.tokens import State, Step


@dataclass(frozen=True)
class Comparison:
    """`differs` can be satisfied only if Z3 and the model differ at the end of the trail, as `what` says."""

    trail: Trail
    differs: z3.BoolRef
    what: str

    def evidence(self) -> Message:
        trail, move = self.trail, self.trail.moves[-1] if self.trail.moves else None
        before = trail.earlier.position if trail.earlier else None
        return message(
            f"ties.{self.what}", position=trail.position, before=before, move=move, rules=trail.rules
        )


class Lockstep:
    def __init__(self, rules: Rules, players: int) -> None:
        self.rules = rules
        self.state = State.unknown(rules, players)
        self.step = Step.unknown(self.state)
        self._terms = self.state.terms()
        self._winner = z3.Sum([z3.If(self.state.has_won(seat), seat, 0) for seat in range(1, players + 1)])
        self._after = self.step.after.terms()
        self._results = [z3.Const(f"next_{term}", term.sort()) for term in self._terms]
        self._leads_there = z3.And([a == b for a, b in zip(self._after, self._results, strict=True)])
        self._is = cache(lambda index, value: self.step.terms()[index] == constant(value))
        self._grey_on = cache(self.step.grey.is_at)

    def comparisons(self, trail: Trail, *, from_set_up: bool) -> Iterator[Comparison]:
        start, *later = trail.history()
        now = Snapshot.of(start.round)
        if from_set_up:
            is_set_up = z3.And(self.state.is_set_up(), self.state.on_this_board(), self.state.on_any_board())
            yield Comparison(start, z3.Not(self._at(now, is_set_up)), "set_up_differs")
        yield from self._of_position(start, now)
        for each in later:
            before, now = now, now.after(each.moves[-1], each.round)
            terms, values = [*self._terms, *self._results], [*before.values(), *now.values()]
            elsewhere = z3.Not(filled_in(self._leads_there, terms, values))
            yield Comparison(
                each, z3.And(self._steps_for(before, [each.moves[-1]]), elsewhere), "result_differs"
            )
            yield from self._of_position(each, now)

    def _of_position(self, trail: Trail, now: Snapshot) -> Iterator[Comparison]:
        if not now.is_faithful():
            what = "result_differs" if trail.moves else "set_up_differs"
            yield Comparison(trail, z3.BoolVal(True), what)
            return
        position, winner = trail.position, trail.round.winner
        seat = position.seats.index(winner) + 1 if winner in position.seats else -1 if winner else 0
        yield Comparison(trail, self._at(now, self._winner) != seat, "winner_differs")
        moves = moving.legal_moves(position, self.rules)
        legal = self._at(now, self.step.is_legal)
        # The formula lets a player pass whenever the ban bars a jump; the rules, only with no jump left.
        if any(not isinstance(move, Pass) for move in moves):
            legal = z3.And(legal, z3.Not(self.step.passes))
        differs = z3.Or(legal != self._steps_for(now, moves), not self._is_spelled_out(position, moves))
        yield Comparison(trail, differs, "moves_differ")
        yield Comparison(trail, z3.BoolVal(not self._referee_agrees(position, moves)), "referee_differs")

    def _at(self, now: Snapshot, formula: z3.ExprRef) -> z3.ExprRef:
        return filled_in(formula, self._terms, now.values())

    def _steps_for(self, now: Snapshot, moves: list[Move]) -> z3.BoolRef:
        """Every value of the step's variables that spells one of these moves."""
        position = now.round.position
        greys: defaultdict[Jump | Escape, list[Field | None]] = defaultdict(list)
        for move in moves:
            if isinstance(move, Escape):
                greys[Escape(move.origin)].append(move.grey)
            for jump in self._entitling(position) if isinstance(move, Pass) else [move]:
                if isinstance(jump, Jump) or isinstance(move, Pass):
                    greys[jump].append(None)
        options = [z3.BoolVal(False)]
        for jump, targets in greys.items():
            for leap in _leaps(position, jump):
                values = [now.slot_on(jump.origin), *leap, Pass() in moves]
                fixed = [self._is(index, value) for index, value in enumerate(values)]
                options.append(z3.And(*fixed, self._one_of(targets)))
        return z3.Or(options)

    def _one_of(self, greys: list[Field | None]) -> z3.BoolRef:
        placed = [self._grey_on(field) for field in greys if field]
        brought = z3.And(self.step.brings_grey, z3.Or(placed)) if placed else z3.BoolVal(False)
        return z3.Or(brought, z3.Not(self.step.brings_grey)) if None in greys else brought

    def _entitling(self, position: Position) -> list[Jump | Escape]:
        """The jumps that only the ban bars."""
        bars = ((jump, jumping.bar(position, jump, self.rules)) for jump in jumping.offered_jumps(position))
        return [jump for jump, reason in bars if reason and reason.rule == "no-undo"]

    def _is_spelled_out(self, position: Position, moves: list[Move]) -> bool:
        """A move that is no leap at all would otherwise go unnoticed."""
        jumps = {Escape(move.origin) if isinstance(move, Escape) else move for move in moves}
        return all(
            self._entitling(position) and len(jumps) == 1
            if isinstance(jump, Pass)
            else _leaps(position, jump)
            for jump in jumps
        )

    def _referee_agrees(self, position: Position, moves: list[Move]) -> bool:
        """`play` has checks of its own, so it must accept just the moves listed."""
        offered = [jump for origin in position.board for jump in jumping.jumps_from(position, origin)]
        tried: list[Move] = [Pass(), *offered]
        if escape := next((jump for jump in offered if isinstance(jump, Escape)), None):
            tried += [
                Escape(escape.origin, field) for field in (escape.origin, *fields(self.rules.radius)[::3])
            ]
        return all(_is_accepted(position, move, self.rules) == (move in moves) for move in tried)


def _leaps(position: Position, jump: Jump | Escape) -> list[list[int]]:
    """Origin, direction, length and landing of each way to make the jump. An escape may have several."""
    origin, found = jump.origin, []
    for way in DIRECTIONS:
        landing = jumping.landing(position, origin, way)
        if landing and (landing == jump.landing if isinstance(jump, Jump) else landing.in_forest):
            length = Field(landing.r - origin.r, landing.q - origin.q, origin.radius).distance - 1
            found.append([origin.r, origin.q, *way, length, landing.r, landing.q])
    return found


def _is_accepted(position: Position, move: Move, rules: Rules) -> bool:
    try:
        moving.play(position, move, rules)
    except IllegalMoveError:
        return False
    return True
