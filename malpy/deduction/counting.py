"""What counting alone says about a pattern: which totals it allows, and which rules it plainly breaks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from malpy.model.board import COLOURS, Token
from malpy.model.field import centre, fields, fields_between
from malpy.model.move import Jump
from malpy.model.placement import check_leaders
from malpy.model.position import Last, Pattern, Position, Seats, usual_seats
from malpy.model.rules import Rules
from malpy.support.errors import IllegalMoveError, Reason
from malpy.support.messages import message


@dataclass(frozen=True, order=True)
class Totals:
    """How many monkeys and greys stand on the board, and whether somebody has won."""

    monkeys: int
    greys: int
    won: bool


def greys_after(escapes: int, won: bool, players: int, rules: Rules) -> int:
    """How many greys that many escapes bring."""
    calls = escapes - (won and not rules.grey_after_win)
    # An escape always frees a start field or finds one free, so only a full board can turn a grey away.
    starts_full = rules.monkeys_placed(players) == len(fields(rules.radius)) - 1
    if starts_full and rules.grey_fields == "not-vacated":
        calls -= 1
    return max(0, min(calls, rules.greys))


def colour_bounds(
    pattern: Pattern, seats: Seats, winner: Token | None, rules: Rules
) -> Mapping[Token, tuple[int, int]]:
    """The fewest and the most monkeys of each colour that can be on the board."""
    troop = rules.troop(len(seats))
    return {
        colour: (
            max(pattern.board.count(colour), colour in seats and colour is not winner),
            0 if colour is winner else troop,
        )
        for colour in rules.colours(seats)
    }


def monkey_range(bounds: Mapping[Token, tuple[int, int]]) -> range:
    if any(fewest > most for fewest, most in bounds.values()):
        return range(0)
    return range(sum(fewest for fewest, _ in bounds.values()), sum(most for _, most in bounds.values()) + 1)


def allowed_totals(pattern: Pattern, seats: Seats, rules: Rules) -> list[Totals]:
    """Every total that fits the pattern's tokens and its `last`."""
    shown_monkeys, shown_greys = len(pattern.board.monkeys()), pattern.board.count(Token.GREY)
    placed = rules.monkeys_placed(len(seats))
    found = set()
    for winner in (None, *seats) if pattern.last in (None, Last.OUT) else (None,):
        for monkeys in monkey_range(colour_bounds(pattern, seats, winner, rules)):
            greys = greys_after(placed - monkeys, winner is not None, len(seats), rules)
            unseen = (monkeys - shown_monkeys, greys - shown_greys)
            fits = min(unseen) >= 0 and sum(unseen) <= len(pattern.open_fields)
            if fits and pattern.last is not (Last.OUT if monkeys == placed else Last.NONE):
                found.add(Totals(monkeys, greys, winner is not None))
    return sorted(found, reverse=True)


def piece_faults(pattern: Pattern, seats: Seats, rules: Rules) -> Iterator[Reason]:
    """Tokens that this game does not have, or not there."""
    board, players = pattern.board, len(seats)
    if board.fields_of(Token.STONE) != [centre(rules.radius)]:
        yield Reason("stone", message("faults.stone", field=centre(rules.radius)))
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


def _escape_faults(pattern: Pattern, seats: Seats, rules: Rules) -> Iterator[Reason]:
    """Greys, winners and `last` that do not fit the number of escapes."""
    board, players = pattern.board, len(seats)
    monkeys, greys = len(board.monkeys()), board.count(Token.GREY)
    escapes = max(0, rules.monkeys_placed(players) - monkeys)
    unseen = tuple(colour.label for colour in seats if not board.count(colour))
    winners = len(unseen) - board.count(Token.FACE_DOWN) - len(pattern.open_fields)
    if greys > rules.greys:
        yield Reason("box", message("faults.too_many_greys", found=greys, most=rules.greys))
    if winners > 1:
        yield Reason("round-win", message("faults.several_winners", winners=winners, players=players))
    if pattern.open_fields:
        return
    endings = [True] if winners > 0 else [False]
    if winners <= 0 and any(monkeys in monkey_range(colour_bounds(pattern, seats, c, rules)) for c in seats):
        endings.append(True)
    due = {greys_after(escapes, won, players, rules): won for won in reversed(endings)}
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


def _word_faults(pattern: Pattern, rules: Rules) -> Iterator[Reason]:
    """A `last` that the board, the turn or the rules contradict."""
    last = pattern.last
    if last is Last.NONE:
        if pattern.turn not in (None, 1):
            yield Reason("turn", message("faults.first_turn", turn=pattern.turn))
        if strays := tuple(field for field in pattern.board.monkeys() if field not in rules.start_fields):
            yield Reason("placement", message("faults.off_start", fields=strays))
    elif last is Last.PASS and (rules.stuck != "pass" or rules.undo_ban == "off"):
        yield Reason("turn", message("faults.no_passing"))
    elif isinstance(last, Jump):
        row = fields_between(last.origin, last.landing)
        if not row:
            yield Reason("jump", message("faults.last_is_no_jump", last=last))
        if last.origin in pattern.board:
            yield Reason("jump", message("faults.last_origin_taken", last=last, field=last.origin))
        if pattern.sign(last.landing) in (".", Token.STONE):
            yield Reason("jump", message("faults.last_landing_empty", last=last, field=last.landing))
        if gaps := tuple(field for field in row or () if pattern.sign(field) == "."):
            yield Reason("jump", message("faults.last_row_broken", last=last, fields=gaps))


def faults(pattern: Pattern, seats: Seats, rules: Rules) -> list[Reason]:
    """Every rule that the pattern plainly breaks with these seats. None does not mean possible."""
    found = [
        *piece_faults(pattern, seats, rules),
        *_escape_faults(pattern, seats, rules),
        *_word_faults(pattern, rules),
    ]
    if not found and not allowed_totals(pattern, seats, rules):
        found.append(Reason("grey-enters", message("faults.no_completion", players=len(seats))))
    return found


def candidate_seats(pattern: Pattern, rules: Rules) -> list[Seats]:
    """The seatings that the pattern's words leave open, fewest players first."""
    if pattern.seats:
        rules.require_players(len(pattern.seats))
        return [pattern.seats]
    turn = pattern.turn or 1
    if turn > max(rules.player_counts):
        rules.require_players(turn)
    return [usual_seats(players) for players in rules.player_counts if players >= turn]


def assume(pattern: Pattern, rules: Rules) -> Position:
    """Fill in missing words: the fewest players that fit, seat 1 to move, and no ban."""

    def misfit(seats: Seats) -> tuple[int, bool]:
        return len(list(piece_faults(pattern, seats, rules))), bool(faults(pattern, seats, rules))

    seats = min(candidate_seats(pattern, rules), key=misfit)
    return Position(pattern.board, seats, pattern.turn or 1, pattern.last or Last.NONE)
