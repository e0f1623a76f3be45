"""Signs that the steps of a record are not one unbroken game: a side line, or a gap in their numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from malpy.model.move import Place
from malpy.model.recorded_step import RecordedStep
from malpy.notation.cleaning import TextLine
from malpy.notation.told_moves import opens_a_side_line
from malpy.support.errors import InputError
from malpy.support.messages import message

_OPENERS = ("(", "[", "{", "/*", "<!--")
_BRACKET = re.compile(r"(?<![:;]-)(?<![:;])\(|[\[{]|/\*|<!--|[)\]}]|\*/|-->(?! ?[a-z])")  # but no smiley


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
            self.has_empty_cells, self.has_unquoted_steps = _begins_with_semicolon(line), False
        was_open = self.depth > 0
        self._count_brackets(line)
        if was_open and not self.depth:
            self.opener = None
        if (self.depth and not was_open) or (has_begun and not self.depth and opens_a_side_line(line.text)):
            self.opener = line

    def see_steps(self, line: TextLine) -> None:
        if self.has_empty_cells is None:
            self.has_empty_cells = _begins_with_semicolon(line)
        # In a spreadsheet's export every line may begin so. On some lines only, it is chess's comment.
        is_comment = _begins_with_semicolon(line) and not self.has_empty_cells
        # A letter quotes earlier moves above its own. A quotation further down may repeat or propose one.
        is_quoted = line.raw.lstrip().startswith(">")
        self.has_unquoted_steps |= not is_quoted
        if is_comment or (is_quoted and self.has_unquoted_steps):
            raise line.blame(message("notation.side_line", given=line.quoted))
        if not self.opener and len(line.text) > len("b2-b5"):
            self._count_brackets(line)
            self.opener = line if self.depth else None
        if self.opener:
            raise self.opener.blame(message("notation.side_line", given=self.opener.quoted))

    def _count_brackets(self, line: TextLine) -> None:
        for bracket in _BRACKET.findall(line.text):
            self.depth = self.depth + 1 if bracket in _OPENERS else max(0, self.depth - 1)


def _begins_with_semicolon(line: TextLine) -> bool:
    return line.raw.lstrip(" >").startswith(";")


def require_unbroken_numbers(steps: Sequence[RecordedStep], *, opens_the_game: bool) -> None:
    """Numbers may count steps, or lines of steps, or be those of the file's lines; but only one of these.

    The moves may be numbered afresh after the placement.
    """
    placed = 0
    for is_placement, part in groupby(steps, lambda step: isinstance(step.action, Place)):
        its_steps = list(part)
        numbered = [(n, step.number, step) for n, step in enumerate(its_steps) if step.number is not None]
        if opens_the_game and numbered:
            at, number, step = numbered[0]
            if number > at + 1 and number != step.line and not _follows_placement(number, steps[:placed], at):
                raise _gap(step, at + 1)
        ways = {"steps", "lines", "file", "turns"}
        for (before, earlier, previous), (at, number, step) in pairwise(numbered):
            fits = {
                "steps": number - earlier == at - before,
                "lines": number - earlier == 1,
                "file": (earlier, number) == (previous.line, step.line),
                "turns": number - earlier == 1 or (number == earlier and step.mover is not None),
            }
            if not (fitting := {way for way in ways if fits[way]}):
                raise _gap(step, earlier + (at - before if "steps" in ways else 1))
            ways = fitting
        placed += len(its_steps) * is_placement


def _follows_placement(number: int, placement: Sequence[RecordedStep], at: int) -> bool:
    last = max((step.number or 0 for step in placement), default=0)
    return number in (last + 1, len(placement) + at + 1)


def _gap(step: RecordedStep, due: int) -> InputError:
    said = message("notation.number_gap", number=step.number, move=step, due=due)
    return InputError(said).at(message("input.line", line=step.line))
