"""The parameter `rules`, in a form that survives inside a game's name and needs no file.

OpenSpiel writes a game as `malpy(key=value,…)` and has no quoting, so there `:` stands for `=`,
and `;` for `,`. A rule set with rules of the user's own is written as percent-encoded JSON.
"""

import json
import os
import re
from urllib.parse import quote, unquote

from malpy.model.rules import Rules
from malpy.notation.rule_files import load_rules


def read_parameter(given: str) -> Rules:
    if given.startswith(quote("{")):
        return load_rules(unquote(given))
    is_spelled_out = re.match(r"(\w+ +)?[a-z_]{2,}:", given) and not os.path.exists(given)
    return load_rules(given.replace(":", "=").replace(";", ",") if is_spelled_out else given)


def as_parameter(rules: Rules) -> str:
    if rules.own_rules:
        return quote(json.dumps(rules.to_json()), safe="")
    return str(rules).replace("=", ":").replace(",", ";")
