"""The model's own step as circuits, got by following its source, and where it differs from `field_step`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from malpy.model import jumping
from malpy.model.board import Board
from malpy.model.field import DIRECTIONS, Field
from malpy.model.match import Match
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Position
from malpy.model.round import Round, State, occurrence
from malpy.model.rules import Rules
from malpy.smt.circuits import FALSE, TRUE, Bit, every, one_of, several, some, true_inputs
from malpy.smt.field_step import FieldBits, FieldMove, FieldPosition, one_field
from malpy.smt.following.follower import Behaviour, Follower
from malpy.smt.following.operations import Doubt
from malpy.smt.following.values import Instance, Items, Opaque, Options, Table, choice, identity, spread
from malpy.support.errors import IllegalMoveError

# These work out the layout and the settings, and never see a position.
_TRUSTED = ("malpy.model.field", "malpy.model.layout", "malpy.model.rules", "malpy.specification")
_WORDING = ("malpy.support.messages", "logging")
MOST_OCCURRENCES = 100


class Difference(StrEnum):
    """What the model does otherwise. The first two show in a move that it plays."""

    ACCEPTS = "accepts"
    RESULT = "result"
    REFUSES = "refuses"
    CRASHES = "crashes"
    FORGETS = "forgets"
    WINNER = "winner"
    LISTS = "lists"
    STATE = "state"
    LANDING = "landing"


@dataclass(frozen=True, eq=False)
class ProofCase:
    """A part of the proof, small enough for the solver: for each kind of difference, where it shows."""

    name: str
    differences: Mapping[Difference, Bit]

    @staticmethod
    def of(name: str, differences: Iterable[tuple[Difference, Bit]]) -> "ProofCase":
        found = list(differences)
        return ProofCase(name, {kind: some(bit for of, bit in found if of is kind) for kind in Difference})

    @property
    def differs(self) -> Bit:
        return some(self.differences.values())


@dataclass(frozen=True)
class _Earlier:
    """Stands in for a round's history, in which the position called `key` has occurred so many `times`."""

    key: str
    times: int
    added: tuple[str, ...] = ()

    def count(self, seen: str) -> int:
        return self.times if seen is self.key else 0

    def add(self, seen: str) -> "_Earlier":
        return replace(self, added=(*self.added, seen))


class ModelStep:
    """`doubts` grows as differences are asked for: it says where the source could not be followed."""

    def __init__(self, rules: Rules, tick: Callable[[], None] = lambda: None) -> None:
        self.rules, self.position = rules, FieldPosition.unknown(rules)
        self.move = FieldMove.unknown(rules.layout.fields)
        self.doubts: dict[Doubt, Bit] = {}
        self._targets = one_field("move_to", rules.layout.fields)
        self._follower = Follower(_TRUSTED, _WORDING, tick)
        self._value = _as_value(self.position)
        limit = rules.repetition
        earlier = sorted({*range(min(limit, MOST_OCCURRENCES) + 1), max(0, limit - 2), max(0, limit - 1)})
        self.occurrences = list(zip(one_of("occurred", len(earlier)), earlier, strict=True))
        self.is_repeated = some(bit for bit, times in self.occurrences if 0 < limit <= times + 1)

    def _follow(self, function: Callable[..., Any], *arguments: Any, where: Bit = TRUE) -> Behaviour:
        behaviour = self._follower.follow(function, *arguments)
        for doubt, bit in behaviour.doubts.items():
            self.doubts[doubt] = self.doubts.get(doubt, FALSE) | (where & bit)
        return behaviour

    @cached_property
    def _key(self) -> Any:
        return self._follow(occurrence, self._value, self.rules).value

    @cached_property
    def _match(self) -> Instance:
        """At this position, with any past."""
        unknown = Opaque(is_inert=True)
        earlier: Any = unknown
        if self.rules.repetition:
            earlier = Instance(_Earlier, {"key": self._key, "times": choice(self.occurrences), "added": ()})
        stage = _filled(Round, unknown, rules=self.rules, position=self._value, earlier=earlier)
        return _filled(Match, unknown, rules=self.rules, stage=stage)

    def inputs_for(self, position: Position, move: Move) -> set[Bit]:
        """The inputs that are true in this position, with this move."""
        any_position, last, fields = self.position, position.last, self.rules.layout.fields
        chosen = [any_position.turns[position.turn - 1], self.occurrences[0][0]]
        chosen += [
            one_of("players", len(self.rules.player_counts))[self.rules.player_counts.index(position.players)]
        ]
        chosen += [seat[colour] for seat, colour in zip(any_position.seats, position.seats, strict=False)]
        for field, token in position.board.items():
            chosen += [any_position.taken[field], any_position.tokens[field][token]]
        if isinstance(last, Jump):
            chosen += [any_position.last_origin[last.origin], any_position.last_landing[last.landing]]
        else:
            chosen.append(any_position.lasts[last])
        if not isinstance(move, Pass):
            target = move.landing if isinstance(move, Jump) else move.grey
            chosen += [one_field("move_from", fields)[move.origin], self._targets[target or fields[0]]]
            chosen.append(one_of("move", 4)[0 if isinstance(move, Jump) else 1 if target else 2])
        return true_inputs(chosen)

    def landings(self) -> list[ProofCase]:
        """Of the single jump, from a field that is taken."""
        rows = enumerate(self.rules.layout.rows, 1)
        return [
            ProofCase.of(f"row {n}", (each for origin in row for each in self._landings(origin)))
            for n, row in rows
        ]

    def _landings(self, origin: Field) -> Iterator[tuple[Difference, Bit]]:
        taken = self.position.taken
        for direction in DIRECTIONS:
            found = self._follow(jumping.landing, self._value, origin, direction, where=taken[origin])
            due = choice(landing_options(taken, origin, direction))
            yield Difference.LANDING, taken[origin] & (found.fails | _unlike(found.value, due))

    def cases(self) -> list[ProofCase]:
        """The end of the round and the pass; then one origin at a time, with all its targets at once."""
        wrongly_listed = self._wrongly_listed()
        whole = [*self._of_position(), *self._of_pass(), (Difference.LISTS, wrongly_listed.pop(None))]
        return [ProofCase.of("the end and the pass", whole)] + [
            ProofCase.of(f"from {origin}", [*self._of_moves_from(origin), (Difference.LISTS, listed)])
            for origin, listed in wrongly_listed.items()
            if origin
        ]

    def _of_position(self) -> Iterator[tuple[Difference, Bit]]:
        position, goes_on = self.position, ~self.position.is_won & ~self.is_repeated
        winner, state, listed = (self._follow(read, self._match) for read in (_winner, _state, _listed))
        yield Difference.CRASHES, winner.fails | state.fails | listed.fails
        winners = [*((bit, colour) for colour, bit in position.winners.items()), (~position.is_won, None)]
        yield Difference.WINNER, ~winner.fails & _unlike(winner.value, choice(winners))
        states = {
            State.WON: position.is_won,
            State.REPEATED: ~position.is_won & self.is_repeated,
            State.STUCK: goes_on & position.step.is_stuck,
            State.PLAYING: goes_on & ~position.step.is_stuck,
        }
        yield Difference.STATE, ~state.fails & _unlike(state.value, _options(states))

    def _wrongly_listed(self) -> dict[Field | None, Bit]:
        """By the move's origin: whether a move is listed twice, or though illegal, or not though legal."""
        listed = self._follow(_listed, self._match)
        ways: dict[Any, list[Bit]] = {move: [] for move in self.position.step.legal}
        for outer, entry in listed.value.entries if isinstance(listed.value, Items) else ():
            for inner, move in spread(entry) or [(TRUE, None)]:
                ways.setdefault(move, []).append(outer & inner)
        wrong: dict[Field | None, list[Bit]] = {origin: [] for origin in (None, *self.move.origin)}
        for move, bits in ways.items():
            differs = several(bits) | (some(bits) ^ self._is_legal(move))
            wrong.get(getattr(move, "origin", None), wrong[None]).append(differs)
        return {origin: ~listed.fails & some(bits) for origin, bits in wrong.items()}

    def _is_legal(self, move: Move) -> Bit:
        return self.position.step.legal.get(move, FALSE) & ~self.is_repeated

    def _of_pass(self) -> Iterator[tuple[Difference, Bit]]:
        due = self.position.after(None, {}, is_jump=False)
        return self._of_move(Pass(), self.move.equals(Pass()), self._is_legal(Pass()), due)

    def _of_moves_from(self, origin: Field) -> Iterator[tuple[Difference, Bit]]:
        move, position, targets = self.move, self.position, self._targets
        without_grey, due = Escape(origin), position.after(origin, {}, is_jump=False)
        yield from self._of_move(without_grey, move.equals(without_grey), self._is_legal(without_grey), due)
        for kind, name, is_kind in ((Jump, "landing", move.is_jump), (Escape, "grey", move.is_escape)):
            legal = some(bit & self._is_legal(kind(origin, field)) for field, bit in targets.items())
            given = Instance(kind, {"origin": origin, name: _options(targets)})
            due = position.after(origin, targets, is_jump=kind is Jump)
            yield from self._of_move(
                given, every([move.origin[origin], is_kind, move.has_target]), legal, due
            )

    def _of_move(
        self, move: Any, where: Bit, legal: Bit, due: FieldPosition
    ) -> Iterator[tuple[Difference, Bit]]:
        played = self._follow(_played, self._match, move, where=where)
        refused = some(bit for kind, bit in played.raises.items() if issubclass(kind, IllegalMoveError))
        crashes = some(bit for kind, bit in played.raises.items() if not issubclass(kind, IllegalMoveError))
        yield Difference.ACCEPTS, every([where, ~played.fails, ~legal])
        yield Difference.REFUSES, every([where, refused, legal])
        yield Difference.CRASHES, where & crashes
        is_played = every([where, ~played.fails, legal])
        if not isinstance(played.value, tuple):
            yield Difference.RESULT, is_played
            return
        board, seats, turn, last, added = played.value
        yield Difference.RESULT, is_played & self._leads_elsewhere(board, seats, turn, last, due)
        if self.rules.repetition:
            yield Difference.FORGETS, is_played & ~self._follower.equal(added, (self._key,))

    def _leads_elsewhere(self, board: Any, seats: Any, turn: Any, last: Any, due: FieldPosition) -> Bit:
        expected = _as_value(due).attributes
        found = board.entries if isinstance(board, Table) else {None: (TRUE, None)}
        wanted = expected["board"].attributes["_tokens"].entries
        differs = [_unlike(turn, expected["turn"]), _unlike(last, expected["last"])]
        for field in found | wanted:
            (there, token), (is_due, due_token) = (each.get(field, (FALSE, None)) for each in (found, wanted))
            differs += [there ^ is_due, is_due & _unlike(token, due_token)]
        differs.append(~self._follower.equal(seats, self._value.attributes["seats"]))
        return some(differs)


# These four are followed, like the model's own functions, and ask what a user of `Match` would ask.
def _winner(match: Match) -> object:
    return match.winner


def _state(match: Match) -> object:
    return match.state


def _listed(match: Match) -> object:
    return list(match.legal_steps())


def _played(match: Match, move: Move) -> object:
    following: Any = match.play(move)
    position, added = following.position, following.stage.earlier.added
    return dict(position.board), position.seats, position.turn, position.last, added


def landing_options(taken: FieldBits, origin: Field, direction: tuple[int, int]) -> Options:
    """Where a jump comes down: on the first point that is not taken, unless that is the very next."""
    options, unbroken = Options(), TRUE
    while unbroken is not FALSE:
        steps = len(options) + 1
        point = Field(origin.r + steps * direction[0], origin.q + steps * direction[1], origin.outline)
        options.append((unbroken & ~taken.get(point, FALSE), point if options else None))
        unbroken &= taken.get(point, FALSE)
    return options


def _filled(kind: type, unknown: Opaque, **known: Any) -> Instance:
    return Instance(kind, dict.fromkeys(kind.__dataclass_fields__, unknown) | known)  # type: ignore[attr-defined]


def _options(bits: Mapping[Any, Bit] | Iterable[tuple[Any, Bit]]) -> Any:
    return choice((bit, value) for value, bit in dict(bits).items())


def _as_value(position: FieldPosition) -> Instance:
    """The model's `Position`, with a choice wherever this one has bits."""
    tokens = {field: (bit, _options(position.tokens[field])) for field, bit in position.taken.items()}
    board = {"_outline": position.rules.layout.outline, "_tokens": Table(tokens, ordered=False)}
    jump = Instance(
        Jump, {"origin": _options(position.last_origin), "landing": _options(position.last_landing)}
    )
    attributes = {
        "board": Instance(Board, board),
        "seats": Items(tuple, list(zip(position.seated, map(_options, position.seats), strict=True))),
        "turn": _options(enumerate(position.turns, 1)),
        "last": _options([*position.lasts.items(), (jump, position.has_jumped)]),
    }
    return Instance(Position, attributes)


def _unlike(one: Any, other: Any) -> Bit:
    """Where two values differ. Options that were put together alike cancel out at once."""
    if one is other:
        return FALSE
    sides: list[dict[object, Bit]] = [{}, {}]
    for side, value in zip(sides, (one, other), strict=True):
        for bit, plain in spread(value) or [(TRUE, object())]:
            side[identity(plain)] = side.get(identity(plain), FALSE) | bit
    return some(sides[0].get(key, FALSE) ^ sides[1].get(key, FALSE) for key in sides[0] | sides[1])
