"""Reads records: a header, and for each round a placement or a position, and moves."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice

from malpy.model.layout import Layout
from malpy.model.move import Place
from malpy.model.rules import Rules, named_rules
from malpy.notation.addresses import with_addresses_read
from malpy.notation.cleaning import COMMENT, Note, TextLine, content_lines, tidy
from malpy.notation.directives import (
    RoundLine,
    is_mangled_directive,
    names_rules,
    require_agreement,
    round_line,
    rules_named,
)
from malpy.notation.lists import continues_a_list, might_be_a_list
from malpy.notation.mentions import is_result, tells_of_play, topic_of
from malpy.notation.moves import MENTION, begins_like_a_step, begins_with_a_step, steps_on, told_steps
from malpy.notation.phrases import with_labels_joined, with_plain_words
from malpy.notation.positions import POSITION_LIMIT, LineKind, kind_of, pattern_from, stray_rows
from malpy.notation.reports import HEADER, may_hold_a_result, without_output, without_stray_sentences
from malpy.notation.rows import is_title
from malpy.notation.words import NAMES, WORD, Words
from malpy.records.record import Record, RecordedRound, RecordedStep
from malpy.specification import SettingValue
from malpy.support.errors import InputError
from malpy.support.files import MIB, too_large
from malpy.support.formats import RECORD
from malpy.support.messages import Message, excerpt, message

RECORD_LIMIT = 32 * MIB
MOVES_LIMIT = 1_000_000
ROUNDS_LIMIT = 10_000

_FIRST_MOVE = re.compile(rf"(?<![=: ]) ++(?=(?:[0-9]++[.)] ?)?(?:{MENTION.pattern}|pass?\b))")
# Rows' letters become "a", digits "0" and arrows "-", so that all moves begin alike and are found quickly.
_OUTLINE = bytes.maketrans(b"bcdefghijklmABCDEFGHIJKLM123456789OSTU?=>", b"a" * 25 + b"0" * 9 + b"ostu---")
_LIKE_A_SLIP = re.compile(r"[^ ]*[\w@]|.*\S[-@>]\S.*")  # one word, or something with a move's signs
_SCORE = re.compile(r"[0-9]++ ?[-:] ?[0-9]++\.?|[0-9]++\.?")

Settings = Mapping[str, SettingValue]


def read_record(text: str, rules: Rules | None = None, fixed: Settings | None = None) -> Record:
    """`rules` serve a record that names none. One that does must agree with the `fixed` settings."""
    found = list(islice(read_records(text, rules, fixed), 2))
    for record in found:
        if isinstance(record, InputError):
            raise record
        if record is not found[0]:
            raise TextLine(record.rounds[0].line, "").blame(message("notation.several_records"))
    assert isinstance(found[0], Record)
    return found[0]


def read_records(
    text: str, rules: Rules | None = None, fixed: Settings | None = None
) -> Iterator[Record | InputError]:
    """Each record in the text, or why it cannot be read. After an error, reading resumes at a header."""
    if len(text) > RECORD_LIMIT:
        raise too_large(RECORD_LIMIT)
    if _has_too_many_moves(text):
        raise InputError(message("notation.too_many_moves", limit=MOVES_LIMIT))
    rules, totals = rules or named_rules(), Counter[str]()
    reader: _Reader | None = _Reader(rules, fixed or {}, totals)
    assert reader
    for line in _lines(text, rules.layout, reader.note):
        if line.text.startswith(HEADER) and not (reader and reader.is_blank):
            if reader:
                yield from reader.finish(before_header=True)
            reader = _Reader(rules, fixed or {}, totals)
        if reader is None:
            continue
        try:
            reader.read(line)
        except InputError as error:
            yield from reader.finished
            yield line.blame(error)
            reader = None
    if reader:
        yield from reader.finish(before_header=False)


def _has_too_many_moves(text: str) -> bool:
    """Counted without reading them, so that the refusal is quick. Rare spellings are left to the reader."""
    if len(text) < 4 * MOVES_LIMIT:
        return False
    outline = re.sub(COMMENT, "", tidy(text)).encode("ascii", "replace").translate(_OUTLINE)
    moves = re.subn(rb"a0++(?:a0| *+-++ *+a0|[ -]*+(?:out|aas(?!t)))", b"", outline)[1]
    passes = outline.count(b"pass ") + outline.count(b"pass\n")
    return moves + passes - outline.count(b"aast") > MOVES_LIMIT  # what follows last= is no move


def _lines(text: str, layout: Layout, note: Note) -> Iterator[TextLine]:
    lines = content_lines(text)
    if may_hold_a_result(text):
        lines = without_output(lines, keep_records=True)
    else:
        lines = without_stray_sentences(lines)
    if "?" in text:
        lines = with_addresses_read(lines, note)
    # Above a move, "Last move:" is a heading.
    return with_labels_joined(_from_the_header(lines, layout, note), ("players", "turn", "seats"))


def _from_the_header(lines: Iterator[TextLine], layout: Layout, note: Note) -> Iterator[TextLine]:
    """What precedes the first header is passed over, unless it has moves from a board or a placement."""
    opening: list[TextLine] = []
    size, has_board = 0, False
    for line in lines:
        if line.text.startswith(HEADER):
            for passed in opening:
                if names_rules(passed.text) or begins_with_a_step(passed.text):
                    note(passed.skipped())
            return chain([line], lines)
        opening.append(line)
        size += len(line.text)
        step = begins_with_a_step(line.text) or ""
        if size > POSITION_LIMIT or "@" in step or (has_board and (step or _tells_a_move(line, layout))):
            break
        if kind_of(line.text, layout) in (LineKind.BOARD, LineKind.ROW, LineKind.LIST):
            has_board = True
            if _FIRST_MOVE.search(line.text):
                break
    return chain(opening, lines)


def _tells_a_move(line: TextLine, layout: Layout) -> bool:
    try:
        return topic_of(line.text) == "field" and bool(told_steps(line, layout))
    except InputError:
        return True


@dataclass
class _Draft:
    """A round being read. `opener` is its `round` line, if it has one."""

    words: Words
    line: int
    opener: RoundLine | None = None
    position: list[TextLine] = field(default_factory=list)
    has_board: bool = False
    steps: list[RecordedStep] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not self.has_board and not self.steps

    def finish(self, note: Note) -> RecordedRound:
        start, words = None, self.words
        try:
            if self.has_board:
                start = pattern_from(self.position, words, note)
            else:
                self._read_words_of_placement(note)
            if start and start.open_fields:
                raise InputError(message("notation.pattern_here", field=min(start.open_fields)))
        except InputError as error:
            raise self.position[0].blame(error) from None
        return RecordedRound(words.players, words.seats, start, tuple(self.steps), self.line)

    def _read_words_of_placement(self, note: Note) -> None:
        for line in self.position:
            _read_words(line, self.words, note)
        self.words.settle_turn(note)
        if self.words.last or self.words.turn not in (None, 1):
            raise InputError(message("notation.words_of_placement"))


def _read_words(line: TextLine, words: Words, note: Note) -> None:
    """For a line that is no part of a board."""
    text = with_plain_words(line.text)
    found = [] if "#" in text else WORD.findall(text)
    line.require_no_meaning(WORD.sub("", text) if found else text)
    try:
        for name, value in found:
            words.add(name, value)
    except InputError as error:
        raise line.blame(error) from None
    if not found:
        note(line.skipped())


@dataclass
class _Reader:
    """Reads from one header to the next. A new board with moves, or new rules, begin another record."""

    rules: Rules
    fixed: Settings
    totals: Counter[str]
    finished: list[Record] = field(default_factory=list)
    rounds: list[RecordedRound] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    draft: _Draft | None = None
    headers: set[str] = field(default_factory=set)
    previous: LineKind | None = None
    # The lines since the last step. What comes next shows whether they close this round or open another.
    interlude: list[tuple[LineKind, TextLine]] = field(default_factory=list)
    size: int = 0  # of this round's text, its steps aside

    @property
    def is_blank(self) -> bool:
        return not self.draft and not self.headers

    def note(self, said: Message) -> None:
        self.notes.append(said)

    def read(self, line: TextLine) -> None:
        text, layout = line.text, self.rules.layout
        wraps = self.previous is LineKind.LIST and continues_a_list(text)
        if begins_like_a_step(text) and not wraps:
            return self._add_steps(steps_on(line, layout), line)
        if text.startswith(HEADER):
            self.headers.add(HEADER)
            RECORD.read(text.removeprefix(HEADER).strip(" ,;"))
        elif names_rules(text):
            self._read_rules(text)
        elif opener := round_line(text):
            self._read_round_line(line, opener)
        elif steps := self._told_steps(line):
            self._add_steps(steps, line)
        else:
            self._read_other(line)
        return None

    def finish(self, *, before_header: bool) -> Iterator[Record | InputError]:
        yield from self.finished
        self.finished = []
        try:
            if before_header:
                self._pass_over_preface()
            self._end_record()
        except InputError as error:
            yield error
        yield from self.finished

    def _told_steps(self, line: TextLine) -> list[RecordedStep]:
        """`red: b2 b3` is a move only once there have been moves; before that it is a list."""
        draft, text = self.draft, line.text
        if "/" in text and kind_of(text, self.rules.layout) is LineKind.BOARD:
            return []
        if not (draft and draft.steps):
            if "@" not in text and not (draft and draft.has_board):
                return []
            if not MENTION.search(text) and re.search(r"[0-9] ++[a-z][0-9]", text) and "@" not in text:
                return []
        return told_steps(line, self.rules.layout) if re.search(r"[a-z][0-9]|pas", text) else []

    def _read_rules(self, text: str) -> None:
        if self.draft and self.draft.steps:
            self._end_record()
        elif self.rounds or "rules" in self.headers or (self.draft and self.draft.has_board):
            raise InputError(message("notation.late_header", word="rules"))
        self.headers.add("rules")
        self.rules = rules_named(text)
        require_agreement(self.rules, self.fixed)
        if self.draft:
            self.draft.words.layout = self.rules.layout

    def _read_round_line(self, line: TextLine, opener: RoundLine) -> None:
        draft = self.draft
        # A heading and a `round` line beneath it begin one round, not two.
        if draft and draft.is_empty and (not draft.opener or draft.opener.is_heading or opener.is_heading):
            if not opener.is_heading:
                draft.opener, draft.line = opener, line.number or 1
        elif draft or line.text.startswith("round") or topic_of(opener.rest) or "=" in opener.rest:
            opening = self._take_opening_words()
            if draft and draft.steps and opener.number == 1:
                self._end_record()
            draft = self._begin_round(line, opener)
            draft.position += opening
        else:
            return self.note(line.skipped())
        text = with_plain_words(opener.rest)
        words = Words(self.rules.layout)
        words.read(text)
        if opener.is_heading:
            line.require_no_meaning(WORD.sub("", text))
            if words != Words(self.rules.layout):
                draft.position.append(line._replace(text=" ".join(w[0] for w in WORD.finditer(text))))
        elif stray := WORD.sub("", text).strip(" ,;"):
            raise InputError(message("notation.stray_text", given=excerpt(stray)))
        elif words.turn or words.mover or words.last:
            raise InputError(message("notation.round_word", word="last" if words.last else "turn"))
        else:
            draft.words.read(text)
        return None

    def _begin_round(self, line: TextLine, opener: RoundLine | None = None) -> _Draft:
        self._end_round()
        self.totals["rounds"] += 1
        if self.totals["rounds"] > ROUNDS_LIMIT:
            raise InputError(message("notation.too_many_rounds", limit=ROUNDS_LIMIT))
        self.draft, self.previous, self.size = (
            _Draft(Words(self.rules.layout), line.number or 1, opener),
            None,
            0,
        )
        return self.draft

    def _end_round(self) -> None:
        if self.draft:
            self._read_interlude(self.draft, closing=True)
            self.rounds.append(self.draft.finish(self.note))
            self.draft = None

    def _end_record(self) -> None:
        has_round = self.rounds or (self.draft and (self.draft.opener or not self.draft.is_empty))
        self._end_round()
        if not has_round:
            raise InputError(message("notation.no_round"))
        notes = sorted(self.notes, key=lambda said: int(str(dict(said.facts).get("line", 0))))
        self.finished.append(Record(self.rules, tuple(self.rounds), tuple(notes)))
        self.rounds, self.notes = [], []

    def _read_other(self, line: TextLine) -> None:
        """Part of a position, a word, or prose."""
        self.size += len(line.text)
        if self.size > POSITION_LIMIT:
            raise InputError(message("notation.too_much_text", limit=POSITION_LIMIT // 1024))
        layout, draft = self.rules.layout, self.draft
        text = with_plain_words(line.text)
        kind = kind_of(text, layout, self.previous)
        if kind is LineKind.ROW and self.previous is not LineKind.ROW and is_title(text, layout):
            kind = LineKind.PROSE
        if kind is LineKind.PROSE:
            kind = self._kind_of_prose(line, text)
        moves = None if kind is LineKind.PROSE else _FIRST_MOVE.search(text)
        part = line._replace(text=text[: moves.start()]) if moves else line
        self.previous = kind
        if draft and draft.steps:
            self.interlude.append((kind, part))
        elif draft or kind is not LineKind.PROSE or topic_of(line.text):
            self._add_to_position(kind, part)
        else:
            self.note(line.skipped())
        if moves:
            rest = line._replace(text=text[moves.end() :])
            self._add_steps(steps_on(rest, layout), rest)

    def _kind_of_prose(self, line: TextLine, text: str) -> LineKind:
        """Prose, unless it is a row or a list with a slip in it, for the board's reader to name."""
        draft = self.draft
        if "#" in text:
            return LineKind.PROSE
        if is_mangled_directive(text):
            raise InputError(message("notation.bad_directive", given=line.quoted))
        if (moves := _FIRST_MOVE.search(text)) and not WORD.sub("", text[: moves.start()]).strip(" ,;"):
            return LineKind.WORDS
        if MENTION.search(WORD.sub("", text)) or re.match(r"\S{0,2}@", text):
            if draft is None and "@" not in text and told_steps(line, self.rules.layout):
                raise InputError(message("notation.moves_first"))
            raise InputError(message("notation.bad_move", given=excerpt(line.text)))
        if might_be_a_list(text) and not (draft and draft.steps) and re.search("[0-9]", text):
            return LineKind.LIST
        return LineKind.PROSE

    def _add_to_position(self, kind: LineKind, line: TextLine) -> None:
        draft = self.draft or self._begin_round(line)
        draft.has_board |= kind not in (LineKind.WORDS, LineKind.PROSE)
        draft.position.append(line)

    def _add_steps(self, steps: list[RecordedStep], line: TextLine) -> None:
        if self.interlude:
            self._resume_after_interlude()
        has_start = self.draft and (self.draft.opener or not self.draft.is_empty)
        if not has_start and not isinstance(steps[0].action, Place):
            raise InputError(message("notation.moves_first"))
        (self.draft or self._begin_round(line)).steps += steps
        for step in steps:
            self.totals["placed" if type(step.action) is Place else "moved"] += 1
        if max(self.totals.values()) > MOVES_LIMIT:
            raise InputError(message("notation.too_many_moves", limit=MOVES_LIMIT))
        self.previous = None

    def _board_in_interlude(self) -> int | None:
        kinds = [kind for kind, _ in self.interlude]
        drawn = kinds.count(LineKind.ROW) > stray_rows(self.rules.layout)
        return next(
            (n for n, k in enumerate(kinds) if k is LineKind.BOARD or (drawn and k is LineKind.ROW)), None
        )

    def _take_opening_words(self) -> list[TextLine]:
        """Takes from the interlude's end the lines that give words, which belong to what follows them."""
        taken: list[TextLine] = []
        while self.interlude and _gives_words(self.interlude[-1][1]):
            taken.insert(0, self.interlude.pop()[1])
        return taken

    def _resume_after_interlude(self) -> None:
        assert self.draft
        if (top := self._board_in_interlude()) is None:
            self._read_interlude(self.draft, closing=False)
            return
        board, self.interlude = self.interlude[top:], self.interlude[:top]
        opening = self._take_opening_words()
        self._end_record()
        for kind, line in [*((LineKind.WORDS, line) for line in opening), *board]:
            self._add_to_position(kind, line)

    def _pass_over_preface(self) -> None:
        """A heading, a board or words just above a header introduce that record."""
        draft, top = self.draft, self._board_in_interlude()
        preface = [] if top is None else [line for _, line in self.interlude[top:]]
        if draft and self.rounds and draft.is_empty and draft.opener and draft.opener.is_heading:
            preface, self.draft = draft.position, None
        self.interlude = self.interlude[:top]
        for line in [*self._take_opening_words(), *preface]:
            if topic_of(WORD.sub("", with_plain_words(line.text))) == "field":
                line.require_no_meaning()
            self.note(line.skipped())

    def _read_interlude(self, draft: _Draft, *, closing: bool) -> None:
        """A remark is skipped, unless it names something or, between two moves, may stand for one."""
        if (top := self._board_in_interlude()) is not None:
            raise self.interlude[top][1].blame(message("notation.late_position"))
        for _, line in self.interlude:
            text, topic = line.text, topic_of(line.text)
            if closing and topic in (None, "turn", "last") and is_result(text):
                self.note(line.skipped())
            elif topic == "field" and not _gives_words(line) and "#" not in text:
                raise line.blame(message("notation.bad_move", given=excerpt(text)))
            elif any(name in ("turn", "last") for name, _ in WORD.findall(with_plain_words(text))):
                raise line.blame(message("notation.late_word", given=line.quoted))
            elif not closing and not topic and not text.startswith("#") and not text.endswith(":"):
                if tells_of_play(text) or (_LIKE_A_SLIP.fullmatch(text) and not _SCORE.fullmatch(text)):
                    raise line.blame(message("notation.prose_in_record", given=line.quoted))
                self.note(line.skipped())
            else:
                _read_words(line, draft.words, self.note)
        self.interlude = []


def _gives_words(line: TextLine) -> bool:
    return "#" not in line.text and any(
        name in NAMES for name, _ in WORD.findall(with_plain_words(line.text))
    )
