"""Ties the certificate checker, and the search behind `possible`, to the model."""

import random
from collections.abc import Iterator
from itertools import combinations

from malpy import specification
from malpy.checker.completions import Completions
from malpy.checker.predecessors import Arrival, permits, predecessors, ways_in
from malpy.claims import Context, Outcome, exhausted, guarantee, refuted, tested
from malpy.deduction.counting import Totals, allowed_totals, faults
from malpy.deduction.hidden_colours import colourings
from malpy.model import moving
from malpy.model.board import COLOURS, Board, Token, bare_board
from malpy.model.field import Field, fields
from malpy.model.jumping import offered_jumps
from malpy.model.move import Escape, Jump, Move
from malpy.model.position import Last, Pattern, Position, usual_seats
from malpy.model.rules import Rules, named_rules
from malpy.reach.backwards import backwards
from malpy.records.game import Game
from malpy.search.bitboard import geometry
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import message

_LONGEST_LINE_ENUMERATED = 9
_SETTINGS_THAT_SHAPE_A_MOVE = ("grey_fields", "grey_after_win", "undo_ban", "stuck")
_MOVES_A_GAME = 24


@guarantee(
    "The checker takes back exactly the model's jumps, and calls a set of fields closed only if none enters.",
    pl="Weryfikator certyfikatów cofa dokładnie te skoki, które ma model, a zbiór pól uznaje za zamknięty "
    "tylko wtedy, gdy żaden skok do niego nie prowadzi.",
    rules=["jump", "stone"],
    method="enumeration",
    cost=1,
)
def the_checkers_jumps_equal_the_models(context: Context) -> Outcome:
    rules, cases = context.rules, 0
    lines = [geometry(rules.radius).unpack(mask) for mask, _ in geometry(rules.radius).lines]
    for line in lines:
        arriving: dict[frozenset[Field], set[Jump]] = {}
        for board in _fillings(line, rules.radius):
            context.check_time()
            arriving.setdefault(frozenset(board), set())
            for jump in offered_jumps(Position(board, usual_seats(2))):
                if isinstance(jump, Jump) and jump.landing in line:
                    arriving.setdefault(frozenset(board) - {jump.origin} | {jump.landing}, set()).add(jump)
        for board in _fillings(line, rules.radius):
            cases += 1
            inside = frozenset(board)
            taken_back = {a.move for a in predecessors(board, context.players[0], rules)}
            entering = (jump for taken in arriving if taken <= inside for jump in arriving[taken])
            is_entered = any(jump.origin not in inside for jump in entering)
            if arriving[inside] != {m for m in taken_back if isinstance(m, Jump) and m.origin in line} or (
                is_entered and not any(jump.origin in line for jump in ways_in(inside, rules.radius))
            ):
                return refuted(detail=message("checker_claims.jumps_differ", board=board))
    scope = context.scope(cases=cases)
    if max(map(len, lines)) > _LONGEST_LINE_ENUMERATED:
        return tested(scope, detail=message("checker_claims.long_lines"))
    return exhausted(scope, by_hand=message("checker_claims.one_line"))


def _fillings(line: list[Field], radius: int) -> Iterator[Board]:
    """Every way to fill the line; on a long one, only the nearly empty and the nearly full ones."""
    bare = bare_board(radius)
    free = [field for field in line if field not in bare]
    if len(line) <= _LONGEST_LINE_ENUMERATED:
        chosen = [set(taken) for size in range(len(free) + 1) for taken in combinations(free, size)]
    else:
        chosen = [set(taken) for size in range(3) for taken in combinations(free, size)]
        chosen += [set(taken) for size in (len(free) - 1, len(free)) for taken in combinations(free, size)]
    for taken in chosen:
        yield Board(radius, {**bare, **dict.fromkeys(taken, Token.FACE_DOWN)})


@guarantee(
    "Under each setting, the checker and the search take back every legal move, and no other.",
    pl="Przy każdym ustawieniu weryfikator certyfikatów i przeszukiwanie cofają każdy dozwolony ruch "
    "i żadnego innego.",
    rules=["jump", "escape", "grey-enters", "grey-stays", "no-undo", "turn", "box"],
    method="sampling",
    cost=3,
)
def moves_are_taken_back_as_the_model_makes_them(context: Context) -> Outcome:
    samples = 0
    for game in _sample_games(context):
        positions = game.positions()
        for made, (before, move, now) in enumerate(
            zip(positions, game.moves, positions[1:], strict=False), 1
        ):
            samples += 1
            if fault := _fault_in_taking_back(before, move, now, game.rules, thorough=made % 6 == 0):
                detail = message(f"checker_claims.{fault}", position=now, rules=game.rules)
                return refuted(Game(game.rules, game.start, game.moves[:made]), detail=detail)
    return tested(context.scope(samples=samples))


def _fault_in_taking_back(
    before: Position, move: Move, now: Position, rules: Rules, *, thorough: bool
) -> str | None:
    board, won = now.board.face_down(), moving.winner(now.board, now.seats) is not None
    arrivals = predecessors(board, now.players, rules, won=won)
    if Arrival(before.board.face_down(), move) not in arrivals:
        return "missed"
    if not permits(before.board.face_down(), before.last, move, rules):
        return "missed"
    back = backwards(rules, now.players)
    searched = [node.move for node in back.earlier(back.node(board, won=won)) if node.move]
    if {back.move(each) for each in searched} != {arrival.move for arrival in arrivals}:
        return "search_differs"
    for jump in offered_jumps(now) if thorough else ():
        if back.meets(back.packed(move), back.demand(back.packed(jump))) != permits(
            board, now.last, jump, rules
        ):
            return "search_differs"
    if thorough or won:
        for arrival in arrivals[:: 1 + len(arrivals) // 12]:
            if isinstance(arrival.move, Jump | Escape) and not _leads_to(arrival, now, won, rules):
                return "invented"
    return None


def _leads_to(arrival: Arrival, now: Position, won: bool, rules: Rules) -> bool:
    """Whether the model, under some colouring, makes this move and gets this board."""
    origin = getattr(arrival.move, "origin", None)
    for coloured in colourings(Position(arrival.before, now.seats), rules, origin=origin):
        try:
            reached = moving.play(coloured, arrival.move, rules).board
        except IllegalMoveError:
            continue
        if (reached.face_down(), moving.winner(reached, now.seats) is not None) == (
            now.board.face_down(),
            won,
        ):
            return True
    return False


@guarantee(
    "Counting never rules out a position that a game reaches, whatever is hidden or left open.",
    pl="Liczenie nigdy nie wyklucza pozycji, do której prowadzi jakaś rozgrywka, bez względu na to, "
    "co zakryto lub pozostawiono otwarte.",
    rules=["troops", "box", "grey-enters", "round-win", "placement", "face-down"],
    method="sampling",
    cost=2,
)
def counting_rules_out_no_real_position(context: Context) -> Outcome:
    chance, samples = random.Random(0), 0
    for game in _sample_games(context):
        for made, position in enumerate(game.positions()):
            samples += 1
            pattern = _partly_hidden(position, chance)
            if not _counting_admits(pattern, position, game.rules):
                detail = message("checker_claims.miscounted", pattern=pattern, rules=game.rules)
                return refuted(Game(game.rules, game.start, game.moves[:made]), detail=detail)
    return tested(context.scope(samples=samples))


def _partly_hidden(position: Position, chance: random.Random) -> Pattern:
    radius, share = position.board.radius, chance.random()
    unseen = frozenset(chance.sample([f for f in fields(radius) if f.distance], chance.choice([0, 0, 2, 4])))
    tokens = {
        field: Token.FACE_DOWN if token in COLOURS and chance.random() < share else token
        for field, token in position.board.items()
        if field not in unseen
    }
    turn, last = chance.choice([None, position.turn]), chance.choice([None, position.last])
    return Pattern(Board(radius, tokens), position.seats, turn, last, unseen)


def _counting_admits(pattern: Pattern, position: Position, rules: Rules) -> bool:
    board = position.board
    totals = Totals(len(board.monkeys()), board.count(Token.GREY), bool(moving.winner(board, position.seats)))
    if faults(pattern, position.seats, rules) or totals not in allowed_totals(pattern, position.seats, rules):
        return False
    completions = Completions.of(pattern, totals, rules)
    if position.last is Last.OUT and not completions.allows_last_escape():
        return False
    return board.face_down() in completions and set(board) <= completions.usable_fields


def _variants(rules: Rules) -> Iterator[Rules]:
    """These rules with each value of each setting; and small games, which have passes and full boards."""
    settings = specification.settings()
    changes: list[dict[str, object]] = [{}, {"greys": 0}, {"greys": 2}]
    changes += [
        {name: value} for name in _SETTINGS_THAT_SHAPE_A_MOVE for value in settings[name].named_values
    ]
    yield from dict.fromkeys(rules.changed(**change) for change in changes)
    yield from (named_rules("tiny").changed(stuck="pass", undo_ban=ban) for ban in ("exact", "same-monkey"))
    yield named_rules("tiny").changed(start="inner", monkeys=3, grey_fields="not-vacated")


def _sample_games(context: Context) -> Iterator[Game]:
    chance = random.Random(0)
    for rules in _variants(context.rules):
        for players in rules.player_counts * (6 if rules.stuck == "pass" and rules.radius == 2 else 1):
            context.check_time()
            seats = usual_seats(players)
            colours = rules.colours(seats) * rules.troop(players)
            placed = dict(zip(chance.sample(rules.start_fields, len(colours)), colours, strict=True))
            start = position = Position(Board(rules.radius, {**bare_board(rules.radius), **placed}), seats)
            moves: list[Move] = []
            while len(moves) < _MOVES_A_GAME and (legal := moving.legal_moves(position, rules)):
                jumps = [move for move in legal if not isinstance(move, Escape)]
                moves.append(chance.choice(jumps if jumps and chance.random() < 0.3 else legal))
                position = moving.after(position, moves[-1])
            # A repetition limit only ends games early, so the checker ignores it.
            yield Game(rules.changed(repetition=0), start, tuple(moves))
