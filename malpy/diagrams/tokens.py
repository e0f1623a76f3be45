"""The tokens' pictures. No two differ by colour alone: each has its own outline, face or letter."""

from collections.abc import Mapping, Sequence
from functools import cache

from malpy.board.tokens import Token
from malpy.diagrams.geometry import xy
from malpy.diagrams.theme import SVG_ATTRIBUTES, paint
from malpy.support.messages import Language

OPEN = "_"
DARK, LIGHT = "#2b2118", "#fff"

# token: (its colour, the colour of the mark on it)
INKS = {
    Token.STONE: ("#62666b", "#c9ccd1"),
    Token.GREY: ("#b9bdc2", DARK),
    Token.FACE_DOWN: ("#8f5d33", DARK),
    Token.RED: ("#cc2f26", LIGHT),
    Token.YELLOW: ("#fad02c", DARK),
    Token.BLUE: ("#1f6bc9", LIGHT),
    Token.GREEN: ("#1c7f45", LIGHT),
    Token.PURPLE: ("#7d3fb0", LIGHT),
    Token.WHITE: ("#fff", DARK),
}

# Paths that begin at the token's centre.
HEAD = "m-13-7a15 15 0 0 1 26 0a5 5 0 1 1 2 9a15 15 0 0 1-30 0a5 5 0 1 1 2-9z"
_MUZZLE = "m0-6c9-7 13 4 8 7c5 14-21 14-16 0c-5-3-1-14 8-7"
_EYES_AND_SMILE = "m-4-3v1m8-1v1m-8 7q4 3 8 0"
_CROSS = "m-5-5 10 10m0-10-10 10"
_ROCK = "m-18 6 4-15 13-7 13 5 6 14-7 11h-21z"
_FACETS = "m-9-6 8-4 8 3"
_RING = "m-14 0a14 14 0 0 0 28 0a14 14 0 0 0-28 0"
_BADGE = "m-7 0a7 7 0 0 0 14 0a7 7 0 0 0-14 0"
_MOST_BADGES = 3


def stamped(shape: str, points: Sequence[complex], attributes: str) -> str:
    """One path that repeats the shape. `<use>` would need ids, and those clash in a page of diagrams."""
    return f'<path {attributes} d="{"".join(f"M{xy(at)}{shape}" for at in points)}"/>' if points else ""


def tokens_svg(signs: Mapping[complex, str], lang: Language) -> str:
    """`signs` has what stands at each centre, as in the notation."""
    kinds = dict.fromkeys(signs.values())
    drawn = "".join(_kind(kind, [at for at, sign in signs.items() if sign == kind], lang) for kind in kinds)
    return f'<g {paint("tokens")} stroke-width="1.3" font-size="18" font-weight="700">{drawn}</g>'


def icon_svg(sign: str, lang: Language = "en") -> str:
    """One token alone, to stand beside its name. It takes its dark colours from a diagram in the page."""
    token = tokens_svg({0j: sign}, lang)
    return f'<svg {SVG_ATTRIBUTES} viewBox="-22 -22 44 44" aria-hidden="true">{token}</svg>'


def doubts_svg(doubts: Mapping[complex, Sequence[Token]], lang: Language) -> str:
    """The colours that a face-down monkey can have, as badges on its brow; none if they are too many."""
    badges = []
    for centre, colours in doubts.items():
        for n, colour in enumerate(colours if len(colours) <= _MOST_BADGES else ()):
            at, (fill, ink) = centre + complex(14 * n - 7 * (len(colours) - 1), -14), INKS[colour]
            letter = f'x="{at.real:.0f}" y="{at.imag + 4:.0f}" fill="{ink}" stroke="none"'
            badges += [
                stamped(_BADGE, [at], f'fill="{fill}"'),
                f"<text {letter}>{_initial(colour, lang)}</text>",
            ]
    return f'<g {paint("tokens")} font-size="10" font-weight="700">{"".join(badges)}</g>' if badges else ""


@cache
def _initial(colour: Token, lang: Language) -> str:
    """Of the colour's name in this language, so that B is blue in English and biały in Polish."""
    return colour.label.text(lang)[0].upper()


def _kind(sign: str, points: Sequence[complex], lang: Language) -> str:
    if sign == OPEN:
        ring = stamped(_RING, points, 'fill="none" stroke-dasharray="1 4"')
        return f'<g {paint("open")}>{ring}<g stroke="none">{_letters("?", points)}</g></g>'
    token = Token(sign)
    colour, ink = INKS[token]
    body = stamped(_ROCK if token is Token.STONE else HEAD, points, f'fill="{colour}"')
    line = f'fill="none" stroke="{ink}" stroke-width='
    if token is Token.STONE:
        return body + stamped(_FACETS, points, f'{line}"2"')
    if token is Token.GREY:
        return body + stamped(_CROSS, points, f'{line}"3"')
    if token is Token.FACE_DOWN:
        muzzle = stamped(_MUZZLE, points, 'fill="#f3d9b1" stroke="none"')
        return body + muzzle + stamped(_EYES_AND_SMILE, points, f'{line}"2"')
    return f'{body}<g fill="{ink}" stroke="none">{_letters(_initial(token, lang), points)}</g>'


def _letters(letter: str, points: Sequence[complex]) -> str:
    return "".join(f'<text x="{at.real:.0f}" y="{at.imag + 7:.0f}">{letter}</text>' for at in points)
