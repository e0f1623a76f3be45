"""Runs each claim in a process of its own, and weighs its result by the claims that it needs."""
