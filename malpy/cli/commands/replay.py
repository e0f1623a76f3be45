import os
import re
from collections.abc import Sequence

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit, typed
from malpy.cli.progress import progress
from malpy.model.record import Record
from malpy.notation.records import RECORD_LIMIT, read_records
from malpy.notation.rule_files import read_settings
from malpy.refereeing.replay import Replay, replay
from malpy.support.errors import InputError
from malpy.support.files import name_of, read_text, write_text
from malpy.support.messages import Message, excerpt, message

_LONG_RECORD = 10_000  # steps; fewer are played before a progress bar could be read


def configure(arguments: Arguments) -> None:
    arguments.add("record")
    arguments.add_output("--save", ".txt")
    arguments.add("--face-down", action="store_true")


def _refereed(call: Call, record: Record | InputError) -> Replay:
    if isinstance(record, InputError):
        raise record
    if sum(len(played.steps) for played in record.rounds) < _LONG_RECORD:
        return replay(record)
    with progress(call, message("replay.progress")) as report:
        return replay(record, progress=report)


def run(call: Call) -> Exit:
    """As with a position, what names no file may be the text itself."""
    source, rules = call.args.record, call.rules
    if call.args.face_down and call.args.save is None:
        raise InputError(message("replay.face_down_alone"))
    fixed = rules if call.args.rules is not None else read_settings(call.args.set)
    is_file = os.path.exists(source) or not re.search(r"\s|@|\.{3}|[?&](?:position|record)=", source)
    text = read_text(source, RECORD_LIMIT) if is_file else typed(source)
    try:
        records = list(read_records(text, rules, fixed))
        only = _refereed(call, records[0]) if len(records) == 1 else None
    except InputError as error:
        neither = message("notation.neither_record", given=excerpt(source), cause=error.message)
        raise error.at(name_of(source)) if is_file else InputError(neither) from None
    if only:
        _show(call, only)
    file = name_of(source) if is_file else None
    results = [only] if only else [_one_of_several(call, *each, file) for each in enumerate(records, 1)]
    if call.args.save is not None:
        _save(call, results)
    return max(Exit.BAD_INPUT if not each else Exit.YES if each.legal else Exit.NO for each in results)


def _one_of_several(
    call: Call, number: int, record: Record | InputError, file: Message | str | None
) -> Replay | None:
    call.say(message("replay.record_number", number=number))
    try:
        result = _refereed(call, record)
    except InputError as error:
        said = (error.at(file) if file else error).message
        call.warn(message("replay.unreadable", number=number, cause=said))
        call.emit({"error": said.text(call.lang)})
        return None
    _show(call, result)
    call.say()
    return result


def _save(call: Call, results: Sequence[Replay | None]) -> None:
    legal = [each for each in results if each and each.legal]
    if len(legal) < len(results):
        call.warn(message("replay.nothing_saved", path=call.args.save))
        return
    texts = (each.face_down_record if call.args.face_down else each.record for each in legal)
    write_text(call.args.save, "\n".join(texts))
    call.warn(message("replay.saved", path=call.args.save))


def _show(call: Call, result: Replay) -> None:
    for warning in result.warnings:
        call.warn(warning)
    if call.json:  # only then is a dead round's certificate worth making
        call.emit(result.to_json(call.lang))
    if result.known:
        call.show_board(result.known)
    call.say_all(result.sentences())
    for reason in result.reasons:
        call.show_reason(reason)
    call.show_rules(result.rules)
