"""All that the page needs in order to show a board, lay a button over each field and name the rules."""

from dataclasses import replace
from functools import lru_cache

from malpy import specification
from malpy.board.field import Field
from malpy.board.tokens import sign_name
from malpy.diagrams.board import board_svg
from malpy.diagrams.geometry import FIELD_WIDTH, frame, point
from malpy.model.position import Pattern
from malpy.model.rules import Rules, named_rules
from malpy.notation.wording import rule_title, setting_text, settings_in_play
from malpy.page.request import Reply
from malpy.support.errors import Reason
from malpy.support.messages import Language, message

_MOST_TITLES = 2  # more would push the board down a phone's screen


def board_json(pattern: Pattern, rules: Rules, lang: Language) -> Reply:
    box = frame(rules.layout.outline)
    # While the page says that the opener is unknown, the caption must not give the seat to move a colour.
    drawn = pattern if pattern.seats_given else replace(pattern, seats=None)
    return {
        "position": str(pattern),
        "svg": board_svg(drawn, rules, start_fields=True, lang=lang),
        "shape": round(box.width / box.height, 3),
        "field_width": round(100 * FIELD_WIDTH / box.width, 2),
        "fields": [
            {"name": str(field), "holds": sign_name(pattern.sign(field)), **spot(field)}
            for field in rules.layout.fields
        ],
        "has_chains": rules.chain > 1,
        "rules_in_words": _rules_json(rules, lang),
    }


def spot(field: Field) -> dict[str, float]:
    """Where a field's centre is, in per cent of the diagram."""
    box, at = frame(field.outline), point(field)
    x, y = (at.real - box.left) / box.width, (at.imag - box.top) / box.height
    return {"x": round(100 * x, 2), "y": round(100 * y, 2)}


def reason_json(reason: Reason, rules: Rules, lang: Language) -> Reply:
    return {**reason.to_json(lang), "title": message("page.rule", title=rule_title(reason.rule, rules, lang))}


@lru_cache(maxsize=16)  # it goes with the answer to every tap
def _rules_json(rules: Rules, lang: Language) -> Reply:
    """One line that is always on show, and a sentence for each own rule and setting, the changes first."""
    changed = rules.differences(named_rules())
    titles = {name: setting.title[lang] for name, setting in specification.settings().items()}
    changes = [titles[name][0].lower() + titles[name][1:] for name in changed if name != "board"]
    changes += [own.id for own in rules.own_rules]
    line = "many_changes" if len(changes) > _MOST_TITLES else "changed_rules" if changes else "standard_rules"
    board = message("page.assumed_board" if rules.is_assumed else "page.own_board")
    listed = [{"title": own.id, "text": own.sentence(lang), "changed": True} for own in rules.own_rules]
    listed += [
        {"title": titles[name], "text": setting_text(name, rules, lang), "changed": name in changed}
        for name in sorted(settings_in_play(rules), key=lambda name: name not in changed)
    ]
    return {
        "line": message(f"page.{line}", titles="; ".join(changes), count=len(changes), board=board),
        "settings": listed,
        "note": message("page.rules" if rules.is_assumed else "page.rules_own_board", up=rules.faces_up),
    }
