"""Looks for a game in which a position comes back, with its colours, its turn and its ban."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import count

from malpy.model import moving
from malpy.model.board import Token
from malpy.model.field import Field
from malpy.model.move import Move
from malpy.model.round import occurrence
from malpy.model.traits import Trait
from malpy.reach.future import MOST_STATES, Future
from malpy.reach.games import followed, game_of
from malpy.reach.inquiry import Inquiry, Work, method
from malpy.records.game import Game
from malpy.search.best_first import best_first
from malpy.search.breadth_first import breadth_first
from malpy.search.loops import loops_through
from malpy.search.orbits import Orbits
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.tree import Tree

_SHORT = 3


class _MovesOfALoop:
    """Those that keep every monkey, since none comes back. It counts the states that it makes."""

    def __init__(self, space: StateSpace) -> None:
        self._space, self._made = space, 0
        self._has_only_jumps = space.rules.has(Trait.NO_CHAINS | Trait.GREYS_STAY)

    def following(self, state: Packed) -> list[Packed]:
        space, monkeys = self._space, self._space.monkeys(state).bit_count()
        found = (self._has_only_jumps and state < space.won and space.jumps(state)) or [
            each for each in space.successors(state) if space.monkeys(each).bit_count() == monkeys
        ]
        self._made += len(found)
        return found

    def cycles(self, home: Packed, longest: int, *, every: bool) -> Iterator[Path]:
        space, rules = self._space, self._space.rules
        origin, landing = space.last_ends(home)
        reads_last = rules.reads("last_origin", "last_landing")
        if reads_last and not origin | landing and rules.has(Trait.GREYS_STAY) and not rules.has_passing:
            return iter(())  # only an escape would leave no last jump again
        taken, last_moves = home & space.everything, 0
        if origin and landing and self._has_only_jumps:  # the last jump tells the board before it
            taken, last_moves = taken ^ origin ^ landing, 1

        def moves_needed(state: Packed) -> int:
            """A move fills one field."""
            return (taken & ~state).bit_count() + last_moves

        return loops_through(home, self.following, longest, every=every, moves_needed=moves_needed)

    def work(self) -> int:
        """Since this was last asked."""
        made, self._made = self._made, 0
        return 2 + made // 2


@method()
def any_loop(inquiry: Inquiry) -> Work:
    """Tries each state for a short loop, deepest first. Once all are met, it looks for a long one."""
    space, moves = inquiry.target.space, _MovesOfALoop(inquiry.target.space)
    tree: Tree[Packed] = Tree()
    for _, state in best_first(space.set_ups(), space.successors, lambda _, depth: -depth, tree):
        for cycle in moves.cycles(state, _SHORT * (len(space.seats) if space.keeps_turn else 1), every=False):
            inquiry.offer(_round_and_round(inquiry, tree.path_to(state), cycle))
            return
        if len(tree) > MOST_STATES:
            return
        yield moves.work()
    if cycle := _some_cycle(moves, tree):
        inquiry.offer(_round_and_round(inquiry, tree.path_to(cycle[0]), cycle))
    else:
        inquiry.rule_out(Future(inquiry.target, tree).proof)


def _some_cycle(moves: _MovesOfALoop, tree: Tree[Packed]) -> Path:
    """A path back to its own first state, among the states of a search that has ended; empty if none."""
    try:
        TopologicalSorter({state: moves.following(state) for state in tree.states()}).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _round_and_round(inquiry: Inquiry, way_in: Path, round_trip: Path) -> Game:
    """Go round the cycle until the colours and the turn are back too."""
    space = inquiry.target.space
    moves = cycle = space.moves(round_trip)
    while len(moves) % len(space.seats) or (colours := _unchanged_by(space, way_in[-1], moves)) is None:
        moves += cycle
    return _game(inquiry, way_in, moves, colours)


def _game(inquiry: Inquiry, way_in: Path, cycle: tuple[Move, ...], colours: Mapping[Field, Token]) -> Game:
    """It ends with the first position that comes back."""
    space = inquiry.target.space
    lead_in = game_of(inquiry.case, space.board(way_in[0]), space.moves(way_in), colours)
    position, moves = lead_in.end, list(lead_in.moves)
    seen = {occurrence(each, space.rules) for each in lead_in.positions()[:-1]}
    for move in cycle:
        if (here := occurrence(position, space.rules)) in seen:
            break
        seen.add(here)
        position = moving.after(position, move)
        moves.append(move)
    return Game(space.rules, lead_in.start, tuple(moves))


@method()
def shortest_loop(inquiry: Inquiry) -> Work:
    """Every way in, followed by every cycle of a whole number of turns round the table, shortest first."""
    space = inquiry.target.space
    players, moves, tree = len(space.seats), _MovesOfALoop(space), Tree(Orbits(space).least)
    reached = breadth_first(space.set_ups(), space.successors, tree)
    layers: defaultdict[int, list[Packed]] = defaultdict(list)
    for total in count(players):
        inquiry.raise_bound(total)
        while total - players + 1 not in layers and (found := next(reached, None)):
            layers[found[0]].append(found[1])
            if len(tree) > MOST_STATES:
                return
            yield 5
        for entry in range(total % players, total - players + 1, players):
            for state in layers.get(entry, ()):
                for cycle in moves.cycles(state, total - entry, every=True):
                    made = space.moves(cycle) if len(cycle) > total - entry else None
                    if made and (colours := _unchanged_by(space, state, made)) is not None:
                        inquiry.offer(_game(inquiry, tree.path_to(state), made, colours))
                        return
                    yield 10
                yield moves.work()
        yield 1


def _unchanged_by(space: StateSpace, state: Packed, cycle: tuple[Move, ...]) -> Mapping[Field, Token] | None:
    """Colours for the monkeys such that those which change places in the cycle are alike."""
    if space.is_coloured:
        return space.board(state)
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
