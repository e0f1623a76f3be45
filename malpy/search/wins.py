"""Whether a move ends the round. With monkeys face down it may do both, for different colours."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from malpy.board.tokens import Token
from malpy.conditions.condition import Clause
from malpy.conditions.term import Sort, Term
from malpy.model.referee import Referee
from malpy.model.vocabulary import Vocabulary
from malpy.search.bitboard import bits
from malpy.search.packing import Packed, Packing

_KINDS_OF_TOKEN = ("holding", "own", "monkeys", "taken", "free", "board")


class MoveEnding(NamedTuple):
    """`was_last`: the move took a player's last monkey off the board, which may bring no grey."""

    was_last: bool
    wins: bool


class PrintedWin:
    """For rules under which only losing one's last monkey wins. It need not try colourings one by one."""

    def __init__(self, packing: Packing) -> None:
        self._packing = packing
        self._known: dict[tuple[object, ...], list[MoveEnding]] = {}

    def endings(self, state: Packed) -> set[bool]:
        """Whether the round is won, under each colouring."""
        may_go_on, seats = self._packing.can_be_coloured(state), self._packing.seats
        is_won = not may_go_on or any(self._may_be_gone(colour, state) for colour in seats)
        return {won for won, is_possible in ((False, may_go_on), (True, is_won)) if is_possible}

    def _may_be_gone(self, colour: Token, state: Packed) -> bool:
        packing = self._packing
        bounds = packing.hidden_bounds(state) | {colour: (0, 0)}
        return not packing.of(colour, state) and packing.can_be_coloured(state, bounds)

    def of_escape(self, lifted: Packed, kind: Token) -> list[MoveEnding]:
        """`lifted` is the board that a token of this kind has just left."""
        packing = self._packing
        key = (kind, *map(int.bit_count, packing.sets(lifted).values()))
        if key not in self._known:
            owners = [c for c in packing.seats if c is kind or (kind is Token.FACE_DOWN and packing.room[c])]
            wins = any(self._may_be_gone(colour, lifted) for colour in owners)
            goes_on = packing.can_be_coloured(lifted)
            self._known[key] = [MoveEnding(True, True)] * wins + [MoveEnding(False, False)] * goes_on
        return self._known[key]


class AnyWin:
    """Asks the `wins` clauses. One that reads colours may, with monkeys face down, only count them."""

    def __init__(self, packing: Packing, referee_of: Callable[[Packed], Referee]) -> None:
        self._packing, self._referee_of = packing, referee_of
        clauses = packing.rules.wins
        self._counting = [clause for clause in clauses if _only_counts(clause.term)]
        self._others = [clause for clause in clauses if clause not in self._counting]
        self._others_read_colours = any(clause.reads_colours for clause in self._others)
        self._by_counts: dict[tuple[int, ...], bool] = {}
        self._known: dict[tuple[object, ...], set[MoveEnding]] = {}

    def endings(self, state: Packed) -> set[bool]:
        """Whether the round is won, under each colouring."""
        return {self._is_won(self._painted(state, share)) for share in self._shares(state)}

    def of_move(self, before: Packed, after: Packed, escaped: Token | None) -> set[MoveEnding]:
        packing = self._packing
        if not packing.of(Token.FACE_DOWN, before):
            was_last = escaped in packing.seats and not packing.of(Token(escaped), after)
            return {MoveEnding(was_last, self._is_won(after))}
        if self._others_read_colours:
            return set(self._hidden_outcomes(before, after, escaped, self._is_won))
        key = (self._counts(before), self._counts(after), escaped)
        if key not in self._known:
            self._known[key] = set(self._hidden_outcomes(before, after, escaped, self._is_won_by_counts))
        wins = self._meets(self._others, after)
        return {MoveEnding(each.was_last, each.wins or wins) for each in self._known[key]}

    def _hidden_outcomes(
        self, before: Packed, after: Packed, escaped: Token | None, is_won: Callable[[Packed], bool]
    ) -> Iterator[MoveEnding]:
        packing = self._packing
        for share in self._shares(before):
            if is_won(self._painted(before, share)):
                continue
            for colour in [c for c in share if share[c]] if escaped is Token.FACE_DOWN else [escaped]:
                left = {c: n - (escaped is Token.FACE_DOWN and c is colour) for c, n in share.items()}
                painted = self._painted(after, left)
                yield MoveEnding(
                    colour in packing.seats and not packing.of(Token(colour), painted), is_won(painted)
                )

    def _shares(self, state: Packed) -> Iterator[dict[Token, int]]:
        """Each way to say how many of the face-down monkeys have each colour."""
        left = self._packing.of(Token.FACE_DOWN, state).bit_count()
        return _ways_to_share(left, list(self._packing.room.items()))

    def _painted(self, state: Packed, share: dict[Token, int]) -> Packed:
        fields = bits(self._packing.of(Token.FACE_DOWN, state))
        for colour, number in share.items():
            for _ in range(number):
                state = self._packing.paint(state, next(fields), colour)
        return state

    def _is_won(self, state: Packed) -> bool:
        return self._is_won_by_counts(state) or self._meets(self._others, state)

    def _is_won_by_counts(self, state: Packed) -> bool:
        if (counts := self._counts(state)) not in self._by_counts:
            self._by_counts[counts] = self._meets(self._counting, state)
        return self._by_counts[counts]

    def _counts(self, state: Packed) -> tuple[int, ...]:
        return self._packing.turn(state), *map(int.bit_count, self._packing.sets(state).values())

    def _meets(self, clauses: list[Clause], state: Packed) -> bool:
        if not clauses:
            return False
        referee, seats = self._referee_of(state), range(1, len(self._packing.seats) + 1)
        return any(clause.value(Vocabulary(referee, seat=seat)) for seat in seats for clause in clauses)


def _ways_to_share(monkeys: int, room: list[tuple[Token, int]]) -> Iterator[dict[Token, int]]:
    if not room:
        yield {}
        return
    (colour, most), *others = room
    for number in range(max(0, monkeys - sum(n for _, n in others)), min(most, monkeys) + 1):
        yield from ({colour: number, **rest} for rest in _ways_to_share(monkeys - number, others))


def _only_counts(term: Term) -> bool:
    """Whether the turn and the number of each kind of token decide it."""
    if term.operator == "count":
        return term.operands[0].operator in _KINDS_OF_TOKEN
    return term.sort is not Sort.SET and term.operator != "stuck" and all(map(_only_counts, term.operands))
