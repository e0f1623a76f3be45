"""Holds other implementations to the specification: vectors, the engine protocol, schemas and OpenSpiel."""
