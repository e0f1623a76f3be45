import shutil
import sys

from malpy.claims.catalogue import catalogue, chosen
from malpy.claims.outcome import in_language
from malpy.claims.reporting.junit import junit
from malpy.claims.reporting.report import Report
from malpy.claims.reporting.text import ReportText
from malpy.claims.verify import DEFAULT_TIMEOUT, verify
from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.support.arguments import refuse_with
from malpy.support.files import tell, write_text
from malpy.support.interrupts import Interrupted
from malpy.support.messages import message

_FOR_VERIFY = ("timeout", "jobs", "export", "cross_check", "fresh", "baseline", "against")
_FOR_A_RUN = (*_FOR_VERIFY, "junit", "games", "verbose")


def configure(arguments: Arguments) -> None:
    arguments.add("--only", action="append", default=[], metavar="ID")
    arguments.add("--rule", action="append", default=[], metavar="ID")
    arguments.add("--list", action="store_true")
    arguments.add("--claims", action="append", default=[], metavar="FILE")
    arguments.add("--built-in", action="store_true")
    arguments.add("--verbose", action="store_true")
    arguments.add("--games", action="store_true")
    arguments.add("--timeout", type=float, default=DEFAULT_TIMEOUT, metavar="S")
    arguments.add("--jobs", type=int, metavar="N")
    arguments.add_output("--junit", ".xml")
    arguments.add_output("--export", None)
    arguments.add("--cross-check", action="store_true")
    arguments.add("--fresh", action="store_true")
    arguments.add("--baseline", metavar="REPORT.json")
    arguments.add("--against", metavar="RULES")


def run(call: Call) -> Exit:
    args, rules = call.args, call.rules
    only, rule = _split(args.only), _split(args.rule)
    if args.list:
        return _list(call, only, rule)
    options = call.options(*_FOR_VERIFY, "claims", "built_in")
    options.update(only=only, rule=rule)
    try:
        with progress(call, message("verify.claims_run")) as show:
            report = verify(rules, progress=lambda now: show(len(now.done), now.total), **options)
    except Interrupted as stopped:
        _show(call, stopped.partial)
        raise
    _show(call, report)
    if report.holds and report.against and not report.against.is_settled:
        return Exit.UNKNOWN
    return Exit.of(report.holds)


def _split(repeated: list[str]) -> list[str]:
    return [each for given in repeated for each in given.split(",")]


def _list(call: Call, only: list[str], rule: list[str]) -> Exit:
    given = call.options(*_FOR_A_RUN)
    refuse_with("list", **{name: value for name, value in given.items() if value is not DEFAULT_TIMEOUT})
    found = catalogue(call.args.claims, call.rules)
    ids = chosen(found, [call.rules], only=only, rule=rule, built_in=call.args.built_in)
    listed = [found[claim_id] for claim_id in ids]
    call.emit({"rules": call.rules.to_json(), "claims": [claim.to_json(call.lang) for claim in listed]})
    for claim in listed:
        kind, method = message(f"verify.{claim.kind}"), message(f"verify.{claim.method}")
        call.say(message("verify.listed", id=claim.id, kind=kind, method=method))
        call.say(claim.sentence(call.lang), indent=2)
    return Exit.YES


def _show(call: Call, report: Report) -> None:
    args = call.args
    for result in (*report.everything, *(report.against.everything if report.against else ())):
        if result.output:
            call.warn(message("verify.printed", id=result.id))
            tell(in_language(result.output.rstrip(), call.lang))
    call.emit(report.to_json(call.lang))
    # Wrapped for a terminal only, so that a search of saved output finds whole sentences.
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    by_name = bool(args.only or (args.claims and not args.built_in))
    call.say_all(ReportText(report, call.lang, args.verbose, by_name, args.games, columns).lines())
    if (args.export or args.cross_check) and not any(result.obligations for result in report.everything):
        call.warn(message("verify.no_obligations"))
    call.show_rules()
    if args.junit is not None:
        write_text(args.junit, junit(report, call.lang))
