"""Results of long jobs, saved as JSON. They are accepted only for the rules that they were obtained under."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from malpy.claims import Status
from malpy.model.rules import Rules, named_rules
from malpy.notation.records import read_record
from malpy.publish.examples.scenes import Scene
from malpy.publish.examples.specified import Expected
from malpy.support import formats
from malpy.support.errors import InputError
from malpy.support.files import MIB, located, read_text
from malpy.support.messages import excerpt, message

SAVED_LIMIT = 16 * MIB

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class ClaimRun:
    """What a report says of one claim. Its texts are in the language of that run."""

    sentence: str
    status: Status
    scope: str
    detail: str | None
    by_hand: str | None
    shortest: bool
    games: tuple[Scene, ...]


@dataclass(frozen=True)
class Counts:
    """An exact census. The lists go by the number of greys; `obstacle` says why a figure is None."""

    components: int | None
    largest: int | None
    possible: tuple[int, ...] | None
    stalemates: tuple[int, ...] | None
    obstacle: str | None


def read_report(text: str, rules: Rules) -> Mapping[str, ClaimRun]:
    """The output of `malpy verify --json`, by claim id. Its games are replayed."""
    with _saved(text, formats.REPORT, rules) as data:
        return {
            _a(str, each["id"]): _claim_run(each, rules) for each in (*data["claims"], *data["supporting"])
        }


def _claim_run(data: Mapping[str, Any], rules: Rules) -> ClaimRun:
    with located(excerpt(_a(str, data["id"]))):
        games = tuple(Scene(read_record(_a(str, game["record"]), rules)) for game in data["games"])
        for game in games:
            Expected().require_of(game)
    detail, by_hand = (data[key] and _a(str, data[key]) for key in ("detail", "by_hand"))
    sentence, scope, status = _a(str, data["sentence"]), _a(str, data["scope"]), Status(data["status"])
    return ClaimRun(sentence, status, scope, detail, by_hand, _a(bool, data["shortest"]), games)


def read_census(text: str, rules: Rules) -> Counts:
    """The output of `malpy census --json`, without `--sample`."""
    with _saved(text, formats.CENSUS, rules) as data:
        if data["monkeys"] != rules.monkeys_placed(2):
            raise InputError(message("saved.other_monkeys", ours=rules.monkeys_placed(2)))
        return _counts(data)


def _counts(data: Mapping[str, Any]) -> Counts:
    components, largest = (data[key] and _a(int, data[key]) for key in ("components", "largest"))
    possible, stalemates = (
        None if data[key] is None else tuple(_a(int, count) for count in _a(list, data[key]))
        for key in ("possible", "stalemates")
    )
    return Counts(components, largest, possible, stalemates, data["obstacle"] and _a(str, data["obstacle"]))


def from_file(read: Callable[[str, Rules], _Value], path: Path, rules: Rules) -> _Value:
    text = read_text(path, SAVED_LIMIT)
    with located(str(path)):
        return read(text, rules)


@contextmanager
def _saved(text: str, kind: formats.Format, rules: Rules) -> Iterator[Mapping[str, Any]]:
    command = kind.name
    try:
        data = json.loads(text)
        if not kind.is_kind_of(data["format"]):
            raise InputError(message(f"saved.not_from_{command}"))
        kind.read(data["format"])
        given = {"board": None, **data["rules"]}  # the first release had no drawn boards
        theirs = named_rules().changed(**{name: given[name] for name in rules.settings()})
        if theirs != rules:
            raise InputError(message("saved.other_rules", theirs=theirs, ours=rules))
        yield data
    except InputError:
        raise
    except json.JSONDecodeError as error:
        said = message("saved.not_json", line=error.lineno, column=error.colno, command=command)
        raise InputError(said) from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(message(f"saved.not_from_{command}")) from None


def _a(kind: type[_Value], value: object) -> _Value:
    if type(value) is not kind:
        raise TypeError
    return value
