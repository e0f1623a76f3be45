"""A rule set: a value for every setting, the rules of the user's own, and what follows from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from typing import Any, Literal

from malpy import specification
from malpy.board.drawing import read_drawing
from malpy.board.field import Field, Symmetry
from malpy.board.layout import Layout, hexagon_layout
from malpy.board.tokens import COLOURS, Board, Token
from malpy.conditions.condition import Clause, Decision
from malpy.model.clauses import clauses_in_force, fields_ever_allowed
from malpy.model.enforcement import enforces
from malpy.model.own_rules import OwnRule, own_rules_from
from malpy.model.position import Seats
from malpy.model.settings import all_checked, as_hexagon_if_it_is_one, listed_fields, overlaid, spelled
from malpy.model.traits import Trait, is_as_printed, traits_of
from malpy.specification import SettingValue
from malpy.support.errors import InputError, choices_hint
from malpy.support.messages import Message, excerpt, message

PLAYER_COUNTS = tuple(specification.box().deals)
BANANAS_IN_BOX = specification.box().bananas


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Always valid. Start from a named rule set, and vary it with `changed`.

    An assumed board has `radius` and `start`, and a drawn one has `board`.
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
    steps: bool = False
    chain: int = 1
    own_rules: tuple[OwnRule, ...] = ()
    name: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        for name, value in all_checked(self.settings()).items():
            object.__setattr__(self, name, value)
        # The order of a list means nothing, so equal rule sets must not differ by it.
        if isinstance(self.start, tuple):
            object.__setattr__(self, "start", tuple(map(str, self.start_fields)))
        if isinstance(self.grey_fields, tuple):
            listed = listed_fields("grey_fields", self.grey_fields, self.layout)
            object.__setattr__(self, "grey_fields", tuple(map(str, listed)))
        if self.repetition == 1:
            raise InputError(message("settings.repetition_one"))
        if not self.player_counts:
            fewest = min(map(self.monkeys_placed, PLAYER_COUNTS))
            raise InputError(message("settings.nobody_fits", fields=len(self.start_fields), monkeys=fewest))
        # Asking for `faces_up` reads the clauses, so a slip in one of the user's is found now. Those of
        # `spec/` wait until they are used, since they may name a field that only the board in force has.
        if (self.own_rules or self.crazy) and self.faces_up and self.crazy:
            rule = self._clauses_that_need_faces_up[0].rule
            raise InputError(message("settings.crazy_with_faces_up", rule=rule))

    def changed(self, /, **settings: object) -> "Rules":
        """`rule`, as in a rules file or in `to_json`, replaces all the rules of the user's own."""
        own_rules = own_rules_from(settings.pop("rule")) if "rule" in settings else self.own_rules
        values: dict[str, Any] = overlaid(self.settings(), settings)
        return Rules(**values, own_rules=own_rules, name=self.name)

    def settings(self) -> dict[str, SettingValue]:
        return {name: getattr(self, name) for name in specification.settings()}

    def to_json(self) -> dict[str, object]:
        settings = {name: list(v) if isinstance(v, tuple) else v for name, v in self.settings().items()}
        own_rules = {own.id: own.to_json() for own in self.own_rules}
        return {**settings, "rule": own_rules} if own_rules else {**settings}

    def differences(self, base: "Rules") -> Mapping[str, SettingValue]:
        """The changes that make these rules from `base`."""
        own = specification.in_use(self.settings())
        return {name: value for name, value in own.items() if value != getattr(base, name)}

    def __str__(self) -> str:
        """The nearest named rule set, and the settings that differ: `standard bananas=3`.

        Own rules are only named, as in `rule=short-rows`, so such a text does not read back.
        """
        names = specification.rule_sets() if self.is_assumed else ["standard"]
        base = min(map(named_rules, names), key=lambda named: len(self.differences(named)))
        changes = {**self.differences(base), "rule": tuple(own.id for own in self.own_rules)}
        return " ".join([base.name, *(f"{key}={spelled(v)}" for key, v in changes.items() if v != ())])

    def __getstate__(self) -> dict[str, object]:
        # All else follows from these, and would only make the pickle large.
        return {each.name: getattr(self, each.name) for each in fields(self)}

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
    def on_hexagon(self) -> "Rules":
        """The same rules by `radius` and `start`, if the drawing is a regular hexagon round a stone."""
        return replace(self, **as_hexagon_if_it_is_one(self.settings()))  # type: ignore[arg-type]

    @cached_property
    def printed(self) -> "Rules":
        """These settings with the moves of the printed game: no rules of the user's own, steps or chains."""
        return replace(self, own_rules=(), steps=False, chain=1)

    def own_rule(self, rule_id: str) -> OwnRule | None:
        return next((own for own in self.own_rules if own.id == rule_id), None)

    def without(self, rule_id: str) -> "Rules":
        """These rules but for one of the user's own."""
        return replace(self, own_rules=tuple(own for own in self.own_rules if own.id != rule_id))

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        """Those of the printed rules and the settings, and then the user's own."""
        return clauses_in_force(self.settings(), self.own_rules, self.layout)

    @cached_property
    def forbid(self) -> tuple[Clause, ...]:
        return tuple(clause for clause in self.clauses if clause.decides is Decision.FORBID)

    @cached_property
    def grey_on(self) -> tuple[Clause, ...]:
        return tuple(clause for clause in self.clauses if clause.decides is Decision.GREY_ON)

    @cached_property
    def wins(self) -> tuple[Clause, ...]:
        return tuple(clause for clause in self.clauses if clause.decides is Decision.WINS)

    def reads(self, *words: str) -> bool:
        """Whether some clause uses one of these words."""
        return any(clause.uses(*words) for clause in self.clauses)

    @cached_property
    def named_fields(self) -> tuple[frozenset[Field], ...]:
        """Each set of fields that a clause lists by name."""
        return tuple(part.fields for clause in self.clauses for part in clause.term.parts() if part.fields)

    @cached_property
    def named_colours(self) -> frozenset[Token]:
        return frozenset(colour for clause in self.clauses for colour in clause.colours)

    @cached_property
    def traits(self) -> Trait:
        return traits_of(self)

    def has(self, needs: Trait) -> bool:
        return needs in self.traits

    def lacks(self, needs: Trait) -> Trait:
        return needs & ~self.traits

    @cached_property
    def _clauses_that_need_colours(self) -> list[Clause]:
        return [each for each in self.clauses if each.reads_colours and not is_as_printed(each, self)]

    @property
    def _clauses_that_need_faces_up(self) -> list[Clause]:
        return [
            clause
            for clause in self._clauses_that_need_colours
            if not (clause.decides is Decision.WINS and clause.only_counts_colours)
        ]

    @property
    def needs_colours(self) -> bool:
        """Whether a board with a face-down monkey cannot be refereed."""
        return bool(self._clauses_that_need_colours)

    @property
    def faces_up(self) -> bool:
        """Whether the monkeys lie face up, because a rule asks where those of some colour stand."""
        return bool(self._clauses_that_need_faces_up)

    def require_colours(self, board: Board) -> None:
        if board.count(Token.FACE_DOWN) and self.needs_colours:
            rule, field = self._clauses_that_need_colours[0].rule, board.fields_of(Token.FACE_DOWN)[0]
            raise InputError(message("settings.face_down_monkey", rule=rule, field=field))

    @cached_property
    def grey_targets(self) -> tuple[Field, ...]:
        """No grey is put anywhere else. With the trait `PRINTED_GREYS`, any free one of these will do."""
        return tuple(self.layout.outline.fields_in(fields_ever_allowed(self.grey_on, self.layout)))

    # The next three describe the clauses only under the traits `PRINTED_GREYS` and `PRINTED_BAN`.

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
        return self.layout.symmetries_keeping(self.start_fields, *self.named_fields)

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


def rules_in_force(rules: Rules) -> Message:
    """The line that ends every result. It names the settings, and says whose board it is."""
    return message("cli.rules_in_force" if rules.is_assumed else "cli.rules_in_force_drawn", rules=rules)


@cache
def named_rules(name: str = "standard") -> Rules:
    rule_sets = specification.rule_sets()
    if name not in rule_sets:
        hint = choices_hint(name, rule_sets)
        raise InputError(message("settings.unknown_rule_set", given=excerpt(name), hint=hint))
    values: dict[str, Any] = {key: setting.default for key, setting in specification.settings().items()}
    values.update(rule_sets[name])
    return Rules(**values, name=name)
