"""Reads the words of a position: players, turn, last and seats."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from malpy import specification
from malpy.board.field import Field
from malpy.board.layout import Layout
from malpy.board.tokens import COLOURS, Board, Token
from malpy.model.move import Escape, Jump
from malpy.model.placement import leader_tokens
from malpy.model.position import Last, Pattern, Seats, usual_seats
from malpy.model.rules import PLAYER_COUNTS
from malpy.notation.vocabulary import FIELD
from malpy.support.errors import InputError, choices_hint
from malpy.support.files import located
from malpy.support.messages import excerpt, message

NAMES = ("players", "turn", "last", "seats")
_VALUE = rf"{FIELD} ?(?:->|[-→]) ?{FIELD}(?![^\s,;.:)\]])|[^\s,;.:)\]]*+(?:[.:][^\s,;.:)\]]++)*+"
# Any name before "=", so that a misspelt one is noticed; before ":" only ours, with a value like ours.
_LIKE_OURS = rf"(?:[0-9]++|[rybgpw]{{2,6}}|none|out|pass|{FIELD}\S*+)(?:[\s,;]|$)"
_COLON = rf"(?:{'|'.join(f'(?<={name})' for name in NAMES)}):(?= *+{_LIKE_OURS})"
WORD = re.compile(rf"(?<!\w)(\w++) *+(?:=(?!>)|{_COLON}) *+({_VALUE})")


@dataclass
class Words:
    """The words read so far; one may recur, but only with the same value.

    `mover` is a turn that was given by colour. It is a seat only if the seats are given too.
    """

    layout: Layout
    players: int | None = None
    turn: int | None = None
    last: Jump | Last | None = None
    seats: Seats | None = None
    mover: Token | None = None

    def read(self, text: str) -> None:
        for name, value in WORD.findall(text):
            self.add(name, value)

    def add(self, name: str, text: str) -> None:
        if name in specification.settings():
            raise InputError(message("notation.setting_as_word", name=name, value=excerpt(text)))
        if name not in NAMES:
            hint = choices_hint(name, NAMES)
            raise InputError(message("notation.unknown_word", given=excerpt(name), hint=hint))
        if name == "turn" and text in COLOURS:
            if self.mover not in (None, text):
                raise InputError(message("notation.word_twice", word=name))
            self.mover = Token(text)
            return
        value = self._value(name, text)
        if getattr(self, name) not in (None, value) and not (name == "players" and self.seats):
            raise InputError(message("notation.word_twice", word=name))
        setattr(self, name, value)
        if self.seats:
            if self.players not in (None, len(self.seats)):
                seats = "".join(self.seats)
                raise InputError(message("notation.seats_count", seats=seats, players=self.players))
            self.players = len(self.seats)
        if self.turn and self.players and self.turn > self.players:
            raise InputError(message("notation.bad_turn", given=self.turn, players=self.players))

    def require_seated_mover(self) -> None:
        """Called once all words are read, since the seats may follow the turn."""
        if self.mover is None:
            return
        colours = self.seats or leader_tokens(self.players or max(PLAYER_COUNTS))
        if self.mover not in colours:
            labels = tuple(colour.label for colour in colours)
            raise InputError(message("notation.mover_unseated", colour=self.mover.label, colours=labels))
        if self.seats and self.turn not in (None, self.seats.index(self.mover) + 1):
            raise InputError(message("notation.mover_elsewhere", colour=self.mover.label, turn=self.turn))

    def pattern(self, signs: Mapping[Field, str]) -> Pattern:
        """These words with a board, given by the sign on each field that is not empty."""
        layout = self.layout
        stones = {field for field, sign in signs.items() if sign == Token.STONE}
        if stones <= set(layout.stones):
            # Stones go where they belong if all are left out. If some are given, others go only on `_`.
            vacant = ("_",) if stones else ("_", None)
            signs = dict(signs) | {
                field: Token.STONE for field in layout.stones if signs.get(field) in vacant
            }
        board = Board(layout.outline, {field: Token(sign) for field, sign in signs.items() if sign != "_"})
        seats = self.seats or (usual_seats(self.players) if self.players else None)
        open_fields = frozenset(signs.keys() - board.keys())
        return Pattern(board, seats, self.turn, self.last, open_fields, bool(self.seats), self.mover)

    def _value(self, name: str, text: str) -> object:
        if name == "players" and text in map(str, PLAYER_COUNTS):
            return int(text)
        if name == "turn" and text in map(str, (1, *PLAYER_COUNTS)):
            return int(text)
        if name == "seats" and len(set(text)) == len(text) >= 2 and set(text) <= set(COLOURS):
            return tuple(map(Token, text))
        if name == "last" and (last := self._last(text)):
            return last
        raise InputError(message(f"notation.bad_{name}", given=excerpt(text), players=self.players or 6))

    def _last(self, text: str) -> Jump | Last | None:
        if text in tuple(Last):
            return Last(text)
        if plain := re.fullmatch("([a-m][1-9])-([a-m][1-9])", text):
            with located(text):
                return Jump(self.layout.field_named(plain[1]), self.layout.field_named(plain[2]))
        from malpy.notation.moves import STEP, read_move  # slow to import, and rarely needed here

        if not STEP.fullmatch(text):
            return Last.OUT if text == "las" else None
        move = read_move(text, self.layout)
        if isinstance(move, Escape):
            return None  # it would say more than a position can hold, and the rest would be dropped
        if isinstance(move, Jump):  # of a chain, a position keeps the final jump
            return Jump(move.via[-1], move.landing) if move.via else move
        return Last.PASS
