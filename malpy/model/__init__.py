"""The reference model: the authority on the rules. Immutable values, standard library only.

To hold it against the rulebook, read the clauses in `spec/`; then `referee` and `moment`, which are the rest
of a move; then `placement`, `round`, `match` and `view`.
"""
