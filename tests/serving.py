"""The page's routes in this process, or `malpy serve` as a real one on a free loopback port."""

import json
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

from malpy.notation.rule_files import load_rules
from malpy.page.app import Site
from malpy.page.routes import Workers
from support import MALPY

# On the board of radius 6, a search for this takes many seconds.
SLOW = "monkeys: b2 c1 c3 d9 g1 g4 g8 h4 i3 j6 k1 k7"


class HereAndNow:
    def ask(self, work, budget, abandoned):
        return work()


def client(*, host="127.0.0.1", lang=None, timeout=60, searches=None, **settings):
    site = Site(host, load_rules(**settings), lang, timeout, Workers(HereAndNow(), searches or HereAndNow()))
    return site.app().test_client()


def post(route, position, via=None, **more):
    return (via or client()).post(f"/api/{route}", json={"position": position, **more})


@contextmanager
def served(*options, port=0):
    """Gives the process and its address."""
    command = [*MALPY, "serve", "--port", str(port), "--json", *map(str, options)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, start_new_session=True) as process:
        try:
            said = json.loads(process.stdout.readline())
            assert "url" in said, said
            yield process, said["url"]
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
