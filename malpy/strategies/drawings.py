"""A strategy for drawn boards."""

from hypothesis import strategies as st

from malpy.board.drawing import MOST_COLUMNS, MOST_FIELDS, MOST_ROWS, MOST_STONES, drawing_of
from malpy.board.field import DIRECTIONS, Point, outline_of
from malpy.board.layout import Layout
from malpy.strategies.picking import pick, some
from malpy.support.arguments import as_count

_FEWEST_FIELDS = 4
_FIELDS_A_GAP = 8
_FIELDS_A_STONE = 4
_MOST_START_FIELDS = 18


def boards(
    *, min_fields: int | None = None, max_fields: int = 45, min_start_fields: int = 2
) -> st.SearchStrategy[str]:
    """Drawings for the setting `board`: ragged outlines, gaps, and from no stone to six.

    They have at least 8 fields, unless told otherwise, and shrink towards a compact board with no stone.
    """
    max_fields = as_count("max_fields", max_fields, _FEWEST_FIELDS, MOST_FIELDS)
    fewest = min(8, max_fields) if min_fields is None else min_fields
    fewest = as_count("min_fields", fewest, _FEWEST_FIELDS, max_fields)
    min_start_fields = as_count("min_start_fields", min_start_fields, 2, max_fields)
    return _boards(max(fewest, min_start_fields), max_fields, min_start_fields)


@st.composite
def _boards(draw: st.DrawFn, min_fields: int, max_fields: int, min_start_fields: int) -> str:
    size = draw(st.integers(min_fields, max_fields))
    points = _grown(draw, size + draw(st.integers(0, size // _FIELDS_A_GAP)))
    while len(points) > size:  # a drawing cannot have an empty row
        rows = [r for r, _ in points]
        points.remove(pick(draw, [p for p in points if rows.count(p[0]) > 1] or [max(points)]))
    outline = outline_of(points)
    inside_first = sorted(outline.fields, key=lambda field: field.distance)
    most_stones = min(MOST_STONES, size // _FIELDS_A_STONE, size - min_start_fields)
    stones = some(draw, inside_first, draw(st.integers(0, most_stones)))
    count = draw(st.integers(min_start_fields, max(min_start_fields, min(_MOST_START_FIELDS, size // 2))))
    free = [field for field in inside_first if field not in stones]
    # Monkeys that start far apart have nothing to jump over.
    start_fields = some(draw, free[: 2 * count], count)
    return drawing_of(Layout(outline, tuple(sorted(stones)), tuple(sorted(start_fields))))


def _grown(draw: st.DrawFn, size: int) -> list[Point]:
    """Each new point touches an earlier one."""
    points = [(0, 0)]
    around: set[Point] = set()
    while len(points) < size:
        r, q = points[-1]
        around.update(filter(_fits, ((r + down, q + right) for down, right in DIRECTIONS)))
        around.difference_update(points)
        points.append(pick(draw, sorted(around, key=lambda p: (p[0] ** 2 + p[0] * p[1] + p[1] ** 2, p))))
    return points


def _fits(point: Point) -> bool:
    r, q = point
    return 2 * abs(r) < MOST_ROWS and 2 * abs(2 * q + r) < MOST_COLUMNS
