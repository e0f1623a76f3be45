import re
import textwrap

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit, typed
from malpy.model.move import Pass
from malpy.rulings.moves import Moves, moves
from malpy.support.errors import InputError
from malpy.support.messages import excerpt, message


def configure(arguments: Arguments) -> None:
    arguments.add("position")
    arguments.add("move", nargs="?")


def run(call: Call) -> Exit:
    move = call.args.move
    if move and re.match(r"\w+=\w", move):
        raise InputError(message("cli.extra", given=excerpt(move)))
    result = moves(call.position(call.args.position), call.rules, move=move and typed(move))
    if call.rules.repetition:
        call.warn(message("moves.no_history"))
    if call.json:  # only then is a dead round's certificate worth making
        call.emit(result.to_json(call.lang))
    call.show_board(result.position)
    if result.move is None:
        _show_jumps(call, result)
    else:
        call.say(result.verdict())
        if result.refusal:
            call.show_reason(result.refusal)
    call.show_rules()
    if result.move is None or result.legal:
        return Exit.YES
    return Exit.UNKNOWN if result.legal is None else Exit.NO


def _show_jumps(call: Call, result: Moves) -> None:
    call.say(result.summary())
    if result.jumps:
        listed = " ".join(map(str, result.jumps))
        call.say(
            textwrap.fill(listed, 96, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
        )
    if result.moves is None:
        call.say(message("moves.colours_decide"))
    elif result.moves != (Pass(),) and len(result.moves) != len(result.jumps):
        call.say(message("moves.with_greys", count=len(result.moves)))
    if result.barred:
        call.say(message("moves.barred"))
    for jump, reason in result.barred:
        call.say(f"{jump}:", indent=2)
        call.show_reason(reason, indent=4)
    if result.dead:
        call.say(message("moves.dead"))
