"""Finds what to read in our own output, and in the address of the board page.

A result is marked at both ends: it begins with a drawn board, and the line that names the rules ends it.
What stands between the two only comments on that board, unless it is a record.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile

from malpy import specification
from malpy.board.layout import Layout
from malpy.notation.cleaning import Note, TextLine, content_lines
from malpy.notation.mentions import is_sentence
from malpy.notation.moves import MENTION, told_steps
from malpy.notation.phrases import with_plain_words
from malpy.notation.words import NAMES, WORD
from malpy.support.errors import InputError
from malpy.support.formats import RECORD
from malpy.support.messages import excerpt, message

HEADER = f"malpy-{RECORD.name}"

_FOOTER = re.compile(r"(?:rules|zasady): (.*) \((?:the board|plansza) [^()]*\)\.")
_NOTE = "note: |uwaga: "
_DRAWN_ROW = r"[a-m](?: +[.@xmrybgpw_])+"
_ADDRESS = r"""(?i)(?<!\S)[^\s?]*+\?((?:[^\s&]*+&)*?(?:position|record)=[^\s#"'>]*+)\S*+"""
_OPTIONS = ("position", "move", "moves", "rules", "set", "where", "from", "within")


def with_addresses_read(lines: Iterable[TextLine], note: Note) -> Iterator[TextLine]:
    """Nothing is fetched: the address itself holds the text."""
    for line in lines:
        if "?" not in line.text or not (found := re.search(_ADDRESS, line.raw)):
            yield line
            continue
        from urllib.parse import parse_qsl

        parts = dict(parse_qsl(found[1].lower().replace("&amp;", "&").rstrip(")")))
        held = parts.pop("record", None) or parts.pop("position", "")
        for name in sorted(parts.keys() - {"lang"}):
            if name in (*NAMES, *specification.settings(), *_OPTIONS):
                raise line.blame(message("notation.address_meaning", name=excerpt(name)))
            note(message("notation.address_part", name=excerpt(name)))
        text = "\n".join([line.raw[: found.start()], held, line.raw[found.end() :]])
        yield from (each._replace(number=line.number) for each in content_lines(text))


def rules_in_footer(text: str) -> str | None:
    """How a cleaned line describes the rules, if it is the line that ends a result."""
    found = _FOOTER.fullmatch(text)
    return found[1] if found else None


def without_commentary(lines: Iterable[TextLine], layout: Layout, *, as_record: bool) -> Iterator[TextLine]:
    """Of each result only its first board is left or, `as_record`, the record that it quotes.

    A result that somebody has written into is left whole, to be read or refused like any other text.
    """
    above: list[TextLine] = []
    for line in lines:
        if rules_in_footer(line.text) is None:
            above.append(line)
        else:
            yield from _kept(above, line, layout, as_record)
            yield line
            above = []
    yield from above


def _kept(lines: list[TextLine], footer: TextLine, layout: Layout, as_record: bool) -> list[TextLine]:
    """What is to be read of the lines above a result's closing line."""
    if not (drawings := list(_drawings(lines))):
        return lines
    headers = (n for n in range(drawings[-1].stop, len(lines)) if lines[n].text.startswith(HEADER))
    end = next(headers, len(lines))
    quoted = lines[end:]
    added = (line for line in quoted if _margin(line) <= _margin(footer) < _margin(quoted[0]))
    if not as_record and any(_is_input(line, layout) for line in added):
        return lines
    # A ruling may be pasted beneath its record, whose own board is then no part of it.
    first = None
    for drawing in reversed(drawings[-1:] if as_record and not quoted else drawings):
        if not _is_commentary(lines[drawing.stop : end], footer, layout, is_caption=first is not None):
            break
        first, end = drawing, drawing.start
    if first is None:
        return lines
    above = _without_notes(lines[: first.start], lines[first][-1], layout)
    if as_record and quoted:
        return above + [line for line in quoted if not (line.text.endswith(".") and is_sentence(line.text))]
    return above if as_record and any(map(_has_steps, above)) else above + lines[first]


def _without_notes(above: list[TextLine], words: TextLine, layout: Layout) -> list[TextLine]:
    """A terminal shows our notes just above the board. They can add nothing to one that has all its words."""
    if not {"players", "turn", "last"} <= {name for name, _ in WORD.findall(words.text)}:
        return above
    sentences = takewhile(lambda line: line.text.endswith("."), reversed(above))
    notes = {line for line in sentences if re.match(_NOTE, line.text) and not _is_input(line, layout)}
    return [line for line in above if line not in notes]


def _drawings(lines: Sequence[TextLine]) -> Iterator[slice]:
    """Each run of lettered rows, with the line of words beneath it."""
    at = 0
    for is_drawn, run in groupby(lines, lambda line: bool(re.fullmatch(_DRAWN_ROW, line.text))):
        begin, at = at, at + len(list(run))
        if is_drawn:
            yield slice(begin, at + (at < len(lines) and not WORD.sub("", lines[at].text).strip()))


def _is_commentary(lines: Sequence[TextLine], footer: TextLine, layout: Layout, *, is_caption: bool) -> bool:
    """Ours opens with a statement, or with the caption of the next board. Its lists of moves are indented,
    or else follow a colon, since a chat may take the indentation away.
    """
    opening = lines[0].text if lines else ""
    if not _has_prose(opening) or not (is_caption or re.search(r"[0-9]|: |\.$", opening)):
        return False
    in_list = False
    for line in lines:
        is_listed = _margin(line) > _margin(footer) or (in_list and not _has_prose(line.text))
        if not is_listed and not line.text.endswith(":") and _is_input(line, layout):
            return False
        in_list = is_listed or line.text.endswith(":")
    return True


def _is_input(line: TextLine, layout: Layout) -> bool:
    """Whether the line is moves, or words of a position, and nothing else."""
    try:
        return not _has_prose(with_plain_words(line.text)) or bool(told_steps(line, layout))
    except InputError:
        return True


def _margin(line: TextLine) -> int:
    return len(line.raw) - len(line.raw.lstrip(" >"))


def _has_prose(text: str) -> bool:
    return bool(re.search(r"[^\W\d_]{3}", re.sub(r"\b(?:out|pass)\b|\S*/\S*", "", WORD.sub("", text[:1000]))))


def _has_steps(line: TextLine) -> bool:
    return bool(MENTION.search(WORD.sub("", line.text)) or re.search(r"@[a-z][0-9]", line.text))
