"""The page's routes, and the guards that every request passes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from flask import Flask, Response, jsonify, render_template, request
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from malpy.diagrams.description import sign_name
from malpy.diagrams.tokens import icon_svg
from malpy.model.board import Token
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.notation.given import as_pattern
from malpy.page import editing
from malpy.page.headers import with_headers
from malpy.page.hosts import is_trusted
from malpy.page.jumps import moves_json
from malpy.page.pool import Pool
from malpy.page.requests import Body, language, reader_has_left
from malpy.page.rules_in_words import fingerprint
from malpy.page.table import table_json
from malpy.page.verdicts import possible_json
from malpy.page.words import WORDS, reworded
from malpy.support.budget import Budget
from malpy.support.errors import InputError, MalpyError, UndecidedError
from malpy.support.files import KIB, too_large
from malpy.support.messages import LANGUAGES, Language, Message, message

REQUEST_LIMIT = 64 * KIB
_GRACE = 10.0  # seconds beyond the search's own limit, to wait for a worker, start it and draw the game
_IN_TRANSIT = 2.0  # seconds more that a browser waits, so that it hears the server's own verdict first


@dataclass(frozen=True)
class Site:
    """Jumps have workers of their own, so that they never wait behind a long search."""

    rules: Rules
    host: str
    default_lang: Language | None
    timeout: float
    jump_workers: Pool
    search_workers: Pool

    def app(self) -> Flask:
        app = Flask(__name__)
        app.config["MAX_CONTENT_LENGTH"] = REQUEST_LIMIT
        app.before_request(self._check_host)
        app.before_request(self._check_rules)
        app.after_request(with_headers)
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
        return language(self.default_lang)

    def _page(self) -> str:
        lang = self._lang
        return render_template(
            "page.html",
            lang=lang,
            other_lang=next(other for other in LANGUAGES if other != lang),
            say=lambda key, **facts: message(f"page.{key}", **facts).text(lang),
            fingerprint=fingerprint(self.rules),
            change_seconds=_GRACE + _IN_TRANSIT,
            search_seconds=self.timeout + _GRACE + _IN_TRANSIT,
            first=editing.first_table(self.rules),
            empty=editing.empty_table(self.rules),
            words=WORDS,
            palette=[
                (
                    sign,
                    sign_name(sign).text(lang),
                    Markup(icon_svg(sign, lang)) if sign != editing.EMPTY else None,
                )
                for sign in editing.PALETTE
            ],
        )

    def _board(self) -> Response:
        body, rules = Body(), self.rules
        remarks: list[Message] = []
        pattern = as_pattern(body["position"], rules, remarks.append)
        if "fill" in body:
            pattern = editing.filled(pattern, body["fill"], rules)
        if "field" in body:
            pattern = editing.tapped(pattern, body["field"], body["sign"], rules)
        if "word" in body:
            pattern = reworded(pattern, body["word"], body["value"], rules)
        if "move" in body:
            pattern = editing.played(pattern, body["move"], rules)
        lang = self._lang
        return jsonify(**table_json(pattern, rules, lang), remarks=[remark.text(lang) for remark in remarks])

    def _moves(self) -> Response:
        work = partial(moves_json, self._pattern(Body()), self.rules, self._lang)
        return jsonify(self.jump_workers.ask(work, Budget(self.timeout + _GRACE), reader_has_left()))

    def _possible(self) -> Response:
        return self._search(possible_json, self._pattern(Body()))

    def _search(self, answer: Callable[..., dict[str, object]], *question: object) -> Response:
        work = partial(answer, *question, self.rules, self._lang, self.timeout)
        return jsonify(self.search_workers.ask(work, Budget(self.timeout + _GRACE), reader_has_left()))

    def _pattern(self, body: Body) -> Pattern:
        return as_pattern(body["position"], self.rules)

    def _check_host(self) -> None:
        if not is_trusted(request.headers.get("Host", ""), self.host):
            raise InputError(message("page.foreign_host"))

    def _check_rules(self) -> Response | None:
        """A page that was opened before a restart must get no ruling under rules that it does not show."""
        if request.path.startswith("/api/") and request.args.get("rules") not in (
            None,
            fingerprint(self.rules),
        ):
            return self._error(message("page.other_rules"), 409)
        return None

    def _refuse(self, error: MalpyError) -> Response:
        return self._error(error.message, 503 if isinstance(error, UndecidedError) else 400)

    def _explain(self, error: HTTPException) -> Response:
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


def _plain(text: str) -> Response:
    return Response(text + "\n", mimetype="text/plain")


def _icon() -> Response:
    return Response(icon_svg(Token.FACE_DOWN), mimetype="image/svg+xml")
