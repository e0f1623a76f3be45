"""The work on one case of a question: the methods take turns, and each notes here what it has found."""

from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, wraps
from math import inf
from typing import Any, NamedTuple

from malpy.board.field import Field
from malpy.checker.certificate import Closure
from malpy.checker.question import Case
from malpy.model.game import Game
from malpy.model.traits import Trait
from malpy.reach.target import DeadRound, Target
from malpy.search.states import Packed, StateSpace
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.errors import Reason

# A method hands back control often, each time with the work that it has done. Work is counted in states
# looked at, and not in seconds, so that the same call finds the same game on any machine.
Work = Iterator[int]

_WORK_A_TURN = 100  # choosing whose turn it is costs about as much as a state
_CASES_TREATED_ALIKE = 10  # where the seats matter there are hundreds, and each later one gets less


def needs(traits: Trait) -> Callable[[Callable[..., Work]], Callable[..., Work]]:
    """The method does nothing under rules that lack one of these traits."""

    def guard(method: Callable[..., Work]) -> Callable[..., Work]:
        @wraps(method)
        def guarded(inquiry: "Inquiry", **options: Any) -> Work:
            return method(inquiry, **options) if inquiry.case.rules.has(traits) else iter(())

        return guarded

    return guard


class Planned(NamedTuple):
    """A method in a plan. It begins once the others have done `waits` work, and then gets `share` turns."""

    method: Callable[["Inquiry"], Work]
    waits: int = 0
    share: float = 1


PlanFor = Callable[[Case], Iterable[Planned]]


class Proof(NamedTuple):
    """The evidence for a no: a certificate's closure, sentences for a player, and the fields that they name.

    One that `serves_all_draws` rests on no colour and no turn.
    """

    closure: Closure | None
    reasons: tuple[Reason, ...]
    highlight: tuple[Field, ...] = ()
    serves_all_draws: bool = False


def closure_entry(space: StateSpace, state: Packed, word: str, lasts: Collection[str]) -> str:
    """A board as a certificate lists it, with these last moves under that word."""
    turn = f" turn={space.turn(state)}" if space.keeps_turn else ""
    return space.text(state) + turn + (f" {word}={','.join(sorted(lasts))}" if lasts else "")


class Inquiry:
    """No game is shorter than `at_least`, and with `none_exists` there is none at all.

    `proof` makes the evidence for that, if there is any. A game longer than `longest` is of no use. An
    inquiry has the `shared` proofs of the one that it is opened `beside`.
    """

    def __init__(self, case: Case, plan: Iterable[Planned], beside: "Inquiry | None" = None) -> None:
        self.case = case
        self.shared: dict[object, list[Proof]] = beside.shared if beside else defaultdict(list)
        self.budget: Budget = beside.budget if beside else Budget()
        self.game: Game | None = None
        self.at_least, self.longest, self.none_exists = 0, inf, False
        self.proof: Callable[[], Proof] | None = None
        self.work_done = 0
        # Each method that has not ended, with the work that it is charged for and its share.
        self.running: dict[Work, tuple[float, float]] = {}
        self.add(plan)

    @cached_property
    def target(self) -> Target:
        return DeadRound(self.case) if self.case.goal == "dead" else Target(self.case)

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
    def is_finished(self) -> bool:
        """Whether it is proved that no game, or no further game, would be of use."""
        return self.none_exists or self.at_least > self.worth_finding

    def add(self, plan: Iterable[Planned]) -> None:
        """The waits count from now, so the methods that are running are charged nothing so far."""
        self.running = {work: (0, share) for work, (_, share) in self.running.items()}
        self.running |= {method(self): (waits, share) for method, waits, share in plan}

    def turns(self) -> Work:
        """Until a better game is found, or none can be. The method that is charged the least goes next."""
        running, game = self.running, self.game
        while running and self.game is game and not self.is_finished:
            work, done = min(running, key=lambda each: running[each][0]), 0
            for cost in work:
                done += cost
                if done >= _WORK_A_TURN or self.game is not game or self.none_exists:
                    charged, share = running[work]
                    running[work] = charged + done / share, share
                    break
            else:
                del running[work]
            yield done

    def run(self, work: Work, budget: Budget, most: float = inf) -> None:
        """Until the work or the budget ends, or that much has been done."""
        self.budget, until = budget, self.work_done + most
        with suppress(OutOfBudgetError):
            while self.work_done < until and not budget.is_over and (done := next(work, None)) is not None:
                self.work_done += done
                budget.spend(done)
                budget.report(self.work_done)

    def aside(self, case: Case, plan_for: PlanFor, patience: float = inf) -> Generator[int, None, "Inquiry"]:
        """For a method that has a question of its own. It is given up after so much work."""
        other = Inquiry(case, plan_for(case), self)
        for done in other.turns():
            yield done
            other.budget, patience = self.budget, patience - done
            if patience <= 0:
                break
        return other


def take_turns(still_open: Callable[[], list[Inquiry]], budget: Budget, work: int) -> None:
    """Each open inquiry gets that much work in turn, so that a hard case cannot hide an easy one."""
    while not budget.is_over and (inquiries := [each for each in still_open() if each.running]):
        for number, inquiry in enumerate(inquiries):
            game = inquiry.game
            inquiry.run(inquiry.turns(), budget, work / max(1, number - _CASES_TREATED_ALIKE))
            if inquiry.game is not game:
                break
