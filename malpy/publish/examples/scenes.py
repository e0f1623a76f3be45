"""A scene: a record that the model has played, kept step by step so that it can be drawn."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from malpy.model.match import Match
from malpy.model.move import Move, Place
from malpy.model.placement import Placement
from malpy.model.position import Pattern, Position, Seats
from malpy.model.record import Record, RecordedRound, RecordedStep
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.refereeing.records import Ruling, referee
from malpy.refereeing.steps import play_step
from malpy.specification import Translated
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import LANGUAGES, Message, message


@dataclass(frozen=True)
class Frame:
    """How the match stands, and the step that is tried next, if any."""

    match: Match
    step: Place | Move | None = None
    refused: bool = False

    @property
    def placing(self) -> bool:
        return isinstance(self.match.stage, Placement)


@dataclass(frozen=True)
class Scene:
    """`topic` is the rule that the scene is an example of, if it is one."""

    record: Record
    caption: Translated | None = None
    face_down: bool = False
    topic: str | None = None

    @property
    def rules(self) -> Rules:
        return self.record.rules

    @property
    def moves(self) -> int:
        return sum(isinstance(step.action, Move) for played in self.record.rounds for step in played.steps)

    @cached_property
    def ruling(self) -> Ruling:
        return referee(self.record)

    @property
    def broken_rule(self) -> str | None:
        return self.ruling.refusal.reasons[0].rule if self.ruling.refusal else None

    @property
    def is_played_out(self) -> bool:
        """Whether the model got to the record's last step, be that one legal or not."""
        if not self.ruling.refusal:
            return True
        *earlier, last = self.record.rounds
        shorter = (*earlier, replace(last, steps=last.steps[:-1])) if last.steps else tuple(earlier)
        return not referee(Record(self.rules, shorter)).refusal

    def starts(self) -> list[Pattern]:
        """Each position at which a round of the record is taken up, with the seats that play it."""
        return [
            replace(played.start, seats=match.seats, seats_given=True)
            for played, match in zip(self.record.rounds, self._openings(), strict=False)
            if played.start
        ]

    def _openings(self) -> Iterator[Match]:
        """The match as each round begins, as far as the record is legal."""
        first, *later = self.record.rounds
        rounds = (replace(first, seats=self.ruling.draw), *later)
        for number, played in enumerate(rounds):
            opening = referee(Record(self.rules, (*rounds[:number], replace(played, steps=()))))
            if opening.refusal or opening.match is None:
                return
            yield opening.match

    def frames(self) -> Iterator[Frame]:
        """A frame before each step and at each round's end, as far as the record is legal."""
        for played, match in zip(self.record.rounds, self._openings(), strict=False):
            for step in played.steps:
                try:
                    following = play_step(match, step)
                except IllegalMoveError:
                    yield Frame(match, step.action, refused=True)
                    return
                yield Frame(match, step.action)
                match = following
            yield Frame(match)

    def saying(self, caption: Message) -> "Scene":
        return replace(self, caption={lang: caption.text(lang) for lang in LANGUAGES})

    def under(self, rules: Rules) -> "Scene":
        return replace(self, record=Record(rules, self.record.rounds))

    def outcome(self) -> tuple[Message, ...]:
        """Why the record is refused, or else how things stand at its end."""
        if self.ruling.refusal:
            return tuple(reason.message for reason in self.ruling.refusal.reasons)
        return (standing(self.ruling.match),) if self.ruling.match else ()


def standing(match: Match) -> Message:
    if champion := match.champion():
        return message("scene.champion", colour=champion.label)
    if match.state is State.WON:
        return (
            message("scene.won", colour=match.winner.label) if match.winner else message("moves.won_hidden")
        )
    if match.state is not State.PLAYING:
        return message(f"scene.{match.state}")
    mover = match.seats[match.position.turn - 1].label
    if not isinstance(match.stage, Placement):
        return message("scene.to_move", colour=mover)
    return message("scene.to_place", colour=mover) if match.stage.seat else message("scene.ownerless_left")


def round_from(start: Position | Seats | None, steps: Iterable[Place | Move] = ()) -> RecordedRound:
    """A round that begins at a position, or with a placement by these seats, or by whoever is due."""
    listed = tuple(RecordedStep(step) for step in steps)
    if isinstance(start, Position):
        return RecordedRound(start.players, start.seats, start.pattern(), listed)
    return RecordedRound(len(start) if start else None, start, None, listed)


def scene(rules: Rules, *rounds: RecordedRound) -> Scene:
    return Scene(Record(rules, rounds))
