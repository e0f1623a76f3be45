"""What is special about a legal jump. Vectors are chosen by it, and mistakes explained."""

from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from malpy.board.drawing import MOST_COLUMNS
from malpy.board.field import DIRECTIONS, Direction, Field, fields_ahead
from malpy.board.tokens import Token
from malpy.model import moving
from malpy.model.move import Escape, Jump
from malpy.model.position import Last, Position
from malpy.model.referee import BAN
from malpy.model.rules import Rules
from malpy.support.messages import Message, message

RULE_OF_FEATURE = {
    "direction": "jump",
    "long-row": "jump",
    "step": "jump",
    "chain": "turn",
    "chain-into-the-forest": "turn",
    "chain-in-a-circle": "turn",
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


class Feature(NamedTuple):
    """`number` tells apart the directions, the lengths of rows and chains, and the counts of greys."""

    name: str
    number: int = 0

    @property
    def rule(self) -> str:
        return RULE_OF_FEATURE[self.name]

    @property
    def label(self) -> Message:
        if self.name == "direction":
            return message(f"features.direction{self.number}")
        return message(f"features.{self.name.replace('-', '_')}", number=self.number)


def situation(position: Position, rules: Rules) -> str:
    """The name of the corner that the position is in, if it is in one."""
    if moving.winner(position, rules):
        return "won"
    if moving.legal_jumps(position, rules):
        return "set-up" if position.last is Last.NONE else ""
    barring = {barred.rule for barred in moving.first_jumps(position, rules).values() if barred}
    return "stuck-by-the-ban-alone" if BAN in barring else "stuck"


def has_two_ways_out(position: Position, rules: Rules) -> bool:
    escapes = (jump for jump in moving.legal_jumps(position, rules) if isinstance(jump, Escape))
    return any(len(_ways(position, escape)) > 1 for escape in escapes)


def features(position: Position, jump: Jump | Escape, rules: Rules) -> list[Feature]:
    """Of a chain only its length and its end are told. Its single jumps are met on their own."""
    if jump.via:
        ends = {
            "chain-into-the-forest": isinstance(jump, Escape),
            "chain-in-a-circle": _end(jump) == jump.origin,
        }
        lengths = [Feature("chain", n) for n in range(2, len(jump.via) + 2)]
        return lengths + [Feature(name) for name, holds in ends.items() if holds]
    ways = _ways(position, jump)
    facts = _about_the_monkey(position, jump, rules) | _about_the_rows(position, jump, ways)
    numbered = [Feature("direction", direction) for direction in ways]
    numbered += [Feature("long-row", n) for n in range(2, min(map(len, ways.values())) + 1)]
    if isinstance(jump, Escape):
        facts |= _about_the_escape(position, jump, rules) | {"escape-in-two-directions": len(ways) > 1}
        facts["escape-into-a-gap"] = all(
            beyond_the_gap(row[-1].step(DIRECTIONS[way]), DIRECTIONS[way]) for way, row in ways.items()
        )
        numbered += [Feature("greys-on-the-board", n + 1) for n in range(position.board.count(Token.GREY))]
    return [Feature(name) for name, holds in facts.items() if holds] + numbered


def clues(position: Position, jump: Jump | Escape, rules: Rules) -> list[Feature]:
    """The features, and some more that explain a mistake but need no vectors of their own."""
    found = features(position, jump, rules)
    ways_off = sum(jump.origin.step(direction).in_forest for direction in DIRECTIONS)
    facts = {
        "from-the-edge": ways_off > 0,
        "from-a-corner": ways_off >= 3,
        "row-of-one": not {Feature("long-row", 2), Feature("step"), Feature("chain", 2)} & set(found),
        "instead-of-an-escape": isinstance(jump, Jump) and _offers_an_escape(position, rules),
    }
    return found + [Feature(name) for name, holds in facts.items() if holds]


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
    """The fields that are jumped, in order, by the number of their direction. An escape may have several."""
    ways = {}
    for number, direction in enumerate(DIRECTIONS):
        ahead = list(fields_ahead(jump.origin, direction))
        row = list(takewhile(position.is_occupied, ahead))
        if ahead and next(iter(ahead[len(row) :]), None) == _end(jump):
            ways[number] = row
    return ways


def _end(jump: Jump | Escape) -> Field | None:
    return jump.landing if isinstance(jump, Jump) else None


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
    end = _end(jump)
    return {
        "step": not any(rows),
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
    is_rivals = token in seats and token is not seats[position.turn - 1]
    is_ownerless = token in rules.colours(seats)[len(seats) :]
    winner = moving.winner(moving.after(position, escape), rules)
    wants_grey = moving.calls_for_grey(position, escape.origin, rules)
    return {
        "escape": True,
        "escape-of-a-rival": is_rivals,
        "ownerless-escape": is_ownerless,
        "ownerless-last-monkey": is_ownerless and board.count(token) == 1,
        "winning-escape": winner is not None,
        "win-by-a-rival": winner not in (None, seats[position.turn - 1]),
        "last-grey": wants_grey and moving.greys_in_box(board, rules) == 1,
        "empty-box": wants_grey and moving.greys_in_box(board, rules) == 0,
    }
