import json
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from tempfile import SpooledTemporaryFile

from malpy.checker.answers import TIMEOUT, Finding, findings, overall
from malpy.checker.verdicts import CheckedAnswer
from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.notation.rule_files import read_settings
from malpy.support.arguments import as_jobs, as_seconds
from malpy.support.files import KIB, MIB, located, name_of, opened
from malpy.support.messages import Message, message

_KEYS = {True: "check.valid", False: "check.invalid", None: "check.undecided"}


def configure(arguments: Arguments) -> None:
    arguments.add("file")
    arguments.add("--timeout", type=float, default=TIMEOUT, metavar="S")
    arguments.add("--jobs", type=int, metavar="N")
    arguments.add_output("--export", None)


def run(call: Call) -> Exit:
    args, tally = call.args, _Tally(call)
    _ = call.rules  # a misspelt setting shows before the work
    timeout, jobs = as_seconds(args.timeout), as_jobs(args.jobs)
    with opened(args.file) as stream, located(name_of(args.file)):
        is_file = args.file != "-" and Path(args.file).is_file()
        total = Path(args.file).stat().st_size // KIB if is_file else None
        with progress(call, message("check.label")) as report:
            found = findings(stream, timeout, jobs, lambda done, _: report(done // KIB, total), args.export)
            with closing(found):
                (_emit if call.json else _say)(call, tally.answers(found), tally)
    return Exit.BAD_INPUT if tally.errors else Exit.of(tally.valid)


class _Tally:
    def __init__(self, call: Call) -> None:
        self.call, self.errors, self.counts = call, list[Message](), Counter[bool | None]()

    @property
    def valid(self) -> bool | None:
        return overall(self.counts, bool(self.errors))

    def answers(self, found: Iterator[Finding]) -> Iterator[CheckedAnswer]:
        """They are counted as they pass, and the errors between them are shown."""
        for each in map(self._under_our_rules, found):
            if isinstance(each, Message):
                self.call.warn(each)
                self.errors.append(each)
            else:
                self.counts[each.valid] += 1
                yield each

    def _under_our_rules(self, found: Finding) -> Finding:
        """An answer carries its rules. One under others than the call names is not what was asked for."""
        args = self.call.args
        if isinstance(found, Message) or (args.rules is None and not args.set):
            return found
        wanted = found.rules.changed(**read_settings(args.set)) if args.rules is None else self.call.rules
        if wanted == found.rules:
            return found
        return message("check.rules_not_asked", line=found.line, rules=found.rules, wanted=wanted)


def _emit(call: Call, answers: Iterator[CheckedAnswer], tally: _Tally) -> None:
    """The JSON waits in a temporary file: it is one object, and bad input must leave none of it printed."""
    with SpooledTemporaryFile(MIB, "w+") as waiting:
        for number, answer in enumerate(answers):
            waiting.write(", " * bool(number) + json.dumps(answer.to_json(call.lang)))
        waiting.seek(0)
        print(f'{{"valid": {json.dumps(tally.valid)}, "answers": [', end="")
        shutil.copyfileobj(waiting, sys.stdout)
        print(f'], "errors": {json.dumps([error.text(call.lang) for error in tally.errors])}}}')


def _say(call: Call, answers: Iterator[CheckedAnswer], tally: _Tally) -> None:
    """A single answer is shown with its board, so the first waits to see whether another follows."""
    first = list(islice(answers, 2))
    rule_sets = dict.fromkeys(answer.rules for answer in first)
    if len(first) == 1 and not first[0].claim:
        call.show_board(first[0].position)
        call.say(message(_KEYS[first[0].valid], why=first[0].why))
        if parts := first[0].parts():
            call.say(parts)
    else:
        for answer in chain(first, answers):
            verdict = message(_KEYS[answer.valid], why=answer.summary())
            facts = {"id": answer.claim, "line": answer.line, "position": answer.position}
            call.say(message("check.claim" if answer.claim else "check.line", verdict=verdict, **facts))
            rule_sets[answer.rules] = None
        counts = tally.counts
        call.say(message("check.total", valid=counts[True], invalid=counts[False], unknown=counts[None]))
    for rules in rule_sets:
        call.show_rules(rules)
