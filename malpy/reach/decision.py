"""Decides a pattern for one seating: a way back to a set-up, or a search that shows there is none."""

from collections.abc import Generator, Iterator, Sequence
from itertools import count

from malpy.reach.backwards import Node
from malpy.reach.estimate import TUNINGS
from malpy.reach.loops import with_loops
from malpy.reach.openings import Openings
from malpy.reach.search import BackwardSearch
from malpy.reach.seating import Seating

# About 400 bytes each; past this the answer is "unknown".
BOARDS_IN_MEMORY = 2_000_000
_BOARDS_A_SLICE = 500
_COST = 10  # of a board here, beside a state in a search forwards

Outcome = Node | BackwardSearch
# It hands back control after each slice, with the work done. It ends with None if the memory runs out.
Deciding = Generator[int, None, Outcome | None]


def decide(seating: Seating) -> Deciding:
    """The turn is ignored at first: that search is smaller, and its "no" holds for every turn."""
    blind = yield from race(seating)
    turn, players = seating.pattern.turn, seating.players
    if not isinstance(blind, Node) or turn is None or blind.depth % players == turn - 1:
        return blind
    if looped := with_loops(seating.backwards, blind, turn, players):
        return looped
    return (yield from race(seating, turn, players, [node for node in blind.onwards() if node.later]))


def race(seating: Seating, turn: int = 1, players: int = 1, known: Sequence[Node] = ()) -> Deciding:
    """Differently tuned searches, each complete, take turns with the openings. The first to end decides."""
    searches = [BackwardSearch(seating.backwards, tuning, turn, players) for tuning in TUNINGS]
    openings = None if seating.start else Openings(seating.backwards, turn, players)
    runs = [_slices(seating, search, openings, known) for search in searches]
    runs += [openings.grow()] if openings else []
    head_start = 2 if known else head_start_of(seating) // (_COST * _BOARDS_A_SLICE)
    work = 0
    for slices in count():
        for run in runs if slices >= head_start else runs[:1]:
            if outcome := next(run, None):
                return outcome
            before, work = work, sum(search.looked_at for search in searches)
            yield _COST * (work - before + 1)
        if sum(len(search.met) for search in searches) > BOARDS_IN_MEMORY:
            break
    return None


def head_start_of(seating: Seating) -> int:
    """The work that the first search may do before any rival begins.

    On the usual board a long search is nearly always listing an island, which rivals would only repeat.
    """
    return _COST * _BOARDS_A_SLICE * (80 if seating.rules.layout.radius == 3 else 2)


def _slices(
    seating: Seating, search: BackwardSearch, openings: Openings | None, known: Sequence[Node]
) -> Iterator[Outcome | None]:
    back, last = seating.backwards, seating.pattern.last
    search.add(known)
    for batch in seating.batches(search.closed_fields):
        if at_once := next(filter(seating.is_met_at_once, batch), None):
            yield at_once
        search.add(ending for node in batch for ending in back.endings(node, last))
        yield search.run(_BOARDS_A_SLICE, openings)
    while not search.is_exhausted:
        yield search.run(_BOARDS_A_SLICE, openings)
    yield search
