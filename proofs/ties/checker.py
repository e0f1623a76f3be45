"""Ties the certificate checker's mover to the model. One missed move would validate a false "impossible"."""

import random
from collections.abc import Iterable, Iterator
from itertools import product

from malpy import specification
from malpy.checker.grid import DIGITS, grid_of
from malpy.checker.mover import GridMover
from malpy.claims import Context, Outcome, guarantee, proved, refuted
from malpy.model import moving
from malpy.model.board import COLOURS
from malpy.model.move import Escape, Move
from malpy.model.position import Position, usual_seats
from malpy.model.rules import Rules, named_rules
from malpy.records.game import Game
from malpy.support.messages import message

_THE_MODELS_STEP = "z3_steps_equal_the_models"
_SETTINGS_THAT_SHAPE_A_MOVE = ("grey_fields", "grey_after_win", "undo_ban", "stuck")
_MOVES_A_GAME = 24


@guarantee(
    "In any position the checker makes the model's jumps and passes and no others, takes each of them back, "
    "judges the ban as the model does, and calls a set of fields closed only if no jump crosses its border.",
    pl="W każdej pozycji weryfikator certyfikatów wykonuje te same skoki i pasy co model i żadnych innych, "
    "każdy z nich cofa, zakaz cofania ocenia tak jak model, a zbiór pól uznaje za zamknięty tylko wtedy, "
    "gdy żaden skok nie przekracza jego granicy.",
    rules=["jump", "stone", "no-undo", "turn"],
    method="solver",
    needs=[_THE_MODELS_STEP],
    cost=2,
)
def the_checkers_jumps_equal_the_models(context: Context) -> Outcome:
    from ._checker_lemmas import jump_lemmas

    grid, bare = grid_of(context.rules.layout), context.rules.layout.bare_board()
    for field, token in product(context.rules.layout.monkey_fields, DIGITS):
        board, number = bare.put(field, token), grid.place[field] * DIGITS[token]
        if (grid.read(str(board)), grid.number(board), grid.board(number)) != (number, number, board):
            return refuted(detail=message("checker_claims.misread", board=board))
    return _first(lemma.failure() for lemma in jump_lemmas(context)) or proved(context.scope())


@guarantee(
    "The checker takes back every legal escape, whether it brought a grey or not, and whether it won or not.",
    pl="Weryfikator certyfikatów cofa każdą dozwoloną ucieczkę: z siwą i bez niej, zwycięską i zwykłą.",
    rules=["escape", "grey-enters", "grey-stays", "round-win", "box"],
    method="solver",
    needs=[_THE_MODELS_STEP, "counting_rules_out_no_real_position"],
    cost=5,
)
def moves_are_taken_back_as_the_model_makes_them(context: Context) -> Outcome:
    from ._checker_lemmas import backward_lemmas

    failure = _first(map(_fault_in, _games_under_other_settings(context)))
    failure = failure or _first(lemma.failure() for lemma in backward_lemmas(context))
    detail, by_hand = message("checker_claims.other_settings"), message("checker_claims.colours_alike")
    return failure or proved(context.scope(), detail=detail, by_hand=by_hand)


@guarantee(
    "Going forwards, the checker makes every legal escape, and no other.",
    pl="Idąc naprzód, weryfikator certyfikatów wykonuje każdą dozwoloną ucieczkę i żadnej innej.",
    rules=["escape", "grey-enters", "grey-stays", "round-win", "box", "no-undo"],
    method="solver",
    needs=[_THE_MODELS_STEP],
    cost=3,
)
def the_checkers_escapes_equal_the_models(context: Context) -> Outcome:
    from ._checker_lemmas import forward_lemmas

    failure = _first(lemma.failure() for lemma in forward_lemmas(context))
    return failure or proved(context.scope(), by_hand=message("checker_claims.colours_alike"))


def _first(failures: Iterable[Outcome | None]) -> Outcome | None:
    return next(filter(None, failures), None)


def _fault_in(game: Game) -> Outcome | None:
    """The same lemmas on one game, with the checker's code and the model's simply run."""
    rules, positions = game.rules, game.positions()
    mover = GridMover(rules, game.start.seats, "".join(COLOURS))
    for made, move in enumerate(game.moves):
        before, after = positions[made : made + 2]
        board, ban = mover.grid.number(before.board), mover.ban_of(before.last)
        links = [
            *mover.jumps(board),
            *mover.escapes(board, False),
            *mover.escapes(board, True),
            (board, 0, 0, 0),
        ]
        offered = {mover.move(*link[1:]) for link in links if mover.permits(board, ban, *link[1:3])}
        won = moving.winner(after.board, after.seats) is not None
        arrivals = mover.arrivals(mover.grid.number(after.board), won)
        if offered != set(moving.legal_moves(before, rules)):
            key, length = "moves_differ", made
        elif not any(link[0] == board and mover.move(*link[1:]) == move for link in arrivals):
            key, length = "missed", made + 1
        else:
            continue
        detail = message(f"checker_claims.{key}", position=positions[length], rules=rules)
        return refuted(Game(rules, game.start, game.moves[:length]), detail=detail)
    return None


def _variants(rules: Rules) -> Iterator[Rules]:
    """These rules with each value of each setting; and small games, which have passes and full boards."""
    settings, tiny = specification.settings(), named_rules("tiny")
    changes: list[dict[str, object]] = [{}, {"greys": 0}, {"greys": 2}]
    changes += [{name: each} for name in _SETTINGS_THAT_SHAPE_A_MOVE for each in settings[name].named_values]
    yield from dict.fromkeys(rules.changed(**change) for change in changes)
    yield from (tiny.changed(stuck="pass", undo_ban=ban) for ban in settings["undo_ban"].named_values)
    yield tiny.changed(start="inner", monkeys=3, grey_fields="not-vacated")
    yield tiny.changed(grey_fields=("a1", "b2"))


def _games_under_other_settings(context: Context) -> Iterator[Game]:
    chance = random.Random(0)
    for varied in _variants(context.rules):
        # A repetition limit only ends games early, so the checker ignores it.
        rules = varied.changed(repetition=0)
        for players in rules.player_counts[::2] * (3 if rules.has_passing else 1):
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
            yield Game(rules, start, tuple(moves))
