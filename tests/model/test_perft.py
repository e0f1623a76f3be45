import pytest

from malpy.model import moving
from malpy.notation.rule_files import load_rules
from support import position, table

_CHEAP = 20_000
_AFFORDABLE = 5_000_000


def perft(start, rules, depth):
    moves = moving.legal_moves(start, rules)
    if depth == 1:
        return len(moves)
    return sum(perft(moving.play(start, move, rules), rules, depth - 1) for move in moves)


def cases():
    for row, (text, radius, counts) in enumerate(table("perft.tsv"), 1):
        for depth, count in enumerate(map(int, counts.split()), 1):
            marks = [pytest.mark.slow] if depth > 2 and count > _CHEAP else []
            if count <= _AFFORDABLE:
                yield pytest.param(text, radius, depth, count, marks=marks, id=f"row {row} depth {depth}")


@pytest.mark.parametrize(("text", "radius", "depth", "count"), list(cases()))
def test_the_plain_model_counts_the_known_move_sequences(text, radius, depth, count):
    rules = load_rules(radius=radius.removeprefix("radius="))
    assert perft(position(text, rules), rules, depth) == count
