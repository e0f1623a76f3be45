"""Puts questions to an engine, and keeps what it said beside what the model says."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from malpy.interop.conformance.engine import Engine
from malpy.interop.vectors.games import moments, random_game
from malpy.interop.vectors.protocol import Answer, EngineQuestion, ProtocolError, quoted
from malpy.interop.vectors.temptations import temptations
from malpy.interop.vectors.vectors import walk_through
from malpy.model.jumping import jumpers
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.budget import OutOfBudgetError
from malpy.support.dice import Dice
from malpy.support.messages import Language, Message, message


@dataclass(frozen=True)
class Exchange:
    question: EngineQuestion
    expected: Answer
    got: Answer

    @property
    def agrees(self) -> bool:
        return self.got == self.expected


@dataclass(frozen=True)
class Failure:
    """Why the test could not go on: what happened, on which request, and the end of its standard error."""

    said: Message
    asked: Mapping[str, object]
    stderr: tuple[str, ...]
    timed_out: bool

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {"text": self.said.text(lang), "asked": dict(self.asked), "stderr": list(self.stderr)}


class Interview:
    """No question is put twice, and none after a failure."""

    def __init__(self, engine: Engine, rules: Rules, on_answer: Callable[[int], None]) -> None:
        self.rules = rules
        self.failure: Failure | None = None
        self._engine = engine
        self._on_answer = on_answer
        self._exchanges: dict[tuple[Position, Move | None], Exchange] = {}

    @property
    def exchanges(self) -> list[Exchange]:
        return list(self._exchanges.values())

    def begin(self) -> None:
        request = {"ask": "rules", "rules": self.rules.to_json()}
        with self._noting_failure(request):
            reply = self._engine.ask(request)
            if reply.get("ok") is not True:
                raise ProtocolError(message("engine.refuses_rules", reply=quoted(reply)))

    def ask(self, question: EngineQuestion) -> Exchange | None:
        """None if the engine has failed, now or earlier, and had not answered this before."""
        key = (question.position, question.move)
        if known := self._exchanges.get(key):
            return Exchange(question, known.expected, known.got)
        if self.failure:
            return None
        request = question.to_json()
        with self._noting_failure(request):
            got = question.read(self._engine.ask(request))
            self._exchanges[key] = Exchange(question, question.answer(self.rules), got)
            self._on_answer(len(self._exchanges))
        return self._exchanges.get(key)

    def answers(self, questions: Iterable[EngineQuestion]) -> Iterator[Exchange]:
        """Until the questions end or the engine fails."""
        for question in questions:
            if (exchange := self.ask(question)) is None:
                return
            yield exchange

    @contextmanager
    def _noting_failure(self, request: Mapping[str, object]) -> Iterator[None]:
        try:
            yield
        except (ProtocolError, OutOfBudgetError) as error:
            timed_out = isinstance(error, OutOfBudgetError)
            self.failure = Failure(error.message, request, self._engine.stderr, timed_out)


def generated(rules: Rules, seed: int, games: int) -> Iterator[EngineQuestion]:
    """Random games for each number of players in turn, with a tempting move tried in every position."""
    for number in range(games):
        dice = Dice("games", seed, number)
        game = random_game(rules, rules.player_counts[number % len(rules.player_counts)], dice)
        yield from walk_through(game)
        for moment in moments(game):
            tempting = list(temptations(moment.position, dice.pick(jumpers(moment.position)), rules))
            yield EngineQuestion(moment, dice.pick(tempting)[1])
