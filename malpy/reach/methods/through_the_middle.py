"""Joins a start and a pattern by way of the middle of the board. It proves nothing.

Scattered tokens are hard to aim at, and easy to bring together. So the start's tokens gather in the middle,
change places there as needed, and go on as a search backwards from the pattern says.
"""

import random
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from malpy.board.field import Field, bits
from malpy.board.tokens import COLOURS, Token
from malpy.checker.question import Case
from malpy.deduction.counting import start_endings
from malpy.model.position import Last, Position
from malpy.model.traits import Trait
from malpy.reach.games import colours_at_first, followed, game_of
from malpy.reach.inquiry import Inquiry, Work, needs
from malpy.reach.shuffling import shuffled
from malpy.reach.way_back.guide import TUNINGS, Tuning, loneliness
from malpy.reach.way_back.past import Node, way_back
from malpy.reach.way_back.search import BackwardSearch, search_back
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.tree import Tree, best_first

# Tokens can change places only if every one of them jumps alike, whatever it is and whatever came before.
NEEDS = Trait.FACE_DOWN | Trait.PRINTED_JUMP | Trait.PRINTED_BAN

_MOST_GATHERINGS, _SET_UPS_TRIED, _ESCAPES_TRIED = 12, 6, 6
_PATIENCE_TO_GATHER = 4_000  # arrangements met since the last that was tighter
_PATIENCE_ON_THE_WAY_BACK = 600_000


@needs(NEEDS)
def through_the_middle(inquiry: Inquiry) -> Work:
    case = inquiry.case
    if case.pattern.last is Last.NONE or (case.start and False not in start_endings(case.start, case.rules)):
        return
    middle = _Middle(inquiry)
    ways, with_a_straggler = [[root] for root in middle.roots()], []
    for way in islice(ways, _MOST_GATHERINGS):  # the list grows meanwhile
        path, ways_out = yield from middle.gathered(way)
        ways += ways_out
        if middle.loneliness(path[-1], 1):
            with_a_straggler.append(path)
        elif (yield from middle.is_settled_by(path)):
            return
    for path in with_a_straggler:
        if (yield from middle.is_settled_by(path)):
            return


class _Middle:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.case = inquiry, (case := inquiry.case)
        self.space = space = (
            StateSpace(_with_colours_settled(case.start, case), case.rules, keeps_last=True)
            if case.start
            else StateSpace.of_set_ups(case.rules, case.players, case.seats, keeps_last=True)
        )
        every, usable = space.outline.fields, case.rules.layout.monkey_fields
        centre = min(every, key=lambda field: sum(_squared_distance(field, other) for other in every))
        self._weight = {field.bit: _squared_distance(field, centre) for field in usable}

    def roots(self) -> list[Packed]:
        """The start; or the tightest set-up, and a few more in case its monkeys cannot move."""
        space, chance = self.space, random.Random(0)
        if self.case.start:
            return [space.pack(space.origin)]
        nearest = sorted(bits(space.rules.layout.start_bits), key=self._weight.__getitem__)
        others = (space.random_set_up(chance) for _ in range(_SET_UPS_TRIED))
        return list(dict.fromkeys([space.face_down(sum(nearest[: self.case.first.monkeys])), *others]))

    def loneliness(self, state: Packed, company: int) -> int:
        space = self.space
        return loneliness(space.shape, state & space.everything, company, ignoring=space.stones)

    def _onwards(self, state: Packed) -> Case:
        """The rest of the question, from this state on. The turn is put right in the middle."""
        start = Position(self.space.board(state), self.case.seats)
        return replace(self.case, pattern=replace(self.case.pattern, turn=None), start=start)

    # Gathering.

    def gathered(self, way: Path) -> Generator[int, None, tuple[Path, list[Path]]]:
        """The way, taken on to tokens that stand close together.

        Where jumps lead to only a few arrangements, also some ways that leave those by an escape.
        """
        for tuning in (*TUNINGS[:3], *TUNINGS[1:3]):  # the later ones go and fetch stragglers
            tree = Tree[Packed](lambda state: state & self.space.everything)
            tightest, all_there_are = self._tightest(way[-1], tuning, tree)
            yield len(tree)
            escapes = islice(self._escapes(all_there_are), _ESCAPES_TRIED)
            ways_out = [[*way, *tree.path_to(before)[1:], after] for before, after in escapes]
            way = way + tree.path_to(tightest)[1:]
            if all_there_are or not self.loneliness(tightest, 1):
                break
        return way, ways_out

    def _tightest(self, root: Packed, tuning: Tuning, tree: Tree[Packed]) -> tuple[Packed, list[Packed]]:
        """And all the states that jumps lead to, if the search has come to their end."""
        space, weight, movable = self.space, self._weight, self.space.everything & ~self.space.stones
        ideal, tries = sum(sorted(weight.values())[: (root & movable).bit_count()]), Counter[object]()

        @cache
        def spread(state: Packed) -> int:
            return sum(weight[field] for field in bits(state & movable))

        def rank(state: Packed, _: int) -> float:
            """Among equals, prefer the landings that have been tried least."""
            tries[attempt := (spread(state), space.last_ends(state)[1])] += 1
            lonely = self.loneliness(state, tuning.company)
            return spread(state) + tuning.repeat_cost * tries[attempt] + 2 * lonely

        best, since, met = root, 0, []
        for _, state in best_first([root], space.jumps, rank, tree, newest_first=True):
            best, since = (state, 0) if spread(state) < spread(best) else (best, since + 1)
            if spread(best) == ideal or since > _PATIENCE_TO_GATHER:
                return best, []
            met.append(state)
        return best, met

    def _escapes(self, states: list[Packed]) -> Iterator[tuple[Packed, Packed]]:
        """Those after which the pattern can still be met. Those that leave the most jumps come first."""
        space, found = self.space, list[tuple[Packed, Packed]]()
        for state in states:
            if len(found) > _PATIENCE_TO_GATHER:
                break
            monkeys = space.monkeys(state).bit_count()
            going_on = (after for after in space.successors(state) if after < space.won)
            found += ((state, after) for after in going_on if space.monkeys(after).bit_count() < monkeys)
        found.sort(key=lambda escape: -len(space.jumps(escape[1])))
        return ((before, after) for before, after in found if self._onwards(after).totals)

    # From the middle to the pattern.

    def is_settled_by(self, path: Path) -> Generator[int, None, bool]:
        """Whether a game begins with this path, or it is plain that this method will find none."""
        space, case, onwards = self.space, self.case, self._onwards(path[-1])
        back = way_back(onwards)
        rest = yield from search_back(onwards, back, patience=_PATIENCE_ON_THE_WAY_BACK)
        if not isinstance(rest, Node):
            return isinstance(rest, BackwardSearch) and not rest.cut_offs.home
        later, at_the_end = back.moves(rest), back.last_colours(onwards, rest)
        middle, wanted_middle = space.board(path[-1]), back.space.board(rest.state)
        wanted = dict.fromkeys(wanted_middle.fields_of(Token.GREY), Token.GREY)
        if not middle.count(Token.FACE_DOWN):
            troops = Counter(middle[field] for field in middle.monkeys())
            wanted |= colours_at_first(case.seats, troops, wanted_middle, later, at_the_end)
            standing, _ = followed(wanted_middle.monkeys(), later)
            for field, began in standing.items():
                if case.pattern.board.get(field) not in COLOURS:  # any colour that is left will do
                    del wanted[began]
        turn = case.pattern.turn
        moves = turn - space.origin.turn - (len(path) - 1) - rest.depth if turn else None
        sorting = yield from shuffled(space, path[-1], wanted, moves, partial(back.can_follow, rest))
        if sorting is not None:
            played = [*space.moves(path), *map(space.shape.move, sorting), *later]
            if case.pattern.matches((game := game_of(case, space.board(path[0]), played, at_the_end)).end):
                self.inquiry.offer(game)
        return self.inquiry.game is not None


def _squared_distance(one: Field, other: Field) -> int:
    """As a ruler measures it, so that a gathering is round."""
    down, right = one.r - other.r, one.q - other.q
    return down * down + down * right + right * right


def _with_colours_settled(start: Position, case: Case) -> Position:
    """A start with some colours known gets the rest, first those that the seats and the pattern need."""
    board, hidden = start.board, start.board.fields_of(Token.FACE_DOWN)
    if len(hidden) == len(board.monkeys()):
        return start
    in_the_pattern = [token for token in case.pattern.board.values() if token in COLOURS]
    in_play = case.rules.colours(start.seats) * case.rules.troop(start.players)
    have, colours = Counter(board.values()), list[Token]()
    for needed in (start.seats, in_the_pattern, in_play):
        colours += (Counter(needed) - have - Counter(colours)).elements()
    return replace(start, board=board.put_all(dict(zip(hidden, colours, strict=False))))
