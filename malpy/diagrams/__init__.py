"""Boards as SVG. `draw` is the job; `board.board_svg` is the picture that every result is shown with."""
