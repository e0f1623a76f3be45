"""`eventually`: every round meets the condition sooner or later.

It fails if play can keep out of the condition from the set-up on, until the round ends or a position recurs.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain, cycle

from malpy.checker.question import Question, anywhere
from malpy.claims.context import Context
from malpy.claims.outcome import Outcome, exhausted, proved, refuted, unknown
from malpy.claims.reaching import HINTS, LISTER
from malpy.claims.stated.unmet import MOST_STATES, Rounds, UnmetGraph, all_seatings
from malpy.conditions.condition import Condition
from malpy.model.evaluation import holds
from malpy.model.game import Game
from malpy.model.move import Move
from malpy.model.position import Position, Seats
from malpy.model.round import State, occurrence
from malpy.reach.asking import answer
from malpy.search.best_first import best_first
from malpy.search.playouts import Trail, random_set_up, set_ups
from malpy.search.states import Packed, Path
from malpy.search.tree import Tree
from malpy.smt.circuits import Fact
from malpy.smt.positions import SymbolicPosition
from malpy.smt.unrolling import Unrolling
from malpy.support.errors import UndecidedError
from malpy.support.messages import message
from malpy.support.work_units import seeded

_SECONDS_FOR_A_LOOP = 3.0
_RANDOM_SET_UPS = 200
_STATES_BEFORE_THE_SOLVER = 30_000
_MOVES_UNROLLED, _SECONDS_TO_UNROLL = 8, 10.0

Admits = Callable[[Position], object]


def is_met_eventually(context: Context, condition: Condition, admits: Admits = lambda _: True) -> Outcome:
    """Only the set-ups that it `admits` count."""
    cases, open_counts, is_listed = 0, set(), True
    for seats in all_seatings(context, condition):
        if (first := _unmet_set_up(context, condition, seats)) is None:
            is_listed = False
            continue
        if game := _any_loop_unmet(context, condition, seats, admits):
            return refuted(
                game, scope=context.scope(players=[len(seats)]), detail=message("stated.loops_unmet")
            )
        search = _Avoidance(context, condition, first, _STATES_BEFORE_THE_SOLVER, admits)
        if not (trail := search.run()) and search.is_cut_off:
            if _is_met_soon(context, condition, seats):
                is_listed = False
                continue
            search = _Avoidance(context, condition, first, MOST_STATES, admits)
            trail = search.run()
        if trail:
            game, ended = trail.game(), trail.round.state is not State.PLAYING
            detail = message("stated.ends_unmet" if ended else "stated.loops_unmet")
            return refuted(game, scope=context.scope(players=[game.players]), detail=detail)
        cases += len(search.tree)
        if search.is_cut_off:
            open_counts.add(len(seats))
    if open_counts:
        return unknown(message("stated.too_many_states", counts=tuple(sorted(open_counts))))
    context.rely_on(*[LISTER] * bool(cases), HINTS)
    return exhausted(context.scope(cases=cases)) if is_listed else proved(context.scope())


def _any_loop_unmet(context: Context, condition: Condition, seats: Seats, admits: Admits) -> Game | None:
    """A short loop from a set-up is quickly found, and it keeps out of most conditions."""
    question = Question(context.rules, anywhere(context.rules).seated(seats), goal="loop")
    game = answer(question, context.budget.at_most(_SECONDS_FOR_A_LOOP)).game
    is_unmet = game and not any(holds(condition, position, context.rules) for position in game.positions())
    return game if game and is_unmet and admits(game.start) else None


def _unmet(position: SymbolicPosition, condition: Condition) -> Fact:
    return Fact(
        f"{position.name}_is_unmet", f"`{position.name}` fails {condition}", ~position.meets(condition)
    )


def _unmet_set_up(context: Context, condition: Condition, seats: Seats) -> Position | None:
    play = Unrolling(context.rules, seats, None, context.solver)
    found = play.game_with([_unmet(play.after(0), condition)], 0, context.budget)
    return found[0] if found else None


def _is_met_soon(context: Context, condition: Condition, seats: Seats) -> bool:
    """Whether it is proved that no play keeps out of the condition for more than a few moves, or ends so."""
    play, unmet = Unrolling(context.rules, seats, None, context.solver), []
    with suppress(UndecidedError):
        budget = context.budget.at_most(_SECONDS_TO_UNROLL)
        for moves in range(_MOVES_UNROLLED + 1):
            now = play.after(moves)
            unmet.append(_unmet(now, condition))
            if not play.game_with(unmet, moves, budget):
                return True
            is_over = Fact("it_is_over", "The round is won or stuck.", now.words.won() | now.words.stuck)
            if play.game_with([*unmet, is_over], moves, budget):
                return False
    return False


class _Avoidance:
    """Looks for play that never meets the condition."""

    def __init__(
        self, context: Context, condition: Condition, first: Position, limit: int, admits: Admits
    ) -> None:
        self.context, self.first, self.limit, self.admits = context, first, limit, admits
        self.rounds = Rounds(first, context.rules, condition)
        self.tree: Tree[Packed] = Tree()
        self.graph = UnmetGraph()
        self._next_look = 64

    @property
    def is_cut_off(self) -> bool:
        return len(self.tree) > self.limit

    def run(self) -> Trail | None:
        """None if there is no such play, or if the search is cut off."""
        rules, seats = self.context.rules, self.first.seats
        chance = seeded(0, *seats)
        # Every set-up comes in the end, but on a large board the first thousands are all much alike.
        varied = (random_set_up(rules, len(seats), chance, seats) for _ in range(_RANDOM_SET_UPS))
        others = (trail.position for trail in chain(varied, set_ups(rules, len(seats), seats)))
        for start in filter(self.admits, chain([self.first], others)):
            if trail := self._search_from(self.rounds.state_of(start)):
                return trail
            if self.is_cut_off:
                break
        return self._looping()

    def _search_from(self, root: Packed) -> Trail | None:
        def strayed(state: Packed, _: int) -> int:
            """Keeping near the set-up closes a loop soonest."""
            return self.rounds.space.without_ban(state ^ root).bit_count()

        for _, state in best_first([root], self._following, strayed, self.tree):
            self.context.check_time()
            if not self.rounds.meets(state):
                self.graph.following[state] = self.rounds.following(state)
                if not self.graph.following[state]:
                    return self._played(self.tree.path_to(state), [])
            if len(self.graph.following) > self._next_look:
                self._next_look *= 2
                if trail := self._looping():
                    return trail
            if self.is_cut_off:
                break
        return None

    def _following(self, state: Packed) -> list[Packed]:
        return self.graph.following.get(state, [])

    def _looping(self) -> Trail | None:
        loop = self.graph.loop()
        return self._played(self.tree.path_to(loop[0]), loop) if loop else None

    def _played(self, path: Path, loop: Path) -> Trail:
        """Along the path, and then round the loop until the turn has come round too."""
        space, rules = self.rounds.space, self.context.rules
        moves: Iterable[Move] = chain(space.moves(path), cycle(space.moves(loop)))
        trail, seen = Trail.of(rules, space.position(path[0])), set()
        for move in moves:
            if (here := occurrence(trail.position, rules)) in seen:
                break
            seen.add(here)
            trail = trail.play(move)
        return trail
