"""Keeps track of which of a question's inquiries may still have its shortest game."""

from math import inf

from malpy.board.tokens import COLOURS
from malpy.checker.question import Case
from malpy.model.game import Game
from malpy.reach.cases import demands, is_plain, plays_alike_for_all
from malpy.reach.inquiry import Inquiry


def best_game(inquiries: list[Inquiry]) -> Game | None:
    games = [each.game for each in inquiries if each.game]
    return min(games, key=lambda game: len(game.moves), default=None)


def has_the_open_games_of(case: Case, other: Case) -> bool:
    """Fewer players with the same monkeys have every game of more, as long as nobody has won it."""
    condition = case.condition
    if case.players >= other.players or case.first != other.first or case.start or not condition:
        return False
    tells_seats = condition.colours or condition.uses("turn", "players", "next") or other.pattern.turn
    shows_colours = not case.pattern.board.sets.keys().isdisjoint(COLOURS)
    return plays_alike_for_all(case) and not (tells_seats or shows_colours)


class Shortening:
    """No game longer than `within` is of use. Unless `to_the_end`, the first that is not will do."""

    def __init__(self, inquiries: list[Inquiry], within: int | None, *, to_the_end: bool) -> None:
        self._all, self._within, self._to_the_end = inquiries, inf if within is None else within, to_the_end
        unlike: dict[object, Inquiry] = {}
        for inquiry in inquiries:
            case, turn = inquiry.case, inquiry.case.pattern.turn
            inquiry.raise_bound(min(case.first.monkeys - each.monkeys for each in case.totals))  # the escapes
            # Cases that ask for the same face-down boards and the same turn have games of the same lengths.
            boards = (case.first, turn and (turn, case.players), *case.totals)
            unlike.setdefault(boards if is_plain(case) and plays_alike_for_all(case) else inquiry, inquiry)
        self._rivals = rivals = list(unlike.values())
        # Those that need only be asked about games that end in a win, which take a whole troop's escapes.
        self.only_wins = {
            one for one in rivals if any(has_the_open_games_of(o.case, one.case) for o in rivals)
        }
        for inquiry in self.only_wins:
            inquiry.raise_bound(inquiry.case.rules.troop(inquiry.case.players))
            if any(term.operator == "stuck" for term in demands(inquiry.case)):
                rivals.remove(inquiry)

    def open(self) -> list[Inquiry]:
        """Those that may yet have a game that is of use. Each is told how long that may be."""
        game = best_game(self._all)
        if game and len(game.moves) <= self._within and not self._to_the_end:
            return []
        for inquiry in self._rivals:
            inquiry.longest = min(self._within, len(game.moves) - 1 if game else inf)
        return [inquiry for inquiry in self._rivals if not inquiry.is_finished]

    def furthest_behind(self) -> list[Inquiry]:
        """Those with the lowest bound, so that no work goes into a length that another may yet beat."""
        inquiries = [each for each in self.open() if each.running]
        lowest = min((each.at_least for each in inquiries), default=0)
        return [each for each in inquiries if each.at_least == lowest]

    def lower_bound(self) -> int:
        game = best_game(self._all)
        bounds = [inquiry.at_least for inquiry in self._rivals if not inquiry.none_exists]
        return min([*bounds, len(game.moves)] if game else bounds, default=0)
