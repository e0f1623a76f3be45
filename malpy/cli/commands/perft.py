from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.explore.assumptions import assumptions
from malpy.explore.perft import TIMEOUT, perft
from malpy.support.messages import message


def configure(arguments: Arguments) -> None:
    arguments.add("position")
    arguments.add("depth", type=int)
    arguments.add("--divide", action="store_true")
    arguments.add("--timeout", type=float, default=TIMEOUT, metavar="S")
    arguments.add("--jobs", type=int, metavar="N")


def run(call: Call) -> Exit:
    args, position = call.args, call.position(call.args.position)
    with progress(call, message("perft.progress")) as report:
        result = perft(
            position, call.rules, depth=args.depth, timeout=args.timeout, jobs=args.jobs, progress=report
        )
    data = result.to_json(call.lang)
    call.emit({key: value for key, value in data.items() if args.divide or key != "divide"})
    call.show_board(result.position)
    for depth, count in enumerate(result.counts, 1):
        call.say(message("perft.count", depth=depth, count=count))
    if args.divide and result.divide:
        call.say(message("perft.divide", depth=len(result.counts)))
        for move, count in result.divide:
            call.say(f"{move} {count}", indent=2)
    if not result.complete:
        call.say(message("perft.out_of_time", depth=len(result.counts) + 1, seconds=args.timeout))
    call.say_all(assumptions(call.rules))
    call.show_rules()
    return Exit.YES if result.complete else Exit.UNKNOWN
