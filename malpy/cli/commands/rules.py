import textwrap

from malpy import specification
from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.model.settings import spelled
from malpy.notation.rule_files import write_rules
from malpy.notation.wording import reading_text, why_idle
from malpy.rulings.rule import rule
from malpy.support.errors import InputError
from malpy.support.messages import message


def configure(arguments: Arguments) -> None:
    arguments.add("id", nargs="?")
    arguments.add("--all", action="store_true")


def run(call: Call) -> Exit:
    if call.args.id is not None and call.args.all:
        raise InputError(message("rules.one_or_all"))
    if call.args.id is not None:
        found = rule(call.args.id, call.rules, lang=call.lang)
        call.emit({"rules": call.rules.to_json(), "rule": found.to_json()})
        _show(call, found.id)
        _show_details(call, found.id)
    elif call.args.all:
        texts = [rule(rule_id, call.rules, lang=call.lang).to_json() for rule_id in specification.rules()]
        call.emit({"rules": call.rules.to_json(), "all": texts})
        for rule_id in specification.rules():
            _show(call, rule_id)
        call.show_rules()
    else:
        call.emit({"rules": call.rules.to_json(), "start_fields": [str(f) for f in call.rules.start_fields]})
        call.say(write_rules(call.rules, call.lang).rstrip())
    return Exit.YES


def _show(call: Call, rule_id: str) -> None:
    found = rule(rule_id, call.rules, lang=call.lang)
    call.say(f"{found.title} ({found.id})")
    call.say(textwrap.fill(found.text, 96, initial_indent="  ", subsequent_indent="  ") + "\n")


def _show_details(call: Call, rule_id: str) -> None:
    for reading in specification.readings().values():
        if reading.rule == rule_id and not why_idle(reading.id, call.rules):
            call.say(message("rules.reading", text=reading_text(reading.id, call.rules, call.lang)))
    for name, value in specification.in_use(call.rules.settings()).items():
        if specification.settings()[name].rule == rule_id:
            call.say(message("rules.setting", name=name, value=spelled(value)))
    call.show_rules()
