"""Reads a board given as lists of fields: `red: b2 b3; grey: a1`."""

import re
from collections.abc import Sequence

from malpy.errors import InputError, choices_hint
from malpy.messages import excerpt, message
from malpy.model.board import Token
from malpy.model.field import field_named
from malpy.notation.cleaning import Line, without_diacritics
from malpy.notation.moves import FIELD, STEP
from malpy.notation.rows import Signs

_NAMES = {
    Token.FACE_DOWN: "monkeys monkey malpy malpa zakryte",
    Token.GREY: "grey gray greys grays siwe siwa siwy szare szara",
    Token.STONE: "stone kamien",
    Token.RED: "red reds czerwone czerwona czerwony",
    Token.YELLOW: "yellow yellows zolte zolta zolty",
    Token.BLUE: "blue blues niebieskie niebieska niebieski",
    Token.GREEN: "green greens zielone zielona zielony",
    Token.PURPLE: "purple purples fioletowe fioletowa fioletowy",
    Token.WHITE: "white whites biale biala bialy",
}
_LABELS = {name: token for token, names in _NAMES.items() for name in names.split()}
_LABEL = re.compile(r"(?<![a-z0-9])([a-z]++)(?: (?:monkeys?|malp[ay]))? ?:")
_ONLY_FIELDS = re.compile(rf"(?:{FIELD}[ ,;.]*+)++")


def looks_like_a_list(text: str) -> bool:
    """A known label, or any label before nothing but fields: a misspelt one must not pass for a title."""
    _, *parts = _LABEL.split(plain := without_diacritics(text))
    if not parts or not _LABEL.match(plain):
        return False
    label, listed = parts[0], parts[1].strip()
    return label in _LABELS or bool(_ONLY_FIELDS.fullmatch(listed))


def continues_a_list(text: str) -> bool:
    """Bare fields on a wrapped line. Written with no space, `b2b5` is a move."""
    return bool(_ONLY_FIELDS.fullmatch(text)) and not STEP.match(text.split(" ")[0])


def read_lists(lines: Sequence[Line], radius: int) -> Signs:
    signs: Signs = {}
    label = ""
    for line in lines:
        wrapped, *parts = _LABEL.split(without_diacritics(line.text))
        try:
            _add(signs, label, wrapped, radius)
            for label, listed in zip(parts[::2], parts[1::2], strict=True):
                _add(signs, label, listed, radius)
        except InputError as error:
            raise line.blame(error) from None
    return signs


def _add(signs: Signs, label: str, listed: str, radius: int) -> None:
    for name in re.findall(r"[^ ,;.]+", listed):
        if label not in _LABELS:
            main_labels = [names.split()[0] for names in _NAMES.values()]
            hint = choices_hint(
                label, [*main_labels, "malpy", "siwe", "czerwone", "zolte", "niebieskie", "zielone"]
            )
            raise InputError(message("notation.bad_label", given=excerpt(label), hint=hint))
        if name in ("and", "i", "none", "brak", "-"):
            continue
        if not re.fullmatch(FIELD, name):
            raise InputError(message("notation.not_a_field", given=excerpt(name)))
        field = field_named(name, radius)
        if field in signs:
            raise InputError(message("notation.listed_twice", field=field))
        signs[field] = _LABELS[label]
