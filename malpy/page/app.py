"""The page's routes, and the guards that every request passes."""

import base64
import hashlib
import json
from dataclasses import dataclass

from flask import Flask, Response, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from malpy.diagrams.description import sign_name
from malpy.diagrams.theme import STYLE
from malpy.diagrams.tokens import icon_svg
from malpy.model.board import Token
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.notation.given import as_pattern
from malpy.page import table
from malpy.page.hosts import is_trusted
from malpy.page.pool import NoAnswerError, Pool
from malpy.support.arguments import wrong_type
from malpy.support.errors import InputError, MalpyError
from malpy.support.files import KIB, too_large
from malpy.support.messages import LANGUAGES, Language, Message, message

REQUEST_LIMIT = 64 * KIB
_GRACE = 10.0  # seconds beyond the search's own limit, to wait for a worker, start it and draw the game

_STYLE_HASH = base64.b64encode(hashlib.sha256(STYLE.encode()).digest()).decode()
_HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self'; style-src 'self' 'sha256-{_STYLE_HASH}'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Site:
    """Jumps have workers of their own, so that they never wait behind a long search."""

    rules: Rules
    host: str
    default_lang: Language
    timeout: float
    jump_workers: Pool
    search_workers: Pool

    def app(self) -> Flask:
        app = Flask(__name__)
        app.config["MAX_CONTENT_LENGTH"] = REQUEST_LIMIT
        app.before_request(self._check_host)
        app.after_request(_with_headers)
        app.register_error_handler(MalpyError, self._refuse)
        app.register_error_handler(HTTPException, self._explain)
        app.get("/")(self._page)
        app.get("/icon.svg")(_icon)
        app.post("/api/board")(self._board)
        app.post("/api/moves")(self._moves)
        app.post("/api/possible")(self._possible)
        return app

    @property
    def _lang(self) -> Language:
        return next((lang for lang in LANGUAGES if lang == request.args.get("lang")), self.default_lang)

    def _page(self) -> str:
        lang = self._lang
        return render_template(
            "page.html",
            lang=lang,
            other_lang=next(other for other in LANGUAGES if other != lang),
            say=lambda key, **facts: message(f"page.{key}", **facts).text(lang),
            rules=self.rules,
            first=table.first_table(self.rules),
            empty=table.empty_table(self.rules),
            words=table.WORDS,
            palette=[
                (sign, sign_name(sign).text(lang), Markup(icon_svg(sign)) if sign != "." else None)
                for sign in table.PALETTE
            ],
        )

    def _board(self) -> ResponseReturnValue:
        body = _body()
        pattern = self._pattern(body)
        if "field" in body:
            pattern = table.tapped(pattern, _text(body, "field"), _text(body, "sign"))
        if "word" in body:
            pattern = table.reworded(pattern, _text(body, "word"), _text(body, "value"))
        if "move" in body:
            pattern = table.played(pattern, _text(body, "move"), self.rules)
        return jsonify(table.table_json(pattern, self.rules, self._lang))

    def _moves(self) -> ResponseReturnValue:
        return self._ask("moves", self.jump_workers)

    def _possible(self) -> ResponseReturnValue:
        return self._ask("possible", self.search_workers)

    def _ask(self, job: str, workers: Pool) -> ResponseReturnValue:
        question = {
            "ask": job,
            "position": str(self._pattern(_body())),
            "rules": self.rules.to_json(),
            "lang": self._lang,
            "timeout": self.timeout,
        }
        abandoned = request.environ.get("waitress.client_disconnected", lambda: False)
        answer = workers.ask(question, self.timeout + _GRACE, abandoned)
        return jsonify(answer), 400 if "error" in answer else 200

    def _pattern(self, body: dict[str, object]) -> Pattern:
        return as_pattern(_text(body, "position"), self.rules)

    def _check_host(self) -> None:
        if not is_trusted(request.headers.get("Host", ""), self.host):
            raise InputError(message("page.foreign_host"))

    def _refuse(self, error: MalpyError) -> ResponseReturnValue:
        return self._error(error.message, 503 if isinstance(error, NoAnswerError) else 400)

    def _explain(self, error: HTTPException) -> ResponseReturnValue:
        code = error.code or 500
        said = too_large(REQUEST_LIMIT).message if code == 413 else message("page.http_error", code=code)
        response = self._error(said, code)
        response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
        return response

    def _error(self, said: Message, code: int) -> Response:
        text = said.text(self._lang)
        response = jsonify(error=text) if request.path.startswith("/api/") else _plain(text)
        response.status_code = code
        return response


def _body() -> dict[str, object]:
    """Only as application/json, which a browser will not send from another site without our leave."""
    try:
        body = json.loads(request.get_data()) if request.is_json else None
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise InputError(message("page.not_json"))
    return body


def _text(body: dict[str, object], key: str) -> str:
    if key not in body:
        raise InputError(message("cli.required", name=key))
    if not isinstance(value := body[key], str):
        raise wrong_type(key, "str", value)
    return value


def _plain(text: str) -> Response:
    return Response(text + "\n", mimetype="text/plain")


def _icon() -> Response:
    return Response(icon_svg(Token.FACE_DOWN), mimetype="image/svg+xml")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
