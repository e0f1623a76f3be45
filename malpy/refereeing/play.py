"""Playing from Python: a position from text, one move, or a whole match."""

from malpy.board.tokens import Token
from malpy.deduction.face_down_round import FaceDownRound
from malpy.model import moving
from malpy.model.match import Match
from malpy.model.move import Move
from malpy.model.placement import draw_leaders
from malpy.model.position import Position
from malpy.notation.given import PositionLike, RulesLike, as_move, as_position
from malpy.notation.rule_files import load_rules
from malpy.support.arguments import as_count


def position(text: PositionLike, rules: RulesLike = "standard") -> Position:
    """Read a position. Words left out are assumed: the fewest players that fit, seat 1, no ban."""
    return as_position(text, load_rules(rules))


def play(position: PositionLike, move: str | Move, rules: RulesLike = "standard") -> Position:
    """The position after the move, or `IllegalMoveError`. Face-down, some colouring must allow it."""
    rules = load_rules(rules)
    before, made = as_position(position, rules), as_move(move, rules)
    if before.board.count(Token.FACE_DOWN):
        return FaceDownRound.resume(rules, before).play(made).position
    return moving.play(before, made, rules)


def new_match(players: int, rules: RulesLike = "standard", *, seed: int = 0) -> Match:
    """A match before its first placement, with the leaders drawn by this seed."""
    seats = draw_leaders(as_count("players", players, 2, 6), as_count("seed", seed, 0, 2**64 - 1))
    return Match.begin(load_rules(rules), seats)
