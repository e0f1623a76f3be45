"""Joins a start and a pattern by way of the middle of the board. It proves nothing.

Scattered tokens are hard to aim at, and easy to bring together. So the start's tokens gather in the middle,
change places there as needed, and go on as a search backwards from the pattern says.
"""

from collections import Counter
from collections.abc import Generator
from dataclasses import replace
from itertools import pairwise

from malpy.board.field import Field
from malpy.board.tokens import COLOURS, Token
from malpy.checker.question import Case
from malpy.deduction.counting import allowed_totals, start_endings
from malpy.model.game import Game
from malpy.model.move import Move
from malpy.model.position import Last, Position
from malpy.model.traits import Trait
from malpy.reach.games import Colours, colours_to_fit, followed, game_of
from malpy.reach.inquiry import Inquiry, Work, method
from malpy.reach.middle.gathering import likely_set_ups, ways_to_the_middle
from malpy.reach.middle.sorting import sorting_jumps
from malpy.reach.way_back.past import Node, way_back
from malpy.reach.way_back.search import BackwardSearch, search_back
from malpy.search.states import Packed, Path, StateSpace

_PATIENCE = 600_000  # work on the way back to one gathering


# Tokens can be sorted only if every one of them jumps alike, whatever it is and whatever came before.
@method(Trait.FACE_DOWN | Trait.PRINTED_JUMP | Trait.PRINTED_BAN)
def through_the_middle(inquiry: Inquiry) -> Work:
    case = inquiry.case
    pattern, rules, start = case.pattern, case.rules, case.start
    if pattern.last is Last.NONE or (start and False not in start_endings(start, rules)):
        return
    space = StateSpace(_with_colours_settled(start, case), rules) if start else way_back(case).space

    def position(state: Packed) -> Position:
        return Position(space.board(state), case.seats)

    def can_still_fit(state: Packed) -> bool:
        return bool(allowed_totals(pattern, case.seats, rules, position(state)))

    roots = [space.pack(space.origin)] if start else likely_set_ups(space)
    for path in ways_to_the_middle(space, roots, can_still_fit):
        if isinstance(path, int):
            yield path
            continue
        onward = replace(case, pattern=replace(pattern, turn=None), start=position(path[-1]))
        rest = yield from _way_back_to_start(onward)
        if isinstance(rest, BackwardSearch) and not rest.cut_offs.closed_fields.home:
            return  # the pattern is cut off, so another gathering would do no better
        if isinstance(rest, Node) and (game := (yield from _joined(space, path, rest, onward, case))):
            inquiry.offer(game)
            return


def _way_back_to_start(case: Case) -> Generator[int, None, Node | BackwardSearch | None]:
    search, done = search_back(case, way_back(case)), 0
    try:
        while done < _PATIENCE:
            done += (cost := next(search))
            yield cost
    except StopIteration as stop:
        ended: Node | BackwardSearch | None = stop.value
        return ended
    return None


def _with_colours_settled(start: Position, case: Case) -> Position:
    """A start with some colours known gets the rest, first of all those that the pattern needs."""
    board, rules = start.board, case.rules
    hidden = board.fields_of(Token.FACE_DOWN)
    if len(hidden) in (0, len(board.monkeys())):
        return start
    shown = Counter(token for token in board.values() if token in COLOURS)
    needed = Counter(token for token in case.pattern.board.values() if token in COLOURS) | Counter(
        start.seats
    )
    in_play = Counter(rules.colours(start.seats) * rules.troop(start.players))
    first = Counter(start.seats) - shown
    colours = [
        *first.elements(),
        *(needed - shown - first).elements(),
        *(in_play - (needed | shown)).elements(),
    ]
    return replace(start, board=board.put_all(dict(zip(hidden, colours, strict=False))))


def _joined(
    space: StateSpace, path: Path, rest: Node, onward: Case, case: Case
) -> Generator[int, None, Game | None]:
    """The way to the middle, the sorting that the rest of the way needs, and that rest."""
    back, turn, first = way_back(onward), case.pattern.turn, space.board(path[0])
    *_, end = rest.onwards()
    later = back.moves(rest)
    at_the_end = colours_to_fit(
        onward, back.shape.outline.fields_in(back.space.monkeys(end.state)), end.state >= back.space.won
    )
    wanted = dict.fromkeys(back.shape.outline.fields_in(back.space.of(Token.GREY, rest.state)), Token.GREY)
    if not first.count(Token.FACE_DOWN):
        wanted |= _colours_needed(
            back.shape.outline.fields_in(back.space.monkeys(rest.state)), later, at_the_end, onward
        )
    moves_left = None if turn is None else turn - space.origin.turn - (len(path) - 1) - rest.depth

    def may_go_on(last: Packed) -> bool:
        return not (rest.move and rest.later) or back.arrivals.allows(
            rest.state | last, rest.move, rest.later.state
        )

    sorting = yield from sorting_jumps(space, path[-1], wanted, may_go_on, moves_left)
    if sorting is None:
        return None
    between = [*(space.bit_move(*step) for step in pairwise(path)), *sorting]
    game = game_of(case, first, [*map(space.shape.move, between), *later], at_the_end)
    return game if case.pattern.matches(game.end) else None


def _colours_needed(monkeys: list[Field], moves: list[Move], at_the_end: Colours, onward: Case) -> Colours:
    """For the monkeys in the middle that will escape, or end where the pattern shows a colour."""
    assert onward.start
    standing, escaped = followed(monkeys, moves)
    gathered = Counter(token for token in onward.start.board.values() if token in COLOURS)
    left = Counter(at_the_end.values())
    leaving = sorted(
        (gathered - left).elements(), key=lambda colour: colour in onward.seats and not left[colour]
    )
    shown = {began: at_the_end[f] for f, began in standing.items() if onward.pattern.board.get(f) in COLOURS}
    return shown | dict(zip(escaped, leaving, strict=True))
