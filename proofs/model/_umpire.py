"""The rules written a second time, from their text, to hold the model against.

It imports nothing of malpy, has its own coordinates, and speaks only in the notation.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

# A row and a column. The fields of a row are two columns apart.
Spot = tuple[int, int]

_WAYS = ((0, 2), (0, -2), (1, 1), (1, -1), (-1, 1), (-1, -1))


def _steps_out(spot: Spot) -> int:
    return max(abs(spot[0]), (abs(spot[0]) + abs(spot[1])) // 2)


class Umpire:
    """Follows one match. `circle` has the players' colours, clockwise from the youngest."""

    def __init__(self, settings: Mapping[str, Any], circle: str) -> None:
        self.settings, self.circle = settings, circle
        signs = self._drawn() if settings.get("board") else self._hexagon()
        self.rows = [[spot for spot in sorted(signs) if spot[0] == y] for y in sorted({y for y, _ in signs})]
        self.stones = [spot for spot, sign in signs.items() if sign == "@"]
        self.names = {
            spot: f"{chr(ord('a') + y)}{n}"
            for y, row in enumerate(self.rows)
            for n, spot in enumerate(row, 1)
        }
        self.spots = {name: spot for spot, name in self.names.items()}
        self.starts = [spot for spot in self.names if signs[spot] == "s" or self._is_start(spot)]
        self.grey_spots = self._grey_spots()
        self.longest = max(len(self.rows), *map(len, self.rows))
        self.troop = settings["monkeys"] or 12 // len(circle)
        self.starter = circle[0]
        self.rounds = 0
        self.bananas: Counter[str] = Counter()
        self._deal()

    def _drawn(self) -> dict[Spot, str]:
        lines = enumerate(self.settings["board"].splitlines())
        return {(y, x): sign for y, line in lines for x, sign in enumerate(line) if sign in ".s@"}

    def _hexagon(self) -> dict[Spot, str]:
        """With the centre at (0, 0)."""
        radius = self.settings["radius"]
        return {
            (y, x): "." if y or x else "@"
            for y in range(-radius, radius + 1)
            for x in range(abs(y) - 2 * radius, 2 * radius - abs(y) + 1, 2)
        }

    def _grey_spots(self) -> list[Spot]:
        where = self.settings["grey_fields"]
        if where == "rim":
            return [(y, x) for y, x in self.names if any((y + a, x + b) not in self.names for a, b in _WAYS)]
        if isinstance(where, str):
            return {"any": [*self.names], "not-vacated": [*self.names], "start": self.starts}[where]
        return [self.spots[name] for name in where]

    def _is_start(self, spot: Spot) -> bool:
        start, away = self.settings["start"] or (), _steps_out(spot)
        if start == "star":
            return away == 1 or (away == 2 and spot not in [(2 * y, 2 * x) for y, x in _WAYS])
        if start in ("ring", "inner"):
            return away == 2 or (away == 1 and start == "inner")
        return self.names[spot] in start

    def _deal(self) -> None:
        self.rounds += 1
        first = self.circle.index(self.starter)
        self.seats = self.circle[first:] + self.circle[:first]
        # Who passes to the left receives from the right, which is the seat before.
        giver = 0 if not self.settings["crazy"] else -1 if self.rounds % 2 else 1
        self.hands = [
            [colour] * (self.troop - 1) + [self.seats[(seat + giver) % len(self.seats)]]
            for seat, colour in enumerate(self.seats)
        ]
        spare = len(self.seats) == 5 and not self.settings["monkeys"]
        self.ownerless = [colour for colour in "rybgpw" * 2 if spare and colour not in self.seats]
        self.board = dict.fromkeys(self.stones, "@")
        self.greys = self.settings["greys"]
        self.forest = ""
        self.turns = 0
        self.last = "none"
        self.seen: Counter[object] = Counter()

    def next_round(self) -> None:
        if self.settings["next_starter"] == "rotate":
            self.starter = self.circle[self.rounds % len(self.circle)]
        elif self.settings["next_starter"] == "winner":
            self.starter = self.winner() or self.starter
        self._deal()

    def hand(self) -> list[str]:
        """What is to be placed now; nothing once the jumping has begun."""
        return self.hands[self.turns % len(self.seats)] or self.ownerless

    def winner(self) -> str | None:
        return next((colour for colour in self.seats if self.forest.count(colour) == self.troop), None)

    def champion(self) -> str | None:
        return next((colour for colour, won in self.bananas.items() if won == self.settings["bananas"]), None)

    def ending(self) -> str | None:
        """How the round has ended, unless by having no legal step."""
        if self.winner():
            return "won"
        limit = self.settings["repetition"]
        return "repeated" if 0 < limit <= max(self.seen.values(), default=0) else None

    def position(self) -> str:
        board = "/".join("".join(self.board.get(spot, ".") for spot in row) for row in self.rows)
        seats = "" if "rybgpw".startswith(self.seats) else f" seats={self.seats}"
        turn = self.turns % len(self.seats) + 1
        return f"{board} players={len(self.seats)} turn={turn} last={self.last}{seats}"

    def rulings(self) -> dict[str, str | None]:
        """Every legal step, with None, and the steps that are nearly legal, each with the rule it breaks."""
        if self.hand():
            return dict(self._placings())
        found = dict(self._jumps())
        held_by_ban = None not in found.values() and "no-undo" in found.values()
        found["pass"] = None if held_by_ban and self.settings["stuck"] == "pass" else "turn"
        return dict.fromkeys(found, "round-win") if self.ending() else found

    def _placings(self) -> Iterator[tuple[str, str | None]]:
        free = [spot for spot in self.starts if spot not in self.board]
        for spot, name in self.names.items():
            for colour in self.hand():
                yield f"{colour}@{name}", None if spot in free else "placement"
        for colour in sorted(set("rybgpw") - set(self.hand())):
            if colour not in (*self.seats, *self.ownerless):
                broken = "troops"
            elif colour in self.ownerless or not any(self.hands):
                broken = "ownerless"
            else:
                broken = "crazy" if self.settings["crazy"] else "placement"
            yield f"{colour}@{self.names[free[0]]}", broken
        yield "pass", "placement"

    def _jumps(self) -> Iterator[tuple[str, str | None]]:
        for origin in self.board:
            name, way_out = self.names[origin], False
            for down, east in _WAYS:
                line = [(origin[0] + n * down, origin[1] + n * east) for n in range(1, self.longest + 1)]
                gap = next(n for n, spot in enumerate(line) if spot not in self.board)
                way_out |= gap > 0 and line[gap] not in self.names
                for n, spot in enumerate(line[: gap + 3]):
                    if spot in self.names and n == gap > 0:
                        yield f"{name}-{self.names[spot]}", self._bar(origin, self.names[spot])
                    elif spot in self.names and origin not in self.stones:
                        yield f"{name}-{self.names[spot]}", "jump"
            broken = self._bar(origin, "out") if way_out or origin in self.stones else "escape"
            yield from [(f"{name}-out", broken)] if broken else self._escapes(origin)

    def _bar(self, origin: Spot, target: str) -> str | None:
        if origin in self.stones:
            return "stone"
        if self.board[origin] == "x" and target == "out":
            return "grey-stays"
        return "no-undo" if self._ban() in (self.names[origin], f"{self.names[origin]}-{target}") else None

    def _ban(self) -> str | None:
        came_from, _, came_to = self.last.partition("-")
        bans = {"exact": f"{came_to}-{came_from}", "same-monkey": came_to, "off": None}
        return bans[self.settings["undo_ban"]] if came_to else None

    def _escapes(self, origin: Spot) -> Iterator[tuple[str, str | None]]:
        colour = self.board[origin]
        wins = colour in self.seats and self.forest.count(colour) == self.troop - 1
        called = self.settings["grey_after_win"] or not wins
        taken = self.board.keys() - ([] if self.settings["grey_fields"] == "not-vacated" else [origin])
        allowed = set(self.grey_spots) - taken if called and self.greys else set()
        broken = "box" if called and not self.greys else "grey-enters"
        yield f"{self.names[origin]}-out", broken if allowed else None
        for spot, name in self.names.items():
            yield f"{self.names[origin]}-out+{name}", None if spot in allowed else broken

    def play(self, step: str) -> None:
        """Make a legal step."""
        if "@" in step:
            colour, name = step.split("@")
            hand = self.hand()
            hand.remove(colour)
            self.turns += hand is not self.ownerless
            self.board[self.spots[name]] = colour
        else:
            self._move(step)
            self.turns += 1
        if not self.hand():
            self.seen[frozenset(self.board.items()), self.turns % len(self.seats), self._ban()] += 1

    def _move(self, move: str) -> None:
        origin, _, target = move.partition("-")
        self.last = "out" if target.startswith("out") else move
        if self.last == "out":
            self.forest += self.board.pop(self.spots[origin])
            if grey := target.removeprefix("out").removeprefix("+"):
                self.board[self.spots[grey]] = "x"
                self.greys -= 1
            self.bananas.update(self.winner() or "")
        elif target:
            self.board[self.spots[target]] = self.board.pop(self.spots[origin])
