"""The line that ends every result."""

from malpy.model.rules import Rules
from malpy.support.messages import Message, message


def rules_in_force(rules: Rules) -> Message:
    """Names the settings, and says whose board it is."""
    return message("cli.rules_in_force" if rules.is_assumed else "cli.rules_in_force_drawn", rules=rules)
