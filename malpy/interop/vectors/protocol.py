"""The engine protocol: what is asked, what the model answers, and how an engine's reply is read."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeGuard, TypeVar

from malpy.interop.vectors.games import GameMoment
from malpy.model import moving
from malpy.model.move import Escape, Move
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.notation.moves import read_move
from malpy.support.errors import IllegalMoveError, InputError, MalpyError
from malpy.support.messages import excerpt, message

_Move = TypeVar("_Move", bound=Move)


class ProtocolError(MalpyError):
    """The engine did something other than answer."""


class MoveEffect(NamedTuple):
    board: str
    turn: int
    last: str
    winner: str | None


@dataclass(frozen=True)
class MoveListing:
    """Moves as text, sorted. One that is given twice stays twice."""

    moves: tuple[str, ...]


Answer = MoveListing | MoveEffect | None  # None: illegal


@dataclass(frozen=True)
class EngineQuestion:
    """Which moves are legal; or, given `move`, what it does."""

    moment: GameMoment
    move: Move | None = None

    @property
    def position(self) -> Position:
        return self.moment.position

    def to_json(self) -> dict[str, object]:
        if self.move is None:
            return {"ask": "moves", "position": self.position.spelled_out()}
        return {"ask": "play", "position": self.position.spelled_out(), "move": str(self.move)}

    def answer(self, rules: Rules) -> Answer:
        """The model's."""
        if self.move is None:
            return MoveListing(tuple(sorted(map(str, moving.legal_moves(self.position, rules)))))
        try:
            after = moving.play(self.position, self.move, rules)
        except IllegalMoveError:
            return None
        return MoveEffect(str(after.board), after.turn, str(after.last), moving.winner(after, rules))

    def own_rules_at_work(self, rules: Rules) -> list[str]:
        """The user's own rules without each of which the answer would be another."""
        return [own.id for own in rules.own_rules if self.answer(rules.without(own.id)) != self.answer(rules)]

    def read(self, reply: Mapping[str, object]) -> Answer:
        """The engine's. Keys that the protocol does not name are passed over."""
        if self.move is None:
            moves = reply.get("moves")
            if not isinstance(moves, list) or not all(isinstance(move, str) for move in moves):
                raise malformed(reply, "moves")
            return MoveListing(tuple(sorted(moves)))
        if reply.get("illegal") is True:
            return None
        board, turn, last, winner = (reply.get(key, ...) for key in MoveEffect._fields)
        rows = r"[^\s/]+(/[^\s/]+)+" if len(self.position.board.outline.rows) > 1 else r"\S+"
        if not isinstance(board, str) or not re.fullmatch(rows, board):
            raise malformed(reply, "board")
        if not is_whole(turn):
            raise malformed(reply, "turn")
        if not isinstance(last, str):
            raise malformed(reply, "last")
        if not isinstance(winner, str | None):
            raise malformed(reply, "winner")
        return MoveEffect(board, int(turn), last, winner)


def is_whole(value: object) -> TypeGuard[float]:
    """JSON does not tell 2 from 2.0."""
    return isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0


def malformed(reply: Mapping[str, object], key: str) -> ProtocolError:
    wanted = message(f"engine.wanted_{key}")
    return ProtocolError(message("engine.malformed", reply=quoted(reply), key=key, wanted=wanted))


def quoted(data: Mapping[str, object]) -> str:
    return excerpt(json.dumps(data, ensure_ascii=False), 300)


def reply_for(answer: Answer) -> dict[str, object]:
    if answer is None:
        return {"illegal": True}
    return {"moves": list(answer.moves)} if isinstance(answer, MoveListing) else answer._asdict()


def exact_move(text: str, rules: Rules) -> Move | None:
    """The move, if the text is exactly its notation."""
    try:
        move = read_move(text, rules.layout)
    except InputError:
        return None
    return move if str(move) == text else None


def without_its_grey(move: _Move) -> _Move:
    return replace(move, grey=None) if isinstance(move, Escape) else move


def one_for_each_jump(moves: Iterable[Move]) -> list[Move]:
    """Of an escape's many greys only one is kept."""
    return list({without_its_grey(move): move for move in moves}.values())
