"""Reads rule sets from a name, a TOML file or key=value pairs, and writes the TOML file."""

import json
import os
import re
import textwrap
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from malpy import specification
from malpy.model.rules import Rules, named_rules
from malpy.model.settings import checked, setting_named
from malpy.notation.cleaning import TextLine, is_fence, tidy
from malpy.specification import Setting, SettingValue
from malpy.support.errors import InputError, choices_hint
from malpy.support.files import KIB, located, name_of, read_text, too_large
from malpy.support.messages import Language, excerpt, message, printable

RULES_FORMAT = 1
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
    elif isinstance(source, Path) or source == "-" or os.path.exists(source) or re.search(r"[./\\]", source):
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


def described_rules(name: str, pairs: str) -> Rules:
    """Rules as results and records name them: `standard` and `greys=8 bananas=3`."""
    joined = re.sub(r" ?([=,]) ?", r"\1", " ".join(pairs.split()))
    return named_rules(name).changed(**read_settings(joined.split()))


def read_settings(pairs: Iterable[str]) -> dict[str, SettingValue]:
    """Pairs such as `greys=8`. A later one overrides an earlier."""
    values = {}
    for pair in pairs:
        key, equals, text = tidy(pair).partition("=")
        if not equals:
            raise InputError(message("settings.not_a_pair", given=excerpt(pair)))
        setting = setting_named(key)
        values[setting.name] = checked(setting, text)
    return values


def read_rules(text: str, *, name: str = "", changes: Mapping[str, object] | None = None) -> Rules:
    if len(text) > RULES_LIMIT:
        raise too_large(RULES_LIMIT)
    lines = ["" if is_fence(line) else line for line in tidy(text).split("\n")]
    for line in lines:
        if (header := re.fullmatch(r" *# *malpy-rules +(\S+) *", line)) and header[1] != str(RULES_FORMAT):
            raise InputError(message("input.newer_format", given=excerpt(header[1]), known=RULES_FORMAT))
    table = _toml("\n".join(lines))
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
        except InputError as error:
            raise _at_key(error, key, lines) from None
    values |= {setting_named(key).name: value for key, value in (changes or {}).items()}
    return replace(named_rules().changed(**values), name=name_given)


def _toml(text: str) -> dict[str, object]:
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:  # a word processor may have curled the quotes
            return tomllib.loads(re.sub("[‚‘’]", "'", re.sub("[„“”]", '"', text)))
    except (ValueError, RecursionError) as error:
        # Python 3.11 gives the place only in its English sentence.
        place = re.search(r"\(at line ([0-9]+)", str(error))
        lines = text.rstrip().split("\n")
        number = min(int(place[1]), len(lines)) if place else len(lines)
        line = lines[number - 1].strip()
        twice = str(error).startswith("Cannot overwrite")
        cause = message("settings.key_twice" if twice else "settings.bad_toml", given=excerpt(line))
        raise TextLine(number, line).blame(cause) from None


def _at_key(error: InputError, key: str, lines: list[str]) -> InputError:
    for number, line in enumerate(lines, 1):
        if re.match(rf"[ \[\"']*+{re.escape(key)}(?![\w-])", line):
            return error.at(message("input.line", line=number))
    return error


def write_rules(rules: Rules, lang: Language = "en") -> str:
    """A commented file that `read_rules` reads back as the same rules."""
    lines = [f"# malpy-rules {RULES_FORMAT}", *_comment(message("settings.file_header").text(lang))]
    if rules.name and rules.name not in specification.rule_sets():
        lines += ["", f"name = {_literal(printable(rules.name)[:_NAME_LIMIT])}"]
    for name, value in rules.settings().items():
        setting = specification.settings()[name]
        lines += ["", *_comment(f"{setting.title[lang]}. {setting.sentence(value, lang)}")]
        lines += _comment(f"{_values(setting, lang)} {setting.why[lang]}")
        if name == "start":
            lines += _comment(message("settings.file_start").text(lang))
            lines.append(f"#   {_literal(tuple(map(str, rules.start_fields)))}")
        lines.append(f"{name} = {_literal(setting.default if value is None else value)}")
    return "\n".join(lines) + "\n"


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
