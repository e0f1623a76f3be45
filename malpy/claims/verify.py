"""Runs the claims."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from malpy.claims.catalogue import Entry, catalogue, named
from malpy.claims.reporting.comparing import Baseline, read_baseline
from malpy.claims.reporting.report import Report
from malpy.claims.running import export as exporting
from malpy.claims.running import second_opinion
from malpy.claims.running.needs import weighed
from malpy.claims.running.runner import ClaimRunner, RunProgress
from malpy.claims.running.tie_cache import TieCache
from malpy.model.rules import Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.support.arguments import as_jobs, as_seconds, wrong_type
from malpy.support.budget import Budget
from malpy.support.errors import InputError
from malpy.support.folders import OutputFolder
from malpy.support.messages import message

DEFAULT_TIMEOUT = 120.0


def verify(
    rules: RulesLike = "standard",
    *,
    only: str | Iterable[str] = (),
    claims: str | Path | Iterable[str | Path] = (),
    built_in: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    export: str | Path | None = None,
    cross_check: bool = False,
    progress: Callable[[RunProgress], None] | None = None,
    fresh: bool = False,
    baseline: str | Path | Report | None = None,
    against: RulesLike | None = None,
) -> Report:
    """Run the built-in claims; or those in the files `claims`, and with `built_in` both; or `only` some.

    `timeout` is for each claim. `export` is a folder for the obligations as SMT-LIB, and `cross_check` has
    cvc5 solve them again. `fresh` proves the ties again even if they are cached. The results are compared
    with those of a `baseline` report, or with those of a second run `against` other rules.
    """
    clock, rules, timeout, jobs = Budget(), load_rules(rules), as_seconds(timeout), as_jobs(jobs)
    if baseline is not None and against is not None:
        raise InputError(message("verify.baseline_or_against"))
    saved, files = _as_baseline(baseline), _several("claims", claims)
    other_rules = None if against is None else load_rules(against)
    entries = catalogue(files, rules)
    other_entries = other_rules and catalogue(files, other_rules)
    asked = chosen(entries, only := _several("only", only), built_in)
    if cross_check:
        second_opinion.require_cvc5()

    def run(rules: Rules, entries: Mapping[str, Entry], folder: OutputFolder | None) -> Report:
        keep_scripts = cross_check or folder is not None
        cache = TieCache(rules, may_read=not (fresh or keep_scripts))
        runner = ClaimRunner(rules, entries, timeout, jobs, keep_scripts, cache, progress or (lambda _: None))
        runner.run(asked)
        if folder:
            exporting.export(folder, runner.obligations)
        if cross_check:
            runner.cross_check()
        results = weighed(runner.results)
        supporting = tuple(results[key] for key in entries if key in results and key not in asked)
        return Report(rules, tuple(results[key] for key in asked), supporting, clock.spent)

    report = run(rules, entries, None if export is None else OutputFolder(export, "obligations"))
    if other_rules and other_entries:
        report = replace(report, against=run(other_rules, other_entries, None), seconds=clock.spent)
        saved = _as_baseline(report.against)
    if saved:
        left_out = saved.gists if only else entries
        contrasts = saved.contrasts(Baseline.from_json(report.to_json()), left_out=left_out)
        report = replace(report, compared_with=saved.rules, contrasts=tuple(contrasts))
    return report


def _as_baseline(given: str | Path | Report | None) -> Baseline | None:
    if isinstance(given, Report):
        return Baseline.from_json(given.to_json())
    if not isinstance(given, str | Path | None):
        raise wrong_type("baseline", "str, Path, Report", given)
    return None if given is None else read_baseline(given)


def chosen(entries: Mapping[str, Entry], only: str | Iterable[str], built_in: bool) -> list[str]:
    if wanted := _several("only", only):
        return list(dict.fromkeys(named(claim_id, entries).claim.id for claim_id in wanted))
    own = [claim_id for claim_id, entry in entries.items() if not entry.built_in]
    return own if own and not built_in else list(entries)


def _several(name: str, given: str | Path | Iterable[str | Path]) -> list[str]:
    listed = [given] if isinstance(given, str | Path) or not isinstance(given, Iterable) else list(given)
    for each in listed:
        if not isinstance(each, str | Path):
            raise wrong_type(name, "str, Path", each)
    return [str(each) for each in listed]
