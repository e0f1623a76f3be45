"""The work on one case of a question: the methods take turns, and each notes here what it has found."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import NamedTuple

from malpy.board.field import Field
from malpy.checker.certificate import Closure
from malpy.checker.question import Case
from malpy.model.game import Game
from malpy.model.traits import Trait
from malpy.reach.target import Target, target_of
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.errors import Reason

# A method hands back control often, each time with the work that it has done. Work is counted in states
# looked at, and not in seconds, so that the same call finds the same game on any machine.
Work = Iterator[int]

_WORK_A_TURN = 100  # choosing whose turn it is costs about as much as a state


@dataclass(frozen=True)
class SearchMethod:
    """It is never run on rules that lack one of the traits that it `needs`."""

    run: Callable[["Inquiry"], Work]
    needs: Trait


def method(needs: Trait = Trait.NONE) -> Callable[[Callable[["Inquiry"], Work]], SearchMethod]:
    return lambda run: SearchMethod(run, needs)


class Planned(NamedTuple):
    """A method in a plan. It begins once the others have done `waits` work, and then gets `share` turns."""

    method: SearchMethod
    waits: int = 0
    share: int = 1


@dataclass(frozen=True)
class Proof:
    """The evidence for a no: a certificate's closure, sentences for a player, and the fields that they name.

    One that `serves_all_draws` rests on no colour and no turn.
    """

    closure: Closure | None
    reasons: tuple[Reason, ...]
    highlight: tuple[Field, ...] = ()
    serves_all_draws: bool = False


class Inquiry:
    """No game is shorter than `at_least`, and with `none_exists` there is none at all.

    `proof` makes the evidence for that, if there is any. A game longer than `longest` is of no use. The
    inquiries of one question have the same `shared` proofs.
    """

    def __init__(self, case: Case, plan: Iterable[Planned] = (), *, beside: "Inquiry | None" = None) -> None:
        self.case = case
        self.shared: dict[object, list[Proof]] = beside.shared if beside else defaultdict(list)
        self.budget: Budget = beside.budget if beside else Budget()
        self.game: Game | None = None
        self.at_least = 0
        self.longest = inf
        self.none_exists = False
        self.proof: Callable[[], Proof] | None = None
        self.work_done = 0
        self._running: dict[Work, tuple[float, int]] = {}
        self.add(plan)

    @cached_property
    def target(self) -> Target:
        return target_of(self.case)

    def offer(self, game: Game) -> None:
        if self.game is None or len(game.moves) < len(self.game.moves):
            self.game = game

    def rule_out(self, proof: Callable[[], Proof] | None) -> None:
        if self.game is None:
            self.none_exists, self.proof = True, proof

    def raise_bound(self, moves: int) -> None:
        self.at_least = max(self.at_least, moves)

    @property
    def worth_finding(self) -> float:
        """The most moves that a game may have to be of use."""
        return min(self.longest, len(self.game.moves) - 1 if self.game else inf)

    @property
    def is_decided(self) -> bool:
        return self.none_exists or self.game is not None

    @property
    def is_finished(self) -> bool:
        """Whether it is proved that no game, or no further game, would be of use."""
        return self.none_exists or self.at_least > self.worth_finding

    @property
    def has_given_up(self) -> bool:
        """Whether every method has come to its end, or has run out of memory."""
        return not self._running

    def add(self, plan: Iterable[Planned]) -> None:
        """Those that have already begun lose their lead."""
        self._running = {work: (0, share) for work, (_, share) in self._running.items()}
        for each, waits, share in plan:
            if self.case.rules.has(each.needs):
                self._running[each.run(self)] = waits, share

    def turns(self, is_enough: Callable[[], bool]) -> Work:
        """The method that has done the least work for its share goes next."""
        running = self._running
        while running and not (self.none_exists or is_enough()):
            work, done, game = min(running, key=lambda each: running[each][0]), 0, self.game
            for cost in work:
                done += cost
                if done >= _WORK_A_TURN or self.game is not game or self.none_exists:
                    charged, share = running[work]
                    running[work] = charged + done / share, share
                    break
            else:
                del running[work]
            yield done

    def run(self, work: Work, budget: Budget, until: float = inf) -> None:
        """Until the work or the budget ends, or this inquiry has done that much work in all."""
        self.budget = budget
        with suppress(OutOfBudgetError):
            while self.work_done < until and not budget.is_over and (done := next(work, None)) is not None:
                self.work_done += done
                budget.spend(done)
                budget.report(self.work_done)

    def aside(
        self, case: Case, plan: Iterable[Planned], patience: float = inf
    ) -> Generator[int, None, "Inquiry"]:
        """For a method that has a question of its own. It is given up after so much work."""
        other = Inquiry(case, plan, beside=self)
        for done in other.turns(lambda: other.is_decided or other.work_done >= patience):
            other.work_done += done
            yield done
            other.budget = self.budget
        return other
