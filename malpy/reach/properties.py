"""Can play reach a position, or a move, that passes a test written in Python?

Such a test is written like the skeleton, so it runs on real values and on unknown ones. Random play is tried
first. Then the solver proposes a position that passes. A few facts about it are enough for that, and they
make a condition, so the one question is asked about all such positions at once. After a no they are ruled
out, until there is a game or the solver has nothing left to propose.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, cycle, islice
from math import comb
from typing import TypeVar

from malpy.board.tokens import Token
from malpy.checker.closure import check_certificate
from malpy.checker.invariants import counted
from malpy.checker.matches.standings import first_standings
from malpy.checker.question import Question, anywhere
from malpy.conditions.logic import Truth
from malpy.conditions.reading import read_condition
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.moment import Action
from malpy.model.move import Jump
from malpy.model.position import Position, Seats
from malpy.model.referee import Referee
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.reach.asking import answer
from malpy.search.breadth_first import breadth_first
from malpy.search.playouts import Trail, playout, random_set_up, set_ups
from malpy.search.shrinking import shrunk
from malpy.search.states import Packed, StateSpace
from malpy.search.tree import Tree
from malpy.smt.circuits import Fact
from malpy.smt.obligations import Ledger
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.smt.solving import Solver
from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError
from malpy.support.messages import message
from malpy.support.work_units import seeded

_POSITIONS_PLAYED_FIRST, _POSITIONS_PLAYED_LATER = 100, 2_000
_SHORTER_CANDIDATES = 300
_SMALL_GAME = 10_000  # ways to put the monkeys on the board
_PROPOSALS_IN_A_SMALL_GAME = 8
_MOST_STATES = 1_000_000

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Property:
    """Of a position; or, if it is `of_moves`, of a position and a legal move from it. `says` it in words.

    The test may read the last jump only as the rules' clauses do, unless it `reads_last`. It may tell apart
    only the colours that they name, and `colours`. `leads` gives conditions to ask about first.
    Unless it `heeds_seats`, it asks only which jumps the rows offer and the clauses bar.
    """

    says: str
    test: Callable[[Referee, Action], Truth]
    of_moves: bool = False
    reads_last: bool = False
    colours: frozenset[Token] = frozenset()
    leads: Callable[[Seats], Sequence[str]] | None = None
    heeds_seats: bool = True

    def action_at(self, referee: Referee) -> Action | None:
        """One that passes, on a real position. For a property of positions any will do."""
        actions = moving.legal_actions(referee) if self.of_moves else [Action()]
        return next((action for action in actions if self.test(referee, action)), None)

    def holds_after(self, trail: Trail) -> bool:
        if self.of_moves and trail.round.is_repeated():
            return False
        return self.action_at(moving.referee_of(trail.position, trail.rules)) is not None


def played_to(
    rules: Rules, holds: Callable[[Trail], bool], budget: Budget, counts: Sequence[int] = (), seed: int = 0
) -> Trail | None:
    """By seeded play with each player count in turn, until the budget is over. A position is a step."""
    chance = seeded(seed)
    for players in cycle(counts or rules.player_counts):
        for trail in playout(random_set_up(rules, players, chance), chance, 40):
            budget.spend()
            if budget.is_over:
                return None
            if holds(trail):
                return _shortened(trail, holds)
    return None


def _shortened(trail: Trail, holds: Callable[[Trail], bool]) -> Trail:
    tries = iter(range(_SHORTER_CANDIDATES, 0, -1))
    return shrunk(next(filter(holds, trail.history())), holds, go_on=lambda: next(tries, 0) > 0)


class PropertySearch:
    """After a no, `has_asked` says that it rests on counting and on certificates, which have been checked,
    and `has_listed` that it rests on the lister.
    """

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.has_asked = self.has_listed = False

    def game_to(self, rules: Rules, wanted: Property, counts: Sequence[int] = ()) -> Game | None:
        """For these player counts, or all. For a property of moves, the game ends before the move.

        None is a proof that no game gets there. Raises `UndecidedError` if there is neither.
        """
        budget, named = self.ledger.budget, rules.named_colours | wanted.colours
        if trail := played_to(
            rules, wanted.holds_after, budget.at_most(steps=_POSITIONS_PLAYED_FIRST), counts
        ):
            return trail.game()
        draws = [
            each.seats
            for players in counts or rules.player_counts
            for each in first_standings(players, named)
        ]
        doubt, has_played = None, False
        are_seats_alike = (
            not wanted.heeds_seats and rules.has(Trait.FACE_DOWN) and not rules.reads("players", "escapes")
        )
        for done, seats in enumerate(draws):
            proposals = _Candidates(self, rules, seats, wanted)
            if not proposals.has_any():
                if are_seats_alike and not done and len(proposals.known) == 1:  # shown of any position at all
                    return None
                continue
            if not has_played and not wanted.leads:
                has_played, more = True, budget.at_most(steps=_POSITIONS_PLAYED_LATER)
                trail = played_to(rules, wanted.holds_after, more, counts, seed=1)
            try:
                if trail := trail or proposals.settled(budget.share(2 / (len(draws) - done + 1))):
                    return trail.game()
            except UndecidedError as error:
                doubt = error
        if doubt:
            raise doubt
        return None


class _Candidates:
    def __init__(self, search: PropertySearch, rules: Rules, seats: Seats, wanted: Property) -> None:
        self.search, self.rules, self.seats, self.wanted = search, rules, seats, wanted
        self.now = now = SymbolicPosition.unknown(rules, seats)
        self.move = move = SymbolicMove(now) if wanted.of_moves else None
        passes = wanted.test(now.referee, move.action if move else Action())
        self.passes = move.is_legal.truth & passes if move else passes
        self.name = f"seats {''.join(seats)}"
        self.known = [now.is_well_formed]

    def has_any(self) -> bool:
        """Whether any position passes; and if so, any whose numbers of tokens fit."""
        never = Fact("the_claim", f"It is not so in `now` that {self.wanted.says}.", ~self.passes)
        if not self.search.ledger.counterexample(self.name, self.known, never):
            return False
        self.search.has_asked = True
        self.known.append(counting_fact(self.now))
        return self.search.ledger.counterexample(f"{self.name}, with counting", self.known, never) is not None

    def settled(self, budget: Budget) -> Trail | None:
        rules, wanted = self.rules, self.wanted
        is_small = comb(len(rules.layout.monkey_fields), rules.monkeys_placed(len(self.seats))) <= _SMALL_GAME
        proposer, leads = Solver(self.known), wanted.leads(self.seats) if wanted.leads else ()
        for number, text in enumerate(chain(leads, self._proposed(proposer, budget)), 1):
            condition = read_condition(text, rules)
            question = Question(rules, anywhere(rules).seated(self.seats), condition)
            found = answer(question, budget.share(1 / 2))
            trail = found.game and Trail.of(rules, found.game.start, found.game.moves)
            if trail and wanted.holds_after(trail):
                return _shortened(trail, wanted.holds_after)
            if found.certificate:
                check_certificate(question, found.certificate, budget)
                says = f"No game reaches a position where {condition}, as a certificate has shown."
                self.known.append(Fact(f"unreached_{number}", says, ~self.now.meets(condition)))
                proposer.require(self.known[-1])
            is_stalled = not found.certificate and text not in leads
            if is_small and (is_stalled or number == _PROPOSALS_IN_A_SMALL_GAME):
                return self._listed(budget)
            if is_stalled:
                raise UndecidedError(message("stated.undecided"))
        self.search.ledger.note(self.name, [*self.known, Fact("wanted", wanted.says, self.passes)], "unsat")
        return None

    def _proposed(self, proposer: Solver, budget: Budget) -> Iterator[str]:
        """Conditions, each enough for the property, for as long as the proposer has a position left."""
        now, move, generaliser = self.now, self.move, Solver(self.known)

        def are_enough(fixed: list[Truth], truths: dict[str, Truth], some: list[str]) -> bool:
            return not generaliser.example(budget, ~self.passes, *fixed, *(truths[text] for text in some))

        while example := proposer.example(budget, self.passes):
            fixed = [move.is_well_formed, move.is_(move.action_in(example))] if move else []
            truths = {
                text: now.meets(read_condition(text, self.rules)) for text in _facts(now.position_in(example))
            }
            yield " and ".join(fewest(list(truths), partial(are_enough, fixed, truths))) or "turn > 0"

    def _listed(self, budget: Budget) -> Trail | None:
        """By going through every position."""
        rules, wanted = self.rules, self.wanted
        starts = [trail.position for trail in set_ups(rules, len(self.seats), self.seats)]
        space = StateSpace(starts[0], rules, keeps_turn=True, keeps_last=wanted.reads_last)
        tree: Tree[Packed] = Tree()
        for _, state in islice(
            breadth_first(map(space.state_of, starts), space.successors, tree), _MOST_STATES
        ):
            budget.check(0)
            if wanted.action_at(space.referee(state)) is not None:
                path = tree.path_to(state)
                return Trail.of(rules, space.position(path[0]), space.moves(path))
        if len(tree) >= _MOST_STATES:
            raise UndecidedError(message("stated.too_many_states", counts=(len(self.seats),)))
        self.search.has_listed = True
        return None


def counting_fact(position: SymbolicPosition) -> Fact:
    could_arise = (
        counted(position, anywhere(position.rules).seated(position.seats), None) & position.last_jump_shows
    )
    says = f"In `{position.name}`, the numbers of tokens fit, and the row of any last jump is there still."
    return Fact("counting", says, could_arise)


def _facts(position: Position) -> Iterator[str]:
    """All that there is to say of a position, as conditions, the narrowest first."""
    board, last = position.board, position.last
    fields = [field for field in board.outline.fields if board.get(field) is not Token.STONE]
    yield from (f"{field} in {board[field].name.lower()}" for field in fields if field in board)
    yield from (f"{field} in monkeys" for field in board.monkeys())
    if isinstance(last, Jump):
        yield from (f"last_origin == {last.origin}", f"last_landing == {last.landing}")
    else:
        yield "last_landing == {}"
    yield from (f"{field} in {'taken' if field in board else 'free'}" for field in fields)
    yield f"turn == {position.turn}"
    numbers = {f"count({token.name.lower()})": board.count(token) for token in (*position.seats, Token.GREY)}
    for name, value in (numbers | {"count(monkeys)": len(board.monkeys())}).items():
        yield from (f"{name} <= {value}", f"{name} >= {value}")


def fewest(items: Sequence[_Item], are_enough: Callable[[list[_Item]], bool]) -> list[_Item]:
    """Some of the items that are still enough. The earlier ones are the first to be dropped."""

    def without_what_is_needless(part: Sequence[_Item], chosen: list[_Item]) -> list[_Item]:
        if are_enough(fewer := [item for item in chosen if item not in part]):
            return fewer
        for half in (part[: len(part) // 2], part[len(part) // 2 :]) if len(part) > 1 else ():
            chosen = without_what_is_needless(half, chosen)
        return chosen

    return without_what_is_needless(items, list(items))
