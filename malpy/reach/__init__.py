"""Can play get there? The answer is a game, a certificate, or unknown.

`asking` splits a question into cases, and opens an `inquiry` for each. `plan` says which of the `methods`
work on it, and in which order. Each method names the traits that the rules must have, and runs only if they
do.
"""
