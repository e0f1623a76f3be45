"""The web application: how a request is read, and what a failure looks like."""

import json
from collections import Counter
from dataclasses import dataclass

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException

from malpy.board.tokens import Token
from malpy.conditions.words import ConditionError
from malpy.diagrams.tokens import icon_svg
from malpy.model.rules import Rules
from malpy.page.document import fingerprint, page_html
from malpy.page.guards import REQUEST_LIMIT, is_trusted, language, with_headers
from malpy.page.request import Request
from malpy.page.routes import ROUTES, Workers
from malpy.support.arguments import as_choice
from malpy.support.errors import InputError, MalpyError, UndecidedError
from malpy.support.files import too_large
from malpy.support.messages import LANGUAGES, Language, Message, excerpt, message


@dataclass(frozen=True)
class Site:
    host: str
    rules: Rules
    usual_lang: Language | None
    timeout: float
    workers: Workers

    def app(self) -> Flask:
        app = Flask(__name__)
        app.config["MAX_CONTENT_LENGTH"] = REQUEST_LIMIT
        app.before_request(self._check_host)
        app.after_request(with_headers)
        app.register_error_handler(MalpyError, self._refuse)
        app.register_error_handler(ConditionError, self._mark)
        app.register_error_handler(HTTPException, self._explain)
        app.get("/", endpoint="page")(lambda: page_html(self.rules, self._lang, self.timeout))
        app.get("/icon.svg")(lambda: Response(icon_svg(Token.FACE_DOWN), mimetype="image/svg+xml"))
        app.post(f"/api/<any({','.join(ROUTES)}):route>")(self._answer)
        return app

    @property
    def _lang(self) -> Language:
        return language(request, self.usual_lang)

    def _check_host(self) -> None:
        if not is_trusted(request.headers.get("Host", ""), self.host):
            raise InputError(message("page.foreign_host"))

    def _answer(self, route: str) -> Response:
        # A page that was opened before a restart must get no ruling under rules that it does not show.
        if request.args.get("rules", "") not in ("", fingerprint(self.rules)):
            return self._error(message("page.other_rules"), 409)
        asked = Request(_body(), self.rules, self._lang, self.timeout)
        if unread := request.args.keys() - {"lang", "rules"}:
            raise InputError(message("page.unread_key", name=excerpt(min(unread))))
        as_choice("lang", request.args.get("lang", "en"), LANGUAGES)
        has_left = request.environ.get("waitress.client_disconnected", lambda: False)
        return Response(self.workers.answer(route, asked, has_left), mimetype="application/json")

    def _refuse(self, error: MalpyError) -> Response:
        return self._error(error.message, 503 if isinstance(error, UndecidedError) else 400)

    def _mark(self, slip: ConditionError) -> tuple[Response, int]:
        """The text comes in parts, since a script counts some signs as two and would misplace an offset."""
        parts = slip.source[: slip.start], slip.source[slip.start : slip.end], slip.source[slip.end :]
        return jsonify(error=slip.cause.text(self._lang), slip=parts), 400

    def _explain(self, error: HTTPException) -> Response:
        code = error.code or 500
        said = too_large(REQUEST_LIMIT).message if code == 413 else message("page.http_error", code=code)
        response = self._error(said, code)
        response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
        return response

    def _error(self, said: Message, code: int) -> Response:
        if request.path.startswith("/api/"):
            return Response(json.dumps({"error": said.text(self._lang)}), code, mimetype="application/json")
        return Response(said.text(self._lang) + "\n", code, mimetype="text/plain")


def _body() -> dict[str, object]:
    """Only as application/json, which a browser will not send from another site without our leave."""
    try:
        given = json.loads(request.get_data(), object_pairs_hook=_once_each) if request.is_json else None
    except InputError:
        raise
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise InputError(message("page.not_json"))
    return given


def _once_each(pairs: list[tuple[str, object]]) -> dict[str, object]:
    for name, times in Counter(name for name, _ in pairs).items():
        if times > 1:
            raise InputError(message("page.key_twice", name=excerpt(name)))
    return dict(pairs)
