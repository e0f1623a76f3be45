"""Our errors. Each holds facts, and becomes prose in either language."""

from collections.abc import Iterable
from dataclasses import dataclass

from malpy.support.messages import Language, Message, message


@dataclass(frozen=True)
class Reason:
    """Why the answer is no: the id of a rule, and a sentence."""

    rule: str
    message: Message

    def text(self, lang: Language = "en") -> str:
        return self.message.text(lang)

    def to_json(self, lang: Language = "en") -> dict[str, str]:
        return {"rule": self.rule, "text": self.text(lang)}


class MalpyError(Exception):
    """The base of every error that malpy raises."""

    def __init__(self, said: Message) -> None:
        super().__init__(said)
        self.message = said

    def text(self, lang: Language = "en") -> str:
        return self.message.text(lang)

    def __str__(self) -> str:
        return self.text()


class InputError(MalpyError, ValueError):
    """The input or the call is malformed, or past a limit."""

    def at(self, place: Message | str) -> "InputError":
        """The same error, with the file or line that it was found in."""
        return InputError(message("input.at", place=place, cause=self.message))


class IllegalMoveError(MalpyError):
    """A well-formed step that the rules forbid. `rule` is the id of the rule that it breaks."""

    def __init__(self, rule: str, said: Message) -> None:
        super().__init__(said)
        self.args = (rule, said)  # so that it survives pickling
        self.rule = rule

    @property
    def reason(self) -> Reason:
        return Reason(self.rule, self.message)


class WorkError(MalpyError):
    """The workers of a long job were lost, so its result is unknown."""


def choices_hint(given: str, choices: Iterable[str]) -> Message:
    """What to type instead of `given`: the nearest choice, if one is near, and all of them."""
    from difflib import get_close_matches

    valid = tuple(choices)
    if nearest := get_close_matches(given.lower()[:100], valid, n=1):
        return message("input.nearest", nearest=nearest[0], choices=valid)
    return message("input.choices", choices=valid)


class UndecidedError(MalpyError):
    """No answer that could be trusted was reached. A claim that raises this is `unknown`."""
