"""The diagram of a position or a game, with each arrow ruled on by the model."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from malpy.board.field import Field
from malpy.board.layout import Layout
from malpy.deduction.draws import assume
from malpy.deduction.face_down_round import FaceDownRound
from malpy.diagrams.board import board_svg
from malpy.model.game import Game
from malpy.model.move import Escape, Move
from malpy.model.moving import first_jumps, with_some_grey
from malpy.model.position import Pattern
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.notation.given import PositionLike, RulesLike, as_move, as_pattern, as_position
from malpy.notation.rule_files import load_rules
from malpy.support.arguments import as_choice, as_truth, wrong_type
from malpy.support.errors import IllegalMoveError, InputError, Reason
from malpy.support.files import located
from malpy.support.messages import LANGUAGES, Language, message


@dataclass(frozen=True)
class Diagram:
    """`svg` is the picture. `barred` has each move that is drawn crossed out, with the reason."""

    position: Pattern
    rules: Rules
    arrows: tuple[Move, ...]
    barred: tuple[tuple[Move, Reason], ...]
    svg: str = field(repr=False)

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "position": str(self.position),
            "rules": self.rules.to_json(),
            "arrows": [str(move) for move in self.arrows],
            "barred": [{"jump": str(move), **reason.to_json(lang)} for move, reason in self.barred],
            "svg": self.svg,
        }

    def __str__(self) -> str:
        return self.svg

    def _repr_svg_(self) -> str:
        return self.svg


def draw(
    position: PositionLike | Game,
    rules: RulesLike | None = None,
    *,
    jumps: bool = False,
    move: str | Move | None = None,
    highlight: str | Iterable[str | Field] = (),
    face_down: bool = False,
    start_fields: bool = False,
    lang: Language = "en",
    title: str | None = None,
) -> Diagram:
    """An SVG diagram. `jumps` adds every jump and `move` adds one: an arrow if legal, crossed out if not.

    A game is drawn under its own rules, as it ends; unless other arrows are asked for, with its last move.
    """
    jumps, face_down = as_truth("jumps", jumps), as_truth("face_down", face_down)
    start_fields = as_truth("start_fields", start_fields)
    if not isinstance(title, str | None):
        raise wrong_type("title", "str", title)
    if isinstance(position, Game):
        if rules is not None and load_rules(rules) != position.rules:
            raise InputError(message("draw.other_rules", rules=position.rules))
        rules = position.rules
    rules = load_rules("standard" if rules is None else rules)
    pattern = as_pattern(position.end if isinstance(position, Game) else position, rules)
    rulings: dict[Move, Reason | None] = {}
    if jumps or move is not None:
        now = FaceDownRound.resume(rules, as_position(pattern, rules))
        is_over = now.state is State.WON or now.is_no_ending
        offered = first_jumps(now.position, rules) if jumps and not is_over else {}
        asked = [*offered] if move is None else [*offered, as_move(move, rules)]
        rulings = {each: _refusal(now, each) for each in asked}
    elif isinstance(position, Game):
        rulings = dict.fromkeys(position.moves[-1:])
    arrows = tuple(each for each, refusal in rulings.items() if refusal is None)
    barred = tuple((each, refusal) for each, refusal in rulings.items() if refusal)
    is_seated = pattern.seats or not pattern.turn  # else the caption takes the usual draw, as `moves` does
    svg = board_svg(
        pattern if is_seated else replace(pattern, seats=assume(pattern, rules).seats),
        rules,
        arrows=arrows,
        barred=[each for each, _ in barred],
        highlight=_fields(highlight, rules.layout),
        face_down=face_down,
        start_fields=start_fields,
        lang=as_choice("lang", lang, LANGUAGES),
        title=title,
        headed=bool(title),
    )
    shown = replace(pattern, board=pattern.board.face_down()) if face_down else pattern
    return Diagram(shown, rules, arrows, barred, svg)


def _refusal(now: FaceDownRound, move: Move) -> Reason | None:
    """An escape may be drawn without its grey, though it cannot be played so."""
    try:
        now.play(with_some_grey(now.position, move, now.rules))
    except IllegalMoveError as error:
        # Face down, the monkey may be known to be its owner's last, which brings no grey.
        is_bare = isinstance(move, Escape) and move.grey is None
        return None if is_bare and move in now.legal_moves() else error.reason
    return None


def _fields(given: str | Iterable[str | Field], layout: Layout) -> list[Field]:
    if not isinstance(given, Iterable):
        raise wrong_type("highlight", "str, Iterable", given)
    items = [given] if isinstance(given, str | Field) else given
    with located("highlight"):
        return [layout.field_named(name) for item in items for name in str(item).replace(",", " ").split()]
