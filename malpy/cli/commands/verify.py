import errno
import os
import shutil
import sys
import textwrap
from pathlib import Path

from malpy.claims import Kind, Status
from malpy.claims.outcome import in_language
from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.support.errors import InputError
from malpy.support.files import describe, write_text
from malpy.support.messages import Language, message, printable
from malpy.verification.api import DEFAULT_TIMEOUT, chosen, verify
from malpy.verification.catalogue import catalogue
from malpy.verification.junit import junit
from malpy.verification.live import watching
from malpy.verification.report import Report, Result
from malpy.verification.wording import evidence, in_short

_ONE_SCREEN = 6  # claims


def configure(arguments: Arguments) -> None:
    arguments.add("--only", action="append", default=[], metavar="ID")
    arguments.add("--list", action="store_true")
    arguments.add("--claims", action="append", default=[], metavar="FILE.py")
    arguments.add("--built-in", action="store_true")
    arguments.add("--timeout", type=float, default=DEFAULT_TIMEOUT, metavar="S")
    arguments.add("--jobs", type=int, metavar="N")
    arguments.add("--junit", metavar="FILE")
    arguments.add("--export", metavar="DIR")
    arguments.add("--cross-check", action="store_true")
    arguments.add("--games", action="store_true")


def run(call: Call) -> Exit:
    args, rules = call.args, call.rules
    only = [claim_id for given in args.only for claim_id in given.split(",")]
    if args.list:
        return _list(call, only)
    if args.junit is not None:
        _require_writable(Path(args.junit))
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
        )
    for result in report.everything:
        if result.output:
            call.warn(message("verify.printed", id=result.id))
            print(in_language(result.output.rstrip(), call.lang), file=sys.stderr)
    if args.junit is not None:
        write_text(args.junit, junit(report, call.lang))
    call.emit(report.to_json(call.lang))
    _show(call, report)
    return {True: Exit.YES, False: Exit.NO, None: Exit.UNKNOWN}[report.holds]


def _require_writable(path: Path) -> None:
    """Better to hear of it now than after the run."""
    faults = {
        errno.EISDIR: path.is_dir(),
        errno.ENOENT: not path.parent.is_dir(),
        errno.EACCES: not os.access(path if path.exists() else path.parent, os.W_OK),
    }
    if code := next((code for code, found in faults.items() if found), None):
        raise InputError(message("input.cannot_write", path=str(path), cause=describe(OSError(code, ""))))


def _list(call: Call, only: list[str]) -> Exit:
    entries = catalogue(call.args.claims)
    listed = [entries[claim_id].claim for claim_id in chosen(entries, only, call.args.built_in)]
    call.emit({"rules": call.rules.to_json(), "claims": [claim.to_json(call.lang) for claim in listed]})
    for claim in listed:
        kind, method = message(f"verify.{claim.kind}"), message(f"verify.{claim.method}")
        call.say(message("verify.listed", id=claim.id, kind=kind, method=method))
        call.say(claim.sentence(call.lang), indent=2)
    return Exit.YES


def _show(call: Call, report: Report) -> None:
    width = max(len(message(f"verify.{status}").text(call.lang)) for status in Status) + 2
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
    if check := report.cross_check:
        counts = {"agreed": check.agreed, "differs": len(check.disagreed), "open": len(check.unfinished)}
        call.say(message("verify.cross_check", **counts))
        for key, names in (("verify.differs", check.disagreed), ("verify.unfinished", check.unfinished)):
            for name in names:
                call.say(message(key, name=name), indent=2)
    for status in (Status.REFUTED, Status.UNKNOWN):
        if ids := tuple(result.id for result in report.everything if result.status is status):
            call.say(message("verify.which", status=message(f"verify.{status}"), ids=ids))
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
    status, answer = message(f"verify.{result.status}").text(lang), in_short(result)
    return f"{status:{width}}{printable(result.id)}" + (f"  {answer.text(lang)}" if answer else "")


def _show_result(call: Call, result: Result, width: int) -> None:
    lang, claim, margin = call.lang, result.claim, width + 2
    seconds, answer = message("verify.seconds", n=result.seconds).text(lang), result.answer()
    call.say(f"{_headline(result, lang, width)}  {seconds}", 2)
    _wrapped(call, claim.sentence(lang) + (f" {answer.text(lang)}" if answer else ""), margin)
    method = message(f"verify.{claim.method}")
    key = "verify.basis" if claim.rules else "verify.basis_no_rules"
    basis = message(key, method=method, scope=result.scope.text(lang), rules=claim.rules)
    _wrapped(call, basis.text(lang), margin)
    in_full = bool(call.args.games or call.args.only or call.args.claims) or result.status is Status.REFUTED
    for line in evidence(result, lang, records=in_full):
        _wrapped(call, line, margin)
    if result.game and result.status is Status.REFUTED:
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
