"""Best-first search from a position back to a start. If it runs out of boards, no game reaches any."""

from collections.abc import Generator, Iterator, Sequence
from itertools import islice
from math import inf

from malpy.board.field import bits_of
from malpy.checker.completions import completions
from malpy.checker.question import Case
from malpy.reach.way_back.cut_offs import CutOffs
from malpy.reach.way_back.guide import CAUTIOUS_TUNINGS, TUNINGS, Tuning, guide_for
from malpy.reach.way_back.openings import Openings
from malpy.reach.way_back.past import Node, Past, WayBack
from malpy.search.bitboard import BitMove
from malpy.search.states import Packed
from malpy.search.tree import Frontier

BOARDS_IN_MEMORY = 2_000_000  # of about 400 bytes each; past this the answer is "unknown"
_COST = 10  # of a board here, beside a state in a search forwards
_BOARDS_A_SLICE, _ENDS_A_SLICE = 500, 16


class BackwardSearch:
    """Once it has run out of boards, `past` and `cut_offs` are the proof that no game gets to the pattern."""

    def __init__(self, back: WayBack, tuning: Tuning, openings: Openings | None) -> None:
        self.back, self.past, self.cut_offs = back, Past(back), CutOffs(back)
        self._tuning, self._guide, self._openings = tuning, guide_for(back), openings
        self._frontier = Frontier[tuple[Packed, int]](newest_first=True)  # each state with its distance
        # For each state in the frontier, the ways on from it: a move, and the node that it leads to.
        self._waiting: dict[Packed, list[tuple[BitMove | None, Node | None]]] = {}
        self._tries: dict[tuple[int, int], int] = {}

    def __len__(self) -> int:
        return len(self.past) + len(self._waiting)

    def slices(self, case: Case, known: Sequence[Node]) -> Generator[int, None, "Node | BackwardSearch"]:
        """The work of each slice. At last the first node of a game, or else this search."""
        back, guide, nodes = self.back, self._guide, list(known)
        sources = [
            back.ends(case, totals, boards)
            for totals, boards in completions(case)
            if totals.monkeys < back.first.monkeys
            or not self.cut_offs.confines(bits_of(boards.usable_fields))
        ]
        while (ends := [e for source in sources for e in islice(source, _ENDS_A_SLICE)]) or self._frontier:
            nodes += (node for each in ends for node in each)
            if first := next(filter(back.begins, nodes), None):
                return first
            for state, move, later, _ in nodes:
                if state not in self.past.done and not self.cut_offs.has(state):
                    self._meet(state, move, later, guide.distance(state), back.escapes(state))
            nodes, looked_at = [], 0
            while self._frontier and (looked_at := looked_at + 1) < _BOARDS_A_SLICE:
                if first := self._look_at(*self._frontier.pop()):
                    return first
            yield _COST * (looked_at + 1)
        return self

    def _look_at(self, state: Packed, distance: int) -> Node | None:
        back, weight, escapes, meet = self.back, self._guide.weight, self.back.escapes(state), self._meet
        for onwards, later in self._waiting.pop(state):
            # Only an escape can lead from a board that is cut off to one that is not.
            if state in self.past.done or (onwards and not onwards[1] and self.cut_offs.has(state)):
                break
            node = Node(state, onwards, later, later.depth + 1 if later else 0)
            if first := (node if back.begins(node) else self._openings and self._openings.complete(node)):
                return first
            for move, before in self.past.take_back(node):
                if move[1] or not move[0]:
                    meet(before, move, node, distance + weight[move[0]] - weight[move[1]], escapes)
                else:
                    change = weight[move[0]] - weight[move[2]] - self._guide.escape_cost
                    meet(before, move, node, distance + change, back.escapes(before))
        return None

    def _meet(
        self, state: Packed, move: BitMove | None, later: Node | None, distance: int, escapes: int
    ) -> None:
        if state in self._waiting:
            self._waiting[state].append((move, later))
            return
        self._waiting[state], tuning = [(move, later)], self._tuning
        # Among boards that look equally far off, prefer the fields tried least: that frees stranded monkeys.
        attempt = (distance, move[0] if move else 0)
        tries = self._tries[attempt] = self._tries.get(attempt, 0) + 1
        rank = distance + tuning.repeat_cost * tries
        if tuning.move_cost and later:
            rank += tuning.move_cost * later.depth
        if escapes or tuning.company or self.back.start:
            rank += self._guide.hindrance(state, escapes, tuning)
        self._frontier.push(rank, (state, distance))


def head_start(case: Case) -> int:
    """The work that the first search may do before any other begins.

    On the usual board, a search that takes long is nearly always listing boards that no game reaches, for a
    proof. Another search would only list them again.
    """
    is_usual = case.rules.layout.radius == 3 and not case.rules.own_rules
    return _COST * _BOARDS_A_SLICE * (80 if is_usual else 2)


def search_back(
    case: Case, back: WayBack, known: Sequence[Node] = (), patience: float = inf
) -> Generator[int, None, Node | BackwardSearch | None]:
    """The first node of a game, or a search that shows that there is none. None if it has been given up.

    Searches with different tunings take turns, since each fails where another does not. `known` are nodes
    that are known to lead to the pattern.
    """
    # Face down, a given start is no more than an arrangement to aim at, and there are many ways to it.
    is_easy_to_meet = back.start and not back.space.is_coloured
    openings, tunings = (None, TUNINGS) if is_easy_to_meet else (Openings(back), TUNINGS + CAUTIOUS_TUNINGS)
    searches = [BackwardSearch(back, tunings[0], openings)]
    runs: list[Iterator[int]] = [searches[0].slices(case, known)]
    work, alone = 0, 2 * _COST * _BOARDS_A_SLICE if known else head_start(case)
    while work < patience and sum(map(len, searches)) <= BOARDS_IN_MEMORY:
        if work >= alone and len(searches) == 1:
            searches += (BackwardSearch(back, tuning, openings) for tuning in tunings[1:])
            runs += (search.slices(case, known) for search in searches[1:])
            runs += [openings.grow()] if openings else []
        for run in runs:
            try:
                work += (done := next(run))
            except StopIteration as stop:
                ended: Node | BackwardSearch = stop.value
                return ended
            yield done
    return None
