"""What a count or a verdict about a given position rests on, beyond the position's own line."""

from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.messages import Language, Message, message


def assumptions(rules: Rules) -> tuple[Message, ...]:
    """A position does not say what came before it, which matters under a repetition limit."""
    return (message("perft.no_history", limit=rules.repetition),) if rules.repetition else ()


def premises_json(position: Position, rules: Rules, lang: Language) -> dict[str, object]:
    """The keys that say what was asked. A position's line leaves the usual seats out, so they are named."""
    return {
        "position": str(position),
        "rules": rules.to_json(),
        "seats": "".join(position.seats),
        "assumptions": [each.text(lang) for each in assumptions(rules)],
    }
