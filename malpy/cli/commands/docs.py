from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.cli.progress import progress
from malpy.publish.examples.findings import SEARCH_SECONDS
from malpy.publish.site import docs
from malpy.support.messages import message


def configure(arguments: Arguments) -> None:
    arguments.add("--out", required=True, metavar="DIR")
    arguments.add("--verify", action="store_true")
    arguments.add("--report", metavar="FILE")
    arguments.add("--count", action="store_true")
    arguments.add("--census", metavar="FILE")
    arguments.add("--timeout", type=float, default=SEARCH_SECONDS, metavar="S")


def run(call: Call) -> Exit:
    args = call.args
    with progress(call, message("docs.verifying" if args.verify else "docs.building")) as report:
        book = docs(
            args.out,
            call.rules,
            lang=call.lang,
            verify=args.verify,
            report=args.report,
            count=args.count,
            census=args.census,
            timeout=args.timeout,
            progress=report,
        )
    call.emit(book.to_json())
    for sentence in book.sentences():
        call.say(sentence)
    call.show_rules()
    return Exit.YES
