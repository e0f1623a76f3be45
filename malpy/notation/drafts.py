"""A round of a record while it is being read, and what is made of the prose in it."""

import re
from dataclasses import dataclass, field

from malpy.board.tokens import COLOURS, Token
from malpy.model.move import Place
from malpy.model.record import RecordedRound, RecordedStep
from malpy.model.recorded_step import Mover, Name
from malpy.notation.cleaning import Note, TextLine
from malpy.notation.directives import RoundLine
from malpy.notation.mentions import is_result, tells_of_play, topic_of
from malpy.notation.move_order import require_unbroken_numbers
from malpy.notation.phrases import with_plain_words
from malpy.notation.told_moves import heading_of_a_move
from malpy.notation.typed_positions import LineKind, kind_of, pattern_from, stray_rows
from malpy.notation.words import NAMES, WORD, Words
from malpy.support.errors import InputError
from malpy.support.messages import excerpt, message

# One word, something with a move's signs, or the mark of a gap.
_LIKE_A_SLIP = r"[^ ]*[\w@]|.*\S[-@>]\S.*|[(\[]?(?:\?+|\.{2,})[)\]]?"
_SCORE = r"[0-9]++ ?[-:] ?[0-9]++\.?|[0-9]++\.?"

_OF_A_BOARD = (LineKind.BOARD, LineKind.ROW, LineKind.LIST)

KindedLine = tuple[LineKind, TextLine]


@dataclass
class RoundDraft:
    """`opener` is the round's `round` line, if it has one. `opening` has its other lines before any step.

    `interlude` has the lines since its last step. What comes next shows whether they are remarks between
    moves, close the round, or open another.
    """

    words: Words
    note: Note
    line: int
    opener: RoundLine | None = None
    opening: list[TextLine] = field(default_factory=list)
    has_board: bool = False
    steps: list[RecordedStep] = field(default_factory=list)
    interlude: list[KindedLine] = field(default_factory=list)
    next_mover: Mover | None = None
    next_number: int | None = None

    @property
    def is_empty(self) -> bool:
        return not self.has_board and not self.steps

    def add_line(self, kind: LineKind, line: TextLine) -> None:
        if self.steps:
            self.interlude.append((kind, line))
        else:
            self.has_board |= kind in _OF_A_BOARD
            self.opening.append(line)

    def add_steps(self, steps: list[RecordedStep]) -> None:
        if not self.steps and self.opening and self._takes_heading(self.opening[-1]):
            self.opening.pop()
            self.has_board &= any(
                kind_of(each.text, self.words.layout) in _OF_A_BOARD for each in self.opening
            )
        self._read_interlude(closing=False)
        if self.next_mover or self.next_number is not None:
            first = steps[0]
            number = self.next_number if first.number is None else first.number
            is_comparable = type(first.mover) is type(self.next_mover) and not isinstance(first.mover, Name)
            if is_comparable and first.mover != self.next_mover:
                raise InputError(message("notation.word_twice", word="turn"))
            steps[0] = first._replace(mover=first.mover or self.next_mover, number=number)
            self.next_mover = self.next_number = None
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
        while self.interlude and _words_in(self.interlude[-1][1]):
            taken.insert(0, self.interlude.pop())
        return taken

    def finish(self, *, is_first: bool) -> RecordedRound:
        self._read_interlude(closing=True)
        require_unbroken_numbers(self.steps, opens_the_game=is_first and not self.has_board)
        start, words = None, self.words
        try:
            if self.has_board:
                start = pattern_from(self.opening, words, self.note)
            else:
                self._read_words_of_placement()
            if start and start.open_fields:
                raise InputError(message("notation.pattern_here", field=min(start.open_fields)))
        except InputError as error:
            raise self.opening[0].blame(error) from None
        return RecordedRound(words.players, words.seats, start, tuple(self.steps), self.line, self.next_mover)

    def _read_words_of_placement(self) -> None:
        for line in self.opening:
            self._read_words(line)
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
            elif topic == "field" and not _words_in(line) and "#" not in text:
                raise line.blame(message("notation.bad_move", given=excerpt(text)))
            elif not closing and not _words_in(line) and self._takes_heading(line):
                continue
            elif not topic and _may_stand_for_a_move(text, closing=closing):
                raise line.blame(message("notation.prose_in_record", given=line.quoted))
            else:
                self._read_words(line, among_steps=True)
        self.interlude = []

    def _takes_heading(self, line: TextLine) -> bool:
        """Notes who makes the next move, or its number, if that is what the line says."""
        heading = None if _words_in(line) else heading_of_a_move(line.text)
        if not heading:
            return False
        if self.steps and isinstance(heading.mover, Name) and not self.steps[-1].mover:
            return False  # where moves are not signed, this is no player's name
        self.next_mover = heading.mover or self.next_mover
        is_plain = isinstance(heading.mover, Token | int) or re.fullmatch("(?:move|ruch) [0-9]+:", line.text)
        if self.steps or is_plain:
            self.next_number = heading.number
        return bool(self.steps or is_plain)  # above the first move, anything else may be a title

    def _read_words(self, line: TextLine, *, among_steps: bool = False) -> None:
        """For a line that is no part of a board."""
        text = with_plain_words(line.text)
        found = [] if "#" in text else WORD.findall(text)
        line.require_no_meaning(WORD.sub("", text) if found else text)
        for name, value in found:
            if among_steps and name == "last":
                raise line.blame(message("notation.late_word", given=line.quoted))
            try:
                if among_steps and name == "turn":
                    self._expect_mover(value)
                else:
                    self.words.add(name, value)
            except InputError as error:
                raise line.blame(error) from None
        if not found:
            self.note(line.skipped())

    def _expect_mover(self, turn: str) -> None:
        """Among the moves "Turn 7" may number the next one. Any other turn is for the referee to compare."""
        if turn in COLOURS:
            self.next_mover = Token(turn)
        elif turn != str(1 + sum(not isinstance(step.action, Place) for step in self.steps)):
            given = Words(self.words.layout)
            given.add("turn", turn)
            self.next_mover = given.turn


def _words_in(line: TextLine) -> list[tuple[str, str]]:
    found = [] if "#" in line.text else WORD.findall(with_plain_words(line.text))
    return found if any(name in NAMES for name, _ in found) else []


def _may_stand_for_a_move(text: str, *, closing: bool) -> bool:
    if text.startswith("#") or re.fullmatch(_SCORE, text):
        return False
    if closing:
        return tells_of_play(re.sub(r"\b(?:round|partia|runda)\b", "", text))
    return text.endswith(":") or tells_of_play(text) or bool(re.fullmatch(_LIKE_A_SLIP, text))
