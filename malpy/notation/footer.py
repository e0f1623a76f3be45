"""The line that ends every result."""

import re

from malpy.model.rules import Rules
from malpy.support.messages import Message, message

_FOOTER = re.compile(r"(?:rules|zasady): (.*) \((?:the board|plansza) [^()]*\)\.")


def rules_in_force(rules: Rules) -> Message:
    """Names the settings, and says whose board it is."""
    return message("cli.rules_in_force" if rules.is_assumed else "cli.rules_in_force_drawn", rules=rules)


def rules_in_footer(text: str) -> str | None:
    """How a cleaned line describes the rules, if it is that line."""
    found = _FOOTER.fullmatch(text)
    return found[1] if found else None
