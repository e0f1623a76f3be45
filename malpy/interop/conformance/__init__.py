"""Tests somebody else's engine against the model."""
