"""A round of a record while it is being read: the line that begins it, and what is made of its prose."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from malpy.board.tokens import COLOURS, Token
from malpy.model.move import Place
from malpy.model.record import Name, RecordedRound, RecordedStep
from malpy.notation.cleaning import Note, TextLine
from malpy.notation.given import without_open_fields
from malpy.notation.mentions import is_result, tells_of_play, topic_of
from malpy.notation.move_order import require_unbroken_numbers
from malpy.notation.moves import MoveLabel, move_label
from malpy.notation.phrases import with_plain_words
from malpy.notation.typed_positions import OF_A_BOARD, LineKind, kind_of, pattern_from, stray_rows
from malpy.notation.vocabulary import NUMBER, ORDINAL, number_in
from malpy.notation.words import NAMES, WORD, Words
from malpy.support.errors import InputError
from malpy.support.messages import excerpt, message
from malpy.support.text import without_diacritics

_OUR_ROUND_LINE = r"round(?: ++([0-9]{1,9}))?[.:]?(?= ++\w++ *+=|$)"
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_ROUND = "(?:round|runda|partia)"
_HEADING = (
    rf"[\W_]*+(?:{_ROUND} ?(?:no\.? |nr\.? )?([0-9]{{1,5}}|{ORDINAL}|{NUMBER}|{'|'.join(_ROMAN)})"
    rf"|({ORDINAL}|[0-9]{{1,5}}\.|next|new|nastepna|nowa|kolejna) {_ROUND}|runda|partia)"
    r"\b(?: (?:of|z) [0-9]++|/[0-9]++)?(?= *+(?:$|[^\w ]|\w++ *+=))"
)
# One word, something with a move's signs, or the mark of a gap.
_LIKE_A_SLIP = r"[^ ]*[\w@]|.*\S[-@>]\S.*|[(\[]?(?:\?+|\.{2,})[)\]]?"
_SCORE = r"[0-9]++ ?[-:] ?[0-9]++\.?|[0-9]++\.?"

KindedLine = tuple[LineKind, TextLine]


class RoundLine(NamedTuple):
    """`is_heading` unless it is as malpy writes it. `rest` is what follows the word and the number."""

    number: int | None
    rest: str
    is_heading: bool


def round_line(text: str) -> RoundLine | None:
    if found := re.match(_OUR_ROUND_LINE, text):
        rest = text[found.end() :]
        return RoundLine(int(found[1]) if found[1] else None, rest, is_heading=bool(found[1]) and not rest)
    if not re.search(_ROUND, text) or is_result(text):
        return None
    if not (found := re.match(_HEADING, text := without_diacritics(text))):
        return None
    said = found[1] or found[2] or ""
    return RoundLine(_ROMAN.index(said) + 1 if said in _ROMAN else number_in(said), text[found.end() :], True)


@dataclass
class RoundDraft:
    """`opener` is the round's `round` line, if it has one. `opening` has its other lines before any step.

    `interlude` has the lines since its last step. What comes next shows whether they are remarks between
    moves, close the round, or open another. `label` is what they say of the next step.
    """

    words: Words
    note: Note
    line: int
    opener: RoundLine | None = None
    opening: list[TextLine] = field(default_factory=list)
    has_board: bool = False
    steps: list[RecordedStep] = field(default_factory=list)
    interlude: list[KindedLine] = field(default_factory=list)
    label: MoveLabel = field(default_factory=MoveLabel)

    @property
    def is_empty(self) -> bool:
        return not self.has_board and not self.steps

    def add_line(self, kind: LineKind, line: TextLine) -> None:
        if self.steps:
            self.interlude.append((kind, line))
        else:
            self.has_board |= kind in OF_A_BOARD
            self.opening.append(line)

    def add_round_line(self, line: TextLine, opener: RoundLine) -> None:
        """Its words. A heading may have any, and prose; our own line has only `players` and `seats`."""
        text, words = with_plain_words(opener.rest), self.words
        if opener.is_heading:
            line.require_no_meaning(WORD.sub("", text))
            if given := " ".join(found[0] for found in WORD.finditer(text)):
                self.add_line(LineKind.WORDS, line._replace(text=given))
            return
        self.opener, self.line = opener, line.number or 1
        words.read(text)
        if stray := WORD.sub("", text).strip(" ,;"):
            raise InputError(message("notation.stray_text", given=excerpt(stray)))
        if words.turn or words.mover or words.last:
            raise InputError(message("notation.round_word", word="last" if words.last else "turn"))

    def add_steps(self, steps: list[RecordedStep]) -> None:
        if not self.steps and self.opening and self._takes_label(self.opening[-1]):
            self.opening.pop()  # "Red:" had looked like a list of fields
            self.has_board &= any(kind_of(ln.text, self.words.layout) in OF_A_BOARD for ln in self.opening)
        if self.interlude:
            self._read_interlude(closing=False)
        if (label := self.label) != (None, None):
            first, self.label = steps[0], MoveLabel()
            is_comparable = type(first.mover) is type(label.mover) and not isinstance(first.mover, Name)
            if is_comparable and first.mover != label.mover:
                raise InputError(message("notation.word_twice", word="turn"))
            number = label.number if first.number is None else first.number
            steps[0] = first._replace(mover=first.mover or label.mover, number=number)
        self.steps += steps

    def take_board(self) -> list[KindedLine]:
        """Takes a board out of the interlude, with the words above it and all beneath it."""
        if (top := self._top_of_board()) is None:
            return []
        board, self.interlude = self.interlude[top:], self.interlude[:top]
        return self.take_words() + board

    def take_words(self) -> list[KindedLine]:
        """Takes from the interlude's end the lines that give words, which belong to what follows them."""
        taken: list[KindedLine] = []
        while self.interlude and _gives_words(self.interlude[-1][1]):
            taken.insert(0, self.interlude.pop())
        return taken

    def finish(self, *, is_first: bool) -> RecordedRound:
        self._read_interlude(closing=True)
        require_unbroken_numbers(self.steps, opens_the_game=is_first and not self.has_board)
        start, words = None, self.words
        try:
            if self.has_board:
                start = without_open_fields(pattern_from(self.opening, words, self.note))
            else:
                self._read_words_of_placement()
        except InputError as error:
            raise self.opening[0].blame(error) from None
        return RecordedRound(words.players, words.seats, start, (*self.steps,), self.line, self.label.mover)

    def _read_words_of_placement(self) -> None:
        for line in self.opening:
            self._read_words(line, among_steps=False)
        self.words.require_seated_mover()
        if self.words.last or self.words.turn not in (None, 1):
            raise InputError(message("notation.words_of_placement"))
        if self.words.mover and self.steps:
            self.steps[0] = self.steps[0]._replace(mover=self.steps[0].mover or self.words.mover)

    def _top_of_board(self) -> int | None:
        kinds = [kind for kind, _ in self.interlude]
        is_drawn = kinds.count(LineKind.ROW) > stray_rows(self.words.layout)
        tops = (LineKind.BOARD, LineKind.ROW) if is_drawn else (LineKind.BOARD,)
        return next((n for n, kind in enumerate(kinds) if kind in tops), None)

    def _read_interlude(self, *, closing: bool) -> None:
        """A remark is skipped, unless it names something or, between two moves, may stand for one."""
        if (top := self._top_of_board()) is not None:
            raise self.interlude[top][1].blame(message("notation.late_position"))
        for _, line in self.interlude:
            text, topic = line.text, topic_of(line.text)
            if closing and topic in (None, "turn", "last") and is_result(text):
                self.note(line.skipped())
            elif topic == "field" and not _gives_words(line) and "#" not in text:
                raise line.blame(message("notation.bad_move", given=excerpt(text)))
            elif not closing and self._takes_label(line):
                continue
            elif not topic and _may_stand_for_a_move(text, closing=closing):
                raise line.blame(message("notation.prose_in_record", given=line.quoted))
            else:
                self._read_words(line, among_steps=True)
        self.interlude = []

    def _takes_label(self, line: TextLine) -> bool:
        """For a line such as "Red:" or "Move 3:", which says what could stand before the next move."""
        could_be = line.text.endswith(":") and not _gives_words(line)
        if not could_be or (label := move_label(without_diacritics(line.text), set())) is None:
            return False
        if self.steps and isinstance(label.mover, Name) and not self.steps[-1].mover:
            return False  # where moves are not signed, this is no player's name
        is_plain = isinstance(label.mover, Token | int) or re.fullmatch("(?:move|ruch) [0-9]+:", line.text)
        is_taken = bool(self.steps or is_plain)  # above the first move, anything else may be a title
        self.label = MoveLabel(label.mover or self.label.mover, label.number if is_taken else None)
        return is_taken

    def _read_words(self, line: TextLine, *, among_steps: bool) -> None:
        """For a line that is no part of a board."""
        text = with_plain_words(line.text)
        found = [] if "#" in text else WORD.findall(text)
        line.require_no_meaning(WORD.sub("", text) if found else text)
        with line.blamed():
            for name, value in found:
                if among_steps and name == "last":
                    raise InputError(message("notation.late_word", given=line.quoted))
                if among_steps and name == "turn":
                    self._expect_mover(value)
                else:
                    self.words.add(name, value)
        if not found:
            self.note(line.skipped())

    def _expect_mover(self, turn: str) -> None:
        """Among the moves "Turn 7" may number the next one. Any other turn is for the referee to compare."""
        if turn in COLOURS or turn != str(1 + sum(type(step.action) is not Place for step in self.steps)):
            given = Words(self.words.layout)
            given.add("turn", turn)
            self.label = self.label._replace(mover=given.mover or given.turn)


def _gives_words(line: TextLine) -> bool:
    found = [] if "#" in line.text else WORD.findall(with_plain_words(line.text))
    return any(name in NAMES for name, _ in found)


def _may_stand_for_a_move(text: str, *, closing: bool) -> bool:
    if text.startswith("#") or re.fullmatch(_SCORE, text):
        return False
    if closing:
        return tells_of_play(re.sub(rf"\b{_ROUND}\b", "", text))
    return text.endswith(":") or tells_of_play(text) or bool(re.fullmatch(_LIKE_A_SLIP, text))
