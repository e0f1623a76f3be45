"""Looks for a game in which a position comes back, with its colours, its turn and its ban."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import chain, count, islice

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.move import Move
from malpy.model.round import occurrence
from malpy.model.traits import Trait
from malpy.reach.future import MOST_STATES, Future
from malpy.reach.games import followed, game_of
from malpy.reach.inquiry import Inquiry, Work, method
from malpy.search.best_first import best_first
from malpy.search.breadth_first import breadth_first
from malpy.search.loops import loops_through
from malpy.search.orbits import Orbits
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.tree import Tree

_STATES_A_TRY = 5_000  # on the way back to one state
_TRIES_BEFORE_SKIPPING = 30


class _MovesOfALoop:
    """Those that keep every monkey, since none comes back. It counts the states that it makes."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._made = inquiry, 0
        self._space = space = inquiry.target.space
        self._has_only_jumps = space.rules.has(Trait.NO_CHAINS | Trait.GREYS_STAY)

    def following(self, state: Packed, *, with_chains: bool = True) -> list[Packed]:
        space, monkeys = self._space, self._space.monkeys(state).bit_count()
        found = ((self._has_only_jumps or not with_chains) and state < space.won and space.jumps(state)) or [
            each for each in space.successors(state) if space.monkeys(each).bit_count() == monkeys
        ]
        self._made += len(found)
        self._inquiry.budget.check(0)  # listing cycles can take long, and hands no control back
        return found

    def _can_recur(self, state: Packed) -> bool:
        """Without passes, only an escape leads to a state with no last jump."""
        space, rules = self._space, self._space.rules
        lacks_a_jump = rules.reads("last_origin", "last_landing") and not any(space.last_ends(state))
        return not lacks_a_jump or rules.has_passing or not rules.has(Trait.GREYS_STAY)

    def some_cycle(self, home: Packed) -> Path | None:
        """By a short search that keeps near the state. It may miss one."""
        following, tree = partial(self.following, with_chains=False), Tree[Packed]()
        space, (origin, landing) = self._space, self._space.last_ends(home)
        # A way back must end with the same last jump, so it aims at the board before that.
        aim = space.jumped(home, landing, origin) if origin and landing else home

        def rank(state: Packed, depth: int) -> int:
            return 2 * space.only_board(state ^ aim).bit_count() + depth

        met = best_first(following(home), following, rank, tree)
        is_back = self._can_recur(home) and any(state == home for _, state in islice(met, _STATES_A_TRY))
        return [home, *tree.path_to(home)] if is_back else None

    def cycles(self, home: Packed, longest: int) -> Iterator[Path]:
        if not self._can_recur(home):
            return iter(())
        space = self._space
        origin, landing = space.last_ends(home)
        taken, last_moves = home & space.everything, 0
        if origin and landing and self._has_only_jumps:  # the last jump tells the board before it
            taken, last_moves = taken ^ origin ^ landing, 1

        def moves_needed(state: Packed) -> int:
            """A move fills one field."""
            return (taken & ~state).bit_count() + last_moves

        return loops_through(home, self.following, longest, every=True, moves_needed=moves_needed)

    def work(self) -> int:
        """Since this was last asked."""
        made, self._made = self._made, 0
        return 2 + made // 2


@method()
def any_loop(inquiry: Inquiry) -> Work:
    """Tries some states for a loop, deepest first. Once all are met, it looks among them all."""
    space, moves = inquiry.target.space, _MovesOfALoop(inquiry)
    tree: Tree[Packed] = Tree()
    dives = (best_first([root], space.successors, lambda _, depth: -depth, tree) for root in space.set_ups())
    for _, state in chain.from_iterable(dives):
        is_tried = len(tree) < _TRIES_BEFORE_SKIPPING or len(tree) % _TRIES_BEFORE_SKIPPING == 0
        if is_tried and (cycle := moves.some_cycle(state)):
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
    players, moves, tree = len(space.seats), _MovesOfALoop(inquiry), Tree(Orbits(space).least)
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
                for cycle in moves.cycles(state, total - entry):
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
    came_from, _ = followed(tuple(space.outline.fields_in(space.monkeys(state))), cycle)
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
