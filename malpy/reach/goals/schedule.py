"""One hunt for a game: which search runs when, within a deadline."""

import re
import time
from collections.abc import Callable
from math import inf

from malpy.model.rules import Rules
from malpy.reach.goals.endings import from_the_end
from malpy.reach.goals.forward_searches import Search, Standing, Target, exhaustively, greedily
from malpy.reach.goals.loops import any_loop, shortest_loop
from malpy.search.colouring import FaceDownGame
from malpy.search.states import StateSpace
from malpy.smt.bounded import Ending
from malpy.smt.obligations import Ledger
from malpy.support.errors import UndecidedError

Progress = Callable[[int, int | None], None]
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
        progress: Progress | None = None,
    ) -> None:
        self.rules, self.players, self.ledger = rules, players, ledger
        self.longest, self.progress = longest, progress
        self._wants_shortest = False
        self.standing = standing = Standing()
        space = StateSpace.of_set_ups(rules, players)
        self.target = target = aim(space) if aim else None
        if target:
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

    def shorten(self, deadline: float) -> "Hunt":
        """Go on until the game is proved shortest."""
        self._wants_shortest = True
        return self.run(deadline)

    def run(self, deadline: float) -> "Hunt":
        """Until there is a game, or a proof that there is none."""
        standing, ending = self.standing, self.target and self.target.ending
        if not self.target:
            self._search(deadline, lambda: standing.is_shortest, _TO_SHORTEN_A_LOOP)
        if ending is Ending.STUCK_BY_BAN and (self.rules.undo_ban == "off" or self.rules.stuck == "pass"):
            self._solve(ending, deadline)  # no use searching for what the solver rules out at once
        if ending:
            self._search(deadline, lambda: standing.best is not None, _BEFORE_THE_SOLVER)
            # The solver can never show that there is no game of any length, so it must leave time for that.
            share = 1 if standing.best or self.longest is not None else 1 / 3
            self._solve(ending, time.monotonic() + (deadline - time.monotonic()) * share)
        self._search(deadline, self._is_over)
        return self

    def _search(self, deadline: float, enough: Callable[[], bool], states: float = inf) -> None:
        spent, standing = self._spent, self.standing
        while spent and not (enough() or self.is_ruled_out):
            if standing.states >= states or time.monotonic() >= deadline:
                return
            search = min(spent, key=spent.__getitem__)
            if (cost := next(search, None)) is None:
                del spent[search]
                continue
            spent[search] += cost
            standing.states += cost
            if self.progress:
                self.progress(standing.states, None)

    def _solve(self, ending: Ending, deadline: float) -> None:
        if self._is_over() or time.monotonic() >= deadline:
            return
        from malpy.smt.bounded_search import BoundedSearch

        standing, solver = self.standing, BoundedSearch(self.rules, self.players, ending, self.ledger)
        own_deadline, self.ledger.deadline = self.ledger.deadline, deadline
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
            if time.monotonic() < deadline and re.search("interrupt|cancel", str(error)):
                raise KeyboardInterrupt from None
        finally:
            self.ledger.deadline = own_deadline
