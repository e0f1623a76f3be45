"""A process that answers the page's questions: a line of JSON in, a line of JSON out."""

import json
import os
import sys
from queue import SimpleQueue
from threading import Thread
from typing import Any

from malpy.notation.given import as_pattern
from malpy.notation.rule_files import load_rules
from malpy.page.answers import moves_json, possible_json
from malpy.support.errors import MalpyError


def answer(question: dict[str, Any]) -> dict[str, object]:
    rules, lang = load_rules(**question["rules"]), question["lang"]
    try:
        pattern = as_pattern(question["position"], rules)
        if question["ask"] == "moves":
            return moves_json(pattern, rules, lang)
        return possible_json(pattern, rules, lang, question["timeout"])
    except MalpyError as error:
        return {"error": error.text(lang)}


def _listen(questions: SimpleQueue[bytes]) -> None:
    """However the server ends, its pipe closes, and that ends this process even in mid-search."""
    # Unbuffered, since a thread that holds the lock of `sys.stdin` would spoil an ordinary exit.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as pipe:
        for line in pipe:
            questions.put(line)
    os._exit(0)


def main() -> None:
    questions: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(questions,), daemon=True).start()
    try:
        while True:
            print(json.dumps(answer(json.loads(questions.get()))), flush=True)
    except BrokenPipeError:
        os._exit(0)


if __name__ == "__main__":
    main()
