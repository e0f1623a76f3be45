"""Whether a moment of a placement, or a step from one, can meet a condition.

The model gives every way in which the hands can run down. Any monkey may go on any free start field, so
where each stands is left to the solver, if the condition asks.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import combinations
from typing import Any

from malpy.board.tokens import COLOURS, Token
from malpy.checker.matches.residuals import YES, Facts, LanguageWord, Residual, nothing_known
from malpy.checker.matches.standings import Renaming, Standing
from malpy.conditions import logic
from malpy.conditions.logic import FALSE, NOWHERE, Fields
from malpy.model.match import Match
from malpy.model.match_vocabulary import MatchVocabulary, PlacementVocabulary, vocabulary_of
from malpy.model.moment import Moment
from malpy.model.move import Place
from malpy.model.placement import Hands, Placement, deal, leader_tokens
from malpy.model.position import Last, Pattern, usual_seats
from malpy.model.referee import Referee
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.model.vocabulary import Vocabulary
from malpy.smt.circuits import Fact, every, unknown_fields
from malpy.smt.obligations import Ledger
from malpy.smt.positions import SymbolicPosition

_OF_A_SET_UP = ("won", "stuck", "jumpers", "leavers", "bananas", "champion")
_NONE_YET = ("escapes", "escaped", "last_origin", "last_landing")


class PlacementStage:
    """How far a placement has got, whatever the fields. Its colours are those of the usual seats."""

    def __init__(self, placement: Placement) -> None:
        self.placement, self.is_complete = placement, placement.is_complete
        self.order = [step.colour for _, step in placement.placed]
        self.counts = Counter(self.order)
        self.following: dict[Token, PlacementStage] = {}

    @cached_property
    def turn(self) -> int:
        return self.placement.seat or 1

    def facts(self, standing: Standing, usual: Renaming) -> Facts:
        """`usual` gives, for each colour of the standing, its counterpart at the usual seats."""
        rules = self.placement.rules
        placed = len(self.order)
        nobody_has_won = not self.is_complete or Trait.PRINTED_WIN in rules.traits
        of_the_match = standing.facts(rules, has_ended_so=nobody_has_won)

        def value(word: LanguageWord) -> Any:
            name, token = word
            counterpart: Any = usual.get(token, token) if token else None
            match name:
                case "placing":
                    return logic.truth(not self.is_complete)
                case "turn":
                    return self.turn
                case "held":
                    return tuple(hand.count(counterpart) for hand in self.placement.hands)
                case "holding" if not self.counts[counterpart]:
                    return self.placement.board.sets.get(counterpart, NOWHERE)
                case "count holding" if token in COLOURS:
                    return self.counts[counterpart]
                case "escapes" if self.is_complete:
                    return rules.monkeys_placed(len(standing.seats)) - placed
                case "escaped" if self.is_complete and token in rules.colours(standing.seats):
                    return rules.troop(len(standing.seats)) - self.counts[counterpart]
                case "count monkeys":
                    return placed
                case "monkeys" | "taken" | "free" if not placed:
                    return getattr(vocabulary_of(Match(rules, self.placement)), name)
                case "stuck" | "jumpers" | "leavers" if not self.is_complete:
                    return FALSE
            return 0 if name in _NONE_YET else of_the_match(word)

        return value


def stages_of(rules: Rules, players: int, number: int) -> list[PlacementStage]:
    """One for each way in which the hands of that round can stand, the empty board first."""
    stages = [PlacementStage(Placement.begin(rules, usual_seats(players), number))]
    known: dict[object, PlacementStage] = {}
    for stage in stages:  # grows as it is read
        placement = stage.placement
        field = next((field for field in rules.start_fields if field not in placement.board), None)
        for colour in dict.fromkeys(placement.available()):
            assert field
            following = placement.place(Place(colour, field))
            if (left := (following.hands, following.ownerless)) not in known:
                stages.append(known.setdefault(left, PlacementStage(following)))
            stage.following[colour] = known[left]
    return stages


def at_usual_seats(standing: Standing) -> Renaming:
    leaders = leader_tokens(len(standing.seats))
    return dict(zip(dict.fromkeys((*standing.seats, *leaders)), leaders, strict=True))


def empty_board_facts(standing: Standing, rules: Rules) -> Facts:
    first = PlacementStage(Placement.begin(rules, usual_seats(len(standing.seats)), standing.number))
    return first.facts(standing, at_usual_seats(standing))


class Placements:
    def __init__(self, rules: Rules, pattern: Pattern, ledger: Ledger, *, of_steps: bool) -> None:
        self.rules, self.pattern, self.ledger, self.of_steps = rules, pattern, ledger, of_steps
        self._stages: dict[Hands, list[PlacementStage]] = {}
        self._unmet: set[object] = set()
        self._said = frozenset(pattern.board.values()) | rules.named_colours

    def stages(self, standing: Standing) -> list[PlacementStage]:
        players = len(standing.seats)
        if (hands := deal(self.rules, usual_seats(players), standing.number)) not in self._stages:
            self._stages[hands] = stages_of(self.rules, players, standing.number)
        return self._stages[hands]

    def meeting(self, left: Residual, standing: Standing) -> tuple[Place, ...] | None:
        """The steps to a moment that meets the condition, or from which one more step does."""
        usual = at_usual_seats(standing)
        of_the_match = standing.facts(self.rules, has_ended_so=True)

        def at_any_stage(word: LanguageWord) -> Any:
            if word.name in ("stuck", "jumpers", "leavers", *_NONE_YET):
                return 0
            return {"placing": logic.TRUE, "held": None}.get(word.name, of_the_match(word))

        left = left.given(at_any_stage)
        for stage in () if left.is_false else self._fitting(standing):
            self.ledger.budget.check()
            now = stage.facts(standing, usual)
            for colour, after in stage.following.items() if self.of_steps else [(None, None)]:
                residual = left.given(now, after.facts(standing, usual) if after else nothing_known)
                if (
                    residual.is_false
                    or (like := self._likeness(residual, standing, stage, colour)) in self._unmet
                ):
                    continue
                if (steps := self._solved(residual, standing, stage, colour)) is not None:
                    return steps
                self._unmet.add(like)
        return None

    def must_meet(self, left: Residual, standing: Standing) -> bool:
        """Whether every placement passes a moment that meets the condition, wherever the monkeys are put."""
        usual, open_stages = at_usual_seats(standing), self.stages(standing)[:1]
        for stage in open_stages:  # grows as it is read
            if left.given(stage.facts(standing, usual)).term != YES:
                if stage.is_complete:
                    return False
                open_stages += [each for each in stage.following.values() if each not in open_stages]
        return True

    def _fitting(self, standing: Standing) -> Iterator[PlacementStage]:
        turn = self.pattern.turn_under(standing.seats)
        for stage in self.stages(standing) if self.pattern.last in (None, Last.NONE) else ():
            if not stage.is_complete and turn in (None, stage.turn):
                yield stage

    def _likeness(
        self, residual: Residual, standing: Standing, stage: PlacementStage, colour: Token | None
    ) -> object:
        """All that the solver's answer depends on."""
        usual, named = at_usual_seats(standing), residual.colours | self._said
        counts = frozenset((c, stage.counts[usual[c]], usual[c] is colour) for c in named if c in usual)
        has_score = residual.uses("bananas", "champion")
        seating = None
        if (
            has_score
            or residual.uses("held")
            or (residual.uses(*_OF_A_SET_UP) and not self.rules.has(Trait.FACE_DOWN))
        ):
            seating = standing.likeness(named, in_order=True, with_score=has_score), colour
        return residual, len(stage.order), counts, seating, residual.uses("held") and stage

    def _solved(
        self, residual: Residual, standing: Standing, stage: PlacementStage, colour: Token | None
    ) -> tuple[Place, ...] | None:
        """`colour` is that of the monkey which the next step places, for a condition about steps."""
        rules, start = self.rules, self.rules.start_fields
        meant = {usual: real for real, usual in at_usual_seats(standing).items()}
        order = [meant[each] for each in stage.order]
        troops = {each: unknown_fields(f"placed_{each.name.lower()}", start) for each in dict.fromkeys(order)}
        sets, numbers = [*troops.values()], [order.count(each) for each in troops]
        after = None
        if colour:
            sets, numbers = [*sets, unknown_fields("placed_next", start)], [*numbers, 1]
            more = {meant[colour]: troops.get(meant[colour], NOWHERE) | sets[-1]}
            after = self._words(standing, stage.following[colour], troops | more)
        now = self._words(standing, stage, troops, after)
        parts = [
            logic.are_equal(logic.count(fields), number) for fields, number in zip(sets, numbers, strict=True)
        ]
        parts += [logic.is_empty(one & other) for one, other in combinations(sets, 2)]
        if len(order) + bool(colour) == len(start):  # it follows, but a solver is slow to see it
            parts.append(logic.are_same(logic.any_of(sets), rules.layout.start_bits))
        placed = Fact(
            "placed_so_far", f"{len(order)} monkeys stand on start fields, one to a field.", every(parts)
        )
        position = SymbolicPosition(
            rules, "placed", now.now, {last: logic.truth(last is Last.NONE) for last in Last}
        )
        is_met = residual.condition.value(now) & position.fits(self.pattern)
        asked = Fact(
            "question", f"The question, as far as the hands leave it open: {residual.condition}", is_met
        )
        name = f"round {standing.number}, seats {''.join(standing.seats)}, {len(order)} placed"
        if (example := self.ledger.example(name, [placed, asked])) is None:
            return None
        fields = {each: iter(rules.layout.outline.fields_in(example.value(troops[each]))) for each in troops}
        return tuple(Place(each, next(fields[each])) for each in order)

    def _words(
        self,
        standing: Standing,
        stage: PlacementStage,
        troops: Mapping[Token, Fields],
        following: Vocabulary | None = None,
    ) -> Vocabulary:
        layout, seats = self.rules.layout, standing.seats
        turns = tuple(logic.truth(seat == stage.turn) for seat in range(1, len(seats) + 1))
        referee = Referee(
            self.rules, Moment(layout.outline, seats, {**troops, Token.STONE: layout.stone_bits}, turns)
        )
        meant = {usual: real for real, usual in at_usual_seats(standing).items()}
        hands = tuple(tuple(meant[colour] for colour in hand) for hand in stage.placement.hands)
        kind = MatchVocabulary if stage.is_complete else PlacementVocabulary
        return kind(referee, standing.number, standing.wins, following, hands)
