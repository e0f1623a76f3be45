"""Finds what the jumps that an engine gets wrong have in common."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from malpy.interop.vectors.traits import Trait

_NEARLY_ALL = 0.9
_BY_CHANCE = 0.001


class SharedTraits(NamedTuple):
    """One trait or two, how many jumps had them, and how many of those went wrong."""

    traits: tuple[Trait, ...]
    mistakes: int
    chances: int


class JumpTally:
    """Of all the chances to make one kind of mistake, how many were taken, in all and by trait."""

    def __init__(self) -> None:
        self.chances = Counter[Trait | None]()
        self.mistakes = Counter[Trait | None]()
        self._cases = Counter[tuple[tuple[Trait, ...], bool]]()
        self._narrowed: dict[Trait, JumpTally] = {}

    def add(self, found: Sequence[Trait], *, mistake: bool, times: int = 1) -> None:
        self._narrowed.clear()
        self._cases[tuple(found), mistake] += times
        for trait in (None, *found):
            self.chances[trait] += times
            self.mistakes[trait] += times * mistake

    def pattern(self, found: Sequence[Trait]) -> SharedTraits | None:
        """What best predicts the mistake among these traits, if anything does better than luck would."""
        singles = [
            SharedTraits((trait,), self.mistakes[trait], self.chances[trait])
            for trait in found
            if self._is_telling(trait)
        ]
        singles.sort(key=self._f_score, reverse=True)  # of equals the first wins, and names the rule
        pairs = [pair for single in singles for pair in self._sharpened(single, found)]
        return max([*singles, *pairs], key=self._f_score, default=None)

    def _is_telling(self, trait: Trait) -> bool:
        mistakes, chances = self.mistakes[trait], self.chances[trait]
        other_mistakes, other_chances = self.mistakes[None] - mistakes, self.chances[None] - chances
        if mistakes * other_chances <= 2 * other_mistakes * chances:
            return False  # the mistake is not even twice as likely with the trait as without
        by_chance = (chances / self.chances[None]) ** mistakes
        is_needed = mistakes >= _NEARLY_ALL * self.mistakes[None] and by_chance < _BY_CHANCE
        return is_needed or mistakes >= _NEARLY_ALL * chances

    def _sharpened(self, single: SharedTraits, found: Sequence[Trait]) -> Iterator[SharedTraits]:
        """A trait that is needed but not enough, with each second one that makes it enough."""
        if single.mistakes >= _NEARLY_ALL * single.chances:
            return
        within = self._within(single.traits[0])
        for trait in filter(within._is_telling, found):
            mistakes, chances = within.mistakes[trait], within.chances[trait]
            if mistakes >= _NEARLY_ALL * max(chances, single.mistakes):
                yield SharedTraits((*single.traits, trait), mistakes, chances)

    def _within(self, trait: Trait) -> "JumpTally":
        if trait not in self._narrowed:
            self._narrowed[trait] = narrowed = JumpTally()
            for (found, mistake), times in self._cases.items():
                if trait in found:
                    narrowed.add(found, mistake=mistake, times=times)
        return self._narrowed[trait]

    def _f_score(self, pattern: SharedTraits) -> float:
        return 2 * pattern.mistakes / (pattern.chances + self.mistakes[None])
