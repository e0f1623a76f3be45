"""Reads rule sets from a name, key=value pairs, a TOML file or a result's JSON."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from malpy import specification
from malpy.board.drawing import DrawingError
from malpy.model.own_rules import OwnRuleError, own_rules_from
from malpy.model.rules import Rules, named_rules
from malpy.model.settings import checked, overlaid, setting_named
from malpy.notation.toml_text import line_of, tidy_but_for_tabs, toml_lines, toml_table
from malpy.specification import HEXAGON_SETTINGS, SettingValue
from malpy.support import formats
from malpy.support.arguments import wrong_type
from malpy.support.errors import InputError, choices_hint
from malpy.support.files import KIB, located, name_of, read_text, too_large
from malpy.support.messages import excerpt, message

RULES_LIMIT = 64 * KIB
NAME_LIMIT = 200

_ONE_OR_THE_OTHER = ("board", *HEXAGON_SETTINGS)  # JSON has null for the kind that is not in use
_BARE_WORD = re.compile(r"(\s*([\w-]+)\s*=\s*)([A-Za-z][\w-]*)(\s*(?:#.*)?)")


def load_rules(source: str | Path | Rules = "standard", /, **settings: object) -> Rules:
    """A name, a rules file or `"wide crazy=true"`, with any changes: `load_rules("wide", greys=8)`."""
    if isinstance(source, Rules):
        base = source
    elif not isinstance(source, str | Path):
        raise wrong_type("rules", "str, Path, Rules", source)
    elif source in specification.rule_sets():
        base = named_rules(str(source))
    elif isinstance(source, str) and source.lstrip().startswith("{"):
        return read_rules(source, changes=settings)
    elif isinstance(source, Path) or source == "-" or os.path.exists(source) or _looks_like_path(source):
        text = read_text(source, RULES_LIMIT)
        with located(name_of(source)):
            return read_rules(text, name=Path(source).stem, changes=settings)
    elif "=" in source:
        name, _, pairs = source.strip().partition(" ")
        base = described_rules("standard", source) if "=" in name else described_rules(name, pairs)
    else:
        hint = choices_hint(source, specification.rule_sets())
        raise InputError(message("settings.neither", given=excerpt(source), hint=hint))
    return base.changed(**settings) if settings else base


def _looks_like_path(source: str) -> bool:
    return bool(re.search(r"[./\\]", source)) and not re.search(r"(^|\s)board\s*=", source)


def described_rules(name: str, pairs: str) -> Rules:
    """Rules as results and records name them: `standard` and `greys=8 bananas=3`."""
    joined = re.sub(r" ?([=,]) ?", r"\1", " ".join(pairs.split()))
    values: dict[str, SettingValue] = {}
    for pair in joined.split():
        for setting, value in read_settings([pair]).items():
            if values.setdefault(setting, value) != value:
                raise InputError(message("settings.set_twice", name=setting))
    return named_rules(name).changed(**values)


def read_settings(pairs: Iterable[str]) -> dict[str, SettingValue]:
    """Pairs such as `greys=8`. A later one overrides an earlier."""
    values = {}
    for pair in pairs:
        key, equals, text = tidy_but_for_tabs(pair).partition("=")
        if not equals:
            raise InputError(message("settings.not_a_pair", given=excerpt(pair)))
        if key.strip() == "rule":
            raise InputError(message("rule_files.only_named", ids=excerpt(text)))
        setting = setting_named(key)
        values[setting.name] = checked(setting, text)
    return values


def read_rules(text: str, *, name: str = "", changes: Mapping[str, object] | None = None) -> Rules:
    """The text of a rules file."""
    if len(text) > RULES_LIMIT:
        raise too_large(RULES_LIMIT)
    lines = toml_lines(text)
    if "".join(lines).lstrip().startswith("{"):
        return _rules_from_json("\n".join(lines), name, changes or {})
    stamps = [found[1] for line in lines if (found := re.fullmatch(r"\s*#\s*malpy-rules\s+(\S+)\s*", line))]
    for stamp in stamps:
        formats.RULES.read(stamp)
    table = toml_table(list(map(_with_its_word_quoted, lines)), "settings.bad_toml")
    if stamps and "board" in table and _has_a_named_hexagon(table):
        # The drawing in the file that we printed was uncommented, and the rest left as it was.
        table = {key: value for key, value in table.items() if key not in HEXAGON_SETTINGS}
    try:
        return _rules_from(table, lines, name, changes or {})
    except OwnRuleError as error:
        raise _at_own_rule(error, lines) from None


def _with_its_word_quoted(line: str) -> str:
    """`crazy = True` and `undo_ban = off` are no TOML, but mean what they do after `--set`."""
    found = _BARE_WORD.fullmatch(line)
    if found and found[2].lower().replace("-", "_") in specification.settings():
        return f'{found[1]}"{found[3]}"{found[4]}'
    return line


def _has_a_named_hexagon(table: Mapping[str, object]) -> bool:
    named = (named_rules(name).to_json() for name in specification.rule_sets())
    return any(all(table.get(key, each[key]) == each[key] for key in HEXAGON_SETTINGS) for each in named)


def _rules_from_json(text: str, name: str, changes: Mapping[str, object]) -> Rules:
    """A result in JSON, such as that of `malpy rules`, or only what it has under `rules`."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(message("rule_files.bad_json", cause=excerpt(str(error), 100))) from None
    table = data["rules"] if isinstance(data.get("rules"), dict) else data
    if table is not data and (stray := next((key for key in data if key in specification.settings()), None)):
        raise InputError(message("settings.set_twice", name=stray))
    given = {key: value for key, value in table.items() if value is not None or key not in _ONE_OR_THE_OTHER}
    listed = data.get("start_fields") if table is not data else None
    if listed is not None and listed != list(map(str, _rules_from(given, [], name, {}).start_fields)):
        raise InputError(message("rule_files.other_start_fields"))
    return _rules_from(given, [], name, changes)


def _rules_from(
    table: Mapping[str, object], lines: list[str], name: str, changes: Mapping[str, object]
) -> Rules:
    name_given = table.get("name", name[:NAME_LIMIT])
    if not isinstance(name_given, str) or len(name_given) > NAME_LIMIT:
        raise InputError(message("settings.bad_name", limit=NAME_LIMIT))
    values: dict[str, object] = {}
    for key, given in table.items():
        try:
            if key.lower() in ("rule", "rules") and key != "rule" and isinstance(given, dict):
                raise InputError(message("settings.rules_not_tables"))
            if key not in ("name", "rule"):
                _add_setting(values, key, given)
        except InputError as error:
            raise _at_key(error, key, lines) from None
    others = dict(changes)
    try:
        own_rules = own_rules_from(others.pop("rule", table.get("rule", {})))
    except InputError as error:
        raise error if isinstance(error, OwnRuleError) else _at_key(error, "rule", lines) from None
    # The file alone need not be valid: the changes may be what makes the monkeys fit.
    changed: dict[str, Any] = overlaid(overlaid(named_rules().settings(), values), others)
    return Rules(**changed, own_rules=own_rules, name=name_given)


def _add_setting(values: dict[str, object], key: str, given: object) -> None:
    setting = setting_named(key)
    value = checked(setting, given)
    if values.setdefault(setting.name, value) != value:
        raise InputError(message("settings.set_twice", name=setting.name))
    if "board" in values and values.keys() & set(HEXAGON_SETTINGS):
        raise InputError(message("settings.two_boards"))


def _at_own_rule(error: OwnRuleError, lines: list[str]) -> InputError:
    begins = re.compile(rf"[\s\[]*+(?:rule\s*\.\s*)?[\"']?{re.escape(error.rule)}[\"']?\s*[\]=.]")
    after = (line_of("rule", lines) or 1) - 1
    number = next((n for n, line in enumerate(lines[after:], after + 1) if begins.match(line)), None)
    if number and error.key and lines[number - 1].lstrip().startswith("["):
        number = line_of(error.key, lines, number) or number
    return error.at(number) if number else error


def _at_key(error: InputError, key: str, lines: list[str]) -> InputError:
    if (number := line_of(key, lines)) is None:
        return error
    if isinstance(error, DrawingError) and (quotes := re.search(r"(\"{3}|'{3})(\s*)$", lines[number - 1])):
        # TOML drops a line break that comes straight after the opening quotes.
        in_file = number + error.line - bool(quotes[2])
        place = message("settings.file_line_and_column", line=in_file, column=error.column)
        return InputError(error.cause).at(place)
    return error.at(number)
