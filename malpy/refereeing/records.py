"""Plays a record in the model, up to its first step that breaks a rule."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from malpy.board.tokens import Token
from malpy.deduction.clues import GOES_ON
from malpy.deduction.counting import piece_faults
from malpy.deduction.draws import assume
from malpy.deduction.face_down_round import FaceDownRound
from malpy.model.match import Match
from malpy.model.move import Move, Place
from malpy.model.placement import Placement
from malpy.model.position import Pattern, Seats
from malpy.model.record import Record, RecordedRound, RecordedStep
from malpy.model.recorded_step import Mover, Name
from malpy.model.round import Round, State
from malpy.refereeing.draws import likely_draws
from malpy.refereeing.steps import play_step
from malpy.support.errors import IllegalMoveError, InputError, Reason
from malpy.support.files import located
from malpy.support.messages import Message, excerpt, message

Progress = Callable[[int, int], None]

# A step that breaks one of these rules does so whoever plays, so no other draw need be tried.
_ALIKE_FOR_EVERY_DRAW = ("jump", "stone", "escape", "no-undo", "grey-stays")


@dataclass(frozen=True)
class Refusal:
    """The first bad step; `step` is None when a round may not begin as the record says."""

    line: int
    step: Place | Move | None
    reasons: tuple[Reason, ...]
    shown: Token | None = None


@dataclass(frozen=True)
class Ruling:
    """The match as far as the record is legal; None if not even its seats are.

    `draw` has the seats of the first round, as the record gives them or as they fit it best.
    """

    match: Match | None
    refusal: Refusal | None
    draw: Seats


def referee(record: Record, progress: Progress | None = None) -> Ruling:
    """A record that leaves out who plays is legal if it is so with some draw. Else the best one is ruled on.

    `progress` is told how many steps have been played, and of how many.
    """
    if not record.rounds:
        return Ruling(None, None, ())
    trials = []
    for draw in likely_draws(record):
        trials.append(trial := _Trial(record, draw, progress))
        trial.play()
        refusal = trial.refusal
        if not trial.error and (not refusal or refusal.reasons[0].rule in _ALIKE_FOR_EVERY_DRAW):
            trials = trials if refusal else [trial]
            break
    best = max(trials, key=_Trial.fit)
    if best.error:
        raise best.error
    return Ruling(best.match, best.refusal, best.draw)


@dataclass
class _Trial:
    """The record played with one draw. `error` says why it cannot be a record of these players."""

    record: Record
    draw: Seats
    progress: Progress | None
    match: Match | None = None
    done: int = 0
    refusal: Refusal | None = None
    error: InputError | None = None
    colour_of: dict[Name, Token] = field(default_factory=dict)

    def fit(self) -> tuple[int, bool, bool]:
        """How many steps it made, whether its names fit, and whether the colours placed are all in play."""
        placed = {s.action.colour for s in self.record.rounds[0].steps if isinstance(s.action, Place)}
        return self.done, not self.error, placed <= {*self.record.rules.colours(self.draw), Token.FACE_DOWN}

    def play(self) -> None:
        total = sum(len(played.steps) for played in self.record.rounds)
        try:
            for played in self.record.rounds:
                self.refusal = self._play_round(played, total)
                if self.refusal:
                    return
        except InputError as error:
            self.error = error

    def _play_round(self, played: RecordedRound, total: int) -> Refusal | None:
        rules = self.record.rules
        try:
            match = _later_round(played, self.match) if self.match else Match.begin(rules, self.draw)
        except IllegalMoveError as error:
            return Refusal(played.line, None, (error.reason,))
        self.match = match = _resumed(match, played.start, played.line) if played.start else match
        # How the position came about is not judged here, but its tokens must be this game's.
        if played.start and (wrong := tuple(piece_faults(played.start, match.seats, rules))):
            return Refusal(played.line, None, wrong)
        for step in played.steps:
            if step.mover:
                self._require_mover(step.mover, match, step)
            try:
                self.match = match = play_step(match, step)
            except IllegalMoveError as error:
                return Refusal(step.line, step.action, (error.reason,), step.shown)
            except InputError as error:
                raise error.at(_line(step.line)) from None
            self.done += 1
            if self.progress:
                self.progress(self.done, total)
        if played.next_mover:
            self._require_mover(played.next_mover, match, None)
        return None

    def _require_mover(self, named: Mover, match: Match, step: RecordedStep | None) -> None:
        """Anybody may move any monkey, so a wrong name makes no move illegal: it shows a missing one."""
        stage, seat = match.stage, match.position.turn
        if stage.seat is None if isinstance(stage, Placement) else stage.state is not State.PLAYING:
            return
        colour = match.seats[seat - 1]
        if (self.colour_of.setdefault(named, colour) if isinstance(named, Name) else named) in (seat, colour):
            return
        facts = {"named": called(named), "seat": seat, "colour": colour.label}
        if step is None:
            raise InputError(message("replay.other_turn", **facts))
        raise InputError(message("replay.other_mover", move=step, **facts)).at(_line(step.line))


def called(mover: Mover) -> Message | str:
    if isinstance(mover, Name):
        return excerpt(mover.text)
    return mover.label if isinstance(mover, Token) else message("replay.seat", seat=mover)


def _line(number: int) -> Message:
    return message("input.line", line=number)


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
        raise InputError(message(key)).at(_line(played.line))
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


def _resumed(match: Match, start: Pattern, line: int) -> Match:
    seated = start.seated(match.seats)
    if seated.mover:
        facts = {"named": seated.mover.label, "seats": "".join(match.seats)}
        raise InputError(message("replay.mover_not_seated", **facts)).at(_line(line))
    if (start.turn or 1) > len(match.seats):
        raise InputError(message("notation.bad_turn", given=start.turn, players=len(match.seats))).at(
            _line(line)
        )
    with located(_line(line)):
        match.rules.require_colours(start.board)
    position = assume(seated, match.rules)
    resumed = FaceDownRound.resume(match.rules, position)
    if resumed.hidden or resumed.is_no_ending:
        return replace(match, stage=resumed)
    return replace(match, stage=Round(match.rules, position))
