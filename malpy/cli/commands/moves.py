import re
from dataclasses import replace

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit, typed
from malpy.model.move import Escape, Move, Pass
from malpy.model.moving import legal_moves
from malpy.refereeing.moves import Moves, moves
from malpy.support.errors import InputError
from malpy.support.messages import excerpt, message

_MOST_CHAINS = 200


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
    return Exit.YES if result.move is None else Exit.of(result.legal)


def _chains(result: Moves) -> list[Move]:
    """Without their greys, which alone may depend on hidden colours."""
    listed = legal_moves(result.position, result.rules) if result.jumps and result.rules.chain > 1 else []
    chains = (move for move in listed if not isinstance(move, Pass) and move.via)
    return list(dict.fromkeys(replace(m, grey=None) if isinstance(m, Escape) else m for m in chains))


def _show_jumps(call: Call, result: Moves) -> None:
    call.say(result.summary())
    call.show_moves(result.jumps)
    chains = _chains(result)
    if chains:
        call.say(message("moves.chains", count=len(chains)))
        call.show_moves(chains, _MOST_CHAINS)
    if result.moves is None:
        call.say(message("moves.colours_decide"))
    elif result.moves != (Pass(),) and len(result.moves) != len(result.jumps) + len(chains):
        call.say(message("moves.with_greys", count=len(result.moves)))
    if result.barred:
        call.say(message("moves.barred"))
    for jump, reason in result.barred:
        call.say(f"{jump}:", indent=2)
        call.show_reason(reason, indent=4)
    if result.dead:
        call.say(message("moves.dead"))
