"""A game as pictures, to step through."""

from collections.abc import Iterator
from dataclasses import replace

from malpy.board.tokens import Board
from malpy.diagrams.board import board_svg
from malpy.model.game import Game
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.moving import after
from malpy.model.position import Position
from malpy.model.record import Record, RecordedRound, RecordedStep
from malpy.support.messages import Language, Message, message


def game_json(game: Game | None, ending: str, lang: Language, seen: Board | None = None) -> dict[str, object]:
    """`ending` names the last picture's caption.

    `seen` is the start as the reader knows it. What is face down there stays so, since the game's colours
    are a guess, or would spoil the round.
    """
    if game is None:
        return {"game": None, "steps": []}
    start = game.start if seen is None else replace(game.start, board=seen)
    steps = [
        {
            "position": str(position),
            "caption": caption.text(lang),
            "svg": board_svg(position, game.rules, arrows=arrows, lang=lang),
        }
        for position, arrows, caption in _steps(game, start, ending)
    ]
    told = game.to_json()
    if start != game.start:
        told |= {"start": str(start), "record": str(_record_from(start, game))}
    return {"game": told, "steps": steps}


def _steps(game: Game, position: Position, ending: str) -> Iterator[tuple[Position, list[Move], Message]]:
    """Each position with the move about to be made from it, then the last position alone."""
    total = len(game.moves)
    for number, move in enumerate(game.moves, 1):
        yield position, [move], message("page.step", number=number, total=total, move=_told(position, move))
        position = after(position, move)
    key = "page.step_placing" if game.placed is not None else ending if total else f"{ending}_at_once"
    yield position, [], message(key, total=total)


def _record_from(start: Position, game: Game) -> Record:
    """As a table would write it: a colour is shown only as its monkey escapes."""
    steps = tuple(
        RecordedStep(move, shown=position.board[move.origin] if isinstance(move, Escape) else None)
        for position, move in zip(game.positions(), game.moves, strict=False)
    )
    return Record(game.rules, (RecordedRound(start.players, start.seats, start.pattern(), steps),))


def _told(position: Position, move: Move) -> Message:
    seat = position.seats[position.turn - 1].label
    if isinstance(move, Pass):
        return message("page.told_pass", seat=seat)
    if isinstance(move, Jump):
        return message("page.told_jump", seat=seat, origin=move.origin, landing=move.landing)
    key = "page.told_escape" if move.grey is None else "page.told_escape_and_grey"
    return message(key, seat=seat, origin=move.origin, grey=move.grey)
