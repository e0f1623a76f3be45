"""Builds the rulebook of a rule set as a static site."""

import json
import math
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType

from malpy.claims import verify as verification
from malpy.claims.catalogue import catalogue
from malpy.explore.census import exact as counting
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.publish.book import configuration, write_sources
from malpy.publish.book.building import build
from malpy.publish.examples.findings import SEARCH_SECONDS, arrangements
from malpy.publish.saved import SAVED_LIMIT, read_census, read_report, without_stale
from malpy.support.arguments import as_choice, as_seconds, as_truth, wrong_type
from malpy.support.budget import Progress
from malpy.support.errors import InputError
from malpy.support.files import describe, located, read_text
from malpy.support.folders import OutputFolder
from malpy.support.inputs_guard import guarding_inputs
from malpy.support.messages import LANGUAGES, Language, Message, message

# A game this small is always counted. Size decides, and not time, so that every build shows the same.
_FEW_ARRANGEMENTS = 200_000
_FEW_UNDER_ADDED_RULES = 5_000  # which the fast census does not serve
_FEW_BOARDS = 100_000_000


@dataclass(frozen=True)
class Rulebook:
    """`statuses` counts the claims by the status that a run gave them; it is empty without a run.

    `left_out` has the ids of a saved report's claims that are not the book's, or have changed since.
    """

    index: Path
    rules: Rules
    lang: Language
    files: tuple[Path, ...]
    statuses: Mapping[str, int]
    left_out: tuple[str, ...]

    def sentences(self) -> Iterator[Message]:
        yield message("docs.written", path=str(self.index))
        tally = tuple(
            message("verify.count", status=message(f"verify.{s}"), n=n) for s, n in self.statuses.items()
        )
        yield message("docs.claims", tally=tally) if tally else message("docs.claims_not_run")
        if self.left_out:
            yield message("docs.left_out", ids=self.left_out)

    def to_json(self) -> dict[str, object]:
        return {
            "index": str(self.index),
            "lang": self.lang,
            "rules": self.rules.to_json(),
            "files": [str(path) for path in self.files],
            "claims": dict(self.statuses),
            "left_out": list(self.left_out),
        }


@guarding_inputs()
def docs(
    out: str | Path,
    rules: RulesLike = "standard",
    *,
    lang: Language = "en",
    verify: bool = False,
    report: str | Path | None = None,
    count: bool = False,
    census: str | Path | None = None,
    timeout: float = SEARCH_SECONDS,
    progress: Progress | None = None,
) -> Rulebook:
    """Build the rulebook into the folder `out`, whose other files are left alone.

    Claims are shown as not run, unless `verify` runs them or `report` is a saved `malpy verify --json`.
    Likewise `count` runs the census, and `census` is a saved one; a small game is always counted.
    `timeout` bounds each search for an example game, by as many steps as usually take that many seconds.
    `progress` is told of the claims, then of the census.
    """
    out, rules = _path("out", out), load_rules(rules)
    lang, timeout = as_choice("lang", lang, LANGUAGES), as_seconds(timeout)
    verify, count = as_truth("verify", verify), as_truth("count", count)
    for job, asked, saved, path in (("verify", verify, "report", report), ("count", count, "census", census)):
        if asked and path is not None:
            raise InputError(message("docs.run_or_saved", run=job, saved=saved))
    folder = OutputFolder(out, "rulebook")
    results = {} if report is None else {"report": _saved(_path("report", report), read_report, rules)}
    results |= {} if census is None else {"census": _saved(_path("census", census), read_census, rules)}
    tell = progress or (lambda *_: None)
    if verify:
        run = verification.verify(rules, progress=lambda now: tell(len(now.done), now.total))
        results["report"] = json.dumps(run.to_json(lang))
    if count or (census is None and _is_quick_to_count(rules)):
        results["census"] = json.dumps(counting.census(rules, progress=tell).to_json(lang))
    try:
        with tempfile.TemporaryDirectory(prefix="malpy-docs-") as scratch:
            sources, site = Path(scratch, "sources"), Path(scratch, "site")
            write_sources(sources, rules, lang, results)
            build(sources, site, configuration(rules, lang, timeout, results))
            built = sorted(path for path in site.rglob("*") if path.is_file())
            contents = {path.relative_to(site).as_posix(): path.read_bytes() for path in built}
    except OSError as error:
        raise InputError(message("docs.no_scratch", cause=describe(error))) from None
    folder.replace(contents)
    files = tuple(out / name for name in contents)
    runs = read_report(results["report"], rules) if "report" in results else {}
    claims = catalogue(rules=rules)
    shown = {name: run for name, run in without_stale(runs, claims, rules).items() if name in claims}
    statuses = MappingProxyType(Counter(str(run.status) for run in shown.values()))
    left_out = tuple(sorted(runs.keys() - shown.keys()))
    return Rulebook(out / "index.html", rules, lang, files, statuses, left_out)


def _is_quick_to_count(rules: Rules) -> bool:
    room, placed = len(rules.layout.monkey_fields), rules.monkeys_placed(2)
    boards = sum(
        math.comb(room, left) * math.comb(room - left, min(placed - left, rules.greys))
        for left in range(2, placed + 1)
    )
    few = _FEW_ARRANGEMENTS if rules.has(Trait.PRINTED) else _FEW_UNDER_ADDED_RULES
    return arrangements(rules) <= few and boards <= _FEW_BOARDS


def _saved(path: Path, read: Callable[[str, Rules], object], rules: Rules) -> str:
    """The file's text, once checked. Sphinx gets a copy, since a pipe cannot be read twice."""
    text = read_text(path, SAVED_LIMIT)
    with located(str(path)):
        read(text, rules)
    return text


def _path(name: str, given: str | Path) -> Path:
    if not isinstance(given, str | Path):
        raise wrong_type(name, "str, Path", given)
    if not str(given) or "\0" in str(given):
        raise InputError(message("docs.no_path", name=name))
    return Path(given)
