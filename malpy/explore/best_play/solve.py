"""Forced wins for the seat to move, with every colour known and all rivals defending."""

import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from malpy.model.board import Token
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.notation.given import PositionLike, RulesLike, as_position
from malpy.notation.rule_files import load_rules
from malpy.reach.goals.schedule import Progress
from malpy.search.states import Packed, Path, StateSpace
from malpy.support.arguments import as_count, as_seconds
from malpy.support.errors import InputError
from malpy.support.messages import Language, Message, message

TIMEOUT = 60.0
DEEPEST = 100
_MOST_REMEMBERED = 1_500_000  # about 350 MB


@dataclass(frozen=True)
class Solution:
    """`wins` has each move proved to force a win, quickest first, with the moves that it takes at most.

    If the time ran out, the moves in `undecided` are known only not to win within `searched` moves.
    """

    position: Position
    rules: Rules
    depth: int
    wins: tuple[tuple[Move, int], ...]
    main_line: tuple[Move, ...]
    undecided: tuple[Move, ...]
    searched: int

    @property
    def complete(self) -> bool:
        return not self.undecided

    @property
    def winning_moves(self) -> tuple[Move, ...] | None:
        """All of them, or None if the time ran out."""
        return tuple(move for move, _ in self.wins) if self.complete else None

    def summary(self) -> Message:
        seat = self.position.turn
        facts = {"seat": seat, "colour": self.position.seats[seat - 1].label, "depth": self.depth}
        if not self.complete:
            return message("solve.unknown", count=len(self.undecided), searched=self.searched, **facts)
        if (state := Round(self.rules, self.position).state) is not State.PLAYING:
            return message(f"solve.{state}")
        key = {0: "solve.none", 1: "solve.unique"}.get(len(self.wins), "solve.several")
        return message(key, count=len(self.wins), **facts)

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "position": str(self.position),
            "rules": self.rules.to_json(),
            "depth": self.depth,
            "complete": self.complete,
            "winning_moves": [str(move) for move, _ in self.wins] if self.complete else None,
            "wins": [{"move": str(move), "within": within} for move, within in self.wins],
            "main_line": [str(move) for move in self.main_line],
            "undecided": [str(move) for move in self.undecided],
            "searched": self.searched,
            "summary": self.summary().text(lang),
        }

    def _repr_svg_(self) -> str:
        from malpy.diagrams.board import board_svg

        return board_svg(self.position, self.rules, arrows=self.main_line[:1])


class _Prover:
    """A `turn` counts seats from the attacker's, which is 0. Raises `TimeoutError` at the deadline."""

    def __init__(self, space: StateSpace, deadline: float) -> None:
        self.space, self.deadline, self.players = space, deadline, len(space.seats)
        self.colour = space.seats[space.origin.turn - 1]
        # The quickest win never repeats a position, so repetition can only matter to a slower first move
        # that lets play return to where it began.
        self.void = (space.root, 0) if space.rules.repetition == 2 else None
        self.known: dict[tuple[Packed, int], tuple[int, int]] = {}
        self.decisive: Counter[tuple[int, int]] = Counter()

    def wins(self, state: Packed, turn: int, left: int) -> bool:
        space = self.space
        troop = space.of(self.colour, state)
        if state >= space.won:
            return not troop
        spare = left - troop.bit_count()
        if spare < 0 or (state, turn) == self.void:
            return False
        # With no move to spare, every move must be an escape of the attacker's, a rival's too.
        if spare == 0 and (
            not space.shape.exits(state & space.everything) & troop or (turn and space.jumps(state))
        ):
            return False
        too_few, enough = self.known.get((state, turn), (0, DEEPEST + 1))
        if too_few < left < enough:
            too_few, enough = (too_few, left) if self._search(state, turn, left) else (left, enough)
            if len(self.known) >= _MOST_REMEMBERED:
                self.known.clear()
            self.known[state, turn] = (too_few, enough)
        return left >= enough

    def _search(self, state: Packed, turn: int, left: int) -> bool:
        if time.monotonic() >= self.deadline:
            raise TimeoutError
        attacking, fields, decisive = turn == 0, self.space.everything, self.decisive
        following = self.space.successors(state)
        if attacking:
            following.reverse()  # escapes first
        # What settled a position like this one is likely to settle this one.
        following.sort(key=lambda each: -decisive.get((turn, (each ^ state) & fields), 0))
        for each in following:
            if self.wins(each, (turn + 1) % self.players, left - 1) == attacking:
                decisive[turn, (each ^ state) & fields] += 1
                return attacking
        return bool(following) and not attacking

    def main_line(self, first: Packed, within: int) -> Path:
        """The attacker's quickest moves against the longest defence. Nothing wins sooner than `within`."""
        path = [self.space.root, first]
        for made in range(1, within):
            turn, left = (made + 1) % self.players, within - made - 1
            options = (each for each in self.space.successors(path[-1]) if self.wins(each, turn, left))
            path.append(next(each for each in options if not left or not self.wins(each, turn, left - 1)))
        return path


def solve(
    position: PositionLike,
    rules: RulesLike = "standard",
    *,
    depth: int,
    timeout: float = TIMEOUT,
    progress: Progress | None = None,
) -> Solution:
    """Every first move that forces a win for the seat to move within `depth` moves of all the players."""
    deadline = time.monotonic() + as_seconds(timeout)
    depth, rules = as_count("depth", depth, 1, DEEPEST), load_rules(rules)
    position = as_position(position, rules)
    if hidden := position.board.fields_of(Token.FACE_DOWN):
        raise InputError(message("solve.needs_colours", field=hidden[0]))
    space = StateSpace(position, rules)
    prover, firsts = _Prover(space, deadline), space.successors(space.root)
    within: dict[Packed, int] = {}
    undecided, line, searched = list(firsts), [space.root], 0
    with suppress(TimeoutError):
        for limit in range(1, depth + 1):
            for tried, first in enumerate(firsts, len(firsts) * searched + 1):
                if first not in within and prover.wins(first, 1, limit - 1):
                    line = line if within else prover.main_line(first, limit)
                    within[first] = limit
                if first in undecided and (first in within or limit == depth):
                    undecided.remove(first)
                if progress:
                    progress(tried, len(firsts) * depth)
            searched = limit
    main_line, replayed = space.moves(line), Round(rules, position)
    for move in main_line:
        replayed = replayed.play(move)
    wins = tuple((space.move(space.root, first), limit) for first, limit in within.items())
    open_moves = tuple(space.move(space.root, first) for first in undecided)
    return Solution(position, rules, depth, wins, main_line, open_moves, searched)
