"""The parameter `rules`, in a form that survives inside a game's name.

OpenSpiel writes a game as `malpy(key=value,…)` and has no quoting, so there `:` stands for `=`,
and `;` for `,`.
"""

import os
import re

from malpy.model.rules import Rules
from malpy.notation.rule_files import load_rules

# A value of digits alone, or a boolean, would be read back as another type.
_UNSAFE = re.compile(r"[,=()\n]|^([-+.\d]*|[Tt]rue|[Ff]alse)$")


def read_parameter(given: str) -> tuple[Rules, str]:
    """The rules, and what to call them in the game's name."""
    is_spelled_out = re.match(r"(\w+ +)?[a-z_]{2,}:", given) and not os.path.exists(given)
    rules = load_rules(given.replace(":", "=").replace(";", ",") if is_spelled_out else given)
    return rules, str(rules).replace("=", ":").replace(",", ";") if _UNSAFE.search(given) else given
