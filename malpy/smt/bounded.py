"""A round unrolled move by move, face down, as Boolean formulas in SMT-LIB text.

Any colouring can be set up, so colours come in only through the number of escapes: one may win once a
whole troop can have left, and the round may go on while each player can still have a monkey. Repetition
is left out, which can only add games. The claim `bounded_steps_equal_the_models` proves it equal to the
model. Text is used because Z3 reads it many times faster than Python can build terms.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cache
from itertools import combinations

from malpy.deduction.counting import grey_counts
from malpy.model.field import DIRECTIONS, Field, fields_ahead
from malpy.model.layout import Layout
from malpy.model.rules import Rules

Formula = str


class Ending(StrEnum):
    WON = "won"
    STUCK = "stuck"
    STUCK_BY_BAN = "stuck-by-ban"


def all_of(parts: Iterable[Formula]) -> Formula:
    return f"(and true true {' '.join(parts)})"


def any_of(parts: Iterable[Formula]) -> Formula:
    return f"(or false false {' '.join(parts)})"


def no(part: Formula) -> Formula:
    return f"(not {part})"


def _at_most_one(parts: Sequence[Formula]) -> Iterator[Formula]:
    return (f"(not (and {one} {other}))" for one, other in combinations(parts, 2))


@cache
def _rows(layout: Layout) -> tuple[tuple[Field, tuple[Field, ...], Field], ...]:
    """Each origin, row and landing that a jump could have. The landing may lie in the forest."""
    found = []
    for origin in layout.monkey_fields:
        for direction in DIRECTIONS:
            ahead = tuple(fields_ahead(origin, direction))
            found += [(origin, ahead[:n], end.step(direction)) for n, end in enumerate(ahead, 1)]
    return tuple(found)


class Unrolling:
    """Variables are numbered by the moves made so far, and a move has the number of the state after it.

    For each field there is `taken`, `grey`, and what the move did there: `left`, `landed` or `put` a grey.
    """

    def __init__(self, rules: Rules, players: int) -> None:
        self.rules, self.players = rules, players
        self.placed = rules.monkeys_placed(players)
        self.fields = rules.layout.fields
        self.names: dict[str, None] = {}

    def var(self, kind: str, time: int, which: object = "") -> Formula:
        name = f"{kind}_{time}_{which}"
        self.names[name] = None
        return name

    def script(self, formulas: Iterable[Formula]) -> str:
        assertions = "".join(f"(assert {formula})\n" for formula in formulas)
        return "".join(f"(declare-const {name} Bool)\n" for name in self.names) + assertions

    def at_least(self, counter: str, time: int, count: int) -> Formula:
        return "true" if count <= 0 else "false" if count > self.placed else self.var(counter, time, count)

    def _counted(self, counter: str, time: int, one_more: Formula) -> Iterator[Formula]:
        for count in range(1, self.placed + 1):
            had, had_nearly = (self.at_least(counter, time - 1, n) for n in (count, count - 1))
            yield f"(= {self.at_least(counter, time, count)} (or {had} (and {had_nearly} {one_more})))"

    def set_up(self) -> Iterator[Formula]:
        """State 0 is any placement on the start fields."""
        starts = self.rules.start_fields
        yield no(self.var("won", 0))
        for field in self.fields:
            yield from (no(self.var(kind, 0, field)) for kind in ("grey", "left", "landed"))
            if field not in starts:
                yield self._is(self.var("taken", 0, field), field in self.rules.layout.stones)
        for counter in ("escapes", "greys", "placed"):
            yield from (no(self.at_least(counter, 0, count)) for count in range(1, self.placed + 1))
        for seen, field in enumerate(starts, 1):
            yield from self._counted("placed", seen, self.var("taken", 0, field))
            yield no(all_of([self.at_least("placed", seen - 1, self.placed), self.var("taken", 0, field)]))
        yield self.at_least("placed", len(starts), self.placed)

    def plausible_board(self) -> Iterator[Formula]:
        """State 0 is any board, reachable or not, with as many tokens as a round without a winner has."""
        rules = self.rules
        fewest = min(
            self.placed - escapes + min(grey_counts(escapes, False, self.players, rules), default=0)
            for escapes in range(self.placed - self.players + 1)
        )
        yield from (self.var("taken", 0, stone) for stone in rules.layout.stones)
        others = rules.layout.monkey_fields
        for counter, needed in (("tokens", fewest), ("monkeys", self.players)):
            yield from (no(self.at_least(counter, 0, count)) for count in range(1, self.placed + 1))
            for seen, field in enumerate(others, 1):
                grey = self.var("grey", 0, field) if counter == "monkeys" else "false"
                yield from self._counted(counter, seen, all_of([self.var("taken", 0, field), no(grey)]))
            yield self.at_least(counter, len(others), needed)
        for kind in ("left", "landed"):
            yield from _at_most_one([self.var(kind, 0, field) for field in self.fields])

    def first_move_up_to_symmetry(self) -> Iterator[Formula]:
        """Of fields that mirror each other, start fields and all, only one need make the first jump."""
        kept = self.rules.symmetries
        return (no(self.var("left", 1, f)) for f in self.fields if any(image[f] < f for image in kept))

    @staticmethod
    def _is(part: Formula, truth: bool) -> Formula:
        return part if truth else no(part)

    def _offers(self, time: int) -> Iterator[tuple[Field, Field, Formula, Formula]]:
        """Each jump: its origin, its landing, when the board offers it, and when the ban bars it."""
        for origin, row, landing in _rows(self.rules.layout):
            needs = [self.var("taken", time, field) for field in (origin, *row)]
            needs.append(
                no(self.var("grey", time, origin) if landing.in_forest else self.var("taken", time, landing))
            )
            if self.rules.bans_jumper:
                banned = self.var("landed", time, origin)
            elif self.rules.bans_return and not landing.in_forest:
                banned = f"(and {self.var('landed', time, origin)} {self.var('left', time, landing)})"
            else:
                banned = "false"
            yield origin, landing, all_of(needs), banned

    def _has_jump(self, time: int, *, despite_ban: bool) -> Formula:
        return any_of(
            f"(and {offered} (not {banned}))" if despite_ban else offered
            for _, _, offered, banned in self._offers(time)
        )

    def _must_pass(self, time: int) -> Formula:
        if not self.rules.has_passing:
            return "false"
        return all_of([self._has_jump(time, despite_ban=False), no(self._has_jump(time, despite_ban=True))])

    def ends(self, time: int, ending: Ending) -> Iterator[Formula]:
        if ending is Ending.WON:
            yield self.var("won", time)
            return
        yield no(self.var("won", time))
        yield no(self._has_jump(time, despite_ban=True))
        yield no(self._must_pass(time))
        if ending is Ending.STUCK_BY_BAN:
            yield self._has_jump(time, despite_ban=False)

    def step(self, time: int) -> Iterator[Formula]:
        """State `time` follows the one before it by a legal move."""
        yield no(self.var("won", time - 1))
        yield from self._choice(time)
        yield from self._grey(time)
        for field in self.fields:
            left, landed, put = (self.var(kind, time, field) for kind in ("left", "landed", "put"))
            taken, grey = (self.var(kind, time - 1, field) for kind in ("taken", "grey"))
            moves_grey = self.var("moves_grey", time)
            yield f"(=> {left} (and {taken} (= {moves_grey} {grey})))"
            yield f"(= {self.var('taken', time, field)} (or (and {taken} (not {left})) {landed} {put}))"
            stays_or_comes = f"(or (and {grey} (not {left})) (and {landed} {moves_grey}) {put})"
            yield f"(= {self.var('grey', time, field)} {stays_or_comes})"
        yield from self.winning(time)

    def winning(self, time: int) -> Iterator[Formula]:
        """The part of a step that counts the escapes, and says when one may win and when one must."""
        escape, won = self.var("escape", time), self.var("won", time)
        yield from self._counted("escapes", time, escape)
        yield f"(=> {won} (and {escape} {self.at_least('escapes', time, self.rules.troop(self.players))}))"
        yield f"(=> {self.at_least('escapes', time, self.placed - self.players + 1)} {won})"

    def helpers(self, time: int) -> Iterator[Formula]:
        """The values that a legal move gives to those variables of `step` that only serve the formula."""
        for number, (origin, landing, offered, banned) in enumerate(self._offers(time - 1)):
            lands = self.var("escape", time) if landing.in_forest else self.var("landed", time, landing)
            chosen = all_of([offered, no(banned), self.var("left", time, origin), lands])
            yield f"(= {self.var('jump', time, number)} {chosen})"
        greys = (all_of([self.var("left", time, f), self.var("grey", time - 1, f)]) for f in self.fields)
        yield f"(= {self.var('moves_grey', time)} {any_of(greys)})"
        yield f"(= {self.var('grey_comes', time)} {any_of(self.var('put', time, f) for f in self.fields)})"

    def _choice(self, time: int) -> Iterator[Formula]:
        """One legal jump, or else a pass."""
        escape = self.var("escape", time)
        ways_from: dict[Field, list[Formula]] = {field: [] for field in self.fields}
        ways_to: dict[Field, list[Formula]] = {field: [] for field in self.fields}
        escapes: list[Formula] = []
        for number, (origin, landing, offered, banned) in enumerate(self._offers(time - 1)):
            chosen = self.var("jump", time, number)
            lands = escape if landing.in_forest else self.var("landed", time, landing)
            yield f"(=> {chosen} (and {offered} (not {banned}) {self.var('left', time, origin)} {lands}))"
            ways_from[origin].append(chosen)
            (escapes if landing.in_forest else ways_to[landing]).append(chosen)
        left, landed = ([self.var(kind, time, f) for f in self.fields] for kind in ("left", "landed"))
        for variable, ways in zip(
            [*left, *landed, escape], [*ways_from.values(), *ways_to.values(), escapes], strict=True
        ):
            yield f"(=> {variable} {any_of(ways)})"
        yield from _at_most_one(left)
        yield from _at_most_one([*landed, escape])
        yield any_of([*left, self._must_pass(time - 1)])

    def _grey(self, time: int) -> Iterator[Formula]:
        rules, comes = self.rules, self.var("grey_comes", time)
        allowed = []
        for field in self.fields:
            free = no(self.var("taken", time - 1, field))
            if field not in rules.grey_targets:
                free = "false"
            elif rules.grey_may_take_vacated:
                free = any_of([free, self.var("left", time, field)])
            allowed.append(free)
            yield f"(=> {self.var('put', time, field)} {free})"
        called = "true" if rules.grey_after_win else no(self.var("won", time))
        in_box = no(self.at_least("greys", time - 1, rules.greys))
        put = [self.var("put", time, field) for field in self.fields]
        yield f"(= {comes} {all_of([self.var('escape', time), called, in_box, any_of(allowed)])})"
        yield f"(= {comes} {any_of(put)})"
        yield from _at_most_one(put)
        yield from self._counted("greys", time, comes)
