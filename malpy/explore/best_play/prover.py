"""A search of bounded depth for the wins that one seat can force, with all its rivals defending together."""

from collections import Counter

from malpy.model.rules import Rules
from malpy.search.states import Packed, Path, StateSpace
from malpy.support.budget import Budget

DEEPEST = 100
_MOST_REMEMBERED = 1_500_000  # about 350 MB


def voids_on_return(rules: Rules) -> bool:
    """Whether the round ends if play comes back to the position that is being solved.

    Nothing else about a repetition limit matters: the quickest win never repeats a position, so only a slower
    first move can let one recur.
    """
    return rules.repetition == 2


class Prover:
    """A `turn` counts seats from the attacker's, which is 0. The `budget` may be replaced when it is over."""

    def __init__(self, space: StateSpace, seat: int, budget: Budget) -> None:
        self.space, self.budget, self.players = space, budget, len(space.seats)
        self.colour = space.seats[seat - 1]
        self.first_turn = (space.origin.turn - seat) % self.players
        self.void = (space.root, self.first_turn) if voids_on_return(space.rules) else None
        self.known: dict[tuple[Packed, int], tuple[int, int]] = {}
        self.decisive: Counter[tuple[int, int]] = Counter()

    def wins_after(self, first: Packed, within: int) -> bool:
        """Whether the attacker wins after this first move, in that many moves with it counted."""
        return self.wins(first, (self.first_turn + 1) % self.players, within - 1)

    def wins(self, state: Packed, turn: int, left: int) -> bool:
        space = self.space
        troop = space.of(self.colour, state)
        if state >= space.won:
            return not troop
        spare = left - troop.bit_count()
        if spare < 0 or (state, turn) == self.void:
            return False
        # With no move to spare, every move must be an escape of the attacker's, a rival's too.
        if spare == 0 and (
            not space.shape.exits(state & space.everything) & troop or (turn and space.jumps(state))
        ):
            return False
        too_few, enough = self.known.get((state, turn), (0, DEEPEST + 1))
        if too_few < left < enough:
            too_few, enough = (too_few, left) if self._search(state, turn, left) else (left, enough)
            if len(self.known) >= _MOST_REMEMBERED:
                self.known.clear()
            self.known[state, turn] = (too_few, enough)
        return left >= enough

    def _search(self, state: Packed, turn: int, left: int) -> bool:
        self.budget.check()
        attacking, fields, decisive = turn == 0, self.space.everything, self.decisive
        following = self.space.successors(state)
        if attacking:
            following.reverse()  # escapes first
        # What settled a position like this one is likely to settle this one.
        following.sort(key=lambda each: -decisive.get((turn, (each ^ state) & fields), 0))
        for each in following:
            if self.wins(each, (turn + 1) % self.players, left - 1) == attacking:
                decisive[turn, (each ^ state) & fields] += 1
                return attacking
        return bool(following) and not attacking

    def main_line(self, first: Packed, within: int) -> Path:
        """The attacker's quickest moves against the longest defence. Nothing wins sooner than `within`."""
        path = [self.space.root, first]
        for made in range(1, within):
            turn, left = (self.first_turn + made + 1) % self.players, within - made - 1
            options = (each for each in self.space.successors(path[-1]) if self.wins(each, turn, left))
            path.append(next(each for each in options if not left or not self.wins(each, turn, left - 1)))
        return path
