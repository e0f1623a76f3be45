import sys

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.page.server import HOST, PORT, TIMEOUT, Serving, serve
from malpy.support.messages import message


def configure(arguments: Arguments) -> None:
    arguments.add("--host", default=HOST, metavar="ADDRESS")
    arguments.add("--port", type=int, default=PORT, metavar="N")
    arguments.add("--timeout", type=float, default=TIMEOUT, metavar="S")


def run(call: Call) -> Exit:
    def announce(serving: Serving) -> None:
        call.emit(serving.to_json())
        call.say(message("serve.open", url=serving.urls[0]))
        for url in serving.urls[1:]:
            call.say(message("serve.from_a_phone", url=url))
        call.show_rules()
        call.say(message("serve.how_to_stop"))
        sys.stdout.flush()
        if not serving.private:
            call.warn(message("serve.not_private"))

    args, lang = call.args, call.lang if call.lang_given else None
    serve(call.rules, host=args.host, port=args.port, timeout=args.timeout, lang=lang, ready=announce)
    return Exit.YES
