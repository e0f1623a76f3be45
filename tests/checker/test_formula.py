"""The formula allows a real position exactly if the evaluator says that it meets the condition."""

import random

import pytest
from drawn_boards import DRAWN

from malpy.checker.formula import Remaining
from malpy.checker.question import Case, anywhere
from malpy.conditions.random_conditions import random_condition
from malpy.conditions.reading import read_condition
from malpy.model import moving
from malpy.model.evaluation import holds
from malpy.model.position import Position, usual_seats
from malpy.model.rules import named_rules
from malpy.support.budget import Budget

STANDARD = named_rules()
COUNTS = [
    " + ".join(["count(red) - turn"] * 7) + " > 0",
    "turn + turn - count(monkeys & rim) == escapes",
    "count(next(free) & start) > count(free & start)",
    "count(next(red) | yellow) + count(next(grey)) == count(taken)",
    "count(next(jumpers) - grey) >= count(near(stone | red) | free)",
    "count(rim - monkeys) + count(stone | leavers) > 2 + count(next(taken) & rim)",
]


def played(chance, rules, players):
    seats = usual_seats(players)
    colours = rules.colours(seats) * rules.troop(players)
    placed = dict(zip(chance.sample(rules.start_fields, len(colours)), colours, strict=True))
    positions = [Position(rules.layout.bare_board().put_all(placed), seats)]
    while len(positions) < 12 and (moves := moving.legal_moves(positions[-1], rules)):
        positions.append(moving.after(positions[-1], chance.choice(moves)))
    return positions


@pytest.mark.parametrize("count", [6, pytest.param(150, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "rules",
    [DRAWN["small"].changed(stuck="pass"), DRAWN["no stone"].changed(undo_ban="same-monkey", greys=1)],
    ids=["small", "no stone"],
)
def test_the_formula_agrees_with_the_evaluator(rules, count):
    chance, verdicts = random.Random(0), set()
    for text in [*COUNTS, *(random_condition(chance, rules, with_next=n % 3 == 0) for n in range(count))]:
        condition = read_condition(text, rules, allow_next=True)
        positions = played(chance, rules, chance.choice(rules.player_counts))
        seats, start = positions[0].seats, chance.choice([None, positions[len(positions) // 2]])
        left = Remaining(Case(anywhere(rules), seats, rules, condition, start))
        was_met = False
        for position in positions[len(positions) // 2 if start else 0 :]:
            is_met = holds(condition, position, rules)
            found = left.propose(Budget(), left.state.fits(position.pattern()))
            # Only the first position of a game that meets the condition need be left.
            assert found in ([None] if not is_met else [None, position] if was_met else [position]), text
            was_met = is_met
            verdicts.add(is_met)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    "text",
    [
        "count(grey) > escapes",
        "count(free) == count(yellow)",
        "escaped(red) + escaped(yellow) > escapes",
        "count(free & start) + count(taken & start) != 12",
        "count(jumpers) > count(taken)",
        "count(leavers - red) >= count(jumpers | monkeys)",
        "count(next(grey)) < count(grey)",
        "won(red) and won(yellow)",
    ],
)
def test_what_counting_forbids_leaves_nothing_on_the_standard_board(text):
    condition = read_condition(text, STANDARD, allow_next=True)
    assert (
        Remaining(Case(anywhere(STANDARD), usual_seats(5), STANDARD, condition)).propose(Budget(120)) is None
    )
