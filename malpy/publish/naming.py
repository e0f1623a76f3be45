"""What to call a rule set in print."""

from malpy import specification
from malpy.model.rules import Rules, named_rules
from malpy.support.messages import printable


def own_name(rules: Rules) -> str:
    """Empty if it has none. A built-in set that was changed keeps its name, but must not pass for it."""
    if rules.name in specification.rule_sets() and rules != named_rules(rules.name):
        return ""
    return printable(rules.name.strip())
