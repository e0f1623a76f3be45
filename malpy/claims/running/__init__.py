"""Runs each claim in a worker, and weighs its result by the claims that it needs."""
