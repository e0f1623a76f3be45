"""One move: which are legal, and what each does."""

from collections.abc import Iterator

from malpy.model.board import Board, Token
from malpy.model.enforcement import enforces
from malpy.model.field import Field, fields_between
from malpy.model.jumping import bar, is_grey_leaving, jumps_from, offered_jumps
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Last, Position, Seats
from malpy.model.rules import Rules
from malpy.support.errors import IllegalMoveError, Reason
from malpy.support.messages import Message, message


@enforces("round-win", "ownerless")
def winner(board: Board, seats: Seats) -> Token | None:
    """The player with no monkey left on the board. While a colour is unknown, nobody is known to be."""
    standing = set(board.values())
    if Token.FACE_DOWN in standing:
        return None
    return next((colour for colour in seats if colour not in standing), None)


@enforces("grey-enters")
def calls_for_grey(position: Position, origin: Field, rules: Rules) -> bool:
    """Whether the escape from `origin` asks the box for a grey."""
    wins = winner(position.board.lift(origin), position.seats) is not None
    return rules.grey_after_win or not wins


@enforces("box")
def greys_in_box(board: Board, rules: Rules) -> int:
    return max(0, rules.greys - board.count(Token.GREY))


@enforces("grey-enters")
def grey_fields(position: Position, origin: Field, rules: Rules) -> list[Field]:
    """Where the grey may go after the escape from `origin`. Empty when no grey comes."""
    if not calls_for_grey(position, origin, rules) or greys_in_box(position.board, rules) == 0:
        return []
    board = position.board.lift(origin) if rules.grey_may_take_vacated else position.board
    return [field for field in rules.grey_targets if field not in board]


def legal_jumps(position: Position, rules: Rules) -> Iterator[Jump | Escape]:
    """The jumps that may be made. An escape comes without its grey."""
    if winner(position.board, position.seats) is None:
        yield from (jump for jump in offered_jumps(position) if bar(position, jump, rules) is None)


@enforces("turn")
def may_pass(position: Position, rules: Rules) -> bool:
    """Only where the rules have passing, and only when the ban alone leaves no jump."""
    if not rules.has_passing or winner(position.board, position.seats) or any(legal_jumps(position, rules)):
        return False
    return any(not is_grey_leaving(position, jump) for jump in offered_jumps(position))


def legal_moves(position: Position, rules: Rules) -> list[Move]:
    """Every move that `refusal` lets pass. They are listed from the rows, since trying each would be slow."""
    moves: list[Move] = []
    for jump in legal_jumps(position, rules):
        greys = grey_fields(position, jump.origin, rules) if isinstance(jump, Escape) else []
        moves += [Escape(jump.origin, grey) for grey in greys] or [jump]
    return [Pass()] if may_pass(position, rules) else moves


@enforces("turn")
def is_stuck(position: Position, rules: Rules) -> bool:
    """Nobody has won, and no move is legal."""
    if winner(position.board, position.seats):
        return False
    return not any(legal_jumps(position, rules)) and not may_pass(position, rules)


@enforces("turn", "escape")
def after(position: Position, move: Move) -> Position:
    """The position that a legal move leads to. `play` checks the move first."""
    board = position.board
    last: Jump | Last
    if isinstance(move, Jump):
        board, last = board.lift(move.origin).put(move.landing, board[move.origin]), move
    elif isinstance(move, Escape):
        board, last = board.lift(move.origin), Last.OUT
        if move.grey is not None:
            board = board.put(move.grey, Token.GREY)
    else:
        last = Last.PASS
    next_seat = position.turn % position.players + 1
    return Position(board, position.seats, next_seat, last)


def play(position: Position, move: Move, rules: Rules) -> Position:
    """The position after the move, or `IllegalMoveError` with the rule that it breaks."""
    if reason := refusal(position, move, rules):
        raise IllegalMoveError(reason.rule, reason.message)
    return after(position, move)


def refusal(position: Position, move: Move, rules: Rules) -> Reason | None:
    """Why the move is illegal. A move is legal just if there is no such reason."""
    if won_by := winner(position.board, position.seats):
        return Reason("round-win", message("illegal.after_win", colour=won_by.label))
    if isinstance(move, Jump):
        return _jump_refusal(position, move, rules)
    if isinstance(move, Escape):
        return _jump_refusal(position, Escape(move.origin), rules) or _grey_refusal(position, move, rules)
    if not may_pass(position, rules):
        key = "illegal.pass_not_forced" if rules.has_passing else "illegal.no_passing"
        return Reason("turn", message(key))
    return None


def _jump_refusal(position: Position, jump: Jump | Escape, rules: Rules) -> Reason | None:
    if not position.is_occupied(jump.origin):
        return Reason("jump", message("illegal.no_monkey", field=jump.origin))
    if position.board[jump.origin] is Token.STONE:
        return Reason("stone", message("illegal.stone_moves"))
    if jump not in jumps_from(position, jump.origin):
        if isinstance(jump, Escape):
            return Reason("escape", message("illegal.no_way_out", field=jump.origin))
        return Reason("jump", _why_no_jump(position, jump))
    return bar(position, jump, rules)


def _why_no_jump(position: Position, jump: Jump) -> Message:
    row = fields_between(jump.origin, jump.landing)
    if row is None:
        return message("illegal.not_in_line", origin=jump.origin, landing=jump.landing)
    if gaps := [field for field in row if not position.is_occupied(field)]:
        return message("illegal.gap", field=gaps[0])
    if position.is_occupied(jump.landing):
        return message("illegal.lands_in_row", field=jump.landing)
    return message("illegal.step")


def _grey_refusal(position: Position, escape: Escape, rules: Rules) -> Reason | None:
    allowed = grey_fields(position, escape.origin, rules)
    if escape.grey in allowed or (escape.grey is None and not allowed):
        return None
    if escape.grey is None:
        key = "illegal.grey_missing"
    elif not calls_for_grey(position, escape.origin, rules):
        key = "illegal.grey_after_win"
    elif greys_in_box(position.board, rules) == 0:
        return Reason("box", message("illegal.box_empty", greys=rules.greys))
    elif escape.grey in position.board.lift(escape.origin):
        key = "illegal.grey_on_token"
    elif escape.grey in rules.grey_targets:
        key = "illegal.grey_on_vacated"
    else:
        key = "illegal.grey_off_start" if rules.grey_fields == "start" else "illegal.grey_off_targets"
    return Reason("grey-enters", message(key, field=escape.grey, escape=Escape(escape.origin)))
