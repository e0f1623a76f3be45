"""Serves the page until it is interrupted."""

import errno
import logging
import socket
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any

from malpy.model.rules import Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.page.sharing import MOST_QUESTIONS, FairShare
from malpy.support.arguments import as_choice, as_count, as_seconds, wrong_type
from malpy.support.errors import InputError
from malpy.support.files import MIB, describe
from malpy.support.messages import LANGUAGES, Language, excerpt, message

HOST, PORT, TIMEOUT = "127.0.0.1", 8000, 10.0
# Workers, and seconds before one is given up to a waiting question. A look-up always ends soon by itself.
_LOOK_UPS, _SEARCHES = (2, 10.0), (4, 2.0)
# Both pools may be full, and there is still a thread to draw the board.
_THREADS = 2 * MOST_QUESTIONS + 4
# Past this the line is closed while the sender still talks, and many a program then misses the refusal.
_MOST_HEARD = 32 * MIB


@dataclass(frozen=True)
class Serving:
    """Where the page is. `private` means that only this machine can reach it."""

    urls: tuple[str, ...]
    private: bool
    rules: Rules

    def to_json(self) -> dict[str, object]:
        return {"url": self.urls[0], "urls": list(self.urls), "rules": self.rules.to_json()}


def serve(
    rules: RulesLike = "standard",
    *,
    host: str = HOST,
    port: int = PORT,
    timeout: float = TIMEOUT,
    lang: Language | None = None,
    ready: Callable[[Serving], object] | None = None,
) -> None:
    """Serve the board page until `KeyboardInterrupt`. Port 0 takes any free one.

    `timeout` limits each search. `ready` is called once the page can be opened; without it, the address
    is printed. Without `lang`, each browser gets the language that it prefers.
    """
    from waitress import wasyncore
    from waitress.server import create_server

    from malpy.page.app import Site
    from malpy.page.guards import REQUEST_LIMIT, channel_class
    from malpy.page.routes import Workers

    rules, timeout = load_rules(rules), as_seconds(timeout)
    lang = None if lang is None else as_choice("lang", lang, LANGUAGES)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of any request that waits at all
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, as_count("port", port, 0, 65535)))
        channels: dict[int, Any] = {}
        stack.callback(wasyncore.close_all, channels)
        pools = [stack.enter_context(closing(FairShare(*limits))) for limits in (_LOOK_UPS, _SEARCHES)]
        server: Any = create_server(
            Site(host, rules, lang, timeout, Workers(*pools)).app(),
            map=channels,
            sockets=[listener],
            threads=_THREADS,
            ident="malpy",
            max_request_header_size=REQUEST_LIMIT,
            max_request_body_size=_MOST_HEARD,
            channel_request_lookahead=1,  # to notice a browser that has stopped waiting
        )
        server.channel_class = channel_class(lang)
        stack.callback(server.task_dispatcher.shutdown)
        for pool in pools:  # first of all on the way out, so that no thread is left waiting for a search
            stack.callback(pool.close)
        address, port = listener.getsockname()[:2]
        serving = Serving(urls(address, port), ip_address(address).is_loopback, rules)
        if ready:
            ready(serving)
        else:
            print(serving.urls[0], flush=True)
        # Not `server.run`, which on Ctrl-C would wait for the searches and then complain of them.
        wasyncore.loop(timeout=1, map=channels)


def _listen(host: str, port: int) -> socket.socket:
    if not isinstance(host, str):
        raise wrong_type("host", "str", host)
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, ValueError):
        raise InputError(message("serve.bad_host", host=excerpt(host))) from None
    family, _, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    try:
        return socket.create_server(address, family=family)
    except OSError as error:
        known = {errno.EADDRINUSE: "serve.port_in_use", errno.EADDRNOTAVAIL: "serve.bad_host"}
        key = known.get(error.errno or 0, "serve.cannot_listen")
        raise InputError(message(key, host=excerpt(host), port=port, cause=describe(error))) from None


def urls(address: str, port: int) -> tuple[str, ...]:
    """Where to open a server bound to `address`; for all interfaces, loopback and then each of the others."""
    bound = ip_address(address)
    reached = [bound]
    if bound.is_unspecified:
        import psutil

        family = socket.AF_INET if bound.version == 4 else socket.AF_INET6
        cards = psutil.net_if_addrs().values()
        own = [ip_address(each.address) for card in cards for each in card if each.family == family]
        reached = [ip_address("127.0.0.1" if bound.version == 4 else "::1")]
        reached += [each for each in own if not each.is_loopback and not each.is_link_local]
    return tuple(f"http://{each if each.version == 4 else f'[{each}]'}:{port}/" for each in reached)
