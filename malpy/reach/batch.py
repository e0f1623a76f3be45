"""Answers a batch of positions on all cores, in order."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.notation.batches import BatchLine
from malpy.notation.given import as_pattern
from malpy.reach.answer import Answer
from malpy.support.errors import InputError
from malpy.support.messages import Language, Message
from malpy.support.work_units import results_of

Ask = Callable[[Pattern, Rules], Answer]


@dataclass(frozen=True)
class BatchAnswer:
    """`columns` are the other cells of a spreadsheet's row, and `notes` say how the line was read."""

    line: int
    answer: Answer | None
    error: Message | None = None
    columns: tuple[tuple[str, str], ...] = ()
    notes: tuple[Message, ...] = ()

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        said = self.answer.to_json(lang) if self.answer else {"error": self.error and self.error.text(lang)}
        return {"line": self.line, **({"columns": dict(self.columns)} if self.columns else {}), **said}


@contextmanager
def answers_to(
    lines: Iterable[BatchLine | None], rules: Rules, ask: Ask, *, jobs: int | None
) -> Iterator[Iterator[BatchAnswer]]:
    """A None among the lines is a pause, in which the answers that are ready can come out."""
    with results_of(partial(_answer, rules=rules, ask=ask), lines, jobs=jobs) as results:
        yield filter(None, results)


def _answer(line: BatchLine | None, *, rules: Rules, ask: Ask) -> BatchAnswer | None:
    if line is None:
        return None
    notes: list[Message] = []
    try:
        if isinstance(line.text, Message):
            raise InputError(line.text)
        found = ask(as_pattern(line.text, rules, notes.append), rules)
    except InputError as error:
        return BatchAnswer(line.number, None, error.at(line.number).message, line.columns)
    return BatchAnswer(line.number, found, None, line.columns, tuple(notes))
