"""Searches for a game in which a position (its coloured board, turn and ban) comes back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count

from malpy.model.board import Token
from malpy.model.field import Field
from malpy.model.move import Move
from malpy.reach.goals.forward_searches import MOST_STATES, Search, Standing
from malpy.search.colouring import FaceDownGame, followed
from malpy.search.orbits import breadth_first
from malpy.search.states import Packed, Path, StateSpace, path_to


def any_loop(space: StateSpace, standing: Standing) -> Search:
    """Depth first through all that can be reached: it meets a face-down cycle if there is one."""
    finished: set[Packed] = set()
    for root in space.set_ups():
        trail = {root: iter(space.successors(root))}
        while trail and len(finished) + len(trail) < MOST_STATES:
            yield 1
            state = next(reversed(trail))
            following = next((each for each in trail[state] if each not in finished), None)
            if following is None:
                finished.add(trail.popitem()[0])
                continue
            onward = space.successors(following)
            yield len(onward)
            if closing := next((each for each in onward if each in trail), None):
                path = [*trail, following, closing]
                standing.offer(_repeated(space, path, path.index(closing)))
                return
            trail[following] = iter(onward)
        if trail:
            return
    standing.none_exists = True


def _repeated(space: StateSpace, path: Path, entry: int) -> FaceDownGame:
    """Go round the cycle until the colours and the turn are back too."""
    line = FaceDownGame.along(space, path[: entry + 1])
    cycle = space.moves(path[entry:])
    moves = cycle
    while len(moves) % len(space.seats) or not (colours := _unchanged_by(space, path[entry], moves)):
        moves += cycle
    return replace(line, moves=line.moves + moves, colours=colours)


def shortest_loop(space: StateSpace, standing: Standing) -> Search:
    """Every way in, followed by every cycle of a whole number of turns round the table, shortest first."""
    players = len(space.seats)
    parents: dict[Packed, Packed | None] = {}
    reached = breadth_first(space, space.set_ups(), parents)
    layers: defaultdict[int, list[Packed]] = defaultdict(list)
    for total in count(players):
        standing.at_least = total
        while total - players + 1 not in layers and (found := next(reached, None)):
            layers[found[0]].append(found[1])
            if len(parents) > MOST_STATES:
                return
            yield 5
        for entry in range(total % players, total - players + 1, players):
            for state in layers.get(entry, ()):
                for cycle in _cycles(space, [state], total - entry):
                    if cycle and (colours := _unchanged_by(space, state, space.moves(cycle))):
                        standing.offer(
                            replace(
                                FaceDownGame.along(space, path_to(state, parents) + cycle[1:]),
                                colours=colours,
                            )
                        )
                        return
                    yield 10
        yield 1


def _cycles(space: StateSpace, path: Path, left: int) -> Iterator[Path | None]:
    """Each way back to the path's first state in exactly `left` moves, and None for each state tried."""
    home = path[0]
    yield None
    if space.ban(home) is None and space.rules.undo_ban != "off" and space.rules.stuck != "pass":
        return  # only an escape would lift the ban, and no escape is ever undone
    last = path[-1]
    for following in space.jumps(last) or [s for s in space.successors(last) if s == space.without_ban(last)]:
        if left == 1 and following == home:
            yield [*path, following]
        elif left > 1 and (home & ~following & space.everything).bit_count() < left:  # a jump fills one field
            yield from _cycles(space, [*path, following], left - 1)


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
