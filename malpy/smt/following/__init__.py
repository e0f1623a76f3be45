"""Follows ordinary Python source on all of its inputs at once, and says what it does as circuits.

Both arms of an `if` are run, and each value then remembers under which condition it is what. So the work
grows with the length of the code, not with the number of its paths. Code that cannot be followed is never
guessed at: it is noted as a `Doubt`, with the condition under which it is reached.

Read `values.py` first. Each class builds on the one before: `Operations`, `Library`, `Expressions`,
`Statements`, `Follower`.
"""
