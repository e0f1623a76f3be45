"""Checks the settings' values against `spec/settings.toml`."""

import re
from collections.abc import Mapping, Sequence

from malpy import specification
from malpy.board.drawing import drawing_of, read_drawing
from malpy.board.field import Field
from malpy.board.layout import Layout, hexagon_layout
from malpy.specification import HEXAGON_SETTINGS, Setting, SettingValue
from malpy.specification import spelled as spelled
from malpy.support.errors import InputError, choices_hint
from malpy.support.messages import excerpt, message


def setting_named(name: str) -> Setting:
    settings = specification.settings()
    key = name.strip().lower().replace("-", "_")
    if key not in settings:
        raise InputError(message("settings.unknown", given=excerpt(name), hint=choices_hint(key, settings)))
    return settings[key]


def overlaid(values: Mapping[str, object], changes: Mapping[str, object]) -> dict[str, object]:
    """`values` with the changes made. A drawing replaces `radius` and `start`, and they replace a drawing."""
    named = {setting_named(name).name: value for name, value in changes.items()}
    sets_hexagon = any(named.get(name) is not None for name in HEXAGON_SETTINGS)
    values = as_hexagon_if_it_is_one(values) if sets_hexagon else dict(values)
    if named.get("board") is not None:
        values |= dict.fromkeys(HEXAGON_SETTINGS)
    elif values["board"] is not None and (sets_hexagon or "board" in named):
        values |= {name: specification.settings()[name].default for name in (*HEXAGON_SETTINGS, "board")}
    return values | named


def all_checked(values: Mapping[str, object]) -> dict[str, SettingValue]:
    """Every value as `Rules` holds it."""
    if values["board"] is not None and any(values[name] is not None for name in HEXAGON_SETTINGS):
        raise InputError(message("settings.two_boards"))
    in_use = specification.in_use(values)
    return {
        name: checked(setting, in_use[name]) if name in in_use else None
        for name, setting in specification.settings().items()
    }


def as_hexagon_if_it_is_one(values: Mapping[str, object]) -> dict[str, object]:
    """A drawing of a regular hexagon with a central stone plays just as its radius and start do."""
    settings = specification.settings()
    if values["board"] is None:
        return dict(values)
    layout = read_drawing(str(checked(settings["board"], values["board"])))
    if layout.radius is None or not settings["radius"].allows(layout.radius):
        return dict(values)
    named = (name for name in settings["start"].named_values if hexagon_layout(layout.radius, name) == layout)
    start = next(named, tuple(map(str, layout.start_fields)))
    return {**values, "radius": layout.radius, "start": start, "board": None}


def listed_fields(setting_name: str, names: Sequence[str], layout: Layout) -> tuple[Field, ...]:
    listed: list[Field] = []
    try:
        if not names:
            raise InputError(message("settings.empty_list"))
        for name in names:
            field = layout.field_named(name)
            if field in listed:
                raise InputError(message("notation.listed_twice", field=field))
            if field in layout.stones:
                raise InputError(message("settings.listed_stone", field=field))
            listed.append(field)
    except InputError as error:
        raise error.at(setting_name) from None
    return tuple(sorted(listed))


def checked(setting: Setting, given: object) -> SettingValue:
    """The value as `Rules` holds it. Text, as typed after `--set`, is read too."""
    if "drawing" in setting.says:
        return _checked_drawing(given)
    value = _from_text(setting, given) if isinstance(given, str) else _plain(given)
    if setting.name == "monkeys" and value in (None, "troops"):
        return None
    if isinstance(value, bool):
        if isinstance(setting.default, bool):
            return value
        if not value and "off" in setting.named_values:
            return "off"
    elif isinstance(value, int):
        if setting.allows(value):
            return value
    elif isinstance(value, str) and value in setting.named_values:
        return value
    elif isinstance(value, list | tuple) and "list" in setting.says:
        return tuple(str(name).strip().lower() for name in value)
    raise _bad_value(setting, given)


def _plain(given: object) -> object:
    """NumPy's numbers, truths and arrays as Python's."""
    return given.tolist() if hasattr(given, "tolist") else given


def _checked_drawing(given: object) -> str:
    if isinstance(given, list | tuple) and all(isinstance(row, str) for row in given):
        given = "\n".join(given)
    if not isinstance(given, str):
        raise InputError(message("settings.empty_drawing"))
    return drawing_of(read_drawing(given))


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
