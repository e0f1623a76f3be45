"""Plays the steps of a record, which may place a monkey face down or show an escaping monkey's colour."""

from contextlib import suppress
from dataclasses import replace

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.deduction.face_down_round import FaceDownRound
from malpy.deduction.table_colours import possible_colours, turned_over
from malpy.model.match import Match
from malpy.model.move import Escape, Place
from malpy.model.moving import refusal, with_some_grey
from malpy.model.placement import Placement
from malpy.model.record import RecordedStep
from malpy.model.round import Round, State
from malpy.support.errors import IllegalMoveError


def play_step(match: Match, step: RecordedStep) -> Match:
    """As `Match.play`."""
    action, stage = step.action, match.stage
    if isinstance(action, Place) and isinstance(stage, Placement):
        placement = _placed(stage, action)
        if not placement.is_complete:
            return replace(match, stage=placement)
        kind = FaceDownRound if placement.board.count(Token.FACE_DOWN) else Round
        return replace(match, stage=kind.begin(placement))
    if step.shown and isinstance(action, Escape) and isinstance(stage, Round) and may_escape(stage, action):
        played = turned_over(stage, action.origin, step.shown).play(action)
        return replace(match, stage=replace(played, escaped=(*stage.escaped, step.shown)))
    return match.play(action)


def _placed(before: Placement, step: Place) -> Placement:
    """Face down, a hand of one colour gives the colour away. A mixed hand goes on listing the monkey."""
    if step.colour is not Token.FACE_DOWN:
        return before.place(step)
    board, held = before.board.put(step.field, Token.FACE_DOWN), before.available()
    before.rules.require_colours(board)
    face_up = before.place(replace(step, colour=held[0]))
    if len(set(held)) == 1:
        return face_up
    return replace(before, board=board, placed=(*before.placed, (before.seat, step)))


def may_escape(stage: Round, escape: Escape) -> bool:
    """But for its grey. If not, the fault to be named is the jump's and not the colour's."""
    whole = with_some_grey(stage.position, replace(escape, grey=None), stage.rules)
    return stage.state is State.PLAYING and not refusal(stage.position, whole, stage.rules)


def next_steps(match: Match) -> list[RecordedStep]:
    """Every step that a table can write next: an escape once for each colour and grey that can be right."""
    stage = match.stage
    if isinstance(stage, Placement):
        if match.rules.needs_colours:
            return list(map(RecordedStep, stage.legal_steps()))
        fields = dict.fromkeys(step.field for step in stage.legal_steps())
        return [RecordedStep(Place(Token.FACE_DOWN, field)) for field in fields]
    moves, colours = stage.legal_moves(), possible_colours(stage)
    steps = [RecordedStep(move) for move in moves if not isinstance(move, Escape)]
    for origin in dict.fromkeys(move.origin for move in moves if isinstance(move, Escape)):
        for colour in colours[origin]:
            with suppress(IllegalMoveError):  # a colour that it can have only if the round is over
                steps += [RecordedStep(e, shown=colour) for e in _escapes(stage, origin, colour)]
    return steps


def _escapes(stage: Round, origin: Field, colour: Token) -> list[Escape]:
    shown = turned_over(stage, origin, colour)
    moves = shown.escapes_from(origin) if isinstance(shown, FaceDownRound) else shown.legal_moves()
    return [move for move in moves if isinstance(move, Escape) and move.origin == origin]
