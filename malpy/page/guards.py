"""What the server heeds of a request's head, and what it tells the browser in the head of every response."""

import base64
import hashlib
import json
import re
import socket
from ipaddress import ip_address
from pathlib import PurePath
from typing import Any

from flask import Response, request
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask
from werkzeug import Request

from malpy.diagrams.theme import STYLE
from malpy.support.files import MIB, too_large
from malpy.support.messages import LANGUAGES, Language

REQUEST_LIMIT = MIB

_HOST_HEADER = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+?)\.?)(?::[0-9]{1,5})?")
_STYLE_HASH = base64.b64encode(hashlib.sha256(STYLE.encode()).digest()).decode()
_HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self'; style-src 'self' 'sha256-{_STYLE_HASH}'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
    "Vary": "Accept-Language",
}
# Flask would ask the system, and the registry of many a Windows calls a script plain text.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}


def with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.endpoint == "static" and response.status_code < 400:
        response.mimetype = _MEDIA_TYPES.get(PurePath(request.path).suffix, "application/octet-stream")
    return response


def language(asked: Request, usual: Language | None) -> Language:
    """The address decides; then the language that the server was given, if any; then the browser."""
    preferred = (tag.lower().split("-")[0] for tag, quality in asked.accept_languages if quality)
    wanted = (asked.args.get("lang"), usual, *preferred, "en")
    return next(lang for tag in wanted for lang in LANGUAGES if lang == tag)


def is_trusted(header: str, host: str) -> bool:
    """Whether a server listening on `host` answers this Host header.

    A foreign site can point its own name at this machine, so no name but ours will do. It cannot make a
    browser send a bare address, so a server that is open to the network takes any.
    """
    if not (found := _HOST_HEADER.fullmatch(header.lower())):
        return False
    name, machine = found["six"] or found["name"], socket.gethostname().lower()
    if _kind(name) == "loopback" or name == host.lower():
        return True
    return _kind(host) != "loopback" and (_kind(name) == "address" or name in (machine, f"{machine}.local"))


def _kind(host: str) -> str:
    try:
        return "loopback" if ip_address(host).is_loopback else "address"
    except ValueError:
        return "loopback" if host.lower() == "localhost" else "name"


def channel_class(usual: Language | None) -> type[HTTPChannel]:
    """Waitress refuses an oversized request before the app sees it. This gives the refusal our form."""

    class Refusal(ErrorTask):
        def execute(self) -> None:
            head: Any = self.request  # the stubs mistake it for its error
            if (error := head.error).code in (413, 431):  # the body; the address and the headers
                query, accepted = getattr(head, "query", ""), head.headers.get("ACCEPT_LANGUAGE", "")
                lang = language(Request({"QUERY_STRING": query, "HTTP_ACCEPT_LANGUAGE": accepted}), usual)
                body = json.dumps({"error": too_large(REQUEST_LIMIT).text(lang)}).encode()
                status = f"{error.code} {error.reason}"
                error.to_response = lambda _: (status, [("Content-Type", "application/json")], body)
            super().execute()

    class Channel(HTTPChannel):
        error_task_class = Refusal

    return Channel
