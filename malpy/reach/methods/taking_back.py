"""Takes moves back from the pattern, until a start is met or no earlier board is left."""

from dataclasses import replace
from functools import partial

from malpy.model.traits import Trait
from malpy.reach.cases import is_plain
from malpy.reach.inquiry import Inquiry, PlanFor, Work, needs
from malpy.reach.shuffling import shuffled
from malpy.reach.way_back.past import Node, WayBack, way_back
from malpy.reach.way_back.proof import backward_proof
from malpy.reach.way_back.search import BackwardSearch, search_back


@needs(Trait.FACE_DOWN)
def face_down(inquiry: Inquiry) -> Work:
    """The game is coloured afterwards. A given start has its colours already, so then only a no counts."""
    case, search = inquiry.case, whole_positions(inquiry, coloured=False)
    # The inquiry of another draw may ask for the same face-down boards, and so settle this one too.
    shared = inquiry.shared[case.pattern.board, case.pattern.last, case.rules.chain, case.first, *case.totals]
    while not shared and (cost := next(search, None)) is not None:
        yield cost
    if shared:
        inquiry.rule_out(lambda: shared[0])
    elif is_plain(case) and inquiry.proof and (proof := inquiry.proof()).serves_all_draws:
        shared.append(proof)


def whole_positions(inquiry: Inquiry, *, coloured: bool = True) -> Work:
    """Unless a clause reads the turn, it is ignored at first, which makes the boards fewer."""
    case, turn = inquiry.case, inquiry.case.pattern.turn
    back, is_wrong_turn = way_back(case, coloured=coloured), False
    found = yield from search_back(case, back)
    if isinstance(found, Node):
        if case.start and not coloured:
            return
        if turn and (to_pass := (turn - back.space.origin.turn - found.depth) % case.players):
            # It is quicker to pass the time at the set-up than to search again with the turn.
            loops = shuffled(back.space, found.state, {}, to_pass, partial(back.can_follow, found))
            if not coloured and (first_moves := (yield from loops)):
                inquiry.offer(back.game(case, found, first_moves))
                return
            back, is_wrong_turn = way_back(case, coloured=coloured, turns=True), True
            found = yield from search_back(case, back, _with_turns(found, back, turn))
    if isinstance(found, BackwardSearch):
        proof = backward_proof(found, case, is_wrong_turn=is_wrong_turn)
        inquiry.rule_out(lambda: proof)
    elif found:
        inquiry.offer(back.game(case, found))


def _with_turns(first: Node, timed: WayBack, last_turn: int) -> list[Node]:
    """The nodes before the last, each with the seat that must be to move there."""
    nodes: list[Node] = []
    for node in reversed(list(first.onwards())):
        turn = timed.space.as_turn((last_turn - 1 - node.depth) % len(timed.seats) + 1)
        nodes.append(node._replace(state=node.state | turn, later=nodes[-1] if nodes else None))
    return nodes[1:]


@needs(Trait.FEWER_GAMES)
def under_the_printed_rules(inquiry: Inquiry) -> Work:
    """The user's rules only take games away, so what the printed ones never reach stays out of reach."""
    if inquiry.case.rules.has(Trait.FACE_DOWN):  # then the search under them is as quick
        return
    case = replace(inquiry.case, rules=inquiry.case.rules.printed)
    if isinstance(ended := (yield from search_back(case, way_back(case))), BackwardSearch):
        inquiry.rule_out(lambda: backward_proof(ended, case))


def without_chains(inquiry: Inquiry, *, plan_for: PlanFor) -> Work:
    """A game of single jumps is a game under `chain` too, and single jumps are far fewer to go through."""
    rules = inquiry.case.rules
    if game := (yield from inquiry.aside(replace(inquiry.case, rules=rules.changed(chain=1)), plan_for)).game:
        inquiry.offer(replace(game, rules=rules))
