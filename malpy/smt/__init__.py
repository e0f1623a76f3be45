"""The rules as Z3 formulas, and the obligations that proofs put to the solver."""
