"""Recognises malpy's own output, so that all of it can be pasted back.

Its sentences are known from the message catalogues, so a new message needs no change here.
"""

import re
import string
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

from malpy.model.layout import Layout
from malpy.notation.cleaning import Note, TextLine, content
from malpy.notation.mentions import topic_of
from malpy.notation.moves import MENTION, told_steps
from malpy.notation.phrases import with_plain_words
from malpy.notation.words import WORD
from malpy.support.errors import InputError
from malpy.support.messages import FOLDER, catalogue

HEADER = "malpy-record"

# These word the page, the book and the diagrams. People copy them to mean what they say.
_NOT_PRINTED = ("page", "book", "scene", "example", "extension", "theme", "diagram", "tokens", "counts")
_LIKELIEST = ("cli", "moves", "possible", "replay", "notation", "illegal", "faults")
# How many letters of fixed wording make a line ours: among our other lines, above a drawing, and anywhere.
_FEW_LETTERS = 4
_SOME_LETTERS = 7
_MANY_LETTERS = 20
_DRAWN_ROW = r"[a-m](?: +[.@xmrybgpw_])+"
_PROMPT = r"\S.{0,80}[$>%] \S*malpy(?:\.exe)? [a-z-]"

_Wording = tuple[str, ...]  # the fixed parts of a message, before, between and after its facts


def _wording(template: str) -> _Wording:
    parts = string.Formatter().parse(template)
    marked = "".join(fixed + ("" if fact is None else "\0") for fixed, fact, _, _ in parts)
    return tuple(content(marked).split("\0"))


@cache
def _wordings(area: str, prefix: str = "") -> list[tuple[int, _Wording]]:
    entries = (
        e for key, e in catalogue(area).items() if key.startswith(prefix) and not key.startswith("help")
    )
    wordings = [_wording(line) for entry in entries for text in entry.values() for line in text.split("\n")]
    return [(sum(map(str.isalpha, "".join(wording))), wording) for wording in wordings]


@cache
def _areas() -> list[str]:
    printed = (path.stem for path in sorted(FOLDER.glob("*.toml")) if not path.stem.startswith(_NOT_PRINTED))
    return list(dict.fromkeys([*_LIKELIEST, *printed]))


def _fits(text: str, wording: _Wording) -> bool:
    if len(wording) == 1 or not (text.startswith(wording[0]) and text.endswith(wording[-1])):
        return text == wording[0]
    at = len(wording[0])
    for part in wording[1:-1]:
        if (at := text.find(part, at)) < 0:
            return False
        at += len(part)
    return at <= len(text) - len(wording[-1])


def _is_our_sentence(text: str, letters: int) -> bool:
    wordings = chain.from_iterable(map(_wordings, _areas()))
    return any(count >= letters and _fits(text, wording) for count, wording in wordings)


def _is_prompt_or_error(text: str) -> bool:
    """An error is some places and then a sentence of ours; "malpy:" alone may begin a Polish list."""
    if not text.startswith("malpy: "):
        return bool(re.match(_PROMPT, text))
    causes = (text[place.end() :] for place in re.finditer(": ", text[:300]))
    return any(_is_our_sentence(cause, _MANY_LETTERS) for cause in causes)


def is_footer(text: str) -> bool:
    """The line that ends every result, and names its rules."""
    if not text.endswith(".") or ": " not in text:
        return False
    return any(_fits(text, wording) for _, wording in _wordings("cli", "rules_in_force"))


def is_sentence(text: str) -> bool:
    return text.endswith("?") or len(re.findall(r"[^\W\d_]{2,}", text[:200])) >= 3


def without_output(
    lines: Iterable[TextLine], layout: Layout, note: Note, *, keep_records: bool
) -> Iterator[TextLine]:
    """Of a result only its first drawing counts, and with `keep_records` the records that it quotes."""
    since_footer: list[TextLine] = []
    after_moves = False
    for line in lines:
        if is_footer(line.text):
            result = _PastedResult(line, layout, note, keep_records, after_moves)
            yield from result.kept(since_footer)
            since_footer, after_moves = [], result.after_moves
        else:
            since_footer.append(line)
    yield from without_stray_sentences(since_footer)


def may_hold_a_result(text: str) -> bool:
    """A quick look for the closing line, so that a long record need not be held in memory line by line."""
    openings = (wording[0].strip() for _, wording in _wordings("cli", "rules_in_force"))
    return any(map(text.lower().__contains__, set(openings)))


def without_stray_sentences(lines: Iterable[TextLine]) -> Iterator[TextLine]:
    """Outside a result, a line that would have to be read is dropped only if it is unmistakably ours."""
    return (line for line in lines if len(line.text) <= _MANY_LETTERS or not _is_stray_sentence(line.text))


def _is_stray_sentence(text: str) -> bool:
    if "malpy" in text and _is_prompt_or_error(text):
        return True
    could_be = text.startswith(("note: ", "uwaga: ")) or text.endswith((".", ":", "]"))
    return (
        could_be
        and is_sentence(text)
        and bool(topic_of(text[:1000]))
        and _is_our_sentence(text, _MANY_LETTERS)
    )


@dataclass
class _PastedResult:
    """The lines above a footer, which may begin with the user's own text.

    Ours follow a drawing, from the first sentence beneath it. A quoted record ends them until the next one.
    """

    footer: TextLine
    layout: Layout
    note: Note
    keep_records: bool
    after_moves: bool
    is_drawn: bool = False
    is_ours: bool = False
    is_quoting: bool = False
    is_indented: bool = False

    def kept(self, lines: Sequence[TextLine]) -> Iterator[TextLine]:
        drawing: list[TextLine] = []
        for line in lines:
            text = line.text
            if not self.is_ours and (
                re.fullmatch(_DRAWN_ROW, text) or (drawing and not WORD.sub("", text).strip())
            ):
                drawing.append(line)
                self.is_drawn, self.is_indented = True, _margin(line) > _margin(self.footer)
                continue
            is_said = self._is_said(line, is_expected=bool(drawing) or self.is_ours)
            if not (is_said and self.after_moves):  # after moves, our drawing only shows where they led
                yield from drawing
            drawing = []
            if text.startswith(HEADER) and (self.is_ours or self.keep_records):
                self.is_quoting, self.is_ours = True, not self.keep_records
            if is_said:
                self.is_ours = self.is_drawn
            elif not self.is_ours or self._is_added(line):
                self.after_moves = self.after_moves or (self.keep_records and _has_moves(line))
                yield line
        yield from drawing

    def _is_said(self, line: TextLine, *, is_expected: bool) -> bool:
        text, is_flush = line.text, _margin(line) <= _margin(self.footer)
        if _is_prompt_or_error(text) or (_has_words(text) and _is_our_sentence(text, _MANY_LETTERS)):
            return True
        if not _has_words(text) or (is_flush and self._is_readable(line)):
            return False
        if not is_expected:
            return not (self.is_drawn or self.after_moves) and _is_our_sentence(text, _SOME_LETTERS)
        if _is_our_sentence(text, _FEW_LETTERS):
            return True
        # Another version of malpy may have worded it, so it is not refused; but nor is it surely ours.
        may_be_ours = text.endswith((".", ":")) and is_sentence(text)
        if may_be_ours and is_flush:
            self.note(line.skipped())
        return may_be_ours

    def _is_readable(self, line: TextLine) -> bool:
        try:
            return with_plain_words(line.text) != line.text or bool(told_steps(line, self.layout))
        except InputError:
            return True

    def _is_added(self, line: TextLine) -> bool:
        """Whether a line among ours is the user's. Our lists are indented, unless the pasting undid that."""
        if _margin(line) > _margin(self.footer) or not topic_of(line.text):
            return False
        return self.is_indented or (_has_words(line.text) and not self.is_quoting)


def _margin(line: TextLine) -> int:
    return len(line.raw) - len(line.raw.lstrip(" >"))


def _has_words(text: str) -> bool:
    prose = re.sub(r"\b(?:out|pass)\b|\S*/\S*", "", WORD.sub("", text[:1000]))
    return bool(re.search(r"[^\W\d_]{3}", prose))


def _has_moves(line: TextLine) -> bool:
    return bool(MENTION.search(WORD.sub("", line.text)) or re.search(r"@[a-z][0-9]", line.text))
