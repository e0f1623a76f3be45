from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.explore.census.exact import Census, census
from malpy.model.rules import Rules, rules_in_force
from malpy.support.arguments import refuse_with, refuse_without
from malpy.support.interrupts import Interrupted
from malpy.support.messages import Message, fill, message

if TYPE_CHECKING:
    from malpy.explore.census.sampling import SampledCensus

_FOR_SAMPLING = ("seed", "jobs", "scheduler")
_LETTERS = "AB"


def configure(arguments: Arguments) -> None:
    arguments.add("--monkeys", type=int, metavar="N")
    arguments.add("--against", metavar="RULES")
    arguments.add("--timeout", type=float, metavar="S")
    arguments.add("--sample", type=int, metavar="N")
    arguments.add("--seed", type=int, metavar="N")
    arguments.add("--jobs", type=int, metavar="N")
    arguments.add("--scheduler", metavar="ADDRESS")


def run(call: Call) -> Exit:
    args = call.args
    if args.sample is not None:
        return _estimate(call)
    refuse_without("sample", **call.options(*_FOR_SAMPLING))
    with progress(call, message("census.progress")) as report:
        result = census(
            call.rules, monkeys=args.monkeys, against=args.against, timeout=args.timeout, progress=report
        )
    results = [result, result.against] if result.against else [result]
    call.emit(result.to_json(call.lang))
    _show_sentences(call, [(each.rules, each.sentences()) for each in results])
    _show_table(call, results)
    obstacles = [each.obstacle for each in results if each.obstacle]
    for obstacle in obstacles if call.json else ():
        call.warn(obstacle)
    if obstacles and args.monkeys is None:
        (call.warn if call.json else call.say)(message("census.try_sampling"))
    if not result.against:
        call.show_rules()
    return Exit.UNKNOWN if obstacles else Exit.YES


def _show_sentences(call: Call, parts: Sequence[tuple[Rules, Iterable[Message]]]) -> None:
    compared = len(parts) > 1
    for letter, (rules, sentences) in zip(_LETTERS, parts, strict=False):
        if compared:
            call.say(message("census.under_rules", letter=letter))
        call.say_all((rules_in_force(rules), *sentences) if compared else sentences, indent=2 * compared)


def _show_table(call: Call, results: Sequence[Census]) -> None:
    columns: dict[str, Sequence[int]] = {}
    for name in ("possible", "stalemates"):
        heading = message(f"census.column_{name}").text(call.lang)
        for letter, result in zip(_LETTERS, results, strict=False):
            if counts := getattr(result, name):
                columns[f"{heading} {letter}" if len(results) > 1 else heading] = counts
    if not columns:
        return
    rows = [[message("census.column_greys").text(call.lang), *columns]]
    for greys in range(max(map(len, columns.values()))):
        numbers = [counts[greys] if greys < len(counts) else 0 for counts in columns.values()]
        rows.append([fill("{n:,}", {"n": number}, call.lang) for number in (greys, *numbers)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    call.say()
    for row in rows:
        call.say("   ".join(map(str.rjust, row, widths)), indent=2)
    call.say()


def _estimate(call: Call) -> Exit:
    from malpy.explore.census.sampling import sample_census

    args = call.args
    refuse_with("sample", monkeys=args.monkeys)
    options = call.options(*_FOR_SAMPLING, "timeout", "against")
    given = {name: value for name, value in options.items() if value is not None}
    try:
        with progress(call, message("census.sampling")) as report:
            result = sample_census(call.rules, args.sample, progress=report, **given)
    except Interrupted as stopped:
        _show_estimate(call, stopped.partial)
        raise
    _show_estimate(call, result)
    return Exit.YES if result.decided and (result.against or result).decided else Exit.UNKNOWN


def _show_estimate(call: Call, result: "SampledCensus") -> None:
    results = [result, result.against] if result.against else [result]
    call.emit(result.to_json())
    _show_sentences(call, [(each.rules, each.sentences()) for each in results])
    if not result.against:
        call.show_rules()
