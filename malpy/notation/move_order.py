"""Signs that the steps of a record are not one unbroken game: a side line, or a gap in their numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from malpy.model.move import Place
from malpy.model.record import RecordedStep
from malpy.notation.cleaning import TextLine
from malpy.notation.mentions import opens_a_side_line
from malpy.support.errors import InputError
from malpy.support.messages import message

_OPENERS = ("(", "[", "{", "/*", "<!--")
_BRACKET = re.compile(r"\((?<![:;]\()(?<![:;]-\()|[\[{]|/\*|<!--|[)\]}]|\*/|-->(?! ?[a-z])")  # but no smiley


@dataclass
class SideLines:
    """Is shown a record line by line, and refuses steps that are set apart from the game.

    `opener` is the line that has opened a bracket, or that has announced a variation.
    """

    opener: TextLine | None = None
    depth: int = 0
    has_empty_cells: bool | None = None
    has_unquoted_steps: bool = False

    def see_text(self, line: TextLine, *, has_begun: bool) -> None:
        """`has_begun` once the round has a board or a step."""
        if not has_begun:
            self.has_empty_cells, self.has_unquoted_steps = line.raw.lstrip(" >")[:1] == ";", False
        self._count_brackets(line)
        if has_begun and not self.depth and opens_a_side_line(line.text):
            self.opener = line

    def see_steps(self, line: TextLine) -> None:
        # In a spreadsheet's export every line may begin with ";". On some lines only, it is chess's comment.
        has_semicolon = line.raw.lstrip(" >")[:1] == ";"
        if self.has_empty_cells is None:
            self.has_empty_cells = has_semicolon
        # A letter quotes earlier moves above its own. A quotation further down may repeat or propose one.
        is_quoted = line.raw.lstrip()[:1] == ">"
        self.has_unquoted_steps |= not is_quoted
        if (has_semicolon and not self.has_empty_cells) or (is_quoted and self.has_unquoted_steps):
            self.opener = line
        elif not self.opener and len(line.text) > len("b2-b5"):
            self._count_brackets(line)
        if self.opener:
            raise self.opener.blame(message("notation.side_line", given=self.opener.quoted))

    def _count_brackets(self, line: TextLine) -> None:
        was_open = bool(self.depth)
        for bracket in _BRACKET.findall(line.text):
            self.depth = self.depth + 1 if bracket in _OPENERS else max(0, self.depth - 1)
        if was_open != bool(self.depth):
            self.opener = None if was_open else line


def require_unbroken_numbers(steps: Sequence[RecordedStep], *, opens_the_game: bool) -> None:
    """Numbers may count steps, or turns of the table, or be those of the file's lines; but only one of these.

    The moves may be numbered afresh after the placement, or go on from it.
    """
    placed = last_number = 0
    for is_placement, group in groupby(steps, lambda step: type(step.action) is Place):
        part = list(group)
        numbered = [(n, step.number, step) for n, step in enumerate(part) if step.number is not None]
        if opens_the_game and numbered:
            at, number, step = numbered[0]
            if number > at + 1 and number not in (step.line, last_number + 1, placed + at + 1):
                raise _gap(step, at + 1)
        by_step = by_turn = by_line = True
        for (before, earlier, previous), (at, number, step) in pairwise(numbered):
            due = earlier + (at - before if by_step else 1)
            by_step &= number == due
            by_turn &= number == earlier + 1 or (number == earlier and step.mover is not None)
            by_line &= earlier == previous.line and number == step.line
            if not (by_step or by_turn or by_line):
                raise _gap(step, due)
        if is_placement:
            placed, last_number = placed + len(part), max(step.number or 0 for step in part)


def _gap(step: RecordedStep, due: int) -> InputError:
    said = message("notation.number_gap", number=step.number, move=step, due=due)
    return TextLine(step.line, "").blame(said)
