"""A request to one of the routes, as the code that answers it sees it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.notation.given import as_pattern
from malpy.support.arguments import wrong_type
from malpy.support.errors import InputError
from malpy.support.messages import Language, excerpt, message

# It is sent as JSON, with each `Message` in it as text in the reader's language.
Reply = dict[str, Any]


@dataclass(frozen=True)
class Request:
    """`rules` and `timeout` are the server's. It notes which keys of the `body` have been read."""

    body: Mapping[str, object]
    rules: Rules
    lang: Language
    timeout: float
    _read: set[str] = field(default_factory=set)

    def __contains__(self, key: str) -> bool:
        return key in self.body

    def __getitem__(self, key: str) -> str:
        if key not in self.body:
            raise InputError(message("cli.required", name=key))
        if not isinstance(value := self.body[key], str):
            raise wrong_type(key, "str", value)
        self._read.add(key)
        return value

    def pattern(self) -> Pattern:
        return as_pattern(self["position"], self.rules)

    def refuse_unread(self) -> None:
        """An answer that ignored a part of the request would be the answer to another question."""
        if unread := self.body.keys() - self._read:
            raise InputError(message("page.unread_key", name=excerpt(min(unread))))
