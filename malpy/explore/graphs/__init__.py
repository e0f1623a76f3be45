"""The graph of what can follow a position."""
