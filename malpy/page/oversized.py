"""Waitress refuses an oversized request before the app sees it. This gives that refusal the app's form."""

import json
from typing import Any

from waitress.channel import HTTPChannel
from waitress.task import ErrorTask
from werkzeug import Request

from malpy.page.app import REQUEST_LIMIT
from malpy.page.requests import language
from malpy.support.files import too_large
from malpy.support.messages import Language

_TOO_LARGE = (413, 431)  # the body; the address and the headers


def channel_class(usual: Language | None) -> type[HTTPChannel]:
    class JsonErrorTask(ErrorTask):
        def execute(self) -> None:
            request: Any = self.request  # the stubs mistake it for its error
            error = request.error
            if error.code not in _TOO_LARGE:
                return super().execute()
            asked = {
                "QUERY_STRING": getattr(request, "query", ""),
                "HTTP_ACCEPT_LANGUAGE": request.headers.get("ACCEPT_LANGUAGE", ""),
            }
            said = too_large(REQUEST_LIMIT).message.text(language(Request(asked), usual))
            body = json.dumps({"error": said}).encode()
            self.status, self.content_length = f"{error.code} {error.reason}", len(body)
            self.response_headers = [("Content-Type", "application/json")]
            self.set_close_on_finish()
            self.write(body)
            return None

    class Channel(HTTPChannel):
        error_task_class = JsonErrorTask

    return Channel
