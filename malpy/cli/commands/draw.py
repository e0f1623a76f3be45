from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.deduction.draws import assume
from malpy.deduction.notes import board_notes, position_notes
from malpy.diagrams.draw import draw
from malpy.notation.given import as_move
from malpy.support.files import write_text
from malpy.support.messages import message


def configure(arguments: Arguments) -> None:
    arguments.add("position")
    arguments.add_output("--out", ".svg", metavar="FILE.svg")
    arguments.add("--jumps", action="store_true")
    arguments.add("--move", metavar="MOVE")
    arguments.add("--highlight", action="append", default=[], metavar="FIELDS")
    arguments.add("--face-down", action="store_true")
    arguments.add("--start-fields", action="store_true")
    arguments.add("--title", metavar="TEXT")


def run(call: Call) -> Exit:
    args = call.args
    move = None if args.move is None else as_move(args.move, call.rules)
    pattern = call.pattern(args.position)
    options = call.options("jumps", "highlight", "face_down", "start_fields", "title")
    diagram = draw(pattern, call.rules, move=move, lang=call.lang, **options)
    if args.jumps or move is not None:
        notes = position_notes(pattern, call.rules)
    else:  # nothing is ruled on, so nothing is assumed
        notes = board_notes(pattern, assume(pattern, call.rules).seats, call.rules)
    for note in notes:
        call.warn(note)
    for barred, reason in diagram.barred:
        if barred == move:
            call.warn(message("draw.crossed_out", move=move, cause=reason.message, rule=reason.rule))
    if args.out in (None, "-"):
        call.say(diagram.svg)
    else:
        write_text(args.out, diagram.svg + "\n")
        call.say(message("draw.written", path=args.out))
        call.show_rules()
    call.emit(diagram.to_json(call.lang))
    return Exit.YES
