"""A game after which two rule sets part: a move is legal under one alone, or they name different winners."""

from collections.abc import Iterator
from functools import cached_property, partial

from malpy.conditions.logic import Fields, Truth, any_of, choose, has_any, is_empty
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.moment import Action, Row
from malpy.model.position import Position, Seats
from malpy.model.referee import Referee
from malpy.model.rules import Rules
from malpy.reach.properties import Property, PropertySearch, played_to
from malpy.search.playouts import Trail
from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

_POSITIONS_PLAYED = 600
_LAST_ENDS = ("last_origin", "last_landing")


def part_at(position: Position, ours: Rules, theirs: Rules) -> bool:
    def ruling(rules: Rules) -> object:
        return moving.winner(position, rules), set(moving.legal_moves(position, rules))

    return ruling(ours) != ruling(theirs)


def played_to_a_parting(ours: Rules, theirs: Rules, budget: Budget) -> Game | None:
    """By seeded play alone, until the budget is over. A position is a step."""
    trail = played_to(ours, lambda trail: part_at(trail.position, ours, theirs), budget)
    return _until_they_part(trail.game(), ours, theirs) if trail else None


def game_to_a_parting(ours: Rules, theirs: Rules, search: PropertySearch) -> Game | None:
    """For rules with the same board and troops. The game is legal under both, and is given under `ours`.

    None is a proof that every round goes alike. Raises `UndecidedError` if there is neither.
    """
    if game := played_to_a_parting(ours, theirs, search.ledger.budget.at_most(steps=_POSITIONS_PLAYED)):
        return game
    doubt, ways = None, list(ways_to_part(ours, theirs))
    for done, (rules, wanted) in enumerate(ways):
        try:
            with search.ledger.within(search.ledger.budget.share(2 / (len(ways) - done + 1))):
                if game := search.game_to(rules, wanted):
                    return _until_they_part(game, ours, theirs)
        except UndecidedError as error:
            doubt = error
    if doubt:
        raise doubt
    counting_repeats = {
        (r.repetition, *(r.repetition and r.reads(end) for end in _LAST_ENDS)) for r in (ours, theirs)
    }
    if len(counting_repeats) > 1:
        raise UndecidedError(message("findings.repeats_differ"))
    return None


def ways_to_part(ours: Rules, theirs: Rules) -> Iterator[tuple[Rules, Property]]:
    """Each with the rules under which to look for it. Until they part, both have the same games."""
    for rules, other in ((theirs, ours), (ours, theirs)):
        reading = partial(Property, reads_last=other.reads(*_LAST_ENDS), colours=other.named_colours)
        # Random play seldom gets stuck, and the solver's stuck boards are seldom reached.
        passes = rules.has_passing and not other.has_passing
        yield (
            rules,
            reading(
                says="a legal move is illegal under the other rules",
                test=partial(_is_refused_by, other),
                of_moves=True,
                leads=(lambda _: ["jumpers == {} and not won and not stuck"]) if passes else None,
            ),
        )
        is_our_turn_to_ask = rules is ours and other.wins != rules.wins and not rules.reads("stuck")
        if other.reads("stuck") or is_our_turn_to_ask:
            yield (
                rules,
                reading(
                    says="the other rules name another winner",
                    test=partial(_has_another_winner, other),
                    leads=(lambda _: ["stuck"]) if other.reads("stuck") else _won_with_every_troop,
                ),
            )


def _is_refused_by(other: Rules, referee: Referee, action: Action) -> Truth:
    return ~_AnyWayOut(other, referee.moment).allows(action)


def _has_another_winner(other: Rules, referee: Referee, _: Action) -> Truth:
    pairs = zip(referee.winners, Referee(other, referee.moment).winners, strict=True)
    return any_of(one & ~two | two & ~one for one, two in pairs)


def _won_with_every_troop(seats: Seats) -> list[str]:
    return [" and ".join(["won", *(f"{colour.name.lower()} != {{}}" for colour in seats)])]


def _until_they_part(game: Game, ours: Rules, theirs: Rules) -> Game:
    length = next(n for n, position in enumerate(game.positions()) if part_at(position, ours, theirs))
    return Trail.of(ours, game.start, game.moves[:length]).game()


class _AnyWayOut(Referee):
    """An action names one way into the forest, but the move is legal if any way from that field is."""

    @cached_property
    def _leavers(self) -> Fields:
        return any_of(allowed & row.origin for row, allowed in self.jumps if not row.landing)

    @cached_property
    def jumps(self) -> list[tuple[Row, Truth]]:
        return Referee(self.rules, self.moment).jumps

    def may_jump(self, row: Row) -> Truth:
        return choose(is_empty(row.landing), has_any(row.origin & self._leavers), super().may_jump(row))

    def after_jump(self, row: Row) -> "_AnyWayOut":
        return _AnyWayOut(self.rules, self.moment.after_jump(row))
