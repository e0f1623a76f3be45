"""The colours that each monkey of a match can have, and the refusal of a colour that cannot be right."""

from malpy.board.field import Field
from malpy.board.tokens import COLOURS, Token, sign_name
from malpy.deduction.clues import GOES_ON
from malpy.deduction.face_down_round import FaceDownRound
from malpy.model.placement import Placement
from malpy.model.round import Round
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import Message, message


def possible_colours(stage: Placement | Round) -> dict[Field, tuple[Token, ...]]:
    """For each monkey on the board, greys aside, in reading order."""
    if isinstance(stage, Placement):
        board = stage.board
        unknown = {
            step.field: tuple(colour for colour in COLOURS if colour in stage.hands[seat - 1])
            for seat, step in stage.placed
            if seat and step.colour is Token.FACE_DOWN
        }
    else:
        board = stage.position.board
        unknown = stage.colours() if isinstance(stage, FaceDownRound) else {}
    return {field: unknown.get(field, (board[field],)) for field in board.monkeys()}


def turned_over(stage: Round, field: Field, colour: Token) -> Round:
    """The round, given that play goes on and that the monkey on this field has this colour."""
    if isinstance(stage, FaceDownRound):
        stage = stage.ending_in(GOES_ON)
    possible = possible_colours(stage)[field]
    if colour not in possible:
        facts = {"field": field, "colour": sign_name(colour), "possible": tuple(map(sign_name, possible))}
        said = message("colours.cannot_be", **facts, cause=_why_not(stage, field, colour))
        raise IllegalMoveError("face-down", said)
    is_hidden = stage.position.board[field] is Token.FACE_DOWN
    return stage.knowing(field, colour) if is_hidden and isinstance(stage, FaceDownRound) else stage


def _why_not(stage: Round, field: Field, colour: Token) -> Message:
    rules, position, placed_by = stage.rules, stage.position, dict(stage.placed_by)
    if colour not in rules.colours(position.seats):
        return message("colours.not_in_play", players=position.players)
    if field in placed_by and placed_by[field] is None:
        return message("colours.ownerless")
    seat = placed_by.get(field)
    if position.board[field] is not Token.FACE_DOWN or not isinstance(stage, FaceDownRound):
        return message("colours.placed_by", seat=seat) if seat else message("colours.given")
    clues = stage.clues
    stock = clues.stock_of[stage.hidden.index(field)]
    taken = min(
        sum(fixed is colour and clues.stock_of[n] == stock for n, fixed in enumerate(case.fixed))
        for case in clues.cases
    )
    if taken < clues.stocks[stock].count(colour):
        return message("colours.by_the_play")
    if seat is None:
        return message("colours.none_left", troop=rules.troop(position.players))
    return message("colours.hand_used_up" if taken else "colours.not_in_hand", seat=seat)
