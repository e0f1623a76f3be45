"""Compiled code for what Python is too slow for. All but `distances` and `sealed_files` load Numba.

For any job:    `compiling`, `sealed_files`, `threads`; the board as arrays (`layout`) or as a word (`grid`).
Move sequences: `sequences`.
The census:     `halves` and `components` split the arrangements into components, and `flood` searches one by
                another method. `shuffles`, `stages`, `escapes` and `positions` count by components, and
                `boards` one by one.
Shortest games: `ways_back` searches under the bounds of `detours`; `distances` is a table for no escapes.
Best play:      `futures` lists what can follow, and `retrograde` scores it.
"""
