"""The answer to "is this position possible?"."""

from enum import StrEnum


class Verdict(StrEnum):
    POSSIBLE = "possible"
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"
