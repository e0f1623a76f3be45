"""What to call a rule set in print, and in a command."""

from malpy import specification
from malpy.model.rules import Rules, named_rules
from malpy.support.messages import Language, printable


def own_name(rules: Rules) -> str:
    """Empty if it has none. A built-in set that was changed keeps its name, but must not pass for it."""
    if rules.name in specification.rule_sets() and rules != named_rules(rules.name):
        return ""
    return printable(rules.name.strip())


def command_options(rules: Rules, lang: Language) -> str:
    """What makes a command run under these rules, in any shell."""
    described = f'"{rules}"' if " " in str(rules) else str(rules)
    return f"--rules {'rules.toml' if needs_a_file(rules) else described} --lang {lang}"


def has_users_name(rules: Rules) -> bool:
    return own_name(rules) not in ("", *specification.rule_sets())


def needs_a_file(rules: Rules) -> bool:
    """A command can spell out a few settings, but no name or own rule, and a drawing is unreadable."""
    return has_users_name(rules) or not rules.is_assumed or bool(rules.own_rules)
