"""Results of long jobs, saved as JSON. They are accepted only for the rules that they were obtained under."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

from malpy.checker.objections import Json, items, optional, part
from malpy.claims import Claim, Scope, Status
from malpy.claims.reporting.saved import is_result_of, saved_result
from malpy.model.rules import Rules, named_rules
from malpy.model.traits import Trait
from malpy.notation.records import read_record
from malpy.publish.examples.scenes import Scene
from malpy.support import formats
from malpy.support.errors import InputError
from malpy.support.files import MIB, located, read_text
from malpy.support.messages import LANGUAGES, Language, excerpt, message

SAVED_LIMIT = 16 * MIB
STORED_CENSUS = Path(__file__).parent / "standard_census.json"

_Value = TypeVar("_Value")


class RunTexts(NamedTuple):
    """A run's prose in one language. `caveat` says in a few words what no machine has proved."""

    scope: str
    detail: str | None
    by_hand: str | None
    caveat: str | None


class ClaimRun(NamedTuple):
    """What a report says of one claim. `saved` is its own entry, which tells what exactly the claim was."""

    saved: Json
    status: Status
    texts: Mapping[Language, RunTexts]
    rests_on: list[str]
    shortest: bool
    games: list[Scene]


class Counts(NamedTuple):
    """An exact census. The lists go by the number of greys; `obstacle` says why a figure is None."""

    components: int | None
    largest: int | None
    possible: tuple[int, ...] | None
    stalemates: tuple[int, ...] | None
    obstacle: str | None


def read_report(text: str, rules: Rules) -> Mapping[str, ClaimRun]:
    """The output of `malpy verify --json`, by claim id. Its games are replayed."""
    with saved_result(text, formats.REPORT, rules) as (data, _):
        claims = (*data["claims"], *data["supporting"])
        return {part(each, "id", str): _claim_run(each, rules) for each in claims}


def without_stale(
    runs: Mapping[str, ClaimRun], claims: Mapping[str, Claim], rules: Rules
) -> dict[str, ClaimRun]:
    """Leaves out the runs of claims that have changed since, and those that lean on a user's such claim."""
    stale = {
        name
        for name, run in runs.items()
        if name in claims and not is_result_of(claims[name], run.saved, rules)
    }
    undermining = {name for name in stale if not claims[name].built_in}
    return {
        name: run for name, run in runs.items() if name not in stale and undermining.isdisjoint(run.rests_on)
    }


def _claim_run(data: Json, rules: Rules) -> ClaimRun:
    with located(excerpt(part(data, "id", str))):
        games = [Scene(read_record(part(game, "record", str), rules)).under(rules) for game in data["games"]]
        for game in games:
            game.require()
    texts = {lang: _texts(data, lang) for lang in LANGUAGES}
    rests_on = [part(support, "id", str) for support in data.get("rests_on", [])]
    return ClaimRun(data, Status(data["status"]), texts, rests_on, part(data, "shortest", bool), games)


def _texts(data: Json, lang: Language) -> RunTexts:
    """An early report has its prose in one language. For the other, the scope is told from its numbers."""
    if "texts" in data:
        data = data["texts"][lang]
    else:
        radius, depth = optional(data, "radius", int), optional(data, "depth", int)
        scope = Scope(radius, items(data, "players", int), depth)
        if not part(data, "scope", str).startswith(scope.boards.text(lang)):
            see_there = message("saved.in_another_language").text(lang)
            return RunTexts(f"{scope.text(lang)}; {see_there}", None, data["by_hand"] and see_there, None)
    return RunTexts(part(data, "scope", str), *(optional(data, key, str) for key in RunTexts._fields[1:]))


def read_census(text: str, rules: Rules) -> Counts:
    """The output of `malpy census --json`, without `--sample`."""
    with saved_result(text, formats.CENSUS, rules) as (data, _):
        if data["monkeys"] != rules.monkeys_placed(2):
            raise InputError(message("saved.other_monkeys", ours=rules.monkeys_placed(2)))
        components, largest = optional(data, "components", int), optional(data, "largest", int)
        possible, stalemates = (data[key] and items(data, key, int) for key in ("possible", "stalemates"))
        return Counts(components, largest, possible, stalemates, optional(data, "obstacle", str))


def stored_census(rules: Rules) -> Counts | None:
    """For the standard rules, also on a drawing of their board, unless a clause in `spec/` was changed."""
    is_standard = rules.on_hexagon == named_rules() and rules.has(Trait.PRINTED)
    return from_file(read_census, STORED_CENSUS, rules) if is_standard else None


def from_file(read: Callable[[str, Rules], _Value], path: Path, rules: Rules) -> _Value:
    text = read_text(path, SAVED_LIMIT)
    with located(str(path)):
        return read(text, rules)
