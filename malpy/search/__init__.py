"""The parts that every search in plain Python is built from: boards as integers, moves and colouring."""
