"""Reads records: a header, and for each round a placement or a position, and moves."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from malpy.board.layout import Layout
from malpy.model.move import Place
from malpy.model.position import usual_seats
from malpy.model.record import Record, RecordedRound, RecordedStep
from malpy.model.rules import Rules, named_rules
from malpy.notation.cleaning import OWN_RULE_LINE, TextLine
from malpy.notation.directives import (
    RoundLine,
    is_mangled_directive,
    round_line,
)
from malpy.notation.drafts import KindedLine, RoundDraft
from malpy.notation.footer import rules_in_footer
from malpy.notation.lists import continues_a_list, might_be_a_list
from malpy.notation.mentions import topic_of
from malpy.notation.move_order import SideLines
from malpy.notation.moves import MENTION, begins_like_a_step, lone_step, steps_on, told_steps
from malpy.notation.pasted_results import HEADER
from malpy.notation.phrases import with_plain_words
from malpy.notation.positions import POSITION_LIMIT
from malpy.notation.record_lines import FIRST_MOVE, has_more_moves, record_lines
from malpy.notation.record_rules import Fixed, RecordRules, names_rules
from malpy.notation.rows import is_title
from malpy.notation.rule_mentions import mentions_rules
from malpy.notation.typed_positions import LineKind, kind_of
from malpy.notation.words import WORD, Words
from malpy.support.errors import InputError
from malpy.support.files import MIB, too_large
from malpy.support.formats import RECORD
from malpy.support.messages import Message, excerpt, message

RECORD_LIMIT = 32 * MIB
MOVES_LIMIT = 1_000_000
ROUNDS_LIMIT = 10_000

_LIKE_PROSE = re.compile(r"(?!out|pas)[^\W\d]{3}")


def read_record(text: str, rules: Rules | None = None, fixed: Fixed | None = None) -> Record:
    """`rules` serve a record that names none. One that does must agree with what is `fixed`."""
    records: list[Record] = []
    for record in read_records(text, rules, fixed):
        if isinstance(record, InputError):
            raise record
        if records:
            raise TextLine(record.rounds[0].line, "").blame(message("notation.several_records"))
        records.append(record)
    return records[0]


def read_example(text: str, rules: Rules | None = None) -> Record:
    """A record of the specification's, in which `players=` alone stands for the usual draw."""
    record = read_record(text, rules)
    first, *later = record.rounds
    if first.players and not first.seats:
        first = replace(first, seats=usual_seats(first.players))
    return replace(record, rounds=(first, *later))


def read_records(
    text: str, rules: Rules | None = None, fixed: Fixed | None = None
) -> Iterator[Record | InputError]:
    """Each record in the text, or why it cannot be read. After an error, reading resumes at a header."""
    if len(text) > RECORD_LIMIT:
        raise too_large(RECORD_LIMIT)
    if has_more_moves(text, MOVES_LIMIT):
        raise InputError(message("notation.too_many_moves", limit=MOVES_LIMIT))
    rules, totals = rules or named_rules(), Counter[str]()
    reader, headers = _RecordReader(RecordRules(rules, fixed or {}), totals), text.lower().count(HEADER)
    if headers > ROUNDS_LIMIT:
        raise InputError(message("notation.too_many_rounds", limit=ROUNDS_LIMIT))
    for line in record_lines(text, rules.layout, reader.note):
        if line.text.startswith(HEADER):
            headers -= 1
            if not reader.is_blank:
                preface = reader.take_preface()
                yield from reader.finish()
                reader = _RecordReader(RecordRules(rules, fixed or {}), totals)
                for each in preface:
                    reader.read(each)
        if reader.error is None:
            reader.read(line)
        elif headers <= 0:
            break
    yield from reader.finish()


@dataclass
class _RecordReader:
    """Reads up to the next header. A new board with moves, new rules or "Round 1" begin another record.

    `totals` counts for the whole text, to which the limits apply.
    """

    said: RecordRules
    totals: Counter[str]
    finished: list[Record] = field(default_factory=list)
    error: InputError | None = None
    rounds: list[RecordedRound] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    draft: RoundDraft | None = None
    has_header: bool = False
    previous: LineKind | None = None
    side_lines: SideLines = field(default_factory=SideLines)
    size: int = 0  # of this round's text, its steps aside

    @property
    def layout(self) -> Layout:
        return self.said.rules.layout

    @property
    def is_blank(self) -> bool:
        return not (self.draft or self.has_header or self.said.line or self.error)

    def note(self, said: Message) -> None:
        self.notes.append(said)

    def read(self, line: TextLine) -> None:
        try:
            self._read(line)
        except InputError as error:
            self.error = line.blame(error)

    def take_preface(self) -> list[TextLine]:
        """The lines just above a header that bear on the record that it begins.

        A board there is that of an answer, whose game the record is; it is skipped with its words.
        """
        draft = self.draft
        if self.error or not draft:
            return []
        board = [line for _, line in draft.take_board()]
        words = [line for _, line in draft.take_words()]
        if self.rounds and draft.is_empty and draft.opener and draft.opener.is_heading:
            words, self.draft = draft.opening, None
        try:
            for line in board:
                if topic_of(WORD.sub("", with_plain_words(line.text))) == "field":
                    line.require_no_meaning()
                self.note(line.skipped())
        except InputError as error:
            self.error = error
        return [*self._take_next_titles(), *words]

    def _take_next_titles(self) -> list[TextLine]:
        if not (self.draft and self.draft.steps):
            return []
        later = self.said.take_titles_below(self.draft.steps[-1].line)
        self.draft.interlude = [each for each in self.draft.interlude if each[1] not in later]
        return later

    def finish(self) -> list[Record | InputError]:
        try:
            if self.error is None:
                self._end_record(is_last=True)
        except InputError as error:
            self.error = error
        return [*self.finished, *filter(None, [self.error])]

    def _read(self, line: TextLine) -> None:
        text = line.text
        wraps = self.previous is LineKind.LIST and continues_a_list(text)
        if not wraps and (lone := lone_step(line, self.layout)):
            self._add_steps([lone], line)
        elif rules_in_footer(text) is not None:
            self.said.mentions.append(line)
        elif text == OWN_RULE_LINE or names_rules(text):
            self._read_rules(line)
        else:
            if (
                len(text) <= POSITION_LIMIT
                and _LIKE_PROSE.search(text)
                and mentions_rules(WORD.sub("", text))
            ):
                self.said.mentions.append(line)
            self._read_play(line, wraps)

    def _read_play(self, line: TextLine, wraps: bool) -> None:
        text = line.text
        if not wraps and begins_like_a_step(text):
            self._add_steps(steps_on(line, self.layout), line)
        elif text.startswith(HEADER):
            self.has_header = True
            RECORD.read(text.removeprefix(HEADER).strip(" ,;"))
        elif opener := round_line(text):
            self._read_round_line(line, opener)
        elif steps := self._told_steps(line):
            self._add_steps(steps, line)
        else:
            self._read_other(line)

    def _told_steps(self, line: TextLine) -> list[RecordedStep]:
        draft, text = self.draft, line.text
        if not re.search(r"[a-z][0-9]|pas", text) or re.search("/[^/]*/[^/]*/", text):
            return []
        if not (draft and draft.steps) and "@" not in text:
            # Until there have been moves, "red: b2 b3" is a list.
            is_list = not MENTION.search(text) and re.search(r"[0-9] ++[a-z][0-9]", text)
            if is_list or not (draft and draft.has_board):
                return []
        return told_steps(line, self.layout)

    def _read_rules(self, line: TextLine) -> None:
        is_own_rule, earlier = line.text == OWN_RULE_LINE, self.said.line
        if self.draft and self.draft.steps and not is_own_rule:
            self._end_record()
        elif earlier and earlier.text == line.text and not is_own_rule:
            return
        elif self.rounds or (self.draft and not self.draft.is_empty) or (earlier and not is_own_rule):
            raise InputError(message("notation.late_header", word="rule" if is_own_rule else "rules"))
        (self.said.read_own_rule if is_own_rule else self.said.read_settings)(line)
        if self.draft:
            self.draft.words.layout = self.layout

    def _read_round_line(self, line: TextLine, opener: RoundLine) -> None:
        draft, text = self.draft, with_plain_words(opener.rest)
        if draft and draft.is_empty and (not draft.opener or draft.opener.is_heading or opener.is_heading):
            # A heading and a `round` line beneath it begin one round, not two.
            self._count_text(line)
            if not opener.is_heading:
                draft.opener, draft.line = opener, line.number or 1
        elif draft or line.text.startswith("round") or topic_of(text) or "=" in text:
            opening = draft.take_words() if draft else []
            if draft and draft.steps and opener.number == 1:
                self._end_record()
            draft = self._begin_round(line, opener, opening)
        else:
            self._count_text(line)
            self.note(line.skipped())
            return
        if opener.is_heading:
            line.require_no_meaning(WORD.sub("", text))
            if words := " ".join(found[0] for found in WORD.finditer(text)):
                draft.add_line(LineKind.WORDS, line._replace(text=words))
        else:
            _read_words_of_round_line(text, draft.words)

    def _begin_round(self, line: TextLine, opener: RoundLine | None, opening: list[KindedLine]) -> RoundDraft:
        self._end_round()
        self.totals["rounds"] += 1
        if self.totals["rounds"] > ROUNDS_LIMIT:
            raise InputError(message("notation.too_many_rounds", limit=ROUNDS_LIMIT))
        self.draft = RoundDraft(Words(self.layout), self.note, line.number or 1, opener)
        self.previous, self.size = None, 0
        self.side_lines.opener = self.side_lines.opener if self.side_lines.depth else None
        for kind, each in opening:
            self.draft.add_line(kind, each)
        return self.draft

    def _end_round(self) -> None:
        if self.draft:
            self.rounds.append(self.draft.finish(is_first=not self.rounds))
            self.draft = None

    def _end_record(self, *, is_last: bool = False) -> None:
        later = [] if is_last else self._take_next_titles()
        rules = self.said.finish()
        self.said.mentions = later
        has_round = self.rounds or (self.draft and (self.draft.opener or not self.draft.is_empty))
        self._end_round()
        if not has_round:
            raise InputError(message("notation.no_round"))
        notes = sorted(self.notes, key=lambda said: int(str(dict(said.facts).get("line", 0))))
        self.finished.append(Record(rules, tuple(self.rounds), tuple(notes)))
        self.rounds, self.notes = [], []

    def _count_text(self, line: TextLine) -> None:
        self.size += len(line.text)
        if self.size > POSITION_LIMIT:
            raise InputError(message("notation.too_much_text", limit=POSITION_LIMIT // 1024))

    def _read_other(self, line: TextLine) -> None:
        """Part of a position, a word, or prose."""
        self._count_text(line)
        layout, text = self.layout, with_plain_words(line.text)
        kind = kind_of(text, layout, self.previous)
        if kind is LineKind.ROW and self.previous is not LineKind.ROW and is_title(text, layout):
            kind = LineKind.PROSE
        if kind is LineKind.PROSE and "#" not in text:
            kind = self._kind_of_prose(line, text)
        self.side_lines.see_text(line, has_begun=bool(self.draft and not self.draft.is_empty))
        if not self.draft and kind is LineKind.PROSE and not topic_of(line.text):
            self.note(line.skipped())
            return
        moves = None if kind is LineKind.PROSE else FIRST_MOVE.search(text)
        draft = self.draft or self._begin_round(line, None, [])
        draft.add_line(kind, line._replace(text=text[: moves.start()]) if moves else line)
        self.previous = kind
        if moves:
            rest = line._replace(text=text[moves.end() :])
            self._add_steps(steps_on(rest, layout), rest)

    def _kind_of_prose(self, line: TextLine, text: str) -> LineKind:
        """Prose, unless it is words before moves, or a list with a slip for the list's reader to name."""
        if is_mangled_directive(text):
            raise InputError(message("notation.bad_directive", given=line.quoted))
        if (moves := FIRST_MOVE.search(text)) and not WORD.sub("", text[: moves.start()]).strip(" ,;"):
            return LineKind.WORDS
        if MENTION.search(WORD.sub("", text)) or re.match(r"\S{0,2}@", text):
            if self.draft is None and "@" not in text and told_steps(line, self.layout):
                raise InputError(message("notation.moves_first"))
            raise InputError(message("notation.bad_move", given=excerpt(line.text)))
        is_list = might_be_a_list(text) and re.search("[0-9]", text) and not (self.draft and self.draft.steps)
        return LineKind.LIST if is_list else LineKind.PROSE

    def _add_steps(self, steps: list[RecordedStep], line: TextLine) -> None:
        draft = self.draft
        if draft and draft.interlude and (board := draft.take_board()):
            self._end_record()
            draft = self._begin_round(board[0][1], None, board)
        if not (draft and (draft.opener or not draft.is_empty)) and not isinstance(steps[0].action, Place):
            raise InputError(message("notation.moves_first"))
        draft = draft or self._begin_round(line, None, [])
        self.side_lines.see_steps(line)
        draft.add_steps(steps)
        self.previous = None
        totals = self.totals
        for step in steps:
            kind = "placed" if type(step.action) is Place else "moved"
            totals[kind] = count = totals[kind] + 1
            if count > MOVES_LIMIT:
                raise InputError(message("notation.too_many_moves", limit=MOVES_LIMIT))


def _read_words_of_round_line(text: str, words: Words) -> None:
    words.read(text)
    if stray := WORD.sub("", text).strip(" ,;"):
        raise InputError(message("notation.stray_text", given=excerpt(stray)))
    if words.turn or words.mover or words.last:
        raise InputError(message("notation.round_word", word="last" if words.last else "turn"))
