"""Ties the certificate checker, and the search behind `possible`, to the model."""

import random
from collections.abc import Iterator

from malpy import specification
from malpy.checker.completions import Completions
from malpy.checker.mover import GridMover
from malpy.claims import Context, Outcome, guarantee, refuted, tested
from malpy.deduction.counting import Totals, allowed_totals, faults
from malpy.model import moving
from malpy.model.board import COLOURS, Board, Token
from malpy.model.move import Escape, Jump, Move
from malpy.model.position import Last, Pattern, Position, usual_seats
from malpy.model.rules import Rules, named_rules
from malpy.records.game import Game
from malpy.support.messages import message

_SETTINGS_THAT_SHAPE_A_MOVE = ("grey_fields", "grey_after_win", "undo_ban", "stuck")
_MOVES_A_GAME = 24


@guarantee(
    "The checker takes back the model's jumps.",
    pl="Weryfikator certyfikatów cofa skoki, które ma model.",
    rules=["jump", "stone"],
    method="sampling",
    cost=1,
)
def the_checkers_jumps_equal_the_models(context: Context) -> Outcome:
    return _taken_back(context, jumps=True)


@guarantee(
    "Under each setting, the checker takes back every legal escape and pass.",
    pl="Przy każdym ustawieniu weryfikator certyfikatów cofa każdą dozwoloną ucieczkę i każdy pas.",
    rules=["jump", "escape", "grey-enters", "grey-stays", "no-undo", "turn", "box"],
    method="sampling",
    cost=1,
)
def moves_are_taken_back_as_the_model_makes_them(context: Context) -> Outcome:
    return _taken_back(context, jumps=False)


def _taken_back(context: Context, *, jumps: bool) -> Outcome:
    samples = 0
    for game in _sample_games(context):
        mover, positions = GridMover(game.rules, game.start.seats), game.positions()
        for made, (move, now) in enumerate(zip(game.moves, positions[1:], strict=True), 1):
            if isinstance(move, Jump) == jumps:
                samples += 1
                won = moving.winner(now.board, now.seats) is not None
                arrivals = mover.arrivals(mover.palette.number(now.board), won)
                found = {(before, mover.move(*parts)) for before, *parts in arrivals}
                if (mover.palette.number(positions[made - 1].board), move) not in found:
                    detail = message("checker_claims.missed", position=now, rules=game.rules)
                    return refuted(Game(game.rules, game.start, game.moves[:made]), detail=detail)
    return tested(context.scope(samples=samples))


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
    outline, share = position.board.outline, chance.random()
    unseen = frozenset(
        chance.sample(position.board.monkeys(), min(len(position.board.monkeys()), chance.choice([0, 2])))
    )
    tokens = {
        field: Token.FACE_DOWN if token in COLOURS and chance.random() < share else token
        for field, token in position.board.items()
        if field not in unseen
    }
    turn, last = chance.choice([None, position.turn]), chance.choice([None, position.last])
    return Pattern(Board(outline, tokens), position.seats, turn, last, unseen)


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
        for players in rules.player_counts * (6 if rules.has_passing and rules.radius == 2 else 1):
            context.check_time()
            seats = usual_seats(players)
            colours = rules.colours(seats) * rules.troop(players)
            placed = dict(zip(chance.sample(rules.start_fields, len(colours)), colours, strict=True))
            start = position = Position(rules.layout.bare_board().put_all(placed), seats)
            moves: list[Move] = []
            while len(moves) < _MOVES_A_GAME and (legal := moving.legal_moves(position, rules)):
                jumps = [move for move in legal if not isinstance(move, Escape)]
                moves.append(chance.choice(jumps if jumps and chance.random() < 0.3 else legal))
                position = moving.after(position, moves[-1])
            # A repetition limit only ends games early, so the checker ignores it.
            yield Game(rules.changed(repetition=0), start, tuple(moves))
