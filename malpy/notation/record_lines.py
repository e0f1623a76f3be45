"""The lines of a text that its records are read from."""

import re
from collections.abc import Iterator
from itertools import chain

from malpy.board.layout import Layout
from malpy.notation.cleaning import COMMENT, Note, TextLine, content_lines
from malpy.notation.given import POSITION_LIMIT
from malpy.notation.mentions import topic_of
from malpy.notation.moves import MENTION, first_step, told_steps
from malpy.notation.pasted import HEADER, with_addresses_read, without_commentary
from malpy.notation.phrases import with_labels_joined, with_plain_words
from malpy.notation.stated_rules import mentions_rules
from malpy.notation.typed_positions import OF_A_BOARD, LineKind, kind_of
from malpy.support.errors import InputError
from malpy.support.text import tidy

# Where moves begin on a line that begins with a position or its words.
FIRST_MOVE = re.compile(rf"(?<![=: ]) ++(?=(?:[0-9]++[.)] ?)?(?:{MENTION.pattern}|pass?\b))")

# Rows' letters become "a", digits "0" and arrows "-", so that all moves begin alike and are found quickly.
_ALIKE = bytes.maketrans(b"bcdefghijklmABCDEFGHIJKLM123456789OSTU?=>", b"a" * 25 + b"0" * 9 + b"ostu---")


def has_more_moves(text: str, limit: int) -> bool:
    """Counted without reading them, so that a refusal is quick. Rare spellings are left to the reader."""
    if len(text) < 4 * limit:
        return False
    alike = re.sub(COMMENT, "", tidy(text)).encode("ascii", "replace").translate(_ALIKE)
    moves = re.subn(
        rb"a0++(?:(?:a0++| *+-++ *+a0++)(?:-a0++)*+(?:-out)?|[ -]*+(?:out|aas(?!t)))", b"", alike
    )[1]
    passes = alike.count(b"pass ") + alike.count(b"pass\n")
    return moves + passes - alike.count(b"aast") > limit  # what follows last= is no move


def record_lines(text: str, layout: Layout, note: Note) -> Iterator[TextLine]:
    """Without comments, our own output, and what precedes the first header."""
    lines = content_lines(text)
    if "(" in text:  # else no result ends here, and a long record need not be held line by line
        lines = without_commentary(lines, layout, as_record=True)
    if "?" in text:
        lines = with_addresses_read(lines, note)
    if re.search(HEADER, tidy(text[: 4 * POSITION_LIMIT]), re.IGNORECASE):
        lines = _from_the_header(lines, layout)
    # "Last move:" above a move is left apart, since it may as well be the heading of a move to be played.
    return with_labels_joined(lines, ("players", "turn", "seats"))


def _from_the_header(lines: Iterator[TextLine], layout: Layout) -> Iterator[TextLine]:
    """What precedes the header is a record of its own if it has a placement, or a board and a move.

    Otherwise it is passed over, but for the lines that bear on the record: those are read after the header.
    """
    opening: list[TextLine] = []
    size, has_board = 0, False
    for line in lines:
        if line.text.startswith(HEADER):
            return chain([line], (each for each in opening if _bears_on_play(each, layout, has_board)), lines)
        opening.append(line)
        size += len(line.text)
        step = first_step(line.text)
        if size > POSITION_LIMIT or "@" in step or (has_board and (step or _tells_a_move(line, layout))):
            break
        if kind_of(line.text, layout) in OF_A_BOARD:
            has_board = True
            if FIRST_MOVE.search(line.text):
                break
    return chain(opening, lines)


def _bears_on_play(line: TextLine, layout: Layout, has_board: bool) -> bool:
    """Words beside a board are that board's."""
    is_words = not has_board and kind_of(with_plain_words(line.text), layout) is LineKind.WORDS
    return is_words or mentions_rules(line.text) or _tells_a_move(line, layout)


def _tells_a_move(line: TextLine, layout: Layout) -> bool:
    try:
        return topic_of(line.text) == "field" and bool(told_steps(line, layout))
    except InputError:
        return True
