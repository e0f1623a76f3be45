"""Seeded rare faults in the skeleton and in the printed clauses.

A fault fires under three conditions that are drawn from a moment of a real game. It is kept only if the model
then does something else there, so each one changes what can happen in play.
To run some: `python tests/mutation/planting.py FIRST LAST [RULES]`.
"""

import inspect
import random
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from unittest.mock import patch

from malpy import specification
from malpy.board.tokens import Token
from malpy.claims import Context
from malpy.conditions.logic import all_of, are_equal, choose, count, has_any, truth
from malpy.model import moving
from malpy.model.moment import Moment
from malpy.model.move import Escape, Pass
from malpy.model.referee import Referee
from malpy.notation.rule_files import load_rules
from malpy.proofs.ties.circuits import the_solvers_hints_follow_from_the_rules
from malpy.proofs.ties.z3_steps import z3_steps_equal_the_models
from malpy.search.playouts import playout, random_set_up

_ROUNDS_TRIED = 100
_KNOW_NO_RULES = ("malpy.board", "malpy.specification", "malpy.support")
_RESULTS = ("Truth", "Fields", "Moment", "list[Truth]", "list[tuple[Row, Truth]]")


def forget_results():
    """Caches take equal rules to mean the same."""
    for name, module in list(sys.modules.items()):
        if name.startswith("malpy."):
            for value in vars(module).values():
                if hasattr(type(value), "cache_clear") and not value.__module__.startswith(_KNOW_NO_RULES):
                    value.cache_clear()


def _function(member):
    return member.func if isinstance(member, cached_property) else getattr(member, "fget", member)


def _result(member):
    """As it is annotated, since truths and sets of fields are of one type."""
    heading = inspect.getsource(_function(member)).partition(":\n")[0]
    return heading.partition(" -> ")[2].strip('"')


# `holding` is left out, since the conditions of a fault are written with it.
METHODS = [
    (owner, name)
    for owner in (Referee, Moment)
    for name, member in vars(owner).items()
    if inspect.isfunction(_function(member)) and name != "holding" and _result(member) in _RESULTS
]
CLAUSES = [(rule.id, key) for rule in specification.rules().values() for key in rule.clauses]
SITES = [*METHODS, *CLAUSES]


@dataclass(frozen=True)
class Rarity:
    """With so many greys, on this seat's turn, and with a token on this field."""

    greys: int
    turn: int
    field: object

    def __str__(self):
        return f"count(grey) == {self.greys} and turn == {self.turn} and {self.field} in taken"

    def holds(self, moment):
        is_turn = moment.turns[self.turn - 1] if self.turn <= len(moment.turns) else truth(False)
        has_greys = are_equal(count(moment.holding(Token.GREY)), self.greys)
        return all_of([has_greys, is_turn, has_any(moment.taken & self.field.bit)])


def _spoilt(result, kind, fires, way, bit):
    """`way` chooses between two wrong results."""
    if kind == "Truth":
        return result | fires if way else result & ~fires
    if kind == "Fields":
        return result | fires & bit if way else result & ~(fires & bit)
    if kind == "list[Truth]":
        return [choose(fires, result[n - 1], each) for n, each in enumerate(result)]
    if kind != "Moment":
        return [(row, allowed & ~(fires & has_any(row.origin & bit))) for row, allowed in result]
    tokens = {token: fields & ~(fires & bit & truth(way)) for token, fields in result.tokens.items()}
    ends = (end & ~(fires & truth(not way)) for end in (result.last_origin, result.last_landing))
    return Moment(result.outline, result.seats, tokens, result.turns, *ends)


@dataclass(frozen=True)
class Fault:
    site: tuple
    rarity: Rarity
    way: bool
    field: object

    def __str__(self):
        place = ".".join(getattr(part, "__name__", part) for part in self.site)
        return f"{place}, way {self.way:d}, {self.field}, if {self.rarity}"

    @contextmanager
    def planted(self, rules):
        """Gives the rules to play by."""
        with self._in_a_method() if self.site in METHODS else self._in_a_clause():
            forget_results()
            try:
                yield rules.changed()
            finally:
                forget_results()

    def _in_a_method(self):
        member = vars(self.site[0])[self.site[1]]

        def faulty(it, *arguments):
            fires = self.rarity.holds(getattr(it, "moment", it))
            return _spoilt(_function(member)(it, *arguments), kind, fires, self.way, self.field.bit)

        kind = _result(member)
        return patch.object(*self.site, faulty if inspect.isfunction(member) else property(faulty))

    def _in_a_clause(self):
        rule, key = specification.rules()[self.site[0]], self.site[1]
        text = rule.clauses[key]
        if key == "grey_on":  # a set of fields cannot ask about the position
            text = f"({text}) - ({self.field} & {'origin' if self.way else 'last_origin'})"
        else:
            text = f"({text}) {'or' if self.way else 'and not'} ({self.rarity})"
        edited = {**specification.rules(), rule.id: replace(rule, clauses={**rule.clauses, key: text})}
        return patch.object(specification, "rules", lambda: edited)


def _behaviour(position, rules, moves):
    def attempt(job, *arguments):
        try:
            return job(position, *arguments, rules)
        except Exception as error:
            return type(error)

    played = [attempt(moving.play, move) for move in moves]
    return played, *map(attempt, (moving.legal_moves, moving.winner, moving.is_stuck))


def rare_fault(seed, rules):
    """None if no change at the seed's site was seen to matter under these rules."""
    chance, site = random.Random(seed), SITES[seed % len(SITES)]
    for _ in range(_ROUNDS_TRIED):
        trails = list(playout(random_set_up(rules, chance.choice(rules.player_counts), chance), chance))
        for trail in [*chance.choices(trails, k=8), *trails[-2:]]:
            now = trail.position
            jumps = list(moving.first_jumps(now, rules))
            escapes = [
                Escape(jump.origin, field) for jump in jumps[-2:] for field in rules.layout.fields[::5]
            ]
            rarity = Rarity(now.board.count(Token.GREY), now.turn, chance.choice(list(now.board)))
            fault = Fault(site, rarity, chance.random() < 0.5, chance.choice(rules.layout.monkey_fields))
            right = _behaviour(now, rules, [Pass(), *jumps, *escapes])
            with fault.planted(rules) as faulty:
                if _behaviour(now, faulty, [Pass(), *jumps, *escapes]) != right:
                    return fault
    return None


def verdict(fault, rules, timeout=300):
    """The outcome of the first tie that refutes it, or else of the last."""
    with fault.planted(rules) as faulty:
        for tie in (z3_steps_equal_the_models, the_solvers_hints_follow_from_the_rules):
            if (outcome := tie(Context(faulty, timeout=timeout))).status == "refuted":
                break
    return outcome


if __name__ == "__main__":
    rules = load_rules(*sys.argv[3:])
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        began = time.process_time()
        if fault := rare_fault(seed, rules):
            outcome = verdict(fault, rules)
            game = f"{len(outcome.game.moves)} moves" if outcome.game else "no game"
            print(
                f"{seed} {outcome.status}, {game}, {time.process_time() - began:.1f} s: {fault}", flush=True
            )
