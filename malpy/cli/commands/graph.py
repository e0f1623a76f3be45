from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.explore.graphs.graph import graph
from malpy.support.files import write_text
from malpy.support.messages import message


def configure(arguments: Arguments) -> None:
    arguments.add("position", nargs="?")
    arguments.add("--players", type=int, metavar="N")
    arguments.add("--face-down", action="store_true")
    arguments.add("--symmetry", action="store_true")
    arguments.add("--turns", action="store_true")
    arguments.add("--max-nodes", type=int, metavar="N")
    arguments.add("--timeout", type=float, metavar="S")
    arguments.add_output("--graphml", ".graphml")
    arguments.add_output("--svg", ".svg")


def run(call: Call) -> Exit:
    args = call.args
    position = None if args.position is None else call.noted_pattern(args.position)
    options = call.options("players", "face_down", "symmetry", "turns", "max_nodes", "timeout")
    with progress(call, message("graph.searching")) as report:
        result = graph(position, call.rules, progress=report, **options)
    if args.graphml is not None:
        write_text(args.graphml, result.to_graphml())
    if args.svg is not None:
        write_text(args.svg, result.to_svg(call.lang))
    call.emit(result.to_json(call.lang))
    if result.position:
        call.show_board(result.position)
    else:
        call.say(message("graph.whole_game", players=result.players))
    call.say_all(result.sentences())
    for sentence, variation in ((result.about_the_loop(), result.loop), (result.about_the_win(), result.win)):
        call.say(sentence)
        call.show_moves(variation.moves if variation else ())
    call.say_all(result.assumptions)
    call.show_rules()
    return Exit.YES if result.complete else Exit.UNKNOWN
