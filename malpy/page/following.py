"""Following a real round: each tap adds a step to a record, whose text the page keeps in its address."""

import base64
from collections.abc import Mapping
from dataclasses import replace

from malpy.board.tokens import Token
from malpy.model.match import Match
from malpy.model.placement import Placement
from malpy.model.position import Pattern, Position, Seats, usual_seats
from malpy.model.record import Record, RecordedRound
from malpy.model.rules import Rules
from malpy.model.view import view
from malpy.notation.cleaning import TextLine
from malpy.notation.moves import steps_on
from malpy.notation.records import read_records
from malpy.page.words import VARIANTS, reworded
from malpy.refereeing.records import referee
from malpy.refereeing.steps import play_step
from malpy.support.arguments import as_choice
from malpy.support.decoding import decode
from malpy.support.errors import InputError
from malpy.support.files import KIB, too_large
from malpy.support.messages import message

# The keys of each change that a request can ask for.
CHANGES = (("file",), ("word", "value"), ("begin",), ("place",), ("move",), ("jump",), ("undo",))
MOST_STEPS = 20_000  # every tap referees the whole record again
FILE_LIMIT = 512 * KIB


def records_in(text: str, change: Mapping[str, str], rules: Rules) -> list[Record]:
    """A file or a paste may hold several. `rules` serve a record that names none."""
    if not text and "file" not in change:
        return [_new_match(rules, None)]
    records = []
    for record in read_records(_text_of(change["file"]) if "file" in change else text, rules):
        if isinstance(record, InputError):
            raise record
        records.append(record)
    return records


def followed(record: Record, change: Mapping[str, str], rules: Rules) -> tuple[Record, Match]:
    """The record after the change, and the match at its end. `rules` are the server's."""
    if sum(len(played.steps) for played in record.rounds) + ("move" in change) > MOST_STEPS:
        raise InputError(message("page.record_too_long", limit=MOST_STEPS))
    match = _refereed(record)
    if "word" in change:
        record = _reworded(record, match, change["word"], change["value"])
    elif "undo" in change:
        record = _one_step_back(record)
    elif "begin" in change and as_choice("begin", change["begin"], ("round", "match")) == "match":
        seats = record.rounds[0].seats or usual_seats(len(match.seats))
        record = _new_match(record.rules if is_under(record, rules) else rules, seats)
    elif "begin" in change:
        record = replace(record, rounds=(*record.rounds, _new_round(match.next_round().seats)))
    elif "place" in change:
        field = record.rules.layout.field_named(change["place"])
        record = _with_step(record, match, f"{_to_be_placed(match)}@{field}")
    elif "move" in change:
        record = _with_step(record, match, change["move"])
    else:
        return record, match
    return record, _refereed(record)


def is_under(record: Record, rules: Rules) -> bool:
    """The variant aside, which the players choose on the page."""
    return record.rules.to_json() | {"crazy": rules.crazy} == rules.to_json()


def as_seen(match: Match) -> Position:
    """What everybody at the table sees."""
    return view(match, 1).table


def is_fresh(record: Record) -> bool:
    """Whether nothing has happened yet, so that the players can still be changed."""
    return not any(played.steps or played.start for played in record.rounds)


def has_steps(record: Record) -> bool:
    return bool(record.rounds[1:] or record.rounds[0].steps)


def _one_step_back(record: Record) -> Record:
    """Beginning a later round counts as a step."""
    *earlier, last = record.rounds
    kept = [replace(last, steps=last.steps[:-1], next_mover=None)] if last.steps or not earlier else []
    return replace(record, rounds=(*earlier, *kept))


def _to_be_placed(match: Match) -> Token:
    """Face down, unless the rules cannot be refereed so. A hand that is mixed leaves no choice but that."""
    held = set(match.stage.available()) if isinstance(match.stage, Placement) else set()
    return held.pop() if match.rules.needs_colours and len(held) == 1 else Token.FACE_DOWN


def _text_of(file: str) -> str:
    """The browser sends the bytes as they are, so that a file reads the same as for `replay`."""
    try:
        data = base64.b64decode(file, validate=True)
    except ValueError:
        raise InputError(message("page.not_base64")) from None
    if len(data) > FILE_LIMIT:
        raise too_large(FILE_LIMIT)
    return decode(data)


def _new_match(rules: Rules, seats: Seats | None) -> Record:
    if seats is None or len(seats) not in rules.player_counts:
        seats = usual_seats(rules.player_counts[0])
    return Record(rules, (_new_round(seats),))


def _new_round(seats: Seats) -> RecordedRound:
    return RecordedRound(len(seats), seats, None, ())


def _refereed(record: Record) -> Match:
    ruling = referee(record)
    if refusal := ruling.refusal:
        key = "replay.bad_move" if refusal.step else "replay.bad_round"
        where = message(key, line=refusal.line, move=refusal.step)
        raise InputError(message("page.bad_record", where=where, cause=refusal.reasons[0].message))
    assert ruling.match
    return ruling.match


def _reworded(record: Record, match: Match, word: str, value: str) -> Record:
    if not is_fresh(record):
        raise InputError(message("page.seats_are_settled"))
    if as_choice("word", word, ("players", "seats", "variant")) == "variant":
        is_crazy = as_choice("variant", value, VARIANTS) == "crazy"
        return _new_match(record.rules.changed(crazy=is_crazy), match.seats)
    seated = Pattern(match.position.board, match.seats, seats_given=True)
    seats = reworded(seated, word, value, record.rules).seats
    if seats:
        Match.begin(record.rules, seats)  # refuses those who could not play
    return _new_match(record.rules, seats)


def _with_step(record: Record, match: Match, text: str) -> Record:
    steps = tuple(steps_on(TextLine(None, text), record.rules.layout))
    if not steps:
        raise InputError(message("cli.required", name="move"))
    for step in steps:
        match = play_step(match, step)  # so that a refusal speaks of the step, and not of a line
    *earlier, last = record.rounds
    last = replace(last, players=len(match.seats), steps=(*last.steps, *steps))
    return replace(record, rounds=(*earlier, last))
