"""Joins two positions: a given start, and a board with its colours."""
