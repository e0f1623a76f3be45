"""Turns a search that has met all that can follow the start into a closure, and into sentences."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from malpy.checker.certificate import Closure
from malpy.model.board import Token
from malpy.reach.goals.fit import Fit
from malpy.reach.standing import Proof
from malpy.search.orbits import Orbits
from malpy.search.states import Packed
from malpy.search.tree import Tree
from malpy.support.errors import Reason
from malpy.support.messages import Message, message


@dataclass(frozen=True)
class Future:
    """With `is_blind` the search ignored the ban, and with `orbits` it kept one state of each."""

    fit: Fit
    tree: Tree[Packed]
    is_blind: bool = False
    orbits: Orbits | None = None

    def proof(self) -> Proof:
        fit, space = self.fit, self.fit.space
        bans: dict[Packed, set[str]] = {}
        for state in self._playing():
            listed = bans.setdefault(space.only_board(state) | space.as_note(fit.turn(state)), set())
            if not self.is_blind:
                listed.add(str(space.ban(state) or "none"))
        least = tuple((str(kind), fewest) for kind, fewest in fit.least.items())
        boards = tuple(self._entry(board, listed) for board, listed in bans.items())
        colours = "".join(fit.listed_colours)
        closure = Closure((len(space.seats),), (), boards, colours=colours, forwards=True, least=least)
        return Proof((closure,), tuple(self._reasons({space.only_board(board) for board in bans})))

    def _playing(self) -> Iterator[Packed]:
        """The states in which the round goes on, with the listed colours known."""
        fit, space = self.fit, self.fit.space
        for kept in self.tree.states():
            for state in self.orbits.images(kept) if self.orbits else [kept]:
                if state >= space.won or fit.is_below_least(state):
                    continue
                if fit.listed_colours and space.of(Token.FACE_DOWN, state):
                    yield from space.painted(state, colours=fit.listed_colours)
                else:
                    yield state

    def _entry(self, board: Packed, bans: set[str]) -> str:
        words = [self.fit.space.text(board)]
        if turn := self.fit.turn(board):
            words.append(f"turn={turn}")
        if bans:
            words.append("ban=" + ",".join(sorted(bans)))
        return " ".join(words)

    def _reasons(self, boards: set[Packed]) -> Iterator[Reason]:
        fit, start = self.fit, self.fit.seating.start
        if not boards and start:
            yield Reason("round-win", message("possible.over_already"))
            return
        origin = message("possible.from_here" if start else "possible.from_set_ups")
        key = "possible.future_so_far" if fit.least else "possible.future"
        yield Reason("jump", message(key, origin=origin, boards=len(boards)))
        if said := self._why_no_win(boards):
            yield Reason("round-win", said)

    def _why_no_win(self, boards: Iterable[Packed]) -> Message | None:
        fit, space = self.fit, self.fit.space
        if not fit.needs_win or fit.least:
            return None
        if fit.winner in fit.listed_colours and fit.winner:
            fewest = min(space.of(fit.winner, board).bit_count() for board in boards)
            if fit.winner in space.seats and len(fit.seating.needs) == 1 and fit.seating.is_anywhere:
                return message("possible.stay_behind", colour=fit.winner.label, fewest=fewest)
        is_never_won = all(state < space.won for state in self.tree.states())
        return message("possible.nobody_wins") if is_never_won else None
