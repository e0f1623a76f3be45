"""What the checker's mover must do, as circuits: its own code on an unknown board, beside the rules' step.

The board has any monkeys anywhere. They are told apart by digits, as in a closure, and how many of each real
colour lie behind the digits is unknown too.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from malpy.checker.grid import DIGITS, grid_of
from malpy.checker.mover import GridMover
from malpy.claims import Context, Outcome, refuted, unknown
from malpy.deduction.counting import grey_counts
from malpy.model.board import COLOURS, Token
from malpy.model.field import Field
from malpy.model.move import Escape, Jump
from malpy.model.position import Seats, usual_seats
from malpy.model.rules import Rules
from malpy.smt import circuits
from malpy.smt.circuits import FALSE, TRUE, Bit, BitCount, either, every, named, one_of, some
from malpy.smt.field_step import FieldBits, FieldMove, FieldStep, one_field
from malpy.smt.following.operations import Doubt
from malpy.smt.following.values import Instance, Items, choice, options_of
from malpy.smt.truths import is_true_in
from malpy.support.messages import message

from ._numbers import Binary, NamedCount, NumberFollower, are_equal, binary, is_zero

# The four bits of a field's digit, the lowest first.
Digit = tuple[Bit, ...]
Tokens = Mapping[Field, Digit]
Links = list[tuple[Bit, tuple[Any, ...]]]

_TRIAL_RUNS = 512


@dataclass(frozen=True)
class Lemma:
    """`name` is the key of the message that says what has gone wrong if it fails."""

    name: str
    trial: "Trial"
    premise: Bit
    conclusion: Bit

    def failure(self) -> Outcome | None:
        """None if it is proved."""
        trial = self.trial
        premise, is_followed = trial.premise & self.premise, ~some(trial.doubts.values())
        wrong = ~self.conclusion | trial.fails
        if trial.example(self.name, premise, wrong | ~is_followed) is None:
            trial.context.solver.require_satisfiable(self.name, [circuits.term(trial.premise)], logic="QF_FD")
            return None
        counted = every(count.is_right() for count in trial.follower.counts.values())
        if is_true := trial.example(self.name, premise, counted, wrong, is_followed):
            return refuted(detail=message(f"checker_claims.{self.name}", **trial.facts(is_true)))
        for doubt, where in trial.doubts.items():
            if trial.example(self.name, premise, counted, where):
                return unknown(
                    message("checker_claims.not_followed", file=Path(doubt.file).name, line=doubt.line)
                )
        return None


def _views(rules: Rules) -> Iterator[tuple[Seats, str]]:
    """Each player count, with no colour shown, the first, the last (which may be ownerless), and all."""
    for seats in map(usual_seats, rules.player_counts):
        colours = "".join(rules.colours(seats))
        yield from ((seats, shown) for shown in ("", colours[0], colours[-1], colours))


class Trial:
    """An unknown board, an unknown move of one `kind` on it, and the board after that move."""

    def __init__(self, context: Context, kind: Callable[["Trial"], Bit]) -> None:
        self.context, self.rules = context, context.rules
        self.grid, self.fields = grid_of(self.rules.layout), self.rules.layout.monkey_fields
        self.follower = NumberFollower(context.check_time, self._is_proved)
        self.doubts: dict[Doubt, Bit] = {}
        self.fails = FALSE
        self._counts: dict[tuple[Token, ...], NamedCount] = {}

        views = list(_views(self.rules))
        self.views = list(zip(one_of("view", len(views)), views, strict=True))
        movers = [(bit, vars(GridMover(self.rules, *view))) for bit, view in self.views]
        # One object stands for the movers of all views, so what they share is followed once.
        shared = {name: choice((bit, mover[name]) for bit, mover in movers) for name in movers[0][1]}
        self.mover = Instance(GridMover, shared)

        self.move = move = FieldMove.unknown(self.fields)
        self.wins = named("escape_wins")
        self.moved = _unknown_digit("moved", TRUE)
        # The token that moves is kept apart from those that stay, which are the same on both boards.
        self.staying: Tokens = {f: _unknown_digit(f"on_{f}", named(f"taken_{f}")) for f in self.fields}
        comes = tuple(bit | move.is_escape for bit in self.moved)  # a grey's digit has every bit
        self.before, self.after = self._with(move.origin, self.moved), self._with(move.target, comes)
        self.last_origin, self.last_landing = (
            {field: named("has_jumped") & bit for field, bit in one_field(name, self.fields).items()}
            for name in ("last_from", "last_to")
        )
        self.origin = self.set_of(move.origin)
        self.landing = self.set_of({field: move.is_jump & bit for field, bit in move.target.items()})
        self.grey = self.set_of({field: move.is_escape & bit for field, bit in move.target.items()})
        self.premise = self.is_clear(move.origin) & kind(self)
        self.follower.familiar.append(self.number(self.staying))

    def is_clear(self, where: FieldBits) -> Bit:
        return ~some(where[field] & here[0] for field, here in self.staying.items())

    def _is_proved(self, claim: Bit) -> bool:
        """Most such guesses are wrong, which a few runs on random inputs show sooner than the solver."""
        wrong, chance = self.premise & ~claim, random.Random(0)
        inputs = {bit: chance.getrandbits(_TRIAL_RUNS) for bit in circuits.inputs_of([wrong])}
        if circuits.evaluated([wrong], inputs)[0] & (1 << _TRIAL_RUNS) - 1:
            return False
        return wrong is FALSE or self.example("a step", wrong) is None

    def example(self, name: str, *bits: Bit) -> Callable[[Bit], bool] | None:
        """A case in which the bits are all true, as the value of any bit in it."""
        model = self.context.solver.solve(name, [circuits.term(every(bits))], logic="QF_FD")
        return None if model is None else lambda bit: is_true_in(model, circuits.term(bit))

    def facts(self, is_true: Callable[[Bit], bool]) -> dict[str, object]:
        """For a message about an example."""
        board = self.grid.board(sum(is_true(bit) << at for at, bit in self.number(self.before).bits.items()))
        seats = next(seats for bit, (seats, _) in self.views if is_true(bit))
        return {"board": board, "move": self.move.plain(is_true), "players": len(seats)}

    def _with(self, where: FieldBits, token: Digit) -> Tokens:
        return {
            field: tuple(old | where[field] & new for old, new in zip(here, token, strict=True))
            for field, here in self.staying.items()
        }

    def _place(self, field: Field) -> int:
        return self.grid.place[field].bit_length() - 1

    def set_of(self, bits: FieldBits) -> Binary:
        return binary({self._place(field): bit for field, bit in bits.items()})

    def number(self, tokens: Tokens) -> Binary:
        return binary({self._place(f) + n: bit for f, here in tokens.items() for n, bit in enumerate(here)})

    def count(self, *kinds: Token) -> NamedCount:
        """Of the tokens that stay."""
        if kinds not in self._counts:
            where = self.set_of(
                {f: some(_is(here, kind) for kind in kinds) for f, here in self.staying.items()}
            )
            self._counts[kinds] = self.follower.count_of(where)
            self.follower.familiar.append(where)
        return self._counts[kinds]

    def step(self, board: Tokens) -> FieldStep:
        nowhere = dict.fromkeys(self.rules.layout.fields, FALSE)
        return FieldStep(
            self.rules,
            taken=dict.fromkeys(self.rules.layout.stones, TRUE)
            | {field: here[0] for field, here in board.items()},
            grey=nowhere | {field: _is(here, Token.GREY) for field, here in board.items()},
            last_origin=nowhere | self.last_origin,
            last_landing=nowhere | self.last_landing,
            is_won=FALSE,
            leaving_wins=dict.fromkeys(nowhere, self.wins),
            box_has_grey=some(self.count(Token.GREY).exactly[: self.rules.greys]),  # what escapes is no grey
        )

    @cached_property
    def is_legal(self) -> Bit:
        """For an escape."""
        legal, move = self.step(self.before).legal, self.move

        def from_there(origin: Field) -> Bit:
            with_grey = (move.target[f] & legal.get(Escape(origin, f), FALSE) for f in self.fields)
            return either(move.has_target, some(with_grey), legal.get(Escape(origin), FALSE))

        return some(move.origin[field] & from_there(field) for field in self.fields)

    def run(self, method: str, *arguments: Any, witnesses: Mapping[str, Binary] | None = None) -> Any:
        behaviour = self.follower.yielded_for(
            witnesses or {}, getattr(GridMover, method), self.mover, *arguments
        )
        for doubt, where in behaviour.doubts.items():
            self.doubts[doubt] = self.doubts.get(doubt, FALSE) | where
        self.fails |= behaviour.fails
        return behaviour.value

    def links(self, method: str, *arguments: Any, witnesses: Mapping[str, Binary] | None = None) -> Links:
        found = self.run(method, *arguments, witnesses=witnesses)
        return [
            (outer & bit & inner, link)
            for outer, items in options_of(found)
            for bit, entry in (items.entries if isinstance(items, Items) else ())
            for inner, link in options_of(entry)
        ]

    def has_escape(self, method: str, board: Tokens, won: bool, far_side: Tokens | None) -> Bit:
        """Whether the method yields the escape for this board, with that one on its far side."""
        links = self.links(
            method, self.number(board), won, witnesses={"origin": self.origin, "grey": self.grey}
        )
        found, recognised = FALSE, self.follower.recognised
        for bit, (far, origin, landing, grey) in links:
            if landing == 0 and isinstance(origin, Binary):
                fits = are_equal(recognised(far), recognised(self.number(far_side))) if far_side else TRUE
                found |= every([bit, are_equal(origin, self.origin), are_equal(grey, self.grey), fits])
        return found

    def permits(self, origin: int, landing: int = 0) -> Bit:
        """Whether the checker does, under the ban that it works out from the last move."""
        return self.follower.truth(self.run("permits", self.number(self.staying), self._ban, origin, landing))

    def permits_the_escape(self) -> Bit:
        return ~self.follower.truth(self.run("is_banned", self._ban, self.origin, 0))

    @cached_property
    def _ban(self) -> Any:
        return self.run("ban_after", self.set_of(self.last_origin), self.set_of(self.last_landing))

    @cached_property
    def has_real_colours(self) -> Bit:
        """That troops lie behind the digits, nobody has won yet, `wins` is right, and the greys fit."""
        fitting = some(bit & every(self._colours_behind(*view)) for bit, view in self.views)
        return fitting & every(~(count.exactly[0] ^ is_zero(count.number)) for count in self._counts.values())

    def _colours_behind(self, seats: Seats, shown: str) -> Iterator[Bit]:
        rules, players, colours = self.rules, len(seats), self.rules.colours(seats)
        escaping = dict(zip(colours, one_of("escaping", len(colours)), strict=True))
        # For each colour, as many of its bits are true as monkeys stay, the first ones first.
        stay = {
            colour: [named(f"stays_{colour}_{n}") for n in range(rules.troop(players))] for colour in colours
        }
        yield from (earlier | ~later for bits in stay.values() for earlier, later in pairwise(bits))
        yield from (~escaping[colour] | ~stay[colour][-1] for colour in colours)
        yield from (escaping[colour] | stay[colour][0] for colour in seats)
        yield ~(self.wins ^ some(~stay[colour][0] for colour in seats))
        behind = {token: [token] if token in shown else [] for token in COLOURS}
        behind[Token.FACE_DOWN] = [colour for colour in colours if colour not in shown]
        for token, real in behind.items():
            yield self.count(token).equals(BitCount(bit for colour in real for bit in stay[colour]).options())
            yield ~_is(self.moved, token) | some(escaping[colour] for colour in real)
        monkeys = BitCount(bit for bits in stay.values() for bit in bits)
        yield self.count(*behind).equals(monkeys.options())
        placed, greys = rules.monkeys_placed(players), self.count(Token.GREY).exactly
        yield some(
            monkeys.exactly(staying) & greys[count]
            for staying in range(placed)
            for count in grey_counts(placed - staying - 1, False, players, rules)
        )


def _unknown_digit(name: str, is_taken: Bit) -> Digit:
    return (is_taken, *(is_taken & named(f"{name}_{n}") for n in range(1, 4)))


def _is(digit: Digit, token: Token) -> Bit:
    return every(bit if DIGITS[token] >> n & 1 else ~bit for n, bit in enumerate(digit))


def jump_lemmas(context: Context) -> Iterator[Lemma]:
    """Jumps are few enough to be taken one by one, on the unknown board of the tokens that stay."""
    trial = Trial(context, lambda trial: ~trial.move.is_jump & ~trial.move.is_escape)
    board, place = trial.staying, trial.grid.place
    step, number = trial.step(board), trial.number(board)
    jumps = {j: bit for j, bit in step.offers.items() if isinstance(j, Jump) and bit is not FALSE}
    arrivals = trial.links("arrivals", number, False, witnesses={"origin": trial.origin, "grey": trial.grey})
    made, taken_back = _by_move(trial.links("jumps", number)), _by_move(arrivals)
    inside = {field: named(f"inside_{field}") for field in trial.fields}
    is_closed = trial.follower.truth(trial.run("is_closed", trial.set_of(inside)))
    outside = {field: here[0] & ~inside[field] for field, here in board.items()}
    forwards, backwards, bans, sets = [], [], [], []
    for jump, offered in jumps.items():
        origin, landing = place[jump.origin], place[jump.landing]
        after = trial.number({**board, jump.origin: (FALSE,) * 4, jump.landing: board[jump.origin]})
        links = made.pop((origin, landing, 0), [])
        forwards += [offered | ~bit for bit, _ in links]
        forwards.append(~offered | some(bit & are_equal(far, after) for bit, far in links))
        # Here the board is the one after the jump the other way, and `after` is the one before it.
        backwards.append(
            ~offered | some(bit & are_equal(far, after) for bit, far in taken_back[landing, origin, 0])
        )
        bans.append(~offered | ~(trial.permits(origin, landing) ^ step.jumps[jump]))
        others_within = ~some(bit for field, bit in outside.items() if field != jump.origin)
        sets.append(~(offered & others_within) | ~(inside[jump.origin] ^ inside[jump.landing]))
    for field in trial.fields:
        bans.append(trial.permits(place[field]) ^ step.is_banned(Escape(field)))
    forwards += [~bit for links in made.values() for bit, _ in links]
    yield Lemma("jumps_differ", trial, TRUE, every(forwards))
    yield Lemma("jump_not_taken_back", trial, TRUE, every(backwards))
    yield Lemma("ban_differs", trial, TRUE, every(bans) & ~(trial.permits(0) ^ step.may_pass))
    yield Lemma("set_crossed", trial, is_closed, every(sets))
    if step.may_pass is not FALSE:
        # A pass needs a ban, and so a last jump, which the board shows.
        shown = some(
            bit & trial.last_landing[j.origin] & trial.last_origin[j.landing] for j, bit in jumps.items()
        )
        passed = some(bit & are_equal(far, number) for bit, far in taken_back[0, 0, 0])
        yield Lemma("pass_not_taken_back", trial, step.may_pass & shown, passed)


def _by_move(links: Links) -> defaultdict[tuple[Any, ...], list[tuple[Bit, Any]]]:
    found = defaultdict(list)
    for bit, (far_side, *move) in links:
        found[tuple(move)].append((bit, far_side))
    return found


def _with_grey(trial: Trial) -> Bit:
    return trial.move.is_escape & trial.move.has_target & trial.is_clear(trial.move.target)


def _without_grey(trial: Trial) -> Bit:
    return trial.move.is_escape & ~trial.move.has_target


def _escapes(context: Context) -> Iterator[Trial]:
    """With a grey and without, since the boards are found differently."""
    for kind in (_with_grey, _without_grey):
        trial = Trial(context, kind)
        trial.follower.familiar += [trial.number(trial.before), trial.number(trial.after)]
        trial.follower.passed_over.append(GridMover.jumps)
        yield trial


def backward_lemmas(context: Context) -> Iterator[Lemma]:
    for trial in _escapes(context):
        premise = trial.is_legal & trial.has_real_colours
        going_on, won = (
            trial.has_escape("arrivals", trial.after, won, trial.before) for won in (False, True)
        )
        yield Lemma("escape_not_taken_back", trial, premise, either(trial.wins, won, going_on))


def forward_lemmas(context: Context) -> Iterator[Lemma]:
    for trial in _escapes(context):
        premise, permitted = (
            trial.is_legal & trial.has_real_colours,
            trial.permits_the_escape(),
        )
        going_on, winning = (
            trial.has_escape("escapes", trial.before, wins, trial.after) for wins in (False, True)
        )
        found = either(trial.wins, winning, going_on) & permitted
        yield Lemma("escape_missed", trial, premise, found)
        yield Lemma("escape_invented", trial, found, trial.is_legal)
    trial = Trial(context, lambda trial: trial.move.is_escape & ~trial.is_clear(trial.move.target))
    on_a_token = (trial.has_escape("escapes", trial.before, wins, None) for wins in (False, True))
    yield Lemma("escape_invented", trial, TRUE, ~some([trial.is_legal, *on_a_token]))
