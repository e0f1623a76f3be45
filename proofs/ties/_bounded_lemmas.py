"""The lemmas by which the bounded formula equals the rules field by field, with the colours left out."""

from collections.abc import Iterable, Iterator

import z3

from malpy.claims import Context
from malpy.model.field import Field
from malpy.model.rules import Rules
from malpy.smt.bounded import Ending, Unrolling
from malpy.smt.bounded_search import LOGIC, terms
from malpy.smt.circuits import FALSE, TRUE, Bit, BitCount, constant, every, named, several, some, term
from malpy.smt.field_step import FieldMove, FieldStep
from malpy.smt.invariants import troops_add_up
from malpy.smt.terms import all_of
from malpy.smt.tokens import TokenState
from malpy.support.messages import Message, message

_IN_INTEGERS = "escapes of a win"
Lemma = tuple[str, list[z3.BoolRef], z3.BoolRef]


def formula_differs(context: Context, rules: Rules) -> Message | None:
    seen: list[list[str]] = []
    for players in rules.player_counts:
        lemmas = _Lemmas(rules, players)
        # Where only the number of players differs, the moves and the stalemates are the very same text.
        text = [*lemmas.moving, *(part for ending in Ending for part in lemmas.unrolling.ends(0, ending))]
        text += lemmas.unrolling.set_up()
        for name, premises, conclusion in (
            *lemmas.of_wins(),
            *(() if text in seen else lemmas.of_the_board()),
        ):
            logic = None if name == _IN_INTEGERS else LOGIC
            if context.solver.prove(f"bounded, {players} players, {name}", premises, conclusion, logic=logic):
                return message("ties.lemma_fails", name=name, players=players)
        seen.append(text)
    return None


class _Lemmas:
    """About the step from state 0 to state 1."""

    def __init__(self, rules: Rules, players: int) -> None:
        self.rules, self.players, self.unrolling = rules, players, Unrolling(rules, players)
        self.fields, self.placed = rules.layout.fields, rules.monkeys_placed(players)
        step, winning = list(self.unrolling.step(1)), set(self.unrolling.winning(1))
        self.moving = [part for part in step if part not in winning]
        self.winning = [part for part in step if part in winning]

    def _bit(self, kind: str, time: int, which: object = "") -> Bit:
        return named(self.unrolling.var(kind, time, which))

    def _bits(self, kind: str, time: int) -> dict[Field, Bit]:
        return {field: self._bit(kind, time, field) for field in self.fields}

    def _at_least(self, counter: str, time: int, count: int) -> Bit:
        return TRUE if count <= 0 else FALSE if count > self.placed else self._bit(counter, time, count)

    def _counts(self, counter: str, one_more: Bit) -> Bit:
        def due(count: int) -> Bit:
            return self._at_least(counter, 0, count) | (self._at_least(counter, 0, count - 1) & one_more)

        return every(~(self._at_least(counter, 1, n) ^ due(n)) for n in range(1, self.placed + 1))

    def _formula(self, parts: Iterable[str]) -> z3.BoolRef:
        return all_of(terms(self.unrolling, parts))

    def of_wins(self) -> Iterator[Lemma]:
        """The formula lets an escape win, or not, whenever the counts of some colouring do."""
        troop, too_many = self.rules.troop(self.players), self.placed - self.players + 1
        escape, won = self._bit("escape", 1), self._bit("won", 1)
        may_win, must_win = (self._at_least("escapes", 1, count) for count in (troop, too_many))
        due = every([self._counts("escapes", escape), ~won | (escape & may_win), ~must_win | won])
        yield "wins", [], self._formula(self.winning) == term(due)
        state = TokenState.unknown(self.rules, self.players)
        bounds = z3.If(state.is_won, state.escapes >= troop, state.escapes < too_many)
        yield _IN_INTEGERS, [troops_add_up(state)], bounds

    def of_the_board(self) -> Iterator[Lemma]:
        taken, grey, left, landed = (self._bits(kind, 0) for kind in ("taken", "grey", "left", "landed"))
        leaving_wins = dict.fromkeys(self.fields, self._bit("won", 1))
        box_has_grey = ~self._at_least("greys", 0, self.rules.greys)
        step = FieldStep(
            self.rules, taken, grey, left, landed, self._bit("won", 0), leaving_wins, box_has_grey
        )
        endings = {
            Ending.WON: step.is_won,
            Ending.STUCK: step.is_stuck,
            Ending.STUCK_BY_BAN: step.is_stuck & some(step.offers.values()),
        }
        stones_stand = term(every(taken[stone] for stone in self.rules.layout.stones))
        for ending, due in endings.items():
            yield str(ending), [stones_stand], self._formula(self.unrolling.ends(0, ending)) == term(due)
        formula, rule = self._formula(self.moving), term(self._follows(step))
        yield "only legal moves", [stones_stand, formula], rule
        yield "every legal move", [stones_stand, rule, self._formula(self.unrolling.helpers(1))], formula
        yield from self._of_set_ups(step)

    def _follows(self, step: FieldStep) -> Bit:
        """That state 1 is the position after a legal move."""
        left, landed, put, taken, grey = (
            self._bits(k, 1) for k in ("left", "landed", "put", "taken", "grey")
        )
        is_jump, is_escape = some(landed.values()), self._bit("escape", 1)
        move = FieldMove(
            is_jump, is_escape, left, {field: landed[field] | put[field] for field in self.fields}
        )
        is_one_move = [
            ~several(left.values()),
            ~several([*landed.values(), *put.values()]),
            ~(is_jump & is_escape),
            is_escape | ~some(put.values()),
            is_jump | is_escape | ~some(left.values()),
        ]
        moves_grey = some(left[field] & step.grey[field] for field in self.fields)
        changes = [self._counts("greys", some(put.values()))]
        for field in self.fields:
            changes.append(~(taken[field] ^ ((step.taken[field] & ~left[field]) | move.target[field])))
            is_grey = some([step.grey[field] & ~left[field], landed[field] & moves_grey, put[field]])
            changes.append(~(grey[field] ^ is_grey))
        return every([*is_one_move, move.is_legal_in(step), *changes])

    def _of_set_ups(self, step: FieldStep) -> Iterator[Lemma]:
        layout, counts = self.rules.layout, range(1, self.placed + 1)
        placed, helpers = BitCount(), [~self._at_least("placed", 0, count) for count in counts]
        for seen, field in enumerate(layout.start_fields, 1):
            placed.add(step.taken[field])
            helpers += [~(self._at_least("placed", seen, count) ^ placed.at_least(count)) for count in counts]
        elsewhere = (field for field in self.fields if field not in layout.start_fields)
        nothing_yet = [
            step.is_won,
            *step.grey.values(),
            *step.last_origin.values(),
            *step.last_landing.values(),
        ]
        nothing_yet += [
            self._at_least(counter, 0, count) for counter in ("escapes", "greys") for count in counts
        ]
        due = every(step.taken[field] ^ constant(field not in layout.stones) for field in elsewhere)
        due &= placed.exactly(self.placed) & ~some(nothing_yet)
        formula = self._formula(self.unrolling.set_up())
        yield "only set-ups", [formula], term(due)
        yield "every set-up", [term(every([due, *helpers]))], formula
