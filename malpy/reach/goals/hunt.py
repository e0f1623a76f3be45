"""One hunt for a game, for one seating: which search runs when, within a budget."""

from collections.abc import Callable
from functools import cached_property, reduce
from math import inf

from malpy.checker.invariants import counted
from malpy.model import moving
from malpy.reach.decision import head_start_of
from malpy.reach.goals.cramped import among_cramped
from malpy.reach.goals.fit import Ending, Fit
from malpy.reach.goals.forward_searches import (
    in_beams,
    length_by_length,
    likeliest_first,
    nearest_first,
    with_fewer_colours,
)
from malpy.reach.goals.histories import every_history, random_histories
from malpy.reach.goals.lessons import Lessons
from malpy.reach.goals.loops import any_loop, shortest_loop
from malpy.reach.goals.shut_in import shut_in
from malpy.reach.goals.targets import Aim, Dead
from malpy.reach.pairs.journey import reaching
from malpy.reach.seating import Seating
from malpy.reach.standing import Proof, Search, Standing
from malpy.search.colouring import FaceDownGame
from malpy.smt.circuits import Fact
from malpy.smt.obligations import Ledger
from malpy.smt.positions import SymbolicPosition
from malpy.smt.unrolling import Unrolling
from malpy.support.budget import Budget, Progress
from malpy.support.errors import UndecidedError

# Work is counted in states and not in seconds, so that the same call finds the same game.
_BEFORE_THE_SOLVER = 300_000
_TO_SHORTEN_A_LOOP = 150_000
_A_GLANCE, _A_LOOK, _A_LONG_LOOK = 2_000, 20_000, 100_000


class Hunt:
    """For the seating's pattern and condition, or for what `aim` makes of it; with no aim, for a loop.

    With `longest`, a longer game is of no interest. The `ledger` gets the solver's proofs of length.
    A hunt is `doubtful` if another seating has had no game: the solver then goes first.
    """

    def __init__(
        self,
        seating: Seating,
        aim: Aim | None = Fit,
        *,
        ledger: Ledger | None = None,
        longest: int | None = None,
        lessons: Lessons | None = None,
        doubtful: bool = False,
        progress: Progress | None = None,
    ) -> None:
        self.seating, self.players, self._aim = seating, seating.players, aim
        self._ledger, self._lessons = ledger or Ledger(), lessons or Lessons()
        self._progress = progress
        self.standing = Standing(longest=longest)
        self._wants_shortest = False
        self._measures_length = False
        # The work that each search has done. The least goes next, so one that begins with some waits.
        self._spent: dict[Search, int] = {}
        self._choose_searches(doubtful)

    @cached_property
    def fit(self) -> Fit:
        return (self._aim or Fit)(self.seating)

    def _choose_searches(self, doubtful: bool) -> None:
        standing, spent = self.standing, self._spent
        if self._aim is Fit and self.seating.is_plain:
            spent[self._backwards()] = 0
            spent[self._later(nearest_first)] = head_start_of(self.seating) + _A_LOOK
            return
        fit = self.fit
        if self._aim is None:
            spent |= dict.fromkeys([any_loop(fit, standing), shortest_loop(fit.space, standing)], 0)
        elif self.seating.start:
            spent[likeliest_first(fit, standing)] = 0
            spent[shut_in(fit, standing)] = _A_GLANCE
            spent[with_fewer_colours(fit, standing)] = _A_LOOK
            onward = self._proposals() if fit.candidates else _favoured(self._backwards())
            spent[onward] = _A_LONG_LOOK if fit.needs_win else _A_GLANCE if fit.candidates else _A_LOOK // 2
        else:
            # The endings of `find` have a good guide. For other conditions a game is only tried in passing.
            is_ending = fit.ending is not None or fit.seating.condition is None
            if fit.candidates:
                spent[self._proposals()] = _A_LONG_LOOK if is_ending else 0 if doubtful else _A_GLANCE
            spent[in_beams(fit, standing)] = _A_GLANCE if doubtful else 0
            if fit.heeds_history:
                spent[every_history(fit, standing)] = 0
                spent[random_histories(fit.seating.rules, self.players, standing)] = 0
            else:
                spent[nearest_first(fit, standing)] = 0 if is_ending else _A_LOOK
                if isinstance(fit, Dead):  # the beams go first, since their games are shorter
                    spent[_favoured(among_cramped(fit, standing))] = _A_LONG_LOOK // 2

    def _later(self, search: Callable[[Fit, Standing], Search]) -> Search:
        """Most patterns are settled before this search has its first turn, so it is not set up until then."""
        yield from search(self.fit, self.standing)

    def _backwards(self) -> Search:
        """For a pattern with no condition. Another seating's proof may settle it."""
        shared = self._lessons.shared(self.seating)
        outcome = yield from reaching(self.seating, go_on=lambda: not shared)
        outcome = outcome or next(iter(shared), None)
        if isinstance(outcome, Proof):
            shared += [] if outcome.is_for_one_turn else [outcome]
            self.standing.rule_out(lambda: outcome)
        elif outcome:
            self.standing.offer(outcome)

    def _proposals(self) -> Search:
        from malpy.reach.goals.proposals import Proposals  # only now, since it loads the solver

        yield from _favoured(Proposals(self.fit, self.standing, self._lessons).search())

    @property
    def found(self) -> FaceDownGame | None:
        best, longest = self.standing.best, self.standing.longest
        return best if best and (longest is None or len(best.moves) <= longest) else None

    @property
    def is_ruled_out(self) -> bool:
        longest = self.standing.longest
        return self.standing.none_exists or (longest is not None and self.standing.at_least > longest)

    @property
    def is_over(self) -> bool:
        return self.is_ruled_out or bool(
            self.found and (self.standing.is_shortest or not self._wants_shortest)
        )

    @property
    def has_given_up(self) -> bool:
        """Whether every search has run out of memory."""
        return not self._spent

    def shorten(self, budget: Budget, states: float = inf) -> "Hunt":
        """Go on until the game is proved shortest."""
        self._wants_shortest = True
        return self.run(budget, states)

    def run(self, budget: Budget, states: float = inf) -> "Hunt":
        """Until there is a game or a proof that there is none, or the hunt has looked at that many states."""
        standing, rules = self.standing, self.seating.rules
        standing.budget = budget
        if self._aim is None:
            self._search(lambda: standing.is_shortest, min(states, _TO_SHORTEN_A_LOOP))
        elif self._wants_shortest or standing.longest is not None:
            self._measure_length(states)
        elif self._aim is not Fit and self.fit.ending is Ending.STUCK_BY_BAN:
            # No use searching long for what the solver rules out at once.
            if rules.bans_return and not rules.has_passing:
                self._search(lambda: self.is_over, _BEFORE_THE_SOLVER)
            self._solve(budget.share(1 / 3))
        self._search(lambda: self.is_over, states)
        return self

    def _measure_length(self, states: float) -> None:
        """Searches first, since small games need no more; then the solver, length by length."""
        fit, standing = self.fit, self.standing
        if not self._measures_length:
            self._measures_length = True
            exact = length_by_length if fit.is_guided else nearest_first
            more = [in_beams(fit, standing), exact(fit, standing)] if fit.seating.start else []
            self._spent = dict.fromkeys([*self._spent, *more], 0)
        is_quick = fit.ending is not None
        self._search(
            lambda: self.is_over or (is_quick and bool(standing.best)), min(states, _BEFORE_THE_SOLVER)
        )
        if states == inf and (is_quick or not isinstance(fit, Dead)):
            self._solve(standing.budget.share(1 if is_quick else 1 / 2))

    def _search(self, enough: Callable[[], bool], states: float) -> None:
        spent, standing, budget = self._spent, self.standing, self.standing.budget
        while spent and not (enough() or self.is_ruled_out or standing.states >= states or budget.is_over):
            search = min(spent, key=spent.__getitem__)
            # A turn is several steps long, since choosing whose it is costs as much as one.
            work = 0
            for cost in search:
                work += cost
                if work >= 100 or standing.best:
                    break
            else:
                del spent[search]
            if search in spent:
                spent[search] += work
            standing.states += work
            budget.spend(work)
            if self._progress:
                self._progress(standing.states, None)

    def _solve(self, budget: Budget) -> None:
        # The solver's work is not counted in steps, so a budget of steps alone cannot hold it.
        if self.is_over or budget.is_over or budget.left == inf:
            return
        standing = self.standing
        try:
            with self._ledger.within(budget):
                game_of = self._solver(budget)
                while not self.is_over:
                    if game := game_of(standing.at_least):
                        standing.offer(game)
                    else:
                        standing.at_least += 1
                        standing.by_solver = True
        except UndecidedError:
            pass  # what was proved so far stands

    def _solver(self, budget: Budget) -> Callable[[int], FaceDownGame | None]:
        seating = self.fit.seating
        unrolling = Unrolling(seating.rules, seating.seats, seating.start, self._ledger)
        by_ban = self.fit.ending is Ending.STUCK_BY_BAN

        def has_banned_jump(position: SymbolicPosition) -> Fact:
            return Fact("banned", "The ban alone bars a jump.", position.referee._only_the_ban_bars())

        if by_ban and self.standing.best is None:
            now = SymbolicPosition.unknown(seating.rules, seating.seats)
            is_stuck = Fact("stuck", "It is stuck.", now.words.stuck & counted(now, seating.pattern, None))
            if not self._ledger.example("stuck", [now.is_well_formed, is_stuck, has_banned_jump(now)]):
                self.standing.by_solver = True
                self.standing.rule_out(None)

        def game_of(length: int) -> FaceDownGame | None:
            wanted = unrolling.ending(seating.pattern, seating.condition, length)
            wanted += [has_banned_jump(unrolling.after(length))] if by_ban else []
            if not (found := unrolling.game_with(wanted, length, budget)):
                return None
            end = reduce(moving.after, found[1], found[0])
            wins = moving.winner_in(end, seating.rules) is not None
            return FaceDownGame(tuple(found[0].board.monkeys()), found[1], wins, end.board)

        return game_of


def _favoured(search: Search) -> Search:
    """For one that settles most questions of its kind: charged less, it gets most of the time."""
    return (cost // 4 for cost in search)
