from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.reach.answer import Verdict
from malpy.reach.find import TIMEOUT, Goal, find
from malpy.support.files import write_text
from malpy.support.messages import message

_EXITS = {Verdict.POSSIBLE: Exit.YES, Verdict.IMPOSSIBLE: Exit.NO, Verdict.UNKNOWN: Exit.UNKNOWN}


def configure(arguments: Arguments) -> None:
    arguments.add("goal", choices=[str(goal) for goal in Goal])
    arguments.add("--players", type=int, default=2, metavar="N")
    arguments.add("--shortest", action="store_true")
    arguments.add("--timeout", type=float, default=TIMEOUT, metavar="S")
    arguments.add_output("--save", ".txt")


def run(call: Call) -> Exit:
    args = call.args
    with progress(call, message("find.searching")) as report:
        found = find(args.goal, call.rules, progress=report, **call.options("players", "shortest", "timeout"))
    if args.save is not None and found.game:
        write_text(args.save, found.game.record)
    elif args.save is not None:
        call.warn(message("find.nothing_to_save", path=args.save))
    call.emit(found.to_json(call.lang))
    if found.game:
        call.show_board(found.game.end)
    call.say_all(found.sentences())
    if found.game:
        call.show_record(message("find.record"), found.game.record)
    call.show_rules()
    return _EXITS[found.verdict]
