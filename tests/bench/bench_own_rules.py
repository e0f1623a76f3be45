"""`possible` on 37 fields under rules of the user's own: boards from up to 40 random moves must be reached.

python tests/bench/bench_own_rules.py [RULE_SETS [BOARDS [SECONDS]]]
"""

import random
import sys
import time
from collections import defaultdict
from pathlib import Path

from malpy.conditions.random_conditions import random_own_rules
from malpy.model.position import Pattern
from malpy.model.rules import named_rules
from malpy.reach.possible import possible
from malpy.search.playouts import random_set_up

sys.path.insert(0, str(Path(__file__).parents[1]))
from house import HOUSES, house_rules
from plain_search import TELLING_CLAUSES

TARGETS = {"colour-blind": 0.95, "reads colours or the turn": 0.8}


def played(rules, chance):
    trail = random_set_up(rules, chance.choice(rules.player_counts), chance)
    for _ in range(chance.randint(1, 40)):
        if moves := trail.round.legal_moves():
            trail = trail.play(chance.choice(moves))
    return trail


def rule_sets(number, chance):
    """The seven with known counts, clauses that break assumptions, and random ones that let play go on."""
    standard = named_rules()
    yield from map(house_rules, HOUSES)
    yield from (standard.changed(rule={"own": {"en": "A rule.", key: text}}) for key, text in TELLING_CLAUSES)
    while number:
        own = random_own_rules(chance, standard, blind=number % 2 == 0)
        rules = standard.changed(rule=own, steps=chance.random() < 0.15, chain=chance.choice([1] * 5 + [2]))
        if max(len(played(rules, chance).moves) for _ in range(3)) > 5:
            number -= 1
            yield rules


def main(number=40, boards=5, seconds=30):
    results = defaultdict(list)
    for index, rules in enumerate(rule_sets(number, random.Random(0))):
        own = [clause for clause in rules.clauses if clause.is_own]
        kind = list(TARGETS)[any(clause.reads_colours or clause.reads_turn for clause in own)]
        chance, times = random.Random(index), []
        for _ in range(boards):
            end, began = played(rules, chance).position, time.process_time()
            verdict = possible(
                Pattern(end.board, end.seats, seats_given=True), rules, timeout=seconds
            ).verdict
            assert verdict != "impossible", (rules.to_json(), end)
            results[kind].append(verdict == "possible")
            times.append(f"{time.process_time() - began:.1f}" if verdict == "possible" else "unknown")
        print(
            index,
            *times,
            f"steps={rules.steps} chain={rules.chain}",
            *(f"{c.decides}: {c}"[:150] for c in own),
            flush=True,
        )
    for kind, reached in results.items():
        print(f"{kind}: {sum(reached)} of {len(reached)} reached; the target is {TARGETS[kind]:.0%}")
    return all(sum(results[kind]) >= share * len(results[kind]) for kind, share in TARGETS.items())


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
