"""The skeleton on real positions and moves: which are legal, and what each does."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from malpy.board.field import Field, Outline, bits
from malpy.board.tokens import Board, Token
from malpy.conditions.logic import FALSE, NOWHERE, TRUE
from malpy.model.moment import Action, Moment, Row
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Last, Position
from malpy.model.referee import Referee, continues
from malpy.model.refusals import why_barred, why_illegal
from malpy.model.rows import open_rows, rows_of
from malpy.model.rules import Rules
from malpy.support.errors import IllegalMoveError, Reason


def moment_of(position: Position) -> Moment:
    board, last = position.board, position.last
    turns = [FALSE] * len(position.seats)
    turns[position.turn - 1] = TRUE
    ends = (last.origin.bit, last.landing.bit) if isinstance(last, Jump) else ()
    return Moment(board.outline, position.seats, board.sets, tuple(turns), *ends)


def position_of(moment: Moment, without_a_jump: Last = Last.NONE) -> Position:
    """A moment does not say what the last move was unless it was a jump."""
    outline = moment.outline
    last: Jump | Last = without_a_jump
    if moment.last_landing:
        last = Jump(outline.field_at(moment.last_origin), outline.field_at(moment.last_landing))
    return Position(Board.of_sets(outline, moment.tokens), moment.seats, moment.turns.index(TRUE) + 1, last)


@lru_cache(maxsize=16)
def referee_of(position: Position, rules: Rules) -> Referee:
    """Kept for a while, since a position is usually asked several things in a row."""
    return Referee(rules, moment_of(position))


@lru_cache(maxsize=8192)
def actions_of(move: Move) -> tuple[Action, ...]:
    """One for each way out, for an escape; and none for a move that no rows of the board make."""
    if isinstance(move, Pass):
        return (Action(),)
    *earlier, last = [rows_of(jump) for jump in move.jumps()]
    grey = move.grey.bit if isinstance(move, Escape) and move.grey else NOWHERE
    return tuple(Action((*(rows[0] for rows in earlier), row), grey) for row in last if all(earlier))


@lru_cache(maxsize=8192)
def move_of(action: Action, outline: Outline) -> Move:
    rows = [row for row in action.rows if row.origin]
    if not rows:
        return Pass()
    origin, *via = (outline.field_at(row.origin) for row in rows)
    if rows[-1].landing:
        return Jump(origin, outline.field_at(rows[-1].landing), tuple(via))
    return Escape(origin, outline.field_at(action.grey) if action.grey else None, tuple(via))


def winner(position: Position, rules: Rules) -> Token | None:
    """While a colour is unknown, nobody is known to have won by a clause that reads the colours."""
    referee = referee_of(position, rules)
    return position.seats[referee.winners.index(TRUE)] if referee.is_won else None


def is_stuck(position: Position, rules: Rules) -> bool:
    """Nobody has won, and no move is legal."""
    return bool(referee_of(position, rules).is_stuck)


def may_pass(position: Position, rules: Rules) -> bool:
    return bool(referee_of(position, rules).allows(Action()))


def calls_for_grey(position: Position, origin: Field, rules: Rules) -> bool:
    """Whether the escape from `origin` asks the box for a grey."""
    return bool(referee_of(position, rules).calls_for_grey(origin.bit))


def greys_in_box(board: Board, rules: Rules) -> int:
    return max(0, rules.greys - board.count(Token.GREY))


def grey_fields(position: Position, origin: Field, rules: Rules) -> list[Field]:
    """Where the grey may go after an escape straight from `origin`. Empty when no grey comes."""
    return position.board.outline.fields_in(referee_of(position, rules).grey_fields(origin.bit))


def first_jumps(position: Position, rules: Rules) -> dict[Jump | Escape, Reason | None]:
    """Each jump or step that the rows offer, and why it is barred, if so. An escape has no grey yet."""
    referee, outline = referee_of(position, rules), position.board.outline
    offered: dict[Jump | Escape, Reason | None] = {}
    for row, allowed in sorted(referee.jumps, key=_escapes_last):
        jump = _jump_along(row, outline)
        if allowed or jump not in offered:
            offered[jump] = None if allowed else why_barred(referee, row)
    return offered


def legal_jumps(position: Position, rules: Rules) -> list[Jump | Escape]:
    """The jumps and steps that a move may begin with. An escape comes without its grey."""
    referee = referee_of(position, rules)
    rows = [] if referee.is_won else _one_way_out_each(referee.jumps)
    return [_jump_along(row, position.board.outline) for row in rows]


def legal_actions(referee: Referee) -> list[Action]:
    """One for each move that `allows` lets pass. They are built from the rows, as trying all is slow."""
    if referee.is_won:
        return []
    return [Action()] if referee.may_pass else list(_ways_on(referee, (), referee.jumps))


def legal_moves(position: Position, rules: Rules) -> list[Move]:
    outline = position.board.outline
    return [move_of(action, outline) for action in legal_actions(referee_of(position, rules))]


def _ways_on(referee: Referee, made: tuple[Row, ...], jumps: list[tuple[Row, int]]) -> Iterator[Action]:
    for row in _one_way_out_each(jumps):
        rows = (*made, row)
        if not row.landing:
            greys = referee.grey_fields(row.origin)
            yield from [Action(rows, grey) for grey in bits(greys)] or [Action(rows)]
            continue
        yield Action(rows)
        if len(rows) < referee.rules.chain:
            landed = referee.after_jump(row)
            onwards = open_rows(landed.moment.outline, row.landing, landed.moment.taken, with_steps=False)
            yield from _ways_on(landed, rows, [(r, continues(row, r) & landed.may_jump(r)) for r in onwards])


def _one_way_out_each(jumps: list[tuple[Row, int]]) -> list[Row]:
    """The rows that are allowed. Every way into the forest from one field is one and the same escape."""
    by_ends = {(row.origin, row.landing): row for row, allowed in sorted(jumps, key=_escapes_last) if allowed}
    return list(by_ends.values())


def _escapes_last(jump: tuple[Row, int]) -> tuple[int, bool]:
    return jump[0].origin, not jump[0].landing


def _jump_along(row: Row, outline: Outline) -> Jump | Escape:
    origin = outline.field_at(row.origin)
    return Jump(origin, outline.field_at(row.landing)) if row.landing else Escape(origin)


def after(position: Position, move: Move) -> Position:
    """The position that a legal move leads to. `play` checks the move first."""
    return _after(moment_of(position), actions_of(move)[0])


def _after(moment: Moment, action: Action) -> Position:
    return position_of(moment.after(action), Last.OUT if action.rows[0].origin else Last.PASS)


def landed(position: Position, so_far: Jump) -> Position:
    """Inside a chain: the jumps so far have been made, and the turn has not passed."""
    return replace(after(position, so_far), turn=position.turn)


def before_last_jump(position: Position, move: Jump | Escape) -> Position:
    return landed(position, Jump(move.origin, move.via[-1], move.via[:-1])) if move.via else position


def with_some_grey(position: Position, move: Move, rules: Rules) -> Move:
    """The move as it could be played, if it is an escape whose grey has not been chosen yet."""
    if not isinstance(move, Escape) or move.grey or not all(map(actions_of, move.jumps()[:-1])):
        return move
    greys = grey_fields(before_last_jump(position, move), move.jumps()[-1].origin, rules)
    return replace(move, grey=next(iter(greys), None))


def play(position: Position, move: Move, rules: Rules) -> Position:
    """The position after the move, or `IllegalMoveError` with the rule that it breaks."""
    referee = referee_of(position, rules)
    for action in actions_of(move):
        if referee.allows(action):
            return _after(referee.moment, action)
    reason = why_illegal(referee, move)
    raise IllegalMoveError(reason.rule, reason.message)


def refusal(position: Position, move: Move, rules: Rules) -> Reason | None:
    """Why the move is illegal, if it is."""
    referee = referee_of(position, rules)
    return None if any(map(referee.allows, actions_of(move))) else why_illegal(referee, move)


def last_ends_read(position: Position, rules: Rules) -> tuple[Field | None, Field | None]:
    """The origin and the landing of the last jump, each only if some clause reads it."""
    if not isinstance(position.last, Jump):
        return None, None
    origin = position.last.origin if rules.reads("last_origin") else None
    return origin, position.last.landing if rules.reads("last_landing") else None
