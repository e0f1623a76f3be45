"""Plays a record in the model, up to its first step that breaks a rule."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from malpy.deduction.counting import assume, piece_faults
from malpy.deduction.hidden_colours import FaceDownRound
from malpy.model.board import Token
from malpy.model.match import Match
from malpy.model.move import Move, Place
from malpy.model.position import Pattern, usual_seats
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.records.record import Record, RecordedRound, RecordedStep
from malpy.support.errors import IllegalMoveError, InputError, Reason
from malpy.support.messages import Message, message


@dataclass(frozen=True)
class Refusal:
    """The first bad step; `step` is None when a round may not begin as the record says."""

    line: int
    step: Place | Move | None
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class Ruling:
    """The match as far as the record is legal; None if not even its seats are."""

    match: Match | None
    refusal: Refusal | None
    notes: tuple[Message, ...] = ()


def referee(record: Record, progress: Callable[[int, int], None] | None = None) -> Ruling:
    """`progress` is told how many steps have been played, and of how many."""
    match, done, total = None, 0, sum(len(played.steps) for played in record.rounds)
    notes: list[Message] = []
    for played in record.rounds:
        try:
            match = _first_round(played, record.rules) if match is None else _later_round(played, match)
        except IllegalMoveError as error:
            return Ruling(match, Refusal(played.line, None, (error.reason,)), tuple(notes))
        if played.start:
            match = _resumed(match, played.start)
            # How the position came about is not judged here, but its tokens must be this game's.
            if wrong := tuple(piece_faults(played.start, match.seats, record.rules)):
                return Ruling(match, Refusal(played.line, None, wrong), tuple(notes))
        for step in played.steps:
            if step.mover and (note := _about_the_mover(step, match)):
                notes.append(note)
            try:
                match = match.play(step.action)
            except IllegalMoveError as error:
                return Ruling(match, Refusal(step.line, step.action, (error.reason,)), tuple(notes))
            done += 1
            if progress:
                progress(done, total)
    return Ruling(match, None, tuple(notes))


def _about_the_mover(step: RecordedStep, match: Match) -> Message | None:
    """Anybody may move any monkey, so a wrong name does not make the move illegal."""
    seat, named = match.position.turn, step.mover
    if named in (seat, match.seats[seat - 1]):
        return None
    facts = {"line": step.line, "move": step.action, "seat": seat, "colour": match.seats[seat - 1].label}
    said = named.label if isinstance(named, Token) else message("replay.seat", seat=named)
    return message("replay.other_mover", named=said, **facts)


def _first_round(played: RecordedRound, rules: Rules) -> Match:
    if played.seats or played.players:
        return Match.begin(rules, played.seats or usual_seats(played.players or 0))
    if played.start:
        return Match.begin(rules, assume(played.start, rules).seats)
    placed = [step.action for step in played.steps if isinstance(step.action, Place)]
    matches = [Match.begin(rules, usual_seats(players)) for players in rules.player_counts]
    return max(matches, key=lambda match: _fit(match, placed))


def _fit(match: Match, placed: list[Place]) -> tuple[int, bool]:
    """How many of the steps these players can make, and whether all the colours are theirs."""
    in_play = {step.colour for step in placed} <= set(match.rules.colours(match.seats))
    for made, step in enumerate(placed):
        try:
            match = match.play(step)
        except IllegalMoveError:
            return made, in_play
    return len(placed), in_play


def _later_round(played: RecordedRound, match: Match) -> Match:
    stage, place = match.stage, message("input.line", line=played.line)
    if match.state is State.WON and match.winner is None:
        raise InputError(message("notation.winner_unknown")).at(place)
    if isinstance(stage, FaceDownRound) and (stage.may_be_won or stage.may_be_repeated):
        raise InputError(message("notation.ending_unknown")).at(place)
    following = match.next_round()
    due = following.seats
    if played.players not in (None, len(due)) or played.seats not in (None, due):
        same_circle = played.seats in [due[first:] + due[:first] for first in range(len(due))]
        colours = tuple(colour.label for colour in due)
        said = message("illegal.wrong_seats", players=len(due), seats="".join(due), colours=colours)
        raise IllegalMoveError("turn" if same_circle else "leaders", said)
    return following


def _resumed(match: Match, start: Pattern) -> Match:
    position = assume(replace(start, seats=match.seats), match.rules)
    if position.turn > position.players:
        raise InputError(message("notation.bad_turn", given=position.turn, players=position.players))
    resumed = FaceDownRound.resume(match.rules, position)
    if position.board.count(Token.FACE_DOWN) or resumed.is_no_ending:
        return replace(match, stage=resumed)
    return replace(match, stage=Round(match.rules, position))
