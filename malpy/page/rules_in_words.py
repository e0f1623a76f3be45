"""The rules in force, as a family would read them."""

import hashlib
import json
from functools import lru_cache

from malpy import specification
from malpy.model.rules import Rules, named_rules
from malpy.notation.wording import setting_text, why_idle
from malpy.support.messages import Language, Message, message

_MOST_TITLES = 2  # more would push the board down a phone's screen


def fingerprint(rules: Rules) -> str:
    """Tells an open page that the server now runs under other rules."""
    return hashlib.sha256(json.dumps(rules.to_json()).encode()).hexdigest()[:16]


@lru_cache(maxsize=16)  # it goes with the answer to every tap
def rules_json(rules: Rules, lang: Language) -> dict[str, object]:
    """One line that is always on show, and a sentence for each own rule and setting, the changes first."""
    settings, changed = specification.settings(), rules.differences(named_rules())
    in_play = [name for name in specification.in_use(rules.settings()) if not why_idle(name, rules)]
    titles = tuple(_lowered(settings[name].title[lang]) for name in changed if name != "board")
    titles += tuple(own.id for own in rules.own_rules)
    board = message("page.assumed_board" if rules.is_assumed else "page.own_board")
    note = message("page.rules" if rules.is_assumed else "page.rules_own_board", up=rules.faces_up)
    return {
        "line": _line(titles, board).text(lang),
        "settings": [
            *({"title": own.id, "text": own.sentence(lang), "changed": True} for own in rules.own_rules),
            *(
                {
                    "title": settings[name].title[lang],
                    "text": setting_text(name, rules, lang),
                    "changed": name in changed,
                }
                for name in sorted(in_play, key=lambda name: name not in changed)
            ),
        ],
        "note": note.text(lang),
    }


def _line(titles: tuple[str, ...], board: Message) -> Message:
    if not titles:
        return message("page.standard_rules", board=board)
    if len(titles) > _MOST_TITLES:
        return message("page.many_changes", count=len(titles), board=board)
    return message("page.changed_rules", titles="; ".join(titles), board=board)


def _lowered(title: str) -> str:
    return title[:1].lower() + title[1:]
