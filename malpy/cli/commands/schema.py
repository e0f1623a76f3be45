import json

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.schemas import NAMES, schema
from malpy.support.arguments import refuse_with
from malpy.support.messages import message


def configure(arguments: Arguments) -> None:
    arguments.add("name", nargs="?")


def run(call: Call) -> Exit:
    refuse_with("malpy schema", rules=call.args.rules, set=call.args.set or None)
    if call.args.name is None:
        call.emit({"schemas": list(NAMES)})
        call.say(message("schema.names", names=NAMES))
    else:
        found = schema(call.args.name)
        call.emit(found)
        call.say(json.dumps(found, indent=2))
    return Exit.YES
