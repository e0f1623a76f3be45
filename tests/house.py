"""Seven rule sets with rules of their own, and their figures, computed apart from this project."""

import json
import tomllib
from pathlib import Path

from malpy.model.rules import named_rules

HOUSES = {
    house["name"]: house for house in json.loads((Path(__file__).parent / "data/house.json").read_text())
}


def house_rules(name, key="rules"):
    """`key` is `rules` for the standard board, or `tiny_rules`."""
    settings = tomllib.loads(HOUSES[name][key])
    del settings["name"]
    return named_rules().changed(**settings)
