from malpy.board.tokens import Token
from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.model.rules import Rules, rules_in_force
from malpy.notation.rule_files import load_rules, read_settings
from malpy.reach.compare import TIMEOUT, Comparison, compare
from malpy.support.errors import InputError
from malpy.support.messages import message

_MOST_MOVES = 48


def configure(arguments: Arguments) -> None:
    arguments.add("a")
    arguments.add("b")
    arguments.add("--timeout", type=float, default=TIMEOUT, metavar="S")


def run(call: Call) -> Exit:
    args = call.args
    if args.rules is not None:
        raise InputError(message("compare.no_rules_option"))
    a, b = (load_rules(source, **read_settings(args.set)) for source in (args.a, args.b))
    found = compare(a, b, timeout=args.timeout)
    call.emit(found.to_json(call.lang))
    if found.game:
        _show_difference(call, found, found.game)
    else:
        call.say(
            message("compare.same") if found.same else message("compare.unknown", cause=found.why_unknown)
        )
    if found.other_settings:
        call.say(message("compare.other_settings", names=found.other_settings))
    for side, rules in (("A", a), ("B", b)):
        call.say(message("compare.side", side=side, rules=rules_in_force(rules)))
    return Exit.of(found.same)


def _show_difference(call: Call, found: Comparison, game: Game) -> None:
    call.show_board(game.end)
    call.say(message("compare.differ" if game.moves else "compare.differ_at_once", count=len(game.moves)))
    if game.moves:
        call.say(message("compare.shortest" if found.shortest else "compare.maybe_shorter"))
    _show_side(call, "A", found.winner_a, found.only_a, game.end, found.rules_b)
    _show_side(call, "B", found.winner_b, found.only_b, game.end, found.rules_a)
    call.show_record(message("compare.record"), game.record)


def _show_side(
    call: Call, side: str, winner: Token | None, moves: tuple[Move, ...], end: Position, other: Rules
) -> None:
    if winner:
        call.say(message("compare.won", side=side, colour=winner.label))
    if not moves:
        return
    call.say(message("compare.only", side=side, count=len(moves)))
    call.show_moves(moves, _MOST_MOVES)
    # If the position alone allows the move, the round's history does not.
    reason = moving.refusal(end, moves[0], other)
    cause = reason.message if reason else message("illegal.after_repeat", times=other.repetition)
    call.say(
        message("compare.why_not", side="B" if side == "A" else "A", move=moves[0], cause=cause), indent=2
    )
