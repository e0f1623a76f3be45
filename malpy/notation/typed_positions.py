"""Finds the position in a piece of text, in whichever form it was typed."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from malpy.board.layout import Layout
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.notation.cleaning import Note, TextLine, content_lines
from malpy.notation.lists import continues_a_list, looks_like_a_list, might_be_a_list, read_lists
from malpy.notation.mentions import is_sentence
from malpy.notation.moves import STEP, first_step
from malpy.notation.pasted import HEADER, rules_in_footer, with_addresses_read, without_commentary
from malpy.notation.phrases import with_labels_joined, with_plain_words
from malpy.notation.rows import Signs, is_title, looks_like_a_row, read_rows, split_rows
from malpy.notation.stated_rules import ends_in_a_setting, require_true_of
from malpy.notation.words import NAMES, WORD, Words
from malpy.support.errors import InputError
from malpy.support.messages import Message, excerpt, message

_CAPTION = r"^(?:[^/:]{0,60}: |[0-9]+[.)] )"
_TEXT = r" (?=[^ ]{0,20}[ac-fh-lnqs-v0-9])[^ ]{2}"  # has a letter that is no sign
_WORD_AND_STOP = rf"{WORD.pattern}(?:\.(?= |$))?"
_LINKS = r"\b(?:and|i|with|for|dla|game|gra|its|it is|the|a)\b|[^\w#]"


class LineKind(Enum):
    BOARD = auto()
    ROW = auto()
    LIST = auto()
    WORDS = auto()
    PROSE = auto()


OF_A_BOARD = (LineKind.BOARD, LineKind.ROW, LineKind.LIST)


class _Part(NamedTuple):
    """A line without its words, and whether it had any."""

    kind: LineKind
    line: TextLine
    gave_words: bool


def _without_words(text: str) -> str:
    may_have_some = "#" not in text and ("=" in text or ":" in text)
    return re.sub(_WORD_AND_STOP, "", text).strip(" ,;") if may_have_some else text


def kind_of(text: str, layout: Layout, previous: LineKind | None = None) -> LineKind:
    """For a line whose phrases have been made plain words."""
    if "#" in text:
        return LineKind.PROSE
    rest = _without_words(text)
    if split_rows(_board_on(rest), layout):
        return LineKind.BOARD
    if looks_like_a_row(rest, layout):
        return LineKind.ROW
    if rest != text and not re.sub(_LINKS, "", rest):
        return LineKind.WORDS
    if looks_like_a_list(rest) or (previous is LineKind.LIST and continues_a_list(rest)):
        return LineKind.LIST
    return LineKind.PROSE


def _board_on(text: str) -> str:
    """Without its caption, and without the brackets that its words stood in."""
    return re.sub(r"[(\[][ ,;]*+[)\]]", "", re.sub(_CAPTION, "", text)).strip(" ,;")


def read_typed(text: str, rules: Rules, note: Note | None) -> Pattern:
    notes: list[Message] = []
    pasted = without_commentary(content_lines(text), rules.layout, as_record=False)
    lines = list(with_addresses_read(pasted, notes.append))
    footers = [line for line in lines if rules_in_footer(line.text) is not None]
    for footer in footers:  # first, since other rules may be why the board does not fit
        require_true_of(rules, footer)
    lines = [line for line in lines if line not in footers]
    pattern = pattern_from(with_labels_joined(lines), Words(rules.layout), notes.append)
    for line in lines:
        require_true_of(rules, line._replace(text=WORD.sub("", line.text)))
    if note:
        for said in notes:
            note(said)
    return pattern


def pattern_from(lines: Iterable[TextLine], words: Words, note: Note) -> Pattern:
    """The one position in these lines. Any other line is refused if it names something, and else skipped."""
    parts: list[_Part] = []
    for line in lines:
        text = with_plain_words(line.text)
        kind = kind_of(text, words.layout, parts[-1].kind if parts else None)
        with line.blamed():
            gave_words = _take_words(text, kind, words)
        parts.append(_Part(kind, line._replace(text=_without_words(text)), gave_words))
    words.require_seated_mover()
    first = None
    read: set[tuple[int | None, str]] = set()
    for board_lines, signs in _boards(parts, words.layout):
        pattern = words.pattern(signs)
        first = first or pattern
        if pattern != first:
            raise board_lines[0].blame(message("notation.several_boards"))
        read |= {(line.number, line.raw) for line in board_lines}
    if first is None:
        raise InputError(message("notation.no_board"))
    for kind, line, gave_words in parts:
        if kind is not LineKind.WORDS and (line.number, line.raw) not in read:
            line.require_no_meaning()
            if not gave_words:
                note(line.skipped())
    return first


def _take_words(text: str, kind: LineKind, words: Words) -> bool:
    """Whether the line had any."""
    if text.startswith(HEADER):
        raise InputError(message("notation.record_here"))
    if "#" in text:
        return False
    if kind is LineKind.PROSE and (step := first_step(text)):
        raise InputError(message("notation.moves_in_position", given=step))
    # In a sentence, "x=y" is prose unless x is a word of ours.
    is_aside = kind is LineKind.PROSE and is_sentence(_without_words(text))
    found = [(name, value) for name, value in WORD.findall(text) if name in NAMES or not is_aside]
    for name, value in found:
        words.add(name, value)
    if len(found) < len(WORD.findall(text)):
        others = WORD.sub(lambda word: "" if word[1] in NAMES else word[0], text)
        TextLine(None, text).require_no_meaning(others)
    if kind is LineKind.PROSE and ends_in_a_setting(text) and not might_be_a_list(text):
        raise InputError(message("notation.loose_setting", given=excerpt(text)))
    return bool(found)


def stray_rows(layout: Layout) -> int:
    """So few lines may look like rows by chance."""
    return min(2, len(layout.rows) - 1)


def _boards(parts: list[_Part], layout: Layout) -> Iterator[tuple[list[TextLine], Signs]]:
    """Every board in the text, with its lines. A broken one is an error, even beside a whole one."""
    height, stray = len(layout.rows), stray_rows(layout)
    runs = list(_runs_of_rows(parts, layout))
    listed = [part.line for part in parts if part.kind is LineKind.LIST]
    if all(len(run) <= stray for run in runs):
        listed = _lines_of_the_list(parts)
    drawn_rows = [n for n, part in enumerate(parts) if part.kind is LineKind.ROW]
    if drawn_rows and all(len(run) < height for run in runs):
        span = [part.line for part in parts[drawn_rows[0] : drawn_rows[-1] + 1]]
        if len(span) == height:  # a row too mangled to look like one lies between rows that do
            runs = [span]
    for run in [run for run in runs if len(run) > stray] or ([] if listed else runs):
        yield run, read_rows(run, layout)
    if listed and (signs := read_lists(listed, layout)):
        yield listed, signs


def _lines_of_the_list(parts: list[_Part]) -> list[TextLine]:
    """Where there is no other board: everything but words, from the list's first line to its last."""
    found = [
        n
        for n, (kind, line, _) in enumerate(parts)
        if kind is LineKind.LIST or (might_be_a_list(line.text) and "#" not in line.text)
    ]
    span = parts[found[0] : found[-1] + 1] if found else []
    return [line for kind, line, _ in span if kind is not LineKind.WORDS and not line.text.startswith("#")]


def _runs_of_rows(parts: list[_Part], layout: Layout) -> Iterator[list[TextLine]]:
    """Rows that belong together: a whole board on one line, or lines that follow each other."""
    height = len(layout.rows)
    parts = [part for part in parts if not part.line.text.startswith("#")]
    for is_board, group in groupby(parts, lambda part: part.kind in (LineKind.BOARD, LineKind.ROW)):
        run: list[TextLine] = []
        for kind, line, _ in group if is_board else ():
            rows = _rows_on(line, layout) if kind is LineKind.BOARD else [line]
            if len(rows) >= height > 1:
                yield rows
            else:
                run += rows
        if len(run) == height + 1 and is_title(run[0].text, layout):
            del run[0]
        if run:
            yield run


def _rows_on(line: TextLine, layout: Layout) -> list[TextLine]:
    if caption := re.match(_CAPTION, line.text):
        line.require_no_meaning(caption[0])
    text = _board_on(line.text)
    last_row = text.rpartition("/")[2]
    if stray := re.search(_TEXT, last_row):
        given = last_row[stray.start() :].strip()
        key = "notation.moves_in_position" if STEP.match(given) else "notation.stray_text"
        raise line.blame(message(key, given=excerpt(given)))
    return [line._replace(text=row) for row in split_rows(text, layout)]
