"""What every response tells the browser: what it may load, and what kind of file it has been sent."""

import base64
import hashlib
from pathlib import PurePath

from flask import Response, request

from malpy.diagrams.theme import STYLE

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
