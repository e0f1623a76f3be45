"""Where a way back may end, and which moves have been taken back so far."""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple

from malpy.board.field import bits, bits_of
from malpy.board.tokens import COLOURS, Board, Token
from malpy.checker.completions import COMPLETIONS_LIMIT, Completions
from malpy.checker.question import Case
from malpy.deduction.counting import Totals, colour_bounds, first_totals, grey_counts
from malpy.deduction.hidden_colours import share_out
from malpy.model.game import Game
from malpy.model.move import Jump, Move
from malpy.model.position import Last, Position, Seats, usual_seats
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.reach.games import colours_to_fit, game_of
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
    """It ends at a set-up, or at `start`. Face down, any board with the start's fields taken will do.

    `start_fields` are those on which a token may stand then, and `first` says how many tokens there are.
    """

    def __init__(
        self, rules: Rules, seats: Seats, start: Position | None, coloured: bool, turns: bool
    ) -> None:
        self.rules, self.seats, self.start = rules, seats, start
        self.space = space = (
            StateSpace(
                start if coloured else replace(start, board=start.board.face_down()),
                rules,
                coloured=coloured,
                keeps_turn=turns,
            )
            if start
            else StateSpace.of_set_ups(rules, len(seats), seats, coloured=coloured, keeps_turn=turns)
        )
        self.shape, self.arrivals = space.shape, Arrivals(space)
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
        if not self.is_start(node.state):
            return False
        if not (node.move and node.later):
            return True
        last = self.space.as_last(self.space.origin.last)
        return self.arrivals.allows(node.state | last, node.move, node.later.state)

    def last(self, move: BitMove) -> Jump | Last:
        """What a position says of the move that led to it."""
        if move[1]:
            return Jump(self.shape.field[move[-1] if len(move) > 3 else move[0]], self.shape.field[move[1]])
        return Last.OUT if move[0] else Last.PASS

    def ends(self, case: Case, totals: Totals, boards: Completions) -> Iterator[list[Node]]:
        """For each board that fits the pattern, the nodes to search from. Too many are sampled for ever."""
        space, is_sampled = self.space, boards.count > COMPLETIONS_LIMIT
        chance, turns = (
            random.Random(0),
            [case.pattern.turn] if case.pattern.turn else range(1, case.players + 1),
        )
        for board in _samples(boards, self.rules, chance) if is_sampled else boards:
            hidden = space.only_board(space.pack(Position(board, self.seats)))
            states = self._coloured(case, hidden, totals.won, chance) if space.is_coloured else [hidden]
            for state in islice(states, 1 if is_sampled else None):
                marked = state | space.won * (totals.won and not space.is_coloured)
                ends = dict.fromkeys(marked | space.as_turn(turn) for turn in turns)
                yield [
                    node for end in ends for node in self._ending(Node(end), case.pattern.last, totals.won)
                ]

    def _coloured(self, case: Case, state: Packed, won: bool, chance: random.Random) -> Iterator[Packed]:
        """Every colouring that fits. The first thousands are much alike, so a few at random come first."""
        space, shown = self.space, case.pattern.board.sets
        for colour in shown.keys() & COLOURS:
            state = space.paint(state, shown[colour], colour)
        hidden = list(bits(space.of(Token.FACE_DOWN, state)))
        for winner in self.seats if won else (None,):
            bounds = {
                colour: (fewest - (seen := shown.get(colour, 0).bit_count()), most - seen)
                for colour, (fewest, most) in colour_bounds(
                    case.pattern, self.seats, winner, self.rules, self.start
                ).items()
            }
            colours = share_out(len(hidden), bounds)
            for _ in range(min(len(hidden), _COLOURINGS_SAMPLED)) if colours else ():
                sample = state
                for field, colour in zip(chance.sample(hidden, len(hidden)), colours or (), strict=True):
                    sample = space.paint(sample, field, colour)
                yield sample
            yield from space.painted(state, bounds)

    def _ending(self, end: Node, last: Jump | Last | None, won: bool) -> list[Node]:
        """The last board itself will do, unless only some of the moves to it count or it may be won."""
        if last is None and not won and self.rules.has(Trait.PRINTED_WIN):
            return [end]
        at_once = [end] if last in (None, self.space.origin.last) and self.is_start(end.state) else []
        arrivals = self.arrivals.at(end.state)
        return at_once + [end.before(*link) for link in arrivals if last in (None, self.last(link[0]))]

    def moves(self, first: Node) -> list[Move]:
        return [self.shape.move(node.move) for node in first.onwards() if node.move]

    def game(self, case: Case, first: Node) -> Game:
        space, (*_, end) = self.space, first.onwards()
        monkeys, is_won = self.shape.outline.fields_in(space.monkeys(end.state)), end.state >= space.won
        colours = None if space.is_coloured else colours_to_fit(case, monkeys, is_won)
        return game_of(case, space.board(first.state), self.moves(first), colours)


_kept = lru_cache(maxsize=64)(WayBack)


def way_back(case: Case, *, coloured: bool = False, turns: bool = False) -> WayBack:
    """Face down and without the turn, as far as the rules allow that and nothing else is asked for."""
    coloured = coloured or not case.rules.has(Trait.FACE_DOWN)
    return _kept(
        case.rules, case.seats if coloured else usual_seats(case.players), case.start, coloured, turns
    )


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
        barring = (
            back.arrivals.barring(state, node.move, node.later.state, links)
            if node.move and node.later
            else []
        )
        # With another move after it, a start may yet begin a game.
        if barring or back.is_start(state):
            self.left[state] = barring
            return [link for link in links if link not in barring]
        done.add(state)
        return links

    def __contains__(self, state: Packed) -> bool:
        return state in self.done or state in self.left

    def __iter__(self) -> Iterator[Packed]:
        return iter([*sorted(self.done), *self.left])

    def __len__(self) -> int:
        return len(self.done) + len(self.left)


def _samples(boards: Completions, rules: Rules, chance: random.Random) -> Iterator[Board]:
    """Half of them favour the start fields, which makes for short games; the others miss nothing."""
    for number in count():
        pull = 0.9 if number % 2 == 0 else 0.0
        rank = {field: chance.random() - pull * (field in rules.start_fields) for field in boards.optional}
        extra = sorted(rank, key=rank.__getitem__)[: boards.extra]
        yield boards.board(extra, chance.sample([*boards.forced, *extra], boards.greys))
