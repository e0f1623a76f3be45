"""Rechecks answers. It shares no search, and loads a solver only for a condition or a length.

`answers` reads the input, and `verdicts` and `reports` hold each verdict against its `question`. A yes goes
to `games`. A no goes to `closure`, which checks its `certificate`; `obligations` writes it out instead.
"""
