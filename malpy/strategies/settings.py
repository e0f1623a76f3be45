"""A strategy for rule sets."""

from collections.abc import Mapping
from contextlib import suppress

from hypothesis import strategies as st

from malpy import specification
from malpy.model.rules import Rules, named_rules
from malpy.model.settings import checked, setting_named
from malpy.specification import HEXAGON_SETTINGS, Setting
from malpy.strategies.picking import pick, some
from malpy.support.errors import InputError

# Large numbers change nothing within a short game, so the small ones are drawn.
_NUMBERS: dict[str, tuple[int, ...]] = {
    "radius": (2, 2, 4, 4, 5, 6),
    "monkeys": (1, 2, 2, 3, 4, 5, 6, 7, 9),
    "greys": (0, 1, 2, 3, 5, 8, 9, 11, 20),
    "repetition": (2, 2, 3),
    "bananas": (1, 3, 4),
}
_MORE_MOVES = ("steps", "chain")  # only if asked for, since few engines know them
_LISTS = {"start": (2, 18), "grey_fields": (1, 8)}  # the fewest and the most fields


def rule_sets(**settings: object) -> st.SearchStrategy[Rules]:
    """Valid rule sets, varied in every setting but those given: `rule_sets(radius=3, crazy=True)`.

    The board is a regular hexagon unless `board` is given. A value may be a strategy: `board=boards()`.
    """
    given = {setting_named(name).name: value for name, value in settings.items()}
    drawn = {name: value for name, value in given.items() if isinstance(value, st.SearchStrategy)}
    if not drawn:
        return _with_fixed(given)
    return st.fixed_dictionaries(drawn).flatmap(lambda values: _with_fixed(given | values, or_nothing=True))


def _with_fixed(given: Mapping[str, object], *, or_nothing: bool = False) -> st.SearchStrategy[Rules]:
    layout_settings = ("board", *HEXAGON_SETTINGS)
    fixed: dict[str, object] = {
        name: checked(setting_named(name), value)
        for name, value in given.items()
        if value is not None or name not in layout_settings
    }
    if "board" not in fixed and any(isinstance(fixed.get(name), tuple) for name in _LISTS):
        fixed.setdefault("radius", named_rules().radius)  # a field's name means something on one board only
    try:
        return _rule_sets(fixed, _roomiest(fixed))
    except InputError:
        if or_nothing:
            return st.nothing()
        raise


def _roomiest(fixed: Mapping[str, object]) -> Rules:
    """Rules with these settings, or the error that says why there are none."""
    try:
        return named_rules().changed(**fixed)
    except InputError:
        more_room = {} if "board" in fixed else {"start": "inner"}
        return named_rules().changed(**{"monkeys": 1, **more_room, **fixed})


def _other_values(setting: Setting) -> list[object]:
    named = [value for value in setting.named_values if value != str(setting.default).lower()]
    return [*named, *_NUMBERS.get(setting.name, ())]


@st.composite
def _rule_sets(draw: st.DrawFn, fixed: dict[str, object], roomiest: Rules) -> Rules:
    settled = {*fixed, "board", *(HEXAGON_SETTINGS if "board" in fixed else ())}
    values = dict(fixed)
    for name, setting in specification.settings().items():
        if name not in settled and name not in _MORE_MOVES:
            varied = draw(st.integers(0, 2)) == 2
            values[name] = pick(draw, _other_values(setting)) if varied else setting.default
    on_this_board = roomiest if "board" in fixed else roomiest.changed(radius=values["radius"], monkeys=1)
    free = [str(field) for field in on_this_board.layout.monkey_fields]
    for name, (fewest, most) in _LISTS.items():
        if name not in settled and draw(st.integers(0, 4)) == 4:
            values[name] = some(draw, free, draw(st.integers(fewest, most)))
    # Too many monkeys for the start fields: take fewer monkeys, or failing that more fields.
    fewer = [roomiest.monkeys, 1] if roomiest.is_assumed else [None, 3, 2, 1]
    for repair in ({}, *({"monkeys": monkeys} for monkeys in fewer)):
        with suppress(InputError):
            return roomiest.changed(**{**values, **repair, **fixed})
    return roomiest.changed(**{**values, "start": roomiest.start, "monkeys": roomiest.monkeys})
