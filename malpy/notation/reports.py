"""Recognises malpy's own output, so that all of it can be pasted back."""

import re
from collections.abc import Iterator

from malpy.support.messages import LANGUAGES, message

HEADER = "malpy-record"


def _footers() -> Iterator[list[str]]:
    return (message("cli.rules_in_force", rules="*").text(lang).lower().split("*") for lang in LANGUAGES)


def is_footer(text: str) -> bool:
    """The line that ends every result, and names its rules."""
    return text.endswith(".") and any(text.startswith(a) and text.endswith(b) for a, b in _footers())


def is_sentence(text: str) -> bool:
    return text.endswith("?") or len(re.findall(r"[^\W\d_]{2,}", text[:200])) >= 3
