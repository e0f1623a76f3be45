"""Reads records: a header, and for each round a placement or a position, and moves."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from malpy import specification
from malpy.board.layout import Layout
from malpy.model.move import Place
from malpy.model.position import usual_seats
from malpy.model.record import Record, RecordedRound, RecordedStep
from malpy.model.rules import Rules, named_rules
from malpy.notation.cleaning import OWN_RULE_LINE, TextLine
from malpy.notation.drafts import KindedLine, RoundDraft, RoundLine, round_line
from malpy.notation.given import POSITION_LIMIT
from malpy.notation.lists import continues_a_list, might_be_a_list
from malpy.notation.mentions import topic_of
from malpy.notation.move_order import SideLines
from malpy.notation.moves import LIKE_A_STEP, MENTION, steps_on, told_steps
from malpy.notation.pasted import HEADER, rules_in_footer
from malpy.notation.phrases import with_plain_words
from malpy.notation.record_lines import FIRST_MOVE, has_more_moves, record_lines
from malpy.notation.rows import is_title
from malpy.notation.stated_rules import Fixed, RecordRules, ends_in_a_setting, mentions_rules, names_rules
from malpy.notation.typed_positions import LineKind, kind_of
from malpy.notation.words import NAMES, WORD, Words
from malpy.support.errors import InputError
from malpy.support.files import MIB, too_large
from malpy.support.formats import RECORD
from malpy.support.messages import Message, excerpt, message

RECORD_LIMIT = 32 * MIB
MOVES_LIMIT = 1_000_000
ROUNDS_LIMIT = 10_000

_LIKE_PROSE = re.compile(r"[^\W\d]{3}(?<!out|pas|ass)")  # three letters that are of no move


def read_record(text: str, rules: Rules | None = None, fixed: Fixed | None = None) -> Record:
    """`rules` serve a record that names none. One that does must agree with what is `fixed`."""
    records = every_record(text, rules, fixed)
    first = next(records)
    if second := next(records, None):
        raise TextLine(second.rounds[0].line, "").blame(message("notation.several_records"))
    return first


def read_example(text: str, rules: Rules | None = None) -> Record:
    """A record of the specification's, in which `players=` alone stands for the usual draw."""
    record = read_record(text, rules)
    first, *later = record.rounds
    if first.players and not first.seats:
        first = replace(first, seats=usual_seats(first.players))
    return replace(record, rounds=(first, *later))


def every_record(text: str, rules: Rules | None = None, fixed: Fixed | None = None) -> Iterator[Record]:
    for record in read_records(text, rules, fixed):
        if isinstance(record, InputError):
            raise record
        yield record


def read_records(
    text: str, rules: Rules | None = None, fixed: Fixed | None = None
) -> Iterator[Record | InputError]:
    """Each record in the text, or why it cannot be read. After an error, reading resumes at a header."""
    if len(text) > RECORD_LIMIT:
        raise too_large(RECORD_LIMIT)
    if has_more_moves(text, MOVES_LIMIT):
        raise InputError(message("notation.too_many_moves", limit=MOVES_LIMIT))
    if (headers_left := text.lower().count(HEADER)) > ROUNDS_LIMIT:
        raise InputError(message("notation.too_many_rounds", limit=ROUNDS_LIMIT))
    rules, totals, notes = rules or named_rules(), Counter[str](), list[Message]()
    reader = _RecordReader(RecordRules(rules, fixed or {}), totals, notes)
    for line in record_lines(text, rules.layout, notes.append):
        if line.text.startswith(HEADER):
            headers_left -= 1
            if reader.draft or reader.has_header or reader.stated.line or reader.error:
                preface = reader.take_preface()
                yield from reader.finish()
                reader = _RecordReader(RecordRules(rules, fixed or {}), totals, notes)
                for each in preface:
                    reader.read(each)
        if reader.error is None:
            reader.read(line)
        elif headers_left <= 0:
            break
    yield from reader.finish()


@dataclass
class _RecordReader:
    """Reads up to the next header. A new board with moves, new rules or "Round 1" begin another record.

    `stated` is what the record says of its rules. `totals` counts for the whole text, to which the limits
    apply. `previous` is the kind of the line above, unless that had steps.
    """

    stated: RecordRules
    totals: Counter[str]
    notes: list[Message]
    finished: list[Record] = field(default_factory=list)
    error: InputError | None = None
    rounds: list[RecordedRound] = field(default_factory=list)
    draft: RoundDraft | None = None
    has_header: bool = False
    previous: LineKind | None = None
    side_lines: SideLines = field(default_factory=SideLines)
    size: int = 0  # of this round's text, its steps aside

    @property
    def layout(self) -> Layout:
        return self.stated.rules.layout

    @property
    def has_steps(self) -> bool:
        return bool(self.draft and self.draft.steps)

    def read(self, line: TextLine) -> None:
        text = line.text
        is_prose = _LIKE_PROSE.search(text)
        try:
            if is_prose and rules_in_footer(text) is not None:
                self.stated.mentions.append(line)
            elif is_prose and (text == OWN_RULE_LINE or names_rules(text)):
                self._read_rules(line)
            else:
                if is_prose and len(text) <= POSITION_LIMIT and mentions_rules(WORD.sub("", text)):
                    self.stated.mentions.append(line)
                self._read_play(line)
        except InputError as error:
            self.error = line.blame(error)

    def take_preface(self) -> list[TextLine]:
        """The lines just above a header that bear on the record that it begins.

        A board there is that of an answer, whose game the record is; it is skipped with its words.
        """
        if self.error or not (draft := self.draft):
            return []
        board, words = draft.take_board(), [line for _, line in draft.take_words()]
        if self.rounds and draft.is_empty and draft.opener and draft.opener.is_heading:
            words, self.draft = draft.opening, None
        for _, line in board:
            if topic_of(WORD.sub("", with_plain_words(line.text))) == "field":
                self.error = self.error or line.blame(message("notation.unread_field", given=line.quoted))
            self.notes.append(line.skipped())
        return [*self._take_next_titles(), *words]

    def finish(self) -> list[Record | InputError]:
        try:
            if self.error is None:
                self._end_record(next_titles=[])
        except InputError as error:
            self.error = error
        self.notes.clear()  # those of a record that cannot be read
        return [*self.finished, *filter(None, [self.error])]

    def _take_next_titles(self) -> list[TextLine]:
        """What is said of the rules beneath the last step belongs to the record that follows."""
        if not (self.draft and self.draft.steps):
            return []
        below = (line for line in self.stated.mentions if (line.number or 0) > self.draft.steps[-1].line)
        titles = [line for line in below if rules_in_footer(line.text) is None]
        self.stated.mentions = [line for line in self.stated.mentions if line not in titles]
        self.draft.interlude = [each for each in self.draft.interlude if each[1] not in titles]
        return titles

    def _read_rules(self, line: TextLine) -> None:
        has_begun = self.rounds or (self.draft and not self.draft.is_empty)
        if line.text == OWN_RULE_LINE:
            if has_begun:
                raise InputError(message("notation.late_header", word="rule"))
            self.stated.read_own_rule(line)
            return
        if self.has_steps:
            self._end_record(self._take_next_titles())
        elif self.stated.line and self.stated.line.text == line.text:
            return
        elif has_begun or self.stated.line:
            raise InputError(message("notation.late_header", word="rules"))
        self.stated.read_settings(line)
        if self.draft:
            self.draft.words.layout = self.layout

    def _read_play(self, line: TextLine) -> None:
        text = line.text
        if LIKE_A_STEP.match(text) and not (self.previous is LineKind.LIST and continues_a_list(text)):
            self._add_steps(steps_on(line, self.layout), line)
        elif text.startswith(HEADER):
            self.has_header = True
            RECORD.read(text.removeprefix(HEADER).strip(" ,;"))
        elif opener := round_line(text):
            self._read_round_line(line, opener)
        elif self._may_tell_steps(text) and (steps := told_steps(line, self.layout)):
            self._add_steps(steps, line)
        else:
            self._read_other(line)

    def _may_tell_steps(self, text: str) -> bool:
        if not re.search(r"[a-z][0-9]|pas", text) or text.count("/") >= 3:
            return False
        # Until there have been moves, "red: b2 b3" is a list.
        is_list = not MENTION.search(text) and re.search(r"[0-9] ++[a-z][0-9]", text)
        return self.has_steps or "@" in text or bool(self.draft and self.draft.has_board and not is_list)

    def _read_round_line(self, line: TextLine, opener: RoundLine) -> None:
        draft, text = self.draft, with_plain_words(opener.rest)
        if draft and draft.is_empty and (not draft.opener or draft.opener.is_heading or opener.is_heading):
            self._count_text(line)  # a heading and a `round` line beneath it begin one round, not two
            draft.add_round_line(line, opener)
        elif draft or line.text.startswith("round") or topic_of(text) or "=" in text:
            opening = draft.take_words() if draft else []
            if self.has_steps and opener.number == 1:
                self._end_record(self._take_next_titles())
            self._begin_round(line, opener, opening).add_round_line(line, opener)
        else:
            self._count_text(line)
            self.notes.append(line.skipped())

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
            self.notes.append(line.skipped())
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
        if _is_mistyped_header(text) or (ends_in_a_setting(text) and not might_be_a_list(text)):
            raise InputError(message("notation.bad_directive", given=line.quoted))
        if (moves := FIRST_MOVE.search(text)) and not WORD.sub("", text[: moves.start()]).strip(" ,;"):
            return LineKind.WORDS
        if MENTION.search(WORD.sub("", text)) or re.match(r"\S{0,2}@", text):
            if self.draft is None and "@" not in text and told_steps(line, self.layout):
                raise InputError(message("notation.moves_first"))
            raise InputError(message("notation.bad_move", given=excerpt(line.text)))
        is_list = might_be_a_list(text) and re.search("[0-9]", text) and not self.has_steps
        return LineKind.LIST if is_list else LineKind.PROSE

    def _count_text(self, line: TextLine) -> None:
        self.size += len(line.text)
        if self.size > POSITION_LIMIT:
            raise InputError(message("notation.too_much_text", limit=POSITION_LIMIT // 1024))

    def _add_steps(self, steps: list[RecordedStep], line: TextLine) -> None:
        draft = self.draft
        if draft and draft.interlude and (board := draft.take_board()):
            self._end_record(self._take_next_titles())
            draft = self._begin_round(board[0][1], None, board)
        if not (draft and (draft.opener or not draft.is_empty)) and not isinstance(steps[0].action, Place):
            raise InputError(message("notation.moves_first"))
        draft = draft or self._begin_round(line, None, [])
        self.side_lines.see_steps(line)
        draft.add_steps(steps)
        self.previous = None
        for step in steps:
            kind = "placed" if type(step.action) is Place else "moved"
            self.totals[kind] = count = self.totals[kind] + 1
            if count > MOVES_LIMIT:
                raise InputError(message("notation.too_many_moves", limit=MOVES_LIMIT))

    def _begin_round(self, line: TextLine, opener: RoundLine | None, opening: list[KindedLine]) -> RoundDraft:
        self._end_round()
        self.totals["rounds"] += 1
        if self.totals["rounds"] > ROUNDS_LIMIT:
            raise InputError(message("notation.too_many_rounds", limit=ROUNDS_LIMIT))
        self.draft = RoundDraft(Words(self.layout), self.notes.append, line.number or 1, opener)
        self.previous, self.size = None, 0
        self.side_lines.opener = self.side_lines.opener if self.side_lines.depth else None
        for kind, each in opening:
            self.draft.add_line(kind, each)
        return self.draft

    def _end_round(self) -> None:
        if self.draft:
            self.rounds.append(self.draft.finish(is_first=not self.rounds))
            self.draft = None

    def _end_record(self, next_titles: list[TextLine]) -> None:
        rules = self.stated.finish()
        has_round = self.rounds or (self.draft and (self.draft.opener or not self.draft.is_empty))
        self._end_round()
        if not has_round:
            raise InputError(message("notation.no_round"))
        notes = sorted(self.notes, key=lambda said: int(str(dict(said.facts).get("line", 0))))
        self.finished.append(Record(rules, tuple(self.rounds), tuple(notes)))
        self.rounds, self.notes[:], self.stated.mentions = [], [], next_titles


def _is_mistyped_header(text: str) -> bool:
    named = "|".join(specification.rule_sets())
    slips = rf"malpy[\W_]*+record\W*+[0-9]++|round\W*+(?:players|seats).*|(?:rules?|zasady)[\W_]*+(?:{named})"
    has_unknown_word = any(name not in NAMES for name, _ in WORD.findall(text))
    return has_unknown_word or bool(re.fullmatch(rf"{slips}| *+\S++ ++(?:{named}) *+", text))
