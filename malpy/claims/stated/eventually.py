"""`eventually`: every round meets the condition sooner or later.

It fails if play can keep out of the condition from the set-up on, until the round ends or a position recurs.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import chain, cycle
from random import Random

from malpy.claims.context import Context
from malpy.claims.outcome import Outcome, exhausted, proved, refuted, unknown
from malpy.claims.reaching import HINTS, LISTER, any_loop
from malpy.claims.stated.rounds import MOST_STATES, Rounds
from malpy.conditions.condition import Condition
from malpy.model.evaluation import holds
from malpy.model.game import Game
from malpy.model.position import Position
from malpy.model.round import State
from malpy.reach.games import up_to_a_repeat
from malpy.search.playouts import random_set_up
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.tree import Tree, best_first
from malpy.smt.circuits import Fact
from malpy.smt.positions import SymbolicPosition
from malpy.smt.unrolling import Unrolling
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

_RANDOM_SET_UPS = 200
_STATES_BEFORE_THE_SOLVER = 30_000
_MOVES_UNROLLED, _SECONDS_TO_UNROLL = 8, 10.0


def is_met_eventually(
    context: Context, condition: Condition, admits: Callable[[Position], object] = lambda _: True
) -> Outcome:
    """Only the set-ups that it `admits` count."""
    rules, cases, open_counts, is_listed = context.rules, 0, set(), True
    for seats in context.seatings(condition.colours):
        play, rounds = Unrolling(rules, seats, None, context.solver), Rounds(context, seats, condition)
        if not (first := play.game_with([_unmet(play.after(0), condition)], 0, context.budget)):
            is_listed = False
            continue
        game = any_loop(context, seats)  # it keeps out of most conditions
        if game and admits(game.start) and not any(holds(condition, p, rules) for p in game.positions()):
            return refuted(game, detail=message("stated.loops_unmet"))
        # Every set-up comes in the end, but on a large board the first thousands are all much alike.
        chance, space = Random(0), rounds.space
        varied = (random_set_up(rules, len(seats), chance, seats).position for _ in range(_RANDOM_SET_UPS))
        starts = chain(map(space.state_of, chain([first[0]], varied)), rounds.set_ups())
        for listed, game in enumerate(_avoiding(rounds, (s for s in starts if admits(space.position(s))))):
            if game:
                is_over = game.match.state is not State.PLAYING
                return refuted(game, detail=message("stated.ends_unmet" if is_over else "stated.loops_unmet"))
            if listed == _STATES_BEFORE_THE_SOLVER and _is_met_soon(context, condition, play):
                is_listed = False
                break
            if listed > MOST_STATES:
                open_counts.add(len(seats))
                break
        else:
            cases += listed
    if open_counts:
        return unknown(message("stated.too_many_states", counts=tuple(sorted(open_counts))))
    context.rely_on(*[LISTER] * bool(cases), HINTS)
    return exhausted(context.scope(cases=cases)) if is_listed else proved()


def _unmet(position: SymbolicPosition, condition: Condition) -> Fact:
    says = f"`{position.name}` fails {condition}"
    return Fact(f"{position.name}_is_unmet", says, ~position.meets(condition))


def _is_met_soon(context: Context, condition: Condition, play: Unrolling) -> bool:
    """Whether it is proved that no play keeps out of the condition for more than a few moves, or ends so."""
    budget, unmet = context.budget.at_most(_SECONDS_TO_UNROLL), []
    with suppress(UndecidedError):
        for moves in range(_MOVES_UNROLLED + 1):
            now = play.after(moves)
            unmet.append(_unmet(now, condition))
            if not play.game_with(unmet, moves, budget):
                return True
            is_over = Fact("it_is_over", "The round is won or stuck.", now.words.won() | now.words.stuck)
            if play.game_with([*unmet, is_over], moves, budget):
                return False
    return False


def _avoiding(rounds: Rounds, starts: Iterable[Packed]) -> Iterator[Game | None]:
    """One item for each state that is looked at, until one is a game that never meets the condition."""
    space, tree = rounds.space, Tree[Packed]()
    unmet: dict[Packed, list[Packed]] = {}  # each with the states after it

    def rank(root: Packed, state: Packed, _: int) -> tuple[int, int]:
        """Keeping the monkeys on the board, and near the set-up, closes a loop soonest."""
        return -space.monkeys(state).bit_count(), space.without_ban(state ^ root).bit_count()

    def looping() -> Game | None:
        try:
            TopologicalSorter(unmet).prepare()
        except CycleError as error:
            loop = error.args[1][::-1]
            return _played(space, tree.path_to(loop[0]), loop)
        return None

    for root in starts:
        for _, state in best_first([root], lambda each: unmet.get(each, ()), partial(rank, root), tree):
            if not rounds.meets(state) and not unmet.setdefault(state, rounds.following(state)):
                yield _played(space, tree.path_to(state), [])
            has_doubled = len(tree).bit_count() == 1
            yield looping() if has_doubled else None
    yield looping()


def _played(space: StateSpace, path: Path, loop: Path) -> Game:
    """Along the path, and then round the loop until the turn has come round too."""
    moves = chain(space.moves(path), cycle(space.moves(loop)))
    return up_to_a_repeat(space.rules, space.position(path[0]), moves)
