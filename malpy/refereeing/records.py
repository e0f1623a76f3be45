"""Plays a record in the model, up to its first step that breaks a rule."""

from dataclasses import dataclass, field, replace

from malpy.board.tokens import Token
from malpy.deduction.clues import GOES_ON
from malpy.deduction.counting import piece_faults
from malpy.deduction.draws import assume
from malpy.deduction.face_down_round import FaceDownRound
from malpy.model.match import Match
from malpy.model.move import Place
from malpy.model.placement import Placement
from malpy.model.position import Pattern, Seats
from malpy.model.record import Mover, Name, Record, RecordedRound, RecordedStep
from malpy.model.round import Round, State
from malpy.refereeing.draws import likely_draws
from malpy.refereeing.steps import play_step
from malpy.support.budget import Progress
from malpy.support.errors import IllegalMoveError, InputError, Reason
from malpy.support.files import located
from malpy.support.messages import Message, excerpt, message

# A step that breaks one of these rules does so whoever plays, so no other draw need be tried.
_ALIKE_FOR_EVERY_DRAW = ("jump", "stone", "escape", "no-undo", "grey-stays")


@dataclass(frozen=True)
class Refusal:
    """The first bad step; `step` is None when a round may not begin as the record says."""

    line: int
    step: RecordedStep | None
    reasons: tuple[Reason, ...]

    def where(self) -> Message:
        key = "replay.bad_move" if self.step else "replay.bad_round"
        return message(key, line=self.line, move=str(self.step))


@dataclass
class Ruling:
    """A record played with one `draw` of the first round's seats, as far as it is legal.

    `match` is None if not even its seats are. `error` says why it cannot be a record of these players.
    `openings` has the match as each round begins.
    """

    record: Record
    draw: Seats
    match: Match | None = None
    refusal: Refusal | None = None
    error: InputError | None = None
    openings: list[Match] = field(default_factory=list)
    steps_made: int = 0
    _colour_of: dict[Name, Token] = field(default_factory=dict)

    @property
    def is_played_out(self) -> bool:
        """Whether it got to the record's last step, legal or not. To begin a round counts as a step."""
        asked = sum(1 + len(played.steps) for played in self.record.rounds)
        return len(self.openings) + self.steps_made >= asked - 1

    def fit(self) -> tuple[int, bool, bool]:
        """How many steps it made, whether its names fit, and whether the colours placed are all in play."""
        placed = {s.action.colour for s in self.record.rounds[0].steps if isinstance(s.action, Place)}
        in_play = {*self.record.rules.colours(self.draw), Token.FACE_DOWN}
        return self.steps_made, not self.error, placed <= in_play

    def play(self, progress: Progress | None) -> Refusal | None:
        rules, total = self.record.rules, sum(len(played.steps) for played in self.record.rounds)
        for played in self.record.rounds:
            try:
                match = _later_round(played, self.match) if self.match else Match.begin(rules, self.draw)
            except IllegalMoveError as error:
                return Refusal(played.line, None, (error.reason,))
            with located(played.line):
                self.match = match = _resumed(match, played.start) if played.start else match
            # How the position came about is not judged here, but its tokens must be this game's.
            if played.start and (wrong := tuple(piece_faults(played.start, match.seats, rules))):
                return Refusal(played.line, None, wrong)
            self.openings.append(match)
            for step in played.steps:
                try:
                    if step.mover:
                        self._require_mover(step.mover, match, "replay.other_mover", move=step)
                    self.match = match = play_step(match, step)
                except IllegalMoveError as error:
                    return Refusal(step.line, step, (error.reason,))
                except InputError as error:
                    raise error.at(step.line) from None
                self.steps_made += 1
                if progress:
                    progress(self.steps_made, total)
            if played.next_mover:
                self._require_mover(played.next_mover, match, "replay.other_turn")
        return None

    def _require_mover(self, named: Mover, match: Match, complaint: str, **facts: object) -> None:
        """Anybody may move any monkey, so a wrong name makes no move illegal: it shows a missing one."""
        stage, seat = match.stage, match.position.turn
        if stage.seat is None if isinstance(stage, Placement) else stage.state is not State.PLAYING:
            return
        colour = match.seats[seat - 1]
        mover = self._colour_of.setdefault(named, colour) if isinstance(named, Name) else named
        if mover not in (seat, colour):
            raise InputError(
                message(complaint, named=_called(named), seat=seat, colour=colour.label, **facts)
            )


def referee(record: Record, progress: Progress | None = None) -> Ruling:
    """A record that leaves out who plays is legal if it is so with some draw. Else the best one is ruled on.

    `progress` is told how many steps have been played, and of how many.
    """
    if not record.rounds:
        return Ruling(record, ())
    rulings = []
    for draw in likely_draws(record):
        rulings.append(ruling := Ruling(record, draw))
        try:
            ruling.refusal = ruling.play(progress)
        except InputError as error:
            ruling.error = error
            continue
        if not ruling.refusal:
            return ruling
        if ruling.refusal.reasons[0].rule in _ALIKE_FOR_EVERY_DRAW:
            break
    best = max(rulings, key=Ruling.fit)
    if best.error:
        raise best.error
    return best


def _called(mover: Mover) -> Message | str:
    if isinstance(mover, Name):
        return excerpt(mover.text)
    return mover.label if isinstance(mover, Token) else message("replay.seat", seat=mover)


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
        raise InputError(message(key)).at(played.line)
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
    seated, seats = start.seated(match.seats), match.seats
    if seated.mover:
        raise InputError(message("replay.mover_not_seated", named=seated.mover.label, seats="".join(seats)))
    if (start.turn or 1) > len(seats):
        raise InputError(message("notation.bad_turn", given=start.turn, players=len(seats)))
    position = assume(seated, match.rules)
    resumed = FaceDownRound.resume(match.rules, position)
    if resumed.hidden or resumed.is_no_ending:
        return replace(match, stage=resumed)
    return replace(match, stage=Round(match.rules, position))
