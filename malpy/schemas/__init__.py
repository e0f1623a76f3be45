"""JSON Schemas (draft 2020-12) for every command's `--json` output, and for the error object."""

import json
import re
from typing import Any

from malpy.schemas.commands import COMMANDS
from malpy.schemas.engines import ENGINES
from malpy.schemas.shared import SHARED
from malpy.schemas.words import Schema
from malpy.support.arguments import as_choice

__all__ = ["NAMES", "schema"]

_ALL = COMMANDS | ENGINES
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
