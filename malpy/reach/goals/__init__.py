"""Looks for a game that ends in a given way: stuck, dead, won, or in a loop."""
