"""Holds the Z3 step against the model's, position by position along a trail.

That the Z3 jump is right for every occupancy is a claim of its own. So here the occupancy is compared, and
the jump's formula is then replaced by the leaps that the model offers, which spares the solver much work.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import z3

from malpy.claims.trails import Trail
from malpy.model import jumping, moving
from malpy.model.field import DIRECTIONS, Field, fields
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.smt.leaps import Point
from malpy.smt.snapshots import Snapshot
from malpy.smt.terms import all_of, any_of, constant, filled_in
from malpy.smt.tokens import State, Step
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import Message, message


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
        self.state = state = State.unknown(rules, players)
        self.step = step = Step.unknown(state)
        self._terms, self._step_terms = state.terms(), step.terms()
        self._results = [z3.Const(f"next_{term}", term.sort()) for term in self._terms]
        self._leads_there = all_of(a == b for a, b in zip(step.after.terms(), self._results, strict=True))
        probe = Point.named("field")
        self._occupied = state.occupied(probe)
        self._has_won = [state.has_won(seat) for seat in range(1, players + 1)]
        self._is = cache(lambda index, value: self._step_terms[index] == constant(value))
        self._probe_on, self._grey_on = cache(probe.is_at), cache(step.grey.is_at)
        self._no_grey = z3.Not(step.brings_grey)
        self._spelled = cache(self._spelling)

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
        occupied = any_of(map(self._probe_on, position.board))
        yield Comparison(trail, self._at(now, self._occupied) != occupied, "board_differs")
        winners = [z3.is_true(self._at(now, has_won)) for has_won in self._has_won]
        differs = winners != [colour is winner for colour in position.seats] or bool(winner) != any(winners)
        yield Comparison(trail, constant(differs), "winner_differs")
        moves = moving.legal_moves(position, self.rules)
        offered = any_of(
            self._spelled(leap, 1) for origin in position.board for leap in _leaps(position, origin)
        )
        legal = filled_in(self.step.is_legal, [self.step.is_offered, *self._terms], [offered, *now.values()])
        # The formula lets a player pass whenever the ban bars a jump; the rules, only with no jump left.
        if any(not isinstance(move, Pass) for move in moves):
            legal = z3.And(legal, z3.Not(self.step.passes))
        differs = z3.Or(legal != self._steps_for(now, moves), not self._is_spelled_out(position, moves))
        yield Comparison(trail, differs, "moves_differ")
        yield Comparison(trail, z3.BoolVal(not self._referee_agrees(position, moves)), "referee_differs")

    def _at(self, now: Snapshot, formula: z3.BoolRef) -> z3.BoolRef:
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
        options, passing = [], Pass() in moves
        for jump, targets in greys.items():
            ways = [(now.slot_on(jump.origin), *leap, passing) for leap in _ways(position, jump)]
            options.append(all_of([any_of(self._spelled(way, 0) for way in ways), self._one_of(targets)]))
        return any_of(options)

    def _spelling(self, values: tuple[int, ...], first: int) -> z3.BoolRef:
        """That the step's terms, from the `first` on, have these values."""
        return all_of(self._is(index, value) for index, value in enumerate(values, first))

    def _one_of(self, greys: list[Field | None]) -> z3.BoolRef:
        placed = all_of([self.step.brings_grey, any_of(self._grey_on(field) for field in greys if field)])
        return any_of([placed, self._no_grey]) if None in greys else placed

    def _entitling(self, position: Position) -> list[Jump | Escape]:
        """The jumps that only the ban bars."""
        bars = ((jump, jumping.bar(position, jump, self.rules)) for jump in jumping.offered_jumps(position))
        return [jump for jump, reason in bars if reason and reason.rule == "no-undo"]

    def _is_spelled_out(self, position: Position, moves: list[Move]) -> bool:
        """A move that is no leap at all would otherwise go unnoticed."""
        jumps = {Escape(move.origin) if isinstance(move, Escape) else move for move in moves}
        return all(
            self._entitling(position) and len(jumps) == 1 if isinstance(jump, Pass) else _ways(position, jump)
            for jump in jumps
        )

    def _referee_agrees(self, position: Position, moves: list[Move]) -> bool:
        """`play` has checks of its own, so it must accept just the moves listed."""
        offered = [jump for origin in position.board for jump in jumping.jumps_from(position, origin)]
        tried: list[Move] = [Pass(), *offered]
        if escape := next((jump for jump in offered if isinstance(jump, Escape)), None):
            tried += [
                Escape(escape.origin, field)
                for field in (escape.origin, *fields(self.rules.radius)[len(moves) % 5 :: 5])
            ]
        listed = set(moves)
        return all(_is_accepted(position, move, self.rules) == (move in listed) for move in tried)


def _leaps(position: Position, origin: Field) -> list[tuple[int, ...]]:
    """Origin, direction, length and landing of each leap that the model offers from there."""
    found: list[tuple[int, ...]] = []
    for way in DIRECTIONS:
        if landing := jumping.landing(position, origin, way):
            length = Field(landing.r - origin.r, landing.q - origin.q, origin.radius).distance - 1
            found.append((origin.r, origin.q, *way, length, landing.r, landing.q))
    return found


def _ways(position: Position, jump: Jump | Escape) -> list[tuple[int, ...]]:
    """The leaps that make this jump. An escape may have several."""
    ends = [(leap, Field(leap[-2], leap[-1], jump.origin.radius)) for leap in _leaps(position, jump.origin)]
    return [leap for leap, end in ends if (end == jump.landing if isinstance(jump, Jump) else end.in_forest)]


def _is_accepted(position: Position, move: Move, rules: Rules) -> bool:
    try:
        moving.play(position, move, rules)
    except IllegalMoveError:
        return False
    return True
