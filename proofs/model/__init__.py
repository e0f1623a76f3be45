"""Checks that hold the model against the specification's examples and against the umpire."""
