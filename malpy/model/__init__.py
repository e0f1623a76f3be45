"""The reference model: the authority on the rules. Immutable values, standard library only.

To hold it against the rulebook, read `jumping`, `moving`, `placement`, `round`, `match` and `view`.
"""
