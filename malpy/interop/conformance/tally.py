"""Finds what the jumps that an engine gets wrong have in common."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from malpy.interop.vectors.jump_features import Feature

_NEARLY_ALL = 0.9
_BY_CHANCE = 0.001


class SharedFeatures(NamedTuple):
    """One feature or two, how many jumps had them, and how many of those went wrong."""

    features: tuple[Feature, ...]
    mistakes: int
    chances: int


class JumpTally:
    """Of all the chances to make one kind of mistake, how many were taken, in all and by feature."""

    def __init__(self) -> None:
        self.chances = Counter[Feature | None]()
        self.mistakes = Counter[Feature | None]()
        self._cases = Counter[tuple[tuple[Feature, ...], bool]]()
        self._narrowed: dict[Feature, JumpTally] = {}

    def add(self, found: Sequence[Feature], *, mistake: bool, times: int = 1) -> None:
        self._narrowed.clear()
        self._cases[tuple(found), mistake] += times
        for feature in (None, *found):
            self.chances[feature] += times
            self.mistakes[feature] += times * mistake

    def pattern(self, found: Sequence[Feature]) -> SharedFeatures | None:
        """What best predicts the mistake among these features, if anything does better than luck would."""
        singles = [
            SharedFeatures((feature,), self.mistakes[feature], self.chances[feature])
            for feature in found
            if self._is_telling(feature)
        ]
        singles.sort(key=self._f_score, reverse=True)  # of equals the first wins, and names the rule
        pairs = [pair for single in singles for pair in self._sharpened(single, found)]
        return max([*singles, *pairs], key=self._f_score, default=None)

    def _is_telling(self, feature: Feature) -> bool:
        mistakes, chances = self.mistakes[feature], self.chances[feature]
        other_mistakes, other_chances = self.mistakes[None] - mistakes, self.chances[None] - chances
        if mistakes * other_chances <= 2 * other_mistakes * chances:
            return False  # the mistake is not even twice as likely with the feature as without
        by_chance = (chances / self.chances[None]) ** mistakes
        is_needed = mistakes >= _NEARLY_ALL * self.mistakes[None] and by_chance < _BY_CHANCE
        return is_needed or mistakes >= _NEARLY_ALL * chances

    def _sharpened(self, single: SharedFeatures, found: Sequence[Feature]) -> Iterator[SharedFeatures]:
        """A feature that is needed but not enough, with each second one that makes it enough."""
        if single.mistakes >= _NEARLY_ALL * single.chances:
            return
        within = self._within(single.features[0])
        for feature in filter(within._is_telling, found):
            mistakes, chances = within.mistakes[feature], within.chances[feature]
            if mistakes >= _NEARLY_ALL * max(chances, single.mistakes):
                yield SharedFeatures((*single.features, feature), mistakes, chances)

    def _within(self, feature: Feature) -> "JumpTally":
        if feature not in self._narrowed:
            self._narrowed[feature] = narrowed = JumpTally()
            for (found, mistake), times in self._cases.items():
                if feature in found:
                    narrowed.add(found, mistake=mistake, times=times)
        return self._narrowed[feature]

    def _f_score(self, pattern: SharedFeatures) -> float:
        return 2 * pattern.mistakes / (pattern.chances + self.mistakes[None])
