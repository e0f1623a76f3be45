"""The command, as a real process."""

import json
import os
import re
import signal
import socket
import subprocess
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest
from serving import SLOW, ask, send, served

from malpy.page.server import urls
from malpy.support.files import MIB, too_large
from support import MALPY, START, run


def test_it_prints_a_loopback_address_at_once_and_answers_there():
    command = [*MALPY, "serve", "--port", "0", "--lang", "pl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            url = re.fullmatch(r"Plansza .* (http://127\.0\.0\.1:\d+/)\n", process.stdout.readline())[1]
            status, answer = ask(url, "moves", {"position": START})
            assert (status, answer["headline"]) == (200, "24 skoki")
            assert ask(url, "moves", {"position": START}, Host="other.example")[0] == 400
        finally:
            process.kill()


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize(("sent", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_however_it_is_stopped_in_mid_search_it_is_quiet_and_leaves_no_process(sent, code):
    with (
        served("--set", "radius=6", "--timeout", 600) as (process, url),
        closing(send(url, "possible", {"position": SLOW})),
    ):
        assert ask(url, "moves", {"position": SLOW})[1]["state"] == "playing"
        workers = psutil.Process(process.pid).children()
        os.killpg(process.pid, getattr(signal, sent))  # to the whole group, as a terminal does
        # The workers share the server's standard error, so it ends only when they all have.
        assert process.communicate(timeout=60) == ("", "")
        assert (process.returncode, len(workers)) == (code, 2)


def test_a_request_of_any_size_is_refused_as_json():
    with served() as (_, url):
        answers = [ask(url, "moves?lang=pl", {"position": " " * 2 * MIB})]
        with closing(send(url, "moves?lang=pl", {}, **{"Content-Length": str(1000 * MIB)})) as connection:
            response = connection.getresponse()
            answers.append((response.status, json.load(response)))
    assert answers == [(413, {"error": too_large(MIB).message.text("pl")})] * 2


def test_a_port_in_use_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = run("serve", "--port", port)
    assert (done.code, done.out) == (2, "")
    assert f"Port {port} on 127.0.0.1 is already in use" in done.err


@pytest.mark.parametrize(
    ("option", "value"), [("--port", "70000"), ("--port", "x"), ("--timeout", "0"), ("--host", "a..b")]
)
def test_a_bad_option_is_named(option, value):
    done = run("serve", option, value)
    assert done.code == 2
    assert value in done.err


def test_a_server_open_to_the_network_gives_the_addresses_for_a_phone(monkeypatch):
    cards = {
        "loopback": [SimpleNamespace(family=socket.AF_INET, address="127.0.0.1")],
        "wireless": [
            SimpleNamespace(family=socket.AF_INET, address="192.0.2.7"),
            SimpleNamespace(family=socket.AF_INET6, address="fe80::1%wireless"),
        ],
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: cards)
    assert urls("0.0.0.0", 80) == ("http://127.0.0.1:80/", "http://192.0.2.7:80/")
    assert urls("::", 80) == urls("::1", 80) == ("http://[::1]:80/",)
