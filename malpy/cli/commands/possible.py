from collections import Counter
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.model.rules import Rules
from malpy.notation.batches import read_batch
from malpy.reach.answer import Answer, Verdict
from malpy.reach.possible import DEFAULT_TIMEOUT, possible, read_question
from malpy.support.arguments import as_seconds, refuse_without
from malpy.support.errors import InputError
from malpy.support.files import located, name_of, opened, require_writable, write_text
from malpy.support.folders import OutputFolder
from malpy.support.messages import message

if TYPE_CHECKING:
    from malpy.reach.batch import BatchAnswer

_EXITS = {Verdict.POSSIBLE: Exit.YES, Verdict.IMPOSSIBLE: Exit.NO, Verdict.UNKNOWN: Exit.UNKNOWN}


def configure(arguments: Arguments) -> None:
    arguments.add("position", nargs="?")
    arguments.add("--where", metavar="CONDITION")
    arguments.add("--from", dest="start", metavar="POSITION")
    arguments.add("--within", type=int, metavar="N")
    arguments.add("--nearest", action="store_true")
    arguments.add("--batch", metavar="FILE")
    arguments.add("--shortest", action="store_true")
    arguments.add("--timeout", type=float, default=DEFAULT_TIMEOUT, metavar="S")
    arguments.add_output("--save", None, metavar="FILE")  # a folder, with --batch
    arguments.add("--jobs", type=int, metavar="N")


def run(call: Call) -> Exit:
    args = call.args
    if args.position is not None and args.batch is not None:
        raise InputError(message("possible.one_source"))
    if args.position is None and args.batch is None and args.where is None:
        raise InputError(message("possible.nothing_asked"))
    if args.start == "-" and "-" in (args.position, args.batch):
        raise InputError(message("possible.one_pipe"))
    if args.batch is not None:
        return _run_batch(call)
    refuse_without("--batch", jobs=args.jobs)
    if args.save is not None:
        require_writable(args.save, suffix=".txt")
    pattern = None if args.position is None else call.pattern(args.position)
    options, may_build_table = _options(call), args.shortest or args.within is not None
    with progress(call, message("possible.building")) if may_build_table else nullcontext() as report:
        answer = possible(pattern, call.rules, **options, progress=report)
    if args.save is not None:
        if answer.game:
            write_text(args.save, answer.game.record)
        call.warn(message("possible.saved" if answer.game else "possible.nothing_saved", path=args.save))
    call.emit(answer.to_json(call.lang))
    _show(call, answer)
    return _EXITS[answer.verdict]


def _options(call: Call) -> dict[str, Any]:
    """For `possible`. A slip in them shows now, before a batch begins."""
    args, start = call.args, None
    if args.start is not None:
        with located("--from"):
            start = call.pattern(args.start)
    read_question(call.rules, None, args.where, start, args.within, shortest=args.shortest)
    asked = {"where": args.where, "start": start, "within": args.within}
    return asked | {"timeout": as_seconds(args.timeout), "shortest": args.shortest, "nearest": args.nearest}


def _show(call: Call, answer: Answer) -> None:
    if answer.start:
        call.say(message("possible.the_start"))
        call.show_board(answer.start)
    if call.args.position is not None:
        if answer.start:
            call.say(message("possible.the_target"))
        call.show_board(answer.position)
    if answer.where is not None:
        call.say(message("possible.the_condition", where=" ".join(answer.where.split())))
    _show_verdict(call, answer, indent=0)
    if answer.game:
        if answer.position.open_fields:
            call.say(message("possible.completed"))
            call.show_board(answer.game.end)
        call.show_record(message("possible.the_game"), answer.game.record)
    elif answer.verdict is Verdict.UNKNOWN:
        if not answer.cause:
            call.say(message("possible.more_time"))
    else:
        call.say(message("possible.how_to_check" if answer.certificate else "possible.no_certificate"))
    call.show_rules()


def _show_verdict(call: Call, answer: Answer, indent: int) -> None:
    call.say(answer.summary(), indent)
    for reason in answer.reasons:
        call.show_reason(reason, indent + 2)
    if call.args.nearest and answer.verdict is Verdict.IMPOSSIBLE:
        call.say(answer.about_the_nearest(), indent)
    for nearby in answer.nearest:
        call.say(message("possible.nearby", position=nearby.position, change=nearby.change), indent + 2)
    if answer.lower_bound and answer.verdict is Verdict.UNKNOWN:
        call.say(message("possible.at_least", bound=answer.lower_bound), indent)
    if answer.lower_bound is not None and answer.game:
        key = "possible.is_shortest" if answer.shortest else "possible.not_shortest"
        call.say(message(key, bound=answer.lower_bound), indent)


def _run_batch(call: Call) -> Exit:
    from malpy.reach.batch import answers_to  # one position needs no process pool

    args, ask = call.args, partial(possible, **_options(call))
    folder = None if args.save is None else OutputFolder(args.save, "games")
    tally = Counter(dict.fromkeys([*Verdict, "error"], 0))
    with opened(args.batch) as stream, progress(call, message("possible.batch_label")) as report:
        total = _lines_in(args.batch, call.rules)
        lines = read_batch(stream, name_of(args.batch), call.rules, call.warn)
        with answers_to(lines, call.rules, ask, jobs=args.jobs) as answers:
            for each in answers:
                if folder:
                    _save(folder, each, is_first=not tally.total())
                _show_line(call, each)
                tally[each.answer.verdict if each.answer else "error"] += 1
                report(tally.total(), total)
    if not tally.total():
        raise InputError(message("input.empty")).at(name_of(args.batch))
    call.say(message("possible.batch_total", **tally))
    call.show_rules()
    return Exit.BAD_INPUT if tally["error"] else Exit.UNKNOWN if tally[Verdict.UNKNOWN] else Exit.YES


def _save(folder: OutputFolder, each: "BatchAnswer", *, is_first: bool) -> None:
    """The games of an earlier batch go, since they would pass for answers to this one."""
    game = each.answer and each.answer.game
    (folder.replace if is_first else folder.add)({f"line-{each.line}.txt": game.record} if game else {})


def _lines_in(source: str, rules: Rules) -> int | None:
    """For the progress bar; a pipe cannot be read twice, and a huge file is not worth it."""
    if source == "-" or not Path(source).is_file() or Path(source).stat().st_size > 8_000_000:
        return None
    with opened(source) as stream:
        return sum(line is not None for line in read_batch(stream, source, rules))


def _show_line(call: Call, each: "BatchAnswer") -> None:
    for note in each.notes:
        call.warn(message("possible.batch_note", line=each.line, note=note))
    call.emit(each.to_json(call.lang))
    if each.answer:
        call.say(message("possible.batch_line", line=each.line, position=each.answer.position))
        if each.columns:
            cells = tuple(f"{name}: {cell}" for name, cell in each.columns)
            call.say(message("possible.batch_columns", cells=cells), 2)
        _show_verdict(call, each.answer, indent=2)
    elif each.error:
        (call.warn if call.json else call.say)(each.error)
    print(end="", flush=True)  # a reader at the other end of a pipe may be waiting for this answer
