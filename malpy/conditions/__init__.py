"""Conditions: what is true or false of one position, as people type it. The text is parsed, never run.

`evaluation` gives a condition its meaning. `translation` says the same to Z3, and alone loads the solver.
"""
