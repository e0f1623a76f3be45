"""The routes under /api/: each reads its request, and has the answer worked out where that is safe."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from flask import request

from malpy.board.tokens import COLOURS
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.notation.given import as_move, as_pattern
from malpy.page import editing
from malpy.page.chains import half_made_json
from malpy.page.conditions import SCOPES, condition_json
from malpy.page.following import CHANGES
from malpy.page.jumps import moves_json
from malpy.page.requests import Body, language, reader_has_left
from malpy.page.rounds import round_json
from malpy.page.sharing import FairShare
from malpy.page.spoilers import colours_json
from malpy.page.table import table_json
from malpy.page.verdicts import nearest_json, possible_json
from malpy.page.winners import how_json, winners_json
from malpy.page.words import reworded
from malpy.support.arguments import as_choice
from malpy.support.budget import Budget
from malpy.support.messages import Language, Message

NAMES = ("board", "moves", "possible", "nearest", "winners", "how", "condition", "round", "colours")
GRACE = 10.0  # seconds beyond a search's own limit, to wait for a worker, start it and draw the game

Reply = dict[str, object]
Work = Callable[[], Reply]


@dataclass(frozen=True)
class Routes:
    """Jumps have workers of their own, so that they never wait behind a long search."""

    rules: Rules
    default_lang: Language | None
    timeout: float
    jump_workers: FairShare
    search_workers: FairShare

    @property
    def lang(self) -> Language:
        return language(request, self.default_lang)

    def answer(self, name: str) -> Reply:
        """Each route reads the request and returns the work to do, so none starts on a half-read request."""
        body = Body()
        work: Work = getattr(self, name)(body)
        body.refuse_unread()
        return work()

    def board(self, body: Body) -> Work:
        rules = self.rules
        remarks: list[Message] = []
        pattern = as_pattern(body["position"], rules, remarks.append)
        if "fill" in body:
            pattern = editing.filled(pattern, body["fill"], rules)
        if "field" in body:
            pattern = editing.tapped(pattern, body["field"], body["sign"], rules)
        if "word" in body:
            pattern = reworded(pattern, body["word"], body["value"], rules)
        half_made = {}
        if "jump" in body:
            match = editing.match_at(pattern, rules)
            half_made = half_made_json(match, body["jump"], face_down=False, lang=self.lang)
        if not half_made and (key := next((key for key in ("jump", "move") if key in body), None)):
            pattern = editing.played(pattern, as_move(body[key], rules), rules)
        return lambda: table_json(pattern, remarks, rules, self.lang) | half_made

    def moves(self, body: Body) -> Work:
        return self._look_up(self.timeout + GRACE, moves_json, self._pattern(body))

    def possible(self, body: Body) -> Work:
        return self._search(possible_json, self._pattern(body))

    def nearest(self, body: Body) -> Work:
        return self._search(nearest_json, self._pattern(body))

    def winners(self, body: Body) -> Work:
        return self._search(winners_json, self._table(body))

    def how(self, body: Body) -> Work:
        return self._search(how_json, self._table(body), as_choice("colour", body["colour"], COLOURS))

    def condition(self, body: Body) -> Work:
        scope = as_choice("scope", body["scope"], SCOPES)
        pattern = None if scope == "any" else self._pattern(body)
        return self._search(condition_json, body["where"], scope, pattern)

    def round(self, body: Body) -> Work:
        keys = next((keys for keys in CHANGES if keys[0] in body), ())
        return self._look_up(GRACE, round_json, body["record"], {key: body[key] for key in keys})

    def colours(self, body: Body) -> Work:
        return self._look_up(GRACE, colours_json, body["record"])

    def _pattern(self, body: Body) -> Pattern:
        return as_pattern(body["position"], self.rules)

    def _table(self, body: Body) -> Pattern | str:
        return body["record"] if "record" in body else self._pattern(body)

    def _look_up(self, seconds: float, answer: Callable[..., Reply], *question: object) -> Work:
        work = partial(answer, *question, self.rules, self.lang)
        return lambda: self.jump_workers.ask(work, Budget(seconds), reader_has_left())

    def _search(self, answer: Callable[..., Reply], *question: object) -> Work:
        work = partial(answer, *question, self.rules, self.lang, self.timeout)
        return lambda: self.search_workers.ask(work, Budget(self.timeout + GRACE), reader_has_left())
