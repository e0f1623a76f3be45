"""Reads a board given as lists of fields: `red: b2 b3; grey: a1`."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise

from malpy.board.layout import Layout
from malpy.board.tokens import Token
from malpy.notation.cleaning import TextLine
from malpy.notation.mentions import is_sentence
from malpy.notation.rows import Signs
from malpy.notation.vocabulary import FIELD
from malpy.support.errors import choices_hint
from malpy.support.messages import Message, excerpt, message
from malpy.support.text import without_diacritics

# The first two of each are offered in errors.
_NAMES = {
    Token.FACE_DOWN: "monkeys malpy monkey malpa zakryte",
    Token.GREY: "grey siwe gray greys grays siwa siwy szare szara",
    Token.STONE: "stone kamien stones kamienie",
    Token.RED: "red czerwone reds czerwona czerwony",
    Token.YELLOW: "yellow zolte yellows zolta zolty",
    Token.BLUE: "blue niebieskie blues niebieska niebieski",
    Token.GREEN: "green zielone greens zielona zielony",
    Token.PURPLE: "purple fioletowe purples fioletowa fioletowy",
    Token.WHITE: "white biale whites biala bialy",
}
_LABELS = {name: token for token, names in _NAMES.items() for name in names.split()}
_FILLERS = ("and", "i", "on", "na", "none", "brak")
_ITEM = re.compile(r"[^ ,;.:()\[\]]+")
_FIELD = re.compile(FIELD)


def _items(text: str) -> list[str]:
    return [item for item in _ITEM.findall(without_diacritics(text)) if item not in (*_FILLERS, "-")]


def looks_like_a_list(text: str) -> bool:
    """A label, and then a field or, after a colon, nothing."""
    items = _items(text)
    listed = list(dropwhile(_LABELS.__contains__, items))
    return len(listed) < len(items) and (bool(_FIELD.fullmatch(listed[0])) if listed else ":" in text)


def might_be_a_list(text: str) -> bool:
    """A list with a slip in it, which must be reported and not skipped as a title."""
    items = _items(text)
    fields = sum(bool(_FIELD.fullmatch(item)) for item in items)
    if items and items[0] in _LABELS and ":" in text:
        return fields > 0 or not any(len(item) > 3 and item.isalpha() for item in items[1:])
    return fields > (1 if is_sentence(text) else 0) and 2 * fields >= len(items) - 1


def continues_a_list(text: str) -> bool:
    """A wrapped line, which begins with a bare field. `b2b5` and `b2 - b5` are moves."""
    return bool(re.match(rf"{FIELD}(?:[,;.]|$| ++(?![-→=>]|(?:out|las)\b))", text))


def read_lists(lines: Sequence[TextLine], layout: Layout) -> Signs:
    signs: Signs = {}
    token = None
    for line in lines:
        for items in map(_items, line.text.split(";")):
            for previous, item in pairwise(["", *items]):
                if item in _LABELS:
                    # In "red monkeys" and "małpy siwe" the colour is what counts.
                    is_monkeys = _LABELS[item] is Token.FACE_DOWN
                    token = _LABELS[previous if is_monkeys and previous in _LABELS else item]
                    continue
                if not (token and _FIELD.fullmatch(item)):
                    raise line.blame(_slip(item))
                with line.blamed():
                    field = layout.field_named(item)
                if field in signs:
                    raise line.blame(message("notation.listed_twice", field=field))
                signs[field] = token
    return signs


def _slip(item: str) -> Message:
    if item.isalpha():
        hint = choices_hint(item, [name for names in _NAMES.values() for name in names.split()[:2]])
        return message("notation.bad_label", given=excerpt(item), hint=hint)
    key = "notation.no_label" if _FIELD.fullmatch(item) else "notation.not_a_field"
    return message(key, given=excerpt(item))
