"""A module a command, each with `configure(arguments)` and `run(call)`."""
