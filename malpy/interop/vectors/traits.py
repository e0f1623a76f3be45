"""What is special about a legal jump. Vectors are chosen and tagged by it, and mistakes explained by it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from malpy.model import moving
from malpy.model.board import Token
from malpy.model.drawing import MOST_COLUMNS
from malpy.model.field import DIRECTIONS, Direction, Field
from malpy.model.jumping import landing
from malpy.model.move import Escape, Jump
from malpy.model.position import Last, Position
from malpy.model.rules import Rules
from malpy.support.messages import Message, message

RULE_OF_TRAIT = {
    "direction": "jump",
    "long-row": "jump",
    "row-through-the-stone": "stone",
    "row-with-a-grey": "grey-stays",
    "row-with-a-rival": "jump",
    "grey-jumps": "grey-stays",
    "own-monkey": "any-monkey",
    "not-own-monkey": "any-monkey",
    "rivals-monkey": "any-monkey",
    "ownerless-monkey": "ownerless",
    "ownerless-all-gone": "ownerless",
    "one-monkey-from-a-win": "round-win",
    "landing-at-the-edge": "escape",
    "same-monkey-again": "no-undo",
    "onto-the-field-just-left": "no-undo",
    "over-the-last-jumper": "no-undo",
    "after-an-escape": "no-undo",
    "after-a-pass": "no-undo",
    "escape": "escape",
    "escape-in-two-directions": "escape",
    "escape-into-a-gap": "escape",
    "escape-of-a-rival": "any-monkey",
    "ownerless-escape": "ownerless",
    "ownerless-last-monkey": "ownerless",
    "winning-escape": "round-win",
    "win-by-a-rival": "round-win",
    "greys-on-the-board": "box",
    "last-grey": "box",
    "empty-box": "box",
    "from-the-edge": "jump",
    "from-a-corner": "jump",
    "row-of-one": "jump",
    "instead-of-an-escape": "any-monkey",
}


class Trait(NamedTuple):
    """`number` tells apart the directions, the lengths of rows and the counts of greys."""

    name: str
    number: int = 0

    @property
    def rule(self) -> str:
        return RULE_OF_TRAIT[self.name]

    @property
    def label(self) -> Message:
        if self.name == "direction":
            return message(f"traits.direction{self.number}")
        return message(f"traits.{self.name.replace('-', '_')}", number=self.number)


def traits(position: Position, jump: Jump | Escape, rules: Rules) -> list[Trait]:
    ways = _ways(position, jump)
    facts = _about_the_monkey(position, jump, rules) | _about_the_rows(position, jump, ways)
    numbered = [Trait("direction", direction) for direction in ways]
    numbered += [Trait("long-row", n) for n in range(2, min(map(len, ways.values())) + 1)]
    if isinstance(jump, Escape):
        facts |= _about_the_escape(position, jump, rules) | {"escape-in-two-directions": len(ways) > 1}
        facts["escape-into-a-gap"] = all(
            beyond_the_gap(row[-1].step(DIRECTIONS[way]), DIRECTIONS[way]) for way, row in ways.items()
        )
        numbered += [Trait("greys-on-the-board", n + 1) for n in range(position.board.count(Token.GREY))]
    return [Trait(name) for name, holds in facts.items() if holds] + numbered


def clues(position: Position, jump: Jump | Escape, rules: Rules) -> list[Trait]:
    """The traits, and some more that explain a mistake but need no vectors of their own."""
    found = traits(position, jump, rules)
    ways_off = sum(jump.origin.step(direction).in_forest for direction in DIRECTIONS)
    facts = {
        "from-the-edge": ways_off > 0,
        "from-a-corner": ways_off >= 3,
        "row-of-one": Trait("long-row", 2) not in found,
        "instead-of-an-escape": isinstance(jump, Jump) and _offers_an_escape(position, rules),
    }
    return found + [Trait(name) for name, holds in facts.items() if holds]


@lru_cache(maxsize=4096)
def beyond_the_gap(point: Field, direction: Direction) -> tuple[Field, ...]:
    """If the point is in the forest, the fields that lie straight on from it."""
    down, right = direction
    ahead = (Field(point.r + n * down, point.q + n * right, point.outline) for n in range(MOST_COLUMNS // 2))
    return tuple(field for field in ahead if not field.in_forest) if point.in_forest else ()


@lru_cache(maxsize=1)  # it is asked for each jump of a position in turn
def _offers_an_escape(position: Position, rules: Rules) -> bool:
    return any(isinstance(jump, Escape) for jump in moving.legal_jumps(position, rules))


def _ways(position: Position, jump: Jump | Escape) -> dict[int, list[Field]]:
    """The row that is jumped, by the number of its direction. An escape may have several."""
    ways = {}
    for number, direction in enumerate(DIRECTIONS):
        end = landing(position, jump.origin, direction)
        if end and (end == jump.landing if isinstance(jump, Jump) else end.in_forest):
            ways[number] = list(_row(jump.origin, number, end))
    return ways


def _row(origin: Field, direction: int, end: Field) -> Iterator[Field]:
    field = origin.step(DIRECTIONS[direction])
    while field != end:
        yield field
        field = field.step(DIRECTIONS[direction])


def _about_the_monkey(position: Position, jump: Jump | Escape, rules: Rules) -> dict[str, bool]:
    board, seats = position.board, position.seats
    token, own = board[jump.origin], seats[position.turn - 1]
    ownerless = rules.colours(seats)[len(seats) :]
    return {
        "grey-jumps": token is Token.GREY,
        "own-monkey": token is own,
        "not-own-monkey": token is not own,
        "rivals-monkey": token is not own and token in seats,
        "ownerless-monkey": token in ownerless,
        "ownerless-all-gone": any(board.count(colour) == 0 for colour in ownerless),
        "one-monkey-from-a-win": any(board.count(colour) == 1 for colour in seats),
    }


def _about_the_rows(position: Position, jump: Jump | Escape, ways: dict[int, list[Field]]) -> dict[str, bool]:
    board, rows = position.board, ways.values()
    rivals = set(position.seats) - {board[jump.origin]}
    last = position.last if isinstance(position.last, Jump) else None
    end = jump.landing if isinstance(jump, Jump) else None
    return {
        "row-through-the-stone": all(any(board[field] is Token.STONE for field in row) for row in rows),
        "row-with-a-grey": all(any(board[field] is Token.GREY for field in row) for row in rows),
        "row-with-a-rival": all(any(board[field] in rivals for field in row) for row in rows),
        "landing-at-the-edge": end is not None and end in board.outline.rim,
        "same-monkey-again": last is not None and last.landing == jump.origin,
        "onto-the-field-just-left": last is not None and last.origin == end,
        "over-the-last-jumper": last is not None and all(last.landing in row for row in rows),
        "after-an-escape": position.last is Last.OUT,
        "after-a-pass": position.last is Last.PASS,
    }


def _about_the_escape(position: Position, escape: Escape, rules: Rules) -> dict[str, bool]:
    board, seats = position.board, position.seats
    token = board[escape.origin]
    is_last, is_rivals = board.count(token) == 1, token in seats and token is not seats[position.turn - 1]
    wants_grey = moving.calls_for_grey(position, escape.origin, rules)
    return {
        "escape": True,
        "escape-of-a-rival": is_rivals,
        "ownerless-escape": token not in seats,
        "ownerless-last-monkey": is_last and token not in seats,
        "winning-escape": is_last and token in seats,
        "win-by-a-rival": is_last and is_rivals,
        "last-grey": wants_grey and moving.greys_in_box(board, rules) == 1,
        "empty-box": wants_grey and moving.greys_in_box(board, rules) == 0,
    }
