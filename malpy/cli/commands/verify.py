import shutil
import sys
import textwrap

from malpy.claims import Kind, Method, Status
from malpy.claims.catalogue import catalogue
from malpy.claims.outcome import in_language
from malpy.claims.reporting.comparing import ClaimContrast
from malpy.claims.reporting.junit import junit
from malpy.claims.reporting.live import watching
from malpy.claims.reporting.report import Report, Result
from malpy.claims.reporting.wording import evidence, in_short, told, told_scope
from malpy.claims.verify import DEFAULT_TIMEOUT, chosen, verify
from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.model.rules import Rules
from malpy.notation.footer import rules_in_force
from malpy.support.files import require_writable, write_text
from malpy.support.messages import Language, message, printable

_ONE_SCREEN = 6  # claims


def configure(arguments: Arguments) -> None:
    arguments.add("--only", action="append", default=[], metavar="ID")
    arguments.add("--list", action="store_true")
    arguments.add("--claims", action="append", default=[], metavar="FILE")
    arguments.add("--built-in", action="store_true")
    arguments.add("--timeout", type=float, default=DEFAULT_TIMEOUT, metavar="S")
    arguments.add("--jobs", type=int, metavar="N")
    arguments.add("--junit", metavar="FILE")
    arguments.add("--export", metavar="DIR")
    arguments.add("--cross-check", action="store_true")
    arguments.add("--games", action="store_true")
    arguments.add("--fresh", action="store_true")
    arguments.add("--baseline", metavar="REPORT.json")
    arguments.add("--against", metavar="RULES")


def run(call: Call) -> Exit:
    args, rules = call.args, call.rules
    only = [claim_id for given in args.only for claim_id in given.split(",")]
    if args.list:
        return _list(call, only)
    if args.junit is not None:
        require_writable(args.junit)
    with watching(call.lang) as progress:
        report = verify(
            rules,
            only=only,
            claims=args.claims,
            built_in=args.built_in,
            timeout=args.timeout,
            jobs=args.jobs,
            export=args.export,
            cross_check=args.cross_check,
            progress=progress,
            fresh=args.fresh,
            baseline=args.baseline,
            against=args.against,
        )
    for result in report.everything:
        if result.output:
            call.warn(message("verify.printed", id=result.id))
            print(in_language(result.output.rstrip(), call.lang), file=sys.stderr)
    if args.junit is not None:
        write_text(args.junit, junit(report, call.lang))
    call.emit(report.to_json(call.lang))
    if report.against:
        _show_side_by_side(call, report, report.against)
    elif report.compared_with:
        _show_differences(call, report, report.compared_with)
    else:
        _show(call, report)
    _show_summary(call, report)
    if report.holds and report.against and report.against.holds is None:
        return Exit.UNKNOWN
    return {True: Exit.YES, False: Exit.NO, None: Exit.UNKNOWN}[report.holds]


def _list(call: Call, only: list[str]) -> Exit:
    entries = catalogue(call.args.claims, call.rules)
    listed = [entries[claim_id].claim for claim_id in chosen(entries, only, call.args.built_in)]
    call.emit({"rules": call.rules.to_json(), "claims": [claim.to_json(call.lang) for claim in listed]})
    for claim in listed:
        kind, method = message(f"verify.{claim.kind}"), message(f"verify.{claim.method}")
        call.say(message("verify.listed", id=claim.id, kind=kind, method=method))
        call.say(claim.sentence(call.lang), indent=2)
    return Exit.YES


def _status_width(lang: Language) -> int:
    return max(len(message(f"verify.{status}").text(lang)) for status in Status) + 2


def _show_differences(call: Call, report: Report, saved_under: Rules) -> None:
    """What differs from the baseline; and, in full, whatever fails the run."""
    lang, differences = call.lang, [each for each in report.contrasts if each.differs]
    if saved_under != report.rules:
        call.say(message("verify.baseline_rules", rules=saved_under))
    call.say(message("verify.differences" if differences else "verify.no_differences"))
    for each in differences:
        before, now = _both_sides(each, lang)
        call.say(f"{printable(each.id)}: {before} → {now}", 2)
    call.say()
    changed = {each.id for each in differences}
    for result in report.everything:
        if result.id in report.surprises or (
            result.id in changed and result.status in (Status.REFUTED, Status.UNKNOWN)
        ):
            _show_result(call, result, _status_width(lang))
            call.say()


def _both_sides(contrast: ClaimContrast, lang: Language) -> tuple[str, str]:
    """The other side and ours, with their scopes where nothing else tells them apart."""
    there, here = told(contrast.there, lang), told(contrast.here, lang)
    if contrast.there and contrast.here and contrast.differs and there == here:
        return f"{there} ({told_scope(contrast.there, lang)})", f"{here} ({told_scope(contrast.here, lang)})"
    return there, here


def _show_side_by_side(call: Call, report: Report, other: Report) -> None:
    rows = [("", "", "A", "B")]
    rows += [("*" * c.differs, printable(c.id), *_both_sides(c, call.lang)[::-1]) for c in report.contrasts]
    widths = [max(len(row[column]) for row in rows) for column in range(4)]
    for letter, each in zip("AB", (report, other), strict=True):
        call.say(f"{letter}: {rules_in_force(each.rules).text(call.lang)}")
    call.say()
    for row in rows:
        call.say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    call.say()
    call.say(message("verify.differing", n=sum(each.differs for each in report.contrasts)))
    call.say(message("verify.under_b", summary=other.summary()))


def _show(call: Call, report: Report) -> None:
    width = _status_width(call.lang)
    groups = {
        "verify.guarantees": [result for result in report.results if result.claim.kind is Kind.GUARANTEE],
        "verify.findings": [result for result in report.results if result.claim.kind is Kind.FINDING],
        "verify.supporting": list(report.supporting),
    }
    for title, results in groups.items():
        if results:
            call.say(message(title))
            for result in results:
                _show_result(call, result, width)
                call.say()
    if len(report.everything) > _ONE_SCREEN:
        _show_in_short(call, report, width)


def _show_summary(call: Call, report: Report) -> None:
    if check := report.cross_check:
        counts = {"agreed": check.agreed, "differs": len(check.disagreed), "open": len(check.unfinished)}
        call.say(message("verify.cross_check", **counts))
        for key, names in (("verify.differs", check.disagreed), ("verify.unfinished", check.unfinished)):
            for name in names:
                call.say(message(key, name=name), indent=2)
    for status in (Status.REFUTED, Status.UNKNOWN):
        if ids := tuple(result.id for result in report.everything if result.status is status):
            call.say(message("verify.which", status=message(f"verify.{status}"), ids=ids))
    if report.surprises:
        call.say(message("verify.which_unexpected", ids=report.surprises))
    call.say(report.summary())
    call.show_rules()


def _show_in_short(call: Call, report: Report, width: int) -> None:
    """A line a claim, at the end, where a terminal leaves it in sight."""
    call.say(message("verify.in_short"))
    for result in report.everything:
        call.say(_headline(result, call.lang, width), 2)
    call.say()


def _headline(result: Result, lang: Language, width: int) -> str:
    """A finding's answer stands beside its id, or "proved a_round_can_…" would read as a yes."""
    status, cached = message(f"verify.{result.status}").text(lang), result.cached and message("verify.cached")
    unexpected = result.is_unexpected and message("verify.unexpected")
    remarks = (said.text(lang) for said in (in_short(result), unexpected, result.caveat(), cached) if said)
    return "  ".join([f"{status:{width}}{printable(result.id)}", *remarks])


def _show_result(call: Call, result: Result, width: int) -> None:
    lang, claim, margin = call.lang, result.claim, width + 2
    seconds, answer = message("verify.seconds", n=result.seconds).text(lang), result.answer()
    call.say(_headline(result, lang, width) + ("" if result.cached else f"  {seconds}"), 2)
    _wrapped(call, claim.sentence(lang) + (f" {answer.text(lang)}" if answer else ""), margin)
    if claim.condition and claim.condition.partition(" = ")[2].strip('"') not in claim.sentence(lang):
        _wrapped(call, printable(claim.condition), margin)
    # An induction that failed has been settled by looking for a game.
    has_failed = claim.method is Method.INDUCTION and (
        result.game or result.outcome.failed_step or result.outcome.certificate
    )
    method = message(f"verify.{Method.SEARCH if has_failed else claim.method}")
    key = "verify.basis" if claim.rules else "verify.basis_no_rules"
    basis = message(key, method=method, scope=result.scope.text(lang), rules=claim.rules)
    _wrapped(call, basis.text(lang), margin)
    in_full = (
        bool(call.args.games or call.args.only or call.args.claims)
        or result.status is Status.REFUTED
        or result.is_unexpected
    )
    for line in evidence(result, lang, records=in_full):
        _wrapped(call, line, margin)
    if result.game and result.status is Status.REFUTED and not result.outcome.failed_step:
        call.say()
        call.show_board(result.game.end)


def _wrapped(call: Call, text: str, margin: int) -> None:
    """Wrapped for a terminal only, so that a search of saved output finds whole sentences."""
    room = max(40, shutil.get_terminal_size().columns - margin)
    is_prose = sys.stdout.isatty() and not text.startswith(" ")
    for line in (
        textwrap.wrap(text, room, break_on_hyphens=False, break_long_words=False) if is_prose else [text]
    ):
        call.say(line, margin)
