import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit, typed
from malpy.cli.progress import progress
from malpy.notation.records import RECORD_LIMIT, read_records
from malpy.notation.rule_files import read_settings
from malpy.records.record import Record
from malpy.rulings.replay import Replay, replay
from malpy.support.errors import InputError
from malpy.support.files import name_of, read_text
from malpy.support.messages import excerpt, message

_LONG_RECORD = 10_000  # steps; fewer are played before a progress bar could be read


def configure(arguments: Arguments) -> None:
    arguments.add("record")


def _refereed(call: Call, record: Record) -> Replay:
    if sum(len(played.steps) for played in record.rounds) < _LONG_RECORD:
        return replay(record)
    with progress(call, message("replay.progress")) as report:
        return replay(record, progress=report)


@contextmanager
def _blaming(source: str, is_file: bool) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if is_file:
            raise error.at(name_of(source)) from None
        said = message("notation.neither_record", given=excerpt(source), cause=error.message)
        raise InputError(said) from None


def _result(call: Call, record: Record | InputError) -> Replay:
    if isinstance(record, InputError):
        raise record
    return _refereed(call, record)


def run(call: Call) -> Exit:
    """As with a position, what names no file may be the text itself."""
    source, rules = call.args.record, call.rules
    fixed = rules.settings() if call.args.rules is not None else read_settings(call.args.set)
    is_file = os.path.exists(source) or not re.search(r"\s|@|\.{3}|[?&](?:position|record)=", source)
    text = read_text(source, RECORD_LIMIT) if is_file else typed(source)
    with _blaming(source, is_file):
        records = list(read_records(text, rules, fixed))
        only = _result(call, records[0]) if len(records) == 1 else None
    if only:
        return _show(call, only)
    codes = []
    for number, record in enumerate(records, 1):
        call.say(message("replay.record_number", number=number))
        try:
            codes.append(_show(call, _result(call, record)))
        except InputError as error:
            said = error.at(name_of(source)).message if is_file else error.message
            call.warn(message("replay.unreadable", number=number, cause=said))
            call.emit({"error": said.text(call.lang)})
            codes.append(Exit.BAD_INPUT)
        call.say()
    return max(codes)


def _show(call: Call, result: Replay) -> Exit:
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
