"""What each compiled method takes for granted. The others serve any rules. This module loads no compiler."""

from malpy.model.traits import Trait

# The most moves that `sequences` and `looking_ahead` go ahead.
DEEPEST = 100

# `components` knows only the rows, so every row must be a jump, and nothing else.
COMPONENTS = Trait.PRINTED_JUMP
# `stages` counts by components. It also needs a ban that holds no monkey back.
COUNTING_BY_COMPONENTS = Trait.PRINTED
# `boards` has a byte for a face-down board, with no turn, and no more of the last jump than the ban reads.
ENUMERATING_BOARDS = Trait.FACE_DOWN | Trait.PRINTED_BAN | Trait.GREYS_STAY | Trait.NO_CHAINS
# So has `ways_back`, and its bounds count one jump a move.
SEARCHING_BACK = ENUMERATING_BOARDS | Trait.NO_STEPS
# `distances` knows only the rows. So no game is shorter than it says, though a clause may make one longer.
DISTANCES = Trait.NO_STEPS | Trait.NO_CHAINS
# Without this, `futures` keeps the last jump in each node, and has many more nodes.
BAN_BY_LABEL = Trait.PRINTED_BAN | Trait.NO_CHAINS
