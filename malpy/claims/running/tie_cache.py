"""Keeps the ties that hold, since they depend on nothing but the source and the rules."""

import hashlib
import json
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from malpy.claims import Claim, Outcome, Scope, Status
from malpy.claims.outcome import Text, in_language
from malpy.claims.reporting.report import Result
from malpy.claims.running.attempt import HOLDING
from malpy.model.rules import Rules
from malpy.support.cache import cache_folder, source_digest
from malpy.support.errors import MalpyError
from malpy.support.files import write_text
from malpy.support.messages import LANGUAGES, Language, Message

_MOST_FILES = 1000
_LARGEST_FILE = 100_000  # bytes


@dataclass(frozen=True)
class _Worded(Message):
    """A message that has been put into words already. Its facts are its text in each language."""

    def text(self, lang: Language = "en") -> str:
        return str(dict(self.facts)[lang])


class TieCache:
    """Without `may_read`, results are only written."""

    def __init__(self, rules: Rules, *, may_read: bool) -> None:
        self._rules, self._may_read = rules, may_read

    @cached_property
    def _folder(self) -> Path | None:
        return cache_folder("ties")

    @cached_property
    def _source(self) -> str:
        return _source_now()

    def _name(self, claim: Claim) -> str:
        return _digest([self._source, self._rules.to_json(), claim.id])

    def read(self, claim: Claim) -> Result | None:
        name = self._name(claim)  # always, so that the source is noted before any worker loads it
        if not (self._may_read and self._folder):
            return None
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            path = self._folder / f"{name}.json"
            if path.is_file() and path.stat().st_size < _LARGEST_FILE:
                saved = json.loads(path.read_bytes())
                if saved["seal"] == _digest([name, saved["result"]]):
                    return _result(claim, saved["result"])
        return None

    def write(self, result: Result) -> None:
        if result.status not in HOLDING or not self._folder or _source_now() != self._source:
            return
        name, data = self._name(result.claim), _data(result)
        with suppress(OSError, MalpyError):
            write_text(
                self._folder / f"{name}.json", json.dumps({"seal": _digest([name, data]), "result": data})
            )
            files = list(self._folder.glob("*.json"))
            for path in (
                sorted(files, key=lambda path: path.stat().st_mtime)[: -_MOST_FILES // 2]
                if len(files) > _MOST_FILES
                else ()
            ):
                path.unlink()


def _source_now() -> str:
    """Read afresh each time: workers load the files as they are now, not as they were when we started."""
    source = source_digest.__wrapped__("malpy", "malpy.spec", "malpy.proofs")
    return _digest([source, sys.version, *map(version, ("z3-solver", "numba"))])


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def _data(result: Result) -> dict[str, object]:
    def worded(text: Text | None) -> dict[Language, str] | None:
        return {lang: in_language(text, lang) for lang in LANGUAGES} if text else None

    return {
        "status": result.status,
        "scope": asdict(replace(result.scope, note=None)),
        "texts": [
            worded(text) for text in (result.scope.note, result.outcome.detail, result.outcome.by_hand)
        ],
        "needs": result.needs,
        "obligations": result.obligations,
    }


def _result(claim: Claim, data: dict[str, Any]) -> Result:
    note, detail, by_hand = (texts and _Worded("", tuple(texts.items())) for texts in data["texts"])
    scope = Scope(**data["scope"] | {"players": tuple(data["scope"]["players"]), "note": note})
    outcome = Outcome(Status(data["status"]), scope, detail, by_hand=by_hand)
    return Result(claim, outcome, scope, 0.0, tuple(data["needs"]), data["obligations"], cached=True)
