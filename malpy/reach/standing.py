"""What the searches for one seating have learnt so far. They take turns, and all write to it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from malpy.checker.certificate import Closure
from malpy.model.field import Field
from malpy.search.colouring import FaceDownGame
from malpy.support.budget import Budget
from malpy.support.errors import Reason

# A search hands back control often, each time with the work that it has done, in states looked at.
Search = Iterator[int]


@dataclass(frozen=True)
class Proof:
    """The evidence for a no: a certificate's closures, sentences for a player, and the fields they name."""

    closures: tuple[Closure, ...]
    reasons: tuple[Reason, ...]
    highlight: tuple[Field, ...] = ()
    is_for_one_turn: bool = False


@dataclass
class Standing:
    """No game is shorter than `at_least`, and with `none_exists` there is none at all.

    `proof` makes the evidence for that, if there is any. A game longer than `longest` is of no interest.
    """

    best: FaceDownGame | None = None
    at_least: int = 0
    longest: int | None = None
    none_exists: bool = False
    proof: Callable[[], Proof] | None = None
    by_solver: bool = False
    states: int = 0
    budget: Budget = field(default_factory=Budget)

    def offer(self, line: FaceDownGame) -> None:
        if self.best is None or len(line.moves) < len(self.best.moves):
            self.best = line

    def rule_out(self, proof: Callable[[], Proof] | None) -> None:
        if self.best is None:
            self.none_exists, self.proof = True, proof

    def raise_bound(self, moves: int) -> None:
        self.at_least = max(self.at_least, moves)

    @property
    def worth_finding(self) -> float:
        """The most moves that a game may have to be of use."""
        limits = [len(self.best.moves) - 1] if self.best else []
        return min(limits + ([] if self.longest is None else [self.longest]), default=float("inf"))

    @property
    def is_shortest(self) -> bool:
        return self.best is not None and len(self.best.moves) <= self.at_least
