"""A round of a record while it is being read, and what is made of the prose in it."""

import re
from dataclasses import dataclass, field

from malpy.model.board import COLOURS, Token
from malpy.model.move import Place
from malpy.notation.cleaning import Note, TextLine
from malpy.notation.directives import RoundLine
from malpy.notation.mentions import is_result, tells_of_play, topic_of
from malpy.notation.phrases import with_plain_words
from malpy.notation.typed_positions import LineKind, pattern_from, stray_rows
from malpy.notation.words import NAMES, WORD, Words
from malpy.records.record import RecordedRound, RecordedStep
from malpy.support.errors import InputError
from malpy.support.messages import excerpt, message

_LIKE_A_SLIP = r"[^ ]*[\w@]|.*\S[-@>]\S.*"  # one word, or something with a move's signs
_SCORE = r"[0-9]++ ?[-:] ?[0-9]++\.?|[0-9]++\.?"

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
    next_mover: Token | int | None = None

    @property
    def is_empty(self) -> bool:
        return not self.has_board and not self.steps

    def add_line(self, kind: LineKind, line: TextLine) -> None:
        if self.steps:
            self.interlude.append((kind, line))
        else:
            self.has_board |= kind not in (LineKind.WORDS, LineKind.PROSE)
            self.opening.append(line)

    def add_steps(self, steps: list[RecordedStep]) -> None:
        if self.interlude:
            self._read_interlude(closing=False)
            steps[0], self.next_mover = steps[0]._replace(mover=steps[0].mover or self.next_mover), None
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

    def finish(self) -> RecordedRound:
        self._read_interlude(closing=True)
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
            elif not closing and not topic and _may_stand_for_a_move(text):
                raise line.blame(message("notation.prose_in_record", given=line.quoted))
            else:
                self._read_words(line, among_steps=True)
        self.interlude = []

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


def _may_stand_for_a_move(text: str) -> bool:
    if text.startswith("#") or text.endswith(":") or re.fullmatch(_SCORE, text):
        return False
    return tells_of_play(text) or bool(re.fullmatch(_LIKE_A_SLIP, text))
