"""Short stretches of play, picked so that between them everything that can happen in a step does."""

import random
from collections.abc import Iterator

from malpy.claims.trails import Trail, playout
from malpy.model import jumping, moving
from malpy.model.board import Board, Token, bare_board
from malpy.model.field import fields, fields_between
from malpy.model.move import Escape, Jump
from malpy.model.placement import draw_leaders
from malpy.model.position import Last, Position
from malpy.model.round import Round
from malpy.model.rules import Rules

_CANDIDATES = 40
_MOVES = 2


def situations(trail: Trail) -> set[str]:
    """What is worth comparing in the position reached, and in the move that led to it."""
    position, rules = trail.position, trail.rules
    offered = [] if trail.round.winner else list(jumping.offered_jumps(position))
    found = {
        "won": trail.round.winner is not None,
        "stuck": moving.is_stuck(position, rules),
        "ban": any(jumping.is_banned(position, jump, rules) for jump in offered),
        "grey held back": any(jumping.is_grey_leaving(position, jump) for jump in offered),
        "pass": position.last is Last.PASS,
    }
    if trail.earlier:
        move, before = trail.moves[-1], trail.earlier.position
        if isinstance(move, Jump):
            found["grey jumps"] = before.board[move.origin] is Token.GREY
            found["long row"] = len(fields_between(move.origin, move.landing) or ()) > 2
        elif isinstance(move, Escape):
            denied = moving.calls_for_grey(before, move.origin, rules) and move.grey is None
            found["grey comes"] = move.grey is not None
            found["box empty"] = denied and not moving.greys_in_box(before.board, rules)
            found["no room"] = denied and not found["box empty"]
            found["ownerless"] = before.board[move.origin] not in before.seats
            found["ban lifted"] = isinstance(before.last, Jump)
    return {name for name, present in found.items() if present}


def scenes(rules: Rules, players: int, chance: random.Random) -> Iterator[Trail]:
    """From boards that need not be reachable, since play seldom gets stuck, passes or empties the box."""
    met: set[str] = set()
    for _ in range(_CANDIDATES):
        trails = list(playout(_scattered(rules, players, chance), chance, _MOVES))
        shown = set().union(*map(situations, trails))
        if shown - met:
            met.update(shown)
            yield trails[-1]


def _scattered(rules: Rules, players: int, chance: random.Random) -> Trail:
    seats, troop = draw_leaders(players, chance.getrandbits(32)), rules.troop(players)
    most = chance.choice((1, 1, 2, troop, troop))
    left = {
        colour: min(troop, chance.choice((most, chance.randint(1, most)))) for colour in rules.colours(seats)
    }
    escaped = tuple(colour for colour, standing in left.items() for _ in range(troop - standing))
    greys = min(rules.greys, chance.choice((0, len(escaped), chance.randint(0, len(escaped)))))
    tokens = [colour for colour, standing in left.items() for _ in range(standing)] + [Token.GREY] * greys
    free = [field for field in fields(rules.radius) if field.distance]
    anchor, spread = chance.choice(free), chance.choice((2, 4, 100))
    free.sort(key=lambda f: abs(f.r - anchor.r) + abs(f.q - anchor.q) + spread * chance.random())
    board = Board(rules.radius, {**bare_board(rules.radius), **dict(zip(free, tokens, strict=False))})
    return Trail(Round(rules, Position(board, seats, chance.randint(1, players)), escaped=escaped))
