from collections import Counter

from malpy.checker.answers import ANSWERS_LIMIT, check
from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.support.files import located, name_of, read_text
from malpy.support.messages import message

_KEYS = {True: "check.valid", False: "check.invalid", None: "check.undecided"}
_EXITS = {True: Exit.YES, False: Exit.NO, None: Exit.UNKNOWN}


def configure(arguments: Arguments) -> None:
    arguments.add("file")


def run(call: Call) -> Exit:
    if call.args.rules is not None or call.args.set:
        _ = call.rules  # a misspelt setting is an error here too
        call.warn(message("check.own_rules"))
    text = read_text(call.args.file, ANSWERS_LIMIT)
    with located(name_of(call.args.file)):
        result = check(text)
    for error in result.errors:
        call.warn(error)
    call.emit(result.to_json(call.lang))
    for answer in result.answers:
        verdict = message(_KEYS[answer.valid], why=answer.why)
        if len(result.answers) == 1:
            call.show_board(answer.position)
            call.say(verdict)
        else:
            call.say(message("check.line", line=answer.line, position=answer.position, verdict=verdict))
    if len(result.answers) > 1:
        tally = Counter(answer.valid for answer in result.answers)
        call.say(message("check.total", valid=tally[True], invalid=tally[False], unknown=tally[None]))
    for rules in dict.fromkeys(answer.rules for answer in result.answers):
        call.show_rules(rules)
    return Exit.BAD_INPUT if result.errors else _EXITS[result.valid]
