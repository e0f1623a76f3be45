from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.files import located, name_of, read_text
from malpy.notation.records import RECORD_LIMIT, read_record
from malpy.notation.rule_files import read_settings
from malpy.rulings.replay import replay


def configure(arguments: Arguments) -> None:
    arguments.add("record")


def run(call: Call) -> Exit:
    source = call.args.record
    rules = call.rules
    fixed = rules.settings() if call.args.rules is not None else read_settings(call.args.set)
    text = read_text(source, RECORD_LIMIT)
    with located(name_of(source)):
        result = replay(read_record(text, rules, fixed))
    for warning in result.warnings:
        call.warn(warning)
    call.emit(result.to_json(call.lang))
    if result.position:
        call.show_board(result.position)
    for sentence in result.sentences():
        call.say(sentence)
    for reason in result.reasons:
        call.show_reason(reason)
    call.show_rules(result.rules)
    return Exit.YES if result.legal else Exit.NO
