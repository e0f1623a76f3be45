"""JSON Schemas (draft 2020-12) for every command's `--json` output, and for the error object."""

import json
import re
from typing import Any

from malpy.schemas import engines, exploring, questions, rulings
from malpy.schemas.shared import SHARED
from malpy.schemas.words import TEXT, Schema, either, many, noted, shape
from malpy.support.arguments import as_choice

__all__ = ["NAMES", "schema"]

_ALL: dict[str, Schema] = {
    **rulings.OUTPUTS,
    **questions.OUTPUTS,
    **exploring.OUTPUTS,
    **engines.OUTPUTS,
    "schema": either(shape(schemas=many(TEXT)), {"type": "object", "required": ["$schema", "title"]}),
    "error": noted("Printed in place of a result when the input or the call is wrong.", shape(error=TEXT)),
}
NAMES = tuple(sorted(_ALL))


def schema(name: str) -> dict[str, Any]:
    """The schema of one line of that command's output. It refers to nothing outside itself."""
    body = _ALL[as_choice("name", name, NAMES)]
    whole = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"malpy {name}", **body}
    if used := _references(body):
        whole["$defs"] = {key: part for key, part in SHARED.items() if key in used}
    copy: dict[str, Any] = json.loads(json.dumps(whole))
    return copy


def _references(part: Schema) -> set[str]:
    direct = set(re.findall(r'"#/\$defs/(\w+)"', json.dumps(part)))
    return direct.union(*(_references(SHARED[key]) for key in direct))
