"""Reads what a request to the page's routes says."""

import json
from collections.abc import Callable

from flask import request

from malpy.support.arguments import wrong_type
from malpy.support.errors import InputError
from malpy.support.messages import LANGUAGES, Language, message


class Body:
    """Only as application/json, which a browser will not send from another site without our leave."""

    def __init__(self) -> None:
        try:
            given = json.loads(request.get_data()) if request.is_json else None
        except (ValueError, RecursionError):
            given = None
        if not isinstance(given, dict):
            raise InputError(message("page.not_json"))
        self._given: dict[str, object] = given

    def __contains__(self, key: str) -> bool:
        return key in self._given

    def __getitem__(self, key: str) -> str:
        if key not in self._given:
            raise InputError(message("cli.required", name=key))
        if not isinstance(value := self._given[key], str):
            raise wrong_type(key, "str", value)
        return value


def language(usual: Language | None) -> Language:
    """The address decides; then the language that the server was given, if any; then the browser."""
    preferred = (tag.lower().split("-")[0] for tag, quality in request.accept_languages if quality)
    wanted = (request.args.get("lang"), usual, *preferred, "en")
    return next(lang for tag in wanted for lang in LANGUAGES if lang == tag)


def reader_has_left() -> Callable[[], bool]:
    told: Callable[[], bool] = request.environ.get("waitress.client_disconnected", lambda: False)
    return told
