"""Rules of the user's own as TOML: a table each in a rules file, and a line each in a record."""

import re

from malpy.model.own_rules import OwnRule


def as_table(own: OwnRule) -> list[str]:
    return [f"[{_path(own)}]", *_pairs(own)]


def as_line(own: OwnRule) -> str:
    return f"{_path(own)} = {{ {', '.join(_pairs(own))} }}"


def _path(own: OwnRule) -> str:
    return f"rule.{own.id if re.fullmatch('[A-Za-z0-9_-]+', own.id) else _quoted(own.id)}"


def _pairs(own: OwnRule) -> list[str]:
    return [f"{key} = {_quoted(text)}" for key, text in own.to_json().items()]


def _quoted(text: str) -> str:
    """Invisible signs are escaped, since every reader of ours would tidy them away."""
    escaped = re.sub(r'["\\]', r"\\\g<0>", text)
    return '"' + "".join(sign if sign.isprintable() else f"\\U{ord(sign):08x}" for sign in escaped) + '"'
