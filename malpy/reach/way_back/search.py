"""Best-first search from a position back to a start. If it runs out of boards, no game reaches any."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import count, islice

from malpy.board.field import bits_of
from malpy.board.tokens import Token
from malpy.checker.completions import completions
from malpy.checker.question import Case
from malpy.deduction.counting import was_a_grey_turned_away
from malpy.deduction.regions import Region, regions
from malpy.reach.way_back.closed_fields import ClosedFields
from malpy.reach.way_back.guide import TUNINGS, Tuning, guide_for, loneliness
from malpy.reach.way_back.openings import Openings
from malpy.reach.way_back.past import Node, Past, WayBack
from malpy.search.best_first import Frontier
from malpy.search.bitboard import BitMove
from malpy.search.states import Packed

BOARDS_IN_MEMORY = 2_000_000  # of about 400 bytes each; past this the answer is "unknown"
COST = 10  # of a board here, beside a state in a search forwards
_BOARDS_A_SLICE, _ENDS_A_SLICE = 500, 16


class CutOffs:
    """The boards that no game gets to and goes on from, as counting or a closed set of fields shows."""

    def __init__(self, back: WayBack) -> None:
        self.back, self.closed_fields = back, ClosedFields(back)
        self.region_never_full: Region | None = None  # one that has been relied on
        self._regions = [(bits_of(region.fields), region) for region in regions(back.rules, back.start)]

    def has(self, state: Packed) -> bool:
        back, space = self.back, self.back.space
        monkeys, greys = space.monkeys(state), space.of(Token.GREY, state)
        escapes = back.first.monkeys - monkeys.bit_count()
        if greys.bit_count() not in back.grey_counts[escapes]:
            return True
        for fields, region in self._regions:
            if region.is_overfull((monkeys & fields).bit_count(), (greys & fields).bit_count()):
                return True
            is_short = (greys & fields).bit_count() < region.greys_to_fill
            if is_short and was_a_grey_turned_away(
                back.first, monkeys.bit_count(), greys.bit_count(), back.rules
            ):
                self.region_never_full = region
                return True
        return not escapes and self.closed_fields.rule_out(state & space.everything)


class BackwardSearch:
    def __init__(self, back: WayBack, tuning: Tuning) -> None:
        self.back, self.tuning = back, tuning
        self.past, self.cut_offs = Past(back), CutOffs(back)
        self.looked_at = 0
        self._guide = guide_for(back)
        # Each state waits with its distance, and with the move and the node that it was met from.
        self._frontier: Frontier[tuple[Packed, int, BitMove | None, Node | None]] = Frontier(
            newest_first=True
        )
        self._waiting: dict[Packed, tuple[Node, ...]] = {}  # for each of them, the other ways on from it
        self._tries: dict[tuple[int, int], int] = {}

    def __len__(self) -> int:
        return len(self.past) + len(self._waiting)

    def slices(
        self, case: Case, known: Sequence[Node], openings: Openings | None
    ) -> Iterator["Node | BackwardSearch | None"]:
        """None after each slice of work. At last the first node of a game, or else this search."""
        back = self.back
        self._add(known)
        sources = [
            back.ends(case, totals, boards)
            for totals, boards in completions(case)
            if totals.monkeys < back.first.monkeys
            or not self.cut_offs.closed_fields.confine(bits_of(boards.usable_fields))
        ]
        while (
            ends := [each for source in sources for each in islice(source, _ENDS_A_SLICE)]
        ) or self._frontier:
            nodes = [node for each in ends for node in each]
            self._add(nodes)
            yield next(filter(back.begins, nodes), None) or self._run(openings)
        yield self

    def _add(self, nodes: Iterable[Node]) -> None:
        for state, move, later, _ in nodes:
            if state not in self.past.done and not self.cut_offs.has(state):
                self._meet(state, move, later, self._guide.distance(state), self.back.escapes(state))

    def _run(self, openings: Openings | None) -> Node | None:
        for _ in range(_BOARDS_A_SLICE):
            if not self._frontier:
                break
            state, distance, move, later = self._frontier.pop()
            self.looked_at += 1
            for node in (
                Node(state, move, later, later.depth + 1 if later else 0),
                *self._waiting.pop(state),
            ):
                if state in self.past.done:
                    break
                if first := (node if self.back.begins(node) else openings and openings.complete(node)):
                    return first
                self._expand(node, distance)
        return None

    def _expand(self, node: Node, distance: int) -> None:
        weight, escapes, meet = self._guide.weight, self.back.escapes(node.state), self._meet
        for move, state in self.past.take_back(node):
            if move[1] or not move[0]:
                meet(state, move, node, distance + weight[move[0]] - weight[move[1]], escapes)
            elif not self.cut_offs.has(state):  # no jump leads to a board that is, so only escapes are tested
                change = weight[move[0]] - weight[move[2]] - self._guide.escape_cost
                meet(state, move, node, distance + change, self.back.escapes(state))

    def _meet(
        self, state: Packed, move: BitMove | None, later: Node | None, distance: int, escapes: int
    ) -> None:
        waiting, tuning = self._waiting, self.tuning
        if state in waiting:
            waiting[state] += (Node(state, move, later, later.depth + 1 if later else 0),)
            return
        waiting[state] = ()
        # Among boards that look equally far off, prefer the fields tried least: that frees stranded monkeys.
        attempt = (distance, move[0] if move else 0)
        tries = self._tries[attempt] = self._tries.get(attempt, 0) + 1
        rank = distance + tuning.repeat_cost * tries
        if escapes:
            rank += self._guide.to_an_escape(state, escapes, tuning)
        if tuning.company:
            rank += loneliness(self.back.shape, state & self.back.space.everything, tuning.company)
        self._frontier.push(rank, (state, distance, move, later))


def head_start(case: Case) -> int:
    """The work that the first search may do before any other begins.

    On the usual board, a search that takes long is nearly always listing boards that no game reaches. Another
    search would only list them again.
    """
    is_usual = case.rules.layout.radius == 3 and not case.rules.own_rules
    return COST * _BOARDS_A_SLICE * (80 if is_usual else 2)


def search_back(
    case: Case, back: WayBack, known: Sequence[Node] = ()
) -> Generator[int, None, Node | BackwardSearch | None]:
    """The first node of a game, or a search that shows that there is none. None if the memory runs out.

    Searches with different tunings take turns, since each strands a monkey where another does not. `known`
    are nodes that are known to lead to the pattern.
    """
    searches = [BackwardSearch(back, tuning) for tuning in TUNINGS]
    openings = None if back.start and not back.space.is_coloured else Openings(back)
    runs = [search.slices(case, known, openings) for search in searches]
    runs += [openings.grow()] if openings else []
    alone, work = 2 if known else head_start(case) // (COST * _BOARDS_A_SLICE), 0
    for slices in count():
        for run in runs if slices >= alone else runs[:1]:
            if (outcome := next(run, None)) is not None:
                return outcome
            before, work = work, sum(search.looked_at for search in searches)
            yield COST * (work - before + 1)
        if sum(map(len, searches)) > BOARDS_IN_MEMORY:
            break
    return None
