"""Prints moves as they are typed, wrapped to a terminal's width."""

import textwrap
from collections.abc import Iterable

from malpy.cli.call import Call
from malpy.model.move import Move


def show_moves(call: Call, moves: Iterable[Move]) -> None:
    for line in textwrap.wrap(" ".join(map(str, moves)), 94, break_on_hyphens=False):
        call.say(line, indent=2)
