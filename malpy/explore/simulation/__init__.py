"""Rounds between bots, and what they say about a rule set."""
