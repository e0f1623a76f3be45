"""The nodes of an unfolding in the model's terms: their positions, names, bans and winners."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.deduction.notes import draw_matters
from malpy.diagrams.refereeing import banned
from malpy.explore.graphs.unfolding import Unfolding
from malpy.model import moving
from malpy.model.move import Jump
from malpy.model.position import Pattern, Position
from malpy.model.traits import Trait
from malpy.support.arguments import wrong_type
from malpy.support.errors import InputError
from malpy.support.messages import excerpt, message


class Nodes:
    def __init__(self, unfolding: Unfolding) -> None:
        self.unfolding, self.space = unfolding, unfolding.space
        self._bans: dict[object, str | None] = {}

    def pattern(self, node: int) -> Pattern:
        """It has a turn and a last move only where they are part of the node."""
        space, state = self.space, self.unfolding.states[node]
        turn, seats = space.turn(state) or None, space.seats
        return Pattern(space.board(state), seats, turn, self._last(node), seats_given=draw_matters(seats))

    def position(self, node: int) -> Position:
        """With the turn that it has after a shortest way there."""
        space, pattern = self.space, self.pattern(node)
        turn = (space.origin.turn - 1 + self.unfolding.depths[node]) % len(space.seats) + 1
        position = Position(pattern.board, space.seats, turn)
        return replace(position, last=pattern.last) if pattern.last else position

    def _last(self, node: int) -> Jump | None:
        space, state, parent = self.space, self.unfolding.states[node], self.unfolding.parents[node]
        ends = space.last_ends(state)
        if not any(ends):
            return None
        if all(ends):
            last: object = space.last(state)
        else:  # the state has only one end, so the other is that of a real move
            last = space.origin.last if parent is None else space.move(self.unfolding.states[parent], state)
        assert isinstance(last, Jump)
        return Jump(last.via[-1], last.landing) if last.via else last

    @cached_property
    def names(self) -> list[str]:
        """Positions as text. Face down, one board can be both won and not; then a comment tells which."""
        space, names = self.space, []
        words: dict[object, str] = {}  # many nodes share theirs, and a pattern is slow to make
        for node, state in enumerate(self.unfolding.states):
            ends = space.last_ends(state)
            alike = space.turn(state), ends if all(ends) else self._last(node)
            if alike not in words:
                words[alike] = " ".join(self.pattern(node).words())
            names.append(f"{space.text(state)} {words[alike]}")
        won = set(self.unfolding.won)
        going_on = {name for node, name in enumerate(names) if node not in won}
        for node in won:
            names[node] += " # won" * (names[node] in going_on)
        return names

    def named(self, names: Iterable[str], argument: str) -> list[int]:
        if isinstance(names, str) or not isinstance(names, Iterable):
            raise wrong_type(argument, "Iterable[str]", names)
        nodes = []
        for name in map(str, names):
            if name not in self._numbers:
                raise InputError(message("graph.no_such_node", name=excerpt(name, 120)))
            nodes.append(self._numbers[name])
        if not nodes:
            raise InputError(message("graph.no_nodes", name=argument))
        return nodes

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: node for node, name in enumerate(self.names)}

    def ban(self, node: int) -> Jump | Field | None:
        return banned(self.position(node), self.space.rules)

    def ban_text(self, node: int) -> str | None:
        state, rules = self.unfolding.states[node], self.space.rules
        alike = self.space.last_ends(state) if rules.has(Trait.PRINTED_BAN) else state
        if alike not in self._bans:
            self._bans[alike] = str(self.ban(node) or "") or None
        return self._bans[alike]

    def winner(self, node: int) -> Token | None:
        """None if nobody has won, or if that depends on hidden colours or on a turn that the node lacks."""
        space, state = self.space, self.unfolding.states[node]
        if state < space.won:
            return None
        winners: set[Token | None] = {colour for colour in space.seats if not space.of(colour, state)}
        is_unclear = len(winners) > 1 and not space.of(Token.FACE_DOWN, state)
        if is_unclear or not space.rules.has(Trait.PRINTED_WIN):
            turns = [1] if space.keeps_turn else range(1, len(space.seats) + 1)
            winners = {moving.winner(space.position(state, turn), space.rules) for turn in turns}
        return winners.pop() if len(winners) == 1 else None
