"""The lister, backwards. Geometry proposes each earlier state, and the move is confirmed forwards.

A state on the way back has no last move, since the search has yet to choose one. It may have the turn.
"""

from collections.abc import Iterator
from itertools import pairwise

from malpy.board.field import bits
from malpy.board.tokens import Token
from malpy.model.moment import Row
from malpy.model.traits import Trait
from malpy.search.bitboard import PASS, BitMove
from malpy.search.states import Link, Packed, StateSpace


class Arrivals:
    """For boards with every colour shown or, under the trait `FACE_DOWN`, with none.

    A face-down board is marked as won if a player's last monkey has just left it. Any other has no such mark.
    """

    def __init__(self, space: StateSpace) -> None:
        self.space, rules, first = space, space.rules, space.origin.board
        hidden, placed = first.count(Token.FACE_DOWN), len(first.monkeys())
        shown = {c: first.count(c) + min(hidden, space.room[c]) for c in space.colours}
        self._most = shown if space.is_coloured else {Token.FACE_DOWN: placed}
        self._placed = placed
        # The printed ban only ever bars the monkey that has just landed. So a move that is legal with no last
        # move is legal after all others, and one that is not is never legal.
        self._has_printed_ban = rules.has(Trait.PRINTED_BAN)
        self._lasting_bars = [c for c in rules.forbid if not c.uses("last_origin", "last_landing")]
        self._greys_heed_last = any(c.uses("last_origin", "last_landing") for c in rules.grey_on)
        self._jumps_can_win = not rules.has(Trait.PRINTED_WIN)
        self._greys_leave = not rules.has(Trait.GREYS_STAY)

    def at(self, state: Packed) -> list[Link]:
        """Each move that can have led here, with the state before it. `allows` has the last word on each."""
        space = self.space
        turn = space.turn(state) and (space.turn(state) - 2) % len(space.seats) + 1
        board, is_won = space.only_board(state) | space.as_turn(turn), state >= space.won
        is_won |= space.is_coloured and not self._jumps_can_win and not space.can_be_coloured(board)
        found = list(self._escapes(board, is_won))
        if not is_won:
            found += self._jumps(board)
        if space.rules.chain > 1:
            found = list(self._with_chains(found))
        if self._jumps_can_win and self._has_printed_ban:
            found = [link for link in found if space.can_go_on(link[1])]
        if space.rules.has_passing and not is_won and self._may_have_passed(board):
            found.append((PASS, board))
        return found

    def _jumps(self, board: Packed) -> list[Link]:
        space = self.space
        jumps, _, doubtful = space.offers.behind(board & space.everything)
        tokens, column = space.only_board(board), space.column
        earlier = {
            (origin, landing, 0): board ^ (tokens // landing & column) * (origin | landing)
            for origin, landing in jumps
        }
        for row in doubtful:
            if row.landing and self._is_always_barred(earlier[row.origin, row.landing, 0], row):
                del earlier[row.origin, row.landing, 0]
        return list(earlier.items())

    def _is_always_barred(self, state: Packed, row: Row) -> bool:
        """Whatever the move before it was."""
        if self._has_printed_ban:
            return self.space.is_barred(state, row)
        return bool(self.space.referee(state).bars(row, self._lasting_bars))

    def _escapes(self, board: Packed, is_won: bool) -> Iterator[Link]:
        space, grey_shift = self.space, self.space.shifts[Token.GREY]
        has_lost_one = space.monkeys(board).bit_count() < self._placed
        kinds = [
            k for k, most in self._most.items() if has_lost_one and space.of(k, board).bit_count() < most
        ]
        for kind in [*kinds, Token.GREY] if self._greys_leave else kinds:
            was_last = kind in space.seats and not space.of(kind, board)
            was_last |= is_won and kind is Token.FACE_DOWN
            if is_won and not was_last:
                continue
            is_called, token = space.rules.grey_after_win or not was_last, 1 | 1 << space.shifts[kind]
            for grey in (*bits(space.of(Token.GREY, board) if is_called else 0), 0):
                lifted = board ^ grey ^ grey << grey_shift
                for origin in bits(self._origins(lifted, kind)):
                    before = lifted | origin * token
                    if is_called and not self._greys_heed_last:
                        fields = space.fields_for_grey(before, origin)
                        if not fields & grey if grey else fields:
                            continue
                    yield (origin, 0, grey), before

    def _origins(self, lifted: Packed, kind: Token) -> int:
        """The free fields from which a token of this kind can have escaped."""
        space = self.space
        _, exits, doubtful = space.offers.behind(lifted & space.everything)
        found = 0 if kind is Token.GREY else exits
        for row in doubtful:
            if not (row.landing or found & row.origin):
                before = lifted | row.origin | row.origin << space.shifts[kind]
                found |= 0 if self._is_always_barred(before, row) else row.origin
        return found

    def _with_chains(self, links: list[Link]) -> Iterator[Link]:
        """Each jump alone, and as the end of every chain."""
        space = self.space
        for _ in range(space.rules.chain - 1):
            yield from links
            longer = []
            for (origin, landing, grey, *via), now in links:
                is_step = not via and landing and not space.shape.rows[origin, landing].over
                for row in () if is_step else space.rows_from(now, origin, with_steps=False):
                    if not row.landing:
                        continue
                    before = space.without_ban(space.jumped(now, origin, row.landing))
                    move = (row.landing, landing, grey, origin, *via)
                    if not self._has_printed_ban or self._before_the_escape(before, move):
                        longer.append((move, before))
            links = longer
        yield from links

    def _may_have_passed(self, board: Packed) -> bool:
        space = self.space
        if self._has_printed_ban:
            jumps, leavers = space.first_jumps(board)
            if (sum({origin for origin, _ in jumps}) | leavers).bit_count() != 1:
                return False
        arriving = (
            space.last_after((*jump, 0)) for jump in space.offers.behind(board & space.everything).jumps
        )
        # A given start may have a last jump that its board could not have come from.
        lasts = {0, space.as_last(space.origin.last), *arriving}
        return any(self.allows(board | last, PASS, board) for last in lasts)

    def barring(self, state: Packed, move: BitMove, after: Packed, arrivals: list[Link]) -> list[Link]:
        """Of these arrivals at a state, those after which the move on to `after` would be illegal."""
        if self._has_printed_ban and move != PASS:
            arrivals = [link for link in arrivals if link[0][1] == move[0]]
        if not arrivals:
            return arrivals
        lasts = [self.space.last_after(link[0]) for link in arrivals]
        is_allowed = {last: self.allows(state | last, move, after) for last in set(lasts)}
        return [link for link, last in zip(arrivals, lasts, strict=True) if not is_allowed[last]]

    def allows(self, state: Packed, move: BitMove, after: Packed) -> bool:
        """Whether a move that was taken back from `after` is legal, now that its state has a last move."""
        space = self.space
        if self._jumps_can_win and not space.can_go_on(state):
            return False
        if move == PASS:
            return not any(space.first_jumps(state)) and space.has_a_move(state)
        if move[1] and len(move) == 3:  # by far the commonest, so it is spared the rest
            return not space.is_barred(state, space.shape.rows[move[0], move[1]])
        now = self._before_the_escape(state, move)
        if not now or move[1] or not self._greys_heed_last:
            return bool(now)
        ends = space.escapes(now, move[-1] if len(move) > 3 else move[0], state)
        ends = [each for each in ends if space.is_coloured or (each >= space.won) == (after >= space.won)]
        return space.only_board(after) in map(space.only_board, ends)

    def _before_the_escape(self, state: Packed, move: BitMove) -> Packed | None:
        """The state once the move's jumps on the board are made. None if one is barred, or the escape is."""
        space, (first, landing, _, *via) = self.space, move
        for origin, target in pairwise((first, *via, landing)):
            rows = space.rows_from(state, origin, with_steps=space.rules.steps)
            if all(row.landing != target or space.is_barred(state, row) for row in rows):
                return None
            state = space.jumped(state, origin, target) if target else state
        return state
