"""Can play get there? The answer is a game, a certificate, or unknown.

`possible`, `find` and `compare` all put one question, which `asking` answers. It splits the question into
cases, one for each draw of the leaders that matters, and opens an `inquiry` for each. `plan` says which of
the `methods` work on it, and in which order. A method that needs some traits of the rules says so, and runs
only with them. Those that play forwards test their states with `target`; those that take moves back share
`way_back`.
"""
