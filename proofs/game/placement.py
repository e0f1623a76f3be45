"""Before the first jump: the draw and the placement."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from malpy.claims import Context, Outcome, exhausted, guarantee, refuted, tested
from malpy.model.board import COLOURS, Token
from malpy.model.match import Match
from malpy.model.placement import Placement, draw_leaders
from malpy.model.position import Seats
from malpy.model.rules import Rules
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import Message, message

_SEEDS = 200


def _drawable(players: int) -> Seats:
    return COLOURS[: {2: 2, 3: 3, 4: 4, 5: 6, 6: 6}[players]]


def _placements(rules: Rules, seats: Seats, round_number: int) -> Iterator[Placement]:
    """One for each way in which the hands can run down, each monkey on the first field offered."""
    waiting, seen = [Placement.begin(rules, seats, round_number)], set()
    while waiting:
        placement = waiting.pop()
        yield placement
        for step in {step.colour: step for step in reversed(placement.legal_steps())}.values():
            following = placement.place(step)
            if (left := (following.hands, following.ownerless)) not in seen:
                seen.add(left)
                waiting.append(following)


def _fault(placement: Placement) -> Message | None:
    rules, seats = placement.rules, placement.seats
    if placement.is_complete:
        colours = COLOURS if len(seats) == 5 and rules.monkeys is None else seats
        due = Counter(colours * (rules.monkeys or 12 // len(seats)))
        standing = Counter(placement.board[f] for f in rules.start_fields if f in placement.board)
        if standing != due or len(placement.board) != due.total() + len(rules.layout.stones):
            return message("model_claims.wrong_set_up", board=placement.board)
        return None
    free = {field for field in rules.start_fields if field not in placement.board}
    offered = {(step.colour, step.field) for step in placement.legal_steps()}
    if not free or offered != set(product(placement.available(), free)):
        return message("model_claims.placement_stops", board=placement.board)
    return None


@guarantee(
    "Placement always completes, with every troop on start fields, in the crazy variant too.",
    pl="Rozstawienie zawsze kończy się całymi stadami na polach startowych, także w wariancie szalonym.",
    rules=["placement", "troops", "ownerless", "crazy"],
    method="enumeration",
    cost=0.5,
)
def placement_always_completes(context: Context) -> Outcome:
    cases = 0
    for players, crazy, round_number in product(context.players, (False, True), (1, 2)):
        rules, seats = context.rules.changed(crazy=crazy), _drawable(players)[::-1][:players]
        try:
            for placement in _placements(rules, seats, round_number):
                context.check_time()
                cases += 1
                if fault := _fault(placement):
                    break
        except IllegalMoveError as error:
            fault = message("model_claims.placement_refused", rule=error.rule)
        if fault:
            facts = {"rules": str(rules), "number": round_number, "seats": "".join(seats)}
            placed = tuple(step for _, step in placement.placed) or "–"
            return refuted(detail=message("model_claims.in_placement", placed=placed, cause=fault, **facts))
    return exhausted(context.scope(cases=cases), by_hand=message("model_claims.fields_alike"))


def _may_sit(rules: Rules, seats: Seats) -> bool:
    try:
        Match.begin(rules, seats)
    except IllegalMoveError:
        return False
    return True


@guarantee(
    "Players draw different leaders from the colours in play, and anybody can draw any of them.",
    pl="Gracze losują różnych przywódców spośród kolorów w grze i każdy może wylosować każdego z nich.",
    rules=["leaders", "troops"],
    method="sampling",
    cost=0.1,
)
def anybody_can_draw_any_leader(context: Context) -> Outcome:
    for players in context.players:
        draws = [draw_leaders(players, seed) for seed in range(_SEEDS)]
        drawn = {(seat, colour) for seats in draws for seat, colour in enumerate(seats)}
        if drawn != set(product(range(players), _drawable(players))):
            return refuted(detail=message("model_claims.unfair_draw", players=players))
        spoilt = [(*seats[1:], token) for seats in draws[:10] for token in Token]
        for seats in (*draws, *spoilt):
            is_fair = len(set(seats) & set(_drawable(players))) == players
            if _may_sit(context.rules, seats) != is_fair or (seats in draws and not is_fair):
                return refuted(detail=message("model_claims.wrong_leaders", seats="".join(seats)))
    return tested(context.scope(samples=_SEEDS * len(context.players)))
