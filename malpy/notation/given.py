"""Turns what a caller of the Python API gives (text, a path, or a model value) into model values."""

from pathlib import Path

from malpy.board.field import Outline
from malpy.board.tokens import Token
from malpy.deduction.draws import assume
from malpy.model.move import Move, Place
from malpy.model.position import Pattern, Position
from malpy.model.rules import Rules
from malpy.notation.cleaning import Note
from malpy.notation.positions import POSITION_LIMIT, read_pattern, without_open_fields
from malpy.support.arguments import wrong_type
from malpy.support.errors import InputError
from malpy.support.files import located, read_text
from malpy.support.messages import excerpt, message

RulesLike = str | Path | Rules
PositionLike = str | Path | Position | Pattern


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
