"""Reads what a request to the page's routes says."""

import json
from collections import Counter
from collections.abc import Callable

from flask import request
from werkzeug import Request

from malpy.support.arguments import as_choice, wrong_type
from malpy.support.errors import InputError
from malpy.support.messages import LANGUAGES, Language, excerpt, message


class Body:
    """Only as application/json, which a browser will not send from another site without our leave."""

    def __init__(self) -> None:
        try:
            given = json.loads(request.get_data(), object_pairs_hook=_once_each) if request.is_json else None
        except InputError:
            raise
        except (ValueError, RecursionError):
            given = None
        if not isinstance(given, dict):
            raise InputError(message("page.not_json"))
        self._given: dict[str, object] = given
        self._read: set[str] = set()

    def __contains__(self, key: str) -> bool:
        return key in self._given

    def __getitem__(self, key: str) -> str:
        if key not in self._given:
            raise InputError(message("cli.required", name=key))
        if not isinstance(value := self._given[key], str):
            raise wrong_type(key, "str", value)
        self._read.add(key)
        return value

    def refuse_unread(self) -> None:
        """An answer that ignored a part of the request would be the answer to another question."""
        unread = [*(self._given.keys() - self._read), *(request.args.keys() - {"lang", "rules"})]
        if unread:
            raise InputError(message("page.unread_key", name=excerpt(min(unread))))
        as_choice("lang", request.args.get("lang", "en"), LANGUAGES)


def _once_each(pairs: list[tuple[str, object]]) -> dict[str, object]:
    for name, times in Counter(name for name, _ in pairs).items():
        if times > 1:
            raise InputError(message("page.key_twice", name=excerpt(name)))
    return dict(pairs)


def language(asked: Request, usual: Language | None) -> Language:
    """The address decides; then the language that the server was given, if any; then the browser."""
    preferred = (tag.lower().split("-")[0] for tag, quality in asked.accept_languages if quality)
    wanted = (asked.args.get("lang"), usual, *preferred, "en")
    return next(lang for tag in wanted for lang in LANGUAGES if lang == tag)


def reader_has_left() -> Callable[[], bool]:
    told: Callable[[], bool] = request.environ.get("waitress.client_disconnected", lambda: False)
    return told
