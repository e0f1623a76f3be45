"""Compiled code for what Python is too slow for. All but `needs` and `distances` load Numba.

The compiler:   `compiling`, `objects`, `wide_words`, `running`.
The rules:      `encoding` turns them into tables and `bytecode`, which the one `lister` reads. It works on
                `situations`, whose sets of fields lie on the `grid`. `needs` says which methods assume more.
Move sequences: `sequences`.
The census:     `components` splits the arrangements into components. `shuffles` and `stages` count by those,
                and `boards` and `whole_rounds` one by one.
Shortest games: `ways_back` searches under the bounds of `detours`; `distances` is a table for no escapes.
Best play:      `futures` lists what can follow, and `retrograde` scores it. `looking_ahead` sees a few moves.
Simulation:     `rounds` has the `bots` play, with `dice`.
"""
