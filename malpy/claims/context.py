"""What a running claim is given."""

import copy
import math
from collections.abc import Collection, Iterable
from dataclasses import replace

from malpy.board.tokens import Token
from malpy.claims.outcome import Outcome, Scope, Text
from malpy.deduction.draws import every_draw
from malpy.model.position import Pattern, Seats
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.smt.obligations import Ledger
from malpy.smt.radii import fits_every_radius
from malpy.support.budget import Budget
from malpy.support.messages import message


class Context:
    """The rules in force, the player counts that fit them, the time left, and the solver.

    Put every Z3 question through `solver.prove` or `solver.solve`, so that it is exported and cross-checked.
    """

    def __init__(self, rules: Rules, *, timeout: float = math.inf, keep_scripts: bool = False) -> None:
        self.rules = rules
        self.players = rules.player_counts
        self.seats: Seats | None = None  # the one draw that is meant, if not all are
        self.seconds_for_a_minimum = 30.0  # a game is an answer without it, so that proof gets only so long
        self.budget = Budget(timeout)
        self.solver = Ledger(self.budget, keep_scripts=keep_scripts)
        self.needs: list[str] = []
        self.shown: list[Outcome] = []  # what our helpers have returned to a user's code

    @property
    def seconds_left(self) -> float:
        return self.budget.left

    def with_players(self, players: int) -> "Context":
        """For a part of the claim that is about one count. The time, the solver and the needs are shared."""
        part = copy.copy(self)
        part.players = (players,)
        return part

    def with_seats(self, seats: Seats) -> "Context":
        """Likewise for one draw."""
        part = self.with_players(len(seats))
        part.seats = seats
        return part

    def apart(self, seconds: float = math.inf) -> "Context":
        """For a side question, with half the time left at most. What it needs, the claim does not."""
        other = Context(self.rules, timeout=min(seconds, self.seconds_left / 2))
        other.players, other.seats = self.players, self.seats
        return other

    def seatings(self, named: Collection[Token] = ()) -> list[Seats]:
        """One draw of the leaders for each that the rules, or the `named` colours, could tell apart."""
        draws = every_draw(Pattern(self.rules.layout.bare_board()), self.rules, named)
        return [self.seats] if self.seats else [seats for seats in draws if len(seats) in self.players]

    def check_time(self) -> None:
        """End the claim as `unknown` if its time is up."""
        self.budget.check(0)

    def rely_on(self, *claim_ids: str) -> None:
        """As `needs` in the claim's declaration, for what turns out to be needed only as it runs."""
        self.needs += claim_ids

    def scope(
        self,
        *,
        players: Iterable[int] | None = None,
        every_radius: bool = False,
        depth: int | None = None,
        cases: int | None = None,
        samples: int | None = None,
        note: Text | None = None,
    ) -> Scope:
        """The rules' board and every player count that fits, unless told otherwise.

        `every_radius` is narrowed to this board, with a note, where the rules mean nothing on another.
        """
        counts = self.players if players is None else tuple(sorted(set(players)))
        radius = self.rules.layout.radius
        here = Scope(radius, counts, depth, cases, samples, note, is_drawn=not radius)
        return self.narrowed(replace(here, radius=None, is_drawn=False)) if every_radius else here

    def narrowed(self, scope: Scope) -> Scope:
        is_printed = self.rules.has(Trait.PRINTED)
        if not scope.is_every_radius or (is_printed and fits_every_radius(self.rules)):
            return scope
        radius = self.rules.layout.radius
        reason = "no_radius" if not radius else "listed_fields" if is_printed else "own_clauses"
        note = scope.note or message(f"claims.{reason}")
        return replace(scope, radius=radius, is_drawn=radius is None, note=note)
