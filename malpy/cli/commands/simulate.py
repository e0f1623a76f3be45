import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Any

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.explore.simulation import figures
from malpy.explore.simulation.ladder import Ladder
from malpy.explore.simulation.playing import BotError
from malpy.explore.simulation.simulate import DEFAULT_MAX_MOVES, player_counts, simulate
from malpy.explore.simulation.simulation import Simulation, chart_of_counts, heading_of_counts
from malpy.model.rules import rules_in_force
from malpy.support.errors import InputError
from malpy.support.files import tell, write_text
from malpy.support.interrupts import Interrupted
from malpy.support.messages import message

_OPTIONS = (
    "against",
    "rounds",
    "players",
    "bots",
    "ladder",
    "seed",
    "max_moves",
    "save",
    "jobs",
    "scheduler",
)


def configure(arguments: Arguments) -> None:
    arguments.add("--rounds", type=int, metavar="N")
    arguments.add("--players", metavar="N|N-M")
    arguments.add("--bots", metavar="BOT[,BOT…]")
    arguments.add("--ladder", action="store_true")
    arguments.add("--against", metavar="RULES")
    arguments.add_output("--chart", ".svg", metavar="FILE.svg")
    arguments.add_output("--save", None)
    arguments.add("--seed", type=int, default=0, metavar="N")
    arguments.add("--max-moves", type=int, default=DEFAULT_MAX_MOVES, metavar="N")
    arguments.add("--jobs", type=int, metavar="N")
    arguments.add("--scheduler", metavar="ADDRESS")


def run(call: Call) -> Exit:
    args = call.args
    has_two_sides = args.ladder or args.against is not None
    if args.chart is not None and has_two_sides and len(player_counts(args.players)[0]) > 1:
        raise InputError(message("simulate.chart_too_full", other="--ladder" if args.ladder else "--against"))
    try:
        # What a user's bot prints must not get among the results.
        with progress(call, message("simulate.progress")) as report, redirect_stdout(sys.stderr):
            result = simulate(call.rules, progress=report, **call.options(*_OPTIONS))
    except Interrupted as stopped:
        _show(call, stopped.partial)
        raise
    except BotError as error:
        call.warn(message("simulate.record_so_far"))
        tell(error.record)
        raise
    _show(call, result)
    return Exit.YES


def _show(call: Call, result: Any) -> None:
    results = result if isinstance(result, tuple) else (result,)
    for each in results:
        call.emit(each.to_json(call.lang) if isinstance(each, Ladder) else each.to_json())
    if isinstance(results[0], Ladder):
        for ladder in results:
            _show_ladder(call, ladder)
    else:
        _show_simulations(call, results)
    if call.args.save is not None:
        call.warn(message("simulate.saved", path=call.args.save))
    if call.args.chart is not None:
        chart = chart_of_counts(results, call.lang) if len(results) > 1 else results[0].chart(call.lang)
        write_text(call.args.chart, chart)
        call.warn(message("simulate.chart_written", path=call.args.chart))


def _show_simulations(call: Call, results: Sequence[Simulation]) -> None:
    first, in_rows = results[0], len(results) > 1
    call.say(heading_of_counts(results) if in_rows else first.heading())
    call.say()
    table = figures.table_of_counts(results, call.lang) if in_rows else figures.table(first, call.lang)
    call.say_all(table, indent=2)
    call.say()
    call.say_all(figures.notes(results, in_rows=in_rows))
    if first.against and all(side.rules.is_assumed for side in first.sides):
        call.say(message("simulate.both_rules", first=first.rules, second=first.against.rules))
    elif first.against:
        for letter, side in zip("AB", first.sides, strict=True):
            call.say(message("simulate.one_side", side=letter, rules=rules_in_force(side.rules)))
    else:
        call.show_rules()


def _show_ladder(call: Call, ladder: Ladder) -> None:
    for rung in ladder.rungs:
        call.say(rung.simulation.heading())
        call.say_all(figures.table(rung.simulation, call.lang), indent=2)
        if duel := rung.duel():
            call.say(duel, indent=2)
        call.say()
    call.say_all(figures.notes([rung.simulation for rung in ladder.rungs]))
    call.show_rules()
    call.say()
    call.say_all(ladder.findings())
