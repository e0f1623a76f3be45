"""Ways of playing that head for the rare endings, which random play almost never meets.

A style only scores the moves that the model offers, so it cannot make a game illegal.
"""

from collections.abc import Mapping
from functools import lru_cache

from malpy.model.board import Token
from malpy.model.field import DIRECTIONS, Field, Outline
from malpy.model.jumping import landing
from malpy.model.move import Escape, Jump
from malpy.model.position import Position


class Style:
    """No preference. The higher a score, the more a style wants that jump, or that field for a grey."""

    def __init__(self, position: Position) -> None:
        self.position = position

    def jump(self, jump: Jump | Escape) -> int:
        return 0

    def grey(self, field: Field) -> int:
        return 0


class Racing(Style):
    """Hurries the smallest troop out, for a quick win."""

    def __init__(self, position: Position) -> None:
        super().__init__(position)
        board = position.board
        sizes = {colour: board.count(colour) for colour in position.seats}
        size = self._size_to_hurry(list(sizes.values()))
        self.runners = {field for field in board.monkeys() if sizes.get(board[field], size) == size}
        self.gates = {gate for runner in self.runners for gate in self._gates(runner)}

    def _size_to_hurry(self, sizes: list[int]) -> int:
        return min(sizes)

    def _gates(self, runner: Field) -> list[Field]:
        """The free fields on which one more token would let the runner out."""
        ends = [(landing(self.position, runner, way) or runner.step(way), way) for way in DIRECTIONS]
        return [end for end, way in ends if not end.in_forest and end.step(way).in_forest]

    def jump(self, jump: Jump | Escape) -> int:
        if isinstance(jump, Escape):
            return 2 if jump.origin in self.runners else -1
        if jump.origin in self.runners:
            depths = _steps_from_the_rim(jump.origin.outline)
            return int(depths[jump.landing] < depths[jump.origin])
        return int(jump.landing in self.gates)

    def grey(self, field: Field) -> int:
        near = any(field.step(way) in self.runners for way in DIRECTIONS)
        return 2 * (field in self.gates) + near


class Levelling(Racing):
    """Hurries the largest troop out, so that the round needs as many greys as it can."""

    def _size_to_hurry(self, sizes: list[int]) -> int:
        return max(sizes)


class Scattering(Style):
    """Moves tokens onto fields of which no two touch, so that the round gets stuck."""

    def __init__(self, position: Position) -> None:
        super().__init__(position)
        self._anchor = (*position.board.fields_of(Token.STONE), *position.board.outline.fields[:1])[0]

    def _is_lonely(self, field: Field) -> bool:
        """One field in three is, the first stone's among them."""
        return (field.r - field.q - self._anchor.r + self._anchor.q) % 3 == 0

    def jump(self, jump: Jump | Escape) -> int:
        if isinstance(jump, Escape):
            return -1 if self._is_lonely(jump.origin) else 3
        if self._is_lonely(jump.origin):
            return -2
        return 2 if self._is_lonely(jump.landing) else 0

    def grey(self, field: Field) -> int:
        return self._is_lonely(field)


@lru_cache(maxsize=16)
def _steps_from_the_rim(outline: Outline) -> Mapping[Field, int]:
    return {field: min(map(field.steps_to, outline.rim)) for field in outline.fields}


STYLES = (Style, Racing, Levelling, Scattering)
