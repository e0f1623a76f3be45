import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.model.settings import spelled
from malpy.notation.rule_writing import write_rules
from malpy.notation.wording import reading_text, rule_ids, rule_named
from malpy.support.errors import InputError
from malpy.support.messages import Message, message

if TYPE_CHECKING:
    from malpy.publish.trace import RuleText

_WIDTH = 96
_LABEL_WIDTH = 15


def configure(arguments: Arguments) -> None:
    arguments.add("id", nargs="?")
    arguments.add("--all", action="store_true")
    arguments.add("--report", metavar="FILE")


def run(call: Call) -> Exit:
    args = call.args
    if args.id is not None and args.all:
        raise InputError(message("rules.one_or_all"))
    if args.id is not None or args.all:
        _trace(call)
        return Exit.YES
    if args.report is not None:
        raise InputError(message("rules.report_needs_a_rule"))
    call.emit({"rules": call.rules.to_json(), "start_fields": [str(f) for f in call.rules.start_fields]})
    call.say(write_rules(call.rules, call.lang).rstrip())
    return Exit.YES


def _trace(call: Call) -> None:
    from malpy.publish.trace import saved_runs, traced  # it loads the claims, which takes a moment

    args, rules = call.args, call.rules
    ids = rule_ids(rules) if args.all else [rule_named(args.id, rules)]
    runs = saved_runs(args.report, rules)
    found = [traced(rule_id, rules, call.lang, runs) for rule_id in ids]
    listed = [rule.to_json() for rule in found]
    call.emit({"rules": rules.to_json(), **({"all": listed} if args.all else {"rule": listed[0]})})
    for rule in found:
        call.say(f"{rule.title} ({rule.id})")
        call.say(textwrap.fill(rule.text, _WIDTH, initial_indent="  ", subsequent_indent="  ") + "\n")
        for label, entries in _rows(call, rule):
            _show_row(call, message(f"rules.{label}").text(call.lang), entries)
        call.say()
    if args.report is None:
        call.say(message("rules.no_statuses"))
    call.show_rules()


def _rows(call: Call, rule: "RuleText") -> Iterator[tuple[str, Sequence[Message | str]]]:
    rules, lang = call.rules, call.lang
    yield "source", [rule.source or message("rules.no_source")]
    yield "clauses", rule.clauses
    yield "settings", [f"{name}={spelled(rules.settings()[name])}" for name in rule.settings]
    yield "readings", [f"{name}: {reading_text(name, rules, lang)}" for name in rule.readings]
    yield "examples", [rule.tally_of_examples()]
    if call.args.report is None:
        yield "claims", [", ".join(rule.claims)] if rule.claims else []
    else:
        yield "claims", [f"{name}: {rule.status_in_words(name).text(lang)}" for name in rule.claims]


def _show_row(call: Call, label: str, entries: Sequence[Message | str]) -> None:
    texts = (entry if isinstance(entry, str) else entry.text(call.lang) for entry in entries)
    room = _WIDTH - _LABEL_WIDTH - 2
    wrapped = (textwrap.wrap(text, room, break_long_words=False, break_on_hyphens=False) for text in texts)
    for number, line in enumerate(line for lines in wrapped for line in lines):
        call.say(f"{'' if number else label:{_LABEL_WIDTH}}{line}", indent=2)
