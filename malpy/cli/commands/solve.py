from itertools import groupby

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.move_lists import show_moves
from malpy.cli.progress import progress
from malpy.explore.best_play.solve import TIMEOUT, solve
from malpy.support.messages import message


def configure(arguments: Arguments) -> None:
    arguments.add("position")
    arguments.add("--depth", type=int, required=True, metavar="N")
    arguments.add("--timeout", type=float, default=TIMEOUT, metavar="S")


def run(call: Call) -> Exit:
    position = call.position(call.args.position)
    with progress(call, message("solve.searching")) as report:
        # Each depth costs many times the last, so a total would promise too early an end.
        result = solve(
            position,
            call.rules,
            depth=call.args.depth,
            timeout=call.args.timeout,
            progress=lambda done, _: report(done, None),
        )
    call.emit(result.to_json(call.lang))
    call.show_board(result.position)
    call.say(result.summary())
    for within, wins in groupby(result.wins, key=lambda win: win[1]):
        call.say(message("solve.within", count=within))
        show_moves(call, [move for move, _ in wins])
    if result.main_line:
        call.say(message("solve.main_line"))
        show_moves(call, result.main_line)
    call.show_rules()
    if not result.complete:
        return Exit.UNKNOWN
    return Exit.YES if result.wins else Exit.NO
