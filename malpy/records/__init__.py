"""Play written down: a record, its refereeing, and the game that is the witness of a yes."""
