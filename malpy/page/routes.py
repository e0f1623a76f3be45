"""The routes under /api/: each reads its request, and has the answer worked out where that is safe."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.notation.given import as_pattern
from malpy.page import editing
from malpy.page.conditions import SCOPES, condition_json
from malpy.page.following import CHANGES
from malpy.page.jumps import moves_json
from malpy.page.requests import Body, language, reader_has_left
from malpy.page.rounds import round_json
from malpy.page.sharing import FairShare
from malpy.page.spoilers import colours_json, round_winners_json
from malpy.page.table import table_json
from malpy.page.verdicts import nearest_json, possible_json
from malpy.page.winners import winners_json
from malpy.page.words import reworded
from malpy.support.arguments import as_choice
from malpy.support.budget import Budget
from malpy.support.messages import Language, Message

NAMES = ("board", "moves", "possible", "nearest", "winners", "condition", "round", "colours")
GRACE = 10.0  # seconds beyond a search's own limit, to wait for a worker, start it and draw the game

Reply = dict[str, object]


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
        return language(self.default_lang)

    def board(self) -> Reply:
        body, rules, lang = Body(), self.rules, self.lang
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
        return {**table_json(pattern, rules, lang), "remarks": [remark.text(lang) for remark in remarks]}

    def moves(self) -> Reply:
        return self._look_up(self.timeout + GRACE, moves_json, self._pattern(Body()))

    def possible(self) -> Reply:
        return self._search(possible_json, self._pattern(Body()))

    def nearest(self) -> Reply:
        return self._search(nearest_json, self._pattern(Body()))

    def winners(self) -> Reply:
        if "record" in (body := Body()):
            return self._search(round_winners_json, body["record"])
        return self._search(winners_json, self._pattern(body))

    def condition(self) -> Reply:
        body = Body()
        scope = as_choice("scope", body["scope"], SCOPES)
        pattern = None if scope == "any" else self._pattern(body)
        return self._search(condition_json, body["where"], scope, pattern)

    def round(self) -> Reply:
        body = Body()
        change = {key: body[key] for key in CHANGES if key in body}
        return self._look_up(GRACE, round_json, body["record"], change)

    def colours(self) -> Reply:
        return self._look_up(GRACE, colours_json, Body()["record"])

    def _pattern(self, body: Body) -> Pattern:
        return as_pattern(body["position"], self.rules)

    def _look_up(self, seconds: float, answer: Callable[..., Reply], *question: object) -> Reply:
        work = partial(answer, *question, self.rules, self.lang)
        return self.jump_workers.ask(work, Budget(seconds), reader_has_left())

    def _search(self, answer: Callable[..., Reply], *question: object) -> Reply:
        work = partial(answer, *question, self.rules, self.lang, self.timeout)
        return self.search_workers.ask(work, Budget(self.timeout + GRACE), reader_has_left())
