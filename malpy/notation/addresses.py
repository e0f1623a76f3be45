"""Reads the board page's address, pasted in place of the position or the record that it shows."""

import re
from collections.abc import Iterable, Iterator

from malpy import specification
from malpy.notation.cleaning import Note, TextLine, content_lines
from malpy.notation.words import NAMES
from malpy.support.messages import excerpt, message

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
