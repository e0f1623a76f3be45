"""Writes a rule set as a TOML file with every value explained."""

import json
import textwrap
from collections.abc import Iterator

from malpy import specification
from malpy.board.drawing import drawing_of
from malpy.conditions.condition import Decision
from malpy.model.own_rules import OwnRule
from malpy.model.rules import Rules
from malpy.notation.rule_files import NAME_LIMIT
from malpy.notation.wording import setting_text
from malpy.specification import Setting, SettingValue
from malpy.support import formats
from malpy.support.messages import Language, message, printable


def write_rules(rules: Rules, lang: Language = "en") -> str:
    """A commented file that `read_rules` reads back as the same rules."""
    lines = [f"# {formats.RULES.stamp}", *_comment(message("settings.file_header").text(lang))]
    if rules.faces_up:
        lines += ["", *_comment(message("rule_files.faces_up").text(lang))]
    if rules.name and rules.name not in specification.rule_sets():
        lines += ["", f"name = {_literal(printable(rules.name)[:NAME_LIMIT])}"]
    for name, value in rules.settings().items():
        setting = specification.settings()[name]
        if name == "board":
            lines += ["", *_board_lines(rules, lang)]
        if name == "board" or name not in specification.in_use(rules.settings()):
            continue
        lines += ["", *_comment(f"{setting.title[lang]}. {setting_text(name, rules, lang)}")]
        lines += _comment(f"{_values(setting, lang)} {setting.why[lang]}")
        if name == "start":
            lines += _comment(message("settings.file_start").text(lang))
            lines.append(f"#   {_literal(tuple(map(str, rules.start_fields)))}")
        lines.append(f"{name} = {_literal(setting.default if value is None else value)}")
    lines += ["", *_comment(message("rule_files.file_own").text(lang))]
    for own in rules.own_rules:
        lines += ["", *own.as_table()]
    if not rules.own_rules:
        sentence = {lang: message("rule_files.file_example").text(lang)}
        example = OwnRule("short-rows", Decision.FORBID, "count(over) > 2", **sentence)
        lines += [f"# {line}" for line in example.as_table()]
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
