"""The tie between the deduction of hidden colours and playing every colouring in the model."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, permutations, product

from malpy.board.tokens import COLOURS, Token
from malpy.claims import Context, Outcome, guarantee, skipped
from malpy.deduction.clues import EndingClue
from malpy.deduction.face_down_round import FaceDownRound
from malpy.deduction.table_colours import possible_colours
from malpy.model import moving
from malpy.model.match import Match
from malpy.model.move import Escape, Jump, Move, Place
from malpy.model.placement import Placement, draw_leaders
from malpy.model.record import RecordedStep
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.refereeing.steps import play_step
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import Message, message

from ._trials import tried

_MOST_COLOURINGS = 40
_MOST_MOVES = 40
_HIDDEN_IN_A_POSITION = 4


def _placed(rules: Rules, players: int, chance: random.Random) -> tuple[Match, list[Match]]:
    """A placement as a table knows it, and in each colouring. Past a limit on those, it is done openly."""
    table = Match.begin(rules, draw_leaders(players, chance.randrange(1000)))
    truths, fields = [table], chance.sample(rules.start_fields, rules.monkeys_placed(players))
    for field in fields:
        steps = [Place(colour, field) for colour in COLOURS]
        following = {step: _playing(truths, RecordedStep(step)) for step in steps}
        truths, step = [truth for step in steps for truth in following[step]], Place(Token.FACE_DOWN, field)
        if len(truths) > _MOST_COLOURINGS:
            step = chance.choice([step for step in steps if following[step]])
            truths = following[step]
        table = play_step(table, RecordedStep(step))
    return table, truths


def _resumed(truth: Match, chance: random.Random) -> tuple[Match, list[Match]]:
    """A set-up given as a position, with a few monkeys face down."""
    rules, position = truth.rules, truth.position
    monkeys = position.board.monkeys()
    hidden = chance.sample(monkeys, min(len(monkeys), _HIDDEN_IN_A_POSITION))
    orders = dict.fromkeys(permutations(position.board[field] for field in hidden))
    boards = (position.board.put_all(dict(zip(hidden, each, strict=True))) for each in orders)
    shown = replace(position, board=position.board.put_all(dict.fromkeys(hidden, Token.FACE_DOWN)))
    truths = [replace(truth, stage=Round(rules, replace(position, board=board))) for board in boards]
    return replace(truth, stage=FaceDownRound.resume(rules, shown)), truths


def _playing(truths: list[Match], step: RecordedStep) -> list[Match]:
    """The colourings in which the step is legal and shows the right colour, after it."""
    following = []
    for truth in truths:
        leaver = truth.position.board[step.action.origin] if isinstance(step.action, Escape) else None
        if step.shown in (None, leaver):
            with suppress(IllegalMoveError):
                following.append(truth.play(step.action))
    return following


def _knowledge(truths: list[Match]) -> tuple[object, object]:
    boards = [truth.position.board for truth in truths]
    colours = {
        field: tuple(colour for colour in COLOURS if any(board[field] is colour for board in boards))
        for field in boards[0].monkeys()
    }
    stages = [truth.stage for truth in truths if isinstance(truth.stage, Round)]
    return colours, {EndingClue(stage.winner, stage.is_repeated()) for stage in stages}


def _deduced(table: Match) -> tuple[object, object]:
    stage = table.stage
    assert not isinstance(stage, Placement)
    if isinstance(stage, FaceDownRound):
        return possible_colours(stage), stage.clues.endings
    return possible_colours(stage), {EndingClue(stage.winner, stage.is_repeated())}


def _eager_move(truth: Match, chance: random.Random) -> Move:
    """Mostly an escape, so that rounds end, except where it takes jumps to repeat a position."""
    moves = moving.legal_moves(truth.position, truth.rules)
    kind = Jump if chance.random() < (0.85 if truth.rules.repetition else 0.1) else Escape
    return chance.choice([move for move in moves if isinstance(move, kind)] or moves)


def differences(
    rules: Rules, players: int, chance: random.Random, *, placed: bool
) -> Iterator[Message | None]:
    """Follows one round, and yields for each position None, or how the deduction differs there."""
    table, truths = _placed(rules, players, chance)
    if not placed:
        table, truths = _resumed(truths[0], chance)
    for _ in range(_MOST_MOVES):
        is_same = _deduced(table) == _knowledge(truths)
        yield None if is_same else message("colours.deduction_differs", position=table.position)
        if not is_same or not (playing := [truth for truth in truths if truth.state is State.PLAYING]):
            return
        truth = chance.choice(playing)
        move = _eager_move(truth, chance)
        step = RecordedStep(move)
        if isinstance(move, Escape):
            for escape, shown in product({move, Escape(move.origin)}, (None, *COLOURS)):
                told = RecordedStep(escape, shown=shown)
                if _is_accepted(table, told) != bool(_playing(truths, told)):
                    yield message("colours.ruling_differs", position=table.position, step=str(told))
            step = RecordedStep(move, shown=chance.choice([None, truth.position.board[move.origin]]))
        table, truths = play_step(table, step), _playing(truths, step)


def _is_accepted(table: Match, step: RecordedStep) -> bool:
    try:
        play_step(table, step)
    except IllegalMoveError:
        return False
    return True


@guarantee(
    "The colours and endings deduced from a face-down record are just those of the colourings that fit it.",
    pl="Kolory i zakończenia wywnioskowane z zapisu z zakrytymi małpami są dokładnie takie, "
    "jak w pasujących do niego układach kolorów.",
    rules=["face-down", "crazy", "round-win"],
    method="sampling",
    cost=1.5,
)
def deduced_colours_equal_an_enumeration(context: Context) -> Outcome:
    if context.rules.needs_colours:
        return skipped(message("guarantees.needs_colours"))
    # Only the crazy variant leaves a placed monkey in doubt, so it is tried whatever the rules say.
    starts = [(context.rules.changed(crazy=True), True), (context.rules, True), (context.rules, False)]
    chance, trials = random.Random(0), product(context.players, starts)
    rounds = (differences(rules, players, chance, placed=placed) for players, (rules, placed) in trials)
    return tried(context, chain.from_iterable(rounds))
