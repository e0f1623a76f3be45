import json
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import SpooledTemporaryFile

from malpy.checker.answers import TIMEOUT, Finding, findings, overall
from malpy.checker.verdicts import CheckedAnswer
from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.model.rules import Rules
from malpy.notation.rule_files import read_settings
from malpy.support.arguments import as_jobs, as_seconds
from malpy.support.files import KIB, MIB, located, name_of, opened, streamed_text
from malpy.support.messages import Message, message

_KEYS = {True: "check.valid", False: "check.invalid", None: "check.undecided"}
_EXITS = {True: Exit.YES, False: Exit.NO, None: Exit.UNKNOWN}


def configure(arguments: Arguments) -> None:
    arguments.add("file")
    arguments.add("--timeout", type=float, default=TIMEOUT, metavar="S")
    arguments.add("--jobs", type=int, metavar="N")
    arguments.add("--export", metavar="DIR")


def run(call: Call) -> Exit:
    args = call.args
    _ = call.rules  # a misspelt setting shows before the work
    timeout, jobs = as_seconds(args.timeout), as_jobs(args.jobs)
    with opened(args.file) as stream, located(name_of(args.file)):
        is_file = args.file != "-" and Path(args.file).is_file()
        total = Path(args.file).stat().st_size // KIB if is_file else None
        with progress(call, message("check.label")) as report:
            found = findings(
                streamed_text(stream), timeout, jobs, lambda done, _: report(done // KIB, total), args.export
            )
            with closing(found):
                tally = (_emit if call.json else _say)(call, (_under_our_rules(call, each) for each in found))
    return Exit.BAD_INPUT if tally["error"] else _EXITS[_result(tally)]


def _under_our_rules(call: Call, found: Finding) -> Finding:
    """An answer carries its rules. One under other rules than the call names is not what was asked for."""
    if isinstance(found, Message) or (call.args.rules is None and not call.args.set):
        return found
    wanted = (
        call.rules if call.args.rules is not None else found.rules.changed(**read_settings(call.args.set))
    )
    if wanted == found.rules:
        return found
    return message("check.rules_not_asked", line=found.line, rules=found.rules, wanted=wanted)


def _result(tally: Counter[object]) -> bool | None:
    return overall({valid for valid in _KEYS if tally[valid]}, bool(tally["error"]))


def _emit(call: Call, found: Iterator[Finding]) -> Counter[object]:
    """The JSON waits in temporary files: it is one object, and bad input must leave none of it printed."""
    tally: Counter[object] = Counter()
    with SpooledTemporaryFile(MIB, "w+") as answers, SpooledTemporaryFile(MIB, "w+") as errors:
        for each in found:
            if isinstance(each, Message):
                call.warn(each)
                errors.write(", " * bool(errors.tell()) + json.dumps(each.text(call.lang)))
            else:
                answers.write(", " * bool(answers.tell()) + json.dumps(each.to_json(call.lang)))
            tally["error" if isinstance(each, Message) else each.valid] += 1
        print(f'{{"valid": {json.dumps(_result(tally))}', end="")
        for key, items in (("answers", answers), ("errors", errors)):
            print(f', "{key}": [', end="")
            items.seek(0)
            shutil.copyfileobj(items, sys.stdout)
            print("]", end="")
        print("}")
    return tally


def _say(call: Call, found: Iterator[Finding]) -> Counter[object]:
    """A single answer is shown with its board, so the first waits to see whether another follows."""
    tally: Counter[object] = Counter()
    first: CheckedAnswer | None = None
    rule_sets: dict[Rules, None] = {}
    for each in found:
        if isinstance(each, Message):
            call.warn(each)
            tally["error"] += 1
            continue
        if rule_sets or each.claim:
            for answer in filter(None, (first, each)):
                verdict = message(_KEYS[answer.valid], why=answer.summary())
                facts = {"id": answer.claim, "line": answer.line, "position": answer.position}
                call.say(message("check.claim" if answer.claim else "check.line", verdict=verdict, **facts))
        first = None if rule_sets or each.claim else each
        rule_sets[each.rules] = None
        tally[each.valid] += 1
    if first:
        call.show_board(first.position)
        call.say(message(_KEYS[first.valid], why=first.why))
        if parts := first.parts():
            call.say(parts)
    else:
        call.say(message("check.total", valid=tally[True], invalid=tally[False], unknown=tally[None]))
    for rules in rule_sets:
        call.show_rules(rules)
    return tally
