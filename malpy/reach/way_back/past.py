"""The two ends of a search backwards, the pattern and a start, and the moves taken back between them."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple

from malpy.board.field import bits, bits_of
from malpy.board.tokens import COLOURS, Board, Token
from malpy.checker.completions import COMPLETIONS_LIMIT, Completions, completions
from malpy.checker.question import Case
from malpy.deduction.counting import Bounds, Totals, colour_bounds, first_totals, grey_counts, share_out
from malpy.model.game import Game
from malpy.model.move import Jump, Move
from malpy.model.position import Last, Position, Seats, usual_seats
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.reach.games import Colours, game_of
from malpy.search.arrivals import Arrivals
from malpy.search.bitboard import BitMove
from malpy.search.states import Link, Packed, StateSpace

_COLOURINGS_SAMPLED = 8


class Node(NamedTuple):
    """A state on the way back. `move` leads from it to `later`, and so on to the position asked about."""

    state: Packed
    move: BitMove | None = None
    later: "Node | None" = None
    depth: int = 0

    def onwards(self) -> Iterator["Node"]:
        node: Node | None = self
        while node:
            yield node
            node = node.later

    def before(self, move: BitMove, state: Packed) -> "Node":
        return Node(state, move, self, self.depth + 1)


class WayBack:
    """Leads from a pattern to a set-up, or to `start`. Face down, only the start's arrangement must be met.

    `start_fields` are those on which a token may stand then, and `first` says how many tokens there are.
    `grey_counts` has, for each number of escapes, the numbers of greys that can go with it.
    """

    def __init__(
        self, rules: Rules, seats: Seats, start: Position | None, coloured: bool, turns: bool
    ) -> None:
        self.rules, self.seats, self.start = rules, seats, start
        if start:
            seen = start if coloured else replace(start, board=start.board.face_down())
            space = StateSpace(seen, rules, coloured=coloured, keeps_turn=turns)
        else:
            space = StateSpace.of_set_ups(rules, len(seats), seats, coloured=coloured, keeps_turn=turns)
        self.space, self.arrivals = space, Arrivals(space)
        self.first = first = first_totals(len(seats), rules, start)
        self.start_fields = bits_of(start.board if start else rules.start_fields) & ~space.stones
        self.off_start = space.everything & ~self.start_fields & ~space.stones
        self.grey_counts = [grey_counts(n, False, len(seats), rules, start) for n in range(first.monkeys + 1)]

    def escapes(self, state: Packed) -> int:
        return self.first.monkeys - self.space.monkeys(state).bit_count()

    def is_start(self, state: Packed) -> bool:
        space = self.space
        if state & self.off_start or self.escapes(state) or space.turn(state) not in (0, space.origin.turn):
            return False
        if not (self.start and space.is_coloured):
            return space.of(Token.GREY, state).bit_count() == self.first.greys
        given = self.start.board.sets
        return space.of(Token.GREY, state) == given.get(Token.GREY, 0) and all(
            not given.get(colour, 0) & ~space.of(colour, state) for colour in space.colours
        )

    def begins(self, node: Node) -> bool:
        """Whether a game can begin here, and go on as the node does."""
        return self.is_start(node.state) and self.can_follow(node, self.space.as_last(self.space.origin.last))

    def can_follow(self, node: Node, last: Packed) -> bool:
        """Whether the node's move is legal after this last one, which is given as part of a state."""
        move, later = node.move, node.later
        return not (move and later) or self.arrivals.allows(node.state | last, move, later.state)

    def last(self, move: BitMove) -> Jump | Last:
        """What a position says of the move that led to it."""
        made = self.space.shape.move(move)
        if isinstance(made, Jump):
            return Jump((made.origin, *made.via)[-1], made.landing)
        return Last.OUT if move[0] else Last.PASS

    def ends(self, case: Case, totals: Totals, boards: Completions) -> Iterator[list[Node]]:
        """For each board that fits the pattern, the nodes to search from.

        Where there are too many boards to go through, random ones come, without end.
        """
        space, chance, is_sampled = self.space, random.Random(0), boards.count > COMPLETIONS_LIMIT
        turns = [case.pattern.turn] if case.pattern.turn else range(1, case.players + 1)
        for board in _samples(boards, self.rules, chance) if is_sampled else boards:
            hidden = space.only_board(space.pack(Position(board, self.seats)))
            marked = hidden | space.won * totals.won
            states = self._coloured(case, hidden, totals.won, chance) if space.is_coloured else [marked]
            for state in islice(states, 1 if is_sampled else None):
                ends = map(Node, dict.fromkeys(state | space.as_turn(turn) for turn in turns))
                yield [node for end in ends for node in self._ending(end, case.pattern.last, totals.won)]

    def all_ends(self, case: Case) -> Iterator[Node]:
        return (node for each in completions(case) for nodes in self.ends(case, *each) for node in nodes)

    def _hidden_bounds(self, case: Case, won: bool) -> Iterator[Bounds]:
        """For each winner, how many monkeys of each colour a last board can have besides those shown."""
        pattern = case.pattern
        for winner in case.seats if won else (None,):
            bounds = colour_bounds(pattern, case.seats, winner, self.rules, case.start)
            shown = {colour: pattern.board.count(colour) for colour in bounds}
            yield {c: (fewest - shown[c], most - shown[c]) for c, (fewest, most) in bounds.items()}

    def _coloured(self, case: Case, state: Packed, won: bool, chance: random.Random) -> Iterator[Packed]:
        """Every colouring that fits. The first thousands are much alike, so a few at random come first."""
        space, shown = self.space, case.pattern.board.sets
        for colour in shown.keys() & COLOURS:
            state = space.paint(state, shown[colour], colour)
        hidden = list(bits(space.of(Token.FACE_DOWN, state)))
        for bounds in self._hidden_bounds(case, won):
            colours = share_out(len(hidden), bounds)
            for _ in range(min(len(hidden), _COLOURINGS_SAMPLED)) if colours else ():
                sample = state
                for field, colour in zip(chance.sample(hidden, len(hidden)), colours or (), strict=True):
                    sample = space.paint(sample, field, colour)
                yield sample
            yield from space.painted(state, bounds)

    def _ending(self, end: Node, last: Jump | Last | None, won: bool) -> list[Node]:
        """The last board's own node; or, where it matters how the game came there, one for each such move."""
        if last is None and not won and self.rules.has(Trait.PRINTED_WIN):
            return [end]
        at_once = [end] if last in (None, self.space.origin.last) and self.is_start(end.state) else []
        arrivals = self.arrivals.at(end.state)
        return at_once + [end.before(*link) for link in arrivals if last in (None, self.last(link[0]))]

    def moves(self, first: Node) -> list[Move]:
        return [self.space.shape.move(node.move) for node in first.onwards() if node.move]

    def last_colours(self, case: Case, first: Node) -> Colours:
        """For the monkeys of a face-down way's last board, such that it fits the pattern."""
        *_, end = first.onwards()
        shown = {field: token for field, token in case.pattern.board.items() if token in COLOURS}
        hidden = [field for field in self.space.board(end.state).monkeys() if field not in shown]
        for bounds in self._hidden_bounds(case, end.state >= self.space.won):
            if (colours := share_out(len(hidden), bounds)) is not None:
                return shown | dict(zip(hidden, colours, strict=True))
        raise AssertionError(f"counting allowed a total that no colouring of {case.pattern} has")

    def game(self, case: Case, first: Node, loops: Iterable[BitMove] = ()) -> Game:
        """`loops` are played first, and bring the first board back."""
        moves = [*map(self.space.shape.move, loops), *self.moves(first)]
        colours = {} if self.space.is_coloured else self.last_colours(case, first)
        return game_of(case, self.space.board(first.state), moves, colours)


_kept = lru_cache(maxsize=64)(WayBack)


def way_back(case: Case, *, coloured: bool = False, turns: bool = False) -> WayBack:
    """Face down and without the turn, as far as the rules allow that and nothing else is asked for."""
    coloured = coloured or not case.rules.has(Trait.FACE_DOWN)
    seats = case.seats if coloured else usual_seats(case.players)
    return _kept(case.rules, seats, case.start, coloured, turns)


class Past:
    """Whether a move may be taken back can depend on the move after it, as it does under the ban.

    So a state is `done` only once every move to it has been taken back. Until then, `left` has the others.
    """

    def __init__(self, back: WayBack) -> None:
        self.back = back
        self.done: set[Packed] = set()
        self.left: dict[Packed, list[Link]] = {}

    def take_back(self, node: Node) -> list[Link]:
        """The moves to the node's state that its own move can follow, but for those taken back already."""
        back, done, state = self.back, self.done, node.state
        links = self.left.pop(state) if state in self.left else back.arrivals.at(state)
        links = [link for link in links if link[1] not in done]
        later = node.later
        barring = back.arrivals.barring(state, node.move, later.state, links) if node.move and later else []
        # With another move after it, a start may yet begin a game.
        if barring or back.is_start(state):
            self.left[state] = barring
            return [link for link in links if link not in barring]
        done.add(state)
        return links

    def __iter__(self) -> Iterator[Packed]:
        return iter([*sorted(self.done), *self.left])

    def __len__(self) -> int:
        return len(self.done) + len(self.left)


def _samples(boards: Completions, rules: Rules, chance: random.Random) -> Iterator[Board]:
    """Every other one favours the start fields, which makes for short games. The rest favour no field."""
    for number in count():
        pull = 0.9 if number % 2 == 0 else 0.0
        rank = {field: chance.random() - pull * (field in rules.start_fields) for field in boards.optional}
        extra = sorted(rank, key=rank.__getitem__)[: boards.extra]
        yield boards.board(extra, chance.sample([*boards.forced, *extra], boards.greys))
