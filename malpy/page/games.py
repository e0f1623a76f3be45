"""A game as pictures, to step through."""

from malpy.diagrams.board import board_svg
from malpy.model.move import Jump, Move, Pass
from malpy.model.position import Position
from malpy.records.game import Game
from malpy.support.messages import Language, Message, message


def game_json(game: Game | None, lang: Language, ending: Message | None = None) -> dict[str, object]:
    """`ending` is the caption of the last picture, where that is not simply the reader's position."""
    return {"game": game and game.to_json(), "steps": _steps(game, lang, ending) if game else []}


def _steps(game: Game, lang: Language, ending: Message | None) -> list[dict[str, str]]:
    """Each position with the move about to be made from it, then the last position alone."""
    *before, end = game.positions()
    total = len(game.moves)
    steps: list[tuple[Position, tuple[Move, ...], Message]] = [
        (position, (move,), message("page.step", number=number, total=total, move=_told(position, move)))
        for number, (position, move) in enumerate(zip(before, game.moves, strict=True), 1)
    ]
    steps.append((end, (), ending or message("page.step_end" if total else "page.step_set_up", total=total)))
    return [
        {
            "position": str(position),
            "caption": caption.text(lang),
            "svg": board_svg(position, game.rules, arrows=arrows, lang=lang),
        }
        for position, arrows, caption in steps
    ]


def _told(position: Position, move: Move) -> Message:
    seat = position.turn
    if isinstance(move, Pass):
        return message("page.told_pass", seat=seat)
    if isinstance(move, Jump):
        return message("page.told_jump", seat=seat, origin=move.origin, landing=move.landing)
    key = "page.told_escape" if move.grey is None else "page.told_escape_and_grey"
    return message(key, seat=seat, origin=move.origin, grey=move.grey)
