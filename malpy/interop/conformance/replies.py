"""Reads an engine's line as a reply to a request, or says what is wrong with it."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from malpy.support.errors import MalpyError
from malpy.support.messages import excerpt, message

_KEYS = {
    "moves": ("moves",),
    "play": ("board", "turn", "last", "winner"),
    "match": ("state", "winner", "bananas", "champion"),
}


class ProtocolError(MalpyError):
    """The engine did something other than answer."""


def read_reply(line: str, request: Mapping[str, Any]) -> dict[str, Any]:
    """In the form of the model's answers. Keys that the protocol does not name are passed over."""
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        key = "engine.bare_list" if isinstance(reply, list) else "engine.rubbish"
        raise ProtocolError(message(key, line=excerpt(line, 200)))
    ask = request["ask"]
    if ask == "rules":
        if reply.get("ok") is not True:
            raise ProtocolError(message("engine.refuses_rules", reply=quoted(reply)))
        return {"matches": reply.get("matches") is True}
    if ask != "moves" and reply.get("illegal") is True:
        return {"illegal": True}
    shapes = _shapes(request)
    for key in _KEYS[ask]:
        if key not in reply or not shapes[key](reply[key]):
            wanted = message(f"engine.wanted_{key}")
            raise ProtocolError(message("engine.malformed", reply=quoted(reply), key=key, wanted=wanted))
    if ask == "moves":
        reply["moves"].sort()
    if ask == "match":  # a colour that has no bananas may be left out
        won = {colour: count for colour, count in reply["bananas"].items() if count}
        reply["bananas"] = dict.fromkeys(request["rounds"][-1]["seats"], 0) | won
    return {key: reply[key] for key in _KEYS[ask]}


def _shapes(request: Mapping[str, Any]) -> dict[str, Callable[[Any], bool]]:
    def is_board(rows: list[str]) -> bool:
        return all(row.split() == [row] for row in rows) and (len(rows) > 1 or "/" not in request["position"])

    return {
        "moves": lambda value: isinstance(value, list) and all(isinstance(move, str) for move in value),
        "board": lambda value: isinstance(value, str) and is_board(value.split("/")),
        "turn": _is_whole,
        "last": lambda value: isinstance(value, str),
        "state": lambda value: value in ("playing", "won", "stuck", "repeated"),
        "bananas": lambda value: isinstance(value, dict) and all(map(_is_whole, value.values())),
        **dict.fromkeys(("winner", "champion"), lambda value: isinstance(value, str | None)),
    }


def _is_whole(value: Any) -> bool:
    """JSON does not tell 2 from 2.0."""
    return type(value) in (int, float) and value % 1 == 0


def quoted(data: Mapping[str, object]) -> str:
    return excerpt(json.dumps(data, ensure_ascii=False), 300)
