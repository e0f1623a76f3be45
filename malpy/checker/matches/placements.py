"""Whether a moment of a placement, or a step from one, can meet a condition.

The model gives every way in which the hands can run down. Any monkey may go on any free start field, so
where each stands is left to the solver, if the condition asks.
"""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import combinations
from typing import Any

from malpy.board.tokens import COLOURS, Token
from malpy.checker.matches.residuals import YES, Facts, LanguageWord, Residual, nothing_known
from malpy.checker.matches.standings import Renaming, Standing
from malpy.conditions import logic
from malpy.conditions.logic import NOWHERE, Fields
from malpy.model.match import Match
from malpy.model.match_vocabulary import MatchVocabulary, PlacementVocabulary, vocabulary_of
from malpy.model.moment import Moment
from malpy.model.move import Place
from malpy.model.placement import Placement, leader_tokens
from malpy.model.position import Last, Pattern, Seats, usual_seats
from malpy.model.referee import Referee
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.model.vocabulary import Vocabulary
from malpy.smt.circuits import Fact, every, unknown_fields
from malpy.smt.obligations import Ledger
from malpy.smt.positions import SymbolicPosition

_OF_JUMPS = ("stuck", "jumpers", "leavers")
_NONE_YET = ("escapes", "escaped", "last_origin", "last_landing")


class PlacementStage:
    """How far a placement has got, whatever the fields.

    Its colours are those of the usual seats, so that it serves every draw.
    """

    def __init__(self, placement: Placement) -> None:
        self.placement, self.is_complete, self.turn = placement, placement.is_complete, placement.seat or 1
        self.order = [step.colour for _, step in placement.placed]
        self.counts = Counter(self.order)
        self.following: dict[Token, PlacementStage] = {}

    def facts(self, standing: Standing) -> Facts:
        rules, usual, placed = self.placement.rules, _at_usual_seats(standing.seats), len(self.order)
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
            is_none_yet = name in _NONE_YET or (name in _OF_JUMPS and not self.is_complete)
            return 0 if is_none_yet else of_the_match(word)

        return value


@cache
def _at_usual_seats(seats: Seats) -> Renaming:
    """For each colour, its counterpart if the same players had drawn the usual leaders."""
    leaders = leader_tokens(len(seats))
    return dict(zip(dict.fromkeys((*seats, *leaders)), leaders, strict=True))


def _stages_from(empty: Placement) -> list[PlacementStage]:
    """One for each way in which the hands can stand, the empty board first."""
    stages, known = [PlacementStage(empty)], dict[object, PlacementStage]()
    for stage in stages:  # grows as it is read
        for colour in dict.fromkeys(stage.placement.available()):
            following = stage.placement.place(Place(colour, empty.rules.start_fields[len(stage.order)]))
            if (left := (following.hands, following.ownerless)) not in known:
                stages.append(known.setdefault(left, PlacementStage(following)))
            stage.following[colour] = known[left]
    return stages


class Placements:
    """`of_steps` is for a condition with `next`."""

    def __init__(self, rules: Rules, pattern: Pattern, ledger: Ledger, *, of_steps: bool) -> None:
        self.rules, self.pattern, self.ledger, self.of_steps = rules, pattern, ledger, of_steps
        self._stages_from = cache(_stages_from)
        self._unmet: set[object] = set()
        self._named = rules.named_colours | {*pattern.board.sets, *filter(None, [pattern.mover])}

    def stages(self, standing: Standing) -> list[PlacementStage]:
        return self._stages_from(
            Placement.begin(self.rules, usual_seats(len(standing.seats)), standing.number)
        )

    def meeting(self, left: Residual, standing: Standing) -> tuple[Place, ...] | None:
        """The steps to a moment that meets the condition, or from which one more step does."""
        of_the_match = standing.facts(self.rules, has_ended_so=True)
        while_placing = {"placing": logic.TRUE, "held": None} | dict.fromkeys((*_NONE_YET, *_OF_JUMPS), 0)
        left = left.given(lambda word: while_placing.get(word.name, of_the_match(word)))
        if left.is_false or self.pattern.last not in (None, Last.NONE):
            return None
        stages, turn = self.stages(standing), self.pattern.turn_under(standing.seats)
        whole = left, stages[0], self._seating(left, standing), left.uses("round") and standing.number
        for stage in () if whole in self._unmet else stages:
            self.ledger.budget.check()
            if stage.is_complete or turn not in (None, stage.turn):
                continue
            for colour, after in stage.following.items() if self.of_steps else [(None, None)]:
                residual = left.given(
                    stage.facts(standing), after.facts(standing) if after else nothing_known
                )
                asked = residual, standing, stage, colour
                if not residual.is_false and (like := self._likeness(*asked)) not in self._unmet:
                    if (steps := self._solved(*asked)) is not None:
                        return steps
                    self._unmet.add(like)
        self._unmet.add(whole)
        return None

    def must_meet(self, left: Residual, standing: Standing) -> bool:
        """Whether every placement passes a moment that meets the condition, wherever the monkeys are put."""
        open_stages = self.stages(standing)[:1]
        for stage in open_stages:  # grows as it is read
            if left.given(stage.facts(standing)).term != YES:
                if stage.is_complete:
                    return False
                open_stages += [each for each in stage.following.values() if each not in open_stages]
        return True

    def _seating(self, left: Residual, standing: Standing) -> object:
        """All that the condition can tell of the seats and the score."""
        return standing.likeness(left.colours | self._named, in_order=True, with_score=left.reads_score)

    def _likeness(
        self, left: Residual, standing: Standing, stage: PlacementStage, colour: Token | None
    ) -> object:
        """All that the solver's answer depends on."""
        usual, named = _at_usual_seats(standing.seats), left.colours | self._named
        counts = frozenset((c, stage.counts[usual[c]], usual[c] is colour) for c in named if c in usual)
        rules_read_seats = left.uses("won", *_OF_JUMPS) and not self.rules.has(Trait.FACE_DOWN)
        reads_seats = left.reads_score or left.uses("held") or rules_read_seats
        seating = reads_seats and (self._seating(left, standing), colour)
        return left, len(stage.order), counts, seating, left.uses("held") and stage

    def _solved(
        self, residual: Residual, standing: Standing, stage: PlacementStage, colour: Token | None
    ) -> tuple[Place, ...] | None:
        """`colour` is that of the monkey which the next step places, for a condition about steps."""
        rules, start = self.rules, self.rules.start_fields
        meant = {usual: real for real, usual in _at_usual_seats(standing.seats).items()}
        order = [meant[each] for each in stage.order]
        troops = {each: unknown_fields(f"placed_{each.name.lower()}", start) for each in dict.fromkeys(order)}
        sets, numbers = [*troops.values()], [order.count(each) for each in troops]
        after = None
        if colour:
            sets, numbers = [*sets, unknown_fields("placed_next", start)], [*numbers, 1]
            more = {meant[colour]: troops.get(meant[colour], NOWHERE) | sets[-1]}
            after = self._words(standing, stage.following[colour], troops | more)
        now = self._words(standing, stage, troops, after)
        parts = list(map(logic.are_equal, map(logic.count, sets), numbers))
        parts += [logic.is_empty(one & other) for one, other in combinations(sets, 2)]
        if len(order) + bool(colour) == len(start):  # it follows, but a solver is slow to see it
            parts.append(logic.are_same(logic.any_of(sets), rules.layout.start_bits))
        lasts = {last: logic.truth(last is Last.NONE) for last in Last}
        fits = SymbolicPosition(rules, "placed", now.now, lasts).fits(self.pattern)
        says = f"{len(order)} monkeys stand on start fields, one to a field."
        placed = Fact("placed_so_far", says, every(parts))
        says = f"The question, as far as the hands leave it open: {residual.condition}"
        asked = Fact("question", says, residual.condition.value(now) & fits)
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
        moment = Moment(layout.outline, seats, {**troops, Token.STONE: layout.stone_bits}, turns)
        meant = {usual: real for real, usual in _at_usual_seats(standing.seats).items()}
        hands = tuple(tuple(meant[colour] for colour in hand) for hand in stage.placement.hands)
        kind = MatchVocabulary if stage.is_complete else PlacementVocabulary
        return kind(Referee(self.rules, moment), standing.number, standing.wins, following, hands)
