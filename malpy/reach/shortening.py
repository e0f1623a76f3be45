"""The inquiries of one question, as rivals for its shortest game."""

from collections.abc import Iterator
from math import inf

from malpy.deduction.counting import allowed_totals, first_totals
from malpy.model.game import Game
from malpy.reach.cases import demands, has_the_open_games_of, is_plain, plays_alike_for_all
from malpy.reach.inquiry import Inquiry


def best_game(inquiries: list[Inquiry]) -> Game | None:
    return min(
        filter(None, (each.game for each in inquiries)), key=lambda game: len(game.moves), default=None
    )


class Shortening:
    """No game longer than `within` is of use. Unless `to_the_end`, the first that is not will do."""

    def __init__(self, inquiries: list[Inquiry], within: int | None, *, to_the_end: bool) -> None:
        self._all, self._within, self._to_the_end = inquiries, inf if within is None else within, to_the_end
        unlike: dict[object, Inquiry] = {}
        for inquiry in inquiries:
            case = inquiry.case
            totals = allowed_totals(case.pattern, case.seats, case.rules, case.start)
            first = first_totals(case.players, case.rules, case.start).monkeys
            inquiry.raise_bound(
                min((first - each.monkeys for each in totals), default=0)
            )  # an escape is a move
            # Cases that ask for the same face-down boards and the same turn have games of the same lengths.
            boards = (first, case.pattern.turn and (case.pattern.turn, case.players), *totals)
            unlike.setdefault(boards if is_plain(case) and plays_alike_for_all(case) else inquiry, inquiry)
        self._rivals = list(unlike.values())
        # Those that need only be asked about games that end in a win, which take a whole troop's escapes.
        self.only_wins = {
            one for one in self._rivals if any(has_the_open_games_of(o.case, one.case) for o in self._rivals)
        }
        for inquiry in self.only_wins:
            inquiry.raise_bound(inquiry.case.rules.troop(inquiry.case.players))
            if any(term.operator == "stuck" for term in demands(inquiry.case)):
                self._rivals.remove(inquiry)

    def open(self) -> list[Inquiry]:
        """Those that may yet have a game that is of use. Each is told how long that may be."""
        game = best_game(self._all)
        if game and len(game.moves) <= self._within and not self._to_the_end:
            return []
        for inquiry in self._rivals:
            inquiry.longest = min(self._within, len(game.moves) - 1 if game else inf)
        return [inquiry for inquiry in self._rivals if not inquiry.is_finished]

    def in_step(self) -> Iterator[Inquiry]:
        """Again and again, the open inquiry with the lowest bound. So no work goes into a needless length."""
        while inquiries := self.open():
            yield min(inquiries, key=lambda inquiry: inquiry.at_least)

    def lower_bound(self) -> int:
        game = best_game(self._all)
        bounds = [inquiry.at_least for inquiry in self._rivals if not inquiry.none_exists]
        return min([*bounds, *([len(game.moves)] if game else [])], default=0)
