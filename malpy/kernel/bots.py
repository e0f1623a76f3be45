"""The built-in bots. Each chooses the next part of a move, or a field in the placement.

A bot never gets the true situation, but one that its player could have `imagined`. It chooses the grey's
field after the escape, when the monkey has been turned over.
"""

from typing import NamedTuple

from malpy.kernel.compiling import Array, helper, large_helper
from malpy.kernel.dice import any_one_of, below
from malpy.kernel.grid import MOST_ROWS, SHORT, Fields, landing_of, origin_of, single
from malpy.kernel.lister import (
    END,
    ESCAPE,
    KIND,
    NOBODY,
    STEP,
    Lister,
    after,
    allows,
    jumpers_and_leavers,
    list_parts,
    random_part,
    winner,
)
from malpy.kernel.looking_ahead import DEEPEST, Searcher, begin_a_move, best_part
from malpy.kernel.references import by_reference
from malpy.kernel.running import spend
from malpy.kernel.situations import (
    FACE_DOWN,
    PLACING,
    Pieces,
    Situation,
    at_rest,
    colour_on,
    face_down,
    moved,
    troop,
    with_monkeys,
    without,
)
from malpy.kernel.wide_words import places_in, scratch, size

KINDS = ("random", "greedy", "lookahead", "forgetful", "search")
_RANDOM, _GREEDY, _LOOKAHEAD, _FORGETFUL, _SEARCH = range(len(KINDS))

_LAST_MONKEY = 100.0  # an ordinary escape is worth between 1 and 2
_READY = 0.3  # a monkey of one's own that could escape next, before the rivals have had their say
_GREY_FIELDS_TRIED = 4
_ROUNDING = 1e-6
_GAIN, _LOSS = range(2)

_MOVES_SEEN_IN_PLACING = 2
_MOST_PASSES = 50
_MOST_MERIT = 300  # so that one lucky set-up does not outweigh all the others


@by_reference
class Bots(NamedTuple):
    kinds: Array  # [seat]
    budgets: Array  # [seat]
    # The placement, step by step. The entries after the present step are what is left: in any order.
    places: Array  # one for each start field
    colours: Array  # one for each monkey
    owned: int  # how many of the steps are the players', who take turns. The ownerless monkeys come last.
    hands_are_mixed: bool
    placed_by: Array  # [seat]: where its monkeys stand now; kept only if hands are mixed
    dice: Array
    search: Searcher
    stakes: Array  # [colour]: the gain and the loss if such a monkey escapes
    merits: Array  # [place]: in the present pass, and in all that were finished


@helper
def chosen_part(lister: Lister, bots: Bots, now: Situation) -> int:
    """Or 0 if the round is stuck."""
    if bots.kinds[now.turn] == _RANDOM:  # which parts are legal is no secret
        return random_part(lister, now, bots.dice)
    return _considered_part(lister, bots, now)


@helper
def follow(lister: Lister, bots: Bots, part: int) -> None:
    """Everybody remembers who placed which monkey."""
    for seat in range(lister.players if bots.hands_are_mixed and part & KIND <= ESCAPE else 0):
        both = single(lister.grid, origin_of(part)) | single(lister.grid, landing_of(part))
        bots.placed_by[seat] = moved(bots.placed_by[seat], both & lister.grid.fields)


@large_helper
def _considered_part(lister: Lister, bots: Bots, truth: Situation) -> int:
    pieces, hidden = _imagined(lister, bots, truth.pieces, truth.turn)
    now = Situation(pieces, truth.turn, truth.stage, truth.last_origin, truth.last_landing, truth.vacated)
    kind, budget = bots.kinds[now.turn], bots.budgets[now.turn]
    if kind == _SEARCH:
        if not now.stage:
            begin_a_move(bots.search, now.turn, below(bots.dice, 1 << 23))
        # The later parts of the move share a quarter of the budget. Most of their search has been done.
        fuel = budget // 4 // lister.chain if now.stage else budget - budget // 4
        return best_part(lister, bots.search, now, max(1, fuel), DEEPEST)[0]
    for monkey in places_in(pieces.monkeys if kind == _FORGETFUL else lister.grid.nothing):
        hidden |= single(lister.grid, monkey) if below(bots.dice, 2) else lister.grid.nothing
    return _greediest_part(lister, bots, now, hidden, kind != _GREEDY)


@helper
def _imagined(lister: Lister, bots: Bots, pieces: Pieces, viewer: int) -> tuple[Pieces, Fields]:
    """With the colours that the viewer has not seen dealt anew; and where those monkeys stand.

    Everybody knows what each hand held, and sees what escapes. So the colours are dealt within each hand.
    """
    hidden = lister.grid.nothing
    for seat in range(lister.players if bots.hands_are_mixed else 0):
        undealt = lister.grid.nothing if seat == viewer else bots.placed_by[seat]
        truth, pieces, hand, hidden = pieces, without(pieces, undealt), undealt, hidden | undealt
        for colour in range(lister.players):
            for _ in range(size(troop(truth, colour) & hand)):
                field = single(lister.grid, any_one_of(bots.dice, undealt))
                pieces, undealt = with_monkeys(pieces, field, colour), undealt ^ field
    return pieces, hidden


@helper
def _greediest_part(lister: Lister, bots: Bots, now: Situation, hidden: Fields, defends: bool) -> int:
    _set_stakes(lister, bots, now, hidden)
    parts, chosen, best, equals = scratch(SHORT, MOST_ROWS), 0, -4 * _LAST_MONKEY, 0
    count = list_parts(lister, now, parts)
    for n in range(min(count, _GREY_FIELDS_TRIED) if now.stage == PLACING else count):
        if now.stage == PLACING:
            other = n + below(bots.dice, count - n)
            parts[n], parts[other] = parts[other], parts[n]
        spend(bots.search.meter, 1)
        worth = _worth_of(lister, bots, now, parts[n], hidden, defends)
        if worth > best + _ROUNDING or not chosen:
            chosen, best, equals = parts[n], worth, 1
        elif worth > best - _ROUNDING:
            equals += 1
            chosen = chosen if below(bots.dice, equals) else parts[n]
    return chosen


@helper
def _set_stakes(lister: Lister, bots: Bots, now: Situation, hidden: Fields) -> None:
    """What each colour's escape is worth to the seat to move. An unknown colour counts at its odds."""
    stakes = bots.stakes
    stakes[FACE_DOWN, _GAIN] = stakes[FACE_DOWN, _LOSS] = 0
    for seat in range(lister.players):
        monkeys, moves_in = troop(now.pieces, seat), (seat - now.turn) % lister.players
        needed = lister.escapes_to_win[size(monkeys)]
        worth = _LAST_MONKEY if needed <= 1 else 1 + 1 / needed
        # A rival who moves later can still be stopped by others.
        stakes[seat, _GAIN], stakes[seat, _LOSS] = (0.0, worth / moves_in) if moves_in else (worth, 0.0)
        for side in range(2 if hidden else 0):
            stakes[FACE_DOWN, side] += stakes[seat, side] * size(monkeys & hidden) / size(hidden)


@helper
def _worth_of(lister: Lister, bots: Bots, now: Situation, part: int, hidden: Fields, defends: bool) -> float:
    grid, worth, ready, threat = lister.grid, 0.0, 0.0, 0.0
    origin, landing = single(grid, origin_of(part)), single(grid, landing_of(part))
    if part & KIND == ESCAPE and origin & now.pieces.monkeys:
        # An escape now outweighs the same one threatened: a win leaves the rival no reply.
        colour = FACE_DOWN if origin & hidden else colour_on(now.pieces, origin)
        worth = 2 * (bots.stakes[colour, _GAIN] - bots.stakes[colour, _LOSS])
    hidden = moved(hidden, origin | landing) if part & KIND <= STEP else hidden & ~origin
    later = after(lister, now, part)
    later = after(lister, later, END) if later.stage else later
    won = winner(lister, later) if len(lister.other_wins) else NOBODY
    if won != NOBODY:
        return 2 * _LAST_MONKEY if won == now.turn else -2 * _LAST_MONKEY
    leavers = jumpers_and_leavers(lister, at_rest(later.pieces, later.turn))[1]
    for at in places_in(leavers & later.pieces.monkeys):
        leaver = single(grid, at)
        colour = FACE_DOWN if leaver & hidden else colour_on(later.pieces, leaver)
        ready += min(bots.stakes[colour, _GAIN], 1.0)
        if defends and (leaver != landing or allows(lister, later, ESCAPE | landing_of(part) << 8)):
            threat = max(threat, bots.stakes[colour, _LOSS])
    return worth + _READY * min(ready, 2.0) - threat


@helper
def place(lister: Lister, bots: Bots, step: int) -> None:
    """Bring the colour and the field that the bot chooses to this step of the placement."""
    colours, seat = bots.colours, step % lister.players
    for other in range(step, bots.owned if bots.hands_are_mixed else 0, lister.players):
        if colours[other] != colours[step]:  # a hand has two colours at most
            _swap(colours, step, other if below(bots.dice, 2) else step)
            break
    _swap(bots.places, step, step + below(bots.dice, len(bots.places) - step))
    if step < bots.owned and bots.kinds[seat] == _SEARCH:
        _place_with_care(lister, bots, step)


@large_helper
def _place_with_care(lister: Lister, bots: Bots, step: int) -> None:
    """Each pass finishes the set-up at random, and tries every free field in it, looking a little ahead."""
    places, merits, search = bots.places, bots.merits, bots.search
    seat, fuel, depth = step % lister.players, bots.budgets[step % lister.players], 1
    begin_a_move(search, seat, 0)
    for free in places[step:]:
        merits[free, 1] = 0
    for _ in range(_MOST_PASSES if step + 1 < len(places) else 0):
        for n in range(step, len(places)):
            _swap(places, n, n + below(bots.dice, len(places) - n))
        for n in range(step, len(places)):
            _swap(places, step, n)
            pieces = _imagined(lister, bots, set_up(lister, bots).pieces, seat)[0]
            score = best_part(lister, search, at_rest(pieces, 0), fuel, depth)[1]
            merits[places[step], 0], fuel = max(-_MOST_MERIT, min(_MOST_MERIT, score)), search.task[0].fuel
            _swap(places, step, n)
        if fuel <= 0:
            break
        for n in range(step, len(places)):
            merits[places[n], 1] += merits[places[n], 0]
        depth = _MOVES_SEEN_IN_PLACING
    for n in range(step, len(places)):
        _swap(places, step, n if merits[places[n], 1] > merits[places[step], 1] else step)


@helper
def set_up(lister: Lister, bots: Bots) -> Situation:
    """The placement as it stands, taken to be complete."""
    grid = lister.grid
    pieces = face_down(grid.nothing, grid.nothing)
    for step in range(len(bots.colours)):
        field, seat = single(grid, bots.places[step]), step % lister.players
        pieces = with_monkeys(pieces, field, bots.colours[step])
        if step < bots.owned:
            bots.placed_by[seat] = field if step == seat else field | bots.placed_by[seat]
    return at_rest(pieces, 0)


@helper
def _swap(array: Array, one: int, other: int) -> None:
    array[one], array[other] = array[other], array[one]
