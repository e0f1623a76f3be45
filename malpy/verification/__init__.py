"""Finds the claims, runs each in a process of its own, and reports."""
