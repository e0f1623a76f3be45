"""States up to the board's symmetries."""

from collections.abc import Iterable
from operator import getitem

from malpy.board.field import Field, bits
from malpy.search.states import Packed, StateSpace


class _ByteImages(dict[int, int]):
    """For each value of one byte of a state, its images side by side in one integer."""

    def __init__(self, of_each_bit: list[int]) -> None:
        self.of_each_bit = of_each_bit

    def __missing__(self, byte: int) -> int:
        self[byte] = sum(self.of_each_bit[bit.bit_length() - 1] for bit in bits(byte))
        return self[byte]


class Orbits:
    """Under the symmetries that change no rule, and that map each set of fields in `kept` onto itself."""

    def __init__(self, space: StateSpace, *kept: Iterable[Field]) -> None:
        rules = space.rules
        start = [rules.start_fields] if rules.reads("start") else []
        images = space.shape.layout.symmetries_keeping(*rules.named_fields, *start, *kept)
        size = space.won.bit_length()
        self._mask, self._offsets = (1 << size) - 1, range(0, size * len(images), size)
        placed = list(zip(images, self._offsets, strict=True))
        of_field = [sum(image[field].bit << at for image, at in placed) for field in space.outline.fields]
        of_field += [0] * (space.width - len(of_field))
        of_bit = [each << layer for layer in range(0, size - 1, space.width) for each in of_field]
        for bit in range(space.numbers_shift, space.numbers_shift + space.width):  # these stand for no field
            of_bit[bit] = sum(1 << bit + offset for offset in self._offsets)
        of_bit.append(sum(space.won << offset for offset in self._offsets))
        self._tables = [_ByteImages(of_bit[start : start + 8]) for start in range(0, size, 8)]

    def images(self, state: Packed) -> list[Packed]:
        together = sum(map(getitem, self._tables, state.to_bytes(len(self._tables), "little")))
        mask = self._mask
        return [together >> offset & mask for offset in self._offsets]

    def least(self, state: Packed) -> Packed:
        return min(self.images(state))
