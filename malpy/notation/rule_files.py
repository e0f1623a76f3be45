"""Reads rule sets from a name, a TOML file or key=value pairs, and writes the TOML file."""

import json
import os
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from malpy import specification
from malpy.model.drawing import DrawingError, drawing_of
from malpy.model.rules import Rules, named_rules
from malpy.model.settings import checked, overlaid, setting_named
from malpy.notation.toml_text import line_of, tidy_but_for_tabs, toml_lines, toml_table
from malpy.notation.wording import setting_text
from malpy.specification import Setting, SettingValue
from malpy.support import formats
from malpy.support.errors import InputError, choices_hint
from malpy.support.files import KIB, located, name_of, read_text, too_large
from malpy.support.messages import Language, excerpt, message, printable

RULES_LIMIT = 64 * KIB
_NAME_LIMIT = 200


def load_rules(source: str | Path | Rules = "standard", /, **settings: object) -> Rules:
    """A name, a TOML file or `"wide crazy=true"`, with any changes: `load_rules("wide", greys=8)`."""
    if isinstance(source, Rules):
        base = source
    elif not isinstance(source, str | Path):
        raise InputError(
            message(
                "input.wrong_type", name="rules", expected="str, Path, Rules", given=type(source).__name__
            )
        )
    elif source in specification.rule_sets():
        base = named_rules(str(source))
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
    return named_rules(name).changed(**read_settings(joined.split()))


def read_settings(pairs: Iterable[str]) -> dict[str, SettingValue]:
    """Pairs such as `greys=8`. A later one overrides an earlier."""
    values = {}
    for pair in pairs:
        key, equals, text = tidy_but_for_tabs(pair).partition("=")
        if not equals:
            raise InputError(message("settings.not_a_pair", given=excerpt(pair)))
        setting = setting_named(key)
        values[setting.name] = checked(setting, text)
    return values


def read_rules(text: str, *, name: str = "", changes: Mapping[str, object] | None = None) -> Rules:
    if len(text) > RULES_LIMIT:
        raise too_large(RULES_LIMIT)
    lines = toml_lines(text)
    for line in lines:
        if header := re.fullmatch(r"\s*#\s*malpy-rules\s+(\S+)\s*", line):
            formats.RULES.read(header[1])
    table = toml_table(lines, "settings.bad_toml")
    name_given = table.pop("name", name[:_NAME_LIMIT])
    if not isinstance(name_given, str) or len(name_given) > _NAME_LIMIT:
        raise InputError(message("settings.bad_name", limit=_NAME_LIMIT))
    values: dict[str, object] = {}
    for key, given in table.items():
        try:
            setting = setting_named(key)
            value = checked(setting, given)
            if values.setdefault(setting.name, value) != value:
                raise InputError(message("settings.set_twice", name=setting.name))
            if "board" in values and values.keys() & set(specification.HEXAGON_SETTINGS):
                raise InputError(message("settings.two_boards"))
        except InputError as error:
            raise _at_key(error, key, lines) from None
    # The file alone need not be valid: the changes may be what makes the monkeys fit.
    changed: dict[str, Any] = overlaid(overlaid(named_rules().settings(), values), changes or {})
    return Rules(**changed, name=name_given)


def _at_key(error: InputError, key: str, lines: list[str]) -> InputError:
    if (number := line_of(key, lines)) is None:
        return error
    if isinstance(error, DrawingError) and (quotes := re.search(r"(\"{3}|'{3})(\s*)$", lines[number - 1])):
        # TOML drops a line break that comes straight after the opening quotes.
        in_file = number + error.line - bool(quotes[2])
        place = message("settings.file_line_and_column", line=in_file, column=error.column)
        return InputError(error.cause).at(place)
    return error.at(message("input.line", line=number))


def write_rules(rules: Rules, lang: Language = "en") -> str:
    """A commented file that `read_rules` reads back as the same rules."""
    lines = [f"# {formats.RULES.stamp}", *_comment(message("settings.file_header").text(lang))]
    if rules.name and rules.name not in specification.rule_sets():
        lines += ["", f"name = {_literal(printable(rules.name)[:_NAME_LIMIT])}"]
    for name, value in rules.settings().items():
        setting = specification.settings()[name]
        if name == "board":
            lines += ["", *_board_lines(rules, lang)]
            continue
        if name not in specification.in_use(rules.settings()):
            continue
        lines += ["", *_comment(f"{setting.title[lang]}. {setting_text(name, rules, lang)}")]
        lines += _comment(f"{_values(setting, lang)} {setting.why[lang]}")
        if name == "start":
            lines += _comment(message("settings.file_start").text(lang))
            lines.append(f"#   {_literal(tuple(map(str, rules.start_fields)))}")
        lines.append(f"{name} = {_literal(setting.default if value is None else value)}")
    return "\n".join(lines) + "\n"


def _board_lines(rules: Rules, lang: Language) -> Iterator[str]:
    """The drawing; for a regular hexagon, as a comment that is ready to edit."""
    setting = specification.settings()["board"]
    about = (
        message("settings.file_board").text(lang) if rules.is_assumed else setting_text("board", rules, lang)
    )
    yield from _comment(f"{setting.title[lang]}. {about} {message('settings.file_signs').text(lang)}")
    for line in ('board = """', *drawing_of(rules.layout).splitlines(), '"""'):
        yield f"# {line}" if rules.is_assumed else line


def _values(setting: Setting, lang: Language) -> str:
    values: list[object] = [v if v in ("true", "false") else _literal(v) for v in setting.named_values]
    if setting.range:
        values.append(message("settings.file_range", low=setting.range[0], high=setting.range[1]))
    if "list" in setting.says:
        values.append(message("settings.file_list"))
    return message("settings.file_values", values=tuple(values), default=_literal(setting.default)).text(lang)


def _literal(value: SettingValue) -> str:
    return json.dumps(value, ensure_ascii=False)  # for these types JSON is TOML


def _comment(text: str) -> Iterator[str]:
    return (f"# {line}" for line in textwrap.wrap(text, 98, break_on_hyphens=False))
