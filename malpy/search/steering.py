"""Ways of playing that head for what random play seldom meets.

A style only scores the moves that the model offers. So it serves any rules, and cannot make a game illegal.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Protocol, TypeVar

from malpy.board.field import DIRECTIONS, Field, Outline
from malpy.board.tokens import Token
from malpy.model.move import Escape, Jump, Move
from malpy.model.position import Position
from malpy.model.round import Round

_Item = TypeVar("_Item")
_FREE_MOVE = 8  # one in so many follows no style, which keeps a style from going round in circles


class Picker(Protocol):
    def __call__(self, items: Sequence[_Item], /) -> _Item: ...


class Style:
    """No preference. The higher a score, the more a style wants that jump, or that field for a grey."""

    def __init__(self, position: Position) -> None:
        self.position = position

    def jump(self, jump: Jump | Escape) -> int:
        return 0

    def grey(self, field: Field) -> int:
        return 0


Steering = Callable[[Position], Style]


def steered_move(now: Round, moves_made: int, steering: Steering, pick: Picker) -> Move:
    """One of the legal moves that the style likes best. There must be a legal move."""
    style = (Style if moves_made % _FREE_MOVE == _FREE_MOVE - 1 else steering)(now.position)
    greys: dict[Jump | Escape, list[Field]] = {}
    for move in now.legal_moves():
        if isinstance(move, Escape):
            greys.setdefault(Escape(move.origin, via=move.via), []).extend(filter(None, [move.grey]))
        elif isinstance(move, Jump):
            greys[move] = []
        else:
            return move
    jump = _favourite(list(greys), style.jump, pick)
    if isinstance(jump, Escape) and greys[jump]:
        return replace(jump, grey=_favourite(greys[jump], style.grey, pick))
    return jump


def _favourite(items: Sequence[_Item], score: Callable[[_Item], int], pick: Picker) -> _Item:
    scores = [score(item) for item in items]
    best = max(scores)
    return pick([item for item, scored in zip(items, scores, strict=True) if scored == best])


class Racing(Style):
    """Hurries the monkeys of these colours out; or else the smallest troop, for a quick win."""

    def __init__(self, position: Position, colours: Collection[Token] = ()) -> None:
        super().__init__(position)
        board = position.board
        sizes = {colour: board.count(colour) for colour in position.seats}
        size = self._size_to_hurry(list(sizes.values()))
        self.runners = {
            field
            for field in board.monkeys()
            if (board[field] in colours if colours else sizes.get(board[field], size) == size)
        }
        self.gates = {gate for runner in self.runners for gate in self._gates(runner)}

    def _size_to_hurry(self, sizes: list[int]) -> int:
        return min(sizes)

    def _gates(self, runner: Field) -> list[Field]:
        """The free fields on which one more token would make a row from the runner to the forest."""
        gates = []
        for way in DIRECTIONS:
            end = runner.step(way)
            while end in self.position.board:
                end = end.step(way)
            if not end.in_forest and end.step(way).in_forest:
                gates.append(end)
        return gates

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
            return -3 if _is_a_last_monkey(self.position, jump) else -1 if self._is_lonely(jump.origin) else 3
        if self._is_lonely(jump.origin):
            return -2
        return 2 if self._is_lonely(jump.landing) else 0

    def grey(self, field: Field) -> int:
        return self._is_lonely(field)


class Parting(Style):
    """Moves tokens apart. On a small board it gets stuck more often than `Scattering`."""

    def _neighbours(self, field: Field) -> int:
        return sum(field.step(way) in self.position.board for way in DIRECTIONS)

    def jump(self, jump: Jump | Escape) -> int:
        if isinstance(jump, Escape):
            return -len(DIRECTIONS) if _is_a_last_monkey(self.position, jump) else 1
        return int(self._neighbours(jump.landing) <= min(1, self._neighbours(jump.origin) - 1))

    def grey(self, field: Field) -> int:
        return -(self._neighbours(field) // 2)


def _is_a_last_monkey(position: Position, escape: Escape) -> bool:
    return position.board.count(position.board[escape.origin]) == 1


class Filling(Style):
    """Moves tokens onto the wanted row. Greys are kept off its head, since they cannot escape."""

    def __init__(self, position: Position, wanted: Sequence[Field]) -> None:
        super().__init__(position)
        self._wanted = wanted

    def jump(self, jump: Jump | Escape) -> int:
        worth = self.grey if self.position.board[jump.origin] is Token.GREY else self._wanted.count
        gain = 1 if isinstance(jump, Escape) else 2 * worth(jump.landing)  # an escape's grey can go anywhere
        return gain - 3 * worth(jump.origin)

    def grey(self, field: Field) -> int:
        return -1 if field == self._wanted[0] else field in self._wanted


@lru_cache(maxsize=16)
def _steps_from_the_rim(outline: Outline) -> Mapping[Field, int]:
    return {field: min(map(field.steps_to, outline.rim)) for field in outline.fields}


STYLES = (Style, Racing, Levelling, Scattering)
