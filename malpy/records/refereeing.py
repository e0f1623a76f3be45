"""Plays a record in the model, up to its first step that breaks a rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from malpy.deduction.clues import GOES_ON
from malpy.deduction.counting import assume, candidate_seats, piece_faults
from malpy.deduction.face_down_round import FaceDownRound
from malpy.deduction.notes import plain_faults
from malpy.model.board import Token
from malpy.model.match import Match
from malpy.model.move import Move, Place
from malpy.model.position import Pattern, Seats, usual_seats
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.records.record import Record, RecordedRound, RecordedStep
from malpy.records.steps import play_step
from malpy.support.errors import IllegalMoveError, InputError, Reason
from malpy.support.messages import Message, message


@dataclass(frozen=True)
class Refusal:
    """The first bad step; `step` is None when a round may not begin as the record says."""

    line: int
    step: Place | Move | None
    reasons: tuple[Reason, ...]
    shown: Token | None = None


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
            match = _first_round(record) if match is None else _later_round(played, match)
        except IllegalMoveError as error:
            return Ruling(match, Refusal(played.line, None, (error.reason,)), tuple(notes))
        if played.start:
            match = _resumed(match, played.start)
            # How the position came about is not judged here, but its tokens must be this game's.
            if wrong := tuple(piece_faults(played.start, match.seats, record.rules)):
                return Ruling(match, Refusal(played.line, None, wrong), tuple(notes))
        for step in played.steps:
            if step.mover:
                notes += _about_the_mover(step.mover, step, match)
            try:
                match = play_step(match, step)
            except IllegalMoveError as error:
                return Ruling(
                    match, Refusal(step.line, step.action, (error.reason,), step.shown), tuple(notes)
                )
            done += 1
            if progress:
                progress(done, total)
        notes += _about_the_mover(played.next_mover, None, match)
    return Ruling(match, None, tuple(notes))


def _about_the_mover(named: Token | int | None, step: RecordedStep | None, match: Match) -> list[Message]:
    """Anybody may move any monkey, so a wrong name does not make a move illegal."""
    seat = match.position.turn
    if named in (None, seat, match.seats[seat - 1]):
        return []
    said = named.label if isinstance(named, Token) else message("replay.seat", seat=named)
    facts = {"named": said, "seat": seat, "colour": match.seats[seat - 1].label}
    if step is None:
        return [message("replay.other_turn", **facts)]
    return [message("replay.other_mover", line=step.line, move=step.action, **facts)]


def _first_round(record: Record) -> Match:
    """If the record does not say how many play, they are the fewest that its first round fits best."""
    played, rules = record.rounds[0], record.rules
    if played.seats or played.players:
        return Match.begin(rules, played.seats or usual_seats(played.players or 0))
    is_from_a_table = record.is_from_a_table
    if start := played.start:
        seatings = [assume(start, rules).seats]
        if is_from_a_table:
            seatings += [
                seats for seats in candidate_seats(start, rules) if not plain_faults(start, seats, rules)
            ]
        steps = played.steps if is_from_a_table else ()
    else:
        told = [each.players for each in record.rounds if each.players in rules.player_counts]
        seatings = [usual_seats(players or 0) for players in (*told[:1], *rules.player_counts)]
        steps = tuple(step for step in played.steps if is_from_a_table or isinstance(step.action, Place))
    return Match.begin(rules, max(seatings, key=lambda seats: _fit(seats, played, steps, rules)))


def _fit(
    seats: Seats, played: RecordedRound, steps: Sequence[RecordedStep], rules: Rules
) -> tuple[int, bool]:
    """How many of the steps these players can make, and whether all the colours are theirs."""
    placed = {step.action.colour for step in steps if isinstance(step.action, Place)}
    in_play = placed <= {*rules.colours(seats), Token.FACE_DOWN}
    match = Match.begin(rules, seats)
    match = _resumed(match, played.start) if played.start and steps else match
    for made, step in enumerate(steps):
        try:
            match = play_step(match, step)
        except IllegalMoveError:
            return made, in_play
    return len(steps), in_play


def _later_round(played: RecordedRound, match: Match) -> Match:
    """That another round begins, and who starts it, may show how a face-down round has ended."""
    stage = match.stage
    if not isinstance(stage, FaceDownRound) or len(stage.clues.endings) < 2:
        return _following(played, match)
    fitting, refusals = [], []
    for ending in sorted(stage.clues.endings, key=lambda ending: (ending == GOES_ON, str(ending))):
        try:
            fitting.append(_following(played, replace(match, stage=stage.ending_in(ending))))
        except IllegalMoveError as refusal:
            refusals.append(refusal)
    if len(set(fitting)) > 1:
        key = "notation.winner_unknown" if stage.state is State.WON else "notation.ending_unknown"
        raise InputError(message(key)).at(message("input.line", line=played.line))
    if not fitting:
        raise refusals[0]
    return fitting[0]


def _following(played: RecordedRound, match: Match) -> Match:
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
    if resumed.hidden or resumed.is_no_ending:
        return replace(match, stage=resumed)
    return replace(match, stage=Round(match.rules, position))
