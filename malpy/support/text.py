"""Undoes what editors, phones and keyboards do to text."""

import re
import unicodedata

_INVISIBLE = (
    "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
)
_ODD_SPACES = "\t\u00a0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_LINE_ENDS = ("\r\r\n", "\r\n", *"\r\v\f\x85\u2028\u2029")
_REPLACEMENTS = {
    **dict.fromkeys(_INVISIBLE, ""),
    **dict.fromkeys(_ODD_SPACES, " "),
    **dict.fromkeys(_LINE_ENDS, "\n"),
}


def tidy(text: str) -> str:
    """Plain spaces and line ends, and nothing invisible."""
    for odd, plain in _REPLACEMENTS.items():  # many times quicker than a regular expression
        text = text.replace(odd, plain)
    return text


def without_diacritics(text: str) -> str:
    if text.isascii():
        return text
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.replace("ł", "l")))
