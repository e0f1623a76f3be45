from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.explore.census.exact import Census, census
from malpy.support.errors import InputError
from malpy.support.messages import fill, message

_FOR_SAMPLING = ("seed", "jobs", "scheduler")


def configure(arguments: Arguments) -> None:
    arguments.add("--monkeys", type=int, metavar="N")
    arguments.add("--timeout", type=float, metavar="S")
    arguments.add("--sample", type=int, metavar="N")
    arguments.add("--seed", type=int, metavar="N")
    arguments.add("--jobs", type=int, metavar="N")
    arguments.add("--scheduler", metavar="ADDRESS")


def run(call: Call) -> Exit:
    args = call.args
    if args.sample is not None:
        return _estimate(call)
    for name in ("seed", "scheduler"):
        if getattr(args, name) is not None:
            raise InputError(message("census.needs_sample", name=f"--{name}"))
    with progress(call, message("census.progress")) as report:
        result = census(call.rules, monkeys=args.monkeys, timeout=args.timeout, progress=report)
    call.emit(result.to_json(call.lang))
    for sentence in result.sentences():
        call.say(sentence)
    _show_table(call, result)
    if result.obstacle and call.json:
        call.warn(result.obstacle)
    if result.obstacle and args.monkeys is None:
        (call.warn if call.json else call.say)(message("census.try_sampling"))
    call.show_rules()
    return Exit.YES if result.complete else Exit.UNKNOWN


def _show_table(call: Call, result: Census) -> None:
    if result.possible is None or result.stalemates is None:
        return
    rows = [
        [message(f"census.column_{name}").text(call.lang) for name in ("greys", "possible", "stalemates")]
    ]
    for greys, counts in enumerate(zip(result.possible, result.stalemates, strict=True)):
        rows.append([fill("{n:,}", {"n": number}, call.lang) for number in (greys, *counts)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    call.say()
    for row in rows:
        call.say("   ".join(map(str.rjust, row, widths)), indent=2)
    call.say()


def _estimate(call: Call) -> Exit:
    from malpy.explore.census.sampling import sample_census

    args = call.args
    if args.monkeys is not None:
        raise InputError(message("cli.not_together", name="--monkeys", other="--sample"))
    options = {name: getattr(args, name) for name in (*_FOR_SAMPLING, "timeout")}
    given = {name: value for name, value in options.items() if value is not None}
    with progress(call, message("census.sampling")) as report:
        result = sample_census(call.rules, args.sample, progress=report, **given)
    call.emit(result.to_json())
    for sentence in result.sentences():
        call.say(sentence)
    call.show_rules()
    return Exit.YES if result.decided else Exit.UNKNOWN
