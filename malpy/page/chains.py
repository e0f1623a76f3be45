"""A chain that is being tapped in. It is no part of the position or the record until it ends."""

from dataclasses import replace

from malpy.diagrams.refereeing import landed
from malpy.model.match import Match
from malpy.model.move import Jump
from malpy.notation.given import as_move
from malpy.page.offers import Tapping, onward
from malpy.page.table import board_json
from malpy.support.messages import Language


def half_made_json(match: Match, text: str, *, face_down: bool, lang: Language) -> dict[str, object]:
    """What to lay over the table's view after this tapped jump. Nothing, if the move ends with it."""
    so_far = as_move(text, match.rules)
    if not isinstance(so_far, Jump) or match.rules.chain == 1:
        return {}
    match.play(so_far)  # an illegal jump is refused like any move
    if not (offered := onward(match, so_far)):
        return {}
    now = landed(match.position, so_far)
    shown = replace(now, board=now.board.face_down()) if face_down else now
    view = board_json(shown.pattern(), match.rules, lang)
    chain = Tapping(match, face_down, lang).chain_json(so_far, offered)
    return {"svg": view["svg"], "fields": view["fields"], "chain": chain}
