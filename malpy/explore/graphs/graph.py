"""The graph of what can follow a position, or of a whole small game."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

import networkx as nx

from malpy.board.tokens import Token
from malpy.deduction.notes import draw_matters, position_notes
from malpy.explore.graphs.export import NodeValue, graphml, labelled
from malpy.explore.graphs.nodes import Nodes
from malpy.explore.graphs.picture import Picture
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.move import Move
from malpy.model.position import Pattern, Position
from malpy.model.rules import PLAYER_COUNTS, Rules
from malpy.notation.given import PositionLike, RulesLike, as_pattern, as_position
from malpy.notation.rule_files import load_rules
from malpy.reach.answer import Verdict
from malpy.reach.dead import dead_colouring
from malpy.search.orbits import Orbits
from malpy.search.states import Path, StateSpace
from malpy.search.winning import seek_win
from malpy.support.arguments import as_choice, as_count, as_seconds, as_truth
from malpy.support.budget import Budget, OutOfBudgetError, Progress
from malpy.support.errors import InputError
from malpy.support.messages import LANGUAGES, Language, Message, message

_SHARE_FOR_UNFOLDING = 0.4  # of the time; analysing the graph takes the rest
_HIGHEST_LIMIT = 20_000_000
_TO_FIND_A_WIN = 50_000


@dataclass(frozen=True)
class Variation:
    """Moves from a node. `shortest` is true only when no cut can have hidden a shorter one."""

    start: Pattern
    moves: tuple[Move, ...]
    shortest: bool

    def to_json(self) -> dict[str, object]:
        return {
            "start": str(self.start),
            "moves": [str(move) for move in self.moves],
            "shortest": self.shortest,
        }


@dataclass(frozen=True)
class Graph:
    """A node is a board, its ban and, with `turns`, its turn. `position` is None for a whole game.

    Unless `complete`, the counts are only of what was seen, and those that the cut could falsify are None.
    `warnings` are about the position as given; `assumptions` name what else the result rests on.
    """

    position: Position | None
    rules: Rules
    players: int
    symmetry: bool
    turns: bool
    complete: bool
    nodes: int
    edges: int
    won: int
    stuck: int
    dead: int
    dead_regions: int | None
    components: int | None
    largest_component: int | None
    winnable: Verdict
    win: Variation | None
    loop: Variation | None
    stopped_by: Literal["nodes", "time"] | None
    warnings: tuple[Message, ...]
    assumptions: tuple[Message, ...]
    _nodes: Nodes = field(repr=False, compare=False)
    _values: tuple[NodeValue, ...] = field(repr=False, compare=False)

    def to_networkx(self) -> "nx.DiGraph[str]":
        """A new graph, whose nodes are positions as text. The manual lists the attributes."""
        return labelled(self._nodes, self._values)

    def to_game(self, path: Iterable[str]) -> Game:
        """The game along these nodes of `to_networkx()`. Under symmetry it may pass through their images.

        Face-down monkeys get colours that fit.
        """
        return self._nodes.game_along(self._nodes.named(path, "path"), self.position)

    def to_graphml(self) -> str:
        return graphml(self.to_networkx())

    def to_svg(self, lang: Language = "en", *, nodes: Iterable[str] | None = None) -> str:
        """Of these `nodes` alone, if given. Of a large graph, only the nearest; the picture says so."""
        chosen = None if nodes is None else self._nodes.named(nodes, "nodes")
        return Picture(self._nodes, chosen, as_choice("lang", lang, LANGUAGES)).svg()

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def sentences(self) -> list[Message]:
        size, counts = self._nodes.size(), {"won": self.won, "stuck": self.stuck, "dead": self.dead}
        if not self.complete:
            key = "graph.out_of_time" if self.stopped_by == "time" else "graph.incomplete"
            return [message(key, size=size), message("graph.kinds_at_least", **counts)]
        return [
            message("graph.complete", size=size, turns=self.turns),
            message("graph.kinds", regions=self.dead_regions, **counts),
            message("graph.components", count=self.components, largest=self.largest_component),
        ]

    def about_the_loop(self) -> Message:
        if self.loop is None:
            return message("graph.no_loop" if self.complete else "graph.no_loop_seen")
        key = "graph.loop" if self.loop.shortest else "graph.loop_seen"
        returns = message("graph.to_an_image" if self.symmetry else "graph.to_itself")
        return message(key, count=len(self.loop.moves), start=self.loop.start, returns=returns)

    def about_the_win(self) -> Message:
        if self.win is None:
            if self.winnable is Verdict.IMPOSSIBLE:
                return message("graph.no_win")
            return message("graph.maybe_won" if self.complete else "graph.no_win_seen")
        if not self.win.moves:
            return message("graph.already_won")
        length = message(
            "graph.at_best" if self.win.shortest else "graph.for_example", count=len(self.win.moves)
        )
        if self.position is None:
            return message("graph.win_from", start=self.win.start, length=length)
        if not self.position.board.count(Token.FACE_DOWN):
            return message("graph.win", length=length)
        return message(
            "graph.win_hidden" if self.winnable is Verdict.POSSIBLE else "graph.win_depends", length=length
        )

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        seen = {"won": self.won, "stuck": self.stuck, "dead": self.dead}
        return {
            "position": self.position and str(self.position),
            "rules": self.rules.to_json(),
            "players": self.players,
            "symmetry": self.symmetry,
            "turns": self.turns,
            "complete": self.complete,
            "stopped_by": self.stopped_by,
            "nodes": self.nodes,
            "edges": self.edges,
            **(seen if self.complete else dict.fromkeys(seen)),
            "at_least": seen,
            "dead_regions": self.dead_regions,
            "components": self.components,
            "largest_component": self.largest_component,
            "winnable": self.winnable,
            "win": self.win and self.win.to_json(),
            "loop": self.loop and self.loop.to_json(),
            "summary": self.about_the_win().text(lang),
            "warnings": [each.text(lang) for each in self.warnings],
            "assumptions": [each.text(lang) for each in self.assumptions],
        }


def graph(
    position: PositionLike | None = None,
    rules: RulesLike = "standard",
    *,
    players: int | None = None,
    face_down: bool = False,
    symmetry: bool = False,
    turns: bool = False,
    max_nodes: int | None = None,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Graph:
    """All that can follow `position`; or without one, all that can follow any set-up of `players` (2).

    `face_down` forgets the colours, and `symmetry` makes mirror images and rotations one node. With
    `turns` the seat to move is part of a node, as it is anyway if a rule reads it.
    """
    rules = load_rules(rules)
    face_down, symmetry = as_truth("face_down", face_down), as_truth("symmetry", symmetry)
    turns = as_truth("turns", turns)
    budget = Budget(math.inf if timeout is None else as_seconds(timeout), progress)
    limit = None if max_nodes is None else as_count("max_nodes", max_nodes, 1, _HIGHEST_LIMIT)
    given = None
    if position is None:
        players = as_count("players", 2 if players is None else players, PLAYER_COUNTS[0], PLAYER_COUNTS[-1])
        rules.require_players(players)
        space = StateSpace.of_set_ups(rules, players, keeps_turn=turns, coloured=not face_down)
        roots = space.set_ups()
    elif players is not None:
        raise InputError(message("graph.players_with_position", players=players))
    else:
        given = as_pattern(position, rules)
        position = as_position(given, rules)
        position = replace(position, board=position.board.face_down()) if face_down else position
        space = StateSpace(position, rules, keeps_turn=turns)
        roots = iter([space.root])
    rules.require_colours(space.origin.board if position or face_down else rules.layout.bare_board())
    orbits = Orbits(space, () if position else rules.start_fields) if symmetry else None
    nodes = Nodes(space, roots, orbits, limit, budget.share(_SHARE_FOR_UNFOLDING))
    complete, win, (loop, is_shortest) = nodes.complete, _win(nodes, budget), nodes.shortest_loop(budget)
    return Graph(
        position=position,
        rules=rules,
        players=len(space.seats),
        symmetry=symmetry,
        turns=space.keeps_turn,
        complete=complete,
        nodes=len(nodes.states),
        edges=nodes.edges,
        won=len(nodes.won),
        stuck=len(nodes.stuck),
        dead=len(nodes.dead),
        dead_regions=len(nodes.dead_regions) if complete else None,
        components=len(nodes.components) if complete else None,
        largest_component=len(nodes.components[0]) if complete else None,
        winnable=_winnable(space, position, win, complete),
        win=win,
        loop=_variation(nodes, nodes.played(loop), is_shortest) if loop else None,
        stopped_by=nodes.stopped_by,
        warnings=tuple(position_notes(given, rules)) if given else (),
        assumptions=tuple(_assumptions(space, given)),
        _nodes=nodes,
        _values=_values(nodes, budget) if turns else (),
    )


def _assumptions(space: StateSpace, given: Pattern | None) -> Iterator[Message]:
    seats, names_a_colour = "".join(space.seats), any(clause.colours for clause in space.rules.clauses)
    if (draw_matters(space.seats) or names_a_colour) and not (given and given.seats_given):
        yield message("graph.assumed_draw" if given or names_a_colour else "graph.one_draw", seats=seats)
    if space.rules.repetition:
        yield message("graph.repetition")


def _values(nodes: Nodes, budget: Budget) -> tuple[NodeValue, ...]:
    """Each node's with best play; or none, if the graph has no such values or the time runs out."""
    space = nodes.space
    if len(space.seats) != 2 or not nodes.complete or space.of(Token.FACE_DOWN, nodes.states[0]):
        return ()
    from malpy.explore.best_play.whole_future import values_of  # this loads Numba

    positions = [nodes.position(node) for node in range(len(nodes.states))]
    try:
        found = values_of(positions, space.rules, budget)
    except OutOfBudgetError:
        return ()
    return tuple((each.value and each.value.value, each.in_moves) for each in found)


def _win(nodes: Nodes, budget: Budget) -> Variation | None:
    """Nodes are numbered nearest first, so even a cut graph holds a shortest win if it holds any."""
    if nodes.won:
        return _variation(nodes, nodes.played(nodes.way_to(nodes.won[0])), shortest=True)
    if nodes.complete:
        return None
    path = seek_win(nodes.space, nodes.states[0], budget.at_most(steps=_TO_FIND_A_WIN), sure=False).path
    return _variation(nodes, path, shortest=False) if path else None


def _variation(nodes: Nodes, path: Path, shortest: bool) -> Variation:
    space = nodes.space
    start, moves = nodes.pattern(nodes.states.index(path[0])), space.moves(path)
    position = as_position(start, space.rules)
    for move, state in zip(moves, path[1:], strict=True):
        if state >= space.won and position.board.count(Token.FACE_DOWN):
            break  # the model needs a colouring to allow this win
        position = moving.play(position, move, space.rules)
    return Variation(start, moves, shortest)


def _winnable(space: StateSpace, position: Position | None, win: Variation | None, complete: bool) -> Verdict:
    """With face-down monkeys, yes and no must hold whatever their colours are."""
    if win is None:
        return Verdict.IMPOSSIBLE if complete and not space.may_be_won else Verdict.UNKNOWN
    if position is None or not position.board.count(Token.FACE_DOWN):
        return Verdict.POSSIBLE
    always = dead_colouring(space, space.root, Budget(steps=_TO_FIND_A_WIN)) is False
    return Verdict.POSSIBLE if always else Verdict.UNKNOWN
