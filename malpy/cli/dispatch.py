"""Finds the command, runs it, and turns our errors into a message and exit code 2."""

import io
import json
import sys
from contextlib import suppress
from importlib import import_module
from itertools import pairwise

from malpy.cli.arguments import Arguments
from malpy.cli.call import Call, Exit
from malpy.support.arguments import spelling_options
from malpy.support.errors import InputError, MalpyError, UndecidedError, WorkError, choices_hint
from malpy.support.files import describe, is_closed_pipe, require_writable, tell
from malpy.support.inputs_guard import guarding_inputs
from malpy.support.messages import Language, Message, excerpt, message

COMMANDS = (
    *("rules", "moves", "replay", "perft", "possible", "check", "find", "verify", "compare"),
    *("census", "graph", "solve", "simulate", "draw", "docs", "serve", "vectors", "conform", "schema"),
)
_TAKE_A_VALUE = ("--rules", "--set", "--lang")


def parser_for(command: str, lang: Language) -> Arguments:
    arguments = Arguments(command, lang)
    import_module(f"malpy.cli.commands.{command}").configure(arguments)
    return arguments


def dispatch(argv: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A file or a pipe gets UTF-8 whatever the locale, so that what we print reads back.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    ours = argv[: argv.index("--")] if "--" in argv else argv
    lang: Language = "pl" if "--lang=pl" in ours or ("--lang", "pl") in pairwise(ours) else "en"
    try:
        code = _run(argv, lang)
        print(end="", flush=True)  # a full disk must show in the exit code
        return code
    except (WorkError, UndecidedError) as error:
        _complain(error.message, lang, "--json" in ours)
        return Exit.UNKNOWN
    except MalpyError as error:
        said = error.message
    except OSError as error:
        if is_closed_pipe(error):
            raise BrokenPipeError from None
        said = (
            InputError(describe(error)).at(str(error.filename)).message if error.filename else describe(error)
        )
    except MemoryError:
        _complain(message("cli.out_of_memory"), lang, "--json" in ours)
        return Exit.UNKNOWN
    _complain(said, lang, "--json" in ours)
    return Exit.BAD_INPUT


def _complain(said: Message, lang: Language, as_json: bool) -> None:
    tell(f"malpy: {said.text(lang)}")
    if as_json:
        with suppress(OSError):
            print(json.dumps({"error": said.text(lang)}))


def _run(argv: list[str], lang: Language) -> int:
    # Shared options may stand before the command.
    named = (n for n, word in enumerate(argv) if word[:1] != "-" and not (n and argv[n - 1] in _TAKE_A_VALUE))
    at = next(named, None)
    if at is None:
        return _overview(argv, lang)
    command = argv[at]
    if command == "help":
        return _run([*argv[:at], *argv[at + 1 :], "--help"], lang)
    if command not in COMMANDS:
        raise InputError(
            message("cli.unknown_command", given=excerpt(command), hint=choices_hint(command, COMMANDS))
        )
    parser = parser_for(command, lang)
    try:
        args = parser.read(argv[:at] + argv[at + 1 :])
    except SystemExit:  # how argparse ends after --help
        return Exit.YES
    outputs = {name: path for name in parser.outputs if (path := getattr(args, name)) is not None}
    if outputs.get("out") == "-":  # standard output
        del outputs["out"]
    with guarding_inputs([*outputs.values()]), spelling_options(parser.spellings):
        for name, path in outputs.items():
            if suffix := parser.outputs[name]:
                require_writable(path, suffix=suffix)
        return int(import_module(f"malpy.cli.commands.{command}").run(Call(args)))


def _overview(argv: list[str], lang: Language) -> int:
    if "--version" in argv:
        from importlib.metadata import version

        print(f"malpy {version('malpy')}")
        return Exit.YES
    asked = "--help" in argv or "-h" in argv
    lines = [message("cli.usage").text(lang), "", message("cli.about").text(lang), ""]
    lines += [f"  {command:10}{message(f'{command}.help').text(lang)}" for command in COMMANDS]
    (print if asked else tell)("\n".join([*lines, "", message("cli.exit_codes").text(lang)]))
    return Exit.YES if asked else Exit.BAD_INPUT
