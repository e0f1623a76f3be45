"""Can play reach a position, or a move, that passes a test written in Python?

Such a test is written like the skeleton, so it runs on real values and on unknown ones. It can therefore take
the place of a condition in the one question. That is asked only if random play finds no game, and the solver
does find a position that passes.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import cycle

from malpy.board.tokens import COLOURS, Token
from malpy.checker.certificate import Certificate
from malpy.checker.closure import check_certificate
from malpy.checker.invariants import counted
from malpy.checker.matches.standings import first_standings
from malpy.checker.obligations import obligations
from malpy.checker.question import Question, anywhere
from malpy.conditions.condition import Condition, Sort, Term
from malpy.conditions.logic import Truth, any_of
from malpy.conditions.meaning import Meaning
from malpy.conditions.reading import read_condition
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.moment import Action
from malpy.model.position import Seats
from malpy.model.referee import Referee
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.model.vocabulary import Vocabulary
from malpy.reach.asking import answer
from malpy.search.playouts import Trail, TrailTest, playout, random_set_up, shrunk
from malpy.smt.circuits import Fact
from malpy.smt.obligations import Ledger
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError
from malpy.support.messages import message
from malpy.support.work_units import seeded

_POSITIONS_PLAYED_FIRST, _POSITIONS_PLAYED_LATER = 100, 2_000
_SHORTER_CANDIDATES = 300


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

    def holds_after(self, trail: Trail) -> bool:
        """Of its last position, or of its last move."""
        if not self.of_moves:
            return bool(self.test(moving.referee_of(trail.position, trail.rules), Action()))
        if not trail.earlier:
            return False
        before = moving.referee_of(trail.earlier.position, trail.rules)
        ways = moving.actions_of(trail.moves[-1])
        return any(before.allows(way) and self.test(before, way) for way in ways)

    def as_condition(self, *unless: Condition) -> Condition:
        """The searches go by a condition's words, so its term has every word that the test may depend on."""
        words = ["fields", "turn", "stuck", *["last_origin", "last_landing"] * self.reads_last]
        read = [Term(Sort.TEST, word) for word in [*words, *["next"] * self.of_moves]]
        read += (Term(Sort.SET, "holding", token=colour) for colour in COLOURS)
        term = Term(Sort.TEST, "passes", (*read, *(each.term for each in unless)))
        return _Passing(self.says, term, self, unless)


@dataclass(frozen=True)
class _Passing(Condition):
    wanted: Property
    unless: tuple[Condition, ...]

    @cached_property
    def value(self) -> Meaning:
        def passes(words: Vocabulary) -> Truth:
            action = words.following and words.following.came_by if self.wanted.of_moves else Action()
            assert action
            is_ruled_out = any_of(each.value(words) for each in self.unless)
            return self.wanted.test(words.referee, action) & ~is_ruled_out

        return passes


def played_to(
    rules: Rules, holds: TrailTest, budget: Budget, counts: Sequence[int] = (), seed: int = 0
) -> Trail | None:
    """By seeded play with each player count in turn, until the budget is over. A position is a step."""
    chance = seeded(seed)
    for players in cycle(counts or rules.player_counts):
        for trail in playout(random_set_up(rules, players, chance), chance, 40):
            budget.spend()
            if budget.is_over:
                return None
            if holds(trail):
                return shrunk(trail, holds, _SHORTER_CANDIDATES)
    return None


class PropertySearch:
    """After a no, `has_asked` says that it rests on counting and on certificates, which have been checked."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.has_asked = ledger, False

    def game_to(self, rules: Rules, wanted: Property, counts: Sequence[int] = ()) -> Game | None:
        """For these player counts, or all. For a property of moves, the game ends with such a move.

        None is a proof that no game gets there. Raises `UndecidedError` if there is neither.
        """
        budget, counts = self.ledger.budget, counts or rules.player_counts
        play = partial(played_to, rules, wanted.holds_after, counts=counts)
        if trail := play(budget.at_most(steps=_POSITIONS_PLAYED_FIRST)):
            return trail.game()
        named = rules.named_colours | wanted.colours
        draws = [each.seats for players in counts for each in first_standings(players, named)]
        is_decided, has_played = True, bool(wanted.leads)
        for seats in self._open_draws(rules, draws, wanted):
            if not has_played:
                has_played, trail = True, play(budget.at_most(steps=_POSITIONS_PLAYED_LATER), seed=1)
            share = budget.share(2 / (len(draws) - draws.index(seats) + 1))
            try:
                if trail := trail or self._asked(rules, seats, wanted, share):
                    return trail.game()
            except UndecidedError:
                is_decided = False
        if not is_decided:
            raise UndecidedError(message("stated.undecided"))
        return None

    def _open_draws(self, rules: Rules, draws: list[Seats], wanted: Property) -> Iterator[Seats]:
        """Those under which some position passes, and one whose numbers of tokens fit, too."""
        plays_alike = rules.has(Trait.FACE_DOWN) and not rules.reads("players", "escapes")
        for seats in draws:
            now, name = SymbolicPosition.unknown(rules, seats), f"seats {''.join(seats)}"
            move = SymbolicMove(now) if wanted.of_moves else None
            passes = wanted.test(now.referee, move.action if move else Action())
            passes = move.is_legal.truth & passes if move else passes
            never = Fact("the_claim", f"It is not so in `now` that {wanted.says}.", ~passes)
            if self.ledger.counterexample(name, [now.is_well_formed], never):
                self.has_asked, known = True, [now.is_well_formed, counting_fact(now)]
                if self.ledger.counterexample(f"{name}, with counting", known, never):
                    yield seats
            elif plays_alike and not wanted.heeds_seats and seats == draws[0]:
                return

    def _asked(self, rules: Rules, seats: Seats, wanted: Property, budget: Budget) -> Trail | None:
        """Each lead, and then the property itself wherever no lead has been ruled out."""
        ledger, ruled_out = self.ledger, list[Condition]()
        for lead in (*(wanted.leads(seats) if wanted.leads else ()), None):
            condition = read_condition(lead, rules) if lead else wanted.as_condition(*ruled_out)
            question = Question(rules, anywhere(rules).seated(seats), condition)
            found = answer(question, budget.share(1 / 2) if lead else budget)
            if found.game:
                end = Trail.of(found.game)
                for trail in filter(wanted.holds_after, end.following() if wanted.of_moves else [end]):
                    return shrunk(trail, wanted.holds_after, _SHORTER_CANDIDATES)
            elif found.certificate:
                confirm(question, found.certificate, ledger, ledger.budget)
                ruled_out.append(condition)
        if not found.certificate:
            raise UndecidedError(message("stated.undecided"))
        return None


def confirm(question: Question, certificate: Certificate, ledger: Ledger, budget: Budget) -> None:
    """Has a no checked. If the ledger keeps scripts, it gets those that state the no for other solvers."""
    check_certificate(question, certificate, budget)
    if ledger.keep_scripts:
        with suppress(UndecidedError):  # it may be too large to be written out
            ledger.obligations += obligations(question, certificate, budget)


def counting_fact(position: SymbolicPosition) -> Fact:
    fits = counted(position, anywhere(position.rules).seated(position.seats), None)
    says = f"In `{position.name}`, the numbers of tokens fit, and the row of any last jump is there still."
    return Fact("counting", says, fits & position.last_jump_shows)
