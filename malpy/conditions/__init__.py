"""The condition language, in which questions, claims and rules are written. Its text is parsed, never run."""
