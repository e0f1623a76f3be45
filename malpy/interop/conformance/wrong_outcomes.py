"""Names the rule behind a legal move that an engine plays with the wrong result."""

from malpy.board.tokens import COLOURS, Token
from malpy.interop.protocol import Json
from malpy.model import moving
from malpy.model.move import Escape, Move, Pass
from malpy.search.playouts import Trail
from malpy.support.errors import Reason
from malpy.support.messages import Message, excerpt, message

_FIELDS_NAMED = 4


def for_outcome(trail: Trail, move: Move, expected: Json, got: Json) -> Reason:
    if is_another_board(expected, got):
        shapes = {"got": excerpt(_shape(got["board"])), "expected": _shape(expected["board"])}
        hint = message("conform.size_is_assumed" if trail.rules.is_assumed else "conform.board_is_drawn")
        return Reason("stone", message("conform.wrong_shape", move=move, hint=hint, **shapes))
    if got["board"] != expected["board"]:
        return _for_board(trail, move, expected["board"], got["board"])
    if got["winner"] != expected["winner"]:
        return for_winner(trail, move, expected["winner"], got["winner"])
    key, rule = ("turn", "turn") if got["turn"] != expected["turn"] else ("last", "no-undo")
    facts = {"move": move, "expected": expected[key], "got": excerpt(str(got[key]))}
    return Reason(rule, message(f"conform.wrong_{key}", **facts))


def is_another_board(expected: Json, got: Json) -> bool:
    return "board" in expected and "board" in got and _shape(got["board"]) != _shape(expected["board"])


def _shape(board: str) -> str:
    return "-".join(str(len(row)) for row in board.split("/"))


def _for_board(trail: Trail, move: Move, expected: str, got: str) -> Reason:
    board = trail.position.board
    signs = zip(board.outline.fields, expected.replace("/", ""), got.replace("/", ""), strict=True)
    wrong = [(field, ours, theirs) for field, ours, theirs in signs if ours != theirs]
    named = [message("conform.wrong_field", field=f, expected=ours, got=theirs) for f, ours, theirs in wrong]
    more = ["…"] if len(wrong) > _FIELDS_NAMED else []
    said = message("conform.wrong_board", move=move, fields=(*named[:_FIELDS_NAMED], *more))
    differing = {sign for _, *pair in wrong for sign in pair}
    if isinstance(move, Escape):
        only_greys = differing <= {"x", "."} or got.count("x") != expected.count("x")
        is_gone = got.count(board[move.origin]) == expected.count(board[move.origin])
        return Reason("grey-enters" if only_greys and is_gone else "escape", said)
    return Reason("turn" if isinstance(move, Pass) else "stone" if "@" in differing else "jump", said)


def for_winner(trail: Trail, move: Move, expected: str | None, got: str | None) -> Reason:
    after, rule = moving.after(trail.position, move), "round-win"
    ownerless = trail.rules.colours(after.seats)[after.players :]
    if expected is None and moving.is_stuck(after, trail.rules) and got not in ownerless:
        rule = "turn"
    elif expected is None and 0 in map(after.board.count, ownerless):
        rule = "ownerless"
    winners = {"expected": named_winner(expected), "got": named_winner(got)}
    return Reason(rule, message("conform.wrong_winner", move=move, **winners))


def named_winner(winner: str | None) -> Message:
    if winner is None:
        return message("conform.nobody")
    if winner in COLOURS:
        return message("conform.colour", colour=Token(winner).label, sign=winner)
    return message("conform.no_colour", text=excerpt(winner))
