import os
import re

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit, typed
from malpy.cli.progress import progress
from malpy.notation.records import RECORD_LIMIT, read_record
from malpy.notation.rule_files import read_settings
from malpy.records.record import Record
from malpy.rulings.replay import Replay, replay
from malpy.support.errors import InputError
from malpy.support.files import located, name_of, read_text
from malpy.support.messages import excerpt, message

_LONG_RECORD = 10_000  # steps; fewer are played before a progress bar could be read


def configure(arguments: Arguments) -> None:
    arguments.add("record")


def _refereed(call: Call, record: Record) -> Replay:
    if sum(len(played.steps) for played in record.rounds) < _LONG_RECORD:
        return replay(record)
    with progress(call, message("replay.progress")) as report:
        return replay(record, progress=report)


def _replayed(call: Call, source: str) -> Replay:
    """As with a position, what names no file may be the text itself."""
    rules = call.rules
    fixed = rules.settings() if call.args.rules is not None else read_settings(call.args.set)
    if os.path.exists(source) or not re.search(r"\s|@|\.{3}", source):
        text = read_text(source, RECORD_LIMIT)
        with located(name_of(source)):
            return _refereed(call, read_record(text, rules, fixed))
    try:
        return _refereed(call, read_record(typed(source), rules, fixed))
    except InputError as error:
        raise InputError(
            message("notation.neither_record", given=excerpt(source), cause=error.message)
        ) from None


def run(call: Call) -> Exit:
    result = _replayed(call, call.args.record)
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
