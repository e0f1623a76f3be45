"""Plays the steps of a record, which may place a monkey face down or show an escaping monkey's colour."""

from contextlib import suppress
from dataclasses import replace

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.deduction.face_down_placement import placed_face_down
from malpy.deduction.face_down_round import FaceDownRound
from malpy.deduction.table_colours import possible_colours, turned_over
from malpy.model.match import Match
from malpy.model.move import Escape, Place
from malpy.model.moving import legal_jumps, legal_moves
from malpy.model.placement import Placement
from malpy.model.position import Position
from malpy.model.record import RecordedStep
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.support.errors import IllegalMoveError


def play_step(match: Match, step: RecordedStep) -> Match:
    """As `Match.play`."""
    action, stage = step.action, match.stage
    if isinstance(action, Place) and isinstance(stage, Placement):
        is_hidden = action.colour is Token.FACE_DOWN
        if is_hidden:
            match.rules.require_colours(stage.board.put(action.field, Token.FACE_DOWN))
        placement = placed_face_down(stage, action) if is_hidden else stage.place(action)
        if not placement.is_complete:
            return replace(match, stage=placement)
        kind = FaceDownRound if placement.board.count(Token.FACE_DOWN) else Round
        return replace(match, stage=kind.begin(placement))
    if step.shown and isinstance(action, Escape) and isinstance(stage, Round) and _may_escape(stage, action):
        played = turned_over(stage, action.origin, step.shown).play(action)
        return replace(match, stage=replace(played, escaped=(*stage.escaped, step.shown)))
    return match.play(action)


def _may_escape(stage: Round, escape: Escape) -> bool:
    """If not, the fault to be named is the jump's and not the colour's."""
    return stage.state is State.PLAYING and has_its_way_out(stage.position, escape, stage.rules)


def has_its_way_out(position: Position, escape: Escape, rules: Rules) -> bool:
    """Whether the escape is legal but for its grey."""
    if not escape.via:
        return Escape(escape.origin) in legal_jumps(position, rules)
    escapes = (move for move in legal_moves(position, rules) if isinstance(move, Escape))
    return any((each.origin, each.via) == (escape.origin, escape.via) for each in escapes)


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
