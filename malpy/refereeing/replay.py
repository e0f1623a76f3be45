"""The ruling on a record."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MappingProxyType

from malpy.board.field import Field
from malpy.board.tokens import Token, sign_name
from malpy.deduction.counting import piece_faults
from malpy.deduction.draws import seats_matter
from malpy.deduction.face_down_round import FaceDownRound
from malpy.deduction.notes import assumed_draw, board_notes, draw_matters
from malpy.deduction.table_colours import possible_colours
from malpy.model.match import Match
from malpy.model.move import Escape, Jump, Move, Place
from malpy.model.placement import Placement
from malpy.model.position import Position, Seats, usual_seats
from malpy.model.record import Record, RecordedStep
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.notation.given import RulesLike
from malpy.notation.records import RECORD_LIMIT, every_record, read_record
from malpy.notation.rule_files import load_rules
from malpy.notation.stated_rules import require_agreement
from malpy.reach.dead import is_dead
from malpy.refereeing.moves import deadness
from malpy.refereeing.records import Refusal, Ruling, referee
from malpy.refereeing.steps import next_steps
from malpy.support.arguments import wrong_type
from malpy.support.budget import Progress
from malpy.support.errors import Reason
from malpy.support.files import located, read_text
from malpy.support.messages import Language, Message, message


@dataclass(frozen=True)
class Replay:
    """How things stand at the record's end or, if it is not legal, just before its first bad step."""

    rules: Rules
    legal: bool
    line: int | None
    move: Place | Move | None
    reasons: tuple[Reason, ...]
    warnings: tuple[Message, ...]
    dead: bool | None
    _match: Match | None = field(repr=False)
    _record: Record = field(repr=False)
    _refusal: Refusal | None = field(repr=False)

    @property
    def moves(self) -> int:
        """How many were read, placement aside."""
        return sum(not isinstance(step.action, Place) for each in self._record.rounds for step in each.steps)

    @property
    def position(self) -> Position | None:
        """For a record from a table, with the colours that it settles."""
        return self._match.position if self._match and not self._record.is_from_a_table else self.known

    @property
    def known(self) -> Position | None:
        """The position with every colour that the record settles."""
        return with_known_colours(self._match) if self._match else None

    @property
    def table(self) -> Position | None:
        """The position as it looks from above, which gives no colour away."""
        position = self._match.position if self._match else None
        return replace(position, board=position.board.face_down()) if position else None

    @property
    def colours(self) -> Mapping[Field, tuple[Token, ...]]:
        """For each monkey on the board, greys aside, the colours that it can still have."""
        return MappingProxyType(possible_colours(self._match.stage) if self._match else {})

    @property
    def placing(self) -> bool:
        return bool(self._match and isinstance(self._match.stage, Placement))

    @property
    def record(self) -> str:
        """What was read, as malpy writes it."""
        return str(self._record)

    @property
    def face_down_record(self) -> str:
        """The record as a table would write it, with each colour shown only as its monkey escapes."""
        return str(self._record.face_down())

    def next_steps(self) -> list[RecordedStep]:
        """What a table can write next in this round. `str()` of each is its notation."""
        return next_steps(self._match) if self._match else []

    @property
    def state(self) -> State:
        return self._match.state if self._match else State.PLAYING

    @property
    def winner(self) -> Token | None:
        """Of the last round."""
        return self._match.winner if self._match else None

    @property
    def champion(self) -> Token | None:
        return self._match.champion() if self._match else None

    @property
    def bananas(self) -> Mapping[Token, int]:
        return MappingProxyType(self._match.bananas() if self._match else {})

    def _repr_svg_(self) -> str | None:
        from malpy.diagrams.board import board_svg

        barred = [self.move] if isinstance(self.move, Jump | Escape) else []
        known = self.known
        return board_svg(known, self.rules, barred=barred, colours=self.colours) if known else None

    def sentences(self) -> Iterator[Message]:
        yield message("replay.moves_read", count=self.moves)
        if self._refusal:
            yield self._refusal.where()
        elif match := self._match:
            yield message("replay.legal")
            yield _round_sentence(match)
            yield from _open_colours(match)
            if self.dead:
                yield message("moves.dead")
            if match.wins:
                held = (message("replay.held", colour=c.label, count=n) for c, n in self.bananas.items())
                yield message("replay.bananas", held=tuple(held))
            if self.champion:
                yield message("replay.champion", colour=self.champion.label)

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "legal": self.legal,
            "position": self.position and str(self.position),
            "result": {
                "state": self.state,
                "winner": self.winner,
                "bananas": dict(self.bananas),
                "champion": self.champion,
            },
            "moves": self.moves,
            "colours": {str(field): "".join(colours) for field, colours in self.colours.items()},
            **deadness(self.dead, self.position, self.rules),
            "rules": self.rules.to_json(),
            "line": self.line,
            "move": str(self._refusal.step) if self._refusal and self.move else None,
            "reasons": [reason.to_json(lang) for reason in self.reasons],
        }


def with_known_colours(match: Match) -> Position:
    known = {field: each[0] for field, each in possible_colours(match.stage).items() if len(each) == 1}
    return replace(match.position, board=match.position.board.put_all(known))


def _open_colours(match: Match) -> Iterator[Message]:
    """The monkeys of which something is known, but not all."""
    groups = defaultdict(list)
    for each, colours in possible_colours(match.stage).items():
        groups[colours].append(each)
    for colours, fields in groups.items():
        if 1 < len(colours) < len(match.rules.colours(match.seats)):
            yield message("colours.open", fields=tuple(fields), colours=tuple(map(sign_name, colours)))


def _round_sentence(match: Match) -> Message:
    number, turn = match.round_number, match.position.turn
    if isinstance(match.stage, Placement):
        return message("replay.placing", number=number)
    if isinstance(match.stage, FaceDownRound) and match.stage.unclear_ending:
        return match.stage.unclear_ending
    colour, times = (match.winner or match.seats[turn - 1]).label, match.rules.repetition
    return message(f"replay.{match.state}", number=number, seat=turn, colour=colour, times=times)


def replay(
    record: str | Path | Record, rules: RulesLike | None = None, *, progress: Progress | None = None
) -> Replay:
    """Referee a record, given as text or as a file. If it names its rules, `rules` must agree with them."""
    given = None if rules is None else load_rules(rules)
    if isinstance(record, Path):
        text = read_text(record, RECORD_LIMIT)
        with located(str(record)):
            return replay(text, given, progress=progress)
    if isinstance(record, str):
        record = read_record(record, given, given)
    if not isinstance(record, Record):
        raise wrong_type("record", "str, Path", record)
    require_agreement(record.rules, given or {})
    ruling = referee(record, progress)
    match, refusal = ruling.match, ruling.refusal
    dead: bool | None = False
    if match and match.state is State.PLAYING and not isinstance(match.stage, Placement):
        # The history is of the boards as they were written, and must be compared with one like them.
        position = match.position if record.rules.repetition else with_known_colours(match)
        dead = is_dead(position, record.rules, match.stage.earlier)
    return Replay(
        rules=record.rules,
        legal=refusal is None,
        line=refusal.line if refusal else None,
        move=refusal.step.action if refusal and refusal.step else None,
        reasons=refusal.reasons if refusal else (),
        warnings=(*record.notes, *_warnings(record, ruling)),
        dead=dead,
        _match=match,
        _record=_with_seats(record, ruling.draw),
        _refusal=refusal,
    )


def replay_all(records: str | Path, rules: RulesLike | None = None) -> list[Replay]:
    """As `replay`, for a text or a file that may hold several records."""
    given = None if rules is None else load_rules(rules)
    if isinstance(records, Path):
        text = read_text(records, RECORD_LIMIT)
        with located(str(records)):
            return replay_all(text, given)
    if not isinstance(records, str):
        raise wrong_type("records", "str, Path", records)
    return list(map(replay, every_record(records, given, given)))


def _with_seats(record: Record, draw: Seats) -> Record:
    """A face-down placement does not show how many play, so what was assumed is written down."""
    first, *later = record.rounds
    if not first.seats and (draw != usual_seats(len(draw)) or (first.start and first.start.mover)):
        first = replace(first, seats=draw, start=first.start and first.start.seated(draw))
    return replace(record, rounds=(replace(first, players=len(draw)), *later))


def _warnings(record: Record, ruling: Ruling) -> Iterator[Message]:
    first, match = record.rounds[0], ruling.match
    if match is None:
        return
    if first.players is None:
        yield message("cli.assumed_players", players=len(match.seats))
    if first.seats is None and ruling.draw != usual_seats(len(ruling.draw)):
        yield message("replay.draw_from_record", seats="".join(ruling.draw))
    elif first.seats is None and (
        draw_matters(ruling.draw) or (seats_matter(record.rules) if first.start else record.is_from_a_table)
    ):
        yield assumed_draw(ruling.draw, record.rules)
    for played in record.rounds[: match.round_number]:
        if played.start and not any(piece_faults(played.start, match.seats, record.rules)):
            start = replace(played.start, seats_given=bool(first.seats))
            yield from board_notes(start, match.seats, record.rules, played.line)
    if record.rules.repetition and any(played.start and played.start.last for played in record.rounds):
        yield message("moves.no_history")
    if isinstance(match.stage, FaceDownRound):
        yield from match.stage.doubts()
