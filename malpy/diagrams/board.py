"""A board as one SVG element, which stands alone as a file or is inlined any number of times in a page."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from html import escape

from malpy.diagrams.arrows import arrows_svg, barred_svg, entering_greys_svg
from malpy.diagrams.description import describe, usual_title
from malpy.diagrams.geometry import FOREST_ROUNDING, forest_corners, frame, point, token_point, xy
from malpy.diagrams.theme import STYLE, paint
from malpy.diagrams.tokens import stamped, tokens_svg
from malpy.model.field import Field, fields, rows
from malpy.model.move import Move
from malpy.model.position import Pattern, Position
from malpy.model.rules import Rules
from malpy.support.messages import Language, message, printable

_HEXAGON = "m0-30 26 15v30l-26 15-26-15v-30z"
_CAPTION_REACH = 64


def board_svg(
    position: Position | Pattern,
    rules: Rules,
    *,
    arrows: Iterable[Move] = (),
    barred: Iterable[Move] = (),
    highlight: Iterable[Field] = (),
    face_down: bool = False,
    start_fields: bool = False,
    lang: Language = "en",
    title: str | None = None,
) -> str:
    """Draws what it is given and judges nothing. A move may be drawn on the board before it or after it.

    `title` names the picture for a screen reader, which is also told where everything stands.
    """
    pattern = position.pattern() if isinstance(position, Position) else position
    if face_down:
        pattern = replace(pattern, board=pattern.board.face_down())
    radius = pattern.board.radius
    arrows, barred, marked = tuple(arrows), tuple(barred), sorted(set(highlight))
    starts = rules.start_fields if start_fields else ()
    words = describe(pattern, arrows=arrows, barred=barred, highlight=marked, start_fields=starts, lang=lang)
    box = frame(radius)
    return "".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="malpy-board" role="img" xml:lang="{lang}" '
            f'lang="{lang}" viewBox="{" ".join(map(str, box))}" width="{box.width}" height="{box.height}" '
            'font-family="system-ui,sans-serif" text-anchor="middle" '
            'stroke-linecap="round" stroke-linejoin="round">',
            f"<title>{escape(printable(title or usual_title(radius).text(lang)))}</title>",
            f"<desc>{escape(words)}</desc><style>{STYLE}</style>",
            _ground(radius, lang),
            _outlined(starts, f'{paint("start")} stroke-width="2.5" stroke-dasharray="0 6"'),
            _outlined(marked, f'{paint("marked")} stroke-width="3"'),
            arrows_svg(pattern, arrows),
            barred_svg(pattern, barred),
            _names(radius),
            _tokens(pattern),
            entering_greys_svg(pattern, arrows + barred),
            "</svg>",
        ]
    )


@cache
def _ground(radius: int, lang: Language) -> str:
    """The forest, with a tab at its foot for the caption, and the fields."""
    box = frame(radius)
    foot = box.top + box.height
    tab = f"M{-_CAPTION_REACH} {foot - FOREST_ROUNDING}h{2 * _CAPTION_REACH}v-20h{-2 * _CAPTION_REACH}z"
    forest = f"M{xy(*forest_corners(radius))}z{tab}"
    caption = escape(message("diagram.assumed").text(lang))
    return (
        f'<path {paint("forest")} stroke-width="{2 * FOREST_ROUNDING}" d="{forest}"/>'
        f'<text {paint("caption")} y="{foot - 9}" font-size="13">{caption}</text>'
        f'<path {paint("fields")} d="{"".join(map(_row_of_hexagons, rows(radius)))}"/>'
    )


def _row_of_hexagons(row: Sequence[Field]) -> str:
    """A zigzag out, a zigzag back, and the walls between: half the bytes of so many hexagons."""
    corner, count = point(row[0]) - (26 + 15j), len(row)
    outline = f"M{xy(corner)}l{' '.join(['26-15 26 15'] * count)}v30l{'-26 15-26-15' * count}z"
    return f"{outline}m0 30{'m52-30v30' * (count - 1)}"


def _outlined(chosen: Sequence[Field], attributes: str) -> str:
    return stamped(_HEXAGON, [point(field) for field in chosen], attributes)


@cache
def _names(radius: int) -> str:
    lines = []
    for row in rows(radius):
        names = "".join(f'<text x="{point(field).real:.0f}">{field}</text>' for field in row)
        lines.append(f'<g transform="translate(0 {point(row[0]).imag + 20:.0f})">{names}</g>')
    return f'<g {paint("names")} font-size="11" stroke-width="0">{"".join(lines)}</g>'


def _tokens(pattern: Pattern) -> str:
    standing = defaultdict(list)
    for field in fields(pattern.board.radius):
        if (sign := pattern.sign(field)) != ".":
            standing[sign].append(token_point(field))
    return tokens_svg(standing)
