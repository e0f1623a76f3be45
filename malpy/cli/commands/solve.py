from itertools import groupby

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.explore.assumptions import assumptions
from malpy.explore.best_play.solution import SetUpValues, Solution, Value
from malpy.explore.best_play.solve import TIMEOUT, solve
from malpy.support.messages import message


def configure(arguments: Arguments) -> None:
    arguments.add("position", nargs="?")
    arguments.add("--depth", type=int, metavar="N")
    arguments.add("--timeout", type=float, default=TIMEOUT, metavar="S")


def run(call: Call) -> Exit:
    args = call.args
    position = None if args.position is None else call.position(args.position)
    with progress(call, message("solve.analysing" if args.depth is None else "solve.searching")) as report:
        # Each depth costs many times the last, so a total would promise too early an end.
        options = {
            "depth": args.depth,
            "timeout": args.timeout,
            "progress": lambda done, _: report(done, None),
        }
        result: Solution | SetUpValues = solve(position, call.rules, **options)
    call.emit(result.to_json(call.lang))
    code = _show_set_ups(call, result) if isinstance(result, SetUpValues) else _show_solution(call, result)
    call.show_rules()
    return code


def _show_solution(call: Call, result: Solution) -> Exit:
    call.show_board(result.position)
    call.say(result.summary())
    for within, wins in groupby(result.wins, key=lambda win: win[1]):
        call.say(message("solve.within", count=within))
        call.show_moves([move for move, _ in wins])
    if result.best_moves and not result.wins:
        call.say(message(f"solve.best_in_{result.value}"))
        call.show_moves(result.best_moves)
    if result.main_line:
        call.say(message("solve.main_line"))
        call.show_moves(result.main_line)
    if result.main_line and result.depth:
        _show_duals(call, result)
    call.say_all(assumptions(result.rules))
    if result.value:
        return Exit.YES if result.value is Value.WIN else Exit.NO
    if not result.complete:
        return Exit.UNKNOWN
    return Exit.YES if result.wins else Exit.NO


def _show_duals(call: Call, result: Solution) -> None:
    duals = [(number, moves) for number, moves in result.duals or () if moves]
    for number, moves in duals:
        call.say(message("solve.dual", number=number))
        call.show_moves(moves)
    if duals or len(result.wins) > 1:
        call.say(message("solve.other_solutions"))
    else:
        call.say(message("solve.duals_unknown" if result.duals is None else "solve.only_solution"))


def _show_set_ups(call: Call, result: SetUpValues) -> Exit:
    for position, value, in_moves in result.set_ups:
        if value:
            call.say(message(f"solve.set_up_{value}", board=position.board, moves=in_moves), indent=2)
    call.say(result.summary())
    if result.set_ups and not result.complete:
        call.say(message("solve.set_ups_unknown"))
    return Exit.YES if result.complete else Exit.UNKNOWN
