"""A game after which two rule sets part: a move is legal under one alone, or they name different winners."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial

from malpy.conditions.logic import Fields, Truth, any_of, choose, has_any, is_empty
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.moment import Action, Row
from malpy.model.move import Move
from malpy.model.position import Position, Seats
from malpy.model.referee import Referee
from malpy.model.round import Round
from malpy.model.rules import Rules
from malpy.reach.properties import Property, PropertySearch, played_to
from malpy.support.budget import Budget
from malpy.support.errors import IllegalMoveError, UndecidedError
from malpy.support.messages import message

_POSITIONS_PLAYED = 600
_LAST_ENDS = ("last_origin", "last_landing")


def played_to_a_parting(ours: Rules, theirs: Rules, budget: Budget) -> Game | None:
    """By seeded play alone, until the budget is over. A position is a step."""

    def ruling(position: Position, rules: Rules) -> object:
        return moving.winner(position, rules), set(moving.legal_moves(position, rules))

    trail = played_to(
        ours, lambda trail: ruling(trail.position, ours) != ruling(trail.position, theirs), budget
    )
    return under_both(ours, theirs, trail.game().start, trail.moves) if trail else None


def under_both(ours: Rules, theirs: Rules, start: Position, moves: Iterable[Move]) -> Game:
    """As much of the game as both rule sets let be played."""
    one, other, played = Round(ours, start), Round(theirs, start), []
    with suppress(IllegalMoveError):
        for move in moves:
            one, other = one.play(move), other.play(move)
            played.append(move)
    return Game(ours, start, tuple(played))


def count_repeats_otherwise(ours: Rules, theirs: Rules) -> bool:
    """An end of the last jump tells positions apart only under rules that read it."""
    read_otherwise = any(ours.reads(end) != theirs.reads(end) for end in _LAST_ENDS)
    return ours.repetition != theirs.repetition or (ours.repetition > 0 and read_otherwise)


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
                    return under_both(ours, theirs, game.start, game.moves)
        except UndecidedError as error:
            doubt = error
    if doubt:
        raise doubt
    if count_repeats_otherwise(ours, theirs):
        raise UndecidedError(message("findings.repeats_differ"))
    return None


def ways_to_part(ours: Rules, theirs: Rules) -> Iterator[tuple[Rules, Property]]:
    """Each with the rules under which to look for it. Until they part, both have the same games."""
    for rules, other in ((theirs, ours), (ours, theirs)):
        reading = partial(Property, reads_last=other.reads(*_LAST_ENDS), colours=other.named_colours)
        # Random play seldom gets stuck, and the solver's stuck boards are seldom reached.
        passes = rules.has_passing and not other.has_passing
        leads = (lambda _: ["jumpers == {} and not won and not stuck"]) if passes else None
        says = "a legal move is illegal under the other rules"
        yield rules, reading(says, partial(_is_refused_by, other), of_moves=True, leads=leads)
        is_our_turn_to_ask = rules is ours and other.wins != rules.wins and not rules.reads("stuck")
        if other.reads("stuck") or is_our_turn_to_ask:
            says = "the other rules name another winner"
            wins = (lambda _: ["stuck"]) if other.reads("stuck") else _won_with_every_troop
            yield rules, reading(says, partial(_has_another_winner, other), leads=wins)


def _is_refused_by(other: Rules, referee: Referee, action: Action) -> Truth:
    return ~_AnyWayOut(other, referee.moment).allows(action)


def _has_another_winner(other: Rules, referee: Referee, _: Action) -> Truth:
    pairs = zip(referee.winners, Referee(other, referee.moment).winners, strict=True)
    return any_of(one & ~two | two & ~one for one, two in pairs)


def _won_with_every_troop(seats: Seats) -> list[str]:
    return [" and ".join(["won", *(f"{colour.name.lower()} != {{}}" for colour in seats)])]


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
