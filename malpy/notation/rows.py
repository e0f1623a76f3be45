"""Reads a board given row by row, and draws one that way."""

import re
from collections.abc import Sequence

from malpy import specification
from malpy.board.drawing import column_of
from malpy.board.field import ROW_LETTERS, Field, hexagon
from malpy.board.layout import Layout
from malpy.board.tokens import Token
from malpy.model.position import Pattern, Position
from malpy.model.rules import named_rules
from malpy.notation.cleaning import TextLine
from malpy.support.errors import InputError
from malpy.support.messages import message

Signs = dict[Field, str]

_LOOKALIKES = str.maketrans({"o": "m", "·": ".", "•": ".", "∙": ".", "⋅": ".", "×": "x"})
_SIGNS = frozenset({*Token, ".", "_"})
_ROW_LETTER = re.compile(r"^([a-m]) ?[:)|]")
_SIDE_NOTE = re.compile(r"(?<=\S) {3}(?:\(|<-|←|[a-z][a-z0-9]{0,20}[ac-fh-lnqs-v0-9]).*")
_FIELD_KEY = r"\b([a-m])1 ?(?:\.{2,3}|-|to|do) ?\1[0-9]++\W*+$"  # "a1 … a4", beside row a
_SEPARATORS = re.compile(r"[ ,;|\\]+")
_LONGEST_ROW = 20


def _squeezed(text: str) -> str:
    text = _ROW_LETTER.sub(r"\1", _SIDE_NOTE.sub("", text.strip()))
    return _SEPARATORS.sub("", text).translate(_LOOKALIKES).strip("/")


def looks_like_a_row(text: str, layout: Layout) -> bool:
    """A row with a slip in it counts, so that the slip is reported and not skipped as a title."""
    signs = _squeezed(text)
    if len(signs) == 1:
        return signs in _SIGNS and any(len(row) == 1 for row in layout.rows)
    if not 2 <= len(signs) <= _LONGEST_ROW:
        return False
    strange = sum(sign not in _SIGNS and sign not in "zż" for sign in signs[signs[0] in ROW_LETTERS :])
    return strange <= min(2, sum(sign in "._@" for sign in signs) - 1) or strange == 0


def is_title(text: str, layout: Layout) -> bool:
    """A word that only looks like a row, such as "Gry" or "Zoo."; a top row has another length."""
    return text.rstrip(".").isalpha() and len(text.removeprefix("a")) != len(layout.rows[0])


def split_rows(text: str, layout: Layout) -> list[str]:
    """The rows on a line that holds several, or else nothing. Slashes join them, or what a chat left."""
    if "/" in text:
        parts = text.strip("/ ").split("/")
        found = [part for part in parts if looks_like_a_row(part, layout)]
        fitting = [len(_squeezed(part)) for part in found] == list(map(len, layout.rows))
        convincing = fitting or len(found) > 2 or any(".." in part for part in found)
        return parts if len(parts) > 1 and convincing and 2 * len(found) >= len(parts) else []
    parts = _SEPARATORS.split(text)
    return parts if len(parts) >= 5 and all(len(p) > 2 and looks_like_a_row(p, layout) for p in parts) else []


def read_rows(lines: Sequence[TextLine], layout: Layout) -> Signs:
    needed = layout.rows
    texts = [_squeezed(line.text) for line in lines]
    # Three of the rows' letters are signs too, and prove nothing.
    telling = [t.startswith(k) for t, k in zip(texts, ROW_LETTERS, strict=False) if k not in _SIGNS]
    lettered = sum(telling) > 1 or all(telling)
    if len(lines) != len(needed):
        raise lines[0].blame(_wrong_row_count([len(text) - lettered for text in texts], layout))
    signs = {}
    for line, text, letter, row in zip(lines, texts, ROW_LETTERS, needed, strict=False):
        if remark := _SIDE_NOTE.search(line.text.strip()):
            line.require_no_meaning(re.sub(_FIELD_KEY, "", remark[0]))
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


def _wrong_row_count(lengths: list[int], layout: Layout) -> InputError:
    """With the rules that would fit, if the rows are those of a regular board."""
    facts = {"found": len(lengths), "needed": len(layout.rows)}
    radius = len(lengths) // 2
    if len(lengths) % 2 == 0 or not specification.settings()["radius"].allows(radius):
        return InputError(message("notation.row_count", **facts))
    if lengths != list(map(len, hexagon(radius).rows)):
        return InputError(message("notation.no_such_size", **facts))
    named = (f"--rules {name}" for name in specification.rule_sets() if named_rules(name).radius == radius)
    return InputError(message("notation.other_size", **facts, option=next(named, f"--set radius={radius}")))


def drawn(position: Position | Pattern) -> str:
    """The board in its shape, with its words beneath. It reads back as the same position."""
    pattern = position.pattern() if isinstance(position, Position) else position
    outline = pattern.board.outline
    margin = min(map(column_of, outline.fields))
    lines = []
    for letter, row in zip(ROW_LETTERS, outline.rows, strict=False):
        signs = ""
        for field in row:
            signs = signs.ljust(column_of(field) - margin) + pattern.sign(field)
        lines.append(f"  {letter}  {signs}")
    words = " ".join(pattern.words())
    return "\n".join([*lines, f"  {words}"] if words else lines)
