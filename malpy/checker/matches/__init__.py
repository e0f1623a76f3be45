"""Questions about whole matches.

A round depends on the earlier ones only through the seats, the score and its number. So the score is walked,
and what is left of the condition in each round is an ordinary question about one round. `possible` and
`check` share the walk: one answers those questions, and the other asks for their certificates.
"""
