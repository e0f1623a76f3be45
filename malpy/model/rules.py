"""A rule set: a value for every setting, and what follows from them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Literal

from malpy import specification
from malpy.model.board import COLOURS, Token
from malpy.model.enforcement import enforces
from malpy.model.field import Field, centre, field_named, fields, symmetries
from malpy.model.position import Seats
from malpy.model.settings import checked, setting_named, spelled
from malpy.specification import SettingValue
from malpy.support.errors import InputError, choices_hint
from malpy.support.messages import excerpt, message

PLAYER_COUNTS = (2, 3, 4, 5, 6)
BANANAS_IN_BOX = 10


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Always valid. Start from a named rule set, and vary it with `changed`."""

    radius: int
    start: str | tuple[str, ...]
    monkeys: int | None
    greys: int
    grey_fields: Literal["any", "not-vacated", "start"]
    grey_after_win: bool
    undo_ban: Literal["exact", "same-monkey", "off"]
    stuck: Literal["void", "pass"]
    repetition: int
    next_starter: Literal["youngest", "rotate", "winner"]
    bananas: int
    crazy: bool
    name: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        for name, setting in specification.settings().items():
            object.__setattr__(self, name, checked(setting, getattr(self, name)))
        if isinstance(self.start, tuple):  # the order of a list means nothing
            object.__setattr__(self, "start", tuple(map(str, self.start_fields)))
        if self.repetition == 1:
            raise InputError(message("settings.repetition_one"))
        if not self.player_counts:
            fewest = min(map(self.monkeys_placed, PLAYER_COUNTS))
            raise InputError(message("settings.nobody_fits", fields=len(self.start_fields), monkeys=fewest))

    def changed(self, /, **settings: object) -> "Rules":
        values: dict[str, Any] = self.settings()
        values |= {setting_named(name).name: value for name, value in settings.items()}
        return Rules(**values, name=self.name)

    def settings(self) -> dict[str, SettingValue]:
        return {name: getattr(self, name) for name in specification.settings()}

    def to_json(self) -> dict[str, object]:
        return {name: list(v) if isinstance(v, tuple) else v for name, v in self.settings().items()}

    def differences(self, base: "Rules") -> Mapping[str, SettingValue]:
        return {name: value for name, value in self.settings().items() if value != getattr(base, name)}

    def __str__(self) -> str:
        """The nearest named rule set, and the settings that differ: `standard bananas=3`."""
        base = min(map(named_rules, specification.rule_sets()), key=lambda b: len(self.differences(b)))
        return " ".join([base.name, *(f"{k}={spelled(v)}" for k, v in self.differences(base).items())])

    @cached_property
    def start_fields(self) -> tuple[Field, ...]:
        if isinstance(self.start, tuple):
            return _listed_fields(self.start, self.radius)
        first_ring = [f for f in fields(self.radius) if f.distance == 1]
        second_ring = [f for f in fields(self.radius) if f.distance == 2]
        between_corners = [f for f in second_ring if 0 not in (f.r, f.q, f.r + f.q)]
        layouts = {
            "ring": second_ring,
            "star": first_ring + between_corners,
            "inner": first_ring + second_ring,
        }
        return tuple(sorted(layouts[self.start]))

    @enforces("troops")
    def troop(self, players: int) -> int:
        """How many monkeys each player has."""
        return self.monkeys or {2: 6, 3: 4, 4: 3, 5: 2, 6: 2}[players]

    @enforces("ownerless")
    def has_ownerless(self, players: int) -> bool:
        return players == 5 and self.monkeys is None

    def colours(self, seats: Seats) -> tuple[Token, ...]:
        """The colours in play: the players', then the ownerless one if there is one."""
        if self.has_ownerless(len(seats)):
            return (*seats, *(colour for colour in COLOURS if colour not in seats))
        return seats

    def monkeys_placed(self, players: int) -> int:
        return self.troop(players) * (players + self.has_ownerless(players))

    @cached_property
    def player_counts(self) -> tuple[int, ...]:
        """The player counts whose monkeys fit on the start fields."""
        return tuple(n for n in PLAYER_COUNTS if self.monkeys_placed(n) <= len(self.start_fields))

    def require_players(self, players: int) -> None:
        if players not in PLAYER_COUNTS:
            raise InputError(message("notation.bad_players", given=players))
        if players not in self.player_counts:
            needed, room = self.monkeys_placed(players), len(self.start_fields)
            raise InputError(message("settings.do_not_fit", players=players, monkeys=needed, fields=room))


def _listed_fields(names: tuple[str, ...], radius: int) -> tuple[Field, ...]:
    listed: list[Field] = []
    try:
        for name in names:
            start = field_named(name, radius)
            if start in listed:
                raise InputError(message("notation.listed_twice", field=start))
            if start == centre(radius):
                raise InputError(message("settings.start_on_stone", field=start))
            listed.append(start)
    except InputError as error:
        raise error.at("start") from None
    return tuple(sorted(listed))


@cache
def named_rules(name: str = "standard") -> Rules:
    rule_sets = specification.rule_sets()
    if name not in rule_sets:
        hint = choices_hint(name, rule_sets)
        raise InputError(message("settings.unknown_rule_set", given=excerpt(name), hint=hint))
    values: dict[str, Any] = {key: setting.default for key, setting in specification.settings().items()}
    values.update(rule_sets[name])
    return Rules(**values, name=name)


def symmetries_keeping(kept: Iterable[Field], radius: int) -> list[Mapping[Field, Field]]:
    members = set(kept)
    return [image for image in symmetries(radius) if {image[field] for field in members} == members]
