from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.move_lists import show_moves
from malpy.cli.progress import progress
from malpy.explore.graphs.graph import graph
from malpy.support.files import require_writable, write_text
from malpy.support.messages import message


def configure(arguments: Arguments) -> None:
    arguments.add("position", nargs="?")
    arguments.add("--players", type=int, metavar="N")
    arguments.add("--face-down", action="store_true")
    arguments.add("--symmetry", action="store_true")
    arguments.add("--turns", action="store_true")
    arguments.add("--max-nodes", type=int, metavar="N")
    arguments.add("--timeout", type=float, metavar="S")
    arguments.add("--graphml", metavar="FILE")
    arguments.add("--svg", metavar="FILE")


def run(call: Call) -> Exit:
    args = call.args
    for path, suffix in ((args.graphml, ".graphml"), (args.svg, ".svg")):
        if path is not None:
            require_writable(path, suffix=suffix)
    position = None if args.position is None else call.noted_pattern(args.position)
    with progress(call, message("graph.searching")) as report:
        result = graph(
            position,
            call.rules,
            players=args.players,
            face_down=args.face_down,
            symmetry=args.symmetry,
            turns=args.turns,
            max_nodes=args.max_nodes,
            timeout=args.timeout,
            progress=report,
        )
    if args.graphml is not None:
        write_text(args.graphml, result.to_graphml())
    if args.svg is not None:
        write_text(args.svg, result.to_svg(call.lang))
    call.emit(result.to_json(call.lang))
    if result.position:
        call.show_board(result.position)
    else:
        call.say(message("graph.whole_game", players=result.players))
    for sentence in result.sentences():
        call.say(sentence)
    for sentence, variation in ((result.about_the_loop(), result.loop), (result.about_the_win(), result.win)):
        call.say(sentence)
        show_moves(call, variation.moves if variation else ())
    for assumption in result.assumptions:
        call.say(assumption)
    call.show_rules()
    return Exit.YES if result.complete else Exit.UNKNOWN
