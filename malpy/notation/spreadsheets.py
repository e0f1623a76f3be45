"""Finds the position on a line of a batch, which may be a row of a spreadsheet's export."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from malpy import specification
from malpy.model.rules import Rules
from malpy.notation.cleaning import COMMENT, Note, TextLine, content, content_lines
from malpy.notation.lists import looks_like_a_list
from malpy.notation.mentions import topic_of
from malpy.notation.phrases import with_plain_words, word_labelled
from malpy.notation.stated_rules import describes, mentions_rules, require_true_of, value_of_setting
from malpy.notation.vocabulary import COLOUR, FIELD, SEAT
from malpy.notation.words import WORD
from malpy.support.errors import InputError
from malpy.support.messages import Message, excerpt, message
from malpy.support.text import tidy, without_diacritics

_DELIMITERS = "\t;,|"
_ROW = "[._@·…xmorybgpw ]"
# A whole row between slashes, a board of two rows, or the page's address. Other rows may have slips.
_BOARD = re.compile(rf"/{_ROW}{{2,}}+/|^{_ROW}{{2,}}+/{_ROW}{{2,}}+(?!\S)|[?&]position=", re.IGNORECASE)
_BOARD_COLUMN = re.compile(r"(?:\w+ )?(?:positions?|boards?|patterns?|pozycj[ae]|plansz[ae]|uklad|wzorzec)")
_LIKE_A_WORD = re.compile(r"\b(?:n?players|gracz[ey]|turn|tura|last|prev|ostatni|poprzedni|seats)")
_OPTION_COLUMN = re.compile(r"where|condition|warunek|from|within")
_LIKE_A_VALUE = rf"(?:[1-6]|{SEAT}|{COLOUR}|[rybgpw]{{1,6}}|out|pass?|{FIELD}.*)"
# What spreadsheets, R, pandas and databases write into a cell that has no value.
_NO_VALUE = ("", "-", "–", "—", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "#n/d", "b/d")
_DECORATION = r"sep=.?|[-:| ]*-[-:| ]*"  # Excel's hint, or the rule of a Markdown table
_MOST_TITLES = 20


class BatchLine(NamedTuple):
    """A position's text, or else why it could not be read. `columns` has the other cells of its row."""

    number: int
    text: str | Message
    columns: tuple[tuple[str, str], ...] = ()


class _Header(NamedTuple):
    delimiter: str
    names: list[str]
    words: list[str | None]  # the word of a position that each column gives
    board: int | None


def _cells(text: str, delimiter: str) -> list[str]:
    try:
        rows = csv.reader([text], delimiter=delimiter, skipinitialspace=True)
        return [cell.strip() for cell in next(rows, [])]
    except csv.Error:
        return [text]


def _label(name: str) -> str:
    spaced = re.sub(r"\(.*\)|(?<=[a-z])(?=[A-Z])", " ", tidy(name))  # "lastMove (optional)"
    plain = re.sub(r"[\W_]+", " ", without_diacritics(spaced.lower()))
    return " ".join(plain.split())


def _header(text: str, delimiter: str) -> _Header:
    names = _cells(text, delimiter)
    labels = list(map(_label, names))
    named = [n for n, label in enumerate(labels) if _BOARD_COLUMN.fullmatch(label)]
    board = min(named, key=lambda n: len(labels[n].split()), default=None)
    words = [word_labelled(re.sub("^(?:n|of|nr) ?(?=players|gracz)", "", label)) for label in labels]
    is_named_twice = board is not None and labels.count(labels[board]) > 1
    return _Header(delimiter, names, words, None if is_named_twice else board)


def _named_header(text: str) -> _Header | None:
    """A line that names the column of boards, or several columns and a word among them."""
    header = max((_header(text, delimiter) for delimiter in _DELIMITERS), key=lambda h: len(h.names))
    if any(re.fullmatch(r"#?[0-9.]+", name) or _is_board(name) for name in header.names):
        return None
    if len(header.names) == 1:
        return header if header.board is not None and len(_label(text).split()) == 1 else None
    return header if header.board is not None or any(header.words) else None


def _is_board(cell: str) -> bool:
    return bool(_BOARD.search(cell))


def _delimiter_of(text: str) -> str | None:
    """What sets a board apart from other cells; None for a line that is a position and no more."""
    bare = {
        delimiter: len(boards[0])
        for delimiter in _DELIMITERS
        if delimiter in text and len(cells := _cells(text, delimiter)) > 1
        if (boards := list(filter(_is_board, cells))) and not any(map(_is_part_of_board, cells))
    }
    return min(bare, key=bare.__getitem__, default=None)


def _is_part_of_board(cell: str) -> bool:
    return not _is_board(cell) and bool(re.fullmatch(r"[/ xmrybgpw]*+[._@][._@/ xmrybgpw]*+", cell))


@dataclass
class Sheet:
    """Takes a batch line by line. Lines above the first position wait, since a header may be among them."""

    rules: Rules
    note: Note
    header: _Header | None = None
    waiting: list[TextLine] = field(default_factory=list)
    has_begun: bool = False
    echoed: set[str] = field(default_factory=set)

    def read(self, number: int, text: str) -> Iterator[BatchLine]:
        line = TextLine(number, content(tidy(text).replace("\n", " ")), text)
        if not any(content_lines(text)) and not text.startswith(("#\t", "# |")):
            # NumPy writes a header as a comment.
            header = None if self.has_begun or "/" in text else _named_header(text.lstrip("\ufeff# "))
            if header and len(header.names) > 1:
                yield from self._take_header(line, header)
            return
        if re.fullmatch(_DECORATION, line.text):
            self.note(line.skipped())
        elif "/" not in text and (header := _named_header(text)):
            yield from self._take_header(line, header)
        elif line.text.startswith("#") and not topic_of(line.text):
            yield from self._skip(line)
        elif not line.text:
            return
        elif self.has_begun or ("/" in text and _is_board(text)) or looks_like_a_list(line.text):
            yield from self._find_header(text)
            yield self._row(number, text)
        else:
            self.waiting.append(line)
            if len(self.waiting) > _MOST_TITLES:
                yield from self.flush()

    def flush(self) -> Iterator[BatchLine]:
        """No header came, so the lines that waited are to be answered like any other."""
        waiting, self.waiting = self.waiting, []
        self.has_begun |= bool(waiting)
        return (self._row(line.number or 0, line.raw) for line in waiting)

    def _take_header(self, line: TextLine, header: _Header) -> Iterator[BatchLine]:
        for title in self.waiting:
            yield from self._skip(title)
        self.note(message("notation.skipped_header", line=line.number, given=line.quoted))
        self.header, self.waiting, self.has_begun = header, [], True

    def _skip(self, title: TextLine) -> Iterator[BatchLine]:
        unplaced = title._replace(number=None)
        try:
            unplaced.require_no_meaning()
            require_true_of(self.rules, unplaced)
        except InputError as error:
            yield BatchLine(title.number or 0, error.message)
        else:
            self.note(title.skipped())

    def _find_header(self, first_row: str) -> Iterator[BatchLine]:
        """Whatever its names, a header has as many cells as the row beneath it."""
        if self.waiting and (delimiter := _delimiter_of(first_row)):
            header = _header(self.waiting[-1].raw, delimiter)
            if len(header.names) == len(_cells(first_row, delimiter)) and not header.names[0].isdigit():
                yield from self._take_header(self.waiting.pop(), header)
        yield from self.flush()
        self.has_begun = True

    def _row(self, number: int, text: str) -> BatchLine:
        header = self.header
        if header is None or len(header.names) == 1 or header.delimiter not in text:
            plain = text if re.search(r"# [0-9]++\"?[,;\t|]", text) else re.sub(COMMENT, "", text)
            if (delimiter := _delimiter_of(plain)) is None:
                return BatchLine(number, text.strip('"').replace('""', ""))
            header, text = _Header(delimiter, [], [], None), plain
        line = _read_cells(number, _cells(text, header.delimiter), header, self.rules)
        if unnamed := [name for name, _ in line.columns if name not in self.echoed]:
            self.echoed.update(unnamed)
            self.note(message("notation.columns_echoed", names=tuple(f"“{excerpt(n)}”" for n in unnamed)))
        return line


def _read_cells(number: int, cells: list[str], header: _Header, rules: Rules) -> BatchLine:
    names = [*header.names, *[""] * len(cells)]
    boards = [n for n, cell in enumerate(cells) if _is_board(cell)]
    if header.board is not None and (header.board in boards or not boards):
        boards = [header.board]
    error = None
    if len({cells[n] for n in boards if n < len(cells)}) > 1:
        error = message("notation.two_board_columns", names=tuple(excerpt(names[n]) or n + 1 for n in boards))
    boards = boards or [n for n, cell in enumerate(cells) if looks_like_a_list(content(tidy(cell)))]
    words, read, others = [], [], {}
    for n, cell in enumerate(cells):
        name, word = names[n], header.words[n] if n < len(header.words) else None
        said = "" if cell.lower() in _NO_VALUE else _cleaned(cell)
        try:
            if n in boards or (said and not word and _belongs_to_position(said, is_named=bool(name))):
                read.append(cell)
            elif said and (typed := _words_in_column(name, word, said, rules)):
                words.append(typed)
            elif not name and boards and n > boards[0] and re.fullmatch("[1-6]", said):
                raise InputError(message("notation.unnamed_number", given=said))
            elif not word and (cell or name):
                others[name if name and name not in others else str(n + 1)] = cell
        except InputError as refusal:
            error = error or refusal.message
    return BatchLine(number, error or " ".join([*words, *read]), tuple(others.items()))


def _cleaned(cell: str) -> str:
    """A whole number may come as 3.0, or from NumPy as 3.000e+00."""
    return re.sub(r"(?<=^[0-9])(?:[.,]0+)?(?:e\+?0+)?$", "", content(" ".join(tidy(cell).split())))


def _words_in_column(name: str, word: str | None, said: str, rules: Rules) -> str | None:
    """A cell is read as if it were typed after its column's name. None if that bears on nothing."""
    label, facts = _label(name), {"name": excerpt(name), "given": excerpt(said)}
    typed = with_plain_words(f"{word or label}: {said}")
    setting = label.replace(" ", "_")
    if word:
        if WORD.sub("", typed).strip():
            raise InputError(message(f"notation.bad_{word}", given=excerpt(said), players=6))
        return typed
    if setting in specification.settings() and setting != "board":
        if (value := value_of_setting(setting, said)) is None or value != rules.settings()[setting]:
            raise InputError(message("notation.option_column", **facts))
    elif _OPTION_COLUMN.fullmatch(label) or (mentions_rules(label) and not describes(said, rules)):
        raise InputError(message("notation.option_column", **facts))
    elif label and _may_name_a_word(label, said):
        if "=" not in typed or WORD.sub("", typed).strip():
            raise InputError(message("notation.unread_column", **facts))
        return typed
    return None


def _may_name_a_word(label: str, said: str) -> bool:
    """As "Ruch" or "Seat" may. Beside a move, "best move" does not."""
    if not re.fullmatch(_LIKE_A_VALUE, without_diacritics(said)):
        return False
    if _LIKE_A_WORD.search(label):
        return True
    could_be_typed = any(topic_of(label + value) not in (None, "field") for value in (" 2", ": 2", ": red"))
    return could_be_typed and (" " not in label or topic_of(said) != "field")


def _belongs_to_position(cell: str, *, is_named: bool) -> bool:
    """`turn=2` does in any column. In one with no name, so does whatever names something, save an id."""
    if "=" in cell and not WORD.sub("", cell).strip(" ,;") and _LIKE_A_WORD.search(cell):
        return True
    if is_named or re.fullmatch(r"#?[a-z]*-?[0-9]+", cell):
        return False
    return "=" in cell or bool(topic_of(cell)) or mentions_rules(cell)
