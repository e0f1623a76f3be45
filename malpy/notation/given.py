"""Turns what is given as a position or a move (text, a path, or a model value) into model values."""

import re
from pathlib import Path

from malpy.board.field import Outline
from malpy.board.layout import Layout
from malpy.board.tokens import Token
from malpy.deduction.draws import assume
from malpy.model.move import Move, Place
from malpy.model.position import Pattern, Position
from malpy.model.rules import Rules
from malpy.notation.cleaning import Note
from malpy.notation.words import Words
from malpy.support.arguments import wrong_type
from malpy.support.errors import InputError
from malpy.support.files import KIB, located, read_text, too_large
from malpy.support.messages import excerpt, message

RulesLike = str | Path | Rules
PositionLike = str | Path | Position | Pattern

POSITION_LIMIT = 64 * KIB

_PLAIN = re.compile(r"([.@xmrybgpw_/]++)((?: (?:(?:players|turn)=[0-9]|seats=[a-z]++|last=[a-z0-9-]++))*+)")


def as_pattern(given: PositionLike, rules: Rules, note: Note | None = None) -> Pattern:
    """A `str` is always the text itself; only a `Path` is a file. `note` is told of skipped lines."""
    if isinstance(given, Path):
        text = read_text(given, POSITION_LIMIT)
        with located(str(given)):
            return read_pattern(text, rules, note)
    if isinstance(given, str):
        return read_pattern(given, rules, note)
    if not isinstance(given, Position | Pattern):
        raise wrong_type("position", "str, Path, Position", given)
    _require_outline(given.board.outline, rules)
    return given.pattern() if isinstance(given, Position) else given


def as_position(given: PositionLike, rules: Rules, note: Note | None = None) -> Position:
    """With missing words assumed: the fewest players that fit, seat 1 to move, no ban."""
    return assume(without_open_fields(as_pattern(given, rules, note)), rules)


def read_pattern(text: str, rules: Rules, note: Note | None = None) -> Pattern:
    """`note` is told of each line that was skipped."""
    if len(text) > POSITION_LIMIT:
        raise too_large(POSITION_LIMIT)
    if plain := _plain_pattern(text, rules.layout):
        return plain
    from malpy.notation.typed_positions import read_typed  # slow to import, and most runs never need it

    return read_typed(text, rules, note)


def without_open_fields(pattern: Pattern) -> Pattern:
    """Refuses a `_`, where a position is needed."""
    if pattern.open_fields:
        raise InputError(message("notation.pattern_here", field=min(pattern.open_fields)))
    return pattern


def _plain_pattern(text: str, layout: Layout) -> Pattern | None:
    """The form that malpy writes, in which programs give positions by the thousand."""
    found = _PLAIN.fullmatch(text)
    if not found or list(map(len, found[1].split("/"))) != list(map(len, layout.rows)):
        return None
    words = Words(layout)
    words.read(found[2])
    signs = zip(layout.fields, found[1].replace("/", ""), strict=True)
    return words.pattern({field: sign for field, sign in signs if sign != "."})


def as_move(given: str | Move, rules: Rules) -> Move:
    from malpy.notation.moves import read_move  # slow to import, and most runs are given no move

    if not isinstance(given, str | Move):
        raise wrong_type("move", "str, Move", given)
    if origin := getattr(given, "origin", None):
        _require_outline(origin.outline, rules)
    return read_move(given, rules.layout) if isinstance(given, str) else given


def as_shown_move(given: str | Move, position: Position, rules: Rules) -> tuple[Move, Token | None]:
    """With the colour that an escape such as `b3-out=r` shows. A mover who is named must have the turn."""
    from malpy.notation.moves import read_step

    if not isinstance(given, str) or isinstance((step := read_step(given, rules.layout)).action, Place):
        return as_move(given, rules), None
    seat, colour = position.turn, position.seats[position.turn - 1]
    if isinstance(step.mover, Token | int) and step.mover not in (seat, colour):
        raise InputError(message("moves.other_mover", given=excerpt(given), seat=seat, colour=colour.label))
    return step.action, step.shown


def _require_outline(found: Outline, rules: Rules) -> None:
    needed = rules.layout.outline
    if found != needed and found.radius and needed.radius:
        raise InputError(message("notation.other_radius", found=found.radius, needed=needed.radius))
    if found != needed:
        raise InputError(message("notation.other_outline"))
