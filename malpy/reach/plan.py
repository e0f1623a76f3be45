"""Which methods work on which question, and in which order."""

import sys
from functools import partial
from math import comb, inf

from malpy.checker.completions import COMPLETIONS_LIMIT
from malpy.checker.question import Case
from malpy.kernel import needs
from malpy.model.traits import Trait
from malpy.reach.cases import demands, final_boards, is_anywhere, is_plain
from malpy.reach.inquiry import Planned, take_turns
from malpy.reach.methods import compiled, through_the_middle
from malpy.reach.methods.dead_rounds import among_cramped, every_history, random_histories
from malpy.reach.methods.forwards import in_beams, likeliest_first, nearest_first, with_fewer_colours
from malpy.reach.methods.loops import any_loop, shortest_loop
from malpy.reach.methods.proposals import by_proposals
from malpy.reach.methods.shortest_backwards import shortest_backwards
from malpy.reach.methods.shut_in import shut_in
from malpy.reach.methods.taking_back import (
    face_down,
    under_the_printed_rules,
    whole_positions,
    without_chains,
)
from malpy.reach.methods.unrolling import by_unrolling
from malpy.reach.shortening import Shortening
from malpy.reach.way_back.search import BOARDS_IN_MEMORY, head_start
from malpy.support.budget import Budget

# Amounts of work.
_A_GLANCE, _A_LOOK, _A_LONG_LOOK = 2_000, 20_000, 100_000
_FAVOURED = 4  # the share of a method that settles most questions of its kind

_STEPS_BEFORE_THE_KERNEL = 600  # about as long as loading it takes
_SECONDS_TO_LOAD_THE_KERNEL = 1.0
_SHARE_FOR_THE_KERNEL = 0.92  # the rest is for finding a good game, if the shortest has not been found
# Weights for A*, each with the boards that it may keep. Only the last pass proves.
_PASSES = ((3.0, 100_000), (2.0, 200_000), (1.5, 400_000), (1.0, BOARDS_IN_MEMORY))
_SMALL_GAME = 100_000  # ways to put the monkeys on the board


def to_decide(case: Case, *, is_doubtful: bool = False) -> list[Planned]:
    """For any game, or a proof that there is none. A case `is_doubtful` if an earlier one had no game."""
    words, proposals = {term.operator for term in demands(case)}, partial(by_proposals, plan_for=to_a_board)
    if case.goal == "loop":
        return [Planned(any_loop), Planned(shortest_loop)]
    if case.goal == "dead" and case.rules.repetition:
        return [Planned(in_beams), Planned(every_history), Planned(random_histories)]
    if case.goal == "dead":  # the beams go first, since their games are shorter
        cramped = partial(among_cramped, plan_for=to_a_board)
        return [Planned(in_beams), Planned(nearest_first), Planned(cramped, _A_LONG_LOOK // 2, _FAVOURED)]
    forwards = [Planned(likeliest_first), Planned(with_fewer_colours, _A_LOOK)]
    if case.condition is None:
        backwards = [*to_a_board(case), Planned(under_the_printed_rules, _A_GLANCE)]
        if case.start:
            return forwards + [Planned(m, waits + _A_LOOK // 2, _FAVOURED) for m, waits, _ in backwards]
        waits = head_start(case) + _A_LOOK
        return [*backwards, Planned(nearest_first, waits), Planned(proposals, waits)]
    if case.start:
        waits = _A_LONG_LOOK if "won" in words else _A_GLANCE
        return [*forwards, Planned(shut_in, _A_GLANCE), Planned(proposals, waits, _FAVOURED)]
    has_a_seat = all(term.token in (None, *case.seats) for term in demands(case))
    if is_anywhere(case) and has_a_seat and words in ({"won"}, {"stuck"}):  # the beams have a guide to these
        return [Planned(in_beams), Planned(nearest_first), Planned(proposals, _A_LONG_LOOK, _FAVOURED)]
    first, second = (_A_GLANCE, 0) if is_doubtful else (0, _A_GLANCE)
    # Under other rules counting allows much more, so most proposals may be out of reach, and hard to refute.
    late = [nearest_first] if case.rules.has(Trait.PRINTED) else [nearest_first, by_unrolling]
    early = [Planned(in_beams, first), Planned(proposals, second, _FAVOURED)]
    return early + [Planned(each, _A_LOOK) for each in late]


def to_a_board(case: Case) -> list[Planned]:
    """For a pattern with no condition. Every proof of these methods lists boards that no game reaches."""
    rules, middle = case.rules, through_the_middle.through_the_middle
    exact = face_down if rules.has(Trait.FACE_DOWN) else whole_positions
    if rules.chain > 1:
        single_jumps = partial(without_chains, plan_for=to_a_board)
        return [Planned(single_jumps, 0, _FAVOURED), Planned(exact, _A_GLANCE)]
    if case.start is None:  # the middle helps where the start fields are scattered
        return [Planned(exact), Planned(middle, head_start(case), 3)]
    if rules.has(through_the_middle.NEEDS):
        return [Planned(middle), Planned(face_down, _A_LOOK)]
    return [Planned(face_down), Planned(whole_positions)]


def look_up(work: Shortening, budget: Budget) -> None:
    """A table of distances that has been built gives a shortest game with no other search."""
    if budget.steps_left == inf and _are_for_a_search_backwards(work):
        compiled.with_saved_tables(work, budget)


def shorten(work: Shortening, budget: Budget) -> None:
    """For a shorter game, and for the proof that there is none. What is cheapest to start goes first.

    A budget of steps keeps to plain Python, where the result depends on neither the cache nor the machine.
    """
    if _are_for_a_search_backwards(work):
        _shorten_backwards(work, budget)
    for inquiry in work.open():
        case = inquiry.case
        if case.start or is_plain(case):  # the others have these already
            inquiry.add([Planned(in_beams), Planned(nearest_first)])
        if not case.goal and budget.left < inf:
            # Playing forwards settles a small game, and the solver a large one.
            is_small = comb(len(case.rules.layout.monkey_fields), case.first.monkeys) <= _SMALL_GAME
            solver = partial(by_unrolling, only_wins=inquiry in work.only_wins)
            inquiry.add([Planned(solver, _A_LOOK, 0.1) if is_small else Planned(solver, _A_GLANCE, 40)])
    take_turns(work.furthest_behind, budget, _A_LOOK)


def _are_for_a_search_backwards(work: Shortening) -> bool:
    return all(is_plain(each.case) and final_boards(each.case) <= COMPLETIONS_LIMIT for each in work.open())


def _shorten_backwards(work: Shortening, budget: Budget) -> None:
    look_up(work, budget)
    has_kernel = budget.steps_left == inf and all(i.case.rules.has(needs.SEARCHING_BACK) for i in work.open())
    is_loaded = has_kernel and "malpy.kernel.ways_back" in sys.modules  # as it soon is in a batch
    for inquiry in work.open():
        steps = _STEPS_BEFORE_THE_KERNEL // (20 if is_loaded else 1) + final_boards(inquiry.case)
        if inquiry in work.open():
            inquiry.run(shortest_backwards(inquiry), budget.share(1 / 3).at_most(steps=steps))
    if has_kernel and work.open() and budget.left > _SECONDS_TO_LOAD_THE_KERNEL:
        compiled.with_the_kernel(work, budget.share(_SHARE_FOR_THE_KERNEL))
    left, in_python = work.open(), budget if has_kernel else budget.share(1 / 2)
    for done, inquiry in enumerate(left):
        share = in_python.share(1 / (len(left) - done))
        quick = share.share(1 / 3)  # the quick passes may not use up the time of the one that proves
        for weight, boards in _PASSES:
            if inquiry in work.open():
                inquiry.run(shortest_backwards(inquiry, weight, boards), share if weight == 1 else quick)
