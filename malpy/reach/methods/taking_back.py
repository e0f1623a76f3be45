"""Takes moves back from the pattern, until a start is met or no earlier board is left."""

from collections.abc import Generator
from dataclasses import replace

from malpy.checker.question import Case
from malpy.deduction.counting import allowed_totals
from malpy.model.game import Game
from malpy.model.traits import Trait
from malpy.reach.cases import is_plain
from malpy.reach.inquiry import Inquiry, Proof, Work, method
from malpy.reach.way_back.past import Node, WayBack, way_back
from malpy.reach.way_back.proof import proof_from
from malpy.reach.way_back.search import BackwardSearch, search_back
from malpy.reach.way_back.turn import with_loops

Outcome = Generator[int, None, Game | Proof | None]


@method(Trait.FACE_DOWN)
def face_down(inquiry: Inquiry) -> Work:
    """The game is coloured afterwards. A given start has its colours already, so then only a no counts."""
    case = inquiry.case
    totals = allowed_totals(case.pattern, case.seats, case.rules, case.start)
    shared = inquiry.shared[
        case.pattern.board, case.pattern.last, case.rules.monkeys_placed(case.players), *totals
    ]
    search = _with_the_turn_last(case, coloured=False)
    try:
        while not shared:  # the inquiry of another draw may settle this one too
            yield next(search)
        _note(inquiry, shared[0])
    except StopIteration as stop:
        _note(inquiry, stop.value)
        if is_plain(case) and isinstance(stop.value, Proof) and stop.value.serves_all_draws:
            shared.append(stop.value)


@method()
def whole_positions(inquiry: Inquiry) -> Work:
    """With every colour, which makes the boards many more."""
    _note(inquiry, (yield from _with_the_turn_last(inquiry.case, coloured=True)))


def _note(inquiry: Inquiry, outcome: Game | Proof | None) -> None:
    if isinstance(outcome, Proof):
        inquiry.rule_out(lambda: outcome)
    elif outcome:
        inquiry.offer(outcome)


def _with_the_turn_last(case: Case, *, coloured: bool) -> Outcome:
    """Unless a clause reads the turn, it is ignored at first, which makes the search smaller."""
    back, turn = way_back(case, coloured=coloured), case.pattern.turn
    first = yield from search_back(case, back)
    if isinstance(first, BackwardSearch):
        return proof_from(first, case)
    if first is None or (case.start and not coloured):
        return None
    if turn is None or (back.space.origin.turn + first.depth - turn) % case.players == 0:
        return back.game(case, first)
    if not coloured and (looped := with_loops(back, first, turn)):
        return back.game(case, looped)
    timed = way_back(case, coloured=coloured, turns=True)
    first = yield from search_back(case, timed, _with_turns(first, timed, turn))
    if isinstance(first, BackwardSearch):
        return proof_from(first, case, turn_is_at_fault=True)
    return first and timed.game(case, first)


def _with_turns(first: Node, timed: WayBack, last_turn: int) -> list[Node]:
    """The nodes before the last, each with the seat that must be to move there."""
    nodes: list[Node] = []
    for node in reversed(list(first.onwards())):
        turn = timed.space.as_turn((last_turn - 1 - node.depth) % len(timed.seats) + 1)
        nodes.append(node._replace(state=node.state | turn, later=nodes[-1] if nodes else None))
    return nodes[1:]


@method(Trait.FEWER_GAMES)
def under_the_printed_rules(inquiry: Inquiry) -> Work:
    """The user's rules only take games away, so what the printed ones never reach stays out of reach."""
    case = replace(inquiry.case, rules=inquiry.case.rules.printed)
    ended = yield from search_back(case, way_back(case))
    if isinstance(ended, BackwardSearch):
        _note(inquiry, replace(proof_from(ended, case), serves_all_draws=False))
