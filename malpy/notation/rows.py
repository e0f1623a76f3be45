"""Reads a board given row by row, and draws one that way."""

import re
from collections.abc import Sequence

from malpy import specification
from malpy.errors import InputError
from malpy.messages import message
from malpy.model.board import Token
from malpy.model.field import ROW_LETTERS, Field, rows
from malpy.model.position import Pattern, Position
from malpy.model.rules import named_rules
from malpy.notation.cleaning import Line

Signs = dict[Field, str]

_LOOKALIKES = str.maketrans({"o": "m", "·": ".", "•": ".", "∙": ".", "⋅": ".", "×": "x"})
_SIGNS = frozenset({*Token, ".", "_"})
_ROW_LETTER = re.compile(r"^[a-m] ?[:)|]")
_SIDE_NOTE = re.compile(r"(?<=\S) {3,}(?=[a-z][a-z0-9]*[ac-fh-lnqs-v0-9]).*")


def _squeezed(text: str) -> str:
    text = _ROW_LETTER.sub(lambda found: found[0][0], _SIDE_NOTE.sub("", text.strip()))
    return re.sub(r"[ ,;|]", "", text).translate(_LOOKALIKES)


def looks_like_a_row(text: str) -> bool:
    """A row with a slip in it counts, so that the slip is reported and not skipped as a title."""
    signs = _squeezed(text).rstrip("/")
    strange = sum(sign not in _SIGNS for sign in signs[1:])
    if not 2 <= len(signs) <= 20 or not (signs[0] in _SIGNS or signs[0].isalpha()):
        return False
    marks = sum(sign in "._@" for sign in signs)
    return (strange == 0 and signs[0] in {*_SIGNS, *ROW_LETTERS}) or (marks >= 1 and strange <= min(marks, 2))


def is_title(text: str, radius: int) -> bool:
    """A word that only looks like a row, such as "Memory" or "Gra 1."; a top row has another length."""
    signs = _squeezed(text)
    return signs.rstrip(".").isalnum() and len(signs.removeprefix("a")) != radius + 1


def looks_like_a_board(text: str) -> bool:
    """Whether this is several rows joined by slashes."""
    parts = text.strip("/ ").split("/")
    return len(parts) > 1 and 2 * sum(map(looks_like_a_row, parts)) >= len(parts)


def read_rows(lines: Sequence[Line], radius: int) -> Signs:
    texts = [_squeezed(line.text).rstrip("/") for line in lines]
    needed = rows(radius)
    if (
        len(texts) == len(needed) + 1
        and lines[0].number != lines[1].number
        and texts[0].rstrip(".").isalnum()
    ):
        lines, texts = lines[1:], texts[1:]  # a title made of signs' letters, such as "Memory"
    if len(texts) != len(needed):
        raise lines[0].blame(_wrong_row_count(len(texts), radius))
    lettered = sum(map(str.startswith, texts, ROW_LETTERS)) > 2
    signs = {}
    for line, text, letter, row in zip(lines, texts, ROW_LETTERS, needed, strict=False):
        if lettered and not text.startswith(letter):
            raise line.blame(message("notation.row_letter", row=letter))
        text = text[1:] if lettered else text
        if len(text) != len(row):
            raise line.blame(message("notation.row_length", row=letter, found=len(text), needed=len(row)))
        for field, sign in zip(row, text, strict=True):
            if sign not in _SIGNS:
                key = "notation.sign_z" if sign in "zż" else "notation.bad_sign"
                raise line.blame(message(key, sign=sign, field=field, signs=message("notation.signs")))
            if sign != ".":
                signs[field] = sign
    return signs


def _wrong_row_count(found: int, radius: int) -> InputError:
    low, high = specification.settings()["radius"].range or (radius, radius)
    if found % 2 == 0 or not low <= found // 2 <= high:
        return InputError(message("notation.row_count", found=found, needed=2 * radius + 1))
    named = (
        f"--rules {name}" for name in specification.rule_sets() if named_rules(name).radius == found // 2
    )
    option = next(named, f"--set radius={found // 2}")
    return InputError(message("notation.other_size", found=found, needed=2 * radius + 1, option=option))


def drawn(position: Position | Pattern) -> str:
    """The board as a hexagon of text, with its words beneath. It reads back as the same position."""
    pattern = position.pattern() if isinstance(position, Position) else position
    radius = pattern.board.radius
    lines = [
        f"  {letter}  {' ' * abs(row[0].r)}{' '.join(map(pattern.sign, row))}"
        for letter, row in zip(ROW_LETTERS, rows(radius), strict=False)
    ]
    words = " ".join(pattern.words())
    return "\n".join([*lines, f"  {words}"] if words else lines)
