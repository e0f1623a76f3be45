import textwrap

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.reach.answer import Verdict
from malpy.reach.find import TIMEOUT, Goal, find
from malpy.support.files import require_writable, write_text
from malpy.support.messages import message

_EXITS = {Verdict.POSSIBLE: Exit.YES, Verdict.IMPOSSIBLE: Exit.NO, Verdict.UNKNOWN: Exit.UNKNOWN}


def configure(arguments: Arguments) -> None:
    arguments.add("goal", choices=[str(goal) for goal in Goal])
    arguments.add("--players", type=int, default=2, metavar="N")
    arguments.add("--shortest", action="store_true")
    arguments.add("--timeout", type=float, default=TIMEOUT, metavar="S")
    arguments.add("--save", metavar="FILE")


def run(call: Call) -> Exit:
    args = call.args
    if args.save is not None:
        require_writable(args.save, suffix=".txt")
    with progress(call, message("find.searching")) as report:
        found = find(
            args.goal,
            call.rules,
            players=args.players,
            shortest=args.shortest,
            timeout=args.timeout,
            progress=report,
        )
    if args.save is not None and found.game:
        write_text(args.save, found.game.record)
    elif args.save is not None:
        call.warn(message("find.nothing_to_save", path=args.save))
    call.emit(found.to_json(call.lang))
    if found.game:
        call.show_board(found.game.end)
    for sentence in found.sentences():
        call.say(sentence)
    if found.game:
        call.say(message("find.record"))
        call.say(textwrap.indent(found.game.record, "  "))
    call.show_rules()
    return _EXITS[found.verdict]
