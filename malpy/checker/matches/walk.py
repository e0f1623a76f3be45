"""Every chance that a match has of meeting a condition. If each is ruled out, no match meets it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, partial

from malpy.board.tokens import COLOURS, Token
from malpy.checker.matches.cycles import RoundCycle
from malpy.checker.matches.placements import Placements
from malpy.checker.matches.residuals import YES, LanguageWord, Residual
from malpy.checker.matches.rounds import A_MOVE, NOT_WON, STUCK, RoundQuestion, round_question, ways_to_end
from malpy.checker.matches.standings import AS_IS, Renaming, Standing, first_standings, renamings, standings
from malpy.checker.question import Question
from malpy.conditions.term import Sort, Term
from malpy.model.move import Place
from malpy.model.position import Seats
from malpy.model.traits import Trait
from malpy.smt.obligations import Ledger
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

MOST_ROUNDS = 200  # of a match that is shown
_MOST_ROUNDS_WALKED = 1200


class Step(Enum):
    """What `next` speaks of, from the position that a round's question is about."""

    MOVE = auto()
    NEW_ROUND = auto()
    NEW_ROUND_BY_REPETITION = auto()


@dataclass(frozen=True)
class Chance:
    """The round of `standing` meets the condition if `asked` has a yes, or else after the steps `placed`.

    The standing's history has the colours of the walk, and `renaming` gives those of the match.
    """

    standing: Standing
    renaming: Renaming
    asked: RoundQuestion | None = None
    step: Step | None = None
    placed: tuple[Place, ...] = ()
    is_anywhere: bool = False  # nothing is left to ask of the board


class MatchWalk:
    """A round is taken to be able to end in any way, unless the questions about that are `ruled_out`."""

    def __init__(self, question: Question, ledger: Ledger, ruled_out: Callable[[Question], bool]) -> None:
        assert question.condition
        self.rules, self.condition, self.pattern = question.rules, question.condition, question.sought
        self._ledger, self._ruled_out = ledger, ruled_out
        self.player_counts = [n for n in self.rules.player_counts if self.pattern.players in (None, n)]
        self.cycle = RoundCycle(self.condition, self.rules)
        self._whole = Residual(self.condition.term, self.rules)
        self.placements = Placements(self.rules, self.pattern, ledger, of_steps=self.condition.reads_next)
        self._allowed: dict[object, bool] = {}
        self._round_question = cache(self._round_question_of)
        self._ways_to_end = cache(lambda seats, winner: ways_to_end(self.rules, seats, winner))
        pattern = self.pattern
        said = {*pattern.board.values(), pattern.mover, *(pattern.seats or () if pattern.seats_given else ())}
        self._in_pattern = frozenset(colour for colour in COLOURS if colour in said)
        is_face_down = self.rules.has(Trait.FACE_DOWN)
        reads_seats = pattern.seats_given or pattern.mover or self.condition.uses("seat_of")
        self.in_order = bool(reads_seats or self.condition.sees_placement) or not is_face_down

    def likeness(self, standing: Standing, named: frozenset[Token]) -> object:
        return self.cycle.first_like(standing.number), standing.likeness(named, in_order=self.in_order)

    def chances(self, players: int) -> Iterator[Chance]:
        """The earliest rounds first. Raises `UndecidedError` if there are too many rounds to go through.

        Any player may have drawn any colour. So the walk tells apart only the colours that the rules name,
        and those of the condition are given out at each standing.
        """
        rules, fixed, seen = self.rules, self.rules.named_colours, set()
        first = first_standings(players, fixed)
        for standing in standings(first, rules, lambda each: self.likeness(each, fixed), self._can_end):
            self._ledger.budget.check()
            if standing.number > _MOST_ROUNDS_WALKED:
                raise UndecidedError(message("matches.too_many_rounds", limit=MOST_ROUNDS))
            known = {LanguageWord("round"): standing.number, LanguageWord("players"): players}
            left = self._whole.given(known.get)
            if left.is_false or (like := self._as_seen_by(left, standing, fixed)) in seen:
                continue
            seen.add(like)
            if self.in_order and not self._score_allows(left, standing, fixed):
                continue
            named = left.colours | self._in_pattern
            for renaming in renamings(players, named, fixed):
                renamed = standing.renamed(renaming)
                like = (named, self._as_seen_by(left, renamed, named | fixed))
                if like not in seen and self.pattern.allows_draw(renamed.seats):
                    seen.add(like)
                    for chance in self.chances_at(renamed, left):
                        yield replace(chance, standing=standing, renaming=renaming)

    def _score_allows(self, left: Residual, standing: Standing, fixed: frozenset[Token]) -> bool:
        """A quick no where the score alone rules the condition out, which spares trying every seating."""
        if left.uses("seat_of", "round") or self.condition.sees_placement:
            return True
        if (like := (left, standing.likeness(fixed, in_order=False))) not in self._allowed:
            renamed = map(standing.renamed, renamings(len(standing.seats), left.colours, fixed))
            unlike = {each.likeness(left.colours, in_order=False): each for each in renamed}.values()
            self._allowed[like] = any(
                not rest.is_false for each in unlike for _, rest, _, _ in self._in_play(each, left)
            )
        return self._allowed[like]

    def _as_seen_by(self, left: Residual, standing: Standing, named: frozenset[Token]) -> object:
        """The same for standings of which the same is asked."""
        sees_placement = self.condition.sees_placement
        # Whether another round follows depends on the score.
        with_score = left.reads_score or (sees_placement and self.condition.reads_next)
        number = self.cycle.first_like(standing.number) if left.uses("round") else 0
        way_of_the_pass = sees_placement and self.rules.crazy and standing.number % 2
        seating = standing.likeness(named, in_order=self.in_order, with_score=with_score)
        return left, number, way_of_the_pass, seating

    def _can_end(self, standing: Standing, winner: Token | None) -> bool:
        return not all(self._ruled_out(way.question) for way in self._ways_to_end(standing.seats, winner))

    def chances_at(self, standing: Standing, left: Residual | None = None) -> Iterator[Chance]:
        """In this one round, with its colours as they are."""
        left = left or self._whole
        if self.condition.sees_placement and (placed := self.placements.meeting(left, standing)) is not None:
            yield Chance(standing, AS_IS, placed=placed)
        for step, residual, test, winner in self._in_play(standing, left):
            if not residual.is_false:
                asked = self._round_question(standing.seats, residual, test, winner, step)
                yield Chance(standing, AS_IS, asked, step, is_anywhere=residual.term == YES)

    def _in_play(
        self, standing: Standing, left: Residual
    ) -> Iterator[tuple[Step | None, Residual, Term | None, Token | None]]:
        """What is left to ask, with any further test and any winner that it was worked out for."""
        rules, step = self.rules, Step.MOVE if self.condition.reads_next else None
        undecided, playing = standing.facts(rules), standing.facts(rules, has_ended_so=True)
        winners = (None, *standing.seats)
        ended = {winner: standing.facts(rules, winner, has_ended_so=True) for winner in winners}
        # Before a move nobody has won, so then the winner is a fact of the position after it.
        unscored = left.given(playing, undecided) if step else left.given(undecided)
        given = partial(unscored.given, playing) if step else unscored.given
        by_winner = {winner: given(facts) for winner, facts in ended.items()}
        # One question serves for all winners, unless the score tells them apart or none is left to ask about.
        if not (unscored.reads_score or all(each.is_false for each in by_winner.values())):
            yield step, unscored, A_MOVE if step else None, None
        else:
            for winner, residual in by_winner.items():
                test = None if winner else Term(Sort.TEST, "next", (NOT_WON,)) if step else NOT_WON
                yield step, residual, test, winner
        for winner, facts in ended.items() if step and self.condition.sees_placement else ():
            if following := standing.after(winner, rules):
                residual = left.given(facts, self.placements.stages(following)[0].facts(following))
                yield Step.NEW_ROUND, residual, None if winner else STUCK, winner
                if rules.repetition and not winner:
                    yield Step.NEW_ROUND_BY_REPETITION, residual, NOT_WON, None

    def _round_question_of(
        self, seats: Seats, residual: Residual, test: Term | None, winner: Token | None, step: Step | None
    ) -> RoundQuestion:
        tests = (residual.term, test) if test else (residual.term,)
        return round_question(self.rules, seats, tests, self.pattern, winner, by_the_move=step is Step.MOVE)
