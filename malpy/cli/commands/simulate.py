from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.explore.simulation import figures
from malpy.explore.simulation.simulate import (
    DEFAULT_BOT,
    DEFAULT_MAX_MOVES,
    DEFAULT_ROUNDS,
    Simulation,
    simulate,
)
from malpy.notation.footer import rules_in_force
from malpy.support.files import require_writable, write_text
from malpy.support.interrupts import Interrupted
from malpy.support.messages import message


def configure(arguments: Arguments) -> None:
    arguments.add("--rounds", type=int, default=DEFAULT_ROUNDS, metavar="N")
    arguments.add("--players", type=int, metavar="N")
    arguments.add("--bots", default=DEFAULT_BOT, metavar="NAME[,NAME…]")
    arguments.add("--against", metavar="RULES")
    arguments.add("--chart", metavar="FILE.svg")
    arguments.add("--seed", type=int, default=0, metavar="N")
    arguments.add("--max-moves", type=int, default=DEFAULT_MAX_MOVES, metavar="N")
    arguments.add("--jobs", type=int, metavar="N")
    arguments.add("--scheduler", metavar="ADDRESS")


def run(call: Call) -> Exit:
    args = call.args
    if args.chart is not None:
        require_writable(args.chart, suffix=".svg")
    try:
        result = _simulated(call)
    except Interrupted as stopped:
        _show(call, stopped.partial)
        raise
    _show(call, result)
    return Exit.YES


def _simulated(call: Call) -> Simulation:
    names = ("against", "rounds", "players", "bots", "seed", "max_moves", "jobs", "scheduler")
    with progress(call, message("simulate.progress")) as report:
        return simulate(call.rules, progress=report, **{name: getattr(call.args, name) for name in names})


def _show(call: Call, result: Simulation) -> None:
    call.emit(result.to_json())
    call.say(figures.setting_line(result))
    call.say()
    for line in figures.table(result, call.lang):
        call.say(line, indent=2)
    call.say()
    for note in figures.notes(result):
        call.say(note)
    if result.against and all(side.rules.is_assumed for side in result.sides):
        call.say(message("simulate.both_rules", first=result.rules, second=result.against.rules))
    elif result.against:
        for letter, side in zip("AB", result.sides, strict=True):
            call.say(message("simulate.one_side", side=letter, rules=rules_in_force(side.rules)))
    else:
        call.show_rules()
    if call.args.chart is not None:
        write_text(call.args.chart, result.chart(call.lang))
        call.warn(message("simulate.chart_written", path=call.args.chart))
