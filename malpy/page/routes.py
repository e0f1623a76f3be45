"""The routes under /api/: what answers each, and in which process."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from malpy.page.editing import edited_json
from malpy.page.request import Reply, Request
from malpy.page.rounds import colours_json, round_json
from malpy.page.rulings import moves_json
from malpy.page.sharing import FairShare
from malpy.page.verdicts import condition_json, nearest_json, possible_json
from malpy.page.winners import how_json, winners_json
from malpy.support.budget import Budget

GRACE = 10.0  # seconds beyond a search's own limit, to wait for a worker, start it and draw the game

_LOOK_UPS = {"moves": moves_json, "round": round_json, "colours": colours_json}
_SEARCHES = {
    "possible": possible_json,
    "nearest": nearest_json,
    "condition": condition_json,
    "winners": winners_json,
    "how": how_json,
}
ROUTES: dict[str, Callable[[Request], Reply]] = {"board": edited_json, **_LOOK_UPS, **_SEARCHES}


@dataclass(frozen=True)
class Workers:
    """Look-ups have workers of their own, so that a jump never waits behind a long search."""

    look_ups: FairShare
    searches: FairShare

    def answer(self, route: str, request: Request, abandoned: Callable[[], bool]) -> str:
        work = partial(_answer, route, request)
        if route == "board":
            return work()
        pool = self.searches if route in _SEARCHES else self.look_ups
        is_a_tap = route in ("round", "colours")  # the page gives a tap no time for a search
        return pool.ask(work, Budget(GRACE if is_a_tap else request.timeout + GRACE), abandoned)


def _answer(route: str, request: Request) -> str:
    reply = ROUTES[route](request)
    request.refuse_unread()
    return json.dumps(reply, default=lambda said: said.text(request.lang), separators=(",", ":"))
