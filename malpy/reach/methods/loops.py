"""Looks for a game in which a position comes back, with its colours, its turn and its ban."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import chain, count, islice

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.model.move import Move
from malpy.model.traits import Trait
from malpy.reach.games import Colours, followed, game_of, up_to_a_repeat
from malpy.reach.inquiry import Inquiry, Work
from malpy.reach.methods.forwards import MOST_STATES, forward_proof
from malpy.search.loops import loops_through
from malpy.search.orbits import Orbits
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.tree import Tree, best_first, breadth_first

_STATES_A_TRY = 5_000  # on the way back to one state
_TRIES_BEFORE_SKIPPING = 30


def any_loop(inquiry: Inquiry) -> Work:
    """Plays on and on, and tries some of the states for a way back. Once all are met, it tries them all."""
    space, tree = inquiry.target.space, Tree[Packed]()
    dives = (best_first([root], space.successors, lambda _, depth: -depth, tree) for root in space.set_ups())
    for _, state in chain.from_iterable(dives):
        nearby = Tree[Packed]()
        is_tried = len(tree) < _TRIES_BEFORE_SKIPPING or len(tree) % _TRIES_BEFORE_SKIPPING == 0
        if is_tried and _can_recur(space, state) and _comes_back(space, state, nearby):
            _offer(inquiry, tree.path_to(state), [state, *nearby.path_to(state)])
            return
        if len(tree) > MOST_STATES:
            return
        yield 2 + len(nearby)
    try:
        TopologicalSorter({state: space.successors(state) for state in tree.states()}).prepare()
        inquiry.rule_out(partial(forward_proof, inquiry.target, tree))
    except CycleError as error:
        cycle = error.args[1][::-1]
        _offer(inquiry, tree.path_to(cycle[0]), cycle)


def _can_recur(space: StateSpace, state: Packed) -> bool:
    """Without passes, only an escape leads to a state with no last jump."""
    rules = space.rules
    lacks_a_jump = rules.reads("last_origin", "last_landing") and not any(space.last_ends(state))
    return state < space.won and (not lacks_a_jump or rules.has_passing or not rules.has(Trait.GREYS_STAY))


def _comes_back(space: StateSpace, home: Packed, tree: Tree[Packed]) -> bool:
    """By a short search that keeps near the state. It may miss a way."""
    origin, landing = space.last_ends(home)
    # A way back must end with the same last jump, so it aims at the board before that.
    aim = space.jumped(home, landing, origin) if origin and landing else home

    def following(state: Packed) -> list[Packed]:
        return (state < space.won and space.jumps(state)) or _keeping_all_monkeys(space, state)

    def rank(state: Packed, depth: int) -> int:
        return 2 * space.only_board(state ^ aim).bit_count() + depth

    met = best_first(following(home), following, rank, tree)
    return any(state == home for _, state in islice(met, _STATES_A_TRY))


def _keeping_all_monkeys(space: StateSpace, state: Packed) -> list[Packed]:
    """Only such moves can be part of a loop, since no monkey comes back."""
    if space.boards_tell_the_move and state < space.won and (jumps := space.jumps(state)):
        return jumps
    monkeys = space.monkeys(state).bit_count()
    return [each for each in space.successors(state) if space.monkeys(each).bit_count() == monkeys]


def shortest_loop(inquiry: Inquiry) -> Work:
    """Every way in, followed by every cycle of a whole number of turns round the table, shortest first."""
    space, players, made = inquiry.target.space, inquiry.case.players, 0
    tree, layers = Tree(Orbits(space).least), defaultdict[int, list[Packed]](list)
    reached = breadth_first(space.set_ups(), space.successors, tree)

    def following(state: Packed) -> list[Packed]:
        nonlocal made
        inquiry.budget.check(0)  # listing cycles can take long, and hands no control back
        made += len(found := _keeping_all_monkeys(space, state))
        return found

    def cycles(home: Packed, length: int) -> Iterator[Path]:
        (origin, landing), taken, last_moves = space.last_ends(home), home & space.everything, 0
        if origin and landing and space.boards_tell_the_move:  # the last jump tells the board before it
            taken, last_moves = taken ^ origin ^ landing, 1
        # A move fills one field.
        return loops_through(home, following, length, lambda s: (taken & ~s).bit_count() + last_moves)

    for total in count(players):
        inquiry.raise_bound(total)
        while total - players + 1 not in layers and (met := next(reached, None)):
            layers[met[0]].append(met[1])
            if len(tree) > MOST_STATES:
                return
            yield 5
        for entry in range(total % players, total - players + 1, players):
            for state in filter(partial(_can_recur, space), layers.get(entry, ())):
                for cycle in cycles(state, total - entry):
                    if _unchanged_by(space, state, space.moves(cycle)):
                        _offer(inquiry, tree.path_to(state), cycle)
                        return
                    yield 10
                yield 2 + made // 2
                made = 0
        yield 1


def _offer(inquiry: Inquiry, way_in: Path, cycle: Path) -> None:
    """Go round the cycle until the colours and the turn are back too. The first position to recur ends it."""
    space, rules = inquiry.target.space, inquiry.case.rules
    loop = once = space.moves(cycle)
    while len(loop) % len(space.seats) or not (colours := _unchanged_by(space, way_in[-1], loop)):
        loop += once
    lead_in = game_of(inquiry.case, space.board(way_in[0]), space.moves(way_in), colours)
    inquiry.offer(up_to_a_repeat(rules, lead_in.start, lead_in.moves + loop))


def _unchanged_by(space: StateSpace, state: Packed, cycle: tuple[Move, ...]) -> Colours | None:
    """Colours for the monkeys such that those which change places in the cycle are alike."""
    if space.is_coloured:
        return space.board(state)
    (came_from, _), groups = followed(space.board(state).monkeys(), cycle), []
    while came_from:
        field, group = next(iter(came_from)), []
        while field in came_from:
            group.append(field)
            field = came_from.pop(field)
        groups.append(group)
    return _one_colour_each(space, sorted(groups, key=len, reverse=True), space.room)


def _one_colour_each(
    space: StateSpace, groups: list[list[Field]], room: dict[Token, int]
) -> dict[Field, Token] | None:
    """A colour for each group, within the troops, that leaves every player a monkey."""
    if sum(room[colour] == space.room[colour] for colour in space.seats) > len(groups):
        return None
    if not groups:
        return {}
    # Colours with the same room are interchangeable. The emptiest goes first, so that all get some.
    emptiest_first = sorted(room, key=room.__getitem__, reverse=True)
    for colour in {(room[c], c in space.seats): c for c in emptiest_first}.values():
        left = room[colour] - len(groups[0])
        if left >= 0 and (rest := _one_colour_each(space, groups[1:], room | {colour: left})) is not None:
            return rest | dict.fromkeys(groups[0], colour)
    return None
