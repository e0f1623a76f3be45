"""Plays forwards from the start. A search that meets all that can follow, and no fit, proves a no."""

import random
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from functools import partial
from heapq import nsmallest
from itertools import count, repeat, takewhile

from malpy.board.tokens import Token
from malpy.checker.certificate import Closure
from malpy.model.move import Jump
from malpy.model.traits import Trait
from malpy.reach.cases import demands, is_anywhere
from malpy.reach.inquiry import Inquiry, Proof, Work, closure_entry, needs
from malpy.reach.target import Target
from malpy.search.orbits import Orbits
from malpy.search.states import Packed
from malpy.search.tree import Tree, breadth_first
from malpy.search.winning import greedily
from malpy.support.errors import Reason
from malpy.support.messages import message

MOST_STATES = 2_000_000  # about 500 MB
_COST = 5  # of a new state: most successors have been met before
_WIDEST_BEAM = 1024

Met = tuple[Packed, Packed | None]  # a state, and the one before it


def in_beams(inquiry: Inquiry) -> Work:
    """Beam searches, each wider than the last. Their games are short, but they prove nothing."""
    target, space, chance = inquiry.target, inquiry.target.space, random.Random(0)
    effort, longest = target.effort, 4 * inquiry.case.first.monkeys + 10 * (len(space.shape.rings) - 1)
    for attempt in count():
        width = min((8 if effort else 1) << attempt // 2, _WIDEST_BEAM)
        tree = Tree(space.without_ban)  # one ban for each board, or they would fill the beam
        met: Iterable[Met] = zip(target.some_roots(width, chance), repeat(None))
        for _ in takewhile(lambda depth: depth <= min(longest, inquiry.worth_finding), count()):
            # Only an escape leads to a board with few jumps, so every other beam has a lane for each number.
            lanes = defaultdict[int, dict[Packed, tuple[float, Met]]](dict)
            for state, parent in met:
                lane = lanes[attempt % 2 and space.monkeys(state).bit_count()]
                if (board := space.without_ban(state)) not in lane and state not in tree:
                    lane[board] = (effort(state) if effort else 0) + chance.random(), (state, parent)
            met = beyond = list[Met]()
            beam = [each for lane in lanes.values() for each in nsmallest(width, lane.values())]
            for _, (state, parent) in beam:
                tree.meet(state, parent)
                tested, following = target.test(state, thorough=False), target.following(state)
                if tested.painted:
                    inquiry.offer(target.game(tree.path_to(state), tested.painted))
                beyond += ((each, state) for each in following)
                yield tested.cost + len(following)
        yield _COST * width


def nearest_first(inquiry: Inquiry) -> Work:
    """Breadth first, so its game is a shortest one. It settles any question about a small game."""
    target, space = inquiry.target, inquiry.target.space
    ignores_ban = _may_ignore_the_ban(target) and not any(space.last_ends(space.root))
    orbits = Orbits(space) if target.is_symmetric else None

    def key(state: Packed) -> Packed:
        state = space.without_ban(state) if ignores_ban else state
        return orbits.least(state) if orbits else state

    tree = Tree(key)
    met = breadth_first(target.roots(), target.following, tree)
    if (yield from _none_fits(inquiry, target, met, tree, in_order=True)):
        inquiry.rule_out(partial(forward_proof, target, tree, ignores_ban, orbits))


def likeliest_first(inquiry: Inquiry, target: Target | None = None) -> Work:
    """Best first. It finds a game quickly where it has a guide, or lists a small future whole."""
    target = target or inquiry.target
    space = target.space
    for ignores_ban in (True, False) if _may_ignore_the_ban(target) else (False,):
        tree = Tree(space.without_ban if ignores_ban else None)
        met = greedily(space, target.roots(), target.following, target.effort or (lambda _: 0), tree)
        if not (yield from _none_fits(inquiry, target, met, tree)):
            return
        # The start's own ban is the one that may have kept a board out of sight.
        unbanned = (each for root in target.roots() for each in target.following(space.without_ban(root)))
        if not ignores_ban or all(each in tree for each in unbanned):
            inquiry.rule_out(partial(forward_proof, target, tree, ignores_ban))
            return


@needs(Trait.FACE_DOWN)
def with_fewer_colours(inquiry: Inquiry) -> Work:
    """The colours that the question does not name are turned face down, which makes the boards far fewer.

    That can only add moves. So a no holds, and a yes means nothing.
    """
    case, target, start = inquiry.case, inquiry.target, inquiry.target.space.origin
    named = {*case.pattern.board.sets, *(case.condition.colours if case.condition else ())}
    others = {field: start.board[field] for field in start.board.monkeys() if start.board[field] not in named}
    if len(set(others.values())) < 2 or start.board.count(Token.FACE_DOWN) or target.space.may_be_won:
        return
    hidden = replace(start, board=start.board.put_all(dict.fromkeys(others, Token.FACE_DOWN)))
    told_apart = [colour for colour in target.space.colours if colour in named]
    with_fewer = Target(replace(case, start=hidden), told_apart)
    for cost in likeliest_first(inquiry, with_fewer):
        with_fewer.least |= {k: n for k, n in target.least.items() if k is Token.FACE_DOWN or k in told_apart}
        yield cost


def _may_ignore_the_ban(target: Target) -> bool:
    """The exact ban only bars the way back to a board that a search has just left."""
    rules = target.case.rules
    is_exact = rules.has(Trait.PRINTED_BAN | Trait.NO_CHAINS) and not rules.bans_jumper
    return is_exact and not (target.reads_ban or target.space.keeps_turn or rules.reads("stuck"))


def _none_fits(
    inquiry: Inquiry,
    target: Target,
    met: Iterable[tuple[int, Packed]],
    tree: Tree[Packed],
    *,
    in_order: bool = False,
) -> Generator[int, None, bool]:
    """Whether that is sure. States that are met `in_order` of depth give a bound on the way."""
    in_doubt = False
    for depth, state in met:
        if in_order and not in_doubt:
            inquiry.raise_bound(depth)
        tested = target.test(state, thorough=True)
        if tested.painted and target is inquiry.target:
            inquiry.offer(target.game(tree.path_to(state), tested.painted))
        if tested.painted or len(tree) > MOST_STATES:
            return False
        in_doubt |= tested.in_doubt
        yield tested.cost + _COST
    return not in_doubt


def forward_proof(
    target: Target, tree: Tree[Packed], ignores_ban: bool = False, orbits: Orbits | None = None
) -> Proof:
    """From a tree of all that can follow the start. With `orbits` it has one of each set of mirror images."""
    space, lasts = target.space, dict[Packed, set[str]]()
    for state in _playing(target, tree, orbits):
        listed = lasts.setdefault(space.without_ban(state), set())
        if not ignores_ban:
            listed.add(str(last) if isinstance(last := space.last(state), Jump) else "none")
    closure = Closure(
        (len(space.seats),),
        (),
        tuple(closure_entry(space, state, "last", listed) for state, listed in lasts.items()),
        colours="".join(target.listed_colours),
        direction="forwards",
        least=tuple((str(kind), fewest) for kind, fewest in target.least.items()),
        seats="".join(space.seats) if space.is_coloured else "",
    )
    return Proof(closure, (_reason(target, tree, set(map(space.only_board, lasts))),))


def _playing(target: Target, tree: Tree[Packed], orbits: Orbits | None) -> Iterator[Packed]:
    """The states in which the round goes on, with the listed colours known."""
    space = target.space
    for kept in tree.states():
        if kept < space.won and not target.is_below_least(kept):
            for state in orbits.images(kept) if orbits else [kept]:
                is_hidden = target.listed_colours and space.of(Token.FACE_DOWN, state)
                yield from space.painted(state, colours=target.listed_colours) if is_hidden else [state]


def _reason(target: Target, tree: Tree[Packed], boards: set[Packed]) -> Reason:
    case, space, winner = target.case, target.space, target.winner
    playing = [root for root in target.roots() if root < space.won]
    if not playing:
        return Reason("round-win", message("reasons.over_already"))
    if not any(map(space.has_a_move, playing)):
        return Reason("turn", message("reasons.stuck_already"))
    if target.needs_win and not target.least:
        if winner and winner not in space.seats:
            return Reason("round-win", message("reasons.has_no_seat", colour=winner.label))
        if winner and winner in target.listed_colours and len(demands(case)) == 1 and is_anywhere(case):
            key = "reasons.stay_behind" if case.rules.has(Trait.PRINTED_WIN) else "reasons.never_wins"
            fewest = min(space.of(winner, board).bit_count() for board in boards)
            return Reason("round-win", message(key, colour=winner.label, fewest=fewest))
        if all(state < space.won for state in tree.states()):
            return Reason("round-win", message("reasons.nobody_wins"))
    origin = message("reasons.from_here" if case.start else "reasons.from_set_ups")
    key = "reasons.future_so_far" if target.least else "reasons.future"
    return Reason("jump", message(key, origin=origin, boards=len(boards)))
