"""Compiled code for what Python is too slow for. Importing any module here loads NumPy and Numba.

`sequences` counts move sequences. `halves` and `components` split the arrangements into components, and
`flood` searches one of them by another method. `shuffles`, `stages` and `boards` count positions.
"""
