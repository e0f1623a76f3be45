"""All that the page needs in order to show a board and lay a button over each field."""

from dataclasses import replace

from malpy.board.field import Field
from malpy.diagrams.board import board_svg
from malpy.diagrams.description import sign_name
from malpy.diagrams.geometry import FIELD_WIDTH, frame, point
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.page.rules_in_words import rules_json
from malpy.page.words import words_json
from malpy.support.messages import Language, Message, message


def spot(field: Field) -> dict[str, float]:
    """Where a field's centre is, in per cent of the diagram."""
    box, at = frame(field.outline), point(field)
    x, y = (at.real - box.left) / box.width, (at.imag - box.top) / box.height
    return {"x": round(100 * x, 2), "y": round(100 * y, 2)}


def board_json(pattern: Pattern, rules: Rules, lang: Language) -> dict[str, object]:
    box = frame(rules.layout.outline)
    names = {sign: sign_name(sign).text(lang) for sign in set(map(pattern.sign, rules.layout.fields))}
    return {
        "position": str(pattern),
        "svg": board_svg(_without_assumed_draw(pattern), rules, start_fields=True, lang=lang),
        "shape": round(box.width / box.height, 3),
        "field_width": round(100 * FIELD_WIDTH / box.width, 2),
        "fields": [
            {"name": str(field), "holds": names[pattern.sign(field)], **spot(field)}
            for field in rules.layout.fields
        ],
        "has_chains": rules.chain > 1,
        "rules_in_words": rules_json(rules, lang),
    }


def table_json(pattern: Pattern, remarks: list[Message], rules: Rules, lang: Language) -> dict[str, object]:
    fill = "open" if set(pattern.board.free_fields()) - pattern.open_fields else "closed"
    return {
        **board_json(pattern, rules, lang),
        **words_json(pattern, rules, lang),
        "fill": {"how": fill, "label": message(f"page.fill_{fill}").text(lang)},
        "remarks": [remark.text(lang) for remark in remarks],
    }


def _without_assumed_draw(pattern: Pattern) -> Pattern:
    """While the page says that the opener is unknown, the caption must not give the seat to move a colour."""
    return pattern if pattern.seats_given else replace(pattern, seats=None)
