"""Runs the claims."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from malpy.claims.catalogue import CatalogueEntry, catalogue, chosen
from malpy.claims.reporting.comparing import Baseline, read_baseline
from malpy.claims.reporting.report import Report
from malpy.claims.running import export as exporting
from malpy.claims.running import second_opinion
from malpy.claims.running.needs import weighed
from malpy.claims.running.runner import ClaimRunner, RunProgress
from malpy.model.rules import Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.support.arguments import as_jobs, as_seconds, as_truth, wrong_type
from malpy.support.budget import Budget
from malpy.support.errors import InputError
from malpy.support.folders import OutputFolder
from malpy.support.interrupts import Interrupted
from malpy.support.messages import message

DEFAULT_TIMEOUT = 120.0


def verify(
    rules: RulesLike = "standard",
    *,
    only: str | Iterable[str] = (),
    rule: str | Iterable[str] = (),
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
    """Run the built-in claims; or those in the files `claims`, and with `built_in` both.

    `only` picks claims by id or by a pattern such as `grey*`, and `rule` those about the game that bear on
    a rule. `timeout` is for each claim. `export` is a folder for the obligations as SMT-LIB, and
    `cross_check` has cvc5 solve them again. `fresh` repeats the checks of our engines that an earlier run has
    made. The results are compared with those of a `baseline` report, or of a second run `against` other
    rules.

    Ctrl-C raises `Interrupted`, with the report of the claims that were finished.
    """
    clock, rules, timeout, jobs = Budget(), load_rules(rules), as_seconds(timeout), as_jobs(jobs)
    if baseline is not None and against is not None:
        raise InputError(message("verify.baseline_or_against"))
    fresh = as_truth("fresh", fresh)
    saved, files = _as_baseline(baseline), _several("claims", claims)
    only, rule = _several("only", only), _several("rule", rule)
    sides = [rules] if against is None else [rules, load_rules(against)]
    catalogues = [catalogue(files, each, compared_with=sides) for each in sides]
    # A rule of one side's own has its finding only there, so the claims are picked from both at once.
    everything = {key: entry for entries in catalogues for key, entry in entries.items()}
    asked = chosen(everything, sides, only=only, rule=rule, built_in=built_in)
    if cross_check:
        second_opinion.require_cvc5()
    paths = [] if export is None else [export, Path(export, "against")][: len(sides)]
    folders = [*(OutputFolder(path, "obligations") for path in paths), None, None]

    reports: list[Report] = []
    is_interrupted = False
    for side, entries, folder in zip(sides, catalogues, folders, strict=False):
        runner = ClaimRunner(side, entries, timeout, jobs, cross_check or bool(folder), progress, fresh)
        wanted = [claim_id for claim_id in asked if claim_id in entries]
        try:
            if not is_interrupted:
                runner.run(wanted, cross_check=cross_check)
        except KeyboardInterrupt:
            if not (runner.results or reports):
                raise
            is_interrupted = True
        if folder:
            exporting.export(folder, runner.obligations)
        reports.append(_report(side, entries, wanted, runner, clock))
    report = replace(reports[0], seconds=clock.spent)
    if against is not None:
        report, saved = replace(report, against=reports[1]), _as_baseline(reports[1])
    if saved:
        left_out = saved.gists if only or rule else catalogues[0]
        contrasts = saved.contrasts(Baseline.from_json(report.to_json()), left_out=left_out)
        report = replace(report, compared_with=saved.rules, contrasts=tuple(contrasts))
    if is_interrupted:
        raise Interrupted(report)
    return report


def _report(
    rules: Rules, entries: Mapping[str, CatalogueEntry], asked: list[str], runner: ClaimRunner, clock: Budget
) -> Report:
    results = weighed(runner.results)
    return Report(
        rules,
        tuple(results[key] for key in asked if key in results),
        tuple(results[key] for key in entries if key in results and key not in asked),
        clock.spent,
        unfinished=tuple(key for key in asked if key not in results),
    )


def _as_baseline(given: str | Path | Report | None) -> Baseline | None:
    if isinstance(given, Report):
        return Baseline.from_json(given.to_json())
    if not isinstance(given, str | Path | None):
        raise wrong_type("baseline", "str, Path, Report", given)
    return None if given is None else read_baseline(given)


def _several(name: str, given: str | Path | Iterable[str | Path]) -> list[str]:
    listed = [given] if isinstance(given, str | Path) or not isinstance(given, Iterable) else list(given)
    for each in listed:
        if not isinstance(each, str | Path):
            raise wrong_type(name, "str, Path", each)
    return [str(each) for each in listed]
