"""Text in, text out: positions, moves, records and rules files. `str()` of a model value writes it."""
