"""Rechecks answers. It shares no code with the searches, and loads a solver only for a condition."""
