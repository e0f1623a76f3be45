"""Can play get there? The answer is a game, a certificate, or unknown.

`asking` splits a question into cases, and opens an `inquiry` for each. `plan` says which of the `methods`
work on it, and in which order. A method that needs some traits of the rules says so, and runs only with them.
"""
