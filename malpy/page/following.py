"""Following a real round: each tap adds a step to a record, whose text the page keeps in its address."""

import base64
from dataclasses import replace

from malpy.board.tokens import Token
from malpy.model.match import Match
from malpy.model.placement import Placement
from malpy.model.position import Pattern, Seats, usual_seats
from malpy.model.record import Record, RecordedRound
from malpy.model.rules import Rules
from malpy.notation.cleaning import TextLine
from malpy.notation.moves import steps_on
from malpy.notation.records import every_record
from malpy.page.lists import VARIANTS, reworded
from malpy.page.request import Request
from malpy.refereeing.records import referee
from malpy.refereeing.steps import play_step
from malpy.support.arguments import as_choice
from malpy.support.decoding import decode
from malpy.support.errors import InputError
from malpy.support.files import KIB, too_large
from malpy.support.messages import message

MOST_STEPS = 20_000  # every tap referees the whole record again
FILE_LIMIT = 512 * KIB


def records_in(request: Request) -> list[Record]:
    """A file or a paste may hold several. The server's rules serve a record that names none."""
    if not request["record"] and "file" not in request:
        return [_new_match(request.rules, None)]
    text = _text_of(request["file"]) if "file" in request else request["record"]
    return list(every_record(text, request.rules))


def _text_of(file: str) -> str:
    """The browser sends the bytes as they are, so that a file reads the same as for `replay`."""
    try:
        data = base64.b64decode(file, validate=True)
    except ValueError:
        raise InputError(message("page.not_base64")) from None
    if len(data) > FILE_LIMIT:
        raise too_large(FILE_LIMIT)
    return decode(data)


def match_of(record: Record) -> Match:
    """At the record's end. It must be legal."""
    if sum(len(played.steps) for played in record.rounds) > MOST_STEPS:
        raise InputError(message("page.record_too_long", limit=MOST_STEPS))
    ruling = referee(record)
    if refusal := ruling.refusal:
        raise InputError(message("page.bad_record", where=refusal.where(), cause=refusal.reasons[0].message))
    assert ruling.match
    return ruling.match


def changed(record: Record, match: Match, request: Request) -> Record:
    """After the one change that the request asks for, if any."""
    *earlier, last = record.rounds
    if "word" in request:
        return _reworded(record, match, request["word"], request["value"])
    if "undo" in request and as_choice("undo", request["undo"], ["step"]):  # a later round's start is one too
        kept = [replace(last, steps=last.steps[:-1], next_mover=None)] if last.steps or not earlier else []
        return replace(record, rounds=(*earlier, *kept))
    if "begin" in request and as_choice("begin", request["begin"], ("round", "match")) == "round":
        return replace(record, rounds=(*record.rounds, _new_round(match.next_round().seats)))
    if "begin" in request:
        seats = record.rounds[0].seats or usual_seats(len(match.seats))
        return _new_match(record.rules if is_under(record, request.rules) else request.rules, seats)
    if "place" in request:
        field = record.rules.layout.field_named(request["place"])
        return _with_step(record, match, f"{_to_be_placed(match)}@{field}")
    if "jump" in request or "move" in request:
        return _with_step(record, match, request["jump" if "jump" in request else "move"])
    return record


def is_under(record: Record, rules: Rules) -> bool:
    """The variant aside, which the players choose on the page."""
    return record.rules.to_json() | {"crazy": rules.crazy} == rules.to_json()


def is_fresh(record: Record) -> bool:
    """Whether nothing has happened yet, so that the players can still be changed."""
    return not any(played.steps or played.start for played in record.rounds)


def _to_be_placed(match: Match) -> Token:
    """Face down, unless the rules cannot be refereed so. A hand that is mixed leaves no choice but that."""
    held = set(match.stage.available()) if isinstance(match.stage, Placement) else set()
    return held.pop() if match.rules.needs_colours and len(held) == 1 else Token.FACE_DOWN


def _new_match(rules: Rules, seats: Seats | None) -> Record:
    if seats is None or len(seats) not in rules.player_counts:
        seats = usual_seats(rules.player_counts[0])
    return Record(rules, (_new_round(seats),))


def _new_round(seats: Seats) -> RecordedRound:
    return RecordedRound(len(seats), seats, None, ())


def _reworded(record: Record, match: Match, word: str, value: str) -> Record:
    if not is_fresh(record):
        raise InputError(message("page.seats_are_settled"))
    if as_choice("word", word, ("players", "seats", "variant")) == "variant":
        is_crazy = as_choice("variant", value, VARIANTS) == "crazy"
        return _new_match(record.rules.changed(crazy=is_crazy), match.seats)
    seats = reworded(Pattern(match.position.board).seated(match.seats), word, value, record.rules).seats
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
