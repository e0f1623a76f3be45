"""The parts of a search that takes moves back, from the position that is asked for to a start."""
