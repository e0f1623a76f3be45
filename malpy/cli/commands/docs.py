from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.publish.examples.findings import SEARCH_SECONDS
from malpy.publish.site import docs
from malpy.support.messages import message


def configure(arguments: Arguments) -> None:
    arguments.add_output("--out", None, required=True)
    arguments.add("--verify", action="store_true")
    arguments.add("--report", metavar="FILE")
    arguments.add("--count", action="store_true")
    arguments.add("--census", metavar="FILE")
    arguments.add("--timeout", type=float, default=SEARCH_SECONDS, metavar="S")


def run(call: Call) -> Exit:
    args, options = call.args, call.options("verify", "report", "count", "census", "timeout")
    with progress(call, message("docs.verifying" if args.verify else "docs.building")) as report:
        book = docs(args.out, call.rules, lang=call.lang, progress=report, **options)
    call.emit(book.to_json())
    call.say_all(book.sentences())
    call.show_rules()
    return Exit.YES
