"""A referee's answers: on a rule, on a move, and on a whole record."""
