"""One run of a command: its arguments, its rules, and its ways to print."""

import argparse
import json
import os
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import combinations
from typing import Any

from malpy import specification
from malpy.model.move import Move
from malpy.model.position import Pattern, Position
from malpy.model.rules import Rules, rules_in_force
from malpy.notation.given import POSITION_LIMIT, as_position, read_pattern, without_open_fields
from malpy.notation.rows import drawn
from malpy.notation.rule_files import load_rules, read_settings
from malpy.support.decoding import decode
from malpy.support.errors import InputError, Reason
from malpy.support.files import located, name_of, read_text, tell, too_large
from malpy.support.messages import Language, Message, excerpt, message


class Exit(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNKNOWN = 3

    @staticmethod
    def of(verdict: bool | None) -> "Exit":
        return Exit.UNKNOWN if verdict is None else Exit.YES if verdict else Exit.NO


def typed(argument: str) -> str:
    """The text that was meant, where the locale could not decode it."""
    return decode(os.fsencode(argument)) if re.search("[\udc80-\udcff]", argument) else argument


class Call:
    """Under `--json` only `emit` prints results; otherwise only `say` and the `show` methods do."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.lang: Language = args.lang or "en"
        self.lang_given: bool = args.lang is not None
        self.json: bool = args.json

    @cached_property
    def rules(self) -> Rules:
        for earlier, later in combinations((read_settings([pair]) for pair in self.args.set), 2):
            if earlier.keys() == later.keys() and earlier != later:
                raise InputError(message("cli.twice", name=f"--set {next(iter(later))}"))
        source = "standard" if self.args.rules is None else self.args.rules
        return load_rules(source, **read_settings(self.args.set))

    def options(self, *names: str) -> dict[str, Any]:
        """These options as keyword arguments: each has the same name in the command's function."""
        return {name: getattr(self.args, name) for name in names}

    def pattern(self, argument: str) -> Pattern:
        """A POSITION: a file if one of that name exists, `-` for standard input, or else the text itself."""
        rules = self.rules
        if argument == "-" or os.path.exists(argument):
            text = read_text(argument, POSITION_LIMIT)
            with located(name_of(argument)):
                return read_pattern(text, rules, self.warn)
        if len(argument) > POSITION_LIMIT:
            raise too_large(POSITION_LIMIT)
        try:
            return read_pattern(typed(argument), rules, self.warn)
        except InputError as error:
            raise InputError(
                message("notation.neither", given=excerpt(argument), cause=error.message)
            ) from None

    def position(self, argument: str) -> Position:
        """As `noted_pattern`, with the missing words filled in."""
        return as_position(self.noted_pattern(argument), self.rules)

    def noted_pattern(self, argument: str) -> Pattern:
        """One with no open field. What will be assumed about it is said, and so is anything odd."""
        from malpy.deduction.notes import position_notes  # most commands start quicker without it

        pattern = without_open_fields(self.pattern(argument))
        for note in position_notes(pattern, self.rules):
            self.warn(note)
        return pattern

    def emit(self, data: Mapping[str, object]) -> None:
        if self.json:
            print(json.dumps(data), flush=True)

    def say(self, said: Message | str = "", indent: int = 0) -> None:
        """A `str` is printed as it is, so it must not hold a user's text; a message's facts are made safe."""
        if not self.json:
            print(" " * indent + (said if isinstance(said, str) else said.text(self.lang)))

    def say_all(self, lines: Iterable[Message | str], indent: int = 0) -> None:
        for line in lines:
            self.say(line, indent)

    def warn(self, said: Message) -> None:
        tell(said.text(self.lang))

    def show_board(self, position: Position | Pattern) -> None:
        self.say(drawn(position) + "\n")

    def show_moves(self, moves: Sequence[Move], most: int | None = None) -> None:
        """As they are typed, wrapped to a terminal's width."""
        self.say_all(textwrap.wrap(" ".join(map(str, moves[:most])), 94, break_on_hyphens=False), indent=2)
        if most and len(moves) > most:
            self.say(message("moves.more_listed", count=len(moves) - most), indent=2)

    def show_record(self, heading: Message, record: str) -> None:
        self.say(heading)
        self.say(textwrap.indent(record, "  "))

    def show_reason(self, reason: Reason, indent: int = 2) -> None:
        printed = specification.rules().get(reason.rule)
        title = printed.title[self.lang] if printed else message("rule_files.own_title")
        self.say(message("cli.reason", text=reason.message, rule=reason.rule, title=title), indent)

    def show_rules(self, rules: Rules | None = None) -> None:
        """Every result names the settings that it was obtained under."""
        self.say(rules_in_force(rules or self.rules))
