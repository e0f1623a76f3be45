from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.interop.vectors.vectors import vectors
from malpy.support.files import write_text
from malpy.support.messages import message


def configure(arguments: Arguments) -> None:
    arguments.add_output("--out", ".jsonl")
    arguments.add("--seed", type=int, default=0, metavar="N")


def run(call: Call) -> Exit:
    found = vectors(call.rules, seed=call.args.seed)
    if found.untagged:
        call.warn(message("vectors.untagged", rules=found.untagged))
    if found.not_found:
        call.warn(message("vectors.not_found", corners=found.not_found))
    text = "\n".join(found.lines())
    if call.args.out in (None, "-"):
        print(text)
    else:
        write_text(call.args.out, text + "\n")
        call.emit(found.to_json())
        call.say(message("vectors.written", count=len(found), path=call.args.out))
        call.show_rules()
    return Exit.YES
