"""One hunt for a game: which search runs when, within a budget."""

import re
import time
from collections.abc import Callable
from math import inf

from malpy.model.rules import Rules
from malpy.reach.goals.endings import from_the_end
from malpy.reach.goals.forward_searches import Search, Standing, Target, exhaustively, greedily
from malpy.reach.goals.histories import every_history, random_histories
from malpy.reach.goals.loops import any_loop, shortest_loop
from malpy.search.colouring import FaceDownGame
from malpy.search.states import StateSpace
from malpy.smt.bounded import Ending
from malpy.smt.obligations import Ledger
from malpy.support.budget import Budget
from malpy.support.budget import Progress as Progress  # SHIM
from malpy.support.errors import UndecidedError

Aim = Callable[[StateSpace], Target] | None

# Counted in states and not in seconds, so that the same call finds the same game.
_BEFORE_THE_SOLVER = 300_000
_TO_SHORTEN_A_LOOP = 150_000
_HEAD_START = 100_000  # of each search from the set-ups, whose games are shorter


class Hunt:
    """For a target, or with None for a loop. With `longest`, a longer game is of no interest."""

    def __init__(
        self,
        aim: Aim,
        rules: Rules,
        players: int,
        ledger: Ledger,
        *,
        longest: int | None = None,
    ) -> None:
        self.rules, self.players, self.ledger = rules, players, ledger
        self.longest = longest
        self._wants_shortest = False
        self.standing = standing = Standing()
        space = StateSpace.of_set_ups(rules, players)
        self.target = target = aim(space) if aim else None
        if target and target.heeds_history:
            histories = [every_history(rules, players, standing), random_histories(rules, players, standing)]
            searches = [greedily(space, target, standing), *histories]
        elif target:
            searches = [greedily(space, target, standing), exhaustively(space, target, standing)]
        else:
            searches = [any_loop(space, standing), shortest_loop(space, standing)]
        self._spent: dict[Search, int] = dict.fromkeys(searches, 0)
        if target and target.cramped:
            self._spent[from_the_end(space, target, standing)] = _HEAD_START

    @property
    def found(self) -> FaceDownGame | None:
        best = self.standing.best
        return best if best and (self.longest is None or len(best.moves) <= self.longest) else None

    @property
    def is_ruled_out(self) -> bool:
        return self.standing.none_exists or (
            self.longest is not None and self.standing.at_least > self.longest
        )

    def _is_over(self) -> bool:
        return self.is_ruled_out or bool(
            self.found and (self.standing.is_shortest or not self._wants_shortest)
        )

    def shorten(self, budget: Budget | float) -> "Hunt":
        """Go on until the game is proved shortest."""
        self._wants_shortest = True
        return self.run(budget)

    def run(self, budget: Budget | float) -> "Hunt":
        """Until there is a game, or a proof that there is none."""
        if not isinstance(budget, Budget):  # SHIM
            budget = Budget(budget - time.monotonic())
        standing, ending = self.standing, self.target and self.target.ending
        if not self.target:
            self._search(budget, lambda: standing.is_shortest, _TO_SHORTEN_A_LOOP)
        if ending is Ending.STUCK_BY_BAN and (not self.rules.bans_return or self.rules.has_passing):
            self._solve(ending, budget)  # no use searching for what the solver rules out at once
        if ending:
            self._search(budget, lambda: standing.best is not None, _BEFORE_THE_SOLVER)
            # The solver can never show that there is no game of any length, so it must leave time for that.
            share = 1 if standing.best or self.longest is not None else 1 / 3
            self._solve(ending, budget.share(share))
        self._search(budget, self._is_over)
        return self

    def _search(self, budget: Budget, enough: Callable[[], bool], states: float = inf) -> None:
        spent, standing = self._spent, self.standing
        while spent and not (enough() or self.is_ruled_out):
            if standing.states >= states or budget.is_over:
                return
            search = min(spent, key=spent.__getitem__)
            if (cost := next(search, None)) is None:
                del spent[search]
                continue
            spent[search] += cost
            standing.states += cost
            budget.spend(cost)
            budget.report(standing.states)

    def _solve(self, ending: Ending, budget: Budget) -> None:
        # The solver's work is not counted in steps, so a budget of steps alone cannot hold it.
        if self._is_over() or budget.is_over or budget.left == inf:
            return
        from malpy.smt.bounded_search import BoundedSearch

        standing, solver = self.standing, BoundedSearch(self.rules, self.players, ending, self.ledger)
        own_deadline, self.ledger.deadline = self.ledger.deadline, time.monotonic() + budget.left
        try:
            if standing.best is None and solver.is_ruled_out():
                standing.none_exists = standing.by_solver = True
            while not self._is_over():
                if solution := solver.game_of(standing.at_least):
                    standing.offer(FaceDownGame(solution.set_up, solution.moves, ending is Ending.WON))
                else:
                    standing.at_least += 1
                    standing.by_solver = True
        except UndecidedError as error:
            # What was proved so far stands. Z3 takes Ctrl-C for itself, and only says that it gave up.
            if not budget.is_over and re.search("interrupt|cancel", str(error)):
                raise KeyboardInterrupt from None
        finally:
            self.ledger.deadline = own_deadline
