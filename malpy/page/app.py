"""The web application: the guards that every request passes, and what a failure looks like."""

from dataclasses import dataclass
from functools import partial

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException

from malpy.board.tokens import Token
from malpy.conditions.words import ConditionError
from malpy.diagrams.tokens import icon_svg
from malpy.page.conditions import slip_json
from malpy.page.document import page_html
from malpy.page.headers import with_headers
from malpy.page.hosts import is_trusted
from malpy.page.routes import NAMES, Routes
from malpy.page.rules_in_words import fingerprint
from malpy.support.errors import InputError, MalpyError, UndecidedError
from malpy.support.files import MIB, too_large
from malpy.support.messages import Message, message

REQUEST_LIMIT = MIB


@dataclass(frozen=True)
class Site:
    host: str
    routes: Routes

    def app(self) -> Flask:
        app = Flask(__name__)
        app.config["MAX_CONTENT_LENGTH"] = REQUEST_LIMIT
        app.before_request(self._check_host)
        app.before_request(self._check_rules)
        app.after_request(with_headers)
        app.register_error_handler(MalpyError, self._refuse)
        app.register_error_handler(ConditionError, self._mark)
        app.register_error_handler(HTTPException, self._explain)
        app.get("/")(self._page)
        app.get("/icon.svg")(_icon)
        for name in NAMES:
            app.post(f"/api/{name}", endpoint=name)(partial(self.routes.answer, name))
        return app

    def _page(self) -> str:
        return page_html(self.routes.rules, self.routes.lang, self.routes.timeout)

    def _check_host(self) -> None:
        if not is_trusted(request.headers.get("Host", ""), self.host):
            raise InputError(message("page.foreign_host"))

    def _check_rules(self) -> Response | None:
        """A page that was opened before a restart must get no ruling under rules that it does not show."""
        shown = request.args.get("rules") if request.method == "POST" else None
        if shown and shown != fingerprint(self.routes.rules):
            return self._error(message("page.other_rules"), 409)
        return None

    def _refuse(self, error: MalpyError) -> Response:
        return self._error(error.message, 503 if isinstance(error, UndecidedError) else 400)

    def _mark(self, slip: ConditionError) -> tuple[Response, int]:
        return jsonify(slip_json(slip, self.routes.lang)), 400

    def _explain(self, error: HTTPException) -> Response:
        code = error.code or 500
        said = too_large(REQUEST_LIMIT).message if code == 413 else message("page.http_error", code=code)
        response = self._error(said, code)
        response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
        return response

    def _error(self, said: Message, code: int) -> Response:
        text = said.text(self.routes.lang)
        response = jsonify(error=text) if request.path.startswith("/api/") else _plain(text)
        response.status_code = code
        return response


def _plain(text: str) -> Response:
    return Response(text + "\n", mimetype="text/plain")


def _icon() -> Response:
    return Response(icon_svg(Token.FACE_DOWN), mimetype="image/svg+xml")
