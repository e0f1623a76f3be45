"""A board as one SVG element, which stands alone as a file or is inlined any number of times in a page."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from html import escape
from textwrap import wrap

from malpy.board.field import Field, Outline
from malpy.board.tokens import Token
from malpy.diagrams.arrows import arrows_svg, ban_svg, barred_svg, entering_greys_svg
from malpy.diagrams.description import in_short, listed, what_is_banned, whereabouts, whose_turn
from malpy.diagrams.geometry import FOREST_ROUNDING, Viewport, forest_corners, frame, point, token_point, xy
from malpy.diagrams.refereeing import banned, position_shown
from malpy.diagrams.theme import STYLE, SVG_ATTRIBUTES, paint
from malpy.diagrams.tokens import doubts_svg, stamped, tokens_svg
from malpy.model.move import Move
from malpy.model.position import Pattern, Position
from malpy.model.rules import Rules
from malpy.support.messages import Language, message, printable

_HEXAGON = "m0-30 26 15v30l-26 15-26-15v-30z"
_CAPTION_REACH = 64
_LETTER_WIDTH = 6.2  # in a caption, on average
_HEADING_LETTER_WIDTH = 12  # allows for capitals
_HEADING_LINE = 22


def board_svg(
    position: Position | Pattern,
    rules: Rules,
    *,
    arrows: Iterable[Move] = (),
    barred: Iterable[Move] = (),
    highlight: Iterable[Field] = (),
    face_down: bool = False,
    start_fields: bool = False,
    turn: bool = True,
    ban: bool = True,
    colours: Mapping[Field, Sequence[Token]] | None = None,
    lang: Language = "en",
    title: str | None = None,
    headed: bool = False,
) -> str:
    """Draws what it is given and judges nothing. A move may be drawn on the board before it or after it.

    The `turn` and the `ban` are shown if the position gives them. `colours` are those that face-down monkeys
    can have. `title` names the picture for a screen reader, which is also told where everything stands.
    If `headed`, it is printed above the board too.
    """
    given = position.pattern() if isinstance(position, Position) else position
    arrows, barred, marked = tuple(arrows), tuple(barred), sorted(set(highlight))
    known = {field: each[0] for field, each in (colours or {}).items() if len(each) == 1}
    doubts = {field: each for field, each in (colours or {}).items() if len(each) > 1}
    shown = replace(given, board=(given.board.face_down() if face_down else given.board).put_all(known))
    outline, starts = given.board.outline, rules.start_fields if start_fields else ()
    under_ban = banned(position_shown(given, rules), rules) if ban else None
    remarks = list(filter(None, (whose_turn(given, rules) if turn else None, what_is_banned(under_ban))))
    signed = sorted({*shown.board, *shown.open_fields})
    marks = listed(start=starts, arrows=arrows, barred=barred, marked=marked)
    description = " ".join(said.text(lang) for said in (*whereabouts(shown, doubts), *remarks, *marks))
    kind = "diagram.assumed" if rules.is_assumed else "diagram.drawn"
    name = printable(title or message(f"{kind}_title", fields=len(outline.fields)).text(lang))
    heading, box = _heading(name, frame(outline)) if headed else ("", frame(outline))
    return "".join(
        [
            f'<svg {SVG_ATTRIBUTES} role="img" xml:lang="{lang}" lang="{lang}" ',
            f'viewBox="{" ".join(map(str, box))}" width="{box.width}" height="{box.height}">',
            f"<title>{escape(name)}</title><desc>{escape(description)}</desc><style>{STYLE}</style>",
            heading,
            _forest(outline, tuple(said.text(lang) for said in (message(kind), *map(in_short, remarks)))),
            _outlined(outline.fields, paint("fields")),
            _outlined(starts, f'{paint("start")} stroke-width="2.5" stroke-dasharray="0 6"'),
            _outlined(tuple(marked), f'{paint("marked")} stroke-width="3"'),
            arrows_svg(given, arrows, rules),
            barred_svg(given, barred, rules),
            _names(outline),
            tokens_svg({token_point(field): shown.sign(field) for field in signed}, lang),
            doubts_svg({token_point(field): each for field, each in doubts.items()}, lang),
            ban_svg(under_ban),
            entering_greys_svg(shown, arrows + barred),
            "</svg>",
        ]
    )


def _heading(title: str, box: Viewport) -> tuple[str, Viewport]:
    """On a band of its own, so that it can be read on any background; and the frame that takes it in."""
    lines = wrap(title, int(box.width / _HEADING_LETTER_WIDTH))
    height = _HEADING_LINE * len(lines) + 12
    top, middle = box.top - height - 6, box.left + box.width // 2
    band = f'x="{box.left}" y="{top}" width="{box.width}" height="{height}" rx="{FOREST_ROUNDING}"'
    texts = "".join(
        f'<text x="{middle}" y="{top + _HEADING_LINE * number}">{escape(line)}</text>'
        for number, line in enumerate(lines, 1)
    )
    words = f'<g {paint("caption")} font-size="17" font-weight="600">{texts}</g>'
    taller = box._replace(top=top, height=box.top + box.height - top)
    return f"<rect {paint('forest')} {band}/>{words}", taller


@lru_cache(maxsize=256)
def _forest(outline: Outline, said: tuple[str, ...]) -> str:
    """With a tab at its foot for the caption, which a long caption widens and is set smaller in."""
    box, corners = frame(outline), forest_corners(outline)
    foot, more = box.top + box.height, "".join(f" · {part}" for part in said[1:])
    wanted = max(_CAPTION_REACH, round(len(said[0] + more) * _LETTER_WIDTH / 2))
    reach = min(wanted, box.width // 2 - FOREST_ROUNDING)
    size = round(12 * reach / wanted, 1) if more else 13
    lowest = [at.real for at in corners if at.imag == max(corner.imag for corner in corners)]
    room = box.left + reach + FOREST_ROUNDING, box.left + box.width - reach - FOREST_ROUNDING
    middle = round(min(max(sum(lowest) / len(lowest), room[0]), room[1]))
    tab = f"M{middle - reach} {foot - FOREST_ROUNDING}v-20h{2 * reach}v20z"
    return (
        f'<path {paint("forest")} stroke-width="{2 * FOREST_ROUNDING}" d="M{xy(*corners)}z{tab}"/>'
        f'<text {paint("caption")} x="{middle}" y="{foot - 9}" font-size="{size:g}">'
        f"{escape(said[0])}{more and f'<tspan>{escape(more)}</tspan>'}</text>"
    )


@lru_cache(maxsize=64)
def _outlined(chosen: tuple[Field, ...], attributes: str) -> str:
    return stamped(_HEXAGON, [point(field) for field in chosen], attributes)


@lru_cache(maxsize=64)
def _names(outline: Outline) -> str:
    lines = []
    for row in outline.rows:
        names = "".join(f'<text x="{point(field).real:.0f}">{field}</text>' for field in row)
        lines.append(f'<g transform="translate(0 {point(row[0]).imag + 20:.0f})">{names}</g>')
    return f'<g {paint("names")} font-size="11" stroke-width="0">{"".join(lines)}</g>'
