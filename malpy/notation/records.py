"""Reads a record: its header, and for each round a placement or a position, and moves."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice

from malpy.errors import InputError
from malpy.files import MIB, too_large
from malpy.messages import excerpt, message
from malpy.model.move import Place
from malpy.model.record import RECORD_FORMAT, Record, RecordedRound, Step
from malpy.model.rules import Rules, named_rules
from malpy.model.settings import spelled
from malpy.notation.cleaning import Line, content_lines
from malpy.notation.moves import FIELD, begins_like_a_step, read_steps
from malpy.notation.positions import POSITION_LIMIT, Kind, kind_of, pattern_from
from malpy.notation.rows import is_title
from malpy.notation.rule_files import read_settings
from malpy.notation.words import WORD, Words
from malpy.specification import SettingValue

RECORD_LIMIT = 32 * MIB
MOVES_LIMIT = 1_000_000

_FIRST_MOVE = re.compile(rf"(?<!=) (?=(?:[0-9]+[.)] ?)?(?:{FIELD} ?(?:[-→]|{FIELD}|out|las)|pass?\b))")
_ROUND = re.compile(r"round(?: +[0-9]+[.:]?)?(?= +\w+ *=|$)")
_RULES = re.compile(r"rules(?: +([\w-]+))?(?= +[\w-]+ *=|$)")


def read_record(
    text: str, rules: Rules | None = None, fixed: Mapping[str, SettingValue] | None = None
) -> Record:
    """`rules` serve a record that names none. One that does must agree with the `fixed` settings."""
    if len(text) > RECORD_LIMIT:
        raise too_large(RECORD_LIMIT)
    if _has_too_many_moves(text):
        raise InputError(message("notation.too_many_moves", limit=MOVES_LIMIT))
    reader = _Reader(rules or named_rules(), fixed or {})
    for line in content_lines(text):
        reader.read(line)
    if not reader.rounds:
        raise InputError(message("notation.no_round"))
    return Record(reader.rules, tuple(draft.finish() for draft in reader.rounds))


def _has_too_many_moves(text: str) -> bool:
    """Counted without reading them, so that the refusal is quick."""
    if len(text) < 4 * MOVES_LIMIT:
        return False
    uncommented = re.sub(r"#[^\r\n]*|=\S*", "", text).lower()
    moves = re.finditer(r"[a-m][0-9]++[-–—→> ]*+(?:[a-m][0-9]|out|las)|pas", uncommented)
    return next(islice(moves, MOVES_LIMIT, None), None) is not None


@dataclass
class _Draft:
    """A round being read."""

    words: Words
    line: int
    position: list[Line] = field(default_factory=list)
    last_kind: Kind | None = None
    size: int = 0
    steps: list[Step] = field(default_factory=list)

    def add_position(self, line: Line, kind: Kind) -> None:
        self.size += len(line.text)
        if self.size > POSITION_LIMIT:
            raise too_large(POSITION_LIMIT)
        self.position.append(line)
        self.last_kind = kind

    def finish(self) -> RecordedRound:
        start = pattern_from(self.position, self.words) if self.position else None
        if start and start.open_fields:
            raise self.position[0].blame(message("notation.pattern_here", field=min(start.open_fields)))
        return RecordedRound(self.words.players, self.words.seats, start, tuple(self.steps), self.line)


@dataclass
class _Reader:
    rules: Rules
    fixed: Mapping[str, SettingValue]
    rounds: list[_Draft] = field(default_factory=list)
    headers: set[str] = field(default_factory=set)

    def read(self, line: Line) -> None:
        draft = self.rounds[-1] if self.rounds else None
        try:
            if self._read_directive(line):
                return None
            previous = draft.last_kind if draft and not draft.steps else None
            if begins_like_a_step(line.text) and previous is not Kind.LIST:
                return self._read_steps(line)
            kind = kind_of(line.text[:POSITION_LIMIT], previous)
            if kind is not Kind.PROSE:
                self._read_position(line, kind)
            elif previous is Kind.ROW and draft and len(draft.position) <= 2 * self.rules.radius:
                draft.add_position(line, Kind.ROW)  # a mangled row, for the board's reader to name
            elif draft:
                self._read_steps(line)
            else:
                self._check_title(line)
        except InputError as error:
            raise line.blame(error) from None

    def _read_directive(self, line: Line) -> bool:
        if line.text.startswith("malpy-record"):
            self._header("malpy-record")
            if (version := line.text.removeprefix("malpy-record").strip()) != str(RECORD_FORMAT):
                raise InputError(message("input.newer_format", given=excerpt(version), known=RECORD_FORMAT))
        elif found := _RULES.match(line.text):
            self._header("rules")
            self._read_rules(found[1] or "standard", line.text[found.end() :])
        elif found := _ROUND.match(line.text):
            self._begin_round(line, line.text[found.end() :])
        else:
            return False
        return True

    def _header(self, word: str) -> None:
        if self.rounds or word in self.headers:
            raise InputError(message("notation.late_header", word=word))
        self.headers.add(word)

    def _check_title(self, line: Line) -> None:
        """A title is passed over, but a setting in it would be lost: it is a misspelt `rules` or `round`."""
        if WORD.search(line.text[:POSITION_LIMIT]) or re.match(r"rules?:? +\w+$", line.text):
            raise InputError(message("notation.bad_directive", given=excerpt(line.text)))

    def _read_rules(self, name: str, pairs: str) -> None:
        if len(pairs) > POSITION_LIMIT:
            raise too_large(POSITION_LIMIT)
        joined = re.sub(r"([=,]) ", r"\1", re.sub(r" ([=,])", r"\1", " ".join(pairs.split())))
        self.rules = named_rules(name).changed(**read_settings(joined.split()))
        for key, recorded in self.rules.settings().items():
            given = self.fixed.get(key, recorded)
            if given != recorded and not (isinstance(given, tuple) and _same_fields(given, self.rules)):
                facts = {"name": key, "recorded": spelled(recorded), "given": spelled(given)}
                raise InputError(message("settings.contradiction", **facts))

    def _begin_round(self, line: Line, text: str = "") -> _Draft:
        words = Words(self.rules.radius)
        words.read(text)
        if stray := WORD.sub("", text).strip(" ,;"):
            raise InputError(message("notation.stray_text", given=excerpt(stray)))
        if misplaced := {"turn", "last"} & set(words.given):
            raise InputError(message("notation.round_word", word=min(misplaced)))
        self.rounds.append(_Draft(words, line.number or 1))
        return self.rounds[-1]

    def _read_position(self, line: Line, kind: Kind) -> None:
        if kind is Kind.ROW and not self.rounds and is_title(line.text, self.rules.radius):
            return
        draft = self.rounds[-1] if self.rounds else self._begin_round(line)
        if draft.steps:
            key = "notation.bad_move" if kind in (Kind.ROW, Kind.WORDS) else "notation.late_position"
            raise InputError(message(key, given=excerpt(line.text)))
        moves = _FIRST_MOVE.search(line.text) if kind is not Kind.LIST else None
        draft.add_position(Line(line.number, line.text[: moves.start()]) if moves else line, kind)
        if moves:
            self._read_steps(Line(line.number, line.text[moves.end() :]))

    def _read_steps(self, line: Line) -> None:
        steps = [Step(action, line.number or 1) for action in read_steps(line.text, self.rules.radius)]
        if not self.rounds:
            if not steps or not isinstance(steps[0].action, Place):
                raise InputError(message("notation.moves_first"))
            self._begin_round(line)
        self.rounds[-1].steps += steps


def _same_fields(names: tuple[str, ...], rules: Rules) -> bool:
    return set(names) == set(map(str, rules.start_fields))
