"""Finds the position in a piece of text, in whichever form it was typed."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from itertools import groupby

from malpy.errors import InputError
from malpy.files import KIB, too_large
from malpy.messages import excerpt, message
from malpy.model.board import Board, Token
from malpy.model.field import centre
from malpy.model.position import Pattern, usual_seats
from malpy.notation.cleaning import Line, content_lines
from malpy.notation.lists import continues_a_list, looks_like_a_list, read_lists
from malpy.notation.moves import STEP
from malpy.notation.rows import Signs, looks_like_a_board, looks_like_a_row, read_rows
from malpy.notation.words import NAMES, WORD, Words

POSITION_LIMIT = 64 * KIB

_CAPTION = re.compile(r"^[^/:]{2,60}: ")
_TRAILING_TEXT = re.compile(r" (?=[^ /]*[ac-fh-lnqs-v0-9])([^ /]{2,}[^/]*)$")


class Kind(Enum):
    BOARD = auto()
    ROW = auto()
    LIST = auto()
    WORDS = auto()
    PROSE = auto()


def _without_words(text: str) -> str:
    return WORD.sub("", text).strip(" ,;") if "=" in text else text


def kind_of(text: str, previous: Kind | None = None) -> Kind:
    rest = _without_words(text)
    if not rest:
        return Kind.WORDS
    if looks_like_a_board(_CAPTION.sub("", rest)):
        return Kind.BOARD
    if looks_like_a_list(rest) or (previous is Kind.LIST and continues_a_list(rest)):
        return Kind.LIST
    return Kind.ROW if looks_like_a_row(rest) else Kind.PROSE


def read_pattern(text: str, radius: int) -> Pattern:
    if len(text) > POSITION_LIMIT:
        raise too_large(POSITION_LIMIT)
    return pattern_from(content_lines(text), Words(radius))


def pattern_from(lines: Iterable[Line], words: Words) -> Pattern:
    """The one position in these lines. Prose around it is passed over, but never a word in the prose."""
    parts: list[tuple[Kind, Line]] = []
    for line in lines:
        kind = kind_of(line.text, parts[-1][0] if parts else None)
        try:
            for name, value in WORD.findall(line.text):
                if kind is not Kind.PROSE or name in NAMES:
                    words.add(name, value)
        except InputError as error:
            raise line.blame(error) from None
        if kind is Kind.PROSE and STEP.fullmatch(line.text.split(" ")[0]):
            raise line.blame(message("notation.moves_in_position", given=line.text.split(" ")[0]))
        parts.append((kind, Line(line.number, _without_words(line.text))))
    boards = _boards(parts, words.radius)
    if not boards:
        raise InputError(message("notation.no_board"))
    for line, signs in boards:
        if signs != boards[0][1]:
            raise line.blame(message("notation.several_boards"))
    return _pattern(boards[0][1], words)


def _boards(parts: list[tuple[Kind, Line]], radius: int) -> list[tuple[Line, Signs]]:
    boards = [(line, _read_one_line(line, radius)) for kind, line in parts if kind is Kind.BOARD]
    if listed := [line for kind, line in parts if kind is Kind.LIST]:
        boards.append((listed[0], read_lists(listed, radius)))
    runs = [
        [line for _, line in run] for kind, run in groupby(parts, lambda part: part[0]) if kind is Kind.ROW
    ]
    whole = [run for run in runs if len(run) >= 2 * radius + 1]
    if not whole and (sum(map(len, runs)) > 2 or not boards):
        # A row too mangled to look like one lies between rows that do.
        rows = [number for number, (kind, _) in enumerate(parts) if kind is Kind.ROW]
        whole = [[line for _, line in parts[rows[0] : rows[-1] + 1]]] if rows else []
    boards += [(run[0], read_rows(run, radius)) for run in whole]
    return [(line, _with_stone(signs, radius)) for line, signs in boards]


def _read_one_line(line: Line, radius: int) -> Signs:
    text = _CAPTION.sub("", line.text)
    if stray := _TRAILING_TEXT.search(text):
        key = "notation.moves_in_position" if STEP.match(stray[1]) else "notation.stray_text"
        if text[: stray.start()].rstrip()[-1] != "/" or key == "notation.moves_in_position":
            raise line.blame(message(key, given=excerpt(stray[1])))
    return read_rows([Line(line.number, row) for row in text.strip("/ ").split("/")], radius)


def _with_stone(signs: Signs, radius: int) -> Signs:
    left_out = Token.STONE not in signs.values() and signs.get(centre(radius), "_") == "_"
    return signs | {centre(radius): Token.STONE} if left_out else signs


def _pattern(signs: Signs, words: Words) -> Pattern:
    board = Board(words.radius, {field: Token(sign) for field, sign in signs.items() if sign != "_"})
    seats = words.seats or (usual_seats(words.players) if words.players else None)
    return Pattern(board, seats, words.turn, words.last, frozenset(signs.keys() - board.keys()))
