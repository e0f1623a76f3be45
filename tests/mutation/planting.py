"""Seeded rare faults in the model's step, each an early return under three conditions.

A fault is drawn from a moment of a real game, and kept only if the model then does something else there. So
every one of them changes a reachable move.
To run some: `python tests/mutation/planting.py FIRST LAST [RULES]`.
"""

import ast
import inspect
import random
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import CodeType

from malpy.claims import Context
from malpy.model import jumping, moving
from malpy.model.board import Board, Token
from malpy.model.match import Match
from malpy.model.move import Escape, Jump
from malpy.model.position import Position
from malpy.model.round import Round
from malpy.notation.rule_files import load_rules
from malpy.proofs.ties.z3_steps import z3_steps_equal_the_models
from malpy.search.playouts import playout, random_set_up

_IMPORTS = [
    "from malpy.model.board import Token",
    "from malpy.model.move import Escape, Jump, Pass",
    "from malpy.model.position import Last, Position",
    "from malpy.support.errors import Reason",
    "from malpy.support.messages import message",
]
_REFUSED = 'Reason("jump", message("illegal.step"))'
_STAYS = "Position(position.board, position.seats, position.turn % position.players + 1, Last.OUT)"

# For each function: how it calls the position and the field moved from, if it has them; and wrong results.
SITES = {
    jumping.landing: ("position", "origin", ["None", "origin.step(direction).step(direction)"]),
    jumping.jumps_from: ("position", "origin", ["[]", "[Escape(origin)]"]),
    jumping.jumpers: ("position", None, ["position.board.monkeys()", "sorted(position.board)"]),
    jumping.is_grey_leaving: ("position", "jump.origin", ["False", "True"]),
    jumping.ban: ("position", None, ["None"]),
    jumping.is_banned: ("position", "jump.origin", ["False", "True"]),
    jumping.bar: ("position", "jump.origin", ["None", _REFUSED]),
    moving.winner: (None, None, ["None", "seats[-1]"]),
    moving.calls_for_grey: ("position", "origin", ["False", "True"]),
    moving.greys_in_box: (None, None, ["0"]),
    moving.grey_fields: ("position", "origin", ["[]", "[origin]", "list(rules.grey_targets)"]),
    moving.may_pass: ("position", None, ["True"]),
    moving.legal_moves: ("position", None, ["[]", "list(legal_jumps(position, rules))"]),
    moving.is_stuck: ("position", None, ["True"]),
    moving.after: ("position", "getattr(move, 'origin', None)", ["position", _STAYS]),
    moving.play: ("position", "getattr(move, 'origin', None)", ["after(position, move)", "position"]),
    moving.refusal: ("position", "getattr(move, 'origin', None)", ["None", _REFUSED]),
    moving._jump_refusal: ("position", "jump.origin", ["None"]),
    moving._grey_refusal: ("position", "escape.origin", ["None", _REFUSED]),
    Position.is_occupied: ("self", "field", ["False"]),
    Board.put: (None, "field", ["self"]),
    Board.lift: (None, "field", ["self"]),
    Round.play: ("self.position", "getattr(move, 'origin', None)", ["self"]),
}


@dataclass(frozen=True)
class Planted:
    function: object
    code: str

    def __str__(self):
        return f"{self.function.__qualname__}: {' '.join(self.code.split())}"


def source_with(function, code):
    """The text of the function's file, with `code` as the function's first statement."""
    text = Path(inspect.getsourcefile(function)).read_text(encoding="utf-8")
    nodes = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef))
    first_line = function.__code__.co_firstlineno
    body = next(n for n in nodes if min(each.lineno for each in (n, *n.decorator_list)) == first_line).body
    lines, indent = text.splitlines(), " " * body[0].col_offset
    lines[body[0].lineno - 1 : body[0].lineno - 1] = [
        indent + line for line in (*_IMPORTS, *code.splitlines())
    ]
    return "\n".join(lines) + "\n"


@contextmanager
def planted(function, code):
    """The running model, with that code in the function."""

    def nested(whole):
        yield whole
        for constant in whole.co_consts:
            if isinstance(constant, CodeType):
                yield from nested(constant)

    with tempfile.TemporaryDirectory() as folder:
        path, original = Path(folder, Path(function.__code__.co_filename).name), function.__code__
        path.write_text(source_with(function, code), encoding="utf-8")
        compiled = nested(compile(path.read_text(encoding="utf-8"), str(path), "exec", dont_inherit=True))
        function.__code__ = next(each for each in compiled if each.co_qualname == original.co_qualname)
        try:
            yield
        finally:
            function.__code__ = original


def _conditions(function, now, move, chance):
    """Things that are true at this moment, in the words that the function has."""
    position, origin, _ = SITES[function]
    board = f"{position}.board" if position else "self" if "Board" in function.__qualname__ else "board"
    field, colour = chance.choice(sorted(now.board)), chance.choice(now.seats)
    found = [
        f"{board}.count(Token.GREY) == {now.board.count(Token.GREY)}",
        f"{board}.count(Token.{colour.name}) == {now.board.count(colour)}",
        f"len({board}.monkeys()) == {len(now.board.monkeys())}",
        f"any(str(each) == '{field}' for each in {board})",
        f"'{field}' in [str(each) for each in {board}.fields_of(Token.{now.board[field].name})]",
    ]
    if origin:
        found += [f"str({origin}) == '{move.origin}'"] * 3
    if position:
        found += [f"{position}.turn == {now.turn}", f"{position}.players == {now.players}"] * 2
        found += [f"str({position}.last) == '{now.last}'"]
        found += [f"{position}.seats[{position}.turn - 1] is Token.{now.seats[now.turn - 1].name}"]
        if isinstance(now.last, Jump):
            found += [
                f"isinstance({position}.last, Jump) and str({position}.last.landing) == '{now.last.landing}'"
            ]
    return chance.sample(sorted(set(chance.sample(found, len(found))[:6])), 3)


def _behaviour(now, moves):
    def attempt(read):
        try:
            return read()
        except Exception as error:
            return type(error)

    match = Match(now.rules, now)
    played = [attempt(lambda move=move: match.play(move).position) for move in moves]
    return played, attempt(lambda: set(match.legal_steps())), attempt(lambda: (match.state, match.winner))


def rare_fault(seed, rules):
    chance, function = random.Random(seed), list(SITES)[seed % len(SITES)]
    while True:
        trails = list(playout(random_set_up(rules, chance.choice(rules.player_counts), chance), chance))
        for trail in chance.choices(trails, k=5):
            now = trail.position
            move = chance.choice([*jumping.offered_jumps(now), Escape(chance.choice(now.board.monkeys()))])
            moves = [move, *(Escape(move.origin, field) for field in rules.layout.fields[::4])]
            test = " and ".join(_conditions(function, now, move, chance))
            fault = Planted(function, f"if {test}:\n    return {chance.choice(SITES[function][2])}")
            right = _behaviour(trail.round, moves)
            with planted(fault.function, fault.code):
                if _behaviour(trail.round, moves) != right:
                    return fault


def tie_with(function, code, rules):
    with planted(function, code):
        return z3_steps_equal_the_models(Context(rules, timeout=600))


if __name__ == "__main__":
    rules = load_rules(*sys.argv[3:])
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        fault, began = rare_fault(seed, rules), time.process_time()
        outcome = tie_with(fault.function, fault.code, rules)
        game = f"{len(outcome.game.moves)} moves" if outcome.game else f"no game ({outcome.detail})"
        print(f"{seed} {outcome.status}, {game}, {time.process_time() - began:.1f} s: {fault}", flush=True)
