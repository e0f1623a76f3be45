"""Finds what the jumps that an engine gets wrong have in common."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from malpy.interop.vectors.features import Feature

_NEARLY_ALL = 0.9
_BY_CHANCE = 0.001
_ESCAPE = Feature("escape", "escape")


class SharedFeatures(NamedTuple):
    """One feature or two, how many jumps had them, and how many of those went wrong."""

    features: tuple[Feature, ...]
    mistakes: int
    chances: int


class MistakeTally:
    """The chances to make one kind of mistake. A set of them is an integer, with a bit for each."""

    def __init__(self, chances: Iterable[tuple[Sequence[Feature], bool]]) -> None:
        self._all = self._mistakes = 0
        self._having = defaultdict[Feature, int](int)
        for number, (features, is_mistake) in enumerate(chances):
            self._all |= 1 << number
            self._mistakes |= is_mistake << number
            for feature in features:
                self._having[feature] |= 1 << number

    def errs_short_of_the_forest(self, feature: Feature) -> bool:
        return bool(self._mistakes & self._having[feature] & ~self._having[_ESCAPE])

    def pattern(self, found: Sequence[Feature]) -> SharedFeatures | None:
        """What best predicts the mistake among these features, if anything does better than luck would.

        Of a pair, the more telling one comes first.
        """
        # Jumps and escapes are also taken apart, for a mistake that needs an escape and one thing more.
        alike = self._having[_ESCAPE] if _ESCAPE in found else self._all & ~self._having[_ESCAPE]
        patterns = [*self._patterns(found, self._all), *self._patterns(found, alike)]
        return max(patterns, key=self._f_score, default=None)

    def _f_score(self, pattern: SharedFeatures) -> float:
        return 2 * pattern.mistakes / (pattern.chances + self._mistakes.bit_count())

    def _patterns(self, found: Sequence[Feature], among: int) -> list[SharedFeatures]:
        singles = sorted(self._telling(found, among), key=self._f_score, reverse=True)
        # A feature that is needed but not enough goes with a second one that makes it enough.
        pairs = [
            second._replace(features=single.features + second.features)
            for single in singles
            if single.mistakes < _NEARLY_ALL * single.chances
            for second in self._telling(found, among & self._having[single.features[0]])
            if second.mistakes >= _NEARLY_ALL * max(second.chances, single.mistakes)
        ]
        return singles + pairs

    def _telling(self, found: Sequence[Feature], among: int) -> Iterable[SharedFeatures]:
        """The features that make the mistake over twice as likely, and that it needs or that ensure it."""
        all_mistakes, all_chances = self._count(among)
        for feature in found:
            mistakes, chances = self._count(among & self._having[feature])
            if mistakes * (all_chances - chances) > 2 * (all_mistakes - mistakes) * chances:
                is_no_luck = (chances / all_chances) ** mistakes < _BY_CHANCE
                if (
                    is_no_luck and mistakes >= _NEARLY_ALL * all_mistakes
                ) or mistakes >= _NEARLY_ALL * chances:
                    yield SharedFeatures((feature,), mistakes, chances)

    def _count(self, chances: int) -> tuple[int, int]:
        """How many of them went wrong, and how many they are."""
        return (chances & self._mistakes).bit_count(), chances.bit_count()
