"""Finds the position in a piece of text, in whichever form it was typed."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import groupby

from malpy.model.board import Board, Token
from malpy.model.field import centre
from malpy.model.position import Pattern, usual_seats
from malpy.notation.cleaning import TextLine, content_lines
from malpy.notation.lists import continues_a_list, looks_like_a_list, might_be_a_list, read_lists
from malpy.notation.moves import STEP, begins_with_a_step
from malpy.notation.reports import HEADER, is_footer, is_sentence
from malpy.notation.rows import Signs, is_title, looks_like_a_row, read_rows, split_rows
from malpy.notation.words import NAMES, WORD, Words, ends_in_a_setting
from malpy.support.errors import InputError
from malpy.support.files import KIB, too_large
from malpy.support.messages import excerpt, message

POSITION_LIMIT = 64 * KIB

_CAPTION = re.compile(r"^(?:[^/:]{2,60}: |[0-9]+[.)] )")
_TEXT = re.compile(r" (?=[^ ]{0,20}[ac-fh-lnqs-v0-9])[^ ]{2}")  # has a letter that is no sign
_MANGLED_WORD = re.compile(
    r"(?:players|turn|last|gracze|tura)\W*+(?:[0-9]++|[a-m][0-9]\S*+|out|none)|seats\W++\w++"
)
_STRAY_ROWS = 2  # so few lines may look like rows by chance


class LineKind(Enum):
    BOARD = auto()
    ROW = auto()
    LIST = auto()
    WORDS = auto()
    PROSE = auto()


_Part = tuple[LineKind, TextLine]


def _without_words(text: str) -> str:
    return WORD.sub("", text).strip(" ,;") if "=" in text or ":" in text else text


def kind_of(text: str, previous: LineKind | None = None) -> LineKind:
    rest = _without_words(text)
    if split_rows(_CAPTION.sub("", rest)):
        return LineKind.BOARD
    if looks_like_a_row(rest):
        return LineKind.ROW
    if not rest.strip("()[] ,;."):
        return LineKind.WORDS
    if looks_like_a_list(rest) or (previous is LineKind.LIST and continues_a_list(rest)):
        return LineKind.LIST
    return LineKind.PROSE


def read_pattern(text: str, radius: int) -> Pattern:
    if len(text) > POSITION_LIMIT:
        raise too_large(POSITION_LIMIT)
    return pattern_from(_without_report(list(content_lines(text))), Words(radius))


def _without_report(lines: list[TextLine]) -> list[TextLine]:
    """Of malpy's own output only the drawing counts, not the moves, boards and words in its prose."""
    end = max((n for n, line in enumerate(lines) if is_footer(line.text)), default=-1) + 1
    kinds = [kind_of(line.text) for line in lines[:end]]
    if LineKind.ROW not in kinds:
        return [line for line in lines if not is_footer(line.text)]
    top = kinds.index(LineKind.ROW)
    before = [line for line, kind in zip(lines, kinds[:top], strict=False) if kind is not LineKind.PROSE]
    drawing = [lines[n] for n in range(top, end) if kinds[n] in (LineKind.ROW, LineKind.WORDS)]
    return before + drawing + lines[end:]


def pattern_from(lines: Iterable[TextLine], words: Words) -> Pattern:
    """The one position in these lines. Prose around it is passed over, but never a word in the prose."""
    parts: list[_Part] = []
    for line in lines:
        kind = kind_of(line.text, parts[-1][0] if parts else None)
        try:
            _take_words(line.text, kind, words)
        except InputError as error:
            raise line.blame(error) from None
        parts.append((kind, TextLine(line.number, _without_words(line.text))))
    first = None
    for line, signs in _boards(parts, words.radius):
        pattern = _pattern(signs, words)
        first = first or pattern
        if pattern != first:
            raise line.blame(message("notation.several_boards"))
    if first is None:
        raise InputError(message("notation.no_board"))
    return first


def _take_words(text: str, kind: LineKind, words: Words) -> None:
    if text.startswith(HEADER):
        raise InputError(message("notation.record_here"))
    if kind is LineKind.PROSE and (step := begins_with_a_step(text)):
        raise InputError(message("notation.moves_in_position", given=step))
    aside = kind is LineKind.PROSE and is_sentence(_without_words(text))
    for name, value in WORD.findall(text):
        if name in NAMES or not aside:
            words.add(name, value)
    if kind is LineKind.PROSE and _MANGLED_WORD.fullmatch(_without_words(text)):
        raise InputError(message("notation.stray_text", given=excerpt(text)))
    if kind is LineKind.PROSE and ends_in_a_setting(text) and not might_be_a_list(text):
        raise InputError(message("notation.loose_setting", given=excerpt(text)))


def _boards(parts: list[_Part], radius: int) -> Iterator[tuple[TextLine, Signs]]:
    """Every board in the text. A broken one is an error, even beside a whole one."""
    runs = list(_runs_of_rows(parts, radius))
    listed = [line for kind, line in parts if kind is LineKind.LIST]
    if all(len(run) <= _STRAY_ROWS for run in runs):
        listed = _lines_of_the_list(parts)
    drawn_rows = [n for n, (kind, _) in enumerate(parts) if kind is LineKind.ROW]
    if drawn_rows and all(len(run) <= 2 * radius for run in runs):
        span = [line for _, line in parts[drawn_rows[0] : drawn_rows[-1] + 1]]
        if len(span) == 2 * radius + 1:  # a row too mangled to look like one lies between rows that do
            runs = [span]
    for run in [run for run in runs if len(run) > _STRAY_ROWS] or ([] if listed else runs):
        yield run[0], read_rows(run, radius)
    if listed and (signs := read_lists(listed, radius)):
        yield listed[0], signs


def _lines_of_the_list(parts: list[_Part]) -> list[TextLine]:
    """Where there is no other board: everything but words, from the list's first line to its last."""
    found = [n for n, (kind, line) in enumerate(parts) if kind is LineKind.LIST or might_be_a_list(line.text)]
    return (
        [line for kind, line in parts[found[0] : found[-1] + 1] if kind is not LineKind.WORDS]
        if found
        else []
    )


def _runs_of_rows(parts: list[_Part], radius: int) -> Iterator[list[TextLine]]:
    """Rows that belong together: a whole board on one line, or lines that follow each other."""
    for is_board, group in groupby(parts, lambda part: part[0] in (LineKind.BOARD, LineKind.ROW)):
        run: list[TextLine] = []
        for kind, line in group if is_board else ():
            rows = _rows_on(line) if kind is LineKind.BOARD else [line]
            if len(rows) > 2 * radius:
                yield rows
            else:
                run += rows
        if len(run) == 2 * radius + 2 and is_title(run[0].text, radius):
            del run[0]
        if run:
            yield run


def _rows_on(line: TextLine) -> list[TextLine]:
    text = _CAPTION.sub("", line.text)
    last_row = text.rpartition("/")[2]
    if stray := _TEXT.search(last_row):
        given = last_row[stray.start() :].strip()
        key = "notation.moves_in_position" if STEP.match(given) else "notation.stray_text"
        raise line.blame(message(key, given=excerpt(given)))
    return [TextLine(line.number, row) for row in split_rows(text)]


def _pattern(signs: Signs, words: Words) -> Pattern:
    middle = centre(words.radius)
    if Token.STONE not in signs.values() and signs.get(middle, "_") == "_":
        signs = signs | {middle: Token.STONE}
    board = Board(words.radius, {field: Token(sign) for field, sign in signs.items() if sign != "_"})
    seats = words.seats or (usual_seats(words.players) if words.players else None)
    return Pattern(board, seats, words.turn, words.last, frozenset(signs.keys() - board.keys()))
