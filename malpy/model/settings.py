"""Checks a setting's value against `spec/settings.toml`."""

import re

from malpy import specification
from malpy.specification import Setting, SettingValue
from malpy.specification import spelled as spelled
from malpy.support.errors import InputError, choices_hint
from malpy.support.messages import excerpt, message


def setting_named(name: str) -> Setting:
    settings = specification.settings()
    key = name.strip().lower().replace("-", "_")
    if key not in settings:
        raise InputError(message("settings.unknown", given=excerpt(name), hint=choices_hint(key, settings)))
    return settings[key]


def checked(setting: Setting, given: object) -> SettingValue:
    """The value as `Rules` holds it. Text, as typed after `--set`, is read too."""
    value = _from_text(setting, given) if isinstance(given, str) else given
    if setting.name == "monkeys" and value in (None, "troops"):
        return None
    if isinstance(value, bool):
        if isinstance(setting.default, bool):
            return value
    elif isinstance(value, int) and setting.range:
        if setting.range[0] <= value <= setting.range[1]:
            return value
    elif isinstance(value, str) and value in setting.named_values:
        return value
    elif isinstance(value, list | tuple) and "list" in setting.says:
        return tuple(str(name).strip().lower() for name in value)
    raise _bad_value(setting, given)


def _from_text(setting: Setting, text: str) -> object:
    word = text.strip().strip("\"'").lower()
    if re.fullmatch(r"[+-]?[0-9]{1,20}", word):
        return int(word)
    if "list" in setting.says and re.search(r"[0-9]", word):
        return re.findall(r"[^\s,;\[\]\"']+", word)
    literals = {"true": True, "false": False, "none": None, "null": None}
    return literals.get(word, word.replace("_", "-"))


def _bad_value(setting: Setting, given: object) -> InputError:
    shown = "…" if isinstance(given, int) and abs(given) > 10**20 else excerpt(str(given))
    if setting.range:
        hint = message("settings.range", low=setting.range[0], high=setting.range[1])
    else:
        hint = choices_hint(shown, setting.named_values)
    if "list" in setting.says:
        hint = message("settings.or_fields", hint=hint)
    return InputError(message("settings.bad_value", name=setting.name, given=shown, hint=hint))
