"""An argument parser whose help and errors come from the message catalogue, in either language."""

import argparse
import re
from typing import Any, NoReturn

from malpy.support.errors import InputError, choices_hint
from malpy.support.messages import LANGUAGES, Language, catalogue, excerpt, message

# argparse words its errors in English only; these are the ones that a user can meet.
_ARGPARSE_ERRORS = {
    r"the following arguments are required: (?P<name>.*)": "cli.required",
    r"argument (?P<name>\S+): expected (?:one|at least one) argument": "cli.needs_value",
    r"argument (?P<name>\S+): invalid int value: (?P<given>.*)": "cli.not_a_whole_number",
    r"argument (?P<name>\S+): invalid float value: (?P<given>.*)": "cli.not_a_number",
    r"argument (?P<name>\S+): ignored explicit argument .*": "cli.takes_no_value",
    r"argument (?P<name>\S+): not allowed with argument (?P<other>.*)": "cli.not_together",
}


class _Once(argparse.Action):
    """argparse would keep the last of two values, and pass over the first."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, value: Any, flag: Any = None) -> None:
        if str(parser.given.setdefault(self.dest, value)) != str(value):
            raise InputError(message("cli.twice", name=flag))
        setattr(namespace, self.dest, value)


class Arguments(argparse.ArgumentParser):
    """The help of `--max-nodes` is `help_max_nodes` in the command's catalogue, or else in `cli.toml`."""

    def __init__(self, command: str, lang: Language) -> None:
        self.command = command
        self.lang = lang
        description = message(f"{command}.help").text(lang)
        super().__init__(f"malpy {command}", description=description, add_help=False, allow_abbrev=False)
        self._own = self.add_argument_group(message("cli.own_arguments").text(lang))
        self._shared = self.add_argument_group(message("cli.shared_arguments").text(lang))
        self._options: list[str] = []
        self.given: dict[str, object] = {}
        self.outputs: dict[str, str | None] = {}
        self.spellings: dict[str, str] = {}  # of each keyword, on the command line
        self._add(self._shared, "--rules", metavar="NAME|FILE.toml")
        self._add(self._shared, "--set", action="append", default=[], metavar="KEY=VALUE")
        self._add(self._shared, "--json", action="store_true")
        self._add(self._shared, "--lang", choices=LANGUAGES)
        self._add(self._shared, "--help", "-h", action="help")

    def add(self, *names: str, **options: Any) -> None:
        """As `add_argument`."""
        if not names[0].startswith("-") and "choices" not in options:
            options.setdefault("metavar", names[0].upper())
        self._add(self._own, *names, **options)

    def add_output(self, flag: str, suffix: str | None, **options: Any) -> None:
        """An option that names what is to be written: a file of the format `suffix`, or else a folder."""
        self.outputs[flag.removeprefix("--")] = suffix
        self.add(flag, **{"metavar": "FILE" if suffix else "DIR", **options})

    def _add(self, group: Any, *names: str, **options: Any) -> None:
        key = "help_" + names[0].lstrip("-").replace("-", "_")
        area = self.command if key in catalogue(self.command) else "cli"
        text = message(f"{area}.{key}", default=options.get("default")).text(self.lang)
        if names[0].startswith("-"):
            options.setdefault("action", _Once)
        action = group.add_argument(*names, help=text.replace("%", "%%"), **options)
        self.spellings[action.dest] = names[0] if names[0].startswith("-") else names[0].upper()
        self._options += [name for name in names if name.startswith("--")]

    def read(self, argv: list[str]) -> argparse.Namespace:
        self.given.clear()
        parse = self.parse_known_args if "--" in argv else self.parse_known_intermixed_args
        values, extra = parse(argv)
        if options := [word.partition("=")[0] for word in extra if re.match("--?[a-zA-Z]", word)]:
            hint = choices_hint(options[0], self._options)
            raise InputError(message("cli.unknown_option", given=excerpt(options[0]), hint=hint))
        if extra:
            raise InputError(message("cli.extra", given=excerpt(" ".join(extra))))
        return values

    def format_help(self) -> str:
        return super().format_help().replace("usage: ", message("cli.usage_label").text(self.lang), 1)

    def _check_value(self, action: argparse.Action, value: Any) -> None:
        if action.choices is not None and value not in action.choices:
            name = action.option_strings[0] if action.option_strings else action.dest.upper()
            hint = choices_hint(str(value), map(str, action.choices))
            raise InputError(message("input.bad_choice", name=name, given=excerpt(str(value)), hint=hint))

    def error(self, said: str) -> NoReturn:
        cause = message("cli.bad_call", cause=excerpt(said, 200))
        for pattern, key in _ARGPARSE_ERRORS.items():
            if found := re.fullmatch(pattern, said):
                cause = message(key, **{name: excerpt(text) for name, text in found.groupdict().items()})
        raise InputError(message("cli.see_help", cause=cause, command=self.command))
