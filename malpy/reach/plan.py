"""Which methods work on which question, and in which order. One that does not fit the rules is left out."""

import sys
from math import comb, inf

from malpy.checker.completions import COMPLETIONS_LIMIT
from malpy.checker.question import Case
from malpy.kernel import needs
from malpy.model.traits import Trait
from malpy.reach.cases import demands, final_boards, is_anywhere, is_plain
from malpy.reach.inquiry import Inquiry, Planned
from malpy.reach.methods import compiled
from malpy.reach.methods.beams import in_beams
from malpy.reach.methods.beams_back import in_beams_backwards
from malpy.reach.methods.cramped import among_cramped
from malpy.reach.methods.histories import every_history, random_histories
from malpy.reach.methods.likeliest_first import likeliest_first, with_fewer_colours
from malpy.reach.methods.loops import any_loop, shortest_loop
from malpy.reach.methods.nearest_first import nearest_first
from malpy.reach.methods.proposals import by_proposals
from malpy.reach.methods.shortest_backwards import shortest_backwards
from malpy.reach.methods.shut_in import shut_in
from malpy.reach.methods.taking_back import face_down, under_the_printed_rules, whole_positions
from malpy.reach.methods.through_the_middle import through_the_middle
from malpy.reach.methods.unrolling import Unrollings
from malpy.reach.methods.without_chains import without_chains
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
_ARRANGEMENTS_OF_A_SMALL_GAME = 100_000


def to_decide(case: Case, *, is_doubtful: bool = False) -> list[Planned]:
    """For any game, or a proof that there is none. A case `is_doubtful` if another has had no game."""
    words = {term.operator for term in demands(case)}
    if case.goal == "loop":
        return [Planned(any_loop), Planned(shortest_loop)]
    if case.goal == "dead" and case.rules.repetition:
        return [Planned(in_beams), Planned(every_history), Planned(random_histories)]
    proposals = by_proposals(to_a_board)
    if case.goal == "dead":  # the beams go first, since their games are shorter
        cramped = Planned(among_cramped(to_a_board), _A_LONG_LOOK // 2, _FAVOURED)
        return [
            Planned(in_beams),
            Planned(nearest_first),
            cramped,
            Planned(proposals, _A_LONG_LOOK, _FAVOURED),
        ]
    if is_plain(case):
        later = head_start(case) + _A_LOOK
        entries = [*to_a_board(case, carries_over=True), Planned(nearest_first, later)]
        # A search that only samples the boards which fit cannot show that none is reached.
        return entries + [Planned(proposals, later)] * (
            bool(case.pattern.open_fields) and final_boards(case) > COMPLETIONS_LIMIT
        )
    if case.start:
        forwards = [Planned(likeliest_first), Planned(with_fewer_colours, _A_LOOK)]
        if case.condition:
            waits = _A_LONG_LOOK if "won" in words else _A_GLANCE
            return [*forwards, Planned(shut_in, _A_GLANCE), Planned(proposals, waits, _FAVOURED)]
        backwards = to_a_board(case, carries_over=True)
        return [*forwards, *(Planned(each, waits + _A_LOOK // 2, _FAVOURED) for each, waits, _ in backwards)]
    has_a_seat = all(term.token in (None, *case.seats) for term in demands(case))
    if is_anywhere(case) and has_a_seat and words in ({"won"}, {"stuck"}):  # the beams have a guide to these
        return [Planned(in_beams), Planned(nearest_first), Planned(proposals, _A_LONG_LOOK, _FAVOURED)]
    first, second = (_A_GLANCE, 0) if is_doubtful else (0, _A_GLANCE)
    return [Planned(in_beams, first), Planned(proposals, second, _FAVOURED), Planned(nearest_first, _A_LOOK)]


def to_a_board(case: Case, *, carries_over: bool = False) -> list[Planned]:
    """For a pattern with no condition. Every proof of these methods lists boards that no game reaches.

    With `carries_over`, one may be a proof under the printed rules.
    """
    rules, lead = case.rules, head_start(case)
    is_face_down = rules.has(Trait.FACE_DOWN)
    exact = face_down if is_face_down else whole_positions
    if rules.chain > 1:
        return [Planned(without_chains(to_a_board), 0, _FAVOURED), Planned(exact, _A_GLANCE)]
    if case.start and rules.has(through_the_middle.needs):
        return [Planned(through_the_middle), Planned(face_down, _A_LOOK)]
    entries = [Planned(exact), Planned(in_beams_backwards, lead)]
    if case.start and is_face_down:
        entries.append(Planned(whole_positions))
    if carries_over and not is_face_down:
        entries.append(Planned(under_the_printed_rules, _A_GLANCE))
    return entries if case.start else [*entries, Planned(through_the_middle, lead, 3)]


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
    if not (inquiries := work.open()):
        return
    case = inquiries[0].case
    for inquiry in inquiries:  # from the set-ups, a condition has these already
        inquiry.add([Planned(in_beams), Planned(nearest_first)] if case.start or is_plain(case) else [])
    if case.goal or budget.left == inf:
        _search_on(work, budget)
        return
    # Playing forwards settles a small game, and the solver a large one. Each has its turns, in case it does
    # not.
    is_small = comb(len(case.rules.layout.monkey_fields), case.rules.monkeys_placed(case.players))
    share, unrollings = 0.8 if is_small <= _ARRANGEMENTS_OF_A_SMALL_GAME else 0.05, Unrollings()
    for seconds in (budget.left / 8, budget.left / 4, inf):
        this_round = budget.at_most(seconds)
        _search_on(work, this_round.share(share))
        if work.open():
            unrollings(work, this_round)


def _are_for_a_search_backwards(work: Shortening) -> bool:
    cases = [inquiry.case for inquiry in work.open()]
    return bool(cases) and all(is_plain(case) and final_boards(case) <= COMPLETIONS_LIMIT for case in cases)


def _shorten_backwards(work: Shortening, budget: Budget) -> None:
    look_up(work, budget)
    has_kernel = budget.steps_left == inf and all(
        each.case.rules.has(needs.SEARCHING_BACK) for each in work.open()
    )
    is_loaded = has_kernel and "malpy.kernel.ways_back" in sys.modules  # as it soon is in a batch
    for inquiry in work.open():
        steps = _STEPS_BEFORE_THE_KERNEL // (20 if is_loaded else 1) + final_boards(inquiry.case)
        _back_from_the_end(work, inquiry, budget.share(1 / 3).at_most(steps=steps))
    if has_kernel and work.open() and budget.left > _SECONDS_TO_LOAD_THE_KERNEL:
        compiled.with_the_kernel(work, budget.share(_SHARE_FOR_THE_KERNEL))
    left = work.open()
    in_python = budget if has_kernel else budget.share(1 / 2)
    for done, inquiry in enumerate(left):
        share = in_python.share(1 / (len(left) - done))
        quick = share.share(1 / 3)  # the quick passes may not use up the time of the one that proves
        for weight, boards in _PASSES:
            _back_from_the_end(work, inquiry, share if weight == 1 else quick, weight, boards)


def _back_from_the_end(
    work: Shortening, inquiry: Inquiry, budget: Budget, weight: float = 1, boards: int = BOARDS_IN_MEMORY
) -> None:
    if inquiry in work.open():
        inquiry.run(shortest_backwards(inquiry, weight, boards), budget)


def _search_on(work: Shortening, budget: Budget) -> None:
    """The inquiries take turns, so that none can starve another that has a much shorter game."""
    while not budget.is_over and (inquiries := [each for each in work.open() if not each.has_given_up]):
        for inquiry in inquiries:
            game = inquiry.game
            if inquiry in work.open():
                turns = inquiry.turns(lambda: inquiry.is_finished or inquiry.game is not game)  # noqa: B023
                inquiry.run(turns, budget, inquiry.work_done + _A_LOOK)
