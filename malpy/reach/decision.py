"""Decides one question: a way back to a set-up, or a search that has shown that there is none."""

from collections.abc import Iterator, Sequence
from itertools import count

from malpy.reach.backwards import Node
from malpy.reach.estimate import TUNINGS
from malpy.reach.loops import with_loops
from malpy.reach.openings import Openings
from malpy.reach.question import Question
from malpy.reach.search import BackwardSearch, OutOfBudgetError

# About 400 bytes each; past this the answer is "unknown".
BOARDS_IN_MEMORY = 2_000_000
_BOARDS_A_SLICE = 500


def decide(question: Question, deadline: float) -> Node | BackwardSearch:
    """The turn is ignored at first: that search is smaller, and its "no" holds for every turn."""
    blind = _race(question, deadline)
    turn, players = question.pattern.turn, question.players
    if isinstance(blind, BackwardSearch) or turn is None or blind.depth % players == turn - 1:
        return blind
    if looped := with_loops(question.backwards, blind, turn, players):
        return looped
    return _race(question, deadline, turn, players, [node for node in blind.onwards() if node.later])


def _race(
    question: Question, deadline: float, turn: int = 1, players: int = 1, known: Sequence[Node] = ()
) -> Node | BackwardSearch:
    """Differently tuned searches, each complete, take turns with the openings. The first to end decides."""
    searches = [BackwardSearch(question.backwards, tuning, turn, players) for tuning in TUNINGS]
    openings = Openings(question, turn, players)
    runs = [_slices(question, search, openings, deadline, known) for search in searches]
    runs.append(openings.grow())
    # At radius 3 a long first search is nearly always an island being listed, which rivals would only repeat.
    head_start = 80 if question.rules.radius == 3 and not known else 2
    for slices in count():
        for run in runs if slices >= head_start else runs[:1]:
            if outcome := next(run, None):
                return outcome
        if sum(len(search.met) for search in searches) > BOARDS_IN_MEMORY:
            break
    raise OutOfBudgetError


def _slices(
    question: Question, search: BackwardSearch, openings: Openings, deadline: float, known: Sequence[Node]
) -> Iterator[Node | BackwardSearch | None]:
    back, last = question.backwards, question.pattern.last
    search.add(known)
    for batch in question.batches(search.closed_fields):
        if at_once := next(filter(question.is_met_at_once, batch), None):
            yield at_once
        search.add(ending for node in batch for ending in back.endings(node, last))
        yield search.run(deadline, _BOARDS_A_SLICE, openings)
    while not search.is_exhausted:
        yield search.run(deadline, _BOARDS_A_SLICE, openings)
    yield search
