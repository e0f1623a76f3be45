"""Tells the methods that play forwards which states answer a case, and how far off a state is."""

import random
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import filterfalse, islice
from typing import Any, NamedTuple

from malpy.board.field import bits_of
from malpy.board.tokens import COLOURS, Board, Token
from malpy.checker.question import Case, start_fault
from malpy.model.evaluation import holds
from malpy.model.game import Game
from malpy.model.position import Position
from malpy.model.traits import Trait
from malpy.reach.cases import demands, is_anywhere
from malpy.reach.dead import dead_colouring
from malpy.reach.games import game_of
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.winning import HOPELESS, Effort, effort_to_win
from malpy.support.budget import Budget

_COLOURINGS_AT_A_GLANCE, _MOST_COLOURINGS = 2, 5_000
_STATES_AT_A_GLANCE, _MOST_STATES = 150, 20_000
_COST_OF_EVALUATING = 15


class Tested(NamedTuple):
    """If the state fits, `painted` is the same with colours that make it fit."""

    painted: Packed | None = None
    in_doubt: bool = False
    cost: int = 1


_NO = Tested()


class Target:
    """The model's evaluator judges the condition. The rest only spares it the states that plainly fail.

    `shown` are the colours that its states tell apart. With `told_apart` it shows only those, and the start,
    in which the others are turned face down, is known not to be won.
    """

    def __init__(self, case: Case, told_apart: Collection[Token] | None = None) -> None:
        self.case, self._hides_colours = case, told_apart is not None
        pattern, condition, start, rules = case.pattern, case.condition, case.start, case.rules
        needs = {term.operator: term for term in demands(case)}
        self._has_printed_win = rules.has(Trait.PRINTED_WIN)
        # Of several seats that meet a `wins` at once, the turn picks the winner.
        words = ("turn",) if self._has_printed_win else ("turn", "won")
        options: dict[str, Any] = {
            "coloured": not rules.has(Trait.FACE_DOWN),
            "keeps_turn": bool(pattern.turn or (condition and condition.uses(*words))),
            "keeps_last": bool(pattern.last or (condition and condition.uses("last_origin", "last_landing"))),
        }
        self.space = space = (
            StateSpace(start, rules, told_apart=told_apart or (), **options)
            if start
            else StateSpace.of_set_ups(rules, case.players, case.seats, **options)
        )
        shown = (c for c in space.colours if c in (told_apart or ()) or space.origin.board.count(c))
        self.shown = space.colours if space.is_coloured else tuple(shown)
        self.listed_colours = self.shown  # those that a certificate tells apart
        self.reads_ban = bool(pattern.last or (condition and condition.reads_ban))
        self._needs_stuck, self.needs_win = "stuck" in needs, "won" in needs
        self.winner = needs["won"].token if self.needs_win else None
        self._totals = {
            (each.monkeys, each.greys, won)
            for each in case.totals
            for won in ([each.won] if self._has_printed_win else [False, True])
            if won or not self.needs_win
        }
        monkeys = [each[0] for each in self._totals] or [0]
        self._most_monkeys = max(monkeys)
        self._fixed, shows = space.everything & ~bits_of(pattern.open_fields), pattern.board.sets
        self._taken, self._greys = bits_of(pattern.board), shows.get(Token.GREY, 0)
        self._colours = {colour: shows[colour] for colour in COLOURS if shows.get(colour)}
        # No position that is sought has fewer monkeys of a kind than this. FACE_DOWN counts them all.
        self.least: dict[Token, int] = {}
        self.need_at_least(Token.FACE_DOWN, min(monkeys))
        for colour in self.shown:
            self.need_at_least(colour, pattern.board.count(colour))

    def need_at_least(self, kind: Token, monkeys: int) -> None:
        # A round goes on only while each seat has a monkey, so a lower number would leave no state out.
        if monkeys > (self.case.players if kind is Token.FACE_DOWN else kind in self.case.seats):
            self.least[kind] = monkeys

    @property
    def is_symmetric(self) -> bool:
        """Whether a mirror image of a game that answers the case, answers it too."""
        names_fields = self.case.condition and self.case.condition.uses("fields", "start")
        return is_anywhere(self.case) and not (self.case.start or names_fields)

    # Playing forwards.

    def roots(self) -> Iterator[Packed]:
        space, start = self.space, self.case.start
        if start is None:
            return space.set_ups()
        packed = space.pack(start)
        if not space.is_coloured:
            endings = [False] if self._hides_colours else space.endings(packed)
            return (packed | won * space.won for won in endings)
        painted = space.painted(packed, {colour: (0, room) for colour, room in space.room.items()})
        return map(space.judged, filterfalse(self._is_no_start, painted))

    def _is_no_start(self, state: Packed) -> object:
        return start_fault(self.space.position(state).pattern(), self.case.seats, self.case.rules)

    def some_roots(self, number: int, chance: random.Random) -> Iterator[Packed]:
        if self.case.start:
            return islice(self.roots(), max(number, 2))
        return (self.space.random_set_up(chance) for _ in range(number))

    def following(self, state: Packed) -> list[Packed]:
        space = self.space
        if self.least and self.is_below_least(state):
            return []
        found = space.successors(state)
        if self.shown and space.of(Token.FACE_DOWN, state):
            return [each if each < space.won else self._with_the_winner(state, each) for each in found]
        return found

    def _with_the_winner(self, before: Packed, won: Packed) -> Packed:
        """With only some colours hidden, a won board does not show whose monkey was the last to escape.

        So if that monkey's colour was shown, its seat is added above the bit that marks the win.
        """
        space = self.space
        seats = (seat for seat, colour in enumerate(space.seats, 1) if space.of(colour, before & ~won))
        return won + 2 * space.won * next(seats, 0)

    def is_below_least(self, state: Packed) -> bool:
        space = self.space
        for kind, fewest in self.least.items():
            fields = space.monkeys(state) if kind is Token.FACE_DOWN else self._may_be(kind, state)
            if fields.bit_count() < fewest:
                return True
        return False

    def _may_be(self, colour: Token, state: Packed) -> int:
        """The monkeys that have this colour, or may have it."""
        space = self.space
        return space.of(colour, state) | (space.of(Token.FACE_DOWN, state) if space.room[colour] else 0)

    def game(self, path: Path, painted: Packed) -> Game:
        space = self.space
        moves = space.moves([state % (2 * space.won) for state in path])
        return game_of(self.case, space.board(path[0]), moves, space.board(painted))

    # Testing a state.

    def test(self, state: Packed, *, thorough: bool) -> Tested:
        """Unless told to be thorough, it may give up after a few colourings."""
        if not self._looks_right(state):
            return _NO
        space, condition, cost = self.space, self.case.condition, 1
        colourings, tries_each_move = self._colourings(state), condition and condition.reads_next
        for painted in islice(colourings, _MOST_COLOURINGS if thorough else _COLOURINGS_AT_A_GLANCE):
            cost += _COST_OF_EVALUATING * (100 if tries_each_move else 10 if self.reads_ban else 1)
            if condition is None or holds(condition, space.position(painted), space.rules):
                return Tested(painted, cost=cost)
        return Tested(in_doubt=any(colourings), cost=cost)

    def surely_fails(self, board: Board) -> bool:
        """Whether the board does not fit, whatever its colours, the turn and the last move are."""
        space = self.space
        lacks_colours = space.is_coloured and board.count(Token.FACE_DOWN)
        if self.reads_ban or lacks_colours or not self._has_printed_win:
            return False
        turns = {space.pack(Position(board, space.seats, turn)) for turn in range(1, len(space.seats) + 1)}
        tests = (self.test(state | won, thorough=True) for state in turns for won in (0, space.won))
        return not any(tested.painted or tested.in_doubt for tested in tests)

    def _looks_right(self, state: Packed) -> bool:
        space, pattern, won = self.space, self.case.pattern, state >= self.space.won
        if state & self._fixed != self._taken or (self.needs_win and not won):
            return False
        counts = space.monkeys(state).bit_count(), space.of(Token.GREY, state).bit_count(), won
        return (
            counts in self._totals
            and pattern.turn in (None, space.turn(state))
            and (pattern.last is None or pattern.last == space.last(state))
            and not self._wrong(state)
            and not (self._needs_stuck and (won or space.has_a_move(state)))
        )

    def _colourings(self, state: Packed) -> Iterator[Packed]:
        """One for each winner, and for each way to place the colours that the condition can tell apart."""
        space, condition = self.space, self.case.condition
        hidden = space.of(Token.FACE_DOWN, state)
        if not hidden:
            yield state
            return
        named = () if not condition else space.colours if condition.reads_next else condition.colours
        for winner in self._winners(state):
            bounds, partly = space.hidden_bounds(state) | ({winner: (0, 0)} if winner else {}), state
            for colour, fields in self._colours.items():
                turned, (fewest, most) = (fields & hidden).bit_count(), bounds[colour]
                bounds[colour] = (max(0, fewest - turned), most - turned)
                partly = space.paint(partly, fields & hidden, colour)
            others = {colour: bound for colour, bound in bounds.items() if colour not in named}
            for painted in space.painted(partly, bounds, named):
                yield next(space.painted(painted, others))

    def _winners(self, state: Packed) -> list[Token | None]:
        space = self.space
        if state < space.won:
            return [None]
        seat = state // (2 * space.won)
        hidden = [colour for colour in space.seats if space.room[colour] and not space.of(colour, state)]
        if gone := [c for c in space.seats if not (space.room[c] or space.of(c, state))]:
            hidden = gone
        return [each for each in ([space.seats[seat - 1]] if seat else hidden) if self.winner in (None, each)]

    # How far off a state is.

    def _distance(self, state: Packed) -> int:
        """The fields that are wrong, and twice the moves that it takes to put them right."""
        escapes, wrong = self.space.monkeys(state).bit_count() - self._most_monkeys, self._wrong(state)
        moves = max(escapes, (wrong & self._taken).bit_count(), (wrong & state).bit_count())
        return wrong.bit_count() + 2 * moves

    def _wrong(self, state: Packed) -> int:
        """The fields that do not hold what the pattern shows."""
        wrong = (state ^ self._taken | self.space.of(Token.GREY, state) ^ self._greys) & self._fixed
        for colour, fields in self._colours.items():
            wrong |= fields & ~self._may_be(colour, state)
        return wrong

    @cached_property
    def effort(self) -> Effort | None:
        """A guess at how far off a state is, if there is one. It steers, and never affects a verdict."""
        space = self.space
        if not is_anywhere(self.case):
            return self._distance
        if self._needs_stuck:
            return lambda state: _mobility(space, state, 0)
        if not self.needs_win:
            return None
        to_win = effort_to_win(space, [c for c in space.seats if self.winner in (None, c)])
        return lambda state: 0 if state >= space.won else to_win(state)


class DeadRound(Target):
    """There are moves, but no way to a win."""

    def __init__(self, case: Case) -> None:
        super().__init__(case)
        self.reads_ban = True
        self.listed_colours = self.space.colours  # each colouring may have a win, yet not the same one

    def test(self, state: Packed, *, thorough: bool) -> Tested:
        given = _MOST_STATES if thorough else _STATES_AT_A_GLANCE
        budget = Budget(steps=given)
        found = dead_colouring(self.space, state, budget)
        return Tested(found or None, found is None, 1 + given - int(budget.steps_left))

    @cached_property
    def effort(self) -> Effort:
        space = self.space
        # The jump back is always there, and under a ban it is no move.
        fewest = 2 if space.rules.bans_return and not space.rules.has_passing else 1
        return lambda state: _mobility(space, state, fewest if state != space.without_ban(state) else 1)


def _mobility(space: StateSpace, state: Packed, fewest: int) -> int:
    """How many jumps there are, the ban aside; with fewer than `fewest` the state is of no use."""
    jumps, leavers = space.first_jumps(space.without_ban(state))
    mobility = len(jumps) + leavers.bit_count()
    return mobility if mobility >= fewest and state < space.won else HOPELESS
