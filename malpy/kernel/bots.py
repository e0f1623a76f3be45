"""The built-in bots. Each chooses the next part of a move, or a field in the placement.

A bot never gets the true situation, but one that its player could have `imagined`. It chooses the grey's
field after the escape, when the monkey has been turned over.
"""

from collections.abc import Sequence

import numpy as np

from malpy.kernel.compiling import Array, helper, large_helper
from malpy.kernel.dice import SplitMix
from malpy.kernel.encoding import END, ESCAPE, KIND, STEP
from malpy.kernel.grid import Fields, landing_of, origin_of
from malpy.kernel.lister import NOBODY, lister_for
from malpy.kernel.looking_ahead import Searcher
from malpy.kernel.needs import DEEPEST
from malpy.kernel.objects import Compiled
from malpy.kernel.running import Meter
from malpy.kernel.situations import FACE_DOWN, PLACING, Pieces, Situation, face_down, moved
from malpy.kernel.wide_words import places_in, room_for_a_list, size, wide_zeros
from malpy.model.placement import Placement
from malpy.model.position import usual_seats
from malpy.model.rules import Rules

_KINDS = ("random", "greedy", "lookahead", "forgetful", "search")
_RANDOM, _GREEDY, _LOOKAHEAD, _FORGETFUL, _SEARCH = range(len(_KINDS))

_LAST_MONKEY = 100.0  # an ordinary escape is worth between 1 and 2
_READY = 0.3  # a monkey of one's own that could escape next, before the rivals have had their say
_GREY_FIELDS_TRIED = 4
_ROUNDING = 1e-6
_GAIN, _LOSS = range(2)

_MOST_NOTES = 1 << 18
_MOVES_SEEN_IN_PLACING = 2
_MOST_PASSES = 50
_MOST_MERIT = 300  # so that one lucky set-up does not outweigh all the others


class Bots(Compiled):
    """`bots` has a kind and a budget for each seat. One of these serves one thread."""

    def __init__(self, rules: Rules, bots: Sequence[tuple[str, int]], meter: Meter) -> None:
        self.lister, self.meter, self.dice = lister_for(rules, len(bots)), meter, SplitMix()
        self.grid, self.players, self.hands_are_mixed = self.lister.grid, len(bots), rules.crazy
        kinds = ["lookahead" if kind == "forgetful" and rules.faces_up else kind for kind, _ in bots]
        self.kinds, self.budgets = np.array(list(map(_KINDS.index, kinds))), np.array([n for _, n in bots])
        self.search = Searcher(self.lister, min(_MOST_NOTES, 1 + int(self.budgets.max())), meter)
        empty = Placement.begin(rules, usual_seats(len(bots)))
        self.take_over(empty)
        self.owned = sum(map(len, empty.hands))  # how many steps are the players'. The ownerless come last.
        # [seat]: where the monkeys that it placed stand now; kept only if hands are mixed.
        self.placed_by = wide_zeros(self.grid.width, len(bots))
        self.stakes = np.zeros((FACE_DOWN + 1, 2))  # [colour]: the gain and the loss if such a monkey escapes
        self.merits = np.zeros((self.grid.width, 2), np.int64)  # [place]: in this pass, and in all before

    def take_over(self, so_far: Placement) -> None:
        """`places` and `colours` have the placement step by step, and then what is left, in any order."""
        hands, made = [sorted(hand) for hand in so_far.hands], [step for _, step in so_far.placed]
        fields = dict.fromkeys([*(step.field for step in made), *so_far.rules.start_fields])
        turns = range(len(made), len(made) + sum(map(len, hands)))
        colours = [*(step.colour for step in made), *(hands[n % len(hands)].pop() for n in turns)]
        self.places = np.array(self.grid.places(fields))
        self.colours = np.array(list(map(self.lister.colours.index, [*colours, *so_far.ownerless])))

    # The rest is for compiled code.

    def chosen_part(self, now: Situation) -> int:
        """Or 0 if the round is stuck. Everybody follows it, and so remembers who placed which monkey."""
        is_random = self.kinds[now.turn] == _RANDOM  # which parts are legal is no secret
        part = self.lister.random_part(now, self.dice) if is_random else self._considered_part(now)
        for seat in range(self.players if self.hands_are_mixed and part & KIND <= ESCAPE else 0):
            self.placed_by[seat] = moved(self.placed_by[seat], self.grid.both(part))
        return part

    @large_helper
    def _considered_part(self, truth: Situation) -> int:
        pieces, hidden = self._imagined(truth.pieces, truth.turn)
        now = Situation(pieces, truth.turn, truth.stage, truth.last_origin, truth.last_landing, truth.vacated)
        kind, budget = self.kinds[now.turn], self.budgets[now.turn]
        if kind == _SEARCH:
            if not now.stage:
                self.search.begin_a_move(now.turn, self.dice.below(1 << 23))
            # The later parts of the move share a quarter of the budget. Most of their search has been done.
            fuel = budget // 4 // self.lister.chain if now.stage else budget - budget // 4
            return self.search.best_part(now, max(1, fuel), DEEPEST)[0]
        for monkey in places_in(pieces.monkeys if kind == _FORGETFUL else self.grid.nothing):
            hidden |= self.grid.single(monkey) if self.dice.below(2) else self.grid.nothing
        return self._greediest_part(now, hidden, kind != _GREEDY)

    def _imagined(self, pieces: Pieces, viewer: int) -> tuple[Pieces, Fields]:
        """With the colours that the viewer has not seen dealt anew; and where those monkeys stand.

        Everybody knows what each hand held, and sees what escapes. So the colours are dealt within each hand.
        """
        hidden = self.grid.nothing
        for seat in range(self.players if self.hands_are_mixed else 0):
            undealt = self.grid.nothing if seat == viewer else self.placed_by[seat]
            truth, pieces, hand, hidden = pieces, pieces.without(undealt), undealt, hidden | undealt
            for colour in range(self.players):
                for _ in range(size(truth.troop(colour) & hand)):
                    field = self.grid.single(self.dice.any_one_of(undealt))
                    pieces, undealt = pieces.with_monkeys(field, colour), undealt ^ field
        return pieces, hidden

    def _greediest_part(self, now: Situation, hidden: Fields, defends: bool) -> int:
        self._set_stakes(now, hidden)
        parts, chosen, best, equals = room_for_a_list(), 0, -4 * _LAST_MONKEY, 0
        count = self.lister.list_parts(now, parts)
        self.meter.spend(count)
        for n in range(min(count, _GREY_FIELDS_TRIED) if now.stage == PLACING else count):
            if now.stage == PLACING:
                _swap(parts, n, n + self.dice.below(count - n))
            worth = self._worth_of(now, parts[n], hidden, defends)
            if worth > best + _ROUNDING or not chosen:
                chosen, best, equals = parts[n], worth, 1
            elif worth > best - _ROUNDING:
                equals += 1
                chosen = chosen if self.dice.below(equals) else parts[n]
        return chosen

    def _set_stakes(self, now: Situation, hidden: Fields) -> None:
        """What each colour's escape is worth to the seat to move. An unknown colour counts at its odds."""
        stakes = self.stakes
        stakes[FACE_DOWN, _GAIN] = stakes[FACE_DOWN, _LOSS] = 0
        for seat in range(self.players):
            monkeys, moves_in = now.pieces.troop(seat), (seat - now.turn) % self.players
            needed = self.lister.escapes_to_win[size(monkeys)]
            worth = _LAST_MONKEY if needed <= 1 else 1 + 1 / needed
            # A rival who moves later can still be stopped by others.
            stakes[seat, _GAIN], stakes[seat, _LOSS] = (0.0, worth / moves_in) if moves_in else (worth, 0.0)
            for side in range(2 if hidden else 0):
                stakes[FACE_DOWN, side] += stakes[seat, side] * size(monkeys & hidden) / size(hidden)

    def _worth_of(self, now: Situation, part: int, hidden: Fields, defends: bool) -> float:
        lister, origin, worth, ready, threat = self.lister, self.grid.single(origin_of(part)), 0.0, 0.0, 0.0
        if part & KIND == ESCAPE and origin & now.pieces.monkeys:
            # An escape now outweighs the same one threatened: a win leaves the rival no reply.
            colour = FACE_DOWN if origin & hidden else now.pieces.colour_on(origin)
            worth = 2 * (self.stakes[colour, _GAIN] - self.stakes[colour, _LOSS])
        hidden = moved(hidden, self.grid.both(part)) if part & KIND <= STEP else hidden & ~origin
        later = lister.after(now, part)
        later = lister.after(later, END) if later.stage else later
        won = NOBODY if lister.other_wins.is_empty else lister.winner(later)
        if won != NOBODY:
            return 2 * _LAST_MONKEY if won == now.turn else -2 * _LAST_MONKEY
        leavers = lister.jumpers_and_leavers(later.pieces.at_rest(later.turn))[1]
        for leaver in places_in(leavers & later.pieces.monkeys):
            field = self.grid.single(leaver)
            colour = FACE_DOWN if field & hidden else later.pieces.colour_on(field)
            ready += min(self.stakes[colour, _GAIN], 1.0)
            if defends and (leaver != landing_of(part) or lister.allows(later, ESCAPE | leaver << 8)):
                threat = max(threat, self.stakes[colour, _LOSS])
        return worth + _READY * min(ready, 2.0) - threat

    def place(self, step: int) -> None:
        """Bring the colour and the field that the bot chooses to this step of the placement."""
        for other in range(step, self.owned if self.hands_are_mixed else 0, self.players):
            if self.colours[other] != self.colours[step]:  # a hand has two colours at most
                _swap(self.colours, step, other if self.dice.below(2) else step)
                break
        _swap(self.places, step, step + self.dice.below(len(self.places) - step))
        if step < self.owned and self.kinds[step % self.players] == _SEARCH:
            self._place_with_care(step, step % self.players)

    @large_helper
    def _place_with_care(self, step: int, seat: int) -> None:
        """Each pass finishes the set-up at random, and tries every free field in it with a short search."""
        places, merits, fuel, depth = self.places, self.merits, self.budgets[seat], 1
        self.search.begin_a_move(seat, 0)
        merits[:] = 0
        for _ in range(_MOST_PASSES if step + 1 < len(places) else 0):
            for n in range(step, len(places)):
                _swap(places, n, n + self.dice.below(len(places) - n))
            for n in range(step, len(places)):
                _swap(places, step, n)
                pieces = self._imagined(self.set_up(), seat)[0]
                score = self.search.best_part(pieces.at_rest(0), fuel, depth)[1]
                fuel = self.search.task[0].fuel
                merits[places[step], 0] = max(-_MOST_MERIT, min(_MOST_MERIT, score))
                _swap(places, step, n)
            if fuel <= 0:
                break
            for free in places[step:]:
                merits[free, 1] += merits[free, 0]
            depth = _MOVES_SEEN_IN_PLACING
        for n in range(step, len(places)):
            _swap(places, step, n if merits[places[n], 1] > merits[places[step], 1] else step)

    def set_up(self) -> Pieces:
        """The placement as it stands, taken to be complete."""
        pieces = face_down(self.grid.nothing, self.grid.nothing)
        for step, colour in enumerate(self.colours):
            field, seat = self.grid.single(self.places[step]), step % self.players
            pieces = pieces.with_monkeys(field, colour)
            if step < self.owned:
                self.placed_by[seat] = field if step == seat else field | self.placed_by[seat]
        return pieces


@helper
def _swap(array: Array, one: int, other: int) -> None:
    array[one], array[other] = array[other], array[one]
