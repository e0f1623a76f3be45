"""Ties counting, and the list of a pattern's completions, to the model."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from malpy.board.field import DIRECTIONS, Field, fields_ahead
from malpy.board.tokens import Board, Token
from malpy.checker.completions import Completions
from malpy.claims import Context, Outcome, exhausted, guarantee, refuted, tested
from malpy.deduction.counting import Totals, allowed_totals, faults, grey_counts, last_move_faults
from malpy.deduction.regions import regions
from malpy.model import moving
from malpy.model.move import Jump
from malpy.model.position import Last, Pattern, Position, Seats, usual_seats
from malpy.model.rules import Rules
from malpy.support.errors import Reason
from malpy.support.messages import Message, message

_MOST_CASES = 20_000  # of one kind and player count; only very large troops have more


class Inventory(NamedTuple):
    """How many monkeys of each colour in play are on the board, and how many greys."""

    troops: tuple[int, ...]
    greys: int


@guarantee(
    "Counting never rules out a position that a game reaches, whatever is hidden or left open.",
    pl="Liczenie nigdy nie wyklucza pozycji, do której prowadzi jakaś rozgrywka, bez względu na to, "
    "co zakryto lub pozostawiono otwarte.",
    rules=["troops", "box", "grey-enters", "round-win", "placement", "face-down"],
    method="enumeration",
    cost=3,
)
def counting_rules_out_no_real_position(context: Context) -> Outcome:
    rules, cases, is_whole = context.rules, 0, True
    kinds = [_last_moves(rules), _greys_in_regions(rules), _greys_from_any_start(rules)]
    for inventories in (Inventories(rules, usual_seats(players)) for players in context.players):
        kinds += [inventories.from_a_set_up(), inventories.from_any_start()]
    for kind in kinds:
        for tried, fault in enumerate(kind, 1):
            context.check_time()
            cases += 1
            if fault:
                return refuted(detail=fault)
            if tried == _MOST_CASES:
                is_whole = False
                break
    if not is_whole:
        return tested(context.scope(samples=cases), detail=message("checker_claims.large_troops"))
    return exhausted(context.scope(cases=cases), by_hand=message("checker_claims.only_numbers"))


def _filled(rules: Rules, fields: Iterable[Field], tokens: Iterable[Token]) -> Board:
    """The tokens take the fields in order."""
    return rules.layout.bare_board().put_all(dict(zip(fields, tokens, strict=False)))


@lru_cache(maxsize=4096)
def _greys_that_come(rules: Rules, monkeys: int, greys: int, wins: bool) -> set[int]:
    """What the model says of an escape, with the tokens all on the greys' fields if they fit, or off them."""
    fields = sorted(rules.layout.monkey_fields, key=lambda field: field in rules.grey_targets)
    others = [Token.YELLOW] * (monkeys - 1) + [Token.GREY] * greys
    # Without a red seat, red's last monkey wins nothing.
    seats = (Token.RED,) if wins else (Token.YELLOW,)
    found = set()
    for order, origin in product((fields, fields[::-1]), (fields[0], fields[-1])):
        board = _filled(rules, (field for field in order if field != origin), others).put(origin, Token.RED)
        found.add(int(bool(moving.grey_fields(Position(board, seats), origin, rules))))
    return found


def _greys_from_any_start(rules: Rules) -> Iterator[Message | None]:
    room, players = len(rules.layout.monkey_fields), max(rules.player_counts, key=rules.monkeys_placed)
    for first in range(1, rules.monkeys_placed(players) + 1):
        for first_greys in range(min(room - first, rules.greys + 1) + 1):
            board = _filled(
                rules, rules.layout.monkey_fields, [Token.FACE_DOWN] * first + [Token.GREY] * first_greys
            )
            start, counts = Position(board, usual_seats(players)), {first_greys}
            for escapes, wins in product(range(1, first + 1), (True, False)):
                left = first - escapes + 1
                following = {
                    greys + n for greys in counts for n in _greys_that_come(rules, left, greys, wins)
                }
                if following - set(grey_counts(escapes, wins, players, rules, start)):
                    yield message("checker_claims.greys_miscounted", start=start, escapes=escapes)
                yield None
                counts = counts if wins else following


class Inventories:
    """What escapes can leave on the board. Of those that differ only in which seat has what, one is tried."""

    def __init__(self, rules: Rules, seats: Seats) -> None:
        self.rules, self.seats, self.colours = rules, seats, rules.colours(seats)
        self.full = Inventory((rules.troop(len(seats)),) * len(self.colours), 0)
        self._chance = random.Random(len(seats))

    def from_a_set_up(self) -> Iterator[Message | None]:
        tried = set()
        for inventory in self._following(self.full):
            totals = self._totals(inventory)
            for shown in product(*(range(number + 1) for number in inventory.troops)):
                if (case := (self._shape(shown), totals)) not in tried:
                    tried.add(case)
                    yield from self._try(inventory, shown, None)

    def from_any_start(self) -> Iterator[Message | None]:
        for first in self._following(self.full):
            board = self._board(first)
            for inventory in self._following(first):
                shown = tuple(self._chance.randint(0, number) for number in inventory.troops)
                is_hidden = not self._is_won(first) and self._chance.random() < 1 / 3
                start = Position(board.face_down() if is_hidden else board, self.seats, last=Last.OUT)
                yield next(filter(None, self._try(inventory, shown, start)), None)

    def _shape(self, *columns: tuple[int, ...]) -> object:
        """Numbers for each colour, without regard to which seat has which."""
        rows = list(zip(*columns, strict=True))
        return *sorted(rows[: len(self.seats)]), *rows[len(self.seats) :]

    def _totals(self, inventory: Inventory) -> Totals:
        return Totals(sum(inventory.troops), inventory.greys, self._is_won(inventory))

    def _is_won(self, inventory: Inventory) -> bool:
        return 0 in inventory.troops[: len(self.seats)]

    def _following(self, first: Inventory) -> Iterator[Inventory]:
        """Itself, and all that any number of escapes can make of it."""
        waiting, met = [first], set()
        for inventory in waiting:
            yield inventory
            troops, greys = inventory
            for at in [at for at, number in enumerate(troops) if number and not self._is_won(inventory)]:
                left = Inventory((*troops[:at], troops[at] - 1, *troops[at + 1 :]), greys)
                for more in _greys_that_come(self.rules, sum(troops), greys, self._is_won(left)):
                    if (case := (self._shape(first.troops, left.troops), greys + more)) not in met:
                        met.add(case)
                        waiting.append(left._replace(greys=greys + more))

    def _board(self, inventory: Inventory, shown: tuple[int, ...] | None = None) -> Board:
        """The monkeys take the start fields in order, which keeps them within their regions."""
        counts = shown or inventory.troops
        monkeys = [colour for colour, number in zip(self.colours, counts, strict=True) for _ in range(number)]
        monkeys += [Token.FACE_DOWN] * (sum(inventory.troops) - len(monkeys))
        board = _filled(self.rules, self.rules.start_fields, monkeys)
        for_greys = self._chance.sample(board.free_fields(), inventory.greys)
        return board.put_all(dict.fromkeys(for_greys, Token.GREY))

    def _try(
        self, inventory: Inventory, shown: tuple[int, ...], start: Position | None
    ) -> Iterator[Message | None]:
        """With `shown` monkeys of each colour face up: after each kind of last move, and with fields open."""
        rules, board, totals = self.rules, self._board(inventory, shown), self._totals(inventory)
        lasts = [Last.NONE if inventory == self.full and not start else Last.OUT]
        lasts += [Last.PASS] * (rules.has_passing and rules.bans_return and not totals.won)
        unseen = frozenset(f for f in rules.layout.monkey_fields if self._chance.random() < 0.2)
        patterns = [Pattern(board, self.seats, None, last) for last in lasts]
        for pattern in (*patterns, _opened(Pattern(board, self.seats), unseen)):
            is_allowed = (
                totals in allowed_totals(pattern, self.seats, rules, start)
                and not any(map(_is_about_numbers, faults(pattern, self.seats, rules, start)))
                and _completes(Completions.of(pattern, totals, rules, start), board)
            )
            yield None if is_allowed else message("checker_claims.miscounted", pattern=pattern)


def _is_about_numbers(fault: Reason) -> bool:
    """An inventory's greys stand anywhere, so where they may stand is tried by `_greys_in_regions`."""
    return fault.message.key != "faults.region_greys"


def _greys_in_regions(rules: Rules) -> Iterator[Message | None]:
    """No region that the model lets a grey enter may limit its greys."""
    parts = regions(rules)
    for origin in rules.layout.monkey_fields if parts else ():
        board = rules.layout.bare_board().put(origin, Token.RED)
        for field in moving.grey_fields(Position(board, (Token.YELLOW,)), origin, rules):
            is_limited = any(field in part.fields and part.is_overfull(0, len(part.fields)) for part in parts)
            after = board.lift(origin).put(field, Token.GREY)
            yield message("checker_claims.miscounted", pattern=after) if is_limited else None


def _opened(pattern: Pattern, fields: frozenset[Field]) -> Pattern:
    kept = {field: token for field, token in pattern.board.items() if field not in fields}
    return replace(pattern, board=Board(pattern.board.outline, kept), open_fields=fields)


def _completes(completions: Completions, board: Board) -> bool:
    """Whether the board is one of them, without listing them."""
    added = set(board) - set(completions.shown)
    extra, greys = added - set(completions.forced), [f for f in added if board[f] is Token.GREY]
    return (
        (len(extra), len(greys)) == (completions.extra, completions.greys)
        and extra <= set(completions.optional)
        and set(board) <= completions.usable_fields
        and completions.board(extra, greys) == board.face_down()
    )


def _last_moves(rules: Rules) -> Iterator[Message | None]:
    """Every jump and every way out that the layout has, with each of its fields open, none, or all."""
    layout, seats = rules.layout, usual_seats(rules.player_counts[0])
    parts = [region.fields for region in regions(rules)]
    for origin, direction in product(layout.monkey_fields, DIRECTIONS):
        ray = tuple(fields_ahead(origin, direction))
        for length in range(1, len(ray) + 1):
            landing = ray[length] if length < len(ray) else None
            if landing in layout.stones:
                continue
            taken = [field for field in ray[: length + 1] if field not in layout.stones]
            board = layout.bare_board().put_all(dict.fromkeys(taken, Token.FACE_DOWN))
            last = Jump(origin, landing) if landing else Last.OUT
            is_joined = not landing or all((origin in part) == (landing in part) for part in parts)
            # After an escape the grey may stand on the field just left.
            for real in (board, *([] if landing else [board.put(origin, Token.GREY)])):
                totals, involved = Totals(len(taken), real.count(Token.GREY), False), [origin, *taken]
                for unseen in map(frozenset, ([], *([field] for field in involved), involved)):
                    pattern = _opened(Pattern(real, seats, None, last), unseen)
                    completions = Completions.of(pattern, totals, rules)
                    fits = not any(last_move_faults(pattern, rules)) and _completes(completions, real)
                    is_allowed = fits and is_joined and (landing or completions.allows_last_escape())
                    yield None if is_allowed else message("checker_claims.miscounted", pattern=pattern)
