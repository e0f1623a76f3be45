"""What a followed round gives away. The page asks for it only when the reader does, as it spoils the game."""

from collections import defaultdict
from dataclasses import replace

from malpy.deduction.face_down_round import FaceDownRound
from malpy.diagrams.board import board_svg
from malpy.diagrams.description import sign_name
from malpy.model.board import Token
from malpy.model.match import Match
from malpy.model.move import Escape
from malpy.model.placement import Placement
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.page.following import followed
from malpy.page.notes import colouring_notes
from malpy.page.winners import can_win, players_json
from malpy.reach.answer import Answer, Verdict
from malpy.records.game import Game
from malpy.records.record import RecordedStep
from malpy.records.steps import play_step
from malpy.rulings.replay import replay
from malpy.support.budget import Budget
from malpy.support.errors import IllegalMoveError, InputError
from malpy.support.messages import Language, message


def colours_json(text: str, rules: Rules, lang: Language) -> dict[str, object]:
    record, match = followed(text, {}, rules)
    colours, alike = replay(record).colours, defaultdict(list)
    for field in sorted(colours):
        alike[colours[field]].append(field)
    board = Pattern(match.position.board.face_down())
    return {
        "colours": {str(field): "".join(each) for field, each in colours.items()},
        "summary": message("page.deduced" if colours else "page.nothing_to_deduce").text(lang),
        "svg": board_svg(board, record.rules, colours=colours, lang=lang),
        "lines": [
            message("page.may_be", fields=tuple(fields), colours=tuple(map(sign_name, each))).text(lang)
            for each, fields in alike.items()
        ],
    }


def round_winners_json(text: str, rules: Rules, lang: Language, timeout: float) -> dict[str, object]:
    record, match = followed(text, {}, rules)
    known = replay(record).known
    if isinstance(match.stage, Placement) or known is None:
        raise InputError(message("page.still_placing"))
    starts = [known, *([match.stage.coloured()] if isinstance(match.stage, FaceDownRound) else [])]

    def ask(colour: Token, budget: Budget) -> Answer:
        """A position holds less than the record, so a win counts only if it can follow the record.

        If it cannot, one colouring that fits is tried. A no for that one alone settles nothing.
        """
        for start in starts:
            answer = can_win(replace(start.pattern(), seats_given=True), record.rules, colour, budget)
            if _continues(match, answer.game, colour) if answer.game else start is known:
                return answer
        return Answer(Verdict.UNKNOWN, answer.position, record.rules)

    return {
        **players_json(match.seats, ask, lang, timeout),
        "warnings": [],
        "notes": [note.text(lang) for note in colouring_notes(known)],
        "may_show": record.rules == rules,
    }


def _continues(match: Match, game: Game, winner: Token) -> bool:
    try:
        for position, move in zip(game.positions(), game.moves, strict=False):
            shown = position.board[move.origin] if isinstance(move, Escape) else None
            match = play_step(match, RecordedStep(move, shown=shown))
    except IllegalMoveError:
        return False
    return match.winner is winner
