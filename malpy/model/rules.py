"""A rule set: a value for every setting, and what follows from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, Literal

from malpy import specification
from malpy.model.board import COLOURS, Token
from malpy.model.drawing import read_drawing
from malpy.model.enforcement import enforces
from malpy.model.field import Field, Symmetry
from malpy.model.layout import Layout, hexagon_layout
from malpy.model.position import Seats
from malpy.model.settings import all_checked, listed_fields, overlaid, spelled
from malpy.specification import SettingValue
from malpy.support.errors import InputError, choices_hint
from malpy.support.messages import excerpt, message

PLAYER_COUNTS = tuple(specification.box().deals)
BANANAS_IN_BOX = specification.box().bananas


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Always valid. Start from a named rule set, and vary it with `changed`.

    A regular hexagon with a central stone has `radius` and `start`; any other layout has `board`.
    Engines read the properties that follow from the settings, and never compare a setting's value.
    """

    radius: int | None
    start: str | tuple[str, ...] | None
    board: str | None = None
    monkeys: int | None
    greys: int
    grey_fields: Literal["any", "not-vacated", "start", "rim"] | tuple[str, ...]
    grey_after_win: bool
    undo_ban: Literal["exact", "same-monkey", "off"]
    stuck: Literal["void", "pass"]
    repetition: int
    next_starter: Literal["youngest", "rotate", "winner"]
    bananas: int
    crazy: bool
    name: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        for name, value in all_checked(self.settings()).items():
            object.__setattr__(self, name, value)
        # The order of a list means nothing, so equal rule sets must not differ by it.
        if isinstance(self.start, tuple):
            object.__setattr__(self, "start", tuple(map(str, self.start_fields)))
        if isinstance(self.grey_fields, tuple):
            object.__setattr__(self, "grey_fields", tuple(map(str, self.grey_targets)))
        if self.repetition == 1:
            raise InputError(message("settings.repetition_one"))
        if not self.player_counts:
            fewest = min(map(self.monkeys_placed, PLAYER_COUNTS))
            raise InputError(message("settings.nobody_fits", fields=len(self.start_fields), monkeys=fewest))

    def changed(self, /, **settings: object) -> "Rules":
        values: dict[str, Any] = overlaid(self.settings(), settings)
        return Rules(**values, name=self.name)

    def settings(self) -> dict[str, SettingValue]:
        return {name: getattr(self, name) for name in specification.settings()}

    def to_json(self) -> dict[str, object]:
        return {name: list(v) if isinstance(v, tuple) else v for name, v in self.settings().items()}

    def differences(self, base: "Rules") -> Mapping[str, SettingValue]:
        """The changes that make these rules from `base`."""
        own = specification.in_use(self.settings())
        return {name: value for name, value in own.items() if value != getattr(base, name)}

    def __str__(self) -> str:
        """The nearest named rule set, and the settings that differ: `standard bananas=3`."""
        names = specification.rule_sets() if self.is_assumed else ["standard"]
        base = min(map(named_rules, names), key=lambda named: len(self.differences(named)))
        return " ".join([base.name, *(f"{k}={spelled(v)}" for k, v in self.differences(base).items())])

    @property
    def is_assumed(self) -> bool:
        """Whether the layout is our guess at the real board, rather than the user's drawing."""
        return self.board is None

    @cached_property
    def layout(self) -> Layout:
        if self.board is not None:
            return read_drawing(self.board)
        assert self.radius is not None
        if isinstance(self.start, str):
            return hexagon_layout(self.radius, self.start)
        plain = hexagon_layout(self.radius, "ring")
        return replace(plain, start_fields=listed_fields("start", self.start or (), plain))

    @property
    def start_fields(self) -> tuple[Field, ...]:
        return self.layout.start_fields

    @cached_property
    def grey_targets(self) -> tuple[Field, ...]:
        """The fields on which a grey may be put when they are free, in reading order."""
        layout = self.layout
        if isinstance(self.grey_fields, tuple):
            return listed_fields("grey_fields", self.grey_fields, layout)
        allowed = {
            "any": layout.fields,
            "not-vacated": layout.fields,
            "start": layout.start_fields,
            "rim": layout.rim,
        }[self.grey_fields]
        return tuple(field for field in layout.monkey_fields if field in allowed)

    @property
    def grey_may_take_vacated(self) -> bool:
        """Whether the field that the escaping monkey has just left counts as free."""
        return self.grey_fields != "not-vacated"

    @property
    def bans_return(self) -> bool:
        """Whether the monkey that has just jumped may not jump straight back."""
        return self.undo_ban != "off"

    @property
    def bans_jumper(self) -> bool:
        """Whether the monkey that has just jumped may not move at all."""
        return self.undo_ban == "same-monkey"

    @property
    def has_passing(self) -> bool:
        """Whether a player whose only jumps are banned passes."""
        return self.stuck == "pass"

    @cached_property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """The rotations and reflections that map every game onto a game, the identity first."""
        return self.layout.symmetries_keeping(self.start_fields, self.grey_targets)

    @enforces("troops")
    def troop(self, players: int) -> int:
        """How many monkeys each player has."""
        return self.monkeys or specification.box().deals[players].troop

    @enforces("ownerless")
    def has_ownerless(self, players: int) -> bool:
        return self.monkeys is None and specification.box().deals[players].colours > players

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


@cache
def named_rules(name: str = "standard") -> Rules:
    rule_sets = specification.rule_sets()
    if name not in rule_sets:
        hint = choices_hint(name, rule_sets)
        raise InputError(message("settings.unknown_rule_set", given=excerpt(name), hint=hint))
    values: dict[str, Any] = {key: setting.default for key, setting in specification.settings().items()}
    values.update(rule_sets[name])
    return Rules(**values, name=name)
