"""Checks the game of a yes: the model must play it from the right start, and its record must agree."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

from malpy.checker.certificate import invalid, items, part
from malpy.deduction.counting import piece_faults, start_endings
from malpy.model.board import Token
from malpy.model.move import Move, Place
from malpy.model.position import Last, Position
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.notation.given import as_move, as_pattern
from malpy.notation.records import read_record
from malpy.records.game import Game
from malpy.records.refereeing import referee
from malpy.support.errors import IllegalMoveError, InputError

_FUTURES_LIMIT = 5_000


class Replayed(NamedTuple):
    start: Position
    moves: tuple[Move, ...]
    end: Round


def replayed(data: Mapping[str, Any], rules: Rules, start: Position | None) -> tuple[Replayed, bool]:
    """The game, and whether its record agrees. It must begin with a set-up, or else with `start`."""
    try:
        given = as_pattern(part(data, "start", str), rules)
        if given.seats is None or given.players != part(data, "players", int) or given.open_fields:
            raise invalid("bad_part", part="start")
        first = Position(given.board, given.seats, given.turn or 1, given.last or Last.NONE)
        moves = tuple(as_move(text, rules) for text in items(data, "moves", str))
        record = part(data, "record", str)
        if start is not None:
            played = Replayed(first, moves, reduce(Round.play, moves, _resumed(first, start, rules)))
            return played, _records(record, played, rules)
        game = Game(rules, first, moves)
        assert isinstance(game.match.stage, Round)
        played = Replayed(first, moves, game.match.stage)
        return played, record == game.record or _records(record, played, rules)
    except IllegalMoveError as error:
        raise invalid("illegal_game", cause=error.message, rule=error.rule) from None
    except InputError as error:
        raise invalid("unreadable", cause=error.message) from None


def _resumed(first: Position, start: Position, rules: Rules) -> Round:
    """The game's first position must be the start, with a colour for each face-down monkey."""
    resumed = Round(rules, first)
    if (
        not replace(start.pattern(), seats_given=True).matches(first)
        or first.board.count(Token.FACE_DOWN)
        or any(piece_faults(first.pattern(), first.seats, rules))
        or (resumed.winner is not None) not in start_endings(start, rules)
    ):
        raise invalid("starts_elsewhere", start=first)
    return resumed


def _records(text: str, played: Replayed, rules: Rules) -> bool:
    record = read_record(text, rules, rules.settings())
    ruling = referee(record)
    moves = tuple(step.action for step in record.rounds[-1].steps if not isinstance(step.action, Place))
    if ruling.refusal or ruling.match is None:
        return False
    return (ruling.match.position, moves) == (played.end.position, played.moves)


def can_be_won(now: Round) -> bool | None:
    """Tries every future, history and all, which only a repetition limit keeps finite. None: too many."""
    waiting = [now]
    for _ in range(_FUTURES_LIMIT):
        if not waiting:
            return False
        now = waiting.pop()
        if now.state is State.WON:
            return True
        waiting += map(now.play, now.legal_moves())
    return None
