"""What to call a rule set in print, and in a command."""

from malpy import specification
from malpy.model.rules import Rules, named_rules
from malpy.support.messages import Language, printable


def own_name(rules: Rules) -> str:
    """Empty if it has none. A built-in set that was changed keeps its name, but must not pass for it."""
    if rules.name in specification.rule_sets() and rules != named_rules(rules.name):
        return ""
    return printable(rules.name.strip())


def command_options(rules: Rules, lang: Language, file: str | None = None) -> str:
    """What makes a command run under these rules, in any shell. Without a `file`, they are spelt out."""
    described = f'"{rules}"' if " " in str(rules) else str(rules)
    return f"--rules {file or described} --lang {lang}"
