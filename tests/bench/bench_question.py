"""How much CPU time `possible` takes with a condition or a start, with its JSON, and how often it gives up.

python tests/bench/bench_question.py [--conditions 1000] [--positions 10000] [--pairs 1000]
"""

import argparse
import json
import random
import time
from collections import Counter
from dataclasses import replace

from bench_possible import island, line, uniform

from malpy.board.tokens import Token
from malpy.conditions.random_conditions import random_condition
from malpy.model.position import Position, usual_seats
from malpy.notation.rule_files import load_rules
from malpy.reach.possible import possible
from malpy.search.playouts import random_set_up

RULES = load_rules()


def conditions(chance):
    """One to three random tests that must all hold, so that many are hard to meet or cannot be met."""
    while True:
        yield {"where": " and ".join(random_condition(chance, RULES) for _ in range(chance.randint(1, 3)))}


def positions(chance):
    """Every other one is from a small component. Half have two players, and each player has a monkey."""
    while True:
        for draw in (uniform, island):
            seats = usual_seats(chance.choice([2, 2, 2, 2, 3, 4, 5, 6]))
            spare = [c for c in RULES.colours(seats) for _ in range(RULES.troop(len(seats)) - (c in seats))]
            monkeys = [*seats, *chance.sample(spare, chance.randint(0, len(spare)))]
            tokens = dict(zip(draw(chance, RULES, 12), monkeys + [Token.GREY] * 12, strict=False))
            start = Position(RULES.layout.bare_board().put_all(tokens), seats)
            yield {"start": start, "where": f"won({chance.choice(seats).name.lower()})"}


def pairs(chance):
    """Two coloured positions of one game. Every other game makes an escape no likelier than a jump."""

    def played(trail, moves, by_jump):
        for _ in range(moves):
            if legal := trail.round.legal_moves():
                chance.shuffle(legal)
                one_each = {str(move).partition("+")[0]: move for move in legal}
                trail = trail.play(chance.choice(list(one_each.values()) if by_jump else legal))
        return trail

    while True:
        for by_jump in (False, True):
            first = played(random_set_up(RULES, chance.randint(2, 6), chance), chance.randint(0, 10), by_jump)
            target = played(first, chance.randint(1, 40), by_jump).position
            yield {"start": first.position, "position": replace(target.pattern(), turn=None, last=None)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    kinds = {conditions: 1_000, positions: 10_000, pairs: 1_000}
    for kind, count in kinds.items():
        parser.add_argument(f"--{kind.__name__}", type=int, default=count)
    parser.add_argument("--slower-than", type=float, default=5.0, help="print the questions that take longer")
    parser.add_argument("--timeout", type=float, default=30)
    args = parser.parse_args()
    for kind in kinds:
        seconds, verdicts = [], Counter()
        for _, asked in zip(range(getattr(args, kind.__name__)), kind(random.Random(0)), strict=False):
            began = time.process_time()
            answer = possible(**asked, timeout=args.timeout)
            json.dumps(answer.to_json())
            seconds.append((time.process_time() - began, str(asked)))
            verdicts[answer.verdict.value] += 1
            if seconds[-1][0] > args.slower_than:
                print(f"  {seconds[-1][0]:.1f} s, {answer.verdict}: {asked}", flush=True)
        if seconds:
            print(line(kind.__name__, seconds, verdicts), flush=True)


if __name__ == "__main__":
    main()
