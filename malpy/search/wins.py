"""Marks the states after a move as won. With monkeys face down a move may give both a won state and another.

A player's last monkey may bring no grey. So an escape comes with the states that follow `if_the_last` monkey
of a player has left, and those that follow `otherwise`.
"""

from collections.abc import Callable, Iterator

from malpy.board.field import bits
from malpy.board.tokens import Token
from malpy.conditions.condition import Clause
from malpy.conditions.term import Sort, Term
from malpy.model.referee import Referee
from malpy.model.vocabulary import Vocabulary
from malpy.search.packing import Packed, Packing

_KINDS_OF_TOKEN = ("holding", "own", "monkeys", "taken", "free", "board")

# How many of the face-down monkeys have each colour.
Share = dict[Token, int]
# Whether a move took a player's last monkey off the board, and whether it won.
Outcome = tuple[bool, bool]


def _counts(packing: Packing, state: Packed) -> tuple[int, ...]:
    everything = packing.everything
    return packing.turn(state), *[(state >> by & everything).bit_count() for by in packing.shifts.values()]


class PrintedWin:
    """For rules under which only losing one's last monkey wins. It need not try colourings one by one."""

    def __init__(self, packing: Packing) -> None:
        self._packing = packing
        self._known: dict[object, tuple[bool, bool]] = {}

    def endings(self, state: Packed) -> set[bool]:
        """Whether the round is won, under each colouring."""
        packing = self._packing
        unseen = [colour for colour in packing.seats if not packing.of(colour, state)]
        if unseen and not packing.can_be_coloured(state):
            return {True}
        return {False, any(self._may_be_gone(colour, state) for colour in unseen)}

    def after_jumps(self, before: Packed, states: list[Packed]) -> list[Packed]:
        return states

    def after_an_escape(
        self, before: Packed, kind: Token, if_the_last: list[Packed], otherwise: list[Packed]
    ) -> list[Packed]:
        packing, after = self._packing, otherwise[0]
        if (key := (kind, _counts(packing, after))) not in self._known:
            owners = [c for c in packing.seats if c is kind or (kind is Token.FACE_DOWN and packing.room[c])]
            may_win = any(self._may_be_gone(colour, after) for colour in owners)
            self._known[key] = may_win, packing.can_be_coloured(after)
        may_win, may_go_on = self._known[key]
        return [each | packing.won for each in if_the_last if may_win] + (otherwise if may_go_on else [])

    def _may_be_gone(self, colour: Token, state: Packed) -> bool:
        packing = self._packing
        bounds = packing.hidden_bounds(state) | {colour: (0, 0)}
        return not packing.of(colour, state) and packing.can_be_coloured(state, bounds)


class AnyWin:
    """Asks the `wins` clauses. One that reads colours may, with monkeys face down, only count them."""

    def __init__(self, packing: Packing, referee_of: Callable[[Packed], Referee]) -> None:
        self._packing, self._referee_of = packing, referee_of
        # What these say is kept for each number of tokens. The others are asked about each state.
        self._counting = [clause for clause in packing.rules.wins if _only_counts(clause.term)]
        self._others = [clause for clause in packing.rules.wins if clause not in self._counting]
        self._others_read_colours = any(clause.reads_colours for clause in self._others)
        self._won_by_counts: dict[object, bool] = {}
        self._known: dict[object, set[Outcome]] = {}

    def endings(self, state: Packed) -> set[bool]:
        """Whether the round is won, under each colouring."""
        return {self._is_won(self._painted(state, share)) for share in self._shares(state)}

    def after_jumps(self, before: Packed, states: list[Packed]) -> list[Packed]:
        won = self._packing.won
        return [after | won * wins for after in states for _, wins in self._outcomes(before, after, None)]

    def after_an_escape(
        self, before: Packed, kind: Token, if_the_last: list[Packed], otherwise: list[Packed]
    ) -> list[Packed]:
        found = (
            after | self._packing.won * wins
            for after in dict.fromkeys([*if_the_last, *otherwise])
            for was_last, wins in self._outcomes(before, after, kind)
            if after in (if_the_last if was_last else otherwise)
        )
        return list(dict.fromkeys(found))

    def _outcomes(self, before: Packed, after: Packed, escaped: Token | None) -> list[Outcome]:
        packing = self._packing
        if not packing.of(Token.FACE_DOWN, before):
            return [(escaped in packing.seats and not packing.of(Token(escaped), after), self._is_won(after))]
        if self._others_read_colours:
            return sorted(set(self._under_each_share(before, after, escaped, self._is_won)))
        if (key := (_counts(packing, before), _counts(packing, after), escaped)) not in self._known:
            self._known[key] = set(self._under_each_share(before, after, escaped, self._is_won_by_counts))
        wins_anyway = self._meets(self._others, after)
        return sorted({(was_last, wins or wins_anyway) for was_last, wins in self._known[key]})

    def _under_each_share(
        self, before: Packed, after: Packed, escaped: Token | None, is_won: Callable[[Packed], bool]
    ) -> Iterator[Outcome]:
        packing, was_hidden = self._packing, escaped is Token.FACE_DOWN
        for share in self._shares(before):
            if is_won(self._painted(before, share)):
                continue
            for colour in [c for c in share if share[c]] if was_hidden else [escaped]:
                left = {c: n - (was_hidden and c is colour) for c, n in share.items()}
                painted = self._painted(after, left)
                yield colour in packing.seats and not packing.of(Token(colour), painted), is_won(painted)

    def _shares(self, state: Packed) -> Iterator[Share]:
        hidden = self._packing.of(Token.FACE_DOWN, state).bit_count()
        return _ways_to_share(hidden, list(self._packing.room.items()))

    def _painted(self, state: Packed, share: Share) -> Packed:
        colours = (colour for colour, number in share.items() for _ in range(number))
        for field, colour in zip(bits(self._packing.of(Token.FACE_DOWN, state)), colours, strict=True):
            state = self._packing.paint(state, field, colour)
        return state

    def _is_won(self, state: Packed) -> bool:
        return self._is_won_by_counts(state) or self._meets(self._others, state)

    def _is_won_by_counts(self, state: Packed) -> bool:
        if (counts := _counts(self._packing, state)) not in self._won_by_counts:
            self._won_by_counts[counts] = self._meets(self._counting, state)
        return self._won_by_counts[counts]

    def _meets(self, clauses: list[Clause], state: Packed) -> bool:
        seats = range(1, len(self._packing.seats) + 1)
        return any(c.value(Vocabulary(self._referee_of(state), seat=s)) for s in seats for c in clauses)


def _ways_to_share(monkeys: int, room: list[tuple[Token, int]]) -> Iterator[Share]:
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
