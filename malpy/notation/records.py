"""Reads a record: its header, and for each round a placement or a position, and moves."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain

from malpy import specification
from malpy.model.move import Place
from malpy.model.rules import Rules, named_rules
from malpy.model.settings import spelled
from malpy.notation.cleaning import TextLine, content_lines, tidy
from malpy.notation.lists import continues_a_list, might_be_a_list
from malpy.notation.moves import MENTION, begins_like_a_step, read_steps
from malpy.notation.positions import POSITION_LIMIT, LineKind, kind_of, pattern_from
from malpy.notation.reports import HEADER, is_footer, is_sentence
from malpy.notation.rows import is_title
from malpy.notation.rule_files import described_rules
from malpy.notation.words import WORD, Words, ends_in_a_setting
from malpy.records.record import RECORD_FORMAT, Record, RecordedRound, RecordedStep
from malpy.specification import SettingValue
from malpy.support.errors import InputError
from malpy.support.files import MIB, too_large
from malpy.support.messages import excerpt, message

RECORD_LIMIT = 32 * MIB
MOVES_LIMIT = 1_000_000
ROUNDS_LIMIT = 10_000

_FIRST_MOVE = re.compile(rf"(?<![=: ]) ++(?=(?:[0-9]++[.)] ?)?(?:{MENTION.pattern}|pass?\b))")
_ROUND = re.compile(r"round(?: ++[0-9]++)?[.:]?(?= ++\w++ *+=|$)")
_RULES = re.compile(r"rules:? ++(?:([^ =]++)(?! *+=))?")
# Rows' letters become "a", digits "0" and arrows "-", so that all moves begin alike and are found quickly.
_OUTLINE = bytes.maketrans(b"bcdefghijklmABCDEFGHIJKLM123456789OSTU?=>", b"a" * 25 + b"0" * 9 + b"ostu---")
_MANGLED = re.compile(
    r"malpy[\W_]*+record\W*+[0-9]++"
    r"|(?:(?:round|partia)[\W0-9]*+)?(?:(?:players|gracze|turn|tura)\W*+[0-9]\W*+|seats\W++[rybgpw]{2,6}\W*+)++"
)
_HEADING = re.compile(r"[^\W\d]++(?: [^\W\d]++)?:")


def read_record(
    text: str, rules: Rules | None = None, fixed: Mapping[str, SettingValue] | None = None
) -> Record:
    """`rules` serve a record that names none. One that does must agree with the `fixed` settings."""
    if len(text) > RECORD_LIMIT:
        raise too_large(RECORD_LIMIT)
    if _has_too_many_moves(text):
        raise InputError(message("notation.too_many_moves", limit=MOVES_LIMIT))
    reader = _Reader(rules or named_rules(), fixed or {})
    for line in _from_the_header(content_lines(text)):
        try:
            reader.read(line)
        except InputError as error:
            raise line.blame(error) from None
    if reader.draft is None:
        raise InputError(message("notation.no_round"))
    return Record(reader.rules, (*reader.rounds, reader.draft.finish()))


def _has_too_many_moves(text: str) -> bool:
    """Counted without reading them, so that the refusal is quick. Rare spellings are left to the reader."""
    if len(text) < 4 * MOVES_LIMIT:
        return False
    outline = re.sub(r"#.*+", "", tidy(text)).encode("ascii", "replace").translate(_OUTLINE)
    moves = re.subn(rb"a0++(?:a0| *+-++ *+a0|[ -]*+(?:out|aas(?!t)))", b"", outline)[1]
    passes = outline.count(b"pass ") + outline.count(b"pass\n")
    return moves + passes - outline.count(b"aast") > MOVES_LIMIT  # what follows last= is no move


def _from_the_header(lines: Iterator[TextLine]) -> Iterator[TextLine]:
    """A record may be quoted in an answer, after a board and prose; its header says where it begins."""
    opening: list[TextLine] = []
    size = 0
    for line in lines:
        if line.text.startswith(HEADER):
            return chain([line], lines)
        opening.append(line)
        size += len(line.text)
        begun = begins_like_a_step(line.text) and not is_sentence(line.text)
        if begun or _is_directive(line.text) or size > POSITION_LIMIT:
            break
    return chain(opening, lines)


def _is_directive(text: str) -> bool:
    return bool(text.startswith(HEADER) or _ROUND.match(text) or _names_rules(text))


def _names_rules(text: str) -> re.Match[str] | None:
    """`Rules of our club` is a title; `rules house` and `rules wide greys 3` are meant as settings."""
    found = _RULES.match(text)
    if found and (found.end() == len(text) or "=" in text or found[1] in specification.rule_sets()):
        return None if is_footer(text) else found
    return None


def _is_mangled_directive(text: str) -> bool:
    words, named = text.split(), specification.rule_sets()
    if WORD.search(text) or _MANGLED.fullmatch(text) or (len(words) == 2 and words[1] in named):
        return True
    run_together = re.fullmatch(rf"(?:rules?|zasady)[\W_]*+(?:{'|'.join(named)})", text)
    return bool(run_together) or (ends_in_a_setting(text) and not might_be_a_list(text))


@dataclass
class _Draft:
    """A round being read."""

    words: Words
    line: int
    position: list[TextLine] = field(default_factory=list)
    steps: list[RecordedStep] = field(default_factory=list)

    def finish(self) -> RecordedRound:
        try:
            start = pattern_from(self.position, self.words) if self.position else None
            if start and start.open_fields:
                raise InputError(message("notation.pattern_here", field=min(start.open_fields)))
        except InputError as error:
            raise self.position[0].blame(error) from None
        return RecordedRound(self.words.players, self.words.seats, start, tuple(self.steps), self.line)


@dataclass
class _Reader:
    rules: Rules
    fixed: Mapping[str, SettingValue]
    rounds: list[RecordedRound] = field(default_factory=list)
    draft: _Draft | None = None
    headers: set[str] = field(default_factory=set)
    previous: LineKind | None = None
    closing: TextLine | None = None  # a sentence after the play; nothing but more of them may follow
    counts: Counter[bool] = field(default_factory=Counter)  # of placement steps, and of moves
    size: int = 0  # of this round's text, its steps aside

    def read(self, line: TextLine) -> None:
        wraps = self.previous is LineKind.LIST and continues_a_list(line.text)
        if begins_like_a_step(line.text) and not wraps:
            return self._read_steps(line)
        self.size += len(line.text)
        if self.size > POSITION_LIMIT:
            raise InputError(message("notation.too_much_text", limit=POSITION_LIMIT // 1024))
        if _is_directive(line.text):
            return self._read_directive(line)
        kind = kind_of(line.text, self.previous)
        if kind is LineKind.PROSE:
            return self._read_prose(line)
        if kind is LineKind.ROW and not self.draft and is_title(line.text, self.rules.radius):
            return None
        return self._read_position(line, kind)

    def _read_directive(self, line: TextLine) -> None:
        if found := _ROUND.match(line.text):
            self._begin_round(line, line.text[found.end() :])
        elif found := _names_rules(line.text):
            self._note_header("rules")
            self._read_rules(found[1] or "standard", line.text[found.end() :])
        else:
            self._note_header(HEADER)
            if (version := line.text.removeprefix(HEADER).strip(" ,;")) != str(RECORD_FORMAT):
                raise InputError(message("input.newer_format", given=excerpt(version), known=RECORD_FORMAT))

    def _note_header(self, word: str) -> None:
        if self.draft or word in self.headers:
            raise InputError(message("notation.late_header", word=word))
        self.headers.add(word)

    def _read_rules(self, name: str, pairs: str) -> None:
        self.rules = described_rules(name, pairs)
        require_agreement(self.rules, self.fixed)

    def _begin_round(self, line: TextLine, text: str = "") -> _Draft:
        self._require_no_closing()
        if self.draft:
            self.rounds.append(self.draft.finish())
        if len(self.rounds) == ROUNDS_LIMIT:
            raise InputError(message("notation.too_many_rounds", limit=ROUNDS_LIMIT))
        words = Words(self.rules.radius)
        words.read(text)
        if stray := WORD.sub("", text).strip(" ,;"):
            raise InputError(message("notation.stray_text", given=excerpt(stray)))
        if words.turn or words.last:
            raise InputError(message("notation.round_word", word="turn" if words.turn else "last"))
        self.draft, self.previous, self.size = _Draft(words, line.number or 1), None, 0
        return self.draft

    def _read_prose(self, line: TextLine) -> None:
        """Titles and closing words are passed over, unless a move or a setting would be lost with them."""
        text, draft = line.text, self.draft
        if draft and self.previous is LineKind.ROW and len(draft.position) <= 2 * self.rules.radius:
            draft.position.append(line)  # a mangled row, for the board's reader to name
        elif is_footer(text) or _HEADING.fullmatch(text):
            pass
        elif _is_mangled_directive(text):
            raise InputError(message("notation.bad_directive", given=excerpt(text)))
        elif draft and is_sentence(text) and not MENTION.search(text):
            self.closing = self.closing or line
        elif might_be_a_list(text) and not (draft and draft.steps):
            self._read_position(line, LineKind.LIST)
        elif draft or re.match(r"\S{0,2}@", text):
            raise InputError(message("notation.bad_move", given=excerpt(text)))

    def _require_no_closing(self) -> None:
        if self.closing:
            raise self.closing.blame(message("notation.prose_in_record", given=excerpt(self.closing.text)))

    def _read_position(self, line: TextLine, kind: LineKind) -> None:
        draft = self.draft or self._begin_round(line)
        if draft.steps:
            key = "notation.late_position" if kind is LineKind.BOARD else "notation.bad_move"
            raise InputError(message(key, given=excerpt(line.text)))
        moves = _FIRST_MOVE.search(line.text)
        draft.position.append(TextLine(line.number, line.text[: moves.start()]) if moves else line)
        self.previous = kind
        if moves:
            self._read_steps(TextLine(line.number, line.text[moves.end() :]))

    def _read_steps(self, line: TextLine) -> None:
        self._require_no_closing()
        for action in read_steps(line.text, self.rules.radius):
            placing = isinstance(action, Place)
            if not self.draft and not placing:
                raise InputError(message("notation.moves_first"))
            (self.draft or self._begin_round(line)).steps.append(RecordedStep(action, line.number or 1))
            self.counts[placing] += 1
            if self.counts[placing] > MOVES_LIMIT:
                raise InputError(message("notation.too_many_moves", limit=MOVES_LIMIT))
        self.previous = None


def require_agreement(rules: Rules, fixed: Mapping[str, SettingValue]) -> None:
    for name, recorded in rules.settings().items():
        given = fixed.get(name, recorded)
        if given != recorded and not (name == "start" and _has_these_start_fields(rules, given)):
            facts = {"name": name, "recorded": spelled(recorded), "given": spelled(given)}
            raise InputError(message("settings.contradiction", **facts))


def _has_these_start_fields(rules: Rules, start: SettingValue) -> bool:
    """A layout's name and the list of its fields say the same."""
    try:
        return rules.changed(start=start).start_fields == rules.start_fields
    except InputError:
        return False
