"""A referee's jobs: what a rule says, which moves are legal, and whether a record is."""
