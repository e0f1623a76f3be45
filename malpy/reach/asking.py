"""Answers the one question: counting first, then a hunt for each seating that is left."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import inf

from malpy.checker.certificate import Certificate
from malpy.checker.games import require_answer
from malpy.checker.question import Question, start_fault
from malpy.conditions.reading import read_condition
from malpy.deduction.counting import faults
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.reach.answer import Answer, Verdict
from malpy.reach.goals.hunt import Hunt
from malpy.reach.goals.lessons import Lessons
from malpy.reach.refutation import refutation
from malpy.reach.seating import Seating, seatings_of
from malpy.reach.shortest import looked_up, shortened
from malpy.reach.standing import Proof
from malpy.reach.witness import witness
from malpy.support.budget import Budget
from malpy.support.errors import Reason
from malpy.support.messages import message

# States for each seating, before the next has a turn. A pattern's search often serves them all.
_FIRST_ROUND, _FIRST_ROUND_FOR_A_PATTERN = 50_000, 1_000_000
_BEFORE_THE_SOLVER = 300_000
_TO_PROVE_A_DEATH = 1_000_000


def answer(question: Question, budget: Budget, *, shortest: bool = False) -> Answer:
    """With `shortest`, the rest of the budget goes into shortening the game and proving it shortest."""
    found = _answer(question, budget, shortest)
    if found.game:
        require_answer(question, found.game)
    return found


def _answer(question: Question, budget: Budget, shortest: bool) -> Answer:
    if question.condition and question.condition.is_about_matches:
        from malpy.reach.matches import answer_about_matches  # few questions need it

        return answer_about_matches(question, budget, answer)
    every = seatings_of(question)
    counted = {s: broken for s in every if (broken := faults(s.pattern, s.seats, s.rules, s.start))}
    seatings = [seating for seating in every if seating not in counted and seating.has_the_players()]
    is_plain, within = question.condition is None and question.start is None, question.within
    if is_plain and shortest and (game := looked_up(seatings, budget)):
        proved = replace(Answer.to(question, Verdict.POSSIBLE), game=game, lower_bound=len(game.moves))
        return _held_to_limit(proved, shortest)
    hunts = _Hunts(seatings)
    # A no that holds for any length has a certificate, so that is looked for first.
    hunts.find(budget if within is None or is_plain else budget.share(1 / 3))
    if len(proofs := hunts.proofs()) == len(seatings):
        return refutation(question, counted, proofs)
    found = hunts.answer(question)
    is_short_enough = within is None or (found.game is not None and len(found.game.moves) <= within)
    if is_short_enough and not shortest:
        return found
    if is_plain:
        found = shortened(found, seatings, budget, None if shortest else within) if found.game else found
    else:
        hunts.shorten(budget, within, to_the_end=shortest)
        if len(proofs := hunts.proofs()) == len(seatings):
            return refutation(question, counted, proofs)
        found = replace(hunts.answer(question), lower_bound=hunts.lower_bound())
    return _held_to_limit(found, shortest)


def proof_of_death(position: Position, rules: Rules) -> Certificate | None:
    """The certificate that nobody can win from a dead position. None if only its history makes it dead."""
    if start_fault(position.pattern(), position.seats, rules):
        return None
    question = Question(rules, condition=read_condition("won", rules), start=position)
    return answer(question, Budget(steps=_TO_PROVE_A_DEATH)).certificate


def _held_to_limit(found: Answer, shortest: bool) -> Answer:
    within, game, bound = found.within, found.game, found.lower_bound
    if within is None or (game and len(game.moves) <= within):
        return found if shortest and game else replace(found, lower_bound=None)
    if bound is None or bound <= within:
        return replace(found, verdict=Verdict.UNKNOWN, game=None)
    said = [message("possible.too_far", bound=bound)]
    said += [message("possible.longer_game", moves=len(game.moves))] if game else []
    reasons = tuple(Reason("turn", each) for each in said)
    return replace(found, verdict=Verdict.IMPOSSIBLE, game=None, reasons=reasons)


class _Hunts:
    """One for each seating, begun when it first has a turn. They take turns, so none can starve another."""

    def __init__(self, seatings: list[Seating]) -> None:
        self._seatings, self._lessons = seatings, Lessons()
        self._begun: dict[Seating, Hunt] = {}

    def _open(self) -> Iterator[Hunt]:
        for seating in self._seatings:
            if seating not in self._begun:
                self._begun[seating] = Hunt(seating, lessons=self._lessons, doubtful=bool(self._begun))
            if not self._begun[seating].standing.none_exists:
                yield self._begun[seating]

    def find(self, budget: Budget) -> None:
        """Until one has a game, or all have none."""
        is_plain = any(seating.is_plain for seating in self._seatings)
        states, goes_on = _FIRST_ROUND_FOR_A_PATTERN if is_plain else _FIRST_ROUND, True
        while goes_on and not budget.is_over:
            goes_on = False
            for hunt in self._open():
                if hunt.run(budget, states).found:
                    return
                goes_on |= not (hunt.is_over or hunt.has_given_up)
            states *= 2

    def shorten(self, budget: Budget, within: int | None, *, to_the_end: bool) -> None:
        """Until a game is within the limit, or `to_the_end` until none can be shorter."""
        # Before the solver spends long on one seating, another may turn out to have a much shorter game.
        first = [_BEFORE_THE_SOLVER] if len(self._rivals()) > 1 else []
        for states in (*first, inf, inf):
            hunts = self._rivals()
            for done, hunt in enumerate(hunts):
                best = self._best()
                length = len(best.standing.best.moves) if best and best.standing.best else inf
                if not to_the_end and within is not None and length <= within:
                    return
                limit = min(length - 1, inf if within is None else within)
                hunt.standing.longest = None if limit == inf else int(limit)
                share = budget.share(1 / (len(hunts) - done))
                (hunt.shorten if to_the_end else hunt.run)(share, states)

    def _rivals(self) -> list[Hunt]:
        """The hunts that may have the shortest game."""
        hunts = list(self._open())
        return [h for h in hunts if not any(other.seating.has_every_game_of(h.seating) for other in hunts)]

    def _best(self) -> Hunt | None:
        lengths = {hunt: len(line.moves) for hunt in self._begun.values() if (line := hunt.standing.best)}
        return min(lengths, key=lengths.__getitem__, default=None)

    def lower_bound(self) -> int:
        return min(hunt.standing.at_least for hunt in self._rivals())

    def proofs(self) -> Mapping[Seating, Proof]:
        """Empty unless every seating has one."""
        makers = {seating: make for seating, hunt in self._begun.items() if (make := hunt.standing.proof)}
        return {s: make() for s, make in makers.items()} if len(makers) == len(self._seatings) else {}

    def answer(self, question: Question) -> Answer:
        best = self._best()
        game = witness(best.standing.best, best.seating) if best and best.standing.best else None
        return replace(Answer.to(question, Verdict.POSSIBLE if game else Verdict.UNKNOWN), game=game)
