"""Following a real round: each tap adds a step to a record, whose text the page keeps in its address."""

import base64
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import quote_plus

from malpy.model.match import Match
from malpy.model.position import Pattern, Seats, usual_seats
from malpy.model.rules import Rules
from malpy.notation.cleaning import TextLine
from malpy.notation.moves import steps_on
from malpy.notation.records import read_record
from malpy.page.words import reworded
from malpy.records.record import Record, RecordedRound
from malpy.records.refereeing import referee
from malpy.records.steps import play_step
from malpy.support.arguments import as_choice
from malpy.support.decoding import decode
from malpy.support.errors import InputError
from malpy.support.files import KIB, too_large
from malpy.support.messages import message

CHANGES = ("file", "word", "value", "begin", "place", "move")
ADDRESS_LIMIT = 32 * KIB  # of the record as an address spells it; the server takes twice that in all


def followed(text: str, change: Mapping[str, str], rules: Rules) -> tuple[Record, Match]:
    """The record after the change, and the match at its end. `rules` serve a record that names none."""
    if "file" in change:
        text = _text_of(change["file"])
    record = read_record(text, rules) if text or "file" in change else _new_match(rules, None)
    match = _refereed(record)
    if "word" in change:
        record = _new_match(rules, _reseated(record, match, change["word"], change.get("value", "")))
    elif "begin" in change and as_choice("begin", change["begin"], ("round", "match")) == "match":
        record = _new_match(rules, record.rounds[0].seats or usual_seats(len(match.seats)))
    elif "begin" in change:
        record = replace(record, rounds=(*record.rounds, _new_round(match.next_round().seats)))
    elif "place" in change or "move" in change:
        step = change.get("move") or f"m@{record.rules.layout.field_named(change.get('place', ''))}"
        record = _with_step(record, match, step)
    if len(quote_plus(str(record))) > ADDRESS_LIMIT:
        raise too_large(ADDRESS_LIMIT)
    return record, _refereed(record) if change else match


def is_fresh(record: Record) -> bool:
    """Whether nothing has happened yet, so that the players can still be changed."""
    return not any(played.steps or played.start for played in record.rounds)


def _text_of(file: str) -> str:
    """The browser sends the bytes as they are, so that a file reads the same as for `replay`."""
    try:
        data = base64.b64decode(file, validate=True)
    except ValueError:
        raise InputError(message("page.not_base64")) from None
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


def _reseated(record: Record, match: Match, word: str, value: str) -> Seats | None:
    if not is_fresh(record):
        raise InputError(message("page.seats_are_settled"))
    seated = Pattern(match.position.board, match.seats, seats_given=True)
    seats = reworded(seated, as_choice("word", word, ("players", "seats")), value, record.rules).seats
    if seats:
        Match.begin(record.rules, seats)  # refuses those who could not play
    return seats


def _with_step(record: Record, match: Match, text: str) -> Record:
    steps = tuple(steps_on(TextLine(None, text), record.rules.layout))
    for step in steps:
        match = play_step(match, step)  # so that a refusal speaks of the step, and not of a line
    *earlier, last = record.rounds
    last = replace(last, players=len(match.seats), steps=(*last.steps, *steps))
    return replace(record, rounds=(*earlier, last))
