"""Brings tokens together in the middle of the board, and makes them change places there."""
