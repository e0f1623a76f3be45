"""What is special about a legal jump. Vectors are chosen by it, and an engine's mistakes explained."""

from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import dropwhile
from typing import NamedTuple

from malpy.board.drawing import MOST_COLUMNS
from malpy.board.field import DIRECTIONS, Direction, Field, Outline
from malpy.board.tokens import Token
from malpy.model import moving
from malpy.model.moment import Action, Row
from malpy.model.move import Escape, Jump
from malpy.model.position import Last
from malpy.model.referee import BAN
from malpy.model.rows import rays
from malpy.search.playouts import Trail
from malpy.support.messages import Message, message

_Facts = dict[str, dict[str, object]]  # for each rule, whether each of its features holds


class Feature(NamedTuple):
    """`number` tells apart the directions, the lengths of rows and chains, and the counts of greys."""

    name: str
    rule: str = ""
    number: int = 0

    @property
    def label(self) -> Message:
        if self.name == "direction":
            return message(f"features.direction{self.number}")
        return message(f"features.{self.name.replace('-', '_')}", number=self.number)


class Survey:
    """The position at the end of a trail. `ways` has each legal single jump with its rows.

    A jump has one row, but an escape may have several.
    """

    def __init__(self, trail: Trail) -> None:
        self.trail, self.position, self.rules = trail, trail.position, trail.rules
        self._referee = moving.referee_of(self.position, self.rules)
        self._now, self._outline = self._referee.moment, self.position.board.outline
        self.ways = defaultdict[Jump | Escape, list[Row]](list)
        for row, allowed in [] if self._referee.is_won else self._referee.jumps:
            if allowed and isinstance(jump := moving.move_of(Action((row,)), self._outline), Jump | Escape):
                self.ways[jump].append(row)
        self._can_escape = any(isinstance(jump, Escape) for jump in self.ways)
        self._seats = seats = self.position.seats
        self._own, self._ownerless = seats[self.position.turn - 1], self.rules.colours(seats)[len(seats) :]
        self._of_every_jump = _holding(self._about_the_position())

    @cached_property
    def barred(self) -> dict[Jump | Escape, str]:
        """The jumps that the rows offer but a clause forbids, each with its rule."""
        offered = {} if self._referee.is_won else moving.first_jumps(self.position, self.rules)
        return {jump: why.rule for jump, why in offered.items() if why}

    @property
    def situation(self) -> str:
        """The name of the corner that the position itself is in, if it is in one."""
        if self._referee.is_won:
            return "won"
        if self.ways:
            return "set-up" if self.position.last is Last.NONE else ""
        return "stuck-by-the-ban-alone" if BAN in self.barred.values() else "stuck"

    @cached_property
    def _of_jumps(self) -> dict[Jump | Escape, list[Feature]]:
        return {jump: self._of_a_jump(jump, rows) for jump, rows in self.ways.items()}

    def of_all_jumps(self) -> set[Feature]:
        return set[Feature]().union(*self._of_jumps.values())

    def features(self, move: Jump | Escape) -> list[Feature]:
        """For a legal move, whatever its grey. Of a chain only its length and its end are told."""
        if not move.via:
            return self._of_jumps[move if isinstance(move, Jump) else Escape(move.origin)]
        leaves, in_a_circle = isinstance(move, Escape), isinstance(move, Jump) and move.landing == move.origin
        ends: _Facts = {"turn": {"chain-into-the-forest": leaves, "chain-in-a-circle": in_a_circle}}
        return [Feature("chain", "turn", n + 2) for n in range(len(move.via))] + _holding(ends)

    def _of_a_jump(self, jump: Jump | Escape, rows: list[Row]) -> list[Feature]:
        directions = [_direction(row, self._outline) for row in rows]
        length = min(row.over.bit_count() for row in rows)
        found = _holding(self._about_the_jump(jump, rows, length)) + self._of_every_jump
        if isinstance(jump, Escape):
            found += _holding(self._about_the_escape(jump, directions))
            greys = self.position.board.count(Token.GREY)
            found += [Feature("greys-on-the-board", "box", n + 1) for n in range(greys)]
        found += [Feature("direction", "jump", n) for n in directions]
        return found + [Feature("long-row", "jump", n) for n in range(2, length + 1)]

    def _about_the_position(self) -> _Facts:
        position, count = self.position, self.position.board.count
        return {
            "ownerless": {"ownerless-all-gone": 0 in map(count, self._ownerless)},
            "round-win": {"one-monkey-from-a-win": 1 in map(count, self._seats)},
            BAN: {"after-an-escape": position.last is Last.OUT, "after-a-pass": position.last is Last.PASS},
            "turn": {"turn-comes-round": position.turn == position.players},
        }

    def _about_the_jump(self, jump: Jump | Escape, rows: list[Row], length: int) -> _Facts:
        now, token = self._now, self.position.board[jump.origin]
        origin, _, landing = rows[0]
        neighbours = self._outline.neighbours_of(origin).bit_count()
        rivals = sum(now.holding(colour) for colour in self._seats if colour is not token)
        before_an_escape = self.trail.moves[-2:-1] if self.position.last is Last.OUT else ()

        def passes(fields: int) -> bool:
            return all(row.over & fields for row in rows)

        return {
            "grey-stays": {
                "grey-jumps": token is Token.GREY,
                "row-with-a-grey": passes(now.holding(Token.GREY)),
            },
            "any-monkey": {
                "own-monkey": token is self._own,
                "not-own-monkey": token is not self._own,
                "rivals-monkey": token is not self._own and token in self._seats,
                "instead-of-an-escape": landing and self._can_escape,
            },
            "ownerless": {"ownerless-monkey": token in self._ownerless},
            "stone": {"row-through-the-stone": passes(now.holding(Token.STONE))},
            "jump": {
                "step": length == 0,
                "row-of-one": length == 1,
                "row-with-a-rival": passes(rivals),
                "from-the-edge": neighbours < len(DIRECTIONS),
                "from-a-corner": neighbours <= len(DIRECTIONS) // 2,
            },
            "escape": {"landing-at-the-edge": landing & self._outline.rim_bits},
            BAN: {
                "same-monkey-again": origin & now.last_landing,
                "onto-the-field-just-left": landing & now.last_origin,
                "over-the-last-jumper": passes(now.last_landing),
                "ban-after-an-escape": isinstance(jump, Jump) and jump.reversed() in before_an_escape,
            },
        }

    def _about_the_escape(self, escape: Escape, directions: list[int]) -> _Facts:
        board, origin = self.position.board, escape.origin
        token, winner = board[origin], moving.winner(moving.after(self.position, escape), self.rules)
        in_box = moving.greys_in_box(board, self.rules) if self._referee.calls_for_grey(origin.bit) else None
        return {
            "escape": {
                "escape": True,
                "escape-in-two-directions": len(directions) > 1,
                "escape-into-a-gap": all(beyond_the_gap(origin, DIRECTIONS[n]) for n in directions),
            },
            "any-monkey": {"escape-of-a-rival": token is not self._own and token in self._seats},
            "ownerless": {
                "ownerless-escape": token in self._ownerless,
                "ownerless-last-monkey": token in self._ownerless and board.count(token) == 1,
            },
            "round-win": {"winning-escape": winner, "win-by-a-rival": winner not in (None, self._own)},
            "box": {"last-grey": in_box == 1, "empty-box": in_box == 0},
        }


def _holding(facts: _Facts) -> list[Feature]:
    return [Feature(name, rule) for rule, named in facts.items() for name, holds in named.items() if holds]


@lru_cache(maxsize=4096)
def _direction(row: Row, outline: Outline) -> int:
    return next(number for number, ray in enumerate(rays(outline)[row.origin]) if row in ray)


@lru_cache(maxsize=4096)
def beyond_the_gap(origin: Field, direction: Direction) -> tuple[Field, ...]:
    """The fields that lie straight ahead, but with forest in between."""
    down, right = direction
    line = (Field(origin.r + n * down, origin.q + n * right, origin.outline) for n in range(MOST_COLUMNS))
    return tuple(field for field in dropwhile(lambda each: not each.in_forest, line) if not field.in_forest)
