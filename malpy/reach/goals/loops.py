"""Searches for a game in which a position (its coloured board, turn and ban) comes back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import count

from malpy.model.board import Token
from malpy.model.field import Field
from malpy.model.move import Jump, Move
from malpy.reach.goals.fit import Fit
from malpy.reach.goals.forward_searches import MOST_STATES
from malpy.reach.goals.future import Future
from malpy.reach.standing import Search, Standing
from malpy.search.best_first import best_first
from malpy.search.breadth_first import breadth_first
from malpy.search.colouring import FaceDownGame, followed
from malpy.search.loops import loops_through
from malpy.search.orbits import Orbits
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.tree import Tree

_SHORT = 3


class _MovesOfALoop:
    """Jumps and passes, since no escape is ever undone. It counts the states that it makes."""

    def __init__(self, space: StateSpace) -> None:
        self._space, self._made = space, 0

    def following(self, state: Packed) -> list[Packed]:
        space = self._space
        if state >= space.won:
            return []
        found = space.jumps(state) or [s for s in space.successors(state) if s == space.without_ban(state)]
        self._made += len(found)
        return found

    def cycles(self, home: Packed, longest: int, *, every: bool) -> Iterator[Path]:
        space = self._space
        if space.ban(home) is None and space.rules.bans_return and not space.rules.has_passing:
            return iter(())  # only an escape would lift the ban again
        taken, last_moves = home & space.everything, 0
        if isinstance(ban := space.ban(home), Jump):  # it names the last jump, and so the board before it
            taken, last_moves = taken ^ space.shape.pack([ban.origin, ban.landing]), 1

        def moves_needed(state: Packed) -> int:
            """A jump fills one field."""
            return (taken & ~state).bit_count() + last_moves

        return loops_through(home, self.following, longest, every=every, moves_needed=moves_needed)

    def work(self) -> int:
        """Since this was last asked."""
        made, self._made = self._made, 0
        return 2 + made // 2


def any_loop(fit: Fit, standing: Standing) -> Search:
    """Tries each state for a short loop, deepest first. Once all are met, it looks for a long one."""
    space, moves = fit.space, _MovesOfALoop(fit.space)
    tree: Tree[Packed] = Tree()
    for _, state in best_first(space.set_ups(), space.successors, lambda _, depth: -depth, tree):
        for cycle in moves.cycles(state, _SHORT, every=False):
            standing.offer(_repeated(space, tree.path_to(state), cycle))
            return
        if len(tree) > MOST_STATES:
            return
        yield moves.work()
    if cycle := _some_cycle(moves, tree):
        standing.offer(_repeated(space, tree.path_to(cycle[0]), cycle))
    else:
        standing.rule_out(Future(fit, tree).proof)


def _some_cycle(moves: _MovesOfALoop, tree: Tree[Packed]) -> Path:
    """A path back to its own first state, among the states of a search that has ended; empty if none."""
    try:
        TopologicalSorter({state: moves.following(state) for state in tree.states()}).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _repeated(space: StateSpace, way_in: Path, round_trip: Path) -> FaceDownGame:
    """Go round the cycle until the colours and the turn are back too."""
    line = FaceDownGame.along(space, way_in)
    cycle = space.moves(round_trip)
    moves = cycle
    while len(moves) % len(space.seats) or not (colours := _unchanged_by(space, way_in[-1], moves)):
        moves += cycle
    return replace(line, moves=line.moves + moves, colours=colours)


def shortest_loop(space: StateSpace, standing: Standing) -> Search:
    """Every way in, followed by every cycle of a whole number of turns round the table, shortest first."""
    players, moves = len(space.seats), _MovesOfALoop(space)
    tree = Tree(Orbits(space).least)
    reached = breadth_first(space.set_ups(), space.successors, tree)
    layers: defaultdict[int, list[Packed]] = defaultdict(list)
    for total in count(players):
        standing.raise_bound(total)
        while total - players + 1 not in layers and (found := next(reached, None)):
            layers[found[0]].append(found[1])
            if len(tree) > MOST_STATES:
                return
            yield 5
        for entry in range(total % players, total - players + 1, players):
            for state in layers.get(entry, ()):
                for cycle in moves.cycles(state, total - entry, every=True):
                    is_new = len(cycle) > total - entry
                    if is_new and (colours := _unchanged_by(space, state, space.moves(cycle))):
                        game = FaceDownGame.along(space, tree.path_to(state) + cycle[1:])
                        standing.offer(replace(game, colours=colours))
                        return
                    yield 10
                yield moves.work()
        yield 1


def _unchanged_by(space: StateSpace, state: Packed, cycle: tuple[Move, ...]) -> Mapping[Field, Token] | None:
    """Colours for the monkeys such that those which change places in the cycle are alike."""
    came_from, _ = followed(tuple(space.shape.unpack(space.monkeys(state))), cycle)
    groups = []
    while came_from:
        field, group = next(iter(came_from)), []
        while field in came_from:
            group.append(field)
            field = came_from.pop(field)
        groups.append(group)
    groups.sort(key=len, reverse=True)
    room = dict.fromkeys(space.colours, space.rules.troop(len(space.seats)))
    return _shared(space, groups, room)


def _shared(
    space: StateSpace, groups: list[list[Field]], room: dict[Token, int]
) -> dict[Field, Token] | None:
    """A colour for each group, within the troops, that leaves every player a monkey."""
    troop = space.rules.troop(len(space.seats))
    if sum(room[colour] == troop for colour in space.seats) > len(groups):
        return None
    if not groups:
        return {}
    # Colours with the same room are interchangeable. The emptiest goes first, so that all get some.
    emptiest_first = sorted(room, key=room.__getitem__, reverse=True)
    for colour in {(room[c], c in space.seats): c for c in emptiest_first}.values():
        left = room[colour] - len(groups[0])
        if left >= 0 and (rest := _shared(space, groups[1:], room | {colour: left})) is not None:
            return rest | dict.fromkeys(groups[0], colour)
    return None
