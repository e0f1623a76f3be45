"""Counts the move sequences of each length: the usual way to compare two move generators."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from malpy.explore.assumptions import premises_json
from malpy.explore.perft_colours import coloured_for_counting
from malpy.kernel.needs import DEEPEST
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.model.round import Round
from malpy.model.rules import Rules
from malpy.notation.given import PositionLike, RulesLike, as_position
from malpy.notation.rule_files import load_rules
from malpy.support.arguments import as_count, as_jobs, as_seconds
from malpy.support.budget import Budget, OutOfBudgetError, Progress
from malpy.support.messages import Language, message

TIMEOUT = 600.0

# The model visits this many positions in about the time that loading the kernel takes.
_MODEL_POSITIONS = 2500
_FEW_POSITIONS = 200
# No core makes more moves than this in a second, so a depth that needs more is not begun.
_MOVES_A_SECOND = 200_000_000


@dataclass(frozen=True)
class Perft:
    """`counts` starts at depth 1, and is shorter than `depth` only if the time ran out.

    `divide` shares out the last of the counts among the first moves.
    """

    position: Position
    rules: Rules
    depth: int
    counts: tuple[int, ...]
    divide: tuple[tuple[Move, int], ...]

    @property
    def complete(self) -> bool:
        return len(self.counts) == self.depth

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            **premises_json(self.position, self.rules, lang),
            "depth": self.depth,
            "complete": self.complete,
            "counts": list(self.counts),
            "divide": {str(move): count for move, count in self.divide},
        }


def perft(
    position: PositionLike,
    rules: RulesLike = "standard",
    *,
    depth: int,
    timeout: float = TIMEOUT,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Perft:
    """How many sequences of exactly 1, 2, … `depth` moves can follow. A pass is a move.

    Face-down monkeys are accepted only where their colours cannot change the counts.
    """
    rules = load_rules(rules)
    position = as_position(position, rules)
    depth = as_count("depth", depth, 1, DEEPEST)
    jobs = as_jobs(jobs)
    budget = Budget(as_seconds(timeout), progress)
    root = Round(rules, coloured_for_counting(position, rules, depth))
    firsts = root.legal_moves()
    shares, counts = [1] * len(firsts), [len(firsts)]
    in_model, is_small = counts_in_model(root, firsts), True
    with suppress(OutOfBudgetError):
        while len(counts) < depth:
            if counts[-1]:
                # Before the last depth the model stops sooner, as the kernel would soon be loaded anyway.
                is_small &= sum(counts) <= (_MODEL_POSITIONS if len(counts) + 1 == depth else _FEW_POSITIONS)
                shares = next(in_model) if is_small else _in_kernel(root, firsts, counts, jobs, budget)
            counts.append(sum(shares))
    return Perft(position, rules, depth, tuple(counts), tuple(zip(firsts, shares, strict=True)))


def counts_in_model(root: Round, firsts: Sequence[Move]) -> Iterator[list[int]]:
    """For the lengths 2, 3, …: how many sequences begin with each of the legal moves `firsts`."""
    branches = [[(root, [move])] for move in firsts]
    while True:
        reached = [[now.play(move) for now, moves in branch for move in moves] for branch in branches]
        branches = [[(now, now.legal_moves()) for now in branch] for branch in reached]
        yield [sum(len(moves) for _, moves in branch) for branch in branches]


def _in_kernel(
    root: Round, firsts: Sequence[Move], counts: Sequence[int], jobs: int, budget: Budget
) -> list[int]:
    if sum(counts) > budget.left * _MOVES_A_SECOND * jobs:
        raise OutOfBudgetError(message("budget.out_of_time"))

    from malpy.kernel.sequences import count_sequences

    length = len(counts) + 1
    return count_sequences(
        root.position, root.rules, firsts, length, jobs=jobs, budget=budget, expected=sum(counts)
    )
