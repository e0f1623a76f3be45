"""`eventually` and `always_can` about matches. Each comes down to such claims about single rounds."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

from malpy.board.tokens import Token
from malpy.checker.matches.residuals import YES, Residual, as_condition, joined
from malpy.checker.matches.rounds import NOT_WON, STUCK, WON, round_question, ways_to_end
from malpy.checker.matches.standings import Standing, first_standings, standings
from malpy.checker.matches.walk import MOST_ROUNDS, MatchWalk
from malpy.checker.question import Question
from malpy.claims.context import Context
from malpy.claims.outcome import HOLDING, Outcome, Status, exhausted, proved, refuted
from malpy.claims.reaching import ask_where, checked_answer, without_a_game
from malpy.claims.stated.always_can import can_always_be_met
from malpy.claims.stated.eventually import is_met_eventually
from malpy.conditions.condition import Condition
from malpy.conditions.term import Term
from malpy.model.evaluation import is_met_in
from malpy.model.game import Game
from malpy.model.match import Match
from malpy.model.move import Place
from malpy.model.placement import Placement
from malpy.model.position import Position, Seats
from malpy.reach.answer import Answer
from malpy.reach.matches import RoundAnswers
from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError
from malpy.support.messages import message


class _Matches:
    """Every standing that a match can come to, with the colours that the condition names told apart."""

    def __init__(self, context: Context, condition: Condition) -> None:
        self.context, self.rules, self.whole = context, context.rules, Residual(condition.term, context.rules)
        self.walk = MatchWalk(Question(self.rules, condition=condition), context.solver, lambda _: False)
        self.rounds = RoundAnswers(self.rules, self._decided, context.budget, context.seconds_left / 2)
        self._named = self.whole.colours | self.rules.named_colours
        self.likeness = partial(self.walk.likeness, named=self._named)
        self._can_end = cache(self._can_end_so)
        self._holding: dict[Question, Status] = {}

    def _decided(self, question: Question, budget: Budget) -> Answer:
        found = checked_answer(self.context, question, budget)
        if not (found.game or found.certificate):
            raise UndecidedError(message("stated.undecided"))
        return found

    def _can_end_so(self, seats: Seats, winner: Token | None) -> bool:
        return any(self.rounds.game(way, seats) for way in ways_to_end(self.rules, seats, winner))

    def following(self, first: list[Standing]) -> Iterator[Standing]:
        found = standings(first, self.rules, self.likeness, lambda s, winner: self._can_end(s.seats, winner))
        for standing in found:
            self.context.check_time()
            if standing.number > MOST_ROUNDS:
                raise UndecidedError(message("matches.too_many_rounds", limit=MOST_ROUNDS))
            yield standing

    def every_standing(self) -> Iterator[Standing]:
        for players in self.context.players:
            yield from self.following(first_standings(players, self._named))

    def in_its_round(self, standing: Standing) -> Term:
        """The condition, as one about the positions of that round alone."""
        left, cases = self.whole.given(standing.facts(self.rules)), []
        if not left.uses("bananas", "champion"):
            return left.term
        for winner in (None, *standing.seats):
            residual = left.given(standing.facts(self.rules, winner, has_ended_so=True))
            ending = replace(WON, token=winner) if winner else NOT_WON
            cases.append(joined("and", [ending, residual.term]))
        return joined("or", cases)

    def failure(
        self, standing: Standing, test: Term, decide: Callable[[Context, Condition], Outcome]
    ) -> Outcome | None:
        """None if the claim about that one round holds. Rounds that are alike are decided once."""
        like = round_question(self.rules, standing.seats, (test,)).question
        if test == YES or like in self._holding:
            return None
        outcome = decide(self.context.with_seats(standing.seats), as_condition(test))
        if outcome.status not in HOLDING:
            return outcome
        self._holding[like] = outcome.status
        return None

    def earlier_rounds(self, standing: Standing) -> tuple[Game, ...]:
        if len(games := self.rounds.before(standing)) < standing.number - 1:  # one is too long to show
            raise UndecidedError(message("stated.undecided"))
        return games

    def verdict(self) -> Outcome:
        return exhausted() if Status.EXHAUSTED in self._holding.values() else proved()


def is_met_in_every_round(context: Context, condition: Condition) -> Outcome:
    matches = _Matches(context, condition)
    for standing in matches.every_standing():
        if condition.sees_placement and matches.walk.placements.must_meet(matches.whole, standing):
            continue
        test = matches.in_its_round(standing)
        if (outcome := matches.failure(standing, test, is_met_eventually)) is None:
            continue
        earlier = matches.earlier_rounds(standing)
        begun = earlier[-1].match.next_round() if earlier else Match.begin(context.rules, standing.seats)
        placed = cache(partial(_placed_unmet, context, condition, begun))
        if condition.sees_placement and not (outcome.game and placed(outcome.game.start)):
            seated = context.with_seats(standing.seats)
            outcome = is_met_eventually(seated, as_condition(test), placed)
            if outcome.status in HOLDING:
                continue
        games = (replace(game, earlier=earlier, placed=placed(game.start)) for game in outcome.games)
        return replace(outcome, games=tuple(games))
    return matches.verdict()


def _placed_unmet(
    context: Context, condition: Condition, begun: Match, start: Position
) -> tuple[Place, ...] | None:
    """An order in which to place that set-up without meeting the condition on the way."""
    steps = [Place(start.board[field], field) for field in start.board.monkeys()]
    waiting, seen = [begun], set()
    while waiting:
        context.check_time()
        match = waiting.pop()
        if not isinstance(stage := match.stage, Placement):
            return tuple(step for step in match.logs()[-1].steps() if isinstance(step, Place))
        if (stage.board, stage.hands) not in seen and not is_met_in(condition, match):
            seen.add((stage.board, stage.hands))
            waiting += (
                match.play(s) for s in steps if s.colour in stage.available() and s.field not in stage.board
            )
    return None


def can_always_be_met_in_a_match(context: Context, condition: Condition) -> Outcome:
    """A position is no trap if its round can meet the condition, or can end so that a later round can.

    A placement always completes, so it has a trap only if the round after it has one.
    """
    if (unmet := ask_where(context, f"not ({condition})", share=1 / 4)).certificate:
        return without_a_game(unmet)
    matches, rules, outlooks = _Matches(context, condition), context.rules, {}

    def can_meet_it(standing: Standing) -> bool:
        chances = matches.walk.chances_at(standing)
        return any(not each.asked or matches.rounds.game(each.asked, standing.seats) for each in chances)

    def leads_on(standing: Standing, winner: Token | None) -> bool:
        # A claim that only names a seat is about one round, as a claim with none of these words is.
        goes_on = condition.sees_placement or condition.uses("round", "bananas", "champion")
        if not (goes_on and (following := standing.after(winner, rules))):
            return False
        if (like := matches.likeness(following)) not in outlooks:
            outlooks[like] = any(map(can_meet_it, matches.following([following])))
        return outlooks[like]

    for standing in matches.every_standing():
        if (here := matches.in_its_round(standing)) == YES:
            continue
        good = [winner for winner in standing.seats if leads_on(standing, winner)]
        ways = [WON] if len(good) == len(standing.seats) else [replace(WON, token=winner) for winner in good]
        if leads_on(standing, None):
            # With a limit on repetition every round can be brought to an end, so only a win can be a trap.
            ways.append(NOT_WON if rules.repetition else STUCK)
        if outcome := matches.failure(standing, joined("or", [here, *ways]), can_always_be_met):
            earlier = matches.earlier_rounds(standing)
            games = (replace(game, earlier=earlier) for game in outcome.games)
            return refuted(*games, detail=message("stated.trapped")) if outcome.games else outcome
    return matches.verdict()
