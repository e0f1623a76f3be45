"""A vector before it is numbered."""

from typing import NamedTuple

from malpy.interop.protocol import Json, Question


class Draft(NamedTuple):
    """`tags` has the ids of the rules that it exercises, and `content` the keys of its kind."""

    kind: str
    question: Question
    tags: set[str]
    corners: set[str]
    content: Json
