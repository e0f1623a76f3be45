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

    def at(self, place: Message | str | int) -> "InputError":
        """The same error, with the file or the number of the line that it was found in."""
        place = message("input.line", line=place) if isinstance(place, int) else place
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


def nearest_of(given: str, choices: Iterable[str]) -> str | None:
    """The choice that was probably meant, if one is near."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(given[:100], tuple(choices), n=1)), None)


def choices_hint(given: str, choices: Iterable[str]) -> Message:
    """What to type instead of `given`: the nearest choice, if one is near, and all of them."""
    valid = tuple(choices)
    if nearest := nearest_of(given.lower(), valid):
        return message("input.nearest", nearest=nearest, choices=valid)
    return message("input.choices", choices=valid)


class UndecidedError(MalpyError):
    """No answer that could be trusted was reached. A claim that raises this is `unknown`."""
