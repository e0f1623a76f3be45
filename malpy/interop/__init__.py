"""Holds other implementations to the specification: test vectors, the engine protocol and OpenSpiel."""
