"""Runs the claims."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from malpy.claims.catalogue import catalogue, chosen
from malpy.claims.reporting.comparing import ClaimContrast, Gist, gists_of
from malpy.claims.reporting.report import Report
from malpy.claims.reporting.saved import saved_result
from malpy.claims.running.needs import weighed
from malpy.claims.running.obligations import export_to, require_cvc5
from malpy.claims.running.runner import ClaimRunner, RunProgress
from malpy.model.rules import Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.support.arguments import as_jobs, as_seconds, as_texts, as_truth, wrong_type
from malpy.support.budget import Budget
from malpy.support.errors import InputError
from malpy.support.files import MIB, located, name_of, read_text
from malpy.support.folders import OutputFolder
from malpy.support.formats import REPORT
from malpy.support.interrupts import Interrupted
from malpy.support.messages import message

DEFAULT_TIMEOUT = 120.0
_BASELINE_LIMIT = 256 * MIB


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
    saved = None if baseline is None else _as_baseline(baseline)
    files, only, rule = as_texts("claims", claims, Path), as_texts("only", only), as_texts("rule", rule)
    sides = [rules] if against is None else [rules, load_rules(against)]
    catalogues = [catalogue(files, each, compared_with=sides) for each in sides]
    # A rule of one side's own has its finding only there, so the claims are picked from both at once.
    asked = chosen(catalogues[0] | catalogues[-1], sides, only=only, rule=rule, built_in=built_in)
    if cross_check:
        require_cvc5()
    paths = [] if export is None else [export, Path(export, "against")][: len(sides)]
    folders = [OutputFolder(path, "obligations") for path in paths]
    keep_scripts = cross_check or bool(folders)
    runners = [
        ClaimRunner(side, found, timeout, jobs, keep_scripts, cross_check, fresh)
        for side, found in zip(sides, catalogues, strict=True)
    ]
    is_interrupted = False
    try:
        for runner in runners:
            runner.run(asked, progress)
    except KeyboardInterrupt:
        if not runners[0].results:
            raise
        is_interrupted = True
    for folder, runner in zip(folders, runners, strict=False):
        export_to(folder, {claim_id: result.obligations for claim_id, result in runner.results.items()})
    report, *others = (_report(runner, asked, clock.spent) for runner in runners)
    if others:
        report, saved = replace(report, against=others[0]), _as_baseline(others[0])
    if saved:
        (their_rules, there), here = saved, gists_of(report.to_json())
        # A claim that this run was not asked for is no difference.
        gone = [] if only or rule else [key for key in there if key not in catalogues[0]]
        contrasts = tuple(ClaimContrast(key, there.get(key), here.get(key)) for key in (*here, *gone))
        report = replace(report, compared_with=their_rules, contrasts=contrasts)
    if is_interrupted:
        raise Interrupted(report)
    return report


def _report(runner: ClaimRunner, asked: list[str], seconds: float) -> Report:
    results = weighed(runner.results)
    return Report(
        runner.rules,
        tuple(results[key] for key in asked if key in results),
        tuple(results[key] for key in runner.claims if key in results and key not in asked),
        seconds,
        unfinished=tuple(key for key in asked if key in runner.claims and key not in results),
    )


def _as_baseline(given: str | Path | Report) -> tuple[Rules, dict[str, Gist]]:
    if isinstance(given, Report):
        return given.rules, gists_of(given.to_json())
    if not isinstance(given, str | Path):
        raise wrong_type("baseline", "str, Path, Report", given)
    text = read_text(given, _BASELINE_LIMIT)
    with located(name_of(given)), saved_result(text, REPORT) as (data, rules):
        return rules, gists_of(data)
