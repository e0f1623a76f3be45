"""A scene: a record that the model has played, kept step by step so that it can be drawn."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from malpy.model.match import Match
from malpy.model.move import Move, Place
from malpy.model.placement import Placement
from malpy.model.position import Pattern, Position, Seats
from malpy.model.record import Record, RecordedRound, RecordedStep
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.notation.given import as_pattern
from malpy.notation.records import read_example
from malpy.refereeing.records import Ruling, referee
from malpy.refereeing.steps import play_step
from malpy.specification import RuleExample
from malpy.support.errors import IllegalMoveError, InputError
from malpy.support.files import located
from malpy.support.messages import Message, message


class Frame(NamedTuple):
    """How the match stands, and the step that is tried next, if any."""

    match: Match
    step: Place | Move | None = None
    refused: bool = False


@dataclass(frozen=True)
class Scene:
    """`topic` is the rule that the scene is an example of, if it is one."""

    record: Record
    caption: Message | None = None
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

    @cached_property
    def frames(self) -> list[Frame]:
        """One before each step and one at each round's end, as far as the record is legal."""
        frames: list[Frame] = []
        for played, match in zip(self.record.rounds, self.ruling.openings, strict=False):
            for step in played.steps:
                try:
                    before, match = match, play_step(match, step)
                except IllegalMoveError:
                    return [*frames, Frame(match, step.action, refused=True)]
                frames.append(Frame(before, step.action))
            frames.append(Frame(match))
        return frames

    def starts(self) -> list[Pattern]:
        """Each position at which a round of the record is taken up, with the seats that play it."""
        begun = zip(self.record.rounds, self.ruling.openings, strict=False)
        return [played.start.seated(match.seats) for played, match in begun if played.start]

    def under(self, rules: Rules) -> "Scene":
        return replace(self, record=Record(rules, self.record.rounds))

    def outcome(self) -> tuple[Message, ...]:
        """Why the record is refused, or else how things stand at its end."""
        if self.ruling.refusal:
            return tuple(reason.message for reason in self.ruling.refusal.reasons)
        return (standing(self.ruling.match),) if self.ruling.match else ()

    def require(self, refused: str | None = None, ends: str | None = None, **said: str | None) -> None:
        """Holds the scene to its author's word on the `state`, the `winner` or the `champion` too.

        None is left unsaid, except that a scene which is not said to be `refused` must be legal.
        """
        refusal, match = self.ruling.refusal, self.ruling.match
        if refusal and (refused != self.broken_rule or not self.ruling.is_played_out):
            facts = {"line": refusal.line, "rule": self.broken_rule, "cause": refusal.reasons[0].message}
            raise InputError(message("extension.refused_unexpectedly", **facts))
        if refused and not refusal:
            raise InputError(message("extension.accepted_unexpectedly", rule=refused))
        if match is None:  # not even the seats were legal
            if ends or any(said.values()):
                raise InputError(message("extension.no_result"))
            return
        if ends and not as_pattern(ends, self.rules).matches(match.position):
            raise other_result("ends", ends, match.position)
        found = {
            "state": match.state,
            "winner": match.winner or "none",
            "champion": match.champion() or "none",
        }
        for name, value in said.items():
            if value not in (None, found[name]):
                raise other_result(name, value, found[name])


def other_result(name: str, said: object, found: object) -> InputError:
    return InputError(message("extension.other_result", name=name, said=said, found=found))


def specified(example: RuleExample) -> Scene:
    """An example written in `spec/`, held to what it says of itself."""
    caption = message("settings.own_sentence", en=example.caption["en"], pl=example.caption["pl"])
    with located(f"spec, {example.rule}"):
        scene = Scene(read_example(example.record), caption, topic=example.rule)
        if example.accepted:
            winner, champion = example.winner or "none", example.champion or "none"
            scene.require(ends=example.ends, state=example.state, winner=winner, champion=champion)
        else:
            scene.require(refused=example.rule)
    return scene


def standing(match: Match) -> Message:
    if champion := match.champion():
        return message("scene.champion", colour=champion.label)
    if match.winner:
        return message("scene.won", colour=match.winner.label)
    if match.state is not State.PLAYING:
        return message("moves.won_hidden" if match.state is State.WON else f"scene.{match.state}")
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


def scene_of(rules: Rules, *rounds: RecordedRound) -> Scene:
    return Scene(Record(rules, rounds))
