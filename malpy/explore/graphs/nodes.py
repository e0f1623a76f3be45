"""The nodes of an unfolding in the model's terms: positions, names, winners, and games along them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property, reduce
from itertools import pairwise

from malpy.board.field import bits_of
from malpy.board.tokens import Token
from malpy.deduction.face_down_round import FaceDownRound
from malpy.deduction.notes import draw_matters
from malpy.diagrams.refereeing import banned
from malpy.explore.graphs.unfolding import Unfolding
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.move import Jump, Move
from malpy.model.position import Last, Pattern, Position
from malpy.model.traits import Trait
from malpy.support.arguments import wrong_type
from malpy.support.errors import InputError
from malpy.support.messages import Message, excerpt, message


class Nodes(Unfolding):
    def size(self) -> Message:
        key = "graph.size_symmetric" if self.orbits else "graph.size"
        return message(key, nodes=len(self.states), edges=self.edges)

    def pattern(self, node: int) -> Pattern:
        """It has a turn and a last move only where they are part of the node."""
        space, state = self.space, self.states[node]
        turn, seats = space.turn(state) or None, space.seats
        return Pattern(space.board(state), seats, turn, self._last(node), seats_given=draw_matters(seats))

    def position(self, node: int) -> Position:
        """With the turn that it has after a shortest way there."""
        space = self.space
        turn = (space.origin.turn - 1 + self.depths[node]) % len(space.seats) + 1
        return Position(space.board(self.states[node]), space.seats, turn, self._last(node) or Last.NONE)

    def _last(self, node: int) -> Jump | None:
        """If the state keeps only one end of the last jump, the other is that of a real move."""
        space, state, parent = self.space, self.states[node], self.parents[node]
        if not any(ends := space.last_ends(state)):
            return None
        if all(ends):
            return Jump(space.outline.field_at(ends[0]), space.outline.field_at(ends[1]))
        last = space.origin.last if parent is None else space.move(self.states[parent], state)
        assert isinstance(last, Jump)
        return Jump(last.via[-1], last.landing) if last.via else last

    @cached_property
    def names(self) -> list[str]:
        """Positions as text. Face down, one board can be both won and not; then a comment tells which."""
        space, names = self.space, []
        # Many nodes share a row or their words, and both are slow to spell.
        in_rows = list(enumerate(bits_of(row) * space.column for row in space.outline.rows))
        row_text = cache(lambda number, tokens: space.text(tokens).split("/")[number])
        words: dict[object, str] = {}
        for node, state in enumerate(self.states):
            ends = space.last_ends(state)
            alike = space.turn(state), ends if all(ends) else self._last(node)
            if alike not in words:
                words[alike] = " ".join(self.pattern(node).words())
            board = "/".join([row_text(number, state & fields) for number, fields in in_rows])
            names.append(f"{board} {words[alike]}")
        going_on = {name for name, kind in zip(names, self.kinds, strict=True) if kind != "won"}
        for node in self.won:
            names[node] += " # won" * (names[node] in going_on)
        return names

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {name: node for node, name in enumerate(self.names)}

    def named(self, names: Iterable[str], argument: str) -> list[int]:
        if isinstance(names, str) or not isinstance(names, Iterable):
            raise wrong_type(argument, "Iterable[str]", names)
        try:
            nodes = [self._by_name[str(name)] for name in names]
        except KeyError as unknown:
            raise InputError(message("graph.no_such_node", name=excerpt(unknown.args[0], 120))) from None
        if not nodes:
            raise InputError(message("graph.no_nodes", name=argument))
        return nodes

    def bans(self) -> Iterable[str | None]:
        """Each node's, as text."""
        rules, known = self.space.rules, dict[object, str | None]()
        is_told_by_the_last_jump = rules.has(Trait.PRINTED_BAN)
        for node, state in enumerate(self.states):
            alike = self.space.last_ends(state) if is_told_by_the_last_jump else state
            if alike not in known:
                known[alike] = str(banned(self.position(node), rules) or "") or None
            yield known[alike]

    def winner(self, node: int) -> Token | None:
        """None if nobody has won, or if that depends on hidden colours or on a turn that the node lacks."""
        space, state = self.space, self.states[node]
        if state < space.won:
            return None
        unseen = [colour for colour in space.seats if not space.of(colour, state)]
        if space.rules.has(Trait.PRINTED_WIN) and (len(unseen) == 1 or space.of(Token.FACE_DOWN, state)):
            return unseen[0] if len(unseen) == 1 else None
        turns = [1] if space.keeps_turn else range(1, len(space.seats) + 1)
        winners = {moving.winner(space.position(state, turn), space.rules) for turn in turns}
        return winners.pop() if len(winners) == 1 else None

    def game_along(self, way: list[int], given: Position | None) -> Game:
        """`given` is the position that the graph was made for, or None if it begins at the set-ups."""
        for source, target in pairwise(way):
            if target not in self.following(source):
                ends = {"source": self.names[source], "target": self.names[target]}
                raise InputError(message("graph.no_such_edge", **ends))
        space, states, is_root = self.space, self.played(way), not self.depths[way[0]]
        start, moves = given if given and is_root else self.position(way[0]), space.moves(states)
        if start.board.count(Token.FACE_DOWN):
            start = _coloured(FaceDownRound.resume(space.rules, start), moves, is_won=states[-1] >= space.won)
        return Game(space.rules, start, moves, resumed=given is not None or not is_root)


def _coloured(begun: FaceDownRound, moves: tuple[Move, ...], *, is_won: bool) -> Position:
    """The start, in colours under which the moves are legal and end as the path does."""
    clues = reduce(FaceDownRound.play, moves, begun).clues
    for case in clues.cases:
        if bool(case.ending.winner) == is_won and (colours := clues.colouring(case)):
            tokens = {field: colour for field, colour in zip(begun.hidden, colours, strict=True) if field}
            return replace(begun.position, board=begun.position.board.put_all(tokens))
    raise InputError(message("graph.no_colouring"))
