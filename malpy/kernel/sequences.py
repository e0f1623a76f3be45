"""Counts move sequences depth first, under any rules. Without chains, the last move of each is never made."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry, helper
from malpy.kernel.encoding import encoding_of
from malpy.kernel.lister import NOBODY, Lister, after, count_moves, list_parts, winner
from malpy.kernel.references import by_reference
from malpy.kernel.situations import WORDS, Situation, get, is_at, put
from malpy.kernel.threads import run_all
from malpy.kernel.wide_words import wide_zeros
from malpy.model import moving
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.budget import Budget

_SITUATIONS_AT_A_TIME = 500_000


@by_reference
class _Path(NamedTuple):
    """The present sequence, part by part, and what is left to try along it. Ply 1 follows its first move."""

    situations: Array  # [ply]
    parts: Array  # [ply, n]
    untried: Array  # [ply]: how many of its parts
    moves_left: Array  # [ply]
    ply: Array  # just one number: that of the situation to visit next, or 0 at the end
    repetition: int


def count_sequences(
    position: Position,
    rules: Rules,
    firsts: Sequence[Move],
    length: int,
    *,
    jobs: int,
    budget: Budget,
    expected: int | None = None,
) -> list[int]:
    """How many sequences of `length` moves begin with each of the legal moves `firsts`.

    Progress is the number of situations visited, of those `expected`.
    """
    encoding, plies = encoding_of(position, rules), 1 + length * (rules.chain + 1)
    found, visited, unbegun = [0] * len(firsts), [0] * jobs, iter(enumerate(firsts))

    def new_path() -> _Path:
        situations, parts = (
            wide_zeros(encoding.width, WORDS * plies),
            np.empty((plies, encoding.most_parts), int),
        )
        untried, moves_left, ply = np.zeros(
            (3, plies + 8), int
        )  # so long that no two threads share a cache line
        return _Path(situations, parts, untried, moves_left, ply, min(rules.repetition, plies + 1))

    def search(job: int) -> Iterator[None]:
        path = new_path()
        for index, first in unbegun:
            path.situations[: 2 * WORDS] = encoding.situations([position, moving.after(position, first)])
            path.ply[0], path.moves_left[1] = 1, length - 1
            while path.ply[0]:
                sequences, situations = _advance(encoding.lister, path, _SITUATIONS_AT_A_TIME)
                found[index] += sequences
                visited[job] += situations
                yield

    def meanwhile() -> None:
        budget.report(min(sum(visited), expected or sum(visited)), expected)
        budget.check()

    _advance(encoding.lister, new_path(), 0)  # compile here, where Ctrl-C is heard
    run_all([search(job) for job in range(jobs)], jobs, meanwhile)
    return found


@entry
def _advance(lister: Lister, path: _Path, most: int) -> tuple[int, int]:
    """Visit up to `most` situations. Gives the sequences found and the situations visited."""
    ply, found, visited = path.ply[0], 0, 0
    while ply and visited < most:
        now, left, path.untried[ply] = get(path.situations, ply), path.moves_left[ply], 0
        visited += 1
        if left == 0:
            found += 1
        elif now.stage or not (winner(lister, now) != NOBODY or _is_repeated(path, ply, now)):
            if left == 1 and not now.stage and lister.chain == 1:
                found += count_moves(lister, now)
            else:
                path.untried[ply] = list_parts(lister, now, path.parts[ply])
        while ply and not path.untried[ply]:
            ply -= 1
        if ply:
            path.untried[ply] -= 1
            now = after(lister, get(path.situations, ply), path.parts[ply, path.untried[ply]])
            path.moves_left[ply + 1] = path.moves_left[ply] - (now.stage == 0)
            ply += 1
            put(path.situations, ply, now)
    path.ply[0] = ply
    return found, visited


@helper
def _is_repeated(path: _Path, ply: int, now: Situation) -> bool:
    occurrences = 0
    for earlier in range(ply + 1 if path.repetition else 0):
        occurrences += is_at(path.situations, earlier, now)
    return 0 < path.repetition <= occurrences
