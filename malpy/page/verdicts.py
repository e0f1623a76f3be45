"""Whether the position on the page can arise, answered with sentences and pictures."""

from collections.abc import Iterator

from malpy.diagrams.board import board_svg
from malpy.model.move import Jump
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.page.games import game_json
from malpy.page.reasons import reason_json, reason_svg
from malpy.reach.answer import Verdict
from malpy.reach.possible import possible
from malpy.support.messages import Language, Message, message


def possible_json(pattern: Pattern, rules: Rules, lang: Language, timeout: float) -> dict[str, object]:
    answer = possible(pattern, rules, timeout=timeout)
    heeded = tuple(_words(pattern)) if answer.verdict is Verdict.IMPOSSIBLE else ()
    return {
        "position": str(pattern),
        "rules": rules.to_json(),
        "verdict": answer.verdict,
        "headline": message(f"page.{answer.verdict}").text(lang),
        "summary": answer.summary().text(lang),
        "reasons": [reason_json(reason, rules, lang) for reason in answer.reasons],
        "notes": [message("page.heeded", words=heeded).text(lang)] if heeded else [],
        "svg": reason_svg(answer, lang),
        **game_json(answer.game, "page.step_end", lang),
    }


def _words(pattern: Pattern) -> Iterator[Message]:
    """A no may rest on these, and playing a jump fills some of them in unasked."""
    if pattern.players:
        yield message("page.player_count", count=pattern.players)
    if pattern.seats and pattern.seats_given:
        yield message("page.assumed_draw", order=tuple(colour.label for colour in pattern.seats))
    if pattern.turn:
        yield message("page.seat_to_move", seat=pattern.turn)
    if pattern.mover:
        yield message("page.colour_to_move", colour=pattern.mover.label)
    if last := pattern.last:
        told = last if isinstance(last, Jump) else message(f"page.last_{last}")
        yield message("page.last_move", move=told)


def nearest_json(pattern: Pattern, rules: Rules, lang: Language, timeout: float) -> dict[str, object]:
    """Asked apart from the verdict, which should not wait for it."""
    answer = possible(pattern, rules, nearest=True, timeout=timeout)
    said = (
        message("page.nearest_found", cut=answer.nearest_cut)
        if answer.nearest
        else answer.about_the_nearest()
    )
    return {
        "summary": said.text(lang),
        "nearest": [
            {
                "position": str(near.position),
                "change": near.change.text(lang),
                "svg": board_svg(near.position, rules, highlight=near.fields, lang=lang),
            }
            for near in answer.nearest
        ],
    }
