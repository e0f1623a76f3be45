"""What running a claim established, and for which boards, players and depth."""

from dataclasses import dataclass
from enum import StrEnum

from malpy.checker.certificate import Certificate
from malpy.model.game import Game
from malpy.model.match import Match
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.support.arguments import as_choice, wrong_type
from malpy.support.messages import Language, Message, message, printable

TOKENS_TIE = "z3_steps_equal_the_models"

Text = str | Message


def in_language(text: Text, lang: Language) -> str:
    return text.text(lang) if isinstance(text, Message) else "\n".join(map(printable, text.split("\n")))


class Status(StrEnum):
    PROVED = "proved"
    EXHAUSTED = "exhausted"
    TESTED = "tested"
    WITNESSED = "witnessed"
    REFUTED = "refuted"
    UNKNOWN = "unknown"
    SKIPPED = "skipped"


HOLDING = (Status.PROVED, Status.EXHAUSTED, Status.TESTED)


@dataclass(frozen=True)
class Scope:
    """`radius` is None for every radius at once, unless the board `is_drawn`; `depth`, for any length."""

    radius: int | None
    players: tuple[int, ...]
    depth: int | None = None
    cases: int | None = None
    samples: int | None = None
    note: Text | None = None
    is_drawn: bool = False

    @property
    def is_every_radius(self) -> bool:
        return self.radius is None and not self.is_drawn

    @property
    def boards(self) -> Message:
        if self.radius is None:
            return message("claims.drawn_board" if self.is_drawn else "claims.every_radius")
        return message("claims.radius", n=self.radius)

    def covers(self, other: "Scope") -> bool:
        return set(other.players) <= set(self.players) and (self.is_every_radius or not other.is_every_radius)

    def text(self, lang: Language = "en") -> str:
        parts: list[Text] = [self.boards]
        if len(self.players) > 2 and self.players[-1] - self.players[0] == len(self.players) - 1:
            parts.append(message("claims.players", counts=f"{self.players[0]}–{self.players[-1]}"))
        elif self.players:
            parts.append(message("claims.players", counts=self.players))
        counts = {"depth": self.depth, "cases": self.cases, "samples": self.samples}
        parts += [message(f"claims.{key}", n=count) for key, count in counts.items() if count is not None]
        return "; ".join(in_language(part, lang) for part in (*parts, self.note) if part)


@dataclass(frozen=True)
class FailedStep:
    """Where a proof broke down. `is_reachable` is what `possible` says of `before`; None is unknown."""

    before: Position
    move: Move | None = None
    after: Position | None = None
    is_reachable: bool | None = None

    def to_json(self) -> dict[str, object]:
        parts = {"before": self.before, "move": self.move, "after": self.after}
        return {key: part and str(part) for key, part in parts.items()} | {"reachable": self.is_reachable}


@dataclass(frozen=True)
class Outcome:
    """Made by the functions below. Without a `scope`, it is the rules' board and every player count, or
    those of the games if there are any.

    `detail` is free text, and `by_hand` states any step of the argument that no machine checked.
    `games` has one game for each player count, where they differ; `game` is the first.
    `is_vacuous`: the claim is `A implies B`, and A never holds. `is_asserted`: only its author says so.
    A proof that was widened to every radius falls back to `narrow_scope` if the `TOKENS_TIE` fails.
    """

    status: Status
    scope: Scope | None = None
    detail: Text | None = None
    games: tuple[Game, ...] = ()
    shortest: bool = False
    by_hand: Text | None = None
    failed_step: FailedStep | None = None
    certificate: Certificate | None = None
    is_vacuous: bool = False
    is_asserted: bool = False
    narrow_scope: Scope | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "status", as_choice("status", self.status, list(Status)))
        if not isinstance(self.shortest, bool):
            raise wrong_type("shortest", "bool", self.shortest)
        if not isinstance(self.scope, Scope | None):
            raise wrong_type("scope", "Scope", self.scope)
        for name, text in (("detail", self.detail), ("by_hand", self.by_hand)):
            if not isinstance(text, Text | None):
                raise wrong_type(name, "str, Message", text)
        for game in self.games:
            if not isinstance(game, Game):
                raise wrong_type("game", "Game", game)
        # A yes needs a game, and a refutation needs a game or other evidence.
        needs_a_game = self.status is Status.WITNESSED or (self.status is Status.REFUTED and not self.detail)
        if needs_a_game and not self.games:
            raise wrong_type("game", "Game", None)

    @property
    def game(self) -> Game | None:
        return self.games[0] if self.games else None


def proved(scope: Scope | None = None, *, detail: Text | None = None, by_hand: Text | None = None) -> Outcome:
    """A solver showed it. For a finding, that the answer is no."""
    return Outcome(Status.PROVED, scope, detail, by_hand=by_hand)


def exhausted(
    scope: Scope | None = None, *, detail: Text | None = None, by_hand: Text | None = None
) -> Outcome:
    """Every case was enumerated. For a finding, the answer is no."""
    return Outcome(Status.EXHAUSTED, scope, detail, by_hand=by_hand)


def tested(scope: Scope | None = None, *, detail: Text | None = None) -> Outcome:  # noqa: PT028
    """A guarantee held on samples. A finding that samples did not answer is `unknown`."""
    return Outcome(Status.TESTED, scope, detail)


def witnessed(
    *games: Game | Match,
    scope: Scope | None = None,
    shortest: bool = False,
    detail: Text | None = None,
    by_hand: Text | None = None,
) -> Outcome:
    """A finding's yes. Say `shortest` only when it is proved, of every game given."""
    return Outcome(Status.WITNESSED, scope, detail, _as_games(games), shortest, by_hand)


def refuted(
    *games: Game | Match, scope: Scope | None = None, shortest: bool = False, detail: Text | None = None
) -> Outcome:
    """A guarantee fails. Where no game can show it, as for a failed example, `detail` is the evidence."""
    return Outcome(Status.REFUTED, scope, detail, _as_games(games), shortest)


def _as_games(given: tuple[Game | Match, ...]) -> tuple[Game, ...]:
    return tuple(Game.of(each) if isinstance(each, Match) else each for each in given)


def unknown(detail: Text, *, scope: Scope | None = None) -> Outcome:
    """Neither shown nor refuted, and why."""
    return Outcome(Status.UNKNOWN, scope, detail)


def skipped(detail: Text) -> Outcome:
    """Why the claim does not apply to these rules."""
    return Outcome(Status.SKIPPED, None, detail)


# Else pytest would collect `tested` from any module that imports it.
tested.__test__ = False  # type: ignore[attr-defined]
