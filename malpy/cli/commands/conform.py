import json
import textwrap
from collections.abc import Sequence
from itertools import groupby

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.interop.conformance.conform import BUDGET, GAMES, TIMEOUT, Conformance, EngineStatus, conform
from malpy.interop.conformance.interview import Failure
from malpy.interop.conformance.junit import junit
from malpy.interop.conformance.mismatch import Mismatch
from malpy.interop.conformance.replies import quoted
from malpy.interop.protocol import PositionQuestion
from malpy.interop.vectors.vectors import vectors
from malpy.notation.wording import rule_text
from malpy.support.files import write_text
from malpy.support.inputs_guard import note_input
from malpy.support.messages import Message, excerpt, message

_EXITS = {
    EngineStatus.CONFORMS: Exit.YES,
    EngineStatus.MISMATCH: Exit.NO,
    EngineStatus.BROKEN: Exit.BAD_INPUT,
    EngineStatus.UNKNOWN: Exit.UNKNOWN,
}
_MOVES_SHOWN = 12
_GREYS_SHOWN = 6


def configure(arguments: Arguments) -> None:
    arguments.add("command", nargs="*")
    arguments.add("--games", type=int, default=GAMES, metavar="N")
    arguments.add("--seed", type=int, default=0, metavar="N")
    arguments.add("--timeout", type=float, default=TIMEOUT, metavar="S")
    arguments.add("--budget", type=float, default=BUDGET, metavar="S")
    arguments.add_output("--save", ".txt")
    arguments.add_output("--svg", ".svg")
    arguments.add_output("--junit", ".xml")


def run(call: Call) -> Exit:
    args = call.args
    for word in args.command:  # the engine's own files
        note_input(word, word)
    options = call.options("games", "seed", "timeout", "budget")
    with progress(call, message("conform.progress")) as report:
        result = conform(args.command, call.rules, progress=report, **options)
    _write(call, result)
    if result.failure:
        _show_failure(call, result.failure)
    call.emit(result.to_json(call.lang))
    call.say(result.summary())
    if result.mismatch:
        _show_mismatch(call, result.mismatch)
        if settings := result.other_settings:
            flags = " ".join(f"--set {setting}" for setting in settings)
            call.say(message("conform.plays", settings=tuple(f"`{each}`" for each in settings), flags=flags))
    elif result.status is EngineStatus.CONFORMS:
        _show_what_was_not_tested(call, result)
    call.show_rules()
    return _EXITS[result.status]


def _show_what_was_not_tested(call: Call, result: Conformance) -> None:
    if not result.matches:
        call.say(message("conform.no_matches"))
    untagged = vectors(call.rules, seed=result.seed).untagged if call.rules.own_rules else ()
    if idle := tuple(filter(call.rules.own_rule, untagged)):
        call.say(message("vectors.untagged", rules=idle))


def _write(call: Call, result: Conformance) -> None:
    args, mismatch = call.args, result.mismatch
    if args.junit:
        write_text(args.junit, junit(result, call.lang))
    if mismatch and args.save:
        write_text(args.save, mismatch.record)
    if mismatch and args.svg:
        write_text(args.svg, mismatch.svg(call.lang))
    for path in filter(None, () if mismatch else (args.save, args.svg)):
        call.warn(message("conform.nothing_saved", path=path))


def _show_failure(call: Call, failure: Failure) -> None:
    call.warn(message("conform.failure", said=failure.said))
    call.warn(message("conform.failed_on", request=quoted(failure.asked)))
    if failure.stderr:
        call.warn(message("conform.stderr"))
    for line in failure.stderr:
        call.warn(message("conform.stderr_line", line=line))


def _show_mismatch(call: Call, mismatch: Mismatch) -> None:
    call.say()
    call.show_board(mismatch.position)
    call.say(message("conform.asked", request=json.dumps(mismatch.question.to_json())), indent=2)
    if mismatch.missing:
        call.say(message("conform.missing", moves=_listed(mismatch.missing)), indent=2)
    if mismatch.extra:
        call.say(message("conform.extra", moves=_listed(mismatch.extra)), indent=2)
    if not mismatch.missing and not mismatch.extra:
        call.say(message("conform.expected", reply=quoted(mismatch.expected)), indent=2)
        call.say(message("conform.got", reply=quoted(mismatch.got)), indent=2)
    call.say()
    call.show_reason(mismatch.reason, indent=0)
    text = rule_text(mismatch.rule, call.rules, call.lang)
    call.say(textwrap.fill(text, 96, initial_indent="  ", subsequent_indent="  ") + "\n")
    if isinstance(mismatch.question, PositionQuestion):
        _show_the_way_there(call, mismatch)


def _show_the_way_there(call: Call, mismatch: Mismatch) -> None:
    if mismatch.game.moves:
        moves = " ".join(map(str, mismatch.game.moves))
        call.say(message("conform.arises", start=mismatch.game.start, moves=moves))
    else:
        call.say(message("conform.is_a_set_up"))
        if not call.rules.is_assumed:  # wrong from the start, as an engine that knows only hexagons is
            call.say(message("conform.board_is_drawn"))


def _listed(moves: Sequence[str]) -> Message | str:
    """An escape's greys are put together, or they would crowd out every other move."""
    groups = [list(group) for _, group in groupby(moves, key=lambda move: move.partition("+")[:2])]
    shown = " ".join(map(_together, groups[:_MOVES_SHOWN]))
    more = sum(map(len, groups[_MOVES_SHOWN:]))
    return message("conform.and_more", shown=shown, more=more) if more > 0 else shown


def _together(moves: Sequence[str]) -> str:
    if len(moves) == 1:
        return excerpt(moves[0], 20)
    greys = [excerpt(move.partition("+")[2], 8) for move in moves[:_GREYS_SHOWN]]
    rest = ",…" if len(moves) > _GREYS_SHOWN else ""
    return f"{excerpt(moves[0].partition('+')[0], 20)}+{{{','.join(greys)}{rest}}}"
