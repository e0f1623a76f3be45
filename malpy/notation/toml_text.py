"""Reads TOML as people save it, and finds the line of a key, for an error's place."""

import re
import tomllib

from malpy.notation.cleaning import TextLine, is_fence
from malpy.support.messages import excerpt, message
from malpy.support.text import tidy


def toml_lines(text: str) -> list[str]:
    """Tidied, and with a chat's code fences blanked, so that each line keeps its number."""
    return ["" if is_fence(line) else line for line in tidy_but_for_tabs(text).split("\n")]


def tidy_but_for_tabs(text: str) -> str:
    """In a drawing a tab must be refused, and not be taken for one space."""
    return "\t".join(map(tidy, text.split("\t")))


def toml_table(lines: list[str], malformed: str, *, numbered: bool = True) -> dict[str, object]:
    """`malformed` is the key of the message that says what a line should look like."""
    text = "\n".join(lines)
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:  # a word processor may have curled the quotes
            return tomllib.loads(re.sub("[‚‘’]", "'", re.sub("[„“”]", '"', text)))
    except (ValueError, RecursionError) as error:
        # Python 3.11 gives the place only in its English sentence.
        place = re.search(r"\(at line ([0-9]+)", str(error))
        lines = text.rstrip().split("\n")
        number = min(int(place[1]), len(lines)) if place else len(lines)
        line = lines[number - 1].strip()
        twice = str(error).startswith(("Cannot overwrite", "Cannot declare"))
        cause = message("settings.key_twice" if twice else malformed, given=excerpt(line))
        if (right := _with_quotes(line)) != line:
            cause = message("stated.needs_quotes", right=excerpt(right, 120))
        raise TextLine(number if numbered else None, line).blame(cause) from None


def _with_quotes(line: str) -> str:
    """A table's header with quotes around each name that may not stand bare, such as one in Polish."""
    if not (header := re.fullmatch(r"\[([\w. -]+)\]\s*(#.*)?", line)) or header[1].isascii():
        return line
    names = (name.strip() for name in header[1].split("."))
    return "[" + ".".join(name if name.isascii() else f'"{name}"' for name in names) + "]"


def line_of(key: str, lines: list[str], after: int = 0) -> int | None:
    """The number of the first line past `after` that sets the key, or begins a table of that name."""
    begins = re.compile(rf"[\s\[\"']*+{re.escape(key)}[\s\"']*+[=\].]")
    return next((number for number, line in enumerate(lines[after:], after + 1) if begins.match(line)), None)
