"""What counting alone says about a pattern: which totals it allows, and which rules it plainly breaks.

Play is counted from a set-up, or from `start` where a function is given one. All of it holds under any rules:
where they lack what an argument needs, that argument is left out, and more is allowed.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from malpy.board.field import fields_between
from malpy.board.tokens import COLOURS, Token
from malpy.deduction.regions import regions
from malpy.model.move import Jump
from malpy.model.placement import check_leaders
from malpy.model.position import Last, Pattern, Position, Seats, usual_seats
from malpy.model.referee import BAN
from malpy.model.rules import Rules
from malpy.model.traits import Trait, is_as_printed
from malpy.support.errors import IllegalMoveError, Reason
from malpy.support.messages import Message, message

# The fewest and the most monkeys of each colour.
Bounds = Mapping[Token, tuple[int, int]]


@dataclass(frozen=True, order=True)
class Totals:
    """How many monkeys and greys stand on the board, and whether some player has no monkey left.

    Under the printed rules that is what wins. A rule of the user's own may end a round sooner.
    """

    monkeys: int
    greys: int
    won: bool

    @property
    def tokens(self) -> int:
        return self.monkeys + self.greys


@lru_cache(maxsize=64)
def escapes_can_be_counted(rules: Rules) -> bool:
    """Whether the greys stay and a player's last escape ends the round, as every count of escapes needs."""
    return rules.has(Trait.GREYS_STAY) and any(is_as_printed(clause, rules) for clause in rules.wins)


def first_totals(players: int, rules: Rules, start: Position | None = None) -> Totals:
    """What stands on the board before the first move."""
    if start is None:
        return Totals(rules.monkeys_placed(players), 0, False)
    greys = start.board.count(Token.GREY)
    return Totals(len(start.board) - start.board.count(Token.STONE) - greys, greys, False)


def grey_counts(escapes: int, won: bool, players: int, rules: Rules, start: Position | None = None) -> range:
    """How many greys can stand on the board after that many escapes.

    That is one number, unless a grey may have been turned away because none of its fields was free.
    """
    first = first_totals(players, rules, start)
    if not escapes_can_be_counted(rules):  # greys may leave, but still each one more takes an escape
        return range(min(first.greys + max(0, escapes), max(first.greys, rules.greys)) + 1)
    calls = escapes - (won and not rules.grey_after_win)
    if not rules.has(Trait.PRINTED_GREYS):  # a rule may turn any grey away
        return range(first.greys, max(first.greys, min(first.greys + calls, rules.greys)) + 1)
    # Where the field just left takes no grey, it is as good as taken.
    in_the_way = first.monkeys + (not rules.grey_may_take_vacated)
    room, targets = len(rules.layout.monkey_fields), len(rules.grey_targets)
    return _greys_after_calls(calls, in_the_way, first.greys, rules.greys, targets, room)


def was_a_grey_turned_away(first: Totals, monkeys: int, greys: int, rules: Rules) -> bool:
    """With nobody having won: whether the count shows that every grey field was taken at some escape."""
    is_printed = rules.has(Trait.PRINTED_GREYS) and escapes_can_be_counted(rules)
    return is_printed and greys < min(first.greys + first.monkeys - monkeys, rules.greys)


@lru_cache(maxsize=4096)
def _greys_after_calls(calls: int, in_the_way: int, greys: int, box: int, targets: int, room: int) -> range:
    fewest = most = greys
    for _ in range(calls):
        in_the_way -= 1
        # A grey must come if the tokens are too few to cover its fields, and may unless they cover all.
        fewest += fewest < box and in_the_way + fewest < targets
        most += most < box and targets > 0 and in_the_way + most < room
    return range(fewest, most + 1)


def colour_bounds(
    pattern: Pattern, seats: Seats, winner: Token | None, rules: Rules, start: Position | None = None
) -> Bounds:
    """For the monkeys that can be on the board."""
    troop, bounds = rules.troop(len(seats)), {}
    needs_one = escapes_can_be_counted(rules)  # else play may go on without a player's troop
    for colour in rules.colours(seats):
        most = min(troop, start.board.count(colour) + start.board.count(Token.FACE_DOWN)) if start else troop
        fewest = max(pattern.board.count(colour), needs_one and colour in seats and colour is not winner)
        bounds[colour] = (fewest, 0 if colour is winner else most)
    return bounds


def monkey_range(bounds: Bounds) -> range:
    if any(fewest > most for fewest, most in bounds.values()):
        return range(0)
    return range(sum(fewest for fewest, _ in bounds.values()), sum(most for _, most in bounds.values()) + 1)


def share_out(total: int, bounds: Bounds) -> list[Token] | None:
    """`total` colours, each between its fewest and its most; None if that cannot be done."""
    needed = [colour for colour, (fewest, _) in bounds.items() for _ in range(fewest)]
    spare = [colour for colour, (fewest, most) in bounds.items() for _ in range(most - fewest)]
    return (needed + spare)[:total] if total in monkey_range(bounds) else None


def lacks_a_troop(position: Position) -> bool:
    """Whether some player is known to have no monkey on the board."""
    return not position.board.count(Token.FACE_DOWN) and not all(map(position.board.count, position.seats))


@lru_cache(maxsize=16)
def start_endings(start: Position, rules: Rules) -> frozenset[bool]:
    """Whether a player has no monkey at the start: both answers, if hidden colours decide."""
    monkeys, seats = first_totals(start.players, rules, start).monkeys, start.seats
    endings = {
        winner is not None
        for winner in (None, *seats)
        if monkeys in monkey_range(colour_bounds(start.pattern(), seats, winner, rules))
    }
    return frozenset(endings or {True})


def allowed_totals(
    pattern: Pattern, seats: Seats, rules: Rules, start: Position | None = None
) -> list[Totals]:
    """Every total that fits the pattern's tokens and its `last`, fewest escapes first."""
    shown_monkeys, shown_greys = len(pattern.board.monkeys()), pattern.board.count(Token.GREY)
    first, first_last = first_totals(len(seats), rules, start), start.last if start else Last.NONE
    endings = start_endings(start, rules) if start else frozenset({False})
    usable, parts, found = {*pattern.board.monkeys(), *pattern.open_fields}, regions(rules, start), set()
    room = sum(min(part.most_monkeys, len(part.fields & usable)) for part in parts) if parts else len(usable)
    if True in endings and pattern.last in (None, first_last):
        found.add(Totals(first.monkeys, first.greys, True))
    is_counted = escapes_can_be_counted(rules)
    winners = (None, *seats) if pattern.last in (None, Last.OUT) or not is_counted else (None,)
    cases: set[tuple[int, bool]] = set()
    for winner in winners if False in endings else ():
        needed = max(1, start.board.count(winner) if start else 0) if winner and is_counted else 0
        allowed = monkey_range(colour_bounds(pattern, seats, winner, rules, start))
        cases.update((monkeys, bool(winner)) for monkeys in allowed if first.monkeys - monkeys >= needed)
    for monkeys, won in cases:
        escapes = first.monkeys - monkeys
        last_fits = _last_fits(pattern.last, escapes, first_last) or not is_counted
        if shown_monkeys <= monkeys <= room and last_fits:
            counts = grey_counts(escapes, won, len(seats), rules, start)
            found.update(Totals(monkeys, greys, won) for greys in counts)

    def fits(totals: Totals) -> bool:
        unseen = (totals.monkeys - shown_monkeys, totals.greys - shown_greys)
        return min(unseen) >= 0 and sum(unseen) <= len(pattern.open_fields)

    return sorted(filter(fits, found), reverse=True)


def _last_fits(last: Jump | Last | None, escapes: int, first_last: Jump | Last) -> bool:
    if last is Last.NONE:
        return escapes == 0 and first_last is Last.NONE
    return last is not Last.OUT or escapes > 0 or first_last is Last.OUT


def _stone_fault(rules: Rules) -> Message:
    stones = rules.layout.stones
    if rules.is_assumed:
        return message("faults.stone", field=stones[0])
    key = {0: "faults.no_stone", 1: "faults.drawn_stone"}.get(len(stones), "faults.drawn_stones")
    return message(key, fields=stones)


def piece_faults(pattern: Pattern, seats: Seats, rules: Rules) -> Iterator[Reason]:
    """Tokens that this game does not have, or not there."""
    board, players = pattern.board, len(seats)
    if tuple(board.fields_of(Token.STONE)) != rules.layout.stones:
        yield Reason("stone", _stone_fault(rules))
    try:
        check_leaders(seats)
    except IllegalMoveError as error:
        yield error.reason
        seats = usual_seats(players)  # so that the right colours are not blamed too
    if (found := len(board.monkeys())) > (placed := rules.monkeys_placed(players)):
        yield Reason("troops", message("faults.too_many_monkeys", found=found, most=placed, players=players))
    for colour in COLOURS:
        found, troop = board.count(colour), rules.troop(players)
        if found and colour not in rules.colours(seats):
            yield Reason("troops", message("faults.colour_not_in_play", colour=colour.label, players=players))
        elif found > troop:
            said = message(
                "faults.troop_too_large", colour=colour.label, found=found, most=troop, players=players
            )
            yield Reason("troops", said)


def _region_faults(pattern: Pattern, rules: Rules, start: Position | None = None) -> Iterator[Reason]:
    for fields, most, most_greys, _ in regions(rules, start):
        named = tuple(sorted(fields))
        if (found := len(fields.intersection(pattern.board.monkeys()))) > most:
            key = "faults.region_since" if start else "faults.region"
            yield Reason("jump", message(key, fields=named, found=found, most=most))
        if (found := len(fields.intersection(pattern.board.fields_of(Token.GREY)))) > most_greys:
            said = message("faults.region_greys", fields=named, found=found, most=most_greys)
            yield Reason("grey-enters", said)


def _escape_faults(pattern: Pattern, seats: Seats, rules: Rules) -> Iterator[Reason]:
    """Greys, winners and `last` that do not fit the number of escapes."""
    board, players = pattern.board, len(seats)
    monkeys, greys = len(board.monkeys()), board.count(Token.GREY)
    escapes = max(0, rules.monkeys_placed(players) - monkeys)
    unseen = tuple(colour.label for colour in seats if not board.count(colour))
    winners = len(unseen) - board.count(Token.FACE_DOWN) - len(pattern.open_fields)
    if greys > rules.greys:
        yield Reason("box", message("faults.too_many_greys", found=greys, most=rules.greys))
    if not escapes_can_be_counted(rules):
        return
    if winners > 1:
        yield Reason("round-win", message("faults.several_winners", winners=winners, players=players))
    if pattern.open_fields:
        return
    endings = [True] if winners > 0 else [False]
    if winners <= 0 and any(monkeys in monkey_range(colour_bounds(pattern, seats, c, rules)) for c in seats):
        endings.append(True)
    due = {count: won for won in reversed(endings) for count in grey_counts(escapes, won, players, rules)}
    if greys not in due:
        key = "faults.greys_mismatch_won" if endings == [True] else "faults.greys_mismatch"
        facts = {"found": greys, "escapes": escapes, "due": tuple(sorted(due)), "players": players}
        yield Reason("grey-enters", message(key, **facts))
    if due.get(greys, endings[0]) and pattern.last not in (None, Last.OUT):
        yield Reason("round-win", message("faults.moved_after_win", last=pattern.last))
    if pattern.last is Last.OUT and escapes == 0:
        yield Reason("escape", message("faults.nobody_escaped"))
    if pattern.last is Last.NONE and escapes > 0:
        yield Reason("placement", message("faults.escaped_before_moving", escapes=escapes))


def _set_up_faults(pattern: Pattern, seats: Seats, rules: Rules) -> Iterator[Reason]:
    """What `last=none` contradicts."""
    if pattern.last is Last.NONE:
        if (turn := pattern.turn_under(seats)) not in (None, 1):
            yield Reason("turn", message("faults.first_turn", turn=turn))
        if strays := tuple(field for field in pattern.board.monkeys() if field not in rules.start_fields):
            yield Reason("placement", message("faults.off_start", fields=strays))


def last_move_faults(pattern: Pattern, rules: Rules) -> Iterator[Reason]:
    """A last jump or pass that the board or the rules contradict."""
    last = pattern.last
    if last is Last.PASS and not (rules.has_passing and any(clause.rule == BAN for clause in rules.forbid)):
        yield Reason("turn", message("faults.no_passing"))
    elif isinstance(last, Jump):
        row = fields_between(last.origin, last.landing)
        if row is None or not (row or rules.steps):
            yield Reason("jump", message("faults.last_is_no_jump", last=last))
        if last.origin in pattern.board:
            yield Reason("jump", message("faults.last_origin_taken", last=last, field=last.origin))
        if pattern.sign(last.landing) in (".", Token.STONE):
            yield Reason("jump", message("faults.last_landing_empty", last=last, field=last.landing))
        if gaps := tuple(field for field in row or () if pattern.sign(field) == "."):
            yield Reason("jump", message("faults.last_row_broken", last=last, fields=gaps))


def faults(pattern: Pattern, seats: Seats, rules: Rules, start: Position | None = None) -> list[Reason]:
    """Every rule that the pattern plainly breaks with these seats. None does not mean possible."""
    if start is not None:
        return _faults_after(start, pattern, rules)
    found = [
        *piece_faults(pattern, seats, rules),
        *_escape_faults(pattern, seats, rules),
        *_region_faults(pattern, rules),
        *_set_up_faults(pattern, seats, rules),
        *last_move_faults(pattern, rules),
    ]
    if not found and not allowed_totals(pattern, seats, rules):
        found.append(Reason("grey-enters", message("faults.no_completion", players=len(seats))))
    return found


def _faults_after(start: Position, pattern: Pattern, rules: Rules) -> list[Reason]:
    if not pattern.allows_draw(start.seats):
        said = message("faults.other_seats", players=start.players, seats="".join(start.seats))
        return [Reason("leaders", said)]
    found = [*piece_faults(pattern, start.seats, rules), *_region_faults(pattern, rules, start)]
    if pattern.last != start.last:  # nobody asks whether the start's own last move could be made
        found += last_move_faults(pattern, rules)
    if not found and not allowed_totals(pattern, start.seats, rules, start):
        found.append(_why_no_total(start, pattern, rules))
    return found


def _why_no_total(start: Position, pattern: Pattern, rules: Rules) -> Reason:
    board, first = pattern.board, first_totals(start.players, rules, start)
    monkeys, greys = len(board.monkeys()), board.count(Token.GREY)
    if start_endings(start, rules) == {True} and escapes_can_be_counted(rules):
        return Reason("round-win", message("faults.won_at_start"))
    if pattern.last is Last.NONE:
        return Reason("turn", message("faults.not_the_start"))
    if monkeys > first.monkeys:
        return Reason("escape", message("faults.monkeys_return", found=monkeys, most=first.monkeys))
    for colour, (_, most) in colour_bounds(pattern, start.seats, None, rules, start).items():
        if (found := board.count(colour)) > most:
            said = message("faults.colour_returns", colour=colour.label, found=found, most=most)
            return Reason("escape", said)
    if greys + len(pattern.open_fields) < first.greys:
        return Reason("grey-stays", message("faults.greys_leave", found=greys, fewest=first.greys))
    escapes = first.monkeys - monkeys
    due = grey_counts(escapes, False, start.players, rules, start)
    if not pattern.open_fields and not due[0] - 1 <= greys <= due[-1]:
        return Reason("grey-enters", message("faults.greys_since", escapes=escapes, found=greys))
    return Reason("grey-enters", message("faults.no_total_since"))
