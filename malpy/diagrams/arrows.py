"""Moves as arcs. An arc swings out into a lane beside the row that it jumps, and lies beneath the tokens.

Jumps along one row to one landing share a lane, so that many arrows merge and do not tangle.
"""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from malpy.board.field import DIRECTIONS, Direction, Field, bits_of, fields_ahead
from malpy.board.tokens import Token
from malpy.diagrams.geometry import point, token_point, xy
from malpy.diagrams.refereeing import position_shown
from malpy.diagrams.theme import paint
from malpy.diagrams.tokens import DARK, HEAD, INKS, stamped
from malpy.model import moving
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Pattern
from malpy.model.rows import rows_of
from malpy.model.rules import Rules

_LANE = 21  # from the middle of the row
_HEAD_LENGTH = 11
_FEW = 6  # more arrows than this are drawn thin
_CLEAR_OF_TOKEN = 17
_BADGE = "m-8 0a8 8 0 0 0 16 0a8 8 0 0 0-16 0"
_NO_ENTRY = f"{_BADGE}m3 5 10-10"
_PLUS = "m-4 0h8m-4-4v8"


class Arc(NamedTuple):
    """Up from `start`, along the lane, and down to `end`, short of `tip` by the length of a head."""

    start: complex
    rise: tuple[complex, complex]
    fall: tuple[complex, complex]
    end: complex
    tip: complex

    def shaft(self) -> str:
        """Backwards, so that the dashes of arcs in one lane coincide."""
        (up, lane_start), (lane_end, down) = self.rise, self.fall
        return f"M{xy(self.end)}Q{xy(down, lane_end)}L{xy(lane_start)}Q{xy(up, self.start)}"

    def head(self) -> str:
        barb = (self.tip - self.end) * 0.45j
        return f"M{xy(self.tip, self.end + barb, self.end - barb)}z"


def way_out(pattern: Pattern, escape: Escape, rules: Rules) -> Field:
    """Where in the forest to land an escape: behind a row that the rules allow, and the shortest such.

    For a refused escape, or one that has been made, it is the nearest thing to a full row.
    """
    *earlier, last = escape.jumps()
    position = position_shown(pattern, rules)
    if all(map(moving.actions_of, earlier)):
        position = moving.before_last_jump(position, escape)
    referee = moving.referee_of(position, rules)
    allowed = {row.over for row in rows_of(last) if referee.may_jump(row)}

    def flaws(direction: Direction) -> tuple[bool, bool, int, int]:
        over = list(fields_ahead(last.origin, direction))
        gaps = [field not in position.board and field not in pattern.open_fields for field in over] or [True]
        return bits_of(over) not in allowed, gaps[0], sum(gaps), len(over)

    direction = min(DIRECTIONS, key=flaws)
    return (last.origin, *fields_ahead(last.origin, direction))[-1].step(direction)


def arc(pattern: Pattern, origin: Field, landing: Field) -> Arc:
    start, goal = token_point(origin), point(landing) if landing.in_forest else token_point(landing)
    ahead = _unit(goal - start)
    if landing.in_forest:
        goal -= 4 * ahead
    # Always to the jumper's left, so that a jump and its reverse never share a line.
    stride = ahead * min(1, abs(goal - start) / 100)
    aside = stride * -1j * _LANE * (origin.steps_to(landing) > 1)  # a step passes nothing, and goes straight
    rise = (start + 18 * stride + aside, start + 44 * stride + aside)
    fall = (goal - 54 * stride + aside, goal - 30 * stride + aside)
    arriving = _unit(goal - fall[1])
    tip = goal - arriving * (0 if pattern.sign(landing) == "." else _CLEAR_OF_TOKEN)
    return Arc(start, rise, fall, tip - arriving * _HEAD_LENGTH, tip)


def arrows_svg(pattern: Pattern, moves: Sequence[Move], rules: Rules) -> str:
    arcs = dict.fromkeys(chain.from_iterable(_arcs(pattern, moves, rules)))
    width = 3 if len(arcs) <= _FEW else 2
    shafts = f'<path fill="none" stroke-width="{width}" d="{"".join(map(Arc.shaft, arcs))}"/>'
    feet = stamped("h0", list(dict.fromkeys(each.start for each in arcs)), 'stroke-width="8"')
    heads = "".join(dict.fromkeys(map(Arc.head, arcs)))
    return f'<g {paint("arrows")}>{shafts}{feet}<path d="{heads}"/></g>' if arcs else ""


def barred_svg(pattern: Pattern, moves: Sequence[Move], rules: Rules) -> str:
    """Dashed, and ending in a crossed ring instead of a head."""
    paths = _arcs(pattern, moves, rules)
    arcs, lasts = dict.fromkeys(chain.from_iterable(paths)), dict.fromkeys(path[-1] for path in paths)
    shafts = f'<path fill="none" stroke-dasharray="4 6" d="{"".join(map(Arc.shaft, arcs))}"/>'
    signs = stamped(_NO_ENTRY, [(each.tip + each.end) / 2 for each in lasts], 'stroke-linecap="butt"')
    return f'<g {paint("barred")} stroke-width="2.5">{shafts}{signs}</g>' if arcs else ""


def _arcs(pattern: Pattern, moves: Sequence[Move], rules: Rules) -> list[list[Arc]]:
    """For each move but a pass, an arc for each of its jumps."""
    paths = [
        (move.origin, *move.via, move.landing if isinstance(move, Jump) else way_out(pattern, move, rules))
        for move in moves
        if not isinstance(move, Pass)
    ]
    return [[arc(pattern, *ends) for ends in pairwise(path)] for path in paths]


def ban_svg(ban: Jump | Field | None) -> str:
    """A crossed ring on the monkey that has just jumped: towards the banned landing, if there is one."""
    if ban is None:
        return ""
    at = token_point(ban.origin if isinstance(ban, Jump) else ban)
    aside = 19 * _unit(point(ban.landing) - point(ban.origin)) if isinstance(ban, Jump) else -14 - 13j
    return f'<g {paint("ban")} stroke-width="2">{stamped(_NO_ENTRY, [at + aside], "")}</g>'


def entering_greys_svg(pattern: Pattern, moves: Sequence[Move]) -> str:
    """A plus on each field that an escape's grey goes to: in a dashed monkey, or as a badge on a token."""
    entered = sorted({move.grey for move in moves if isinstance(move, Escape) and move.grey is not None})
    if not entered:
        return ""
    free = [token_point(field) for field in entered if pattern.sign(field) == "."]
    taken = [token_point(field) + (14 - 13j) for field in entered if pattern.sign(field) != "."]
    return (
        f'<g {paint("tokens")} fill="{INKS[Token.GREY][0]}" stroke-width="1.3">'
        + stamped(HEAD, free, 'stroke-dasharray="3 4"')
        + stamped(_BADGE, taken, f'stroke="{DARK}"')
        + stamped(_PLUS, free + taken, f'stroke="{DARK}" stroke-width="2.5"')
        + "</g>"
    )


def _unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1
