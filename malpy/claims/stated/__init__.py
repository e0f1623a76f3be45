"""Claims stated in TOML, as a condition and how often it is to hold. They need no code."""

from malpy.claims.stated.reading import read_claims

__all__ = ["read_claims"]
