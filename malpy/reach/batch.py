"""Answers a batch of positions on all cores, in order."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from malpy.model.rules import Rules
from malpy.notation.batches import BatchLine
from malpy.reach.answer import Answer
from malpy.reach.possible import possible
from malpy.support.errors import InputError
from malpy.support.messages import Language, Message, message
from malpy.support.work_units import results_of


@dataclass(frozen=True)
class BatchAnswer:
    line: int
    answer: Answer | None
    error: Message | None = None

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        said = {"error": self.error and self.error.text(lang)}
        return {"line": self.line, **(self.answer.to_json(lang) if self.answer else said)}


@contextmanager
def answers_to(
    lines: Iterable[BatchLine | None], rules: Rules, *, timeout: float, shortest: bool, jobs: int | None
) -> Iterator[Iterator[BatchAnswer]]:
    """A None among the lines is a pause, in which the answers that are ready can come out."""
    work = partial(_answer, rules=rules, timeout=timeout, shortest=shortest)
    with results_of(work, lines, jobs=jobs) as results:
        yield filter(None, results)


def _answer(line: BatchLine | None, *, rules: Rules, timeout: float, shortest: bool) -> BatchAnswer | None:
    if line is None:
        return None
    try:
        if isinstance(line.text, Message):
            raise InputError(line.text)
        return BatchAnswer(line.number, possible(line.text, rules, timeout=timeout, shortest=shortest))
    except InputError as error:
        return BatchAnswer(line.number, None, error.at(message("input.line", line=line.number)).message)
