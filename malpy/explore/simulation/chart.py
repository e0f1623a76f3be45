"""A simulation as SVG: how rounds ended, with intervals, how long they took, and how a ladder rises."""

import math
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from malpy.explore.intervals import Rate
from malpy.explore.simulation.outcomes import Outcomes
from malpy.support.messages import Language, Message, fill, message

_WIDTH, _LEFT, _RIGHT = 840, 230, 730
_BAR, _LINE, _HISTOGRAM = 14, 20, 150
_BINS = 20
_LONGEST_CAPTION = 100
# Apart in lightness too, for colour-blind readers and grey print.
_FILLS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9")
_INK, _GRID = "#222", "#ddd"


def chart(
    headings: Sequence[Message],
    series: Sequence[tuple[Message | str, Outcomes]],
    labels: Mapping[str, Message],
    lang: Language,
    duels: Sequence[tuple[str, Rate]] = (),
) -> str:
    """`labels` names the rates to show. Each of the `duels` is that of a series with the one before it."""
    sides = [side for _, side in series]
    drawing = _Drawing(lang)
    parts = [*drawing.legend(headings, [caption for caption, _ in series])]
    if duels:
        climb = [(label, {number: rate}) for number, (label, rate) in enumerate(duels, 1)]
        parts += drawing.bars(message("simulate.chart_duels"), climb, mark=1 / len(sides[0].wins))
    rates = [side.rates() for side in sides]
    rows = [
        (label, {n: each[name] for n, each in enumerate(rates) if name in each})
        for name, label in labels.items()
    ]
    parts += [*drawing.bars(message("simulate.chart_endings"), rows), *drawing.lengths(sides)]
    body, title = "".join(parts), escape(headings[0].text(lang))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" lang="{lang}" width="{_WIDTH}" '
        f'height="{drawing.y}" viewBox="0 0 {_WIDTH} {drawing.y}" font-family="system-ui,sans-serif" '
        f'font-size="13" fill="{_INK}"><title>{title}</title>'
        f'<rect width="100%" height="100%" fill="#fff"/>{body}</svg>\n'
    )


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}"/>'


def _across(share: float) -> float:
    return _LEFT + share * (_RIGHT - _LEFT)


def _round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that is at least this large."""
    power: int = 10 ** math.floor(math.log10(max(least, 1)))
    return next(power * times for times in (1, 2, 5, 10) if power * times >= least)


class _Drawing:
    """Drawn from the top down; `y` is how far it has come."""

    def __init__(self, lang: Language) -> None:
        self.lang, self.y = lang, 28

    def _text(self, x: float, y: float, said: Message | str, style: str = "") -> str:
        text = said if isinstance(said, str) else said.text(self.lang)
        return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(text)}</text>'

    def _caption(self, said: Message | str, x: int = 20, style: str = "") -> Iterator[str]:
        for line in textwrap.wrap(said if isinstance(said, str) else said.text(self.lang), _LONGEST_CAPTION):
            yield self._text(x, self.y, line, style)
            self.y += _LINE

    def _heading(self, said: Message) -> Iterator[str]:
        self.y += _LINE // 2
        yield from self._caption(said, style='font-weight="bold"')

    def _percent(self, share: float) -> str:
        return fill("{share:.0%}", {"share": share}, self.lang)

    def legend(self, headings: Sequence[Message], captions: Sequence[Message | str]) -> Iterator[str]:
        for heading in headings:
            yield from self._caption(heading)
        for caption, colour in zip(captions, _FILLS, strict=False):
            yield _box(20, self.y - 11, 12, 12, colour)
            yield from self._caption(caption, x=38)

    def bars(
        self,
        heading: Message,
        rows: Sequence[tuple[Message | str, Mapping[int, Rate]]],
        mark: float | None = None,
    ) -> Iterator[str]:
        """A row has a rate for some of the series, by their numbers."""
        yield from self._heading(heading)
        y = top = self.y - 8
        bottom = top + sum(len(rates) * _BAR + 8 for _, rates in rows)
        for share in (0, 0.25, 0.5, 0.75, 1):
            yield _box(_across(share), top, 1, bottom - top, _GRID)
            yield self._text(_across(share), bottom + 14, self._percent(share), 'text-anchor="middle"')
        for label, rates in rows:
            yield self._text(_LEFT - 8, y + len(rates) * _BAR / 2 + 8, label, 'text-anchor="end"')
            for n, rate in rates.items():
                low, high = map(_across, rate.interval())
                yield _box(_LEFT, y + 4, _across(rate.share or 0) - _LEFT, _BAR - 1, _FILLS[n])
                yield f'<path stroke="{_INK}" d="M{low:.1f} {y + 7}v7m0-3.5H{high:.1f}m0-3.5v7"/>'
                count = message("simulate.count_of", count=rate.count, rounds=rate.trials)
                yield self._text(high + 5, y + 15, count, 'font-size="11"')
                y += _BAR
            y += 8
        if mark:
            yield f'<path stroke="{_INK}" stroke-dasharray="3" d="M{_across(mark):.1f} {top}V{bottom}"/>'
        self.y = bottom + 2 * _LINE

    def lengths(self, sides: Sequence[Outcomes]) -> Iterator[str]:
        yield from self._heading(message("simulate.chart_lengths"))
        rounds = sides[0].stuck.trials
        longest = max(side.length.quantile(1) or 0 for side in sides)
        step = _round_step((longest + 1) / _BINS)
        bins = longest // step + 1
        heights: Counter[tuple[int, int]] = Counter()
        for n, side in enumerate(sides):
            for moves, times in side.length.counts:
                heights[moves // step, n] += times
        tick = min(25, _round_step(100 * max(heights.values(), default=1) / rounds / 4)) / 100
        floor, scale = self.y + _HISTOGRAM, _HISTOGRAM / (4 * tick)
        for share in (n * tick for n in range(5)):
            yield _box(_LEFT, floor - share * scale, _RIGHT - _LEFT, 1, _GRID)
            yield self._text(_LEFT - 8, floor - share * scale + 4, self._percent(share), 'text-anchor="end"')
        width = ((_RIGHT - _LEFT) / bins - 3) / len(sides)
        for (place, n), times in sorted(heights.items()):
            height = max(1, times / rounds * scale)
            yield _box(_across(place / bins) + 1.5 + n * width, floor - height, width, height, _FILLS[n])
        for place in range(0, bins + 1, 2 if bins > 10 else 1):
            yield self._text(_across(place / bins), floor + 16, str(place * step), 'text-anchor="middle"')
        yield self._text(_across(0.5), floor + 34, message("simulate.chart_moves"), 'text-anchor="middle"')
        self.y = floor + 50
