"""`malpy serve` as a real process, on a free port of the loopback interface."""

import json
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

from support import MALPY

# On the board of radius 6, a search for this takes many seconds.
SLOW = "monkeys: b2 c1 c3 d9 g1 g4 g8 h4 i3 j6 k1 k7"


@contextmanager
def served(*options):
    """Gives the process and its address."""
    command = [*MALPY, "serve", "--port", "0", "--json", *map(str, options)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, start_new_session=True) as process:
        try:
            yield process, json.loads(process.stdout.readline())["url"]
        finally:
            process.kill()


def send(url, route, body, **headers):
    """Posts the question, and gives the connection without waiting for the answer."""
    connection = HTTPConnection(urlsplit(url).netloc, timeout=120)
    connection.request(
        "POST", f"/api/{route}", json.dumps(body), {"Content-Type": "application/json", **headers}
    )
    return connection


def ask(url, route, body, **headers):
    connection = send(url, route, body, **headers)
    try:
        response = connection.getresponse()
        return response.status, json.load(response)
    finally:
        connection.close()
