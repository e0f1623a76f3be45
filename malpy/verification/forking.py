"""Runs a function of the model on every board at once, by forking wherever it looks at a field."""

from collections.abc import Callable, Iterator, Mapping
from typing import NoReturn, TypeVar

from malpy.claims import UndecidedError
from malpy.model.board import Board, Token
from malpy.model.field import Field, centre
from malpy.support.messages import message

_Result = TypeVar("_Result")
_Choice = TypeVar("_Choice")
_MONKEYS = tuple(token for token in Token if token is not Token.STONE)


class _ForkingBoard(Board):
    """Answers each new question as `script` says, and past its end with the first option."""

    def __init__(self, radius: int, given: Field, script: list[int]) -> None:
        super().__init__(radius, {})
        self.script = script
        self.options: list[int] = []
        self.taken = {given: True}

    def __contains__(self, field: object) -> bool:
        assert isinstance(field, Field)
        if field not in self.taken:
            self.taken[field] = not field.in_forest and self._choose((False, True))
        return self.taken[field]

    def __getitem__(self, field: Field) -> Token:
        if field not in self:
            raise KeyError(field)
        if field not in self._tokens:
            self._tokens[field] = Token.STONE if field == centre(self.radius) else self._choose(_MONKEYS)
        return self._tokens[field]

    def _choose(self, options: tuple[_Choice, ...]) -> _Choice:
        if len(self.options) == len(self.script):
            self.script.append(0)
        self.options.append(len(options))
        return options[self.script[len(self.options) - 1]]

    def _reads_everything(self, *_: object) -> NoReturn:
        raise UndecidedError(message("ties.reads_everything"))

    __iter__ = __len__ = items = values = _reads_everything
    free_fields = monkeys = face_down = _reads_everything
    put = lift = count = fields_of = _reads_everything  # type: ignore[assignment]


def every_path(
    radius: int, run: Callable[[Board], _Result], *, given: Field
) -> Iterator[tuple[Mapping[Field, bool], _Result]]:
    """For each way that `run` can go: which of the fields that it looked at were taken, and its result.

    The field `given` is always taken.
    """
    script: list[int] = []
    while True:
        board = _ForkingBoard(radius, given, script)
        result = run(board)
        yield board.taken, result
        while script and script[-1] == board.options[len(script) - 1] - 1:
            script.pop()
        if not script:
            return
        script[-1] += 1
